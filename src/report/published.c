#include "report/published.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "report/sections.h"

const char *const su_summary_names[SU_SUMMARIES] = {"best", "worst", "mean", "median"};

double su_summary(const su_description *about, int index) {
    return (const double[SU_SUMMARIES]){about->best, about->worst, about->mean,
                                        about->median}[index];
}

static bool is_single_run(const json_t *figure) {
    return json_object_get(figure, "value");
}

const json_t *su_find_figure(const json_t *source, const su_entry *entry, su_metric metric) {
    size_t index;
    const json_t *figure;
    json_array_foreach (json_object_get(source, "figures"), index, figure) {
        if (!is_single_run(figure) && su_json_metric(figure) == metric &&
            strcmp(su_json_text(figure, "experiment"), entry->data->name) == 0)
            return figure;
    }
    return NULL;
}

su_word su_published_word(double value) {
    const su_word ours = su_score_word(value);
    return isnan(value) || strtod(ours.text, NULL) == value ? ours : su_real_text(value);
}

static const su_entry *entry_of(su_report *report, const su_results *study, const json_t *figure) {
    const su_group found = su_select(report, study, su_json_text(figure, "experiment"));
    return found.count ? found.members[0] : NULL;
}

// From their range as Wan and others estimate it (2014), or where they give none, ours.
static double published_sd(const su_scores *ours, const json_t *figure, double runs) {
    const double range = su_json_number(figure, "best") - su_json_number(figure, "worst");
    return range > 0 && runs >= 2 ? range / (2 * su_upper_normal_quantile(0.625 / (runs + 0.25)))
                                  : ours->about.sd;
}

// In standard errors of the difference.
static double mean_gap(const su_scores *ours, const json_t *figure, double published_runs) {
    const double error = hypot(ours->about.sd / sqrt((double)ours->count),
                               published_sd(ours, figure, published_runs) / sqrt(published_runs));
    return error > 0 ? (ours->about.mean - su_json_number(figure, "mean")) / error : NAN;
}

void su_write_agreement(su_report *report, const su_results *study, const json_t *source) {
    size_t index, means = 0, close = 0, singles = 0, within = 0;
    const json_t *figure;
    json_array_foreach (json_object_get(source, "figures"), index, figure) {
        const su_entry *entry = entry_of(report, study, figure);
        const su_metric metric = su_json_metric(figure);
        if (!entry || metric == SU_METRIC_COUNT || entry->scores[metric].count < 2)
            continue;
        const su_scores *ours = &entry->scores[metric];
        const double gap = mean_gap(ours, figure, su_json_number(source, "runs"));
        const double value = su_json_number(figure, "value");
        means += isfinite(gap) != 0;
        close += fabs(gap) <= 2;
        singles += is_single_run(figure);
        within += value >= ours->about.worst && value <= ours->about.best;
    }
    if (means + singles == 0)
        return;
    su_print(report, "Of the scores in %s, ",
             su_markdown_text(&report->arena, su_json_text(source, "name")));
    if (means)
        su_print(report, "**%zu of %s** %s with ours to within two standard errors%s", close,
                 su_counted(means, "mean").text, close == 1 ? "agrees" : "agree",
                 singles ? ", and " : "");
    if (singles)
        su_print(report, "**%zu of %zu** from a single run %s within the range of our runs", within,
                 singles, within == 1 ? "lies" : "lie");
    su_print(report, ".\n\n");
}

static void print_summary_row(su_report *report, const su_entry *entry, const json_t *figure,
                              const json_t *source) {
    const su_scores *ours = &entry->scores[su_json_metric(figure)];
    su_print(report, "| %s |", entry->name);
    for (int i = 0; i < SU_SUMMARIES; i++)
        su_print(report, " %s / **%s** |",
                 su_published_word(su_json_number(figure, su_summary_names[i])).text,
                 su_score_word(su_summary(&ours->about, i)).text);
    const double gap = mean_gap(ours, figure, su_json_number(source, "runs"));
    if (isfinite(gap))
        su_print(report, " %+.1f", gap);
    su_print(report, " | %s |\n", su_score_word(entry->scores[SU_TEST_SCORE].about.mean).text);
}

static void print_summaries(su_report *report, const su_results *study, const json_t *source,
                            su_metric metric) {
    size_t index, rows = 0;
    const json_t *figure;
    json_array_foreach (json_object_get(source, "figures"), index, figure) {
        if (is_single_run(figure) || su_json_metric(figure) != metric)
            continue;
        const su_entry *entry = entry_of(report, study, figure);
        if (entry && rows++ == 0) {
            su_print(report, "`%s` (%s), as published / **ours**:\n\n", su_metric_names[metric],
                     su_metric_title(&report->arena, entry, metric));
            su_table_head(&report->page, "Experiment|>Best|>Worst|>Mean|>Median|>Gap of the means|"
                                         ">Our held-out mean");
        }
        if (entry)
            print_summary_row(report, entry, figure, source);
    }
    if (rows && su_json_number(source, "runs") > 0)
        su_print(report,
                 "\nThe gap is ours minus theirs, in standard errors. Chance alone puts about one "
                 "in twenty beyond two. The spread of their %g runs is estimated from their range, "
                 "or else taken to be ours. Best and worst grow more extreme with more runs.\n",
                 su_json_number(source, "runs"));
    if (rows)
        su_print(report, "\n");
}

