// What was run, and how the report got its numbers.
#include <inttypes.h>
#include <string.h>

#include "report/families.h"
#include "report/sections.h"

void su_write_bullets(su_report *report, const json_t *texts) {
    size_t index;
    const json_t *text;
    json_array_foreach (texts, index, text) {
        if (json_is_string(text))
            su_print(report, "- %s\n", su_markdown_text(&report->arena, json_string_value(text)));
    }
    if (json_array_size(texts))
        su_print(report, "\n");
}

static void print_costs(su_report *report) {
    su_table_head(&report->page, "Experiment|Algorithm|Task|>Budget|>Runs|>Diverged|>Steps a run|"
                                 ">Episodes a run|>Seconds a run");
    for (size_t i = 0; i < report->all.count; i++) {
        const su_entry *entry = report->all.members[i];
        const su_experiment_results *data = entry->data;
        su_print(report, "| %s | %s | %s", entry->name,
                 su_markdown_text(&report->arena, data->algorithm),
                 su_markdown_text(&report->arena, data->task));
        if (*entry->changed)
            su_print(report, " with %s", su_markdown_name(&report->arena, entry->changed));
        su_print(report, " | %s | %zu",
                 su_counted((double)data->budget.amount,
                            data->budget.unit == SU_STEPS ? "step" : "episode")
                     .text,
                 data->run_count);
        if (data->run_count < (size_t)data->planned_runs)
            su_print(report, " of %d", data->planned_runs);
        su_print(report, " | %zu | %s | %s | %s |\n", entry->diverged,
                 su_grouped(entry->steps).text, su_grouped(entry->episodes).text,
                 su_amount_word(entry->seconds).text);
    }
    su_print(report, "\n");
}

// Once for each entry of a config: a sweep's cells differ only in what their names say.
static void print_settings(su_report *report) {
    su_table_head(&report->page, "Experiment|Settings of the algorithm");
    for (size_t i = 0; i < report->all.count; i++) {
        const su_entry *entry = report->all.members[i],
                       *before = i ? report->all.members[i - 1] : NULL;
        const su_experiment_results *data = entry->data;
        if (before && before->study == entry->study &&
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
                 data->swept_count ? " and the rest of its sweep" : "",
                 su_markdown_name(&report->arena, su_keep_text(&report->arena, &text)));
    }
    su_print(report, "\n");
}

static void print_provenance(su_report *report, const su_results *study) {
    su_arena *arena = &report->arena;
    su_print(report, "- Config %s, seed %" PRIu64, su_markdown_name(arena, study->name),
             study->seed);
    for (size_t i = 0; i < study->provenance_count; i++)
        su_print(report, "; %s %s", su_markdown_text(arena, study->provenance[i].key),
                 su_markdown_name(arena, study->provenance[i].value));
    su_print(report, ".\n");
}

static bool studies_share_streams(const su_report *report) {
    for (size_t i = 0; i < report->study_count; i++)
        for (size_t j = 0; j < i; j++)
            if (report->studies[i]->seed == report->studies[j]->seed)
                return strcmp(report->all.members[0]->label, report->all.members[0]->data->name) !=
                       0;
    return false;
}

void su_write_setup(su_report *report) {
    su_print(report, "## Setup\n\n");
    const bool folded = report->all.count > SU_MAX_OPEN_ROWS;
    su_fold_begin(&report->page, folded, "The task, budget and cost of every experiment");
    print_costs(report);
    su_fold_end(&report->page, folded);
    su_fold_begin(&report->page, true, "The algorithms' settings");
    print_settings(report);
    su_fold_end(&report->page, true);
    for (size_t i = 0; i < report->study_count; i++)
        print_provenance(report, report->studies[i]);
    if (studies_share_streams(report))
        su_print(report, "- Experiments with the same name and seed draw the same random numbers, "
                         "so their runs are not independent, as the tests assume. Give the studies "
                         "different seeds to compare them strictly.\n");
    su_print(report, "\n");
}

void su_write_methods(su_report *report) {
    su_print(
        report,
        "## Methods\n\n"
        "- **Scores.** The unit of every statistic is one independent training run. A held-out "
        "score is the mean of 100 greedy episodes of the run's final policy, in float64, from "
        "starts that depend only on the study's seed. Intervals and tests cover the luck of "
        "training, and not the choice of those 100 starts.\n"
        "- **Intervals.** The IQM drops the lowest and the highest quarter of the runs, rounded "
        "down. Under 10 runs its interval is the range of the runs.\n"
        "- **Tests.** Wilcoxon's rank-sum test, two-sided, with diverged runs ranked last. It is "
        "exact, ties included, while the product of the two numbers of runs is at most %s; past "
        "that it uses the normal approximation, corrected for ties and continuity. P(A beats B) "
        "is the probability of improvement, with ties counting half.\n"
        "- **Families.** Holm's correction runs over one task and one metric: all pairs of up to "
        "%d experiments, and beyond that each against a baseline that the config fixes. "
        "[comparisons.csv](comparisons.csv) has them at full precision.\n"
        "- **Runs needed.** Noether's formula, for 80%% power at 0.05 divided by the number of "
        "tests in the family, if the probability of improvement seen is the true one. It is a "
        "rough guide. Confirm with a new seed, because adding runs until a test passes inflates "
        "its error rate.\n",
        su_grouped(SU_EXACT_RANK_SUM).text, SU_MAX_ALL_PAIRS);
}
