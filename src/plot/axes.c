#include "plot/axes.h"

#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "core/words.h"

// Values that differ by less than this share of their size are drawn as equal.
static const double FINEST = 1e-13;

// Anything smaller is drawn as 0, since the steps between its ticks would underflow.
static const double TINY = 1e-290;

bool su_axis_takes(const su_axis *axis, double value) {
    return isfinite(value) && (axis->scale != SU_LOG || value > TINY);
}

void su_axis_include(su_axis *axis, double value) {
    if (!su_axis_takes(axis, value))
        return;
    axis->low = axis->has_range ? fmin(axis->low, value) : value;
    axis->high = axis->has_range ? fmax(axis->high, value) : value;
    axis->has_range = true;
}

// Halves, because the whole span of two finite values can overflow.
static double half_span(const su_axis *axis) {
    return axis->high / 2 - axis->low / 2;
}

void su_axis_close(su_axis *axis) {
    if (!axis->has_range)
        su_axis_include(axis, 1);
    if (axis->names) {
        axis->low = -0.5;
        axis->high = (double)axis->name_count - 0.5;
    } else if (axis->scale == SU_SHARE) {
        axis->low = -0.02;
        axis->high = 1.02;
    } else if (axis->scale == SU_LOG) {
        const double margin = fmax(pow(axis->high, 0.02) / pow(axis->low, 0.02), 1.05);
        axis->low /= margin;
        axis->high = fmin(axis->high * margin, DBL_MAX);
    } else if (axis->scale == SU_FROM_ZERO) {
        axis->low = 0;
        axis->high = axis->high > TINY ? fmin(1.015 * axis->high, DBL_MAX) : 1;
    } else {
        const double size = fmax(fabs(axis->low), fabs(axis->high));
        const double margin = size < TINY                       ? 1
                              : half_span(axis) > FINEST * size ? 0.1 * half_span(axis)
                                                                : 0.05 * size;
        axis->low = fmax(axis->low - margin, -DBL_MAX);
        axis->high = fmin(axis->high + margin, DBL_MAX);
    }
}

double su_axis_share(const su_axis *axis, double value) {
    const double share = axis->scale == SU_LOG
                             ? (log(value) - log(axis->low)) / (log(axis->high) - log(axis->low))
                             : (value / 2 - axis->low / 2) / half_span(axis);
    return SU_CLAMP(share, 0, 1);
}

double su_panel_x(const su_panel *panel, double value) {
    return panel->left + panel->width * su_axis_share(&panel->x, value);
}

double su_panel_y(const su_panel *panel, double value) {
    return panel->top + panel->height * (1 - su_axis_share(&panel->y, value));
}

// Down to the digit of 10^last. `size` is that of the axis's largest value, so that all of its
// labels take one form: 0.0012, 1500, 2.0005e9.
static su_word number_label(double value, double size, int last) {
    su_word word;
    const char *sign = value < 0 ? "−" : "";
    if (value == 0)
        return (su_word){"0"};
    if (size >= 1e-4 && size < 1e6) {
        snprintf(word.text, sizeof word.text, "%s%.*f", sign, SU_MAX(0, -last), fabs(value));
        return word;
    }
    char digits[32];
    const int decimals = (int)floor(log10(fabs(value)) + 1e-14) - last;
    snprintf(digits, sizeof digits, "%.*e", SU_CLAMP(decimals, 0, 16), fabs(value));
    const int length = (int)strcspn(digits, "e");
    const long power = strtol(digits + length + 1, NULL, 10);
    snprintf(word.text, sizeof word.text, "%s%.*se%s%ld", sign, length, digits,
             power < 0 ? "−" : "", labs(power));
    return word;
}

su_word su_axis_label(const su_axis *axis, double value) {
    const double size = fmax(fabs(axis->low), fabs(axis->high));
    return number_label(value, size, (int)floor(log10(half_span(axis) / 100)));
}

static void add_tick(su_ticks *ticks, double value, su_word label) {
    if (ticks->count == SU_MAX_TICKS)
        return;
    ticks->value[ticks->count] = value;
    ticks->label[ticks->count++] = label;
    ticks->widest = fmax(ticks->widest, su_text_pixels(label.text));
}

static bool is_amount(double value) {
    return value >= 1000 && value < 1e15;
}

// At multiples of 1, 2 or 5 times a power of ten.
static su_ticks even_ticks(const su_axis *axis, double most) {
    const double least = half_span(axis) / (most / 2);
    int last = (int)floor(log10(least));
    const double leading = least / pow(10, last);
    last += leading > 5;
    const double step = pow(10, last) * (leading > 5 || leading <= 1 ? 1 : leading <= 2 ? 2 : 5);
    const double first = ceil(axis->low / step), size = fmax(fabs(axis->low), fabs(axis->high));
    su_ticks ticks = {0};
    for (int i = 0; i < SU_MAX_TICKS && (first + i) * step <= axis->high; i++) {
        const double value = (first + i) * step;
        add_tick(&ticks, value,
                 axis->scale == SU_SHARE ? su_percent_word(round(100 * value) / 100 + 0.0)
                 : axis->scale == SU_FROM_ZERO && is_amount(size)
                     ? su_amount_word(value)
                     : number_label(value, size, last));
    }
    return ticks;
}

