#include "report/published.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/suggest.h"
#include "report/claims.h"
#include "report/topics/topics.h"
#include "stats/rank_tests.h"

// A publication may give the best, worst, mean and median of its runs.
enum { SUMMARIES = 4, MAX_OURS = 10 };
#define SUMMARIES_OF(x)                                                                            \
    { (x)->best, (x)->worst, (x)->mean, (x)->median }

// A publication, and the study that quotes it.
typedef struct {
    su_report *report;
    const su_results *study;
    const su_publication *source;
} quote;

// In our form where that loses no digit.
static su_word published_word(double value) {
    const su_word ours = su_score_word(value);
    return isnan(value) || strtod(ours.text, NULL) == value ? ours : su_real_text(value);
}

static su_group select_named(const quote *q, const char *name) {
    return su_select(&q->report->arena, &q->report->all, q->study, name);
}

static const su_entry *entry_of(const quote *q, const su_published_figure *figure) {
    const su_group found = select_named(q, figure->experiment);
    return found.count ? found.members[0] : NULL;
}

// In standard errors of the difference. Their spread comes from their range, as Wan and others
// estimate it (2014), or where they give none, is ours.
static double mean_gap(const su_scores *ours, const su_published_figure *figure, double runs) {
    const double range = figure->best - figure->worst;
    const double sd = range > 0 && runs >= 2
                          ? range / (2 * su_upper_normal_quantile(0.625 / (runs + 0.25)))
                          : ours->about.sd;
    const double error = hypot(ours->about.sd / sqrt((double)ours->count), sd / sqrt(runs));
    return error > 0 ? (ours->about.mean - figure->mean) / error : NAN;
}

void su_write_agreement(su_report *report, const su_results *study, const su_publication *source) {
    const quote q = {report, study, source};
    const char *name = su_markdown_text(&report->arena, source->name);
    size_t means = 0, close = 0, singles = 0, within = 0;
    for (size_t i = 0; i < source->figure_count; i++) {
        const su_published_figure *figure = &source->figures[i];
        const su_entry *entry = entry_of(&q, figure);
        const su_scores *ours = entry ? su_scores_of(entry, figure->metric) : NULL;
        if (!ours || ours->count < 2)
            continue;
        const double gap = mean_gap(ours, figure, source->runs);
        means += isfinite(gap) != 0;
        close += fabs(gap) <= 2;
        singles += !isnan(figure->value);
        within += figure->value >= ours->about.worst && figure->value <= ours->about.best;
    }
    if (means + singles)
        su_print(report, "Of the scores in %s, ", name);
    if (means)
        su_print(report, "**%zu of %s** %s with ours to within two standard errors%s", close,
                 su_counted(means, "mean").text, close == 1 ? "agrees" : "agree",
                 singles ? ", and " : ". ");
    if (singles)
        su_print(report, "**%zu of %zu** from a single run %s within the range of our runs. ",
                 within, singles, within == 1 ? "lies" : "lie");
    su_write_claim_verdicts(
        report, study, source->claims, source->claim_count,
        su_format(&report->arena, "The conclusions of %s, tested on these runs:", name));
    if (means + singles && !source->claim_count)
        su_print(report, "\n\n");
}

static void print_summaries(const quote *q) {
    su_report *report = q->report;
    size_t rows = 0;
    for (size_t i = 0; i < q->source->figure_count; i++) {
        const su_published_figure *figure = &q->source->figures[i];
        const su_entry *entry = isnan(figure->value) ? entry_of(q, figure) : NULL;
        if (!entry)
            continue;
        if (rows++ == 0) {
            su_print(report, "As published / **ours**:\n\n");
            su_table_head(&report->page, "Experiment|Metric|>Best|>Worst|>Mean|>Median|"
                                         ">Gap of the means|>Our held-out mean");
        }
        const su_scores *scores = su_scores_of(entry, figure->metric);
        const double theirs[] = SUMMARIES_OF(figure), ours[] = SUMMARIES_OF(&scores->about);
        su_print(report, "| %s | %s |", entry->name,
                 su_markdown_name(&report->arena, figure->metric));
        for (int j = 0; j < SUMMARIES; j++)
            su_print(report, " %s / **%s** |", published_word(theirs[j]).text,
                     su_word_in(scores, ours[j]).text);
        const double gap = mean_gap(scores, figure, q->source->runs);
        if (isfinite(gap))
            su_print(report, " %+.1f", gap);
        su_print(report, " | %s |\n", su_word_in(entry->test, entry->test->about.mean).text);
    }
    if (rows && q->source->runs > 0)
        su_print(report,
                 "\nThe gap is ours minus theirs, in standard errors. Chance alone puts about one "
                 "in twenty beyond two. The spread of their %g runs is estimated from their range, "
                 "or else taken to be ours. Best and worst grow more extreme with more runs.\n",
                 q->source->runs);
    if (rows)
        su_print(report, "\n");
}

