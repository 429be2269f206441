#include "report/entries.h"

#include <math.h>
#include <stdlib.h>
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
    scores.about = su_describe(scores.ranked + diverged, scores.count);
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

// Numbers the keys in the order of their first use, and counts each one's entries.
static void number_keys(su_groups *groups, size_t *group_of, su_arena *arena,
                        const su_group *entries, su_key_of *key_of, const void *context) {
    json_t *numbers = json_object();
    for (size_t i = 0; i < entries->count; i++) {
        const char *key = key_of(arena, entries->members[i], context);
        const json_t *known = key ? json_object_get(numbers, key) : NULL;
        group_of[i] = !key ? SIZE_MAX : known ? (size_t)json_integer_value(known) : groups->count++;
        if (!key)
            continue;
        if (!known && json_object_set_new_nocheck(numbers, key, json_integer(group_of[i])) != 0)
            arena->failed = true;
        groups->items[group_of[i]].key = key;
        groups->items[group_of[i]].count++;
    }
    json_decref(numbers);
}

su_groups su_group_by(su_arena *arena, const su_group *entries, su_key_of *key_of,
                      const void *context) {
    su_groups groups = {.items = SU_SCRATCH(arena, su_group, entries->count)};
    size_t *group_of = SU_SCRATCH(arena, size_t, entries->count);
    su_entry **members = SU_SCRATCH(arena, su_entry *, entries->count);
    if (!groups.items || !group_of || !members)
        return groups;
    number_keys(&groups, group_of, arena, entries, key_of, context);
    for (su_group *group = groups.items; group < groups.items + groups.count; group++) {
        group->members = members;
        members += group->count;
        group->count = 0;
    }
    for (size_t i = 0; i < entries->count; i++)
        if (group_of[i] != SIZE_MAX) {
            su_group *group = &groups.items[group_of[i]];
            group->members[group->count++] = entries->members[i];
        }
    return groups;
}

const char *su_swept_value(su_arena *arena, const su_entry *entry, const void *key) {
    (void)arena;
    const char *value = su_pair_find(entry->data->swept, entry->data->swept_count, key);
    return value ? value : "";
}

static const char *label_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)arena, (void)context;
    return entry->label;
}

static const char *task_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)arena, (void)context;
    return entry->data->task;
}

static const char *last_part(su_arena *arena, const char *path) {
    size_t end = strlen(path);
    while (end > 1 && path[end - 1] == '/')
        end--;
    size_t start = end;
    while (start > 0 && path[start - 1] != '/')
        start--;
    return su_format(arena, "%.*s", (int)(end - start), path + start);
}

// Where folders share an experiment's name, all labels begin with their folder's name, or if that
// is not enough, with its number.
static void label_entries(su_report *report) {
    su_arena *arena = &report->arena;
    const su_group *all = &report->all;
    for (int attempt = 0; attempt < 2; attempt++) {
        if (su_group_by(arena, all, label_key, NULL).count == all->count)
            break;
        for (size_t i = 0, study = 0; i < all->count; i++) {
            su_entry *entry = all->members[i];
            while (report->studies[study] != entry->study)
                study++;
            const char *prefix = attempt == 0 ? last_part(arena, entry->study->folder)
                                              : su_format(arena, "%zu", study + 1);
            entry->label = su_format(arena, "%s/%s", prefix, entry->data->name);
        }
    }
    for (size_t i = 0; i < all->count; i++)
        all->members[i]->name = su_markdown_name(arena, all->members[i]->label);
}

static bool is_one_sweep(const su_group *task) {
    const su_entry *first = task->members[0], *last = task->members[task->count - 1];
    return task->count > 1 && first->study == last->study &&
           strcmp(first->data->group, last->data->group) == 0;
}

