// provenance.json: the format's version, the platform, and what each experiment was trained with.
// The journal keeps a copy.
#pragma once

#include "config/experiment.h"
#include "core/file.h"
#include "store/journal.h"
#include "store/platform.h"

#define SU_RESULTS_FORMAT "swingup-results/2"

// Of the journal's copy. Those of experiments are odd.
enum { SU_MANIFEST_KEY = 2 };

json_t *su_manifest_create(const su_study *study, const su_platform *platform, su_error *error);

// In today's format, whichever the file has, and every experiment of it unpacks. The status is
// SU_INVALID if the format is a newer one, and SU_FAILED if the file is missing or damaged.
json_t *su_manifest_read(const char *folder, su_error *error);

// The same from the journal, or NULL.
json_t *su_manifest_recover(const su_journal *journal);

// Writes the file and the copy, where they differ. The journal's index must be up to date.
bool su_manifest_write(const json_t *manifest, const char *folder, su_journal *journal,
                       su_listener listener, su_error *error);
