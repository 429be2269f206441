#include "policy/origin.h"

su_policy *su_policy_keep(const su_policy *trained, const su_task *task, su_error *error) {
    const su_task_type *type = task->type;
    su_arena arena = {0};
    su_policy draft = *trained;
    draft.task = type->name;
    draft.task_settings =
        su_settings_pairs(&draft.task_setting_count, &arena, type->settings, task->settings);
    draft.control_names = type->control_names;
    su_policy *kept = !arena.failed || su_fail_memory(error) ? su_policy_copy(&draft, error) : NULL;
    su_arena_free(&arena);
    return kept;
}

bool su_policy_check_fit(const su_policy *policy, const su_task *task, su_error *error) {
    const su_task_type *type = task->type;
    return (policy->shape.width[0] == type->observation_size &&
            policy->control_size == type->control_size) ||
           su_fail(error, SU_INVALID,
                   "the policy maps %d observations to %d controls, but %s has %d and %d",
                   policy->shape.width[0], policy->control_size, type->name, type->observation_size,
                   type->control_size);
}
