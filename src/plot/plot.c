#include "plot/plot.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "core/words.h"

static const double CHARACTER_WIDTH = 6.6;

// Of the ticks, in pixels.
static const double LEAST_X_SPACING = 44, LEAST_Y_SPACING = 26;

enum { MAX_TICKS = 32 };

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

const char *su_colour(su_hue hue) {
    static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#56b4e9"};
    return colours[hue];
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

void su_range_include(su_range *range, double value) {
    if (!isfinite(value))
        return;
    range->low = SU_MIN(range->low, value);
    range->high = SU_MAX(range->high, value);
}

su_range su_range_padded(su_range range) {
    if (!(range.low <= range.high))
        return (su_range){0, 1, false};
    const double size = fmax(fabs(range.low), fabs(range.high)), span = range.high - range.low;
    const double margin = span > 1e-6 * size ? 0.05 * span : size > 0 ? 0.05 * size : 1;
    return (su_range){range.low - margin, range.high + margin, false};
}

// From 0 to 1, also for a value that is out of range or no number.
static double share_of(const su_range *range, double value) {
    const double share = range->is_log ? log(value / range->low) / log(range->high / range->low)
                                       : (value - range->low) / (range->high - range->low);
    return SU_CLAMP(share, 0, 1);
}

double su_panel_x(const su_panel *panel, double value) {
    return panel->left + panel->width * share_of(&panel->x, value);
}

double su_panel_y(const su_panel *panel, double value) {
    return panel->top + panel->height * (1 - share_of(&panel->y, value));
}

typedef struct {
    double value[MAX_TICKS];
    int count;
    double step; // 0 on a log axis
} ticks;

static ticks log_ticks(const su_range *range, double most) {
    static const double leading[] = {1, 2, 5};
    ticks t = {0};
    const double decades = log10(range->high / range->low);
    const int stride = (int)SU_CLAMP(ceil(decades / most / 1.3), 1, 400);
    const size_t in_decade = 3 * decades <= most ? 3 : 1;
    for (int power = 0; power < 20; power += stride)
        for (size_t i = 0; i < in_decade && t.count < MAX_TICKS; i++) {
            t.value[t.count] = leading[i] * pow(10, power);
            t.count += t.value[t.count] >= range->low && t.value[t.count] <= range->high;
        }
    return t;
}

// At multiples of 1, 2 or 5 times a power of ten.
static ticks find_ticks(const su_range *range, double most) {
    if (range->is_log)
        return log_ticks(range, most);
    const double least = (range->high - range->low) / SU_CLAMP(most, 3, 10);
    const double power = pow(10, floor(log10(least))), leading = least / power;
    ticks t = {.step = power * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10)};
    const double first = ceil(range->low / t.step - 1e-9);
    for (; t.count < MAX_TICKS && (first + t.count) * t.step <= range->high + 1e-9 * t.step;
         t.count++)
        t.value[t.count] = (first + t.count) * t.step + 0.0;
    return t;
}

static su_word tick_label(const ticks *t, int index) {
    const double value = t->value[index];
    const bool is_coarse = t->step >= (value > 0 ? 100 : 1000) && t->step < 1e13;
    if (t->step == 0 || (is_coarse && fabs(value) <= 100 * t->step))
        return su_amount_word(value);
    su_word word;
    if (t->step < 1e-5 || t->step >= 1000)
        snprintf(word.text, sizeof word.text, "%g", value);
    else
        snprintf(word.text, sizeof word.text, "%.*f", (int)fmax(0, ceil(-log10(t->step) - 1e-9)),
                 value);
    return word;
}

