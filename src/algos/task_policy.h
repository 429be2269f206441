// Policies that fit a task.
#pragma once

#include "algos/algorithm.h"

#define SU_CONTROL_LEVELS_SETTING(owner, initial)                                                  \
    SU_COUNT(owner, control_levels, initial, 2, SU_MAX_WIDTH,                                      \
             "Evenly spaced controls a dimension, where the task is continuous")

su_shape su_task_shape(const su_task *task, const su_network_settings *network, int outputs);

// With one output a control dimension. NULL if the arena fails.
su_policy *su_continuous_policy(su_arena *arena, const su_task *task,
                                const su_network_settings *network, su_head head);

// With one output an action: the task's own controls if it is discrete, or else a grid of
// `control_levels` a dimension. NULL if the arena fails.
su_policy *su_discrete_policy(su_arena *arena, const su_task *task,
                              const su_network_settings *network, int control_levels);

// Refuses an oversized grid.
bool su_check_discrete_policy(const su_task *task, const su_network_settings *network,
                              int control_levels, su_error *error);

// Whether the plan's `start_from`, if it has one, has the outputs of `head`. Heads with one output
// a control stand in for each other, and ignore `control_levels`.
bool su_check_start(const su_plan *plan, su_head head, int control_levels, su_error *error);

// Gives the policy the task's own input scaling, times `gain`.
void su_scale_inputs(su_policy *policy, const su_task *task, double gain);
