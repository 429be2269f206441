// The tables of a task's section: every score, the milestones and the tests.
#include <string.h>

#include "core/numeric.h"
#include "report/families.h"
#include "report/sections.h"

// Longer tables are folded away.
enum { MAX_OPEN_ROWS = 24, MAX_OPEN_PAIRS = 6 };

const char *su_metric_title(su_arena *arena, const su_entry *entry, su_metric metric) {
    static const char *const titles[SU_METRIC_COUNT] = {
        [SU_RETURN_100] = "held-out return on Acrobot-v1, greedy",
        [SU_HEIGHT_100] = "held-out mean height, greedy",
        [SU_HEIGHT_REST] = "mean height from rest, greedy",
        [SU_PEAK_HEIGHT] = "peak height from rest, greedy",
        [SU_HELD_UPRIGHT] = "share of held-out episodes that end upright, greedy",
    };
    if (metric == SU_TRAIN_SCORE)
        return entry->data->evolved ? "best training fitness, greedy"
                                    : "last 100 training episodes, sampled";
    if (metric == SU_TEST_SCORE)
        return su_format(arena, "held-out %s, greedy",
                         su_markdown_text(arena, entry->data->score_name));
    return titles[metric];
}

static void print_scores(su_report *report, su_entry *entry, su_metric metric, bool is_first) {
    const su_description *about = &entry->scores[metric].about;
    su_print(report, "| %s | %s | %s | %s | %s | %s | %s | %s |\n", is_first ? entry->name : "",
             su_metric_title(&report->arena, entry, metric), su_score_word(about->best).text,
             su_score_word(about->worst).text, su_score_word(about->mean).text,
             su_score_word(about->sd).text, su_score_word(about->median).text,
             su_iqm_with_interval(report, entry, metric));
}

static void print_acrobot_metrics(su_report *report, const su_group *task) {
    su_fold_begin(&report->page, true, "The Acrobot's other measures");
    su_print(report, "The median run, with the worst and the best. All are greedy. An episode ends "
                     "upright if its last 50 steps are above a height of 0.95.\n\n");
    su_table_head(&report->page, "Experiment|>Held-out return|>Held-out mean height|"
                                 ">Mean height from rest|>Peak height from rest|>Ends upright");
    for (size_t i = 0; i < task->count; i++) {
        su_print(report, "| %s |", task->members[i]->name);
        for (int metric = SU_RETURN_100; metric < SU_METRIC_COUNT; metric++) {
            const su_description *about = &task->members[i]->scores[metric].about;
            su_word (*word)(double) = metric == SU_HELD_UPRIGHT ? su_percent_word : su_score_word;
            su_print(report, " %s", word(about->median).text);
            if (about->worst < about->best)
                su_print(report, " (%s to %s)", word(about->worst).text, word(about->best).text);
            su_print(report, " |");
        }
        su_print(report, "\n");
    }
    su_print(report, "\n");
    su_fold_end(&report->page, true);
}

void su_write_score_tables(su_report *report, const su_group *task) {
    const bool folded = 2 * task->count > MAX_OPEN_ROWS;
    su_fold_begin(&report->page, folded, "The scores of every experiment");
    su_table_head(&report->page,
                  "Experiment|Score|>Best|>Worst|>Mean|>SD|>Median|>IQM [95% interval]");
    for (size_t i = 0; i < task->count; i++) {
        print_scores(report, task->members[i], SU_TRAIN_SCORE, true);
        print_scores(report, task->members[i], SU_TEST_SCORE, false);
    }
    su_print(report, "\n");
    su_fold_end(&report->page, folded);
    if (su_is_acrobot(task->members[0]))
        print_acrobot_metrics(report, task);
}

size_t su_episodes_to_reach(double *episodes, const su_entry *entry, double score) {
    size_t reached = 0;
    for (size_t i = 0; i < entry->data->run_count; i++) {
        const su_run_result *run = &entry->data->runs[i];
        size_t point = 0;
        while (point < run->curve_points && !(run->curve[point].score >= score))
            point++;
        reached += point < run->curve_points;
        episodes[i] = point < run->curve_points ? (double)run->curve[point].episodes : INFINITY;
    }
    su_sort(episodes, entry->data->run_count);
    return reached;
}

// A milestone that is meant for another task is passed by every run with its first episode.
static bool is_milestone_of(const su_group *task, double score) {
    for (size_t i = 0; i < task->count; i++) {
        const su_experiment_results *data = task->members[i]->data;
        for (const su_run_result *run = data->runs; run < data->runs + data->run_count; run++)
            if (run->curve_points && run->curve[0].score < score)
                return true;
    }
    return false;
}

static void print_milestone(su_report *report, const su_entry *entry, double score) {
    const size_t runs = entry->data->run_count;
    double *episodes = SU_SCRATCH(&report->arena, double, runs);
    const size_t reached = episodes ? su_episodes_to_reach(episodes, entry, score) : 0;
    su_print(report, " %zu of %zu |", reached, runs);
    if (reached == 0) {
        su_print(report, " never |");
        return;
    }
    const double median = (episodes[(runs - 1) / 2] + episodes[runs / 2]) / 2;
    su_print(report, " %s (first %s) |", isinf(median) ? "never" : su_grouped(median).text,
             su_grouped(episodes[0]).text);
}

