// A results folder, locked and open for training.
#pragma once

#include "run/runner.h"
#include "store/flusher.h"
#include "store/tables.h"

typedef enum { SU_NOT_BEGUN, SU_CHECKPOINTED, SU_FINISHED } su_run_state;

typedef struct {
    const su_study *study;
    const su_run_options *options;
    su_platform platform;
    uint64_t *keys;        // [experiment_count]: see su_manifest_key
    su_run_state **states; // [experiment_count][runs], as found on opening
    size_t kept, kept_diverged;
    su_text checkpoints; // su_run_id, as found on opening
    su_journal *journal;
    su_flusher *flusher;
    su_arena arena;
} su_store;

// Checks that the study fits what the folder holds, puts damage right and finds what is left to do.
// Close the store even if this fails.
bool su_store_open(su_store *store, const su_study *study, const su_run_options *options,
                   su_error *error);

// False if something could not be made durable.
bool su_store_close(su_store *store, su_error *error);

// Saves a record and its policy file. Safe from several threads.
bool su_store_add(su_store *store, size_t experiment, const su_text *record, su_error *error);

// For when every run is stored: writes the tables, while the last sync goes on.
bool su_store_complete(su_store *store, su_patience patience, su_error *error);

// For resuming.
SU_PRINTF(2) void su_store_notify(const su_store *store, const char *format, ...);
bool su_store_write_policy(const su_store *store, size_t experiment, int run, const char *bytes,
                           size_t size, su_error *error);
