// When a run's policy is validated, and on how many episodes.
#pragma once

#include "config/experiment.h"

typedef struct {
    int episodes;         // 0 where there is no validation
    int count;            // of the points before the one at the run's end
    const int64_t *steps; // [count], rising
} su_validation_plan;

// The steps are the arena's, which may have failed.
su_validation_plan su_plan_validation(su_arena *arena, const su_experiment *experiment,
                                      su_validation_settings settings);
