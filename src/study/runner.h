// Trains a study into a results folder, or carries on with one that was stopped.
#pragma once

#include "study/experiment.h"

typedef struct {
    size_t runs, finished; // of the whole study
    size_t kept;           // finished before this call
    size_t diverged;
    double fraction;       // of this call's work, from 0 to 1
    double seconds, steps; // spent by this call
} su_study_progress;

typedef struct {
    const char *folder;
    int threads; // 0 for every core that the process may use
    // Optional. Called about ten times a second, from one thread at a time, and at the start and
    // the end. Returning false saves the study and stops it with SU_INTERRUPTED.
    bool (*on_progress)(void *context, const su_study_progress *progress);
    // Optional. Hears of what was put right on the way, such as a damaged run that is redone.
    void (*on_notice)(void *context, const char *message);
    // Optional. Called once all runs are stored, while the folder is still locked.
    bool (*on_complete)(void *context, const char *folder, su_error *error);
    void *context;
    double checkpoint_seconds;  // between a run's checkpoints; 0 for the default
    struct su_cluster *cluster; // other processes that share the work, or NULL: see cluster.h
} su_run_options;

// Leaves everything in the folder but the report. Under MPI only the first rank calls it.
bool su_study_train(const su_study *study, const su_run_options *options, su_error *error);
