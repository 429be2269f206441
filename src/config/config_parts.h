// What the files of the config reader share.
#pragma once

#include <string.h>

#include "config/config.h"
#include "config/yaml.h"

// Ends with NULL.
extern const char *const su_top_level_keys[];

// A study while its experiments are being added.
typedef struct {
    su_study *study;
    const char *path; // of the config, or NULL if it may load no plug-in
    int default_runs;
    int64_t total_runs;
    json_t *names; // the set of the experiments' names so far
} su_study_builder;

// The tree with "dotted.path=value" applied. Nodes that aliases share stay as they are.
const su_node *su_config_override(su_arena *arena, const su_node *root, const char *override,
                                  su_error *error);

// Fills the study with every cell of every entry.
bool su_config_read_experiments(su_study_builder *builder, const su_node *experiments,
                                su_error *error);

// Fills in all but the names. `chosen` maps each swept key to this cell's value. The caller
// destroys the task, also after a failure.
bool su_config_read_cell(su_experiment *cell, const su_study_builder *builder, const su_node *grid,
                         const su_node *chosen, su_error *error);

// Checks the section, which may be NULL, against the study's experiments, and keeps it.
bool su_config_read_report(su_study *study, su_arena *scratch, const su_node *section,
                           su_error *error);

bool su_is_utf8(const char *text);
