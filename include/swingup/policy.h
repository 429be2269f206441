// Trained controllers: load, run and score them.
#ifndef SWINGUP_POLICY_H
#define SWINGUP_POLICY_H

#include "common.h"

SU_BEGIN_DECLARATIONS

SU_API su_policy *su_policy_load(const char *path, su_error *error);
SU_API bool su_policy_save(const su_policy *policy, const char *path, su_error *error);
SU_API void su_policy_destroy(su_policy *policy);

typedef struct {
    const char *task; // the one that trained it; lasts as long as the policy
    int observation_size, control_size;
} su_policy_info;

SU_API su_policy_info su_policy_describe(const su_policy *policy);

// The built-in task that trained the policy, with the settings that it had. Never loads a plug-in.
SU_API su_task *su_policy_create_task(const su_policy *policy, su_error *error);

// One raw observation, [observation_size], to one control, [control_size], in the float64
// arithmetic of every evaluation. Safe from several threads.
SU_API void su_policy_act(const su_policy *policy, double *control, const float *observation);

// Runs one policy on many observations at once, which is much faster than one by one. In float64
// it gives the bits of su_policy_act. The policy must outlive it.
typedef struct su_controller su_controller;

SU_API su_controller *su_controller_create(const su_policy *policy, su_precision precision,
                                           su_error *error);
SU_API void su_controller_destroy(su_controller *controller);

// From [count][observation_size] to [count][control_size].
SU_API void su_controller_act(su_controller *controller, double *controls,
                              const float *observations, size_t count);

typedef struct {
    int64_t episodes;
    double mean, sd, worst, best; // of the episodes' scores; sd divides by n − 1, and is 0 for one
    // On AcrobotHeight-v0, and otherwise NaN:
    double held_upright; // the share of episodes above a height of 0.95 for their last 50 steps
    double from_rest;    // the mean height of one episode from rest
} su_evaluation;

// Greedy episodes from held-out starts. A study's seed and 100 episodes give its `test_score`.
SU_API bool su_policy_evaluate(su_evaluation *evaluation, const su_policy *policy,
                               const su_task *task, uint64_t seed, int64_t episodes,
                               su_error *error);

SU_END_DECLARATIONS

#endif
