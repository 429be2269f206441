// What the figure of an episode and its animation share.
#pragma once

#include "report/figures/figures.h"

// NaN if the task has no such setting.
double su_task_number(const su_entry *entry, const char *setting);

// -1 if the trace has no such column.
int su_trace_column(const su_trace *trace, const char *name);
int su_peak_row(const su_trace *trace, int column);

static inline double su_trace_value(const su_trace *trace, int row, int column) {
    return trace->values[row * trace->columns + column];
}

// A control or a reward belongs to a whole step, and is drawn as a staircase.
void su_draw_trace(su_figure *figure, const su_panel *panel, const su_trace *trace, int column,
                   bool is_of_step);

// Of the trained Acrobot in this episode, which has a "height".
void su_show_animation(su_report *report, const su_entry *entry, const su_trace *trace);
