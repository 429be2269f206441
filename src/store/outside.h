// Policies that were trained elsewhere and scored on our test starts, as a results folder that a
// report takes like any other.
#pragma once

#include "config/experiment.h"

typedef struct {
    const char *name, *method; // the method may be NULL
    const su_task *task;       // with the test's conditions
    const double *test_scores; // [runs]; NaN for one that failed
    size_t runs;
    int64_t steps; // that a run was trained for; 0 if that is not known
} su_outside;

// Replaces earlier outside scores, and refuses a folder that holds anything else of ours.
bool su_outside_write(const char *folder, const su_outside *entries, size_t count,
                      su_test_settings test, su_error *error);
