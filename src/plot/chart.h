// Charts of lines with bands, alone or in a grid under one legend.
#pragma once

#include "plot/axes.h"

// One whose x or y has no place on its axis is left out. The band is from `low` to `high`, and
// there is none where they are equal or NaN.
typedef struct {
    double x, y, low, high;
} su_point;

typedef enum {
    SU_CURVE,   // with a marker at its end
    SU_THIN,    // a finer line, for one run or one episode
    SU_STAIRS,  // each y holds until the next x
    SU_MARKED,  // a curve with a marker at each point
    SU_SCATTER, // dots alone
    SU_MARKERS, // markers alone, with a bar for the band
} su_line_shape;

typedef struct {
    const char *name; // for the legend, which shows each name once; or NULL
    int style;
    su_line_shape shape;
    const su_point *points;
    size_t count;
} su_line;

// A value to measure the lines against. One without a name is not drawn.
typedef struct {
    const char *name;
    double value;
} su_rule;

typedef struct {
    const char *heading; // or NULL
    su_axis x, y;
    su_rule at_x, at_y;
    su_line lines[SU_STYLES];
    size_t line_count;
    bool labels_ends; // each line's last value stands at the right, where there is room
} su_chart;

typedef struct {
    int columns;   // at most
    int height;    // of each chart
    int left;      // pixels to leave free
    bool shares_x; // a column has one x axis, which only its last chart labels
    bool shares_y; // so has a row one y axis, which only its first labels
} su_grid;

// Row by row. `panels` is NULL or [count], for where they were drawn.
void su_draw_charts(su_figure *figure, su_panel *panels, const su_chart *charts, size_t count,
                    su_grid grid);
