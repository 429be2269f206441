// A results folder, locked and open for training.
#pragma once

#include "store/flusher.h"
#include "store/holdings.h"
#include "store/tables.h"

typedef struct {
    const char *folder;
    su_listener listener;  // may be called from any thread that adds a run
    bool force;            // files of others are set aside, and another study's report is replaced
    const char *if_in_use; // optional: what follows the folder's name if another process has it
} su_store_options;

typedef struct {
    su_holdings held;
    uint64_t fingerprint; // see su_study_fingerprint
    su_flusher *flusher;
} su_store;

// Checks that the study fits what the folder holds, puts damage right and finds what is left to do.
// Close the store even if this fails.
bool su_store_open(su_store *store, const su_study *study, const su_store_options *options,
                   su_error *error);

// False if something could not be made durable.
bool su_store_close(su_store *store, su_error *error);

// Equal only where the program's version, the settings and the plug-ins' files all are.
bool su_study_fingerprint(uint64_t *fingerprint, const su_study *study, su_error *error);

// The next three are safe from several threads. This one saves a record and its policy files.
bool su_store_add(su_store *store, size_t experiment, const su_text *record, su_error *error);

// Replaces `file` by the final policy of a run that was stored before the folder was opened.
bool su_store_policy(su_text *file, const su_store *store, size_t experiment, int run,
                     su_error *error);

// Gives such a run its scores for the experiment's `robustness`, [robustness_count].
bool su_store_amend(su_store *store, size_t experiment, int run, const double *scores,
                    su_error *error);

// For when every run is stored: writes the tables, while the last sync goes on.
bool su_store_complete(su_store *store, su_patience patience, su_error *error);
