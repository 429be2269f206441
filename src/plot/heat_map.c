#include "plot/heat_map.h"

#include "core/numeric.h"
#include "plot/axes.h"

enum { TOP = 48, MAX_NAME = 240, WIDEST_CELL = 96 };

// One hue, from light to dark, which no colour blindness upsets.
static void draw_cell(su_figure *figure, const su_panel *box, const su_heat_cell *cell) {
    const double share = su_axis_share(&box->x, cell->value);
    if (!isnan(cell->value))
        su_draw(figure, "<path d=\"M%.0f %.0fh%.0fv%.0fh-%.0fz\" fill=\"#%02lx%02lx%02lx\"%s/>",
                box->left, box->top, box->width - 2, box->height - 2, box->width - 2,
                lrint(247 - 160 * share), lrint(251 - 85 * share), lrint(255 - 35 * share),
                cell->is_best ? " stroke=\"#000\" stroke-width=\"2\"" : "");
    su_draw_text(figure, box->left + box->width / 2 - 1, box->top + box->height / 2 + 3,
                 cell->is_best ? SU_HEADING : SU_CENTRED, box->width, cell->text);
}

void su_draw_heat_map(su_figure *figure, const su_heat_map *map) {
    su_panel box = {.top = TOP, .height = map->rows > 10 ? 24 : 36};
    double name_room = 0, text_room = 0;
    for (size_t i = 0; i < map->rows * map->columns; i++) {
        if (!map->cells[i].text)
            continue;
        su_axis_include(&box.x, map->cells[i].value);
        text_room = fmax(text_room, su_text_pixels(map->cells[i].text) + 10);
    }
    su_axis_close(&box.x);
    for (size_t i = 0; i < map->rows; i++)
        name_room = SU_CLAMP(su_text_pixels(map->row_names[i]), name_room, MAX_NAME);
    const double left = floor(name_room) + 44, columns = (double)map->columns;
    box.width = floor(fmax(text_room, fmin((SU_FIGURE_WIDTH - left - 10) / columns, WIDEST_CELL)));
    const double across = box.width * columns, down = box.height * (double)map->rows;
    figure->width = (int)(left + across) + 10;
    figure->height = (int)(TOP + down) + 14;
    su_draw_text(figure, left + across / 2, 18, SU_HEADING, across, map->column_title);
    su_draw_text(figure, 18, TOP + down / 2, SU_UPWARD, down + 24, map->row_title);
    for (size_t i = 0; i < map->columns; i++)
        su_draw_text(figure, left + box.width * ((double)i + 0.5), TOP - 8, SU_CENTRED, box.width,
                     map->column_names[i]);
    const su_heat_cell *cell = map->cells;
    for (size_t row = 0; row < map->rows; row++, box.top += box.height) {
        su_draw_text(figure, left - 8, box.top + box.height / 2 + 3, SU_FROM_RIGHT, MAX_NAME,
                     map->row_names[row]);
        for (size_t i = 0; i < map->columns; i++, cell++) {
            box.left = left + box.width * (double)i;
            if (cell->text)
                draw_cell(figure, &box, cell);
        }
    }
}
