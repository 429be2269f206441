// Between a policy and the task that trained it. The way back is in swingup/policy.h.
#pragma once

#include "env/task.h"
#include "policy/policy.h"

// A copy that stands alone, and records all that the task declares.
su_policy *su_policy_keep(const su_policy *trained, const su_task *task, su_error *error);

// A view of the policy. If its file has no names or levels, it gets those of its built-in task.
su_policy su_policy_with_names(const su_policy *policy, su_arena *arena);

// Refuses a policy whose inputs or controls are not the task's.
bool su_policy_check_fit(const su_policy *policy, const su_task *task, su_error *error);
