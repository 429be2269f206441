// Between a policy and the task that trained it.
#pragma once

#include "env/task.h"
#include "policy/policy.h"

// A copy that stands alone, and records all that the task declares.
su_policy *su_policy_keep(const su_policy *trained, const su_task *task, su_error *error);

// Refuses a policy whose inputs or controls are not the task's.
bool su_policy_check_fit(const su_policy *policy, const su_task *task, su_error *error);
