// The figures of one task's section. Each shows itself on the page, if there is anything to show.
#pragma once

#include "report/output.h"

// Every run's final score, held out and in training.
void su_show_final_scores(su_report *report, const su_group *task);

// The median run's training score against steps, in a band over the runs.
void su_show_learning_curves(su_report *report, const su_group *task);

// The best, the median and the worst run of each experiment.
void su_show_single_runs(su_report *report, const su_group *task);

// One run's episode before and after training, and for the Acrobot an animation.
void su_show_episode(su_report *report, const su_group *task);

// Of the trained Acrobot in this episode, which has a "height".
void su_show_animation(su_report *report, const su_entry *entry, const su_trace *trace);

// What those two share.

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
