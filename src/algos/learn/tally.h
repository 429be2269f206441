// Scores the episodes of environments that run side by side. The first to end are the short ones,
// so they are scored in the order in which they began, each once all before it have ended.
#pragma once

#include "algos/progress.h"

typedef struct su_tally su_tally;

// It is part of the arena's state. NULL if the arena fails.
su_tally *su_tally_create(su_arena *arena, int envs);

// Call it for each environment whose first episode is a whole one.
void su_tally_begin(su_tally *tally, int env);

// Counts the environment's episode, whose steps are already in `progress`, and begins its next.
void su_tally_end(su_tally *tally, su_progress *progress, int env, double score);