void su_draw_x_axis(su_figure *figure, const su_panel *panel, const char *title) {
    const ticks t = find_ticks(&panel->x, panel->width / LEAST_X_SPACING);
    const double bottom = panel->top + panel->height;
    su_draw(figure, "<path stroke=\"#e4e4e4\" d=\"");
    for (int i = 0; i < t.count; i++)
        su_draw(figure, "M%ld %ldV%ld", lrint(su_panel_x(panel, t.value[i])), lrint(panel->top),
                lrint(bottom));
    su_draw(figure, "\"/>\n");
    for (int i = 0; title && i < t.count; i++)
        su_draw_text(figure, su_panel_x(panel, t.value[i]), bottom + 16, SU_CENTRED, 99,
                     tick_label(&t, i).text);
    if (title && *title)
        su_draw_text(figure, panel->left + panel->width / 2, bottom + 34, SU_CENTRED,
                     panel->width + 20, title);
}

void su_draw_y_axis(su_figure *figure, const su_panel *panel, const char *title) {
    const ticks t = find_ticks(&panel->y, panel->height / LEAST_Y_SPACING);
    su_draw(figure, "<path stroke=\"#e4e4e4\" d=\"");
    for (int i = 0; i < t.count; i++)
        su_draw(figure, "M%ld %ldh%ld", lrint(panel->left), lrint(su_panel_y(panel, t.value[i])),
                lrint(panel->width));
    su_draw(figure, "\"/>\n");
    for (int i = 0; title && i < t.count; i++)
        su_draw_text(figure, panel->left - 6, su_panel_y(panel, t.value[i]) + 4, SU_FROM_RIGHT, 99,
                     tick_label(&t, i).text);
    if (title && *title)
        su_draw_text(figure, panel->left - 50, panel->top + panel->height / 2, SU_UPWARD,
                     panel->height + 30, title);
}

void su_draw_frame(su_figure *figure, const su_panel *panel, const char *heading) {
    su_draw(figure, "<path fill=\"none\" stroke=\"#888\" d=\"M%ld %ldv%ldh%ld\"/>\n",
            lrint(panel->left), lrint(panel->top), lrint(panel->height), lrint(panel->width));
    if (heading)
        su_draw_text(figure, panel->left + panel->width / 2, panel->top - 8, SU_HEADING,
                     panel->width, heading);
}

void su_append_tenths(su_text *text, long value) {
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

su_line su_line_begin(su_figure *figure) {
    su_draw(figure, "<path d=\"");
    return (su_line){.figure = figure};
}

// A path's first relative move counts from the origin.
static void write_point(su_line *line, const char *command) {
    su_text *body = &line->figure->body;
    su_text_append(body, command, 1);
    su_append_tenths(body, line->x - line->written_x);
    if (line->y >= line->written_y)
        su_text_append(body, " ", 1);
    su_append_tenths(body, line->y - line->written_y);
    line->written_x = line->x;
    line->written_y = line->y;
}

void su_line_to(su_line *line, double x, double y) {
    const long next_x = lrint(10 * x), next_y = lrint(10 * y);
    const long run = line->x - line->written_x, rise = line->y - line->written_y;
    const long next_run = next_x - line->x, next_rise = next_y - line->y;
    if (run * next_rise != rise * next_run || run * next_run + rise * next_rise < 0)
        write_point(line, " ");
    line->x = next_x;
    line->y = next_y;
    if (!line->has_point)
        write_point(line, "m");
    line->has_point = true;
}

void su_line_dot(su_line *line, double x, double y) {
    line->x = lrint(10 * x);
    line->y = lrint(10 * y);
    write_point(line, "m");
    su_text_append(&line->figure->body, "h0", 2);
}

void su_line_end(su_line *line, const char *attributes, ...) {
    if (line->has_point)
        write_point(line, " ");
    char text[256];
    va_list arguments;
    va_start(arguments, attributes);
    vsnprintf(text, sizeof text, attributes, arguments);
    va_end(arguments);
    su_draw(line->figure, "\" %s/>\n", text);
}

void su_draw_key(su_figure *figure, double x, double y, double room, su_hue hue, const char *name) {
    su_draw(figure, "<path d=\"M%ld %ldh18\" stroke=\"%s\" stroke-width=\"3\"/>\n", lrint(x),
            lrint(y - 4), su_colour(hue));
    su_draw_text(figure, x + 24, y, SU_FROM_LEFT, room - 24, name);
}
