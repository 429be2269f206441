// The files in checkpoints/: one for each run that has begun and not finished.
#pragma once

#include <stdint.h>

#include "core/text.h"

typedef struct {
    uint64_t key; // of the experiment
    int run;
} su_run_id;

// Appends a su_run_id for each file, and clears away the files that a kill left half written.
void su_checkpoint_list(su_text *ids, const char *folder);

bool su_checkpoint_write(const char *folder, su_run_id id, const su_text *state, bool sync,
                         su_error *error);

// Replaces `state`. False, and empty, unless this version of the program wrote it for this run.
bool su_checkpoint_read(su_text *state, const char *folder, su_run_id id);

// Removes the file, and its folder if that is then empty.
void su_checkpoint_remove(const char *folder, su_run_id id);
