// Trains a study into a results folder, or carries on with one that was stopped.
#pragma once

#include "config/experiment.h"

typedef struct {
    const char *folder;
    int threads; // 0 for every core that the process may use
    // These two are as in su_study_options.
    bool (*on_progress)(void *context, const su_study_progress *progress);
    void (*on_notice)(void *context, const char *message);
    // Optional. Called once all runs are stored, while the folder is still locked.
    bool (*on_complete)(void *context, const char *folder, su_error *error);
    void *context;
    bool force; // files of others are set aside, and another study's report is replaced
    // For tests that must not depend on the clock: every advance is reported and checkpointed, and
    // every exchange calls on_progress.
    bool restless;
    struct su_cluster *cluster; // other processes that share the work, or NULL: see cluster.h
    const char *if_in_use;      // optional: see su_store_options
} su_run_options;

// Leaves everything in the folder but the report. Under MPI only the first rank calls it.
bool su_study_train(const su_study *study, const su_run_options *options, su_error *error);
