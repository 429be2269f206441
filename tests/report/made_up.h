// Results folders whose scores a test chooses, and the reports on them.
#pragma once

#include "store/studies.h"

// For a config's `experiments`; nothing is trained, so the sizes cost nothing.
#define CARTPOLE(more) "{task: CartPole-v1, algorithm: es" more "}"

// The score of a run, in training and held out. NaN makes it diverge.
typedef double score_of(int experiment, int run);

// Each run spends its whole budget, at 100 steps an episode.
void make_up(const char *folder, const char *config, score_of *score);

// Writes the report into the folder. The page lasts until the next call of either.
const char *report_on(const char *folder);
const char *contents_of(const char *path);

#define assert_lacks(text, part) assert_int_equal(occurrences(text, part), 0)
