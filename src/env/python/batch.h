// Steps a block of Python environments, which live in worker processes.
#pragma once

#include "env/envs.h"

typedef struct {
    su_task_type type;
    const char *source;  // JSON: where a worker finds the environment
    bool seeded_once;    // a learner's environments cannot move to another process
    int endless_at;      // an episode of this many steps is an error; 0 if there is a time limit
    double step_seconds; // measured, so it may decide only which process does the work
} su_python_type;

extern const su_stepper su_python_stepper;
