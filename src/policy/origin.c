#include "policy/origin.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void name_ports(su_policy *draft, su_arena *arena, const su_task_type *plant) {
    draft->observation_names = plant->observation_names;
    draft->control_names = plant->control_names;
    int *levels =
        su_task_levels(plant, 0) ? SU_SCRATCH(arena, int, (size_t)plant->control_size) : NULL;
    for (int i = 0; levels && i < plant->control_size; i++)
        levels[i] = su_task_levels(plant, i);
    draft->levels = levels;
}

su_policy *su_policy_keep(const su_policy *trained, const su_task *task, su_error *error) {
    const su_task_type *plant = task->plant;
    su_arena arena = {0};
    su_policy draft = *trained;
    draft.task = plant->name;
    draft.task_settings =
        su_settings_pairs(&draft.task_setting_count, &arena, plant->settings, task->settings);
    // A policy never names a plug-in's file, so that nothing is ever loaded on its word.
    draft.source = task->plugin ? (su_pair){"plugin", NULL} : plant->source;
    draft.build = task->build.text[0] ? task->build.text : NULL;
    draft.spaces = plant->spaces;
    draft.history = task->conditions.history;
    name_ports(&draft, &arena, plant);
    su_policy *kept = su_arena_check(&arena, error) ? su_policy_copy(&draft, error) : NULL;
    su_arena_free(&arena);
    return kept;
}

su_policy su_policy_with_names(const su_policy *policy, su_arena *arena) {
    su_policy view = *policy;
    if (policy->control_names || policy->source.key)
        return view;
    for (const su_task_type *const *type = su_task_types(); *type; type++)
        if (strcmp((*type)->name, policy->task) == 0 &&
            (*type)->observation_size == su_policy_reading_size(policy) &&
            (*type)->control_size == policy->control_size)
            name_ports(&view, arena, *type);
    return view;
}

bool su_policy_check_fit(const su_policy *policy, const su_task *task, su_error *error) {
    const su_task_type *type = task->type;
    if (policy->shape.width[0] == type->observation_size &&
        policy->control_size == type->control_size)
        return true;
    if (policy->task && policy->history != task->conditions.history)
        return su_fail(error, SU_INVALID, "the policy has a history of %d, but %s has one of %d",
                       policy->history, type->name, task->conditions.history);
    return su_fail(error, SU_INVALID,
                   "the policy maps %d observations to %d controls, but %s has %d and %d",
                   policy->shape.width[0], policy->control_size, type->name, type->observation_size,
                   type->control_size);
}

// A file that a setting names may be elsewhere on this machine. The task's build then tells whether
// its own is the same.
static bool carries_over(const su_pair *stored, const su_task *task, bool is_own_task) {
    const su_setting *table = task->type->settings,
                     *setting = su_setting_find(table, stored->key, NULL);
    if (!setting)
        return false;
    const ptrdiff_t row = setting - table;
    if (row < 64 && task->type->path_settings >> row & 1)
        return access(stored->value, R_OK) == 0;
    return is_own_task || setting->role != SU_TIME_LIMIT;
}

bool su_policy_configure_task(const su_policy *policy, su_task *task, su_error *error) {
    const bool is_own_task = strcmp(task->type->name, policy->task) == 0;
    su_arena arena = {0};
    su_pair *pairs = SU_SCRATCH(&arena, su_pair, policy->task_setting_count);
    size_t count = 0;
    for (size_t i = 0; pairs && i < policy->task_setting_count; i++)
        if (carries_over(&policy->task_settings[i], task, is_own_task))
            pairs[count++] = policy->task_settings[i];
    su_word history;
    snprintf(history.text, sizeof history.text, "%d", policy->history);
    const bool configured = su_arena_check(&arena, error) &&
                            su_task_recall(task, pairs, count, error) &&
                            su_task_change(task, "conditions.history", history.text, error);
    su_arena_free(&arena);
    return configured || su_fail_within(error, "the policy's task settings");
}

su_task *su_policy_create_task(const su_policy *policy, su_error *error) {
    if (policy->source.key) {
        su_fail(error, SU_INVALID, "the policy's task, '%.64s', is not built in", policy->task);
        return NULL;
    }
    su_task *task = su_task_create(policy->task, error);
    if (!task || su_policy_configure_task(policy, task, error))
        return task;
    su_task_destroy(task);
    return NULL;
}

bool su_policy_is_of_another_build(const su_policy *policy, const su_task *task) {
    return policy->build && strcmp(policy->build, task->build.text) != 0;
}
