// A table of values, each shaded by its size.
#pragma once

#include "plot/plot.h"

typedef struct {
    double value;     // NaN is not shaded
    const char *text; // NULL where the table has no such cell
    bool is_best;     // it is framed
} su_heat_cell;

typedef struct {
    const char *row_title, *column_title;
    const char *const *row_names, *const *column_names;
    size_t rows, columns;
    const su_heat_cell *cells; // [rows][columns]
} su_heat_map;

// Darker is higher.
void su_draw_heat_map(su_figure *figure, const su_heat_map *map);