// Our runs' values of what a single published figure measures.
typedef struct {
    const char *title;
    const double *sorted;
    size_t count;
    bool lower_is_better;
    su_word (*word)(double);
} measure;

static measure measure_of(su_arena *arena, const su_entry *entry, const json_t *figure) {
    const su_metric metric = su_json_metric(figure);
    if (metric < SU_METRIC_COUNT)
        return (measure){su_metric_title(arena, entry, metric), entry->scores[metric].real,
                         entry->scores[metric].count, false, su_score_word};
    const size_t runs = entry->data->run_count;
    double *values = SU_SCRATCH(arena, double, runs);
    if (!values)
        return (measure){.title = ""};
    if (strcmp(su_json_text(figure, "metric"), "milestone") == 0) {
        const double score = su_json_number(figure, "score");
        su_episodes_to_reach(values, entry, score);
        return (measure){su_format(arena, "episode at which the training score reaches %g", score),
                         values, runs, true, su_episode_word};
    }
    for (size_t i = 0; i < runs; i++)
        values[i] = entry->data->runs[i].seconds;
    su_sort(values, runs);
    return (measure){"seconds of training, on different machines", values, runs, true,
                     su_amount_word};
}

static void print_single_run(su_report *report, const su_entry *entry, const json_t *figure) {
    su_arena *arena = &report->arena;
    const measure m = measure_of(arena, entry, figure);
    const double value = su_json_number(figure, "value");
    const char *label = su_json_text(figure, "label");
    su_print(report, "| %s | %s%s%s | %s | ", entry->name, m.title, *label ? "; " : "",
             su_markdown_text(arena, label), isnan(value) ? "n/a" : su_real_text(value).text);
    if (m.count == 0) {
        su_print(report, "n/a | | |\n");
        return;
    }
    size_t as_good = 0;
    for (size_t i = 0; i < m.count; i++)
        as_good += m.lower_is_better ? m.sorted[i] <= value : m.sorted[i] >= value;
    su_print(report, "**%s** | %s to %s | %zu of %zu |\n",
             m.word(su_median(m.sorted, m.count)).text, m.word(m.sorted[0]).text,
             m.word(m.sorted[m.count - 1]).text, as_good, entry->data->run_count);
}

static void print_single_runs(su_report *report, const su_results *study, const json_t *source) {
    size_t index, rows = 0;
    const json_t *figure;
    json_array_foreach (json_object_get(source, "figures"), index, figure) {
        const su_entry *entry = is_single_run(figure) ? entry_of(report, study, figure) : NULL;
        if (entry && rows++ == 0) {
            su_print(report, "Figures that were published for a single run:\n\n");
            su_table_head(&report->page, "Experiment|Figure|>Published|>Our median|>Our range|"
                                         ">Our runs that do as well");
        }
        if (entry)
            print_single_run(report, entry, figure);
    }
    if (rows)
        su_print(report, "\n");
}

static bool is_plain_link(const char *url) {
    if (strncmp(url, "https://", 8) != 0 && strncmp(url, "http://", 7) != 0)
        return false;
    while ((unsigned char)*url > ' ' && *url != '<' && *url != '>')
        url++;
    return !*url;
}

static void print_source(su_report *report, const su_results *study, const json_t *source) {
    su_arena *arena = &report->arena;
    const char *url = su_json_text(source, "url");
    su_print(report, "## Beside %s\n\n%s %s\n\n",
             su_markdown_text(arena, su_json_text(source, "name")),
             su_markdown_text(arena, su_json_text(source, "citation")),
             is_plain_link(url) ? su_format(arena, "<%s>", url) : su_markdown_text(arena, url));
    su_write_bullets(report, json_object_get(source, "notes"));
    for (int metric = 0; metric < SU_METRIC_COUNT; metric++)
        print_summaries(report, study, source, metric);
    print_single_runs(report, study, source);
    const json_t *claims = json_object_get(source, "claims"), *board;
    if (json_array_size(claims))
        su_print(report, "### Its conclusions\n\n");
    su_write_claims(report, study, claims, source);
    size_t index;
    json_array_foreach (json_object_get(source, "leaderboards"), index, board) {
        su_write_leaderboard(report, study, board);
    }
}

void su_write_publications(su_report *report) {
    for (size_t i = 0; i < report->study_count; i++) {
        size_t index;
        const json_t *source;
        json_array_foreach (json_object_get(report->studies[i]->report, "published"), index,
                            source) {
            print_source(report, report->studies[i], source);
        }
    }
}
