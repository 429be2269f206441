// What sets a stored experiment apart from the config's experiment of the same name.
#pragma once

#include "config/experiment.h"

typedef struct {
    int count;     // of the differences that a config can make
    su_text words; // the first few: "offspring was 50 and is now 100"
    // What undoes them: values as YAML, by the key that --set takes within the experiment, and by
    // the one that it takes at the top.
    json_t *own_options, *study_options;
    bool is_undone; // whether those undo them all

    su_word outdated; // a difference that no config can make, or empty
    bool task_is_gone;
} su_difference;

// `before` and `now` are descriptions, the second of `experiment`.
su_difference su_difference_find(json_t *before, json_t *now, const su_experiment *experiment);
void su_difference_free(su_difference *difference);

// Appends " --set KEY=VALUE" for all that must be undone, quoted for a shell. `differences` is
// [experiment_count].
void su_difference_options(su_text *line, const su_difference *differences, const su_study *study);
