// Axes: the range of what is drawn, its ticks, and where a value lies.
#pragma once

#include "plot/plot.h"

typedef enum {
    SU_LINEAR,
    SU_FROM_ZERO, // linear, for an amount such as steps: 200k
    SU_LOG,       // leaves out what is not above 0
    SU_SHARE,     // from 0% to 100%
} su_scale;

// Starts with no range, and grows to hold what is drawn.
typedef struct {
    const char *title;
    su_scale scale;
    const char *const *names; // if not NULL, of the places 0, 1, ..., which are the only ticks
    size_t name_count;
    bool has_range;
    double low, high;
} su_axis;

// Whether the value has a place on such an axis. NaN and infinity have none.
bool su_axis_takes(const su_axis *axis, double value);
void su_axis_include(su_axis *axis, double value);

// After the last value: adds a margin, so that the range is never empty.
void su_axis_close(su_axis *axis);

// From 0 to 1, also for a value that is out of range or no number.
double su_axis_share(const su_axis *axis, double value);

// A value of a closed axis, to about a thousandth of its range.
su_word su_axis_label(const su_axis *axis, double value);

enum { SU_MAX_TICKS = 24 };

typedef struct {
    int count;
    double value[SU_MAX_TICKS];
    su_word label[SU_MAX_TICKS]; // with as many digits as tell them apart
    double widest;               // label, in pixels
} su_ticks;

// At round values of a closed axis, as many as leave their labels room.
su_ticks su_ticks_across(const su_axis *axis, double width);
su_ticks su_ticks_up(const su_axis *axis, double height);

typedef struct {
    double left, top, width, height;
    su_axis x, y;
} su_panel;

double su_panel_x(const su_panel *panel, double value);
double su_panel_y(const su_panel *panel, double value);

// Grid lines and the axis itself; if `labelled`, also the ticks' labels and the title.
void su_draw_x_axis(su_figure *figure, const su_panel *panel, bool labelled);
void su_draw_y_axis(su_figure *figure, const su_panel *panel, bool labelled);

// What those labels need below and to the left of a panel, in pixels.
enum { SU_X_AXIS_ROOM = 44 };
double su_y_axis_room(const su_axis *axis, double height);

// A dashed line from one point to another, which marks a value such as a target.
void su_draw_rule(su_figure *figure, double x, double y, double to_x, double to_y);
