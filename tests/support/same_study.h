// Compares two studies field by field, without the config writer.
#pragma once

#include <string.h>

#include "config/config.h"

static inline bool same_settings(const su_setting *table, const void *a, const void *b) {
    for (const su_setting *setting = table; setting->name; setting++)
        if (strcmp(su_setting_text(setting, a).text, su_setting_text(setting, b).text) != 0)
            return false;
    return true;
}

// Each loading of a plug-in has a type of its own, so the second task borrows the first's.
static inline bool same_task(const su_task *a, const su_task *b) {
    su_task borrowing = *b;
    borrowing.plant = a->plant;
    return strcmp(su_task_source(a).value, su_task_source(b).value) == 0 &&
           su_task_equal(a, &borrowing);
}

static inline bool same_tuning(const su_experiment *a, const su_experiment *b) {
    if (!a->tuning || !b->tuning || a->tuning->trial_count != b->tuning->trial_count)
        return a->tuning == b->tuning;
    for (int i = 0; i < a->tuning->trial_count; i++)
        if (!same_settings(a->algorithm->settings, a->tuning->trials[i].settings,
                           b->tuning->trials[i].settings))
            return false;
    return true;
}

static inline bool same_experiment(const su_experiment *a, const su_experiment *b) {
    if (strcmp(a->name, b->name) != 0 || strcmp(a->group, b->group) != 0 ||
        strcmp(a->method, b->method) != 0 || a->robustness_count != b->robustness_count ||
        a->algorithm != b->algorithm || a->budget.unit != b->budget.unit ||
        a->budget.amount != b->budget.amount || a->runs != b->runs ||
        a->swept_count != b->swept_count)
        return false;
    for (size_t i = 0; i < a->swept_count; i++)
        if (strcmp(a->swept[i].key, b->swept[i].key) != 0 ||
            strcmp(a->swept[i].value, b->swept[i].value) != 0)
            return false;
    for (size_t i = 0; i < a->robustness_count; i++)
        if (strcmp(a->robustness[i].setting, b->robustness[i].setting) != 0 ||
            strcmp(a->robustness[i].value, b->robustness[i].value) != 0)
            return false;
    return same_task(a->task, b->task) && same_task(a->test_task, b->test_task) &&
           same_tuning(a, b) && same_settings(a->algorithm->settings, a->settings, b->settings);
}

static inline bool same_study(const su_study *a, const su_study *b) {
    if (strcmp(a->title, b->title) != 0 || a->seed != b->seed || a->test.seed != b->test.seed ||
        a->test.episodes != b->test.episodes || a->validation.points != b->validation.points ||
        a->validation.episodes != b->validation.episodes ||
        a->experiment_count != b->experiment_count)
        return false;
    for (size_t i = 0; i < a->experiment_count; i++)
        if (!same_experiment(&a->experiments[i], &b->experiments[i]))
            return false;
    return a->report == b->report || json_equal(a->report, b->report);
}

// Whether the written config loads as the same study.
static inline bool survives_writing(const su_study *study, su_error *error) {
    su_text yaml = {0};
    su_study_write(&yaml, study);
    su_study *again = su_study_parse(yaml.bytes, yaml.length, "config", NULL, 0, error);
    const bool same = again && (same_study(study, again) ||
                                su_fail(error, SU_FAILED, "another study:\n%s", yaml.bytes));
    su_study_destroy(again);
    su_text_free(&yaml);
    return same;
}
