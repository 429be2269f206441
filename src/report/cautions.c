// What a reader must know before trusting the verdict.
#include <string.h>

#include "report/sections.h"

enum { MAX_NAMED = 4 };

static bool has_diverged(const su_entry *entry) {
    return entry->diverged;
}

static bool is_unfinished(const su_entry *entry) {
    return entry->data->run_count < (size_t)entry->data->planned_runs;
}

static bool starts_upright(const su_entry *entry) {
    return su_is_acrobot(entry) && strstr(entry->changed, "upright_starts=");
}

static bool has_changed_task(const su_entry *entry) {
    return *entry->tested_with && !entry->is_plugin;
}

static bool has_few_runs(const su_entry *entry) {
    return entry->scores[SU_TEST_SCORE].count > 1 && entry->scores[SU_TEST_SCORE].count < 10;
}

// Its median run trained to a score that no run matched on the held-out starts.
static bool flatters(const su_entry *entry) {
    return entry->data->evolved && entry->scores[SU_TEST_SCORE].count > 1 &&
           entry->scores[SU_TRAIN_SCORE].about.median > entry->scores[SU_TEST_SCORE].about.best;
}

// `format` has one %s, for the experiments to which the caution applies.
static void add_caution(su_text *cautions, su_report *report, bool (*applies)(const su_entry *),
                        const char *format) {
    const su_entry *named[MAX_NAMED];
    size_t count = 0;
    for (size_t i = 0; i < report->all.count; i++)
        if (applies(report->all.members[i]) && count++ < MAX_NAMED)
            named[count - 1] = report->all.members[i];
    if (count == 0)
        return;
    su_text names = {0};
    if (count == report->all.count && count > 1)
        su_text_printf(&names, "every experiment");
    else if (count > MAX_NAMED)
        su_text_printf(&names, "%s", su_counted(count, "experiment").text);
    else
        for (size_t i = 0; i < count; i++)
            su_text_printf(&names, "%s%s", su_list_joint(i, count), named[i]->name);
    su_text_printf(cautions, format, su_keep_text(&report->arena, &names));
}

void su_write_cautions(su_report *report) {
    su_text cautions = {0};
    size_t runs = 0, diverged = 0;
    for (size_t i = 0; i < report->all.count; i++) {
        runs += report->all.members[i]->data->run_count;
        diverged += report->all.members[i]->diverged;
    }
    add_caution(&cautions, report, is_unfinished,
                "- **The study is unfinished**: runs are missing in %s.\n");
    add_caution(&cautions, report, has_diverged,
                su_format(&report->arena,
                          "- **%zu of %s diverged**, in %%s. A diverged run has no score: the "
                          "averages and figures leave it out, and the tests rank it last.\n",
                          diverged, su_counted(runs, "run").text));
    add_caution(&cautions, report, starts_upright,
                "- In %s, some training episodes started near upright (`upright_starts`), which "
                "can raise the training score. No test episode did.\n");
    add_caution(&cautions, report, has_changed_task,
                "- The task's settings are changed in %s; see [Setup](#setup). Experiments are "
                "tested against each other only on the same task with the same settings.\n");
    add_caution(
        &cautions, report, flatters,
        "- Training scores flatter %s: their median is above every held-out score. "
        "Evolution reports the best fitness that it ever saw, on the starts that it trained on.\n");
    add_caution(&cautions, report, has_few_runs,
                "- There are fewer than 10 runs in %s. Intervals from so few tend to be too "
                "narrow.\n");
    const char *list = su_keep_text(&report->arena, &cautions);
    if (*list)
        su_print(report, "Keep in mind:\n\n%s\n", list);
}
