// A study, fully resolved: what a config file comes to.
#pragma once

#include <jansson.h>

#include "algos/algorithm.h"
#include "swingup/study.h"

// One cell of a sweep, or an entry of the config that has none.
typedef struct {
    const char *name;     // unique; it keys the random streams. A cell's carries its values
    const char *group;    // the entry's name in the config
    const su_pair *swept; // this cell's values, in the config's order
    size_t swept_count;
    su_task *task;
    const su_algorithm *algorithm;
    void *settings; // the struct that algorithm->settings describes
    su_budget budget;
    int runs;
} su_experiment;

struct su_study {
    const char *name; // the config's file name, without folder or extension
    const char *title;
    uint64_t seed;
    su_experiment *experiments;
    size_t experiment_count;
    json_t *report; // the config's `report` section, checked; NULL if it has none
    su_arena arena;
};
