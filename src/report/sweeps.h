// The cells of a sweep, by their settings.
#pragma once

#include "report/entries.h"

typedef struct {
    su_group cells;    // its key is the sweep's label
    const char **keys; // the settings that take more than one value among them
    size_t key_count;
} su_sweep;

typedef struct {
    su_sweep *items;
    size_t count;
} su_sweeps;

// Those of which the entries hold more than one cell.
su_sweeps su_find_sweeps(su_arena *arena, const su_group *entries);

// The cell's values of all settings but `key`, or with no cell their names. `key` is one of the
// sweep's own pointers, or NULL.
const char *su_other_values(su_arena *arena, const su_sweep *sweep, const char *key,
                            const su_entry *cell);

// The cells, grouped by those values.
su_groups su_sweep_rows(su_arena *arena, const su_sweep *sweep, const char *key);

// The cell of a row with this value, or NULL.
const su_entry *su_cell_at(const su_group *row, const char *key, const char *value);
