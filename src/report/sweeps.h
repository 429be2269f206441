// The cells of a sweep, by their settings.
#pragma once

#include "report/entries.h"

// The cells of one sweep that share a task.
typedef struct {
    const su_group *cells;
    const char *title; // markdown
    const char **keys; // that take more than one value among them
    size_t key_count;
} su_sweep;

// The cells' settings without one of them.
typedef struct {
    const su_sweep *of;
    const char *key;
} su_others;

// A key for su_group_by, which takes an su_others: their values, or with no entry their names.
const char *su_other_values(su_arena *arena, const su_entry *entry, const void *context);

// The cell of a row with this value, or NULL; and a cell's held-out IQM, or NaN for NULL.
const su_entry *su_cell_at(const su_group *row, const char *key, const char *value);
double su_cell_score(const su_entry *entry);

void su_write_grid(su_report *report, const su_sweep *s);

// Signed-rank tests between one setting's values, where there are enough pairs of cells.
void su_write_effect(su_report *report, su_text *findings, const su_sweep *s, const char *key);
