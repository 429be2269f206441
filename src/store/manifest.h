// provenance.json: the format's version, the platform, and what each experiment was trained with.
#pragma once

#include "config/experiment.h"
#include "store/platform.h"

#define SU_RESULTS_FORMAT "swingup-results/1"

// One of the manifest's experiments. All of it is borrowed from the JSON.
typedef struct {
    const char *name, *group, *score_name, *task, *algorithm;
    int runs, evolved;
    su_budget budget;
    json_t *swept, *task_settings, *settings; // objects of strings
} su_manifest_entry;

json_t *su_manifest_create(const su_study *study, const su_platform *platform, su_error *error);
bool su_manifest_write(const json_t *manifest, const char *folder, su_error *error);

// Every entry of the result unpacks. The status is SU_INVALID if the format is a newer one, and
// SU_FAILED if the file is missing or damaged.
json_t *su_manifest_read(const char *folder, su_error *error);

bool su_manifest_unpack(su_manifest_entry *entry, json_t *experiment);

// Stands for all that decides an experiment's results: its name, the seed and every setting.
// Records and checkpoints carry it. 0 if memory runs out.
uint64_t su_manifest_key(const json_t *experiment);

// The keys of the manifest's experiments, in order. NULL if memory runs out.
uint64_t *su_manifest_keys(su_arena *arena, const json_t *manifest);

// Appends what makes two keys differ: "offspring was 50 and is now 100".
void su_manifest_difference(su_text *text, json_t *before, json_t *now);
