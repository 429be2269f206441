#include "report/entries.h"

#include <math.h>
#include <string.h>

#include "core/numeric.h"

// The settings of the built-in tasks that shape only training, and those that the Acrobot's own
// metrics put back to their defaults.
static const char *const training_only[] = {"start_noise", "upright_starts", NULL};
static const char *const not_physics[] = {"start_noise", "upright_starts", "max_steps",
                                          "test_noise", NULL};
static const char *const no_settings[] = {NULL};

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names;
}

// NULL for a plug-in, whose defaults a report cannot know.
static const su_setting *built_in_settings(const char *task) {
    for (const su_task_type *const *type = su_task_types(); *type; type++)
        if (strcmp((*type)->name, task) == 0)
            return (*type)->settings;
    return NULL;
}

static bool is_default(const su_setting *table, const su_pair *pair) {
    const su_setting *setting = su_setting_find(table, pair->key, NULL);
    double value, initial;
    if (setting && su_parse_real(&value, pair->value) && su_parse_real(&initial, setting->initial))
        return value == initial;
    return setting && strcmp(pair->value, setting->initial) == 0;
}

static const char *changed_settings(su_arena *arena, const su_experiment_results *data,
                                    const char *const *ignored) {
    const su_setting *table = built_in_settings(data->task);
    su_text text = {0};
    for (size_t i = 0; i < data->task_setting_count; i++) {
        const su_pair *pair = &data->task_settings[i];
        if (!table || !(is_among(pair->key, ignored) || is_default(table, pair)))
            su_text_printf(&text, "%s%s=%s", text.length ? ", " : "", pair->key, pair->value);
    }
    return su_keep_text(arena, &text);
}

su_scores su_pool_scores(su_arena *arena, const su_group *entries, su_metric metric) {
    size_t runs = 0, diverged = 0;
    for (size_t i = 0; i < entries->count; i++)
        runs += entries->members[i]->data->run_count;
    su_scores scores = {.ranked = SU_SCRATCH(arena, double, runs),
                        .about = su_describe(NULL, 0),
                        .interval = {NAN, NAN}};
    if (!scores.ranked)
        return scores;
    for (size_t i = 0; i < entries->count; i++) {
        const su_experiment_results *data = entries->members[i]->data;
        for (const su_run_result *run = data->runs; run < data->runs + data->run_count; run++) {
            const bool ok = run->status == SU_RUN_OK;
            diverged += !ok;
            if (!ok || isfinite(run->score[metric]))
                scores.ranked[scores.ranked_count++] = ok ? run->score[metric] : -INFINITY;
        }
    }
    su_sort(scores.ranked, scores.ranked_count);
    scores.count = scores.ranked_count - diverged;
    scores.real = scores.ranked + diverged;
    scores.about = su_describe(scores.real, scores.count);
    scores.interval = su_iqm_interval(scores.real, scores.count);
    return scores;
}

static void fill_entry(su_arena *arena, su_entry *entry) {
    const su_experiment_results *data = entry->data;
    entry->is_plugin = !built_in_settings(data->task);
    entry->changed = changed_settings(arena, data, no_settings);
    entry->tested_with = changed_settings(arena, data, training_only);
    entry->physics = changed_settings(arena, data, not_physics);
    for (const su_run_result *run = data->runs; run < data->runs + data->run_count; run++) {
        entry->diverged += run->status != SU_RUN_OK;
        entry->steps += (double)run->steps;
        entry->episodes += (double)run->episodes;
        entry->seconds += run->seconds;
    }
    const double runs = data->run_count ? (double)data->run_count : NAN;
    entry->steps /= runs;
    entry->episodes /= runs;
    entry->seconds /= runs;
    for (int metric = 0; metric < SU_METRIC_COUNT; metric++)
        entry->scores[metric] = su_pool_scores(arena, &(su_group){NULL, &entry, 1}, metric);
}

static const char *task_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)arena, (void)context;
    return entry->data->task;
}

void su_gather_entries(su_report *report) {
    size_t count = 0;
    for (size_t i = 0; i < report->study_count; i++)
        count += report->studies[i]->experiment_count;
    su_entry *entry = SU_SCRATCH(&report->arena, su_entry, count);
    su_group *all = &report->all;
    all->members = SU_SCRATCH(&report->arena, su_entry *, count);
    if (!entry || !all->members)
        return;
    for (size_t i = 0; i < report->study_count; i++) {
        const su_results *study = report->studies[i];
        for (size_t j = 0; j < study->experiment_count; j++, entry++) {
            const su_experiment_results *data = &study->experiments[j];
            *entry = (su_entry){all->count, study, data, .label = data->name};
            fill_entry(&report->arena, entry);
            all->members[all->count++] = entry;
        }
    }
    report->tasks = su_group_by(&report->arena, all, task_key, NULL);
    su_name_entries(report);
}

const char *su_task_of_metric(su_metric metric) {
    return metric == SU_RETURN_100 ? "Acrobot-v1" : "AcrobotHeight-v0";
}

bool su_is_acrobot(const su_entry *entry) {
    return strcmp(entry->data->task, su_task_of_metric(SU_RETURN_100)) == 0 ||
           strcmp(entry->data->task, su_task_of_metric(SU_HEIGHT_100)) == 0;
}

su_metric su_other_metric(const su_entry *entry) {
    const bool swings = strcmp(entry->data->task, su_task_of_metric(SU_RETURN_100)) == 0;
    return swings ? SU_HEIGHT_100 : SU_RETURN_100;
}
