// Sets a study beside what its folder already holds.
#pragma once

#include "store/store.h"

// Refuses to mix settings, and changes nothing on disk. Experiments that only `stored` has join
// the manifest's `set_aside`. `stored` is the folder's manifest, or NULL if it has no sound one.
bool su_resume_check(su_store *store, json_t *manifest, json_t *stored, su_error *error);

// Fills in the store's states from the runs and checkpoints that are sound, and mends the rest.
bool su_resume_recover(su_store *store, su_error *error);
