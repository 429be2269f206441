// What was run, and how the report got its numbers.
#include <inttypes.h>
#include <string.h>

#include "report/families.h"
#include "report/sections.h"

static void print_cost(su_report *report, const su_entry *entry) {
    su_arena *arena = &report->arena;
    const su_experiment_results *data = entry->data;
    su_print(report, "| %s | %s | %s", entry->name, su_markdown_text(arena, data->algorithm),
             su_markdown_text(arena, data->task));
    if (*entry->changed)
        su_print(report, " with %s", su_markdown_name(arena, entry->changed));
    if (data->condition_count)
        su_print(
            report, ", trained under %s",
            su_markdown_name(arena, su_pairs_text(arena, data->conditions, data->condition_count)));
    if (data->start_from)
        su_print(report, ", from %s", su_markdown_name(arena, data->start_from));
    const char *unit = data->budget.unit == SU_STEPS ? "step" : "episode";
    su_print(report, " | %s | %zu",
             entry->is_outside ? "n/a" : su_counted((double)data->budget.amount, unit).text,
             data->run_count);
    if (data->run_count < (size_t)data->planned_runs)
        su_print(report, " of %d", data->planned_runs);
    if (entry->untrained)
        su_print(report, " (%zu untrained)", entry->untrained);
    const su_run_result *run = data->runs;
    while (entry->diverged && run->status != SU_RUN_DIVERGED)
        run++;
    if (entry->diverged)
        su_print(report, " (%zu diverged%s%s)", entry->diverged, *run->cause ? ": " : "",
                 su_markdown_text(arena, run->cause));
    su_print(report, " | %s | %s | %s |\n", su_grouped(entry->steps).text,
             su_grouped(entry->episodes).text, su_amount_word(entry->seconds).text);
}

// Once for each entry of a config: a sweep's cells differ only in what their names say.
static void print_settings(su_report *report) {
    su_table_head(&report->page, "Experiment|Settings of the algorithm");
    for (size_t i = 0; i < report->all.count; i++) {
        const su_entry *entry = report->all.members[i],
                       *before = i ? report->all.members[i - 1] : NULL;
        const su_experiment_results *data = entry->data;
        if (entry->is_outside)
            continue;
        if (before && !data->tuning.trial_count && before->study == entry->study &&
            strcmp(before->data->group, data->group) == 0 &&
            strcmp(before->data->algorithm, data->algorithm) == 0)
            continue;
        su_text text = {0};
        for (const su_pair *pair = data->settings; pair < data->settings + data->setting_count;
             pair++)
            su_text_printf(&text, "%s%s=%s", text.length ? ", " : "", pair->key,
                           su_pair_find(data->swept, data->swept_count, pair->key) ? "(swept)"
                                                                                   : pair->value);
        su_print(report, "| %s%s | %s |\n", entry->name,
                 data->swept_count && !data->tuning.trial_count ? " and the rest of its sweep" : "",
                 su_markdown_name(&report->arena, su_keep_text(&report->arena, &text)));
    }
    su_print(report, "\n");
}

static void print_provenance(su_report *report, const su_results *study) {
    su_arena *arena = &report->arena;
    su_print(report, "- Config %s, seed %" PRIu64, su_markdown_name(arena, study->name),
             study->seed);
    if (study->experiment_count)
        su_print(report, ", test seed %" PRId64 ", %s", study->experiments->test.seed,
                 su_counted(study->experiments->test.episodes, "test episode").text);
    for (size_t i = 0; i < study->provenance_count; i++)
        su_print(report, "; %s %s", su_markdown_text(arena, study->provenance[i].key),
                 su_markdown_name(arena, study->provenance[i].value));
    su_print(report, ".\n");
}

static void print_methods(su_report *report) {
    su_print(
        report,
        "- **Scores.** The unit of every statistic is one training run. Its held-out score is the "
        "mean over the test episodes of its final policy, greedy and in float64. Intervals and "
        "tests cover the luck of training, and not the choice of the test starts.\n"
        "- **Intervals.** The IQM drops the lowest and the highest quarter of the runs, rounded "
        "down. From %d runs its interval is the mean of the middle quantiles' distribution-free "
        "limits. With fewer, the range of the runs is shown, which promises nothing.\n"
        "- **Tests.** Wilcoxon's rank-sum test, two-sided, with runs that have no score ranked "
        "last. It is exact, ties included, while the product of the two numbers of runs is at most "
        "%s. Between two sweeps, or two values of a swept setting, it is summed over the pairs of "
        "cells.\n"
        "- **Families.** *Beat* means p &lt; 0.05 after Holm's correction over all tests on one "
        "task and metric: all pairs of up to %d experiments, or beyond that each against a "
        "baseline and the best cells against each other, the swept settings, and what the config "
        "planned, which weighs most.\n"
        "- **Runs needed.** Noether's formula with ties, for 80%% power, if what was seen is true. "
        "Confirm with a new seed: adding runs until a test passes inflates its error rate.\n\n",
        SU_INTERVAL_RUNS, su_grouped(SU_EXACT_RANK_SUM).text, SU_MAX_ALL_PAIRS);
}

void su_write_setup(su_report *report) {
    su_print(report, "## Setup\n\n");
    for (size_t i = 0; i < report->study_count; i++)
        print_provenance(report, report->studies[i]);
    su_print(report, "\n");
    su_fold_begin(&report->page, true, "The task, budget and cost of every experiment");
    su_table_head(&report->page, "Experiment|Algorithm|Task|>Budget|>Runs|>Steps a run|"
                                 ">Episodes a run|>Seconds a run");
    for (size_t i = 0; i < report->all.count; i++)
        print_cost(report, report->all.members[i]);
    su_print(report, "\n");
    su_fold_end(&report->page, true);
    su_fold_begin(&report->page, true, "The algorithms' settings");
    print_settings(report);
    su_fold_end(&report->page, true);
    su_fold_begin(&report->page, true, "The statistics");
    print_methods(report);
    su_fold_end(&report->page, true);
}
