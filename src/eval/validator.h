// Scores one policy after another on the validation starts, as often as a run needs.
#pragma once

#include "eval/evaluate.h"

typedef struct su_validator su_validator;

// For policies of the shape and head of `like`. NULL if the arena fails. It keeps nothing between
// calls, so give it an arena that is no checkpoint, and that does not move.
su_validator *su_validator_create(su_arena *arena, const su_policy *like, const su_task *task,
                                  su_exam exam);

// The mean score, or NaN if an episode failed. Allocates nothing.
bool su_validate(double *score, su_validator *validator, const su_policy *policy, su_error *error);
