// A study, fully resolved: what a config file comes to.
#pragma once

#include <jansson.h>

#include "config/tuning.h"
#include "swingup/study.h"

// One value of one setting, which replaces the test's.
typedef struct {
    const char *setting, *value; // "task.mass", "0.012"
} su_variation;

// One cell of a sweep, or an entry of the config that has none.
typedef struct {
    const char *name;     // unique; it keys the random streams. A cell's carries its values
    const char *group;    // the entry's name in the config
    const char *method;   // the name without its task, unless the config gives another
    const su_pair *swept; // this cell's values, in the config's order
    size_t swept_count;
    su_task *task;      // of training and validation, with the experiment's conditions
    su_task *test_task; // with the study's test conditions instead; `task` if neither has any
    const su_algorithm *algorithm;
    void *settings; // the struct that algorithm->settings describes
    su_budget budget;
    int runs;
    su_policy *start_from; // or NULL
    const char *start_from_path;
    const su_variation *robustness;
    size_t robustness_count;
    const su_tuning *tuning; // or NULL. Its winner's settings take the place of `settings`
    json_t *as_written;      // the keys that the resolved config repeats, or NULL
} su_experiment;

typedef struct {
    int64_t seed;
    int episodes;
    const su_pair *conditions; // as su_task_change takes them
    size_t condition_count;
    json_t *as_written; // the same, for the resolved config; or NULL
} su_test_settings;

// SU_AUTO leaves a number to the run, which knows what an episode costs.
enum { SU_AUTO = -1 };

typedef struct {
    int points, episodes;
} su_validation_settings;

struct su_study {
    const char *name; // the config's file name, without folder or extension
    const char *title;
    uint64_t seed;
    su_test_settings test;
    su_validation_settings validation;
    su_experiment *experiments;
    size_t experiment_count;
    json_t *report;             // the config's `report` section, checked; NULL if it has none
    const char *const *notices; // what the config says to no effect
    size_t notice_count;
    su_arena arena;
};
