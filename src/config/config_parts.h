// What the files of the config reader share.
#pragma once

#include "config/config.h"
#include "config/yaml.h"
#include "core/file.h"

// Both end with NULL. The second are the keys that say which task it is.
extern const char *const su_top_level_keys[];
extern const char *const su_task_source_keys[];

// One `--set`.
typedef struct {
    const char *path;
    const su_node *value;
    bool applied;
} su_override;

// A study while its experiments are being added.
typedef struct {
    su_study *study;
    const char *path; // of the config, or NULL if it may load no code
    const su_node *test_conditions;
    su_override *overrides;
    size_t override_count;
    bool is_resolved;   // a results folder wrote it, with every setting that it knew
    bool predates_test; // and that was in format 1
    int default_runs;
    int64_t total_runs;
    json_t *names;   // the set of the experiments' names so far
    su_text notices; // const char *
} su_study_builder;

bool su_override_read(su_override *override, su_arena *arena, const char *text, su_error *error);

// Nodes that aliases share stay as they are. One that names a cell waits until cells have names.
bool su_override_apply(su_override *override, su_arena *arena, su_node *root, su_error *error);

// The grid with a swept key's value in its place. `grid` is the caller's own copy of the node.
bool su_config_choose(su_arena *arena, su_node *grid, const char *key, const su_node *value,
                      su_error *error);

// Fills the study with every cell of every entry.
bool su_config_read_experiments(su_study_builder *builder, const su_node *experiments,
                                su_error *error);

// Fills in all but the names, from a grid whose swept values are in their places. The caller
// destroys the cell, also after a failure.
bool su_config_read_cell(su_experiment *cell, const su_study_builder *builder, const su_node *grid,
                         su_error *error);

void su_cell_destroy(su_experiment *cell);

// The value of `task:`. Relative paths start beside `config_path`; without one, no code is loaded.
su_task *su_config_read_task(const su_node *node, const char *config_path, su_error *error);

// The value of `task:` that gives this task again, with every setting.
json_t *su_config_task_json(const su_task *task);

// The cell's two tasks, with their conditions, and its robustness values.
bool su_config_read_worlds(su_experiment *cell, const su_study_builder *builder,
                           const su_node *grid, su_error *error);

// Gives the cells of one entry their swept values, names and methods.
bool su_config_name_cells(su_experiment *cells, size_t count, const su_node *sweep, su_arena *arena,
                          su_error *error);

// The cell's name, without the value of one swept key unless that is NULL.
const char *su_cell_name(su_arena *arena, const su_experiment *cell, const char *without);

// Refuses to sweep a setting that has no effect, and notes one that is merely set.
bool su_config_check_effects(su_study_builder *builder, const su_experiment *cells, size_t count,
                             const su_node *grid, su_error *error);

// Checks the section, which may be NULL, against the study's experiments, and keeps it.
bool su_config_read_report(su_study *study, su_arena *scratch, const su_node *section,
                           su_error *error);

// Fails for a key that the map lacks, and points at one that may be a misspelling of it.
bool su_config_fail_missing(const su_node *map, const char *key, su_error *error);

// `path` as seen from beside the config.
bool su_config_path(su_path *joined, const char *path, const char *config_path, su_error *error);

// An experiment's or a method's name is one short line.
bool su_config_check_name(const char *name, const su_node *place, su_error *error);

bool su_is_utf8(const char *text);

// −1 if the key is not in the list, which ends with NULL.
static inline int su_index_of(const char *key, const char *const *keys) {
    for (int i = 0; keys[i]; i++)
        if (strcmp(key, keys[i]) == 0)
            return i;
    return -1;
}

// Whether a swept key chooses the task, as `task` and `task.plugin` do.
static inline bool su_chooses_task(const char *key) {
    const char *inner = su_after_prefix(key, "task.");
    return inner ? su_index_of(inner, su_task_source_keys) >= 0 : strcmp(key, "task") == 0;
}
