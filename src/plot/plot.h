// Plain SVG: a figure, and the text and paths in it. Positions are in pixels from the top left.
#pragma once

#include "core/text.h"

enum { SU_FIGURE_WIDTH = 840 };

// Starts with an empty body. Its file is figures/<kind>-<subject>.svg. A chart sets the size.
typedef struct {
    const char *kind, *subject, *title;
    int width, height;
    su_text body;
} su_figure;

#define su_draw(figure, ...) su_text_printf(&(figure)->body, __VA_ARGS__)

// Appends the whole document, and frees the body.
void su_figure_finish(su_text *file, su_figure *figure);

// A style is a number that stands for a colour, a dash and a marker. The first SU_STYLES differ,
// also under colour blindness and in grey, and the first four are solid lines.
enum { SU_BLUE, SU_VERMILION, SU_GREEN, SU_SKY_BLUE = 5, SU_BLACK, SU_STYLES = 12 };
const char *su_colour(int style);
void su_draw_marker(su_figure *figure, double x, double y, int style);

typedef enum { SU_FROM_LEFT, SU_CENTRED, SU_FROM_RIGHT, SU_UPWARD, SU_HEADING } su_text_style;

// Any text is safe. One that would be wider than `room` loses its middle. A heading is bold and
// centred, and upward text is centred too.
void su_draw_text(su_figure *figure, double x, double y, su_text_style style, double room,
                  const char *text);

// About how many pixels wide the text is.
double su_text_pixels(const char *text);

// An SVG path, in tenths of a pixel and relative moves. Points that add nothing are dropped.
typedef struct {
    su_figure *figure;
    bool has_point;
    long x, y;                 // of the latest point
    long written_x, written_y; // of the latest that is written
} su_pen;

su_pen su_pen_down(su_figure *figure);
void su_pen_to(su_pen *pen, double x, double y);  // the first point is a move
void su_pen_dot(su_pen *pen, double x, double y); // shows under a round line cap
SU_PRINTF(2) void su_pen_up(su_pen *pen, const char *attributes, ...);
// Ends the path as a line in this style.
void su_pen_stroke(su_pen *pen, int style, double width);

// Appends the value to a tenth, as "-1.5" or "3", much faster than printf.
void su_append_pixels(su_text *text, double value);
