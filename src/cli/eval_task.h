// The task that `eval` plays a policy on.
#pragma once

#include "cli/command.h"
#include "policy/origin.h"

// The one that the options or else the policy name, as it trained the policy, with --set applied.
// Says on standard error if it is not the build that the policy knew.
su_task *su_eval_task(const su_arguments *arguments, const su_policy *policy, const char *path,
                      su_error *error);

// A copy with one change. The key is "mass", "task.mass" or "conditions.delay".
su_task *su_eval_variation(const su_task *task, su_pair change, su_arena *arena, su_error *error);

// One change for each value of each --robustness.
bool su_eval_changes(su_pair **changes, size_t *count, const su_arguments *arguments,
                     su_error *error);

// "Acrobot-v1, mass2=1.5, delay=1": the name, and all that is not the default in a test.
const char *su_eval_task_label(const su_task *task, su_arena *arena);
