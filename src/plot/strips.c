#include "plot/strips.h"

#include "core/numeric.h"

enum { TOP = 14, MAX_NAME = 440, MAX_REMARK = 160, CROWD = 40 };

static void draw_dots(su_figure *figure, const su_panel *row, const su_strip *strip) {
    su_pen pen = su_pen_down(figure);
    for (size_t i = 0; i < strip->dot_count; i++) {
        // Steps of the golden ratio spread equal values evenly across the row.
        const double spread = fmod(0.5 + 0.618033988749895 * (double)i, 1) - 0.5;
        if (su_axis_takes(&row->x, strip->dots[i]))
            su_pen_dot(&pen, su_panel_x(row, strip->dots[i]),
                       row->top + row->height * (0.5 + 0.6 * spread));
    }
    su_pen_up(&pen, "stroke=\"%s\" stroke-width=\"%d\" stroke-linecap=\"round\" opacity=\".6\"",
              su_colour(strip->style), strip->dot_count > CROWD || row->height < 20 ? 3 : 6);
}

static void draw_strip(su_figure *figure, const su_panel *row, const su_strip *strip) {
    const double y = row->top + row->height / 2, reach = 0.36 * row->height;
    if (strip->low < strip->high)
        su_draw(figure,
                "<path d=\"M%.1f %.1fH%.1f\" stroke=\"%s\" stroke-width=\"%.0f\" opacity=\"%s\"/>",
                su_panel_x(row, strip->low), y, su_panel_x(row, strip->high),
                su_colour(strip->style), 2 * reach, strip->dot_count ? ".2" : ".55");
    if (strip->dot_count)
        draw_dots(figure, row, strip);
    if (isfinite(strip->middle))
        su_draw(figure, "<path d=\"M%.1f %.1fv%.1f\" stroke=\"#000\" stroke-width=\"2\"/>\n",
                su_panel_x(row, strip->middle), y - reach, 2 * reach);
    su_draw_text(figure, row->left - 8, y + 4, SU_FROM_RIGHT, MAX_NAME, strip->name);
    if (strip->remark)
        su_draw_text(figure, row->left + row->width + 8, y + 4, SU_FROM_LEFT, MAX_REMARK,
                     strip->remark);
}

void su_draw_strips(su_figure *figure, su_axis axis, su_rule rule, const su_strip *strips,
                    size_t count) {
    double name_room = 0, remark_room = 0;
    for (const su_strip *strip = strips; strip < strips + count; strip++) {
        for (size_t i = 0; i < strip->dot_count; i++)
            su_axis_include(&axis, strip->dots[i]);
        su_axis_include(&axis, strip->middle);
        su_axis_include(&axis, strip->low);
        su_axis_include(&axis, strip->high);
        name_room = SU_CLAMP(su_text_pixels(strip->name), name_room, MAX_NAME);
        if (strip->remark)
            remark_room = SU_CLAMP(su_text_pixels(strip->remark), remark_room, MAX_REMARK);
    }
    su_axis_include(&axis, rule.name ? rule.value : NAN);
    su_axis_close(&axis);
    const double height = count > 30 ? 15 : count > 10 ? 24 : 32;
    su_panel panel = {ceil(name_room) + 24, rule.name ? 2 * TOP : TOP,
                      .height = height * (double)count, .x = axis};
    panel.width = SU_FIGURE_WIDTH - panel.left - ceil(remark_room) - 20;
    figure->width = SU_FIGURE_WIDTH;
    figure->height = (int)(panel.top + panel.height) + SU_X_AXIS_ROOM;
    su_draw_x_axis(figure, &panel, true);
    if (rule.name) {
        const double x = su_panel_x(&panel, rule.value);
        su_draw_rule(figure, x, panel.top, x, panel.top + panel.height);
        su_draw_text(figure, fmin(x, figure->width - su_text_pixels(rule.name) / 2), panel.top - 6,
                     SU_CENTRED, MAX_NAME, rule.name);
    }
    panel.height = height;
    for (size_t i = 0; i < count; i++, panel.top += height)
        draw_strip(figure, &panel, &strips[i]);
}
