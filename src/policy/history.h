// The inputs of a policy with a history, kept as env/conditions.h keeps them in training.
#pragma once

#include "policy/policy.h"

// What stands for a control from before the episode began.
float su_history_rest(const su_policy *policy, int control);

// Puts in the latest observation. The first of an episode also stands for those before it.
void su_history_observe(float *inputs, const su_policy *policy, const float *observation,
                        bool is_first);

// Drops the oldest observation and control, and puts in the control that was just given.
void su_history_advance(float *inputs, const su_policy *policy, const double *control);
