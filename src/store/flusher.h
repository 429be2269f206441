// A thread that waits for the disk, so that no training thread has to. It syncs the journal once
// a second, and writes and removes checkpoints.
#pragma once

#include "store/checkpoint.h"
#include "store/journal.h"

typedef struct su_flusher su_flusher;

su_flusher *su_flusher_start(const char *folder, const su_journal *journal, su_error *error);

// Takes `state` over, and replaces any that still waits for the same run. Empty state removes the
// checkpoint, once all that is now in the journal has been synced. Reports earlier failures too.
bool su_flusher_submit(su_flusher *flusher, su_run_id id, su_text *state, su_error *error);

// False once a write or a sync has failed.
bool su_flusher_check(su_flusher *flusher, su_error *error);

// Nothing more will come: it begins the last sync, and no longer syncs checkpoints one by one.
void su_flusher_wind_up(su_flusher *flusher);

// Winds up, waits and frees. False if anything failed.
bool su_flusher_stop(su_flusher *flusher, su_error *error);
