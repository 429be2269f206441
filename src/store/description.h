// One experiment of the manifest, as JSON. Its `training` is all that decides its results.
#pragma once

#include "config/experiment.h"

// The facts about its task, which many experiments share, are added to the object `tasks`. NULL if
// memory runs out or a name is not UTF-8.
json_t *su_describe_experiment(json_t *tasks, const su_study *study,
                               const su_experiment *experiment);

// Records and checkpoints carry it. It is 0 if the description has none.
uint64_t su_description_key(const json_t *description);

// Adds the settings that a stored description predates, as far as that needs no plug-in.
void su_complete_description(json_t *description);

// Brings one of format 1 up to date, under the key that it had.
void su_upgrade_description(json_t *description, json_t *tasks);

// The built-in task of a description, with its settings. NULL for any other.
su_task *su_described_task(const json_t *description);

static inline const char *su_json_text(const json_t *object, const char *key) {
    return json_string_value(json_object_get(object, key));
}

static inline json_t *su_training_of(const json_t *description, const char *key) {
    return json_object_get(json_object_get(description, "training"), key);
}
