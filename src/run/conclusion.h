// From a run that has stopped training to all that is kept of it.
#pragma once

#include "env/envs.h"
#include "run/validation.h"

typedef struct {
    const su_experiment *experiment;
    bool is_trial; // so it never meets a test start, and keeps nothing but its validation score
    su_exam test;
    int run;
    double seconds;
    su_progress *progress;
    su_envs_health health; // of its training
    const su_policy *untrained, *policy;
    const su_validation *validation; // or NULL; it has seen `policy`
    int validation_episodes;
} su_trained_run;

// The caller frees the output, unless this fails.
bool su_conclude(su_run_output *output, const su_trained_run *trained, su_error *error);

// `scores` is [robustness_count].
bool su_score_robustness(double *scores, const su_policy *policy, const su_experiment *experiment,
                         su_exam test, su_error *error);