static su_ticks log_ticks(const su_axis *axis, double most) {
    static const double leading[] = {1, 3, 2, 5};
    const double low = log10(axis->low), high = log10(axis->high), decades = high - low;
    if (decades < 0.8)
        return even_ticks(axis, most / 1.5);
    const int stride = (int)ceil(decades / most);
    const int in_decade = 3 * decades <= most ? 3 : 2 * decades <= most || decades < 2 ? 2 : 1;
    su_ticks ticks = {0};
    for (int power = (int)floor(low / stride) * stride; power <= high; power += stride)
        for (int i = 0; i < in_decade; i++) {
            const double value = leading[i + (i && in_decade == 3)] * pow(10, power);
            if (value >= axis->low && value <= axis->high)
                add_tick(&ticks, value,
                         is_amount(value) ? su_amount_word(value)
                                          : number_label(value, 1.01 * value, power));
        }
    return ticks;
}

static su_ticks named_ticks(const su_axis *axis, double most) {
    su_ticks ticks = {0};
    const size_t stride = (size_t)ceil((double)axis->name_count / most);
    for (size_t i = 0; i < axis->name_count; i += stride)
        add_tick(&ticks, (double)i, (su_word){""});
    return ticks;
}

static su_ticks find_ticks(const su_axis *axis, double most) {
    if (axis->names)
        return named_ticks(axis, SU_CLAMP(2 * most, 1, SU_MAX_TICKS));
    most = SU_CLAMP(most, 2, 10);
    su_ticks ticks = {0};
    // One tick alone gives no scale.
    for (int more = 0; ticks.count < 2 && more < 6; more++)
        ticks = (axis->scale == SU_LOG ? log_ticks : even_ticks)(axis, most + more);
    return ticks;
}

su_ticks su_ticks_across(const su_axis *axis, double width) {
    const su_ticks ticks = find_ticks(axis, width / 52);
    return ticks.widest > 38 ? find_ticks(axis, width / (ticks.widest + 14)) : ticks;
}

su_ticks su_ticks_up(const su_axis *axis, double height) {
    return find_ticks(axis, height / 28);
}

static void end_grid(su_figure *figure, const su_panel *panel, double x, double y) {
    su_draw(figure, "\"/><path stroke=\"#777\" d=\"M%.0f %.0fl%.0f %.0f\"/>\n", panel->left,
            panel->top + panel->height, x, y);
}

void su_draw_x_axis(su_figure *figure, const su_panel *panel, bool labelled) {
    const su_axis *axis = &panel->x;
    const su_ticks ticks = su_ticks_across(axis, panel->width);
    const double bottom = panel->top + panel->height;
    su_draw(figure, "<path stroke=\"#e8e8e8\" d=\"");
    for (int i = 0; i < ticks.count; i++)
        su_draw(figure, "M%.0f %.0fV%.0f", su_panel_x(panel, ticks.value[i]), panel->top, bottom);
    end_grid(figure, panel, panel->width, 0);
    if (!labelled)
        return;
    for (int i = 0; i < ticks.count; i++) {
        const char *label = axis->names ? axis->names[(int)ticks.value[i]] : ticks.label[i].text;
        const double room = axis->names ? panel->width / ticks.count : su_text_pixels(label);
        const double x = su_panel_x(panel, ticks.value[i]);
        su_draw_text(figure, fmin(x, figure->width - room / 2), bottom + 16, SU_CENTRED, room,
                     label);
    }
    if (axis->title)
        su_draw_text(figure, panel->left + panel->width / 2, bottom + 34, SU_CENTRED,
                     panel->width + 30, axis->title);
}

double su_y_axis_room(const su_axis *axis, double height) {
    return ceil(su_ticks_up(axis, height).widest) + (axis->title ? 34 : 16);
}

void su_draw_y_axis(su_figure *figure, const su_panel *panel, bool labelled) {
    const su_ticks ticks = su_ticks_up(&panel->y, panel->height);
    su_draw(figure, "<path stroke=\"#e8e8e8\" d=\"");
    for (int i = 0; i < ticks.count; i++)
        su_draw(figure, "M%.0f %.0fh%.0f", panel->left, su_panel_y(panel, ticks.value[i]),
                panel->width);
    end_grid(figure, panel, 0, -panel->height);
    if (!labelled)
        return;
    for (int i = 0; i < ticks.count; i++)
        su_draw_text(figure, panel->left - 6, su_panel_y(panel, ticks.value[i]) + 4, SU_FROM_RIGHT,
                     ticks.widest, ticks.label[i].text);
    if (panel->y.title)
        su_draw_text(figure, panel->left - ticks.widest - 17, panel->top + panel->height / 2,
                     SU_UPWARD, panel->height + 24, panel->y.title);
}

void su_draw_rule(su_figure *figure, double x, double y, double to_x, double to_y) {
    su_draw(figure, "<path d=\"M%.1f %.1fL%.1f %.1f\" stroke=\"#666\" stroke-dasharray=\"4 4\"/>\n",
            x, y, to_x, to_y);
}
