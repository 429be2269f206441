// Policies that were trained elsewhere and scored on our test starts, as a results folder that a
// report takes like any other.
#pragma once

#include "config/experiment.h"
#include "swingup/results.h"

// Replaces earlier outside scores, and refuses a folder that holds anything else of ours.
bool su_outside_write(const char *folder, const su_outside *entries, size_t count,
                      su_test_settings test, su_error *error);
