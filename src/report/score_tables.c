// Every score of a task's experiments, as tables.
#include <math.h>

#include "report/sections.h"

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

const char *su_iqm_with_interval(su_report *report, const su_entry *entry, su_metric metric) {
    const su_interval interval = entry->scores[metric].interval;
    const su_word iqm = su_score_word(entry->scores[metric].about.iqm);
    if (isnan(interval.low))
        return su_format(&report->arena, "%s", iqm.text);
    return su_format(&report->arena, "%s [%s, %s]", iqm.text, su_score_word(interval.low).text,
                     su_score_word(interval.high).text);
}

const char *su_training_iqm(su_report *report, const su_entry *entry) {
    const su_scores *training = &entry->scores[SU_TRAIN_SCORE];
    const char *kind = !training->count ? "" : entry->data->evolved ? " greedy" : " sampled";
    return su_format(&report->arena, "%s%s", su_score_word(training->about.iqm).text, kind);
}

static void print_scores(su_report *report, su_entry *entry, su_metric metric, bool is_first) {
    const su_description *about = &entry->scores[metric].about;
    su_print(report, "| %s | %s | %s | %s | %s | %s | %s | %s |\n",
             is_first ? entry->short_name : "", su_metric_title(&report->arena, entry, metric),
             su_score_word(about->best).text, su_score_word(about->worst).text,
             su_score_word(about->mean).text, su_score_word(about->sd).text,
             su_score_word(about->median).text, su_iqm_with_interval(report, entry, metric));
}

static void print_acrobot_metrics(su_report *report, const su_group *task) {
    su_fold_begin(&report->page, true, "The Acrobot's other measures");
    su_print(report, "The median run, with the worst and the best. All are greedy. An episode ends "
                     "upright if its last 50 steps are above a height of 0.95.\n\n");
    su_table_head(&report->page, "Experiment|>Held-out return|>Held-out mean height|"
                                 ">Mean height from rest|>Peak height from rest|>Ends upright");
    for (size_t i = 0; i < task->count; i++) {
        su_print(report, "| %s |", task->members[i]->short_name);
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
    const bool folded = 2 * task->count > SU_MAX_OPEN_ROWS;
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
