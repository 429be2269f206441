#include "plot/chart.h"

#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "core/words.h"

enum { EDGE = 14, GAP = 22, HEADING_ROOM = 22, KEY_WIDTH = 34, KEY_GAP = 20, KEY_HEIGHT = 18 };

enum { LABEL_INDENT = 22, LABEL_PITCH = 14 };

// The more bands share a pair of axes, the fainter each is.
static const double BAND_OPACITY = 0.17, ALL_BANDS_OPACITY = 0.55;

static bool is_shown(const su_axis *x, const su_axis *y, const su_point *point) {
    return su_axis_takes(x, point->x) && su_axis_takes(y, point->y);
}

static void include_chart(su_axis *x, su_axis *y, const su_chart *chart) {
    for (const su_line *line = chart->lines; line < chart->lines + chart->line_count; line++)
        for (const su_point *point = line->points; point < line->points + line->count; point++) {
            if (!is_shown(x, y, point))
                continue;
            su_axis_include(x, point->x);
            su_axis_include(y, point->y);
            su_axis_include(y, point->low < point->high ? point->low : NAN);
            su_axis_include(y, point->low < point->high ? point->high : NAN);
        }
    su_axis_include(x, chart->at_x.name ? chart->at_x.value : NAN);
    su_axis_include(y, chart->at_y.name ? chart->at_y.value : NAN);
}

// With closed axes, and as yet no place.
static su_panel fit_panel(const su_chart *charts, size_t count, size_t index, su_grid grid) {
    su_panel panel = {.height = grid.height, .x = charts[index].x, .y = charts[index].y};
    const size_t columns = (size_t)grid.columns;
    for (size_t i = 0; i < count; i++) {
        su_axis unused_x = panel.x, unused_y = panel.y;
        const bool gives_x = i == index || (grid.shares_x && i % columns == index % columns);
        const bool gives_y = i == index || (grid.shares_y && i / columns == index / columns);
        if (gives_x || gives_y)
            include_chart(gives_x ? &panel.x : &unused_x, gives_y ? &panel.y : &unused_y,
                          &charts[i]);
    }
    su_axis_close(&panel.x);
    su_axis_close(&panel.y);
    return panel;
}

typedef enum { MIDDLE, UPPER, LOWER } edge;

// The lower edge runs backwards, so that it closes a band.
static void trace(su_pen *pen, const su_panel *panel, const su_line *line, edge which) {
    double last_x = NAN, last_y = NAN;
    for (size_t i = 0; i < line->count; i++) {
        const su_point *point = &line->points[which == LOWER ? line->count - 1 - i : i];
        if (!is_shown(&panel->x, &panel->y, point))
            continue;
        const double value = which == MIDDLE || !(point->low < point->high) ? point->y
                             : which == UPPER                               ? point->high
                                                                            : point->low;
        const double x = su_panel_x(panel, point->x), y = su_panel_y(panel, value);
        if (line->shape == SU_STAIRS && !isnan(last_x))
            su_pen_to(pen, which == LOWER ? last_x : x, which == LOWER ? y : last_y);
        (line->shape == SU_SCATTER ? su_pen_dot : su_pen_to)(pen, x, y);
        last_x = x;
        last_y = y;
    }
}

static bool has_band(const su_line *line) {
    for (size_t i = 0; line->shape != SU_MARKERS && i < line->count; i++)
        if (line->points[i].low < line->points[i].high)
            return true;
    return false;
}

static void draw_markers(su_figure *figure, const su_panel *panel, const su_line *line) {
    for (size_t i = line->count; i-- > 0;) {
        const su_point *point = &line->points[i];
        if (!is_shown(&panel->x, &panel->y, point))
            continue;
        const double x = su_panel_x(panel, point->x);
        if (line->shape == SU_MARKERS && point->low < point->high)
            su_draw(figure, "<path d=\"M%.1f %.1fV%.1f\" stroke=\"%s\" stroke-width=\"2\"/>", x,
                    su_panel_y(panel, point->low), su_panel_y(panel, point->high),
                    su_colour(line->style));
        su_draw_marker(figure, x, su_panel_y(panel, point->y), line->style);
        if (line->shape != SU_MARKED && line->shape != SU_MARKERS)
            return;
    }
}

static void draw_line(su_figure *figure, const su_panel *panel, const su_line *line) {
    const bool has_band_or_name = line->name || has_band(line);
    if (line->shape != SU_MARKERS) {
        su_pen pen = su_pen_down(figure);
        trace(&pen, panel, line, MIDDLE);
        if (line->shape == SU_SCATTER)
            su_pen_up(&pen,
                      "stroke=\"%s\" stroke-width=\"6\" stroke-linecap=\"round\" opacity=\".5\"",
                      su_colour(line->style));
        else
            su_pen_stroke(&pen, line->style,
                          (double)line->count > panel->width / 1.5     ? 0.7
                          : line->shape != SU_THIN && has_band_or_name ? 2
                                                                       : 1.3);
    }
    if (line->shape != SU_SCATTER && (has_band_or_name || line->count == 1))
        draw_markers(figure, panel, line);
}

