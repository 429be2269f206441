// A drawing in motion, beside charts with a cursor that keeps time. It is SMIL, which plays where
// scripts do not.
#pragma once

#include "plot/chart.h"
#include "swingup/plugin.h"

typedef struct {
    const su_mark *marks; // [rows][mark_count]; one that is not finite is absent from that row
    int rows, mark_count; // at least 2 rows, and at most SU_PLUGIN_MAX_MARKS
    double row_seconds;   // on the screen
    int still;            // the row that a viewer without SMIL shows
} su_film;

// The charts' points run from the first row to the last.
void su_draw_film(su_figure *figure, const su_film *film, const su_chart *charts, size_t count);
