// Plain SVG: a figure, its panels with their axes, and what is drawn in them. Positions are in
// pixels from the top left.
#pragma once

#include <math.h>

#include "core/text.h"

enum { SU_FIGURE_WIDTH = 840, SU_LEFT_MARGIN = 68, SU_RIGHT_MARGIN = 20 };

// Starts with an empty body. Its file is figures/<kind>-<subject>.svg.
typedef struct {
    const char *kind, *subject, *title;
    int width, height;
    su_text body;
} su_figure;

#define su_draw(figure, ...) su_text_printf(&(figure)->body, __VA_ARGS__)

// Appends the whole document, and frees the body.
void su_figure_finish(su_text *file, su_figure *figure);

// Four of Okabe and Ito's colours, which stay distinct under colour blindness, and their sky blue.
typedef enum { SU_BLUE, SU_VERMILION, SU_GREEN, SU_PURPLE, SU_SKY_BLUE } su_hue;
const char *su_colour(su_hue hue);

typedef enum { SU_FROM_LEFT, SU_CENTRED, SU_FROM_RIGHT, SU_UPWARD, SU_HEADING } su_text_style;

// Any text is safe. One that would be wider than `room` loses its middle. A heading is bold and
// centred, and upward text is centred too.
void su_draw_text(su_figure *figure, double x, double y, su_text_style style, double room,
                  const char *text);

// About how many pixels wide the text is.
double su_text_pixels(const char *text);

// Starts empty, with SU_NO_RANGE.
typedef struct {
    double low, high;
    bool is_log;
} su_range;
#define SU_NO_RANGE ((su_range){INFINITY, -INFINITY, false})

// Passes over a value that is not finite.
void su_range_include(su_range *range, double value);
// With a margin, and never empty.
su_range su_range_padded(su_range range);

typedef struct {
    double left, top, width, height;
    su_range x, y;
} su_panel;

double su_panel_x(const su_panel *panel, double value);
double su_panel_y(const su_panel *panel, double value);

// Grid lines at round values. With a title that is not NULL they get labels too.
void su_draw_x_axis(su_figure *figure, const su_panel *panel, const char *title);
void su_draw_y_axis(su_figure *figure, const su_panel *panel, const char *title);
void su_draw_frame(su_figure *figure, const su_panel *panel, const char *heading);

// An SVG path, in tenths of a pixel and relative moves. Points that add nothing are dropped.
typedef struct {
    su_figure *figure;
    bool has_point;
    long x, y;                 // of the latest point
    long written_x, written_y; // of the latest that is written
} su_line;

su_line su_line_begin(su_figure *figure);
void su_line_to(su_line *line, double x, double y);  // the first point is a move
void su_line_dot(su_line *line, double x, double y); // shows under a round line cap
SU_PRINTF(2) void su_line_end(su_line *line, const char *attributes, ...);

// Appends value / 10, as "-1.5" or "3", much faster than printf.
void su_append_tenths(su_text *text, long value);

// One item of a legend: a stretch of line, and its name.
void su_draw_key(su_figure *figure, double x, double y, double room, su_hue hue, const char *name);