static void draw_rules(su_figure *figure, const su_panel *panel, const su_chart *chart) {
    const double right = panel->left + panel->width, bottom = panel->top + panel->height;
    if (chart->at_y.name) {
        const double y = su_panel_y(panel, chart->at_y.value);
        su_draw_rule(figure, panel->left, y, right, y);
        su_draw_text(figure, panel->left + 6, y < panel->top + 16 ? y + 14 : y - 5, SU_FROM_LEFT,
                     panel->width, chart->at_y.name);
    }
    if (chart->at_x.name) {
        const double x = su_panel_x(panel, chart->at_x.value);
        const bool fits = x + su_text_pixels(chart->at_x.name) + 5 < right;
        su_draw_rule(figure, x, panel->top, x, bottom);
        su_draw_text(figure, fits ? x + 5 : x - 5, bottom - 6, fits ? SU_FROM_LEFT : SU_FROM_RIGHT,
                     panel->width, chart->at_x.name);
    }
}

typedef struct {
    const su_point *point;
    int style;
    su_word text;
    double y; // of the text
} end_label;

static int highest_first(const void *a, const void *b) {
    const end_label *p = a, *q = b;
    return p->point->y != q->point->y ? (p->point->y < q->point->y) - (p->point->y > q->point->y)
                                      : p->style - q->style;
}

// Fills `labels`, [SU_STYLES], from the top down, unless they would not fit beside the panel.
static size_t place_end_labels(end_label *labels, const su_panel *panel, const su_chart *chart) {
    size_t count = 0;
    for (const su_line *line = chart->lines;
         chart->labels_ends && line < chart->lines + chart->line_count; line++)
        if (line->count && is_shown(&panel->x, &panel->y, &line->points[line->count - 1]))
            labels[count++] = (end_label){&line->points[line->count - 1], .style = line->style};
    if ((double)count * LABEL_PITCH > panel->height / 1.5)
        return 0;
    qsort(labels, count, sizeof *labels, highest_first);
    double above = -INFINITY, below = panel->top + panel->height + LABEL_PITCH;
    for (size_t i = 0; i < count; i++) {
        labels[i].text = su_axis_label(&panel->y, labels[i].point->y);
        labels[i].y = above = fmax(su_panel_y(panel, labels[i].point->y), above + LABEL_PITCH);
    }
    for (size_t i = count; i-- > 0;)
        labels[i].y = below = fmin(labels[i].y, below - LABEL_PITCH);
    return count;
}

static double end_label_room(const su_panel *panel, const su_chart *chart) {
    end_label labels[SU_STYLES];
    double room = 0;
    for (size_t i = place_end_labels(labels, panel, chart); i-- > 0;)
        room = fmax(room, LABEL_INDENT + ceil(su_text_pixels(labels[i].text.text)) - EDGE / 2.0);
    return room;
}

static void draw_end_labels(su_figure *figure, const su_panel *panel, const su_chart *chart) {
    end_label labels[SU_STYLES];
    const double right = panel->left + panel->width;
    for (size_t i = place_end_labels(labels, panel, chart); i-- > 0;) {
        su_draw_marker(figure, right + LABEL_INDENT - 9, labels[i].y, labels[i].style);
        su_draw_text(figure, right + LABEL_INDENT, labels[i].y + 4, SU_FROM_LEFT, SU_FIGURE_WIDTH,
                     labels[i].text.text);
    }
}

// The first line is drawn last, on top.
static void draw_chart(su_figure *figure, const su_panel *panel, const su_chart *chart) {
    if (chart->heading)
        su_draw_text(figure, panel->left + panel->width / 2, panel->top - 8, SU_HEADING,
                     0.9 * (panel->width + GAP), chart->heading);
    for (size_t i = chart->line_count; i-- > 0;) {
        if (!has_band(&chart->lines[i]))
            continue;
        su_pen pen = su_pen_down(figure);
        trace(&pen, panel, &chart->lines[i], UPPER);
        trace(&pen, panel, &chart->lines[i], LOWER);
        su_pen_up(&pen, "fill=\"%s\" opacity=\"%.2f\"", su_colour(chart->lines[i].style),
                  fmin(BAND_OPACITY, ALL_BANDS_OPACITY / (double)chart->line_count));
    }
    draw_rules(figure, panel, chart);
    for (size_t i = chart->line_count; i-- > 0;)
        draw_line(figure, panel, &chart->lines[i]);
}

