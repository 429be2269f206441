// Policies that fit a task.
#pragma once

#include "algos/algorithm.h"

extern const su_proviso su_on_continuous_controls;

#define SU_CONTROL_LEVELS_ROW(owner, initial, proviso)                                             \
    SU_COUNT(owner, control_levels, initial, 2, SU_MAX_WIDTH,                                      \
             "Evenly spaced values for each continuous control", .applies = (proviso))
#define SU_CONTROL_LEVELS_SETTING(owner, initial)                                                  \
    SU_CONTROL_LEVELS_ROW(owner, initial, &su_on_continuous_controls)

su_shape su_task_shape(const su_task *task, const su_network_settings *network, int outputs);

// A head that chooses does so among the task's own values of a discrete control, and among
// `control_levels` values of any other. NULL if the arena fails.
su_policy *su_task_policy(su_arena *arena, const su_task *task, const su_network_settings *network,
                          su_head head, int control_levels);

static inline su_policy *su_continuous_policy(su_arena *arena, const su_task *task,
                                              const su_network_settings *network, su_head head) {
    return su_task_policy(arena, task, network, head, 0);
}

// Refuses a head that is too large, or that the plan's `start_from` does not have. Heads that
// squash stand in for each other.
bool su_check_head(const su_plan *plan, su_head head, int control_levels, su_error *error);

// Gives the policy the task's own input scaling, times `gain`.
void su_scale_inputs(su_policy *policy, const su_task *task, double gain);