// Our runs' values of what a single published figure measures.
typedef struct {
    const char *title;
    su_sample values;
    bool lower_is_better;
    su_word (*word)(double);
} measure;

static measure measure_of(su_arena *arena, const su_entry *entry,
                          const su_published_figure *figure) {
    const su_experiment_results *data = entry->data;
    const bool is_milestone = strcmp(figure->metric, "milestone") == 0;
    double *values = SU_SCRATCH(arena, double, data->run_count);
    if (!values || (!is_milestone && strcmp(figure->metric, "seconds") != 0)) {
        const su_scores *scores = su_scores_of(entry, figure->metric);
        return (measure){scores->title, {scores->real, scores->count}, false, su_score_word};
    }
    for (size_t i = 0; i < data->run_count; i++)
        values[i] = is_milestone ? su_episodes_to_reach(&data->runs[i], figure->score)
                                 : data->runs[i].seconds;
    su_sort(values, data->run_count);
    const su_sample sample = {values, data->run_count};
    if (!is_milestone)
        return (measure){"seconds of training, on different machines", sample, true,
                         su_amount_word};
    return (measure){
        su_format(arena, "episode at which the training score reaches %g", figure->score), sample,
        true, su_episode_word};
}

static void print_single_run(su_report *report, const su_entry *entry,
                             const su_published_figure *figure) {
    su_arena *arena = &report->arena;
    const measure m = measure_of(arena, entry, figure);
    const double *sorted = m.values.sorted;
    const size_t count = m.values.count;
    su_print(report, "| %s | %s%s%s | %s | ", entry->name, su_markdown_text(arena, m.title),
             figure->label ? "; " : "", su_markdown_text(arena, figure->label ? figure->label : ""),
             su_real_text(figure->value).text);
    if (count == 0) {
        su_print(report, "n/a | | |\n");
        return;
    }
    size_t as_good = 0;
    for (size_t i = 0; i < count; i++)
        as_good += m.lower_is_better ? sorted[i] <= figure->value : sorted[i] >= figure->value;
    su_print(report, "**%s** | %s to %s | %zu of %zu |\n", m.word(su_median(sorted, count)).text,
             m.word(sorted[0]).text, m.word(sorted[count - 1]).text, as_good,
             entry->data->run_count);
}

static void print_single_runs(const quote *q) {
    size_t rows = 0;
    for (size_t i = 0; i < q->source->figure_count; i++) {
        const su_published_figure *figure = &q->source->figures[i];
        const su_entry *entry = isnan(figure->value) ? NULL : entry_of(q, figure);
        if (entry && rows++ == 0) {
            su_print(q->report, "Figures that were published for a single run:\n\n");
            su_table_head(&q->report->page, "Experiment|Figure|>Published|>Our median|>Our range|"
                                            ">Our runs that do as well");
        }
        if (entry)
            print_single_run(q->report, entry, figure);
    }
    if (rows)
        su_print(q->report, "\n");
}

// Each cell's summaries, from the source's figures or else from our runs.
static void list_summaries(double *values, const su_group *cells, const char *metric,
                           const su_publication *source) {
    for (size_t i = 0; i < cells->count; i++, values += SUMMARIES) {
        su_description about = su_scores_of(cells->members[i], source ? "" : metric)->about;
        for (size_t j = 0; source && j < source->figure_count; j++) {
            const su_published_figure *f = &source->figures[j];
            if (isnan(f->value) && strcmp(f->metric, metric) == 0 &&
                strcmp(f->experiment, cells->members[i]->data->name) == 0)
                about = (su_description){f->best, f->worst, f->mean, .median = f->median};
        }
        memcpy(values, (double[])SUMMARIES_OF(&about), SUMMARIES * sizeof *values);
    }
}