void su_write_milestones(su_report *report, const su_group *task) {
    enum { MAX_MILESTONES = 8 };
    double scores[MAX_MILESTONES];
    size_t count = 0, index;
    const json_t *item;
    su_text titles = {0};
    json_array_foreach (su_report_setting(report, "milestones"), index, item) {
        const double score = json_number_value(item);
        if (count == MAX_MILESTONES || !is_milestone_of(task, score))
            continue;
        scores[count++] = score;
        su_text_printf(&titles, "|>Runs that reach %g|>Median episode", score);
    }
    if (count == 0)
        return;
    su_print(report, "### Milestones\n\nThe episode at which the training score first reaches each "
                     "level. For a learner that score is the mean of its last 100 episodes, so it "
                     "lags behind single episodes. The median is over all runs.\n\n");
    const bool folded = task->count > MAX_OPEN_ROWS;
    su_fold_begin(&report->page, folded, "The milestones of every experiment");
    su_table_head(&report->page,
                  su_format(&report->arena, "Experiment%s", su_keep_text(&report->arena, &titles)));
    for (size_t i = 0; i < task->count; i++) {
        su_print(report, "| %s |", task->members[i]->name);
        for (size_t j = 0; j < count; j++)
            print_milestone(report, task->members[i], scores[j]);
        su_print(report, "\n");
    }
    su_print(report, "\n");
    su_fold_end(&report->page, folded);
}

static void print_pair(su_report *report, const su_family *family, const su_comparison *c) {
    const su_scores *a = &c->a->scores[family->metric], *b = &c->b->scores[family->metric];
    su_print(report, "| %s | %s | %s | %.2f | %s | %s | ", c->a->name, c->b->name,
             su_score_word(a->about.iqm - b->about.iqm).text, c->test.improvement,
             su_p_word(c->test.p).text, su_p_word(c->p_holm).text);
    const int winner = su_winner(&c->test, c->p_holm);
    if (winner)
        su_print(report, "**%s is better** |\n", winner > 0 ? "A" : "B");
    else
        su_print(report, "cannot tell; needs %s |\n",
                 su_runs_to_settle(&c->test, family->comparison_count,
                                   SU_MIN(a->ranked_count, b->ranked_count))
                     .text);
}

static void print_matrix_cell(su_report *report, const su_family *family, const su_entry *row,
                              const su_entry *column) {
    for (size_t i = 0; i < family->comparison_count; i++) {
        const su_comparison *c = &family->comparisons[i];
        if ((c->a == row && c->b == column) || (c->a == column && c->b == row)) {
            const char *bold = su_winner(&c->test, c->p_holm) ? "**" : "";
            su_print(report, " %s%.2f%s", bold,
                     c->a == row ? c->test.improvement : 1 - c->test.improvement, bold);
        }
    }
    su_print(report, " |");
}

static void print_matrix(su_report *report, const su_family *family) {
    const su_group *entries = &family->entries;
    su_print(report, "How often a run of the row outscores a run of the column. Bold: the "
                     "difference is significant after Holm's correction.\n\n");
    su_text titles = {0};
    su_text_printf(&titles, "Experiment");
    for (size_t i = 0; i < entries->count; i++)
        su_text_printf(&titles, "|>%zu", i + 1);
    su_table_head(&report->page, su_keep_text(&report->arena, &titles));
    for (size_t i = 0; i < entries->count; i++) {
        su_print(report, "| %zu. %s |", i + 1, entries->members[i]->name);
        for (size_t j = 0; j < entries->count; j++)
            print_matrix_cell(report, family, entries->members[i], entries->members[j]);
        su_print(report, "\n");
    }
    su_print(report, "\n");
}

static void print_family(su_report *report, const su_family *family) {
    su_arena *arena = &report->arena;
    const bool is_training = family->metric == SU_TRAIN_SCORE;
    const bool is_long = family->comparison_count > MAX_OPEN_PAIRS;
    size_t decided = 0;
    for (size_t i = 0; i < family->comparison_count; i++)
        decided += su_winner(&family->comparisons[i].test, family->comparisons[i].p_holm) != 0;
    su_print(report, "**`%s` on %s** (%s): %zu of %s%s significant.\n\n",
             su_metric_names[family->metric], su_family_place(arena, family),
             is_training ? "compared only where it is measured alike"
                         : su_metric_title(arena, family->entries.members[0], family->metric),
             decided, su_counted(family->comparison_count, "comparison").text,
             family->baseline ? " with the baseline" : "");
    if (is_long && !family->baseline && !is_training)
        print_matrix(report, family);
    su_fold_begin(&report->page, is_long || is_training, "Every comparison");
    su_table_head(&report->page, "A|B|>IQM of A minus B|>P(A beats B)|>p|>p, Holm|Reading");
    for (size_t i = 0; i < family->comparison_count; i++)
        print_pair(report, family, &family->comparisons[i]);
    su_print(report, "\n");
    su_fold_end(&report->page, is_long || is_training);
}

void su_write_task_comparisons(su_report *report, const su_group *task) {
    size_t count = 0;
    for (size_t i = 0; i < report->family_count; i++) {
        const su_family *family = &report->families[i];
        if (family->metric > SU_TEST_SCORE || !family->comparison_count ||
            strcmp(family->task, task->key) != 0)
            continue;
        if (count++ == 0)
            su_print(report, "### Comparisons\n\n");
        print_family(report, family);
    }
}

void su_write_cross_comparisons(su_report *report) {
    size_t count = 0;
    for (size_t i = 0; i < report->family_count; i++) {
        const su_family *family = &report->families[i];
        if (!family->crosses_tasks || family->metric == SU_HEIGHT_REST)
            continue;
        if (count++ == 0)
            su_print(report, "## Across the Acrobot's two tasks\n\nEvery controller on each "
                             "metric, whichever task trained it.\n\n");
        print_family(report, family);
    }
}