// Fills `keys`, [2 · SU_STYLES], with the first line of each name and style.
static size_t gather_keys(const su_line **keys, const su_chart *charts, size_t count) {
    size_t found = 0;
    for (const su_chart *chart = charts; chart < charts + count; chart++)
        for (const su_line *line = chart->lines; line < chart->lines + chart->line_count; line++) {
            bool is_new = line->name && found < 2 * (size_t)SU_STYLES;
            for (size_t i = 0; is_new && i < found; i++)
                is_new = keys[i]->style != line->style || strcmp(keys[i]->name, line->name) != 0;
            if (is_new)
                keys[found++] = line;
        }
    return found;
}

static void draw_key(su_figure *figure, double x, double y, double room, const su_line *key) {
    const su_panel sample = {x, y - 4, KEY_WIDTH - 6, 0, .x = {.high = 2}, .y = {.high = 1}};
    const su_point points[] = {{.x = 1}, {.x = 0}, {.x = 2}};
    const bool is_line = key->shape != SU_SCATTER && key->shape != SU_MARKERS;
    if (is_line) {
        su_pen pen = su_pen_down(figure);
        trace(&pen, &sample, &(su_line){.points = points + 1, .count = 2}, MIDDLE);
        su_pen_stroke(&pen, key->style, 2);
    }
    draw_line(figure, &sample,
              &(su_line){"", key->style, is_line ? SU_MARKERS : key->shape, points, 1});
    su_draw_text(figure, x + KEY_WIDTH, y, SU_FROM_LEFT, room - KEY_WIDTH, key->name);
}

// In one row if that fits, and otherwise in columns. Returns its height.
static double draw_legend(su_figure *figure, double left, const su_chart *charts, size_t count) {
    const su_line *keys[2 * SU_STYLES];
    const size_t key_count = gather_keys(keys, charts, count);
    const double room = figure->width - left;
    double widest = 0, total = 0;
    for (size_t i = 0; i < key_count; i++) {
        const double width = KEY_WIDTH + su_text_pixels(keys[i]->name) + KEY_GAP;
        widest = SU_CLAMP(width, widest, key_count > 3 ? room / 2 : room);
        total += width;
    }
    if (key_count == 0)
        return 0;
    const size_t rows = total <= room ? 1 : SU_DIVIDE_UP(key_count, (size_t)(room / widest));
    double x = left;
    for (size_t i = 0; i < key_count; i++) {
        draw_key(figure, x, EDGE + 6 + KEY_HEIGHT * (double)(i % rows),
                 rows > 1 ? widest - KEY_GAP : room, keys[i]);
        if (i % rows == rows - 1)
            x += rows > 1 ? widest : KEY_WIDTH + su_text_pixels(keys[i]->name) + KEY_GAP;
    }
    return KEY_HEIGHT * (double)rows + 4;
}

void su_draw_charts(su_figure *figure, su_panel *panels, const su_chart *charts, size_t count,
                    su_grid grid) {
    // Rows of nearly equal length: four charts stand two by two, not three and one.
    const size_t rows = SU_DIVIDE_UP(count, (size_t)grid.columns);
    const size_t columns = SU_MAX(SU_DIVIDE_UP(count, rows), 1);
    grid.columns = (int)columns;
    double axis_room = 0, label_room = 0;
    for (size_t i = 0; i < count; i++) {
        const su_panel panel = fit_panel(charts, count, i, grid);
        axis_room = fmax(axis_room, su_y_axis_room(&panel.y, grid.height));
        label_room = fmax(label_room, columns <= 2 ? end_label_room(&panel, &charts[i]) : 0);
    }
    figure->width = SU_FIGURE_WIDTH;
    const double left = grid.left + axis_room, gap = grid.shares_y ? GAP : axis_room + 10;
    const double pitch = floor((figure->width - left - EDGE + gap) / (double)columns);
    double bottom = EDGE + draw_legend(figure, left, charts, count), top = 0;
    for (size_t i = 0; i < count; i++) {
        const bool labels_x = !grid.shares_x || i + columns >= count;
        if (i % columns == 0)
            top = bottom + (charts[i].heading ? HEADING_ROOM : 0);
        bottom = fmax(bottom, top + grid.height + (labels_x ? SU_X_AXIS_ROOM + 4 : 16));
        su_panel panel = fit_panel(charts, count, i, grid);
        panel.left = left + pitch * (double)(i % columns);
        panel.top = top;
        panel.width = pitch - gap - label_room;
        su_draw_x_axis(figure, &panel, labels_x);
        su_draw_y_axis(figure, &panel, !grid.shares_y || i % columns == 0);
        draw_chart(figure, &panel, &charts[i]);
        if (label_room > 0)
            draw_end_labels(figure, &panel, &charts[i]);
        if (panels)
            panels[i] = panel;
    }
    figure->height = (int)bottom;
}
