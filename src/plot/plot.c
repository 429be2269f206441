#include "plot/plot.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "core/words.h"

static const double CHARACTER_WIDTH = 6.6;

// Leaves out the characters from `gap` up to `resume`, for an ellipsis.
static void append_escaped(su_text *svg, const char *text, size_t gap, size_t resume) {
    size_t characters = 0;
    for (const char *c = text; *c; c++) {
        const bool begins = (*c & 0xC0) != 0x80;
        characters += begins;
        const char *other = *c == '<' ? "&lt;" : *c == '>' ? "&gt;" : *c == '&' ? "&amp;" : NULL;
        if (characters > gap && characters <= resume)
            other = begins && characters == resume ? "…" : "";
        if (other)
            su_text_append(svg, other, strlen(other));
        else
            su_text_append(svg, (unsigned char)*c < ' ' ? " " : c, 1);
    }
}

void su_figure_finish(su_text *file, su_figure *figure) {
    su_text_printf(file,
                   "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%d\" "
                   "viewBox=\"0 0 %d %d\" role=\"img\" font-family=\"Helvetica,Arial,sans-serif\" "
                   "font-size=\"12\" fill=\"#222\" stroke-linejoin=\"round\">\n<title>",
                   figure->width, figure->height, figure->width, figure->height);
    append_escaped(file, figure->title, 0, 0);
    su_text_printf(file, "</title>\n<rect width=\"%d\" height=\"%d\" fill=\"#fff\"/>\n",
                   figure->width, figure->height);
    su_text_append(file, figure->body.bytes, figure->body.length);
    su_text_printf(file, "</svg>\n");
    file->failed |= figure->body.failed;
    su_text_free(&figure->body);
}

// Okabe and Ito's colours, without their yellow, which is faint on white.
const char *su_colour(int style) {
    static const char *const colours[SU_STYLES] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7",
                                                   "#e69f00", "#56b4e9", "#222222", "#009e73",
                                                   "#d55e00", "#0072b2", "#cc79a7", "#222222"};
    return colours[style % SU_STYLES];
}

// Styles that share a dash have different markers: a disc, a square, a triangle and a diamond.
void su_draw_marker(su_figure *figure, double x, double y, int style) {
    static const char *const shapes[] = {"m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-3.5-3.5h7v7h-7",
                                         "m0-5l4.8 8.4h-9.6", "m0-5l5 5-5 5-5-5"};
    su_draw(figure, "<path d=\"M%.1f %.1f%sz\" fill=\"%s\" stroke=\"#fff\" stroke-width=\".8\"/>\n",
            x, y, shapes[style % 4], su_colour(style));
}

double su_text_pixels(const char *text) {
    return CHARACTER_WIDTH * (double)su_text_width(text);
}

void su_draw_text(su_figure *figure, double x, double y, su_text_style style, double room,
                  const char *text) {
    static const char *const tags[] = {
        [SU_FROM_LEFT] = "<text x=\"%d\" y=\"%d\">",
        [SU_CENTRED] = "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\">",
        [SU_FROM_RIGHT] = "<text x=\"%d\" y=\"%d\" text-anchor=\"end\">",
        [SU_UPWARD] = "<text transform=\"translate(%d %d) rotate(-90)\" text-anchor=\"middle\">",
        [SU_HEADING] = "<text x=\"%d\" y=\"%d\" text-anchor=\"middle\" font-weight=\"bold\">",
    };
    su_draw(figure, tags[style], (int)lrint(x), (int)lrint(y));
    const size_t width = su_text_width(text), fits = (size_t)fmax(4, room / CHARACTER_WIDTH + 0.01);
    const size_t gap = width > fits ? fits / 3 : 0;
    append_escaped(&figure->body, text, gap, width > fits ? gap + 1 + width - fits : 0);
    su_draw(figure, "</text>\n");
}

static void append_tenths(su_text *text, long value) {
    char digits[24], *first = digits + sizeof digits;
    long rest = labs(value);
    if (rest % 10) {
        *--first = (char)('0' + rest % 10);
        *--first = '.';
    }
    for (rest /= 10; rest || first == digits + sizeof digits; rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (value < 0)
        *--first = '-';
    su_text_append(text, first, (size_t)(digits + sizeof digits - first));
}

su_pen su_pen_down(su_figure *figure) {
    su_draw(figure, "<path d=\"");
    return (su_pen){.figure = figure};
}

// A path's first relative move counts from the origin.
static void write_point(su_pen *pen, const char *command) {
    su_text *body = &pen->figure->body;
    su_text_append(body, command, 1);
    append_tenths(body, pen->x - pen->written_x);
    if (pen->y >= pen->written_y)
        su_text_append(body, " ", 1);
    append_tenths(body, pen->y - pen->written_y);
    pen->written_x = pen->x;
    pen->written_y = pen->y;
}

void su_pen_to(su_pen *pen, double x, double y) {
    const long next_x = lrint(10 * x), next_y = lrint(10 * y);
    const long run = pen->x - pen->written_x, rise = pen->y - pen->written_y;
    const long next_run = next_x - pen->x, next_rise = next_y - pen->y;
    if (run * next_rise != rise * next_run || run * next_run + rise * next_rise < 0)
        write_point(pen, " ");
    pen->x = next_x;
    pen->y = next_y;
    if (!pen->has_point)
        write_point(pen, "m");
    pen->has_point = true;
}

void su_pen_dot(su_pen *pen, double x, double y) {
    pen->x = lrint(10 * x);
    pen->y = lrint(10 * y);
    write_point(pen, "m");
    su_text_append(&pen->figure->body, "h0", 2);
}

void su_pen_up(su_pen *pen, const char *attributes, ...) {
    if (pen->has_point)
        write_point(pen, " ");
    char text[256];
    va_list arguments;
    va_start(arguments, attributes);
    vsnprintf(text, sizeof text, attributes, arguments);
    va_end(arguments);
    su_draw(pen->figure, "\" %s/>\n", text);
}

void su_pen_stroke(su_pen *pen, int style, double width) {
    static const char *const dashes[] = {"", " stroke-dasharray=\"7 3\"",
                                         " stroke-dasharray=\"2 2.5\""};
    su_pen_up(pen, "fill=\"none\" stroke=\"%s\" stroke-width=\"%g\"%s", su_colour(style), width,
              dashes[style % SU_STYLES / 4]);
}

void su_append_pixels(su_text *text, double value) {
    append_tenths(text, lrint(10 * SU_CLAMP(value, -1e8, 1e8)));
}
