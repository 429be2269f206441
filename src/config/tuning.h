// An experiment's `tune:` section: the space, and the trials that are drawn from it.
#pragma once

#include "algos/algorithm.h"
#include "config/yaml.h"

enum { SU_MAX_TRIALS = 10000, SU_MAX_TUNED_KEYS = 16 };

typedef struct {
    const su_setting *setting;
    double low, high; // of a range
    bool is_log;
    const char **choices; // or NULL for a range; as su_setting_text writes them
    size_t choice_count;
} su_dimension;

typedef struct {
    void *settings;        // the struct that the algorithm's table describes
    const su_pair *values; // [dimension_count]
} su_trial;

typedef struct {
    su_dimension space[SU_MAX_TUNED_KEYS];
    size_t dimension_count;
    su_trial *trials;  // all differ, and the algorithm accepts each
    int trial_count;   // fewer than were asked for, where the space has no more
    int asked;         // the config's `trials`
    bool has_defaults; // trial 0 is the experiment as it would be without `tune`
} su_tuning;

// Draws the trials for `plan`, whose settings they vary. Without a space in `section`, it is the
// usual range of each setting that applies and that `is_given` does not claim.
su_tuning *su_tuning_read(su_arena *arena, const su_node *section, const su_algorithm *algorithm,
                          su_plan plan, bool (*is_given)(const void *context, const char *key),
                          const void *context, su_random random, su_error *error);

// The section with its space spelled out. It decides the trials, with the seed and the name.
json_t *su_tuning_json(const su_tuning *tuning);
