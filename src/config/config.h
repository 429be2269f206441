// From a YAML file to a study, and back.
#pragma once

#include "config/experiment.h"

enum {
    SU_MAX_CONFIG_BYTES = 16 << 20,
    SU_MAX_EXPERIMENTS = 10000, // each cell of a sweep is one
    SU_MAX_STUDY_RUNS = 1000000,
    SU_MAX_SWEPT_KEYS = 16,
    SU_MAX_NAME_BYTES = 200,
};
#define SU_MAX_BUDGET 1e13
#define SU_MAX_SEED 9007199254740991.0 // 2^53 − 1: JSON and CSV readers keep it exact

// How the config in a results folder begins.
#define SU_CONFIG_STAMP "# Written by swingup ("

// The keys of `budget`, by su_budget_unit. Ends with NULL.
extern const char *const su_budget_keys[];

// A task from the values of `task:` and, unless it is NULL, of `conditions:`, as YAML. Paths start
// at the working folder. `error` is not NULL.
su_task *su_config_task(const char *task, const char *conditions, su_error *error);

// Appends a config with every setting spelled out, which loads as the same study.
void su_study_write(su_text *yaml, const su_study *study);

// Adds every setting of the table to a JSON object, and returns it. On failure it releases the
// object and returns NULL.
json_t *su_settings_json(json_t *map, const su_setting *table, const void *values);