static su_word test_summaries(const quote *q, const su_claim *claim, const su_publication *source) {
    su_arena *arena = &q->report->arena;
    const su_group better = select_named(q, claim->better), worse = select_named(q, claim->worse);
    const size_t count = SUMMARIES * better.count;
    double *a = SU_SCRATCH(arena, double, count), *b = SU_SCRATCH(arena, double, count);
    if (!a || !b || !count || better.count != worse.count)
        return su_p_word(NAN);
    list_summaries(a, &better, claim->metric, source);
    list_summaries(b, &worse, claim->metric, source);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(a[i] - b[i]))
            return su_p_word(NAN);
    su_test test = {0};
    arena->failed |= !su_signed_rank(&test, a, b, count);
    return su_p_word(test.p);
}

static void print_authors_test(const quote *q, const su_claim *claim) {
    su_arena *arena = &q->report->arena;
    su_print(q->report,
             "**The test of %s, not ours.** A signed-rank test that pairs the best, worst, mean "
             "and median of %s with those of %s gives p = %s on the published figures and p = %s "
             "on ours. Summaries of the same runs are not independent, so neither p can be taken "
             "at face value. Our test takes each run once.\n\n",
             su_markdown_text(arena, q->source->name), su_markdown_name(arena, claim->better),
             su_markdown_name(arena, claim->worse), test_summaries(q, claim, q->source).text,
             test_summaries(q, claim, NULL).text);
}

// The highest mean of 100 training episodes in a row, over all of a learner's runs.
static double best_window(const su_experiment_results *data) {
    double best = NAN;
    for (size_t i = 0; !data->evolved && i < data->run_count; i++) {
        const su_curve curve = su_run_curve(&data->runs[i], SU_TRAIN);
        for (size_t j = 0; j < curve.count; j++)
            if (curve.points[j].episodes >= SU_RECENT_EPISODES)
                best = fmax(best, curve.points[j].score);
    }
    return best;
}

static void print_leaderboard(const quote *q, const su_leaderboard *board) {
    su_report *report = q->report;
    su_arena *arena = &report->arena;
    su_print(report, "### %s\n\n", su_markdown_text(arena, board->title));
    su_bullets(&report->page, arena, board->cautions, board->caution_count);
    su_fold_begin(&report->page, board->entry_count > MAX_OURS, "Its entries");
    su_table_head(&report->page, "Entry|>Score");
    for (const su_standing *s = board->entries; s < board->entries + board->entry_count; s++)
        su_print(report, "| %s | %s%s%s |\n", su_markdown_text(arena, s->name),
                 published_word(s->score).text, isnan(s->spread) ? "" : " ± ",
                 isnan(s->spread) ? "" : su_real_text(s->spread).text);
    su_print(report, "\n");
    su_fold_end(&report->page, board->entry_count > MAX_OURS);
    const su_group order = su_by_standing(arena, &report->all);
    size_t rows = 0;
    for (size_t i = 0; i < order.count && rows < MAX_OURS; i++) {
        const su_entry *entry = order.members[i];
        if (entry->study != q->study || !su_same_name(entry->data->task, board->task) ||
            !entry->is_standard)
            continue;
        if (rows++ == 0)
            su_table_head(&report->page, "Ours|>Held out|>Held out, best run|"
                                         ">Best 100 training episodes in a row, best run");
        su_print(report, "| %s | %s | %s | %s |\n", entry->name,
                 su_typical_text(arena, entry->test),
                 su_word_in(entry->test, entry->test->about.best).text,
                 su_score_word(best_window(entry->data)).text);
    }
    if (rows)
        su_print(report, "\n");
}

void su_write_publication(su_report *report, const su_results *study,
                          const su_publication *source) {
    su_arena *arena = &report->arena;
    const quote q = {report, study, source};
    su_print(report, "## Beside %s\n\n%s %s\n\n", su_markdown_text(arena, source->name),
             su_markdown_text(arena, source->citation),
             su_markdown_text(arena, source->url ? source->url : ""));
    su_bullets(&report->page, arena, source->notes, source->note_count);
    print_summaries(&q);
    print_single_runs(&q);
    su_write_claim_tests(report, study, source->claims, source->claim_count);
    for (size_t i = 0; i < source->claim_count; i++)
        if (source->claims[i].on_summaries)
            print_authors_test(&q, &source->claims[i]);
    for (size_t i = 0; i < source->leaderboard_count; i++)
        print_leaderboard(&q, &source->leaderboards[i]);
}
