// One run's scores on the validation starts, and the best policy that they have seen.
#pragma once

#include "eval/validator.h"
#include "run/validation_plan.h"
#include "store/run_result.h"

typedef struct su_validation su_validation;

// All that it remembers is the arena's state. NULL if that fails.
su_validation *su_validation_create(su_arena *arena, su_validation_plan plan,
                                    const su_policy *like);

// The steps of the first point that is still to come, or INT64_MAX. Any below `steps` are passed
// by.
int64_t su_validation_due(su_validation *validation, int64_t steps);

// Scores the policy, for the point at these steps. A policy that is not finite, or fails an
// episode, leaves no point.
bool su_validation_look(su_validation *validation, su_validator *validator, const su_policy *policy,
                        int64_t steps, int64_t episodes, su_error *error);

// Says how far training has come. The points since the last call get their seconds in proportion
// to their steps, as evolution plays many episodes at once and counts them afterwards.
void su_validation_time(su_validation *validation, int64_t steps, double seconds);

// Of the latest look; NaN if that left no point.
double su_validation_score(const su_validation *validation);

// SU_VALIDATION and SU_SECONDS, in the arena.
void su_validation_curves(su_curve curves[2], su_arena *arena, const su_validation *validation);

// Gives a policy the weights and the scaling of the best one, and returns its steps; or 0 and
// leaves it alone, if there is none. Of equals, the latest is the best.
int64_t su_validation_best(su_policy *policy, const su_validation *validation);
