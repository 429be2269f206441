// Whether a study may go on in a folder.
#pragma once

#include "store/holdings.h"

// Refuses to mix settings or to lose results, and changes nothing on disk. The experiments that are
// stored already keep their keys in `manifest`, and those that only `stored` has join its
// `set_aside`. `stored` is the folder's manifest, or NULL if it has no sound one. With `force`, the
// two need not be related.
bool su_resume_check(su_holdings *held, json_t *manifest, json_t *stored, bool force,
                     su_error *error);
