// Results folders whose scores a test chooses, and the reports on them.
#pragma once

#include "store/studies.h"

// For a config's `experiments`; nothing is trained, so the sizes cost nothing.
#define CARTPOLE(more) "{task: CartPole-v1, algorithm: es" more "}"

// The score of a run, in training and held out. NaN makes it diverge.
typedef double score_of(int experiment, int run);

// Each run spends its whole budget, at 100 steps an episode.
void make_up(const char *folder, const char *config, score_of *score);

// The same with more say. All that is NaN is left out.
typedef struct {
    double test, train, best;
    double early; // the validation score until halfway, after which it is `test`
    double other; // return_100 or height_100: the one that does not repeat `test`
    su_run_status status;
    bool inexact;
} made_run;

// `run` arrives as make_up would give it.
typedef void tweak(made_run *run, int experiment, int number);
void make_up_with(const char *folder, const char *config, score_of *score, tweak *change);

// Writes the report into the folder. The page lasts until the next call of either.
const char *report_on(const char *folder);
const char *contents_of(const char *path);

// Both steps, in a new folder. `change` may be NULL.
const char *report_of(const char *config, score_of *score, tweak *change);

#define TWO(runs, more_a, more_b)                                                                  \
    "runs: " #runs "\nexperiments: {a: " CARTPOLE(more_a) ", b: " CARTPOLE(more_b) "}\n"

// Each experiment's runs lie wholly above those of the one before it.
double apart(int experiment, int run);

#define assert_lacks(text, part) assert_int_equal(occurrences(text, part), 0)
