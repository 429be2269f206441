// Which experiments a task's figures show, under what name and in what style.
#pragma once

#include "plot/chart.h"
#include "report/output.h"

typedef struct {
    const su_entry *entry;
    const char *name; // plain text
    int style;        // its method's, in every figure of the report
} su_actor;

typedef struct su_cast {
    const su_group *task;
    su_actor actors[SU_STYLES]; // in the configs' order
    size_t count;
    bool shares_legend; // with all other tasks, since no style stands for two methods
} su_cast;

// Of more tasks than this, each kind of figure shows the first. The tables have all.
enum { SU_DRAWN_TASKS = 12 };

// One for each of report->tasks. NULL if memory runs out.
const su_cast *su_cast_tasks(su_report *report);

// NULL for an entry that is not in the cast.
const su_actor *su_actor_for(const su_cast *cast, const su_entry *entry);

// Writes up to SU_CHARTS_A_TASK charts, which arrive zeroed, and returns their number.
enum { SU_CHARTS_A_TASK = 24 };
typedef size_t su_charter(su_chart *charts, su_report *report, const su_cast *cast);

typedef struct {
    const char *kind, *title, *caption;
    su_charter *chart;
    bool one_a_task; // otherwise tasks share a figure, if they can share its legend
    bool shares_y;   // in a figure of one task
    bool folded;     // under the title
} su_figure_plan;

// Shows every task's charts, and says whether there were any.
bool su_show_charts(su_report *report, const su_figure_plan *plan);

// Says so if the tasks that figures have passed are not all.
void su_note_undrawn(su_report *report, size_t passed);