static void tag_entries(su_arena *arena, const su_group *task) {
    const su_experiment_results *first = task->members[0]->data;
    su_text *tags = SU_SCRATCH(arena, su_text, task->count);
    for (size_t k = 0; tags && is_one_sweep(task) && k < first->swept_count; k++) {
        const char *key = first->swept[k].key;
        const bool is_named = strcmp(key, "algorithm") != 0;
        if (su_group_by(arena, task, su_swept_value, key).count == 1)
            continue;
        for (size_t i = 0; i < task->count; i++)
            su_text_printf(&tags[i], "%s%s%s%s", tags[i].length ? ", " : "", is_named ? key : "",
                           is_named ? "=" : "", su_swept_value(arena, task->members[i], key));
    }
    for (size_t i = 0; i < task->count; i++)
        task->members[i]->tag =
            tags && tags[i].length ? su_keep_text(arena, &tags[i]) : task->members[i]->label;
}

static void find_intervals(su_report *report) {
    su_bootstrap batch = {0};
    for (size_t i = 0; i < report->all.count; i++) {
        su_entry *entry = report->all.members[i];
        const su_metric shown[] = {SU_TRAIN_SCORE, SU_TEST_SCORE, su_other_metric(entry)};
        for (size_t j = 0; j < SU_COUNT_OF(shown); j++) {
            su_scores *scores = &entry->scores[shown[j]];
            if (scores->count < 2)
                continue;
            if (batch.count == SU_BOOTSTRAP_BATCH || batch.size != scores->count ||
                batch.seed != entry->study->seed) {
                report->arena.failed |= !su_bootstrap_iqms(&batch);
                batch = (su_bootstrap){.size = scores->count, .seed = entry->study->seed};
            }
            batch.sorted[batch.count] = scores->ranked + entry->diverged;
            batch.interval[batch.count++] = &scores->interval;
        }
    }
    report->arena.failed |= !su_bootstrap_iqms(&batch);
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
    label_entries(report);
    find_intervals(report);
    report->tasks = su_group_by(&report->arena, all, task_key, NULL);
    for (size_t i = 0; i < report->tasks.count; i++)
        tag_entries(&report->arena, &report->tasks.items[i]);
}

su_group su_select(su_report *report, const su_results *study, const char *name) {
    su_group found = {.key = name};
    // The cells of a sweep stand together.
    for (size_t i = 0; name && i < report->all.count; i++) {
        const su_entry *entry = report->all.members[i];
        if (entry->study == study &&
            (strcmp(entry->data->name, name) == 0 || strcmp(entry->data->group, name) == 0)) {
            if (found.count++ == 0)
                found.members = &report->all.members[i];
        } else if (found.count) {
            break;
        }
    }
    return found;
}

typedef struct {
    int tier;
    double iqm;
    su_entry *entry;
} standing;

static int best_first(const void *a, const void *b) {
    const standing *x = a, *y = b;
    if (x->tier != y->tier)
        return x->tier - y->tier;
    if (x->iqm > y->iqm || x->iqm < y->iqm)
        return x->iqm > y->iqm ? -1 : 1;
    return (x->entry->index > y->entry->index) - (x->entry->index < y->entry->index);
}

su_group su_by_standing(su_arena *arena, const su_group *entries, su_metric metric) {
    su_group sorted = {entries->key, SU_SCRATCH(arena, su_entry *, entries->count), 0};
    standing *standings = SU_SCRATCH(arena, standing, entries->count);
    if (!sorted.members || !standings)
        return *entries;
    for (size_t i = 0; i < entries->count; i++) {
        su_entry *entry = entries->members[i];
        const su_scores *scores = &entry->scores[metric];
        const int tier = scores->count ? entry->diverged > scores->ranked_count / 4 : 2;
        standings[i] = (standing){tier, scores->about.iqm, entry};
    }
    qsort(standings, entries->count, sizeof *standings, best_first);
    for (; sorted.count < entries->count; sorted.count++)
        sorted.members[sorted.count] = standings[sorted.count].entry;
    return sorted;
}

bool su_tested_alike(const su_group *entries) {
    for (size_t i = 1; i < entries->count; i++) {
        const su_entry *first = entries->members[0], *entry = entries->members[i];
        if (strcmp(entry->data->task, first->data->task) != 0 ||
            strcmp(entry->tested_with, first->tested_with) != 0)
            return false;
    }
    return true;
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

const json_t *su_report_setting(const su_report *report, const char *key) {
    const json_t *value = NULL;
    for (size_t i = 0; !value && i < report->study_count; i++)
        value = json_object_get(report->studies[i]->report, key);
    return value;
}
