// A sweep as a grid over its settings.
#include <stdio.h>

#include "core/numeric.h"
#include "report/output.h"
#include "report/sections.h"
#include "report/sweeps.h"

enum { MAX_COLUMNS = 16, LEAST_HEAT_CELLS = 9, MAX_HEAT_ROWS = 60 };

typedef struct {
    const char *column_key, *row_keys;
    su_groups rows, columns;
    const su_entry *best; // NULL where the cells face different tasks
} grid;

static void print_list(su_report *report, const su_sweep *s, const su_entry *best) {
    su_arena *arena = &report->arena;
    const su_others all = {s, NULL};
    const bool folded = s->cells->count > SU_MAX_OPEN_ROWS;
    su_fold_begin(&report->page, folded, "Every cell");
    su_print(report, "| %s ", su_markdown_name(arena, su_other_values(arena, NULL, &all)));
    su_print(report,
             "| Training | Held out [95%% interval] | Diverged |\n| --- | --: | --: | --: |\n");
    for (size_t i = 0; i < s->cells->count; i++) {
        su_entry *cell = s->cells->members[i];
        const char *bold = best && cell == best ? "**" : "";
        su_print(report, "| %s | %s | %s%s%s | %zu |\n",
                 su_markdown_name(arena, su_other_values(arena, cell, &all)),
                 su_training_iqm(report, cell), bold,
                 su_iqm_with_interval(report, cell, SU_TEST_SCORE), bold, cell->diverged);
    }
    su_print(report, "\n");
    su_fold_end(&report->page, folded);
}

static void print_grid(su_report *report, const grid *g, bool folded) {
    su_arena *arena = &report->arena;
    su_fold_begin(&report->page, folded, "The grid as a table");
    su_print(report, "| %s down, %s across |", su_markdown_name(arena, g->row_keys),
             su_markdown_name(arena, g->column_key));
    for (size_t i = 0; i < g->columns.count; i++)
        su_print(report, " %s |", su_markdown_name(arena, g->columns.items[i].key));
    su_print(report, "\n| --- |");
    for (size_t i = 0; i < g->columns.count; i++)
        su_print(report, " --: |");
    for (const su_group *row = g->rows.items; row < g->rows.items + g->rows.count; row++) {
        su_print(report, "\n| %s |", su_markdown_name(arena, row->key));
        for (size_t i = 0; i < g->columns.count; i++) {
            const su_entry *cell = su_cell_at(row, g->column_key, g->columns.items[i].key);
            const char *bold = cell == g->best ? "**" : "";
            if (cell)
                su_print(report, " %s%s%s", bold, su_score_word(su_cell_score(cell)).text, bold);
            if (cell && cell->diverged)
                su_print(report, " (%zu diverged)", cell->diverged);
            su_print(report, " |");
        }
    }
    su_print(report, "\n\n");
    su_fold_end(&report->page, folded);
}

// One hue, from light to dark, which no colour blindness upsets.
static void draw_heat_cell(su_figure *figure, const su_panel *box, const su_entry *cell,
                           bool is_best) {
    const double share = (su_panel_x(box, su_cell_score(cell)) - box->left) / box->width;
    const bool has_score = !isnan(su_cell_score(cell));
    if (has_score)
        su_draw(figure, "<path d=\"M%ld %ldh%ldv%ldh-%ldz\" fill=\"#%02lx%02lx%02lx\"%s/>",
                lrint(box->left), lrint(box->top), lrint(box->width - 2), lrint(box->height - 2),
                lrint(box->width - 2), lrint(247 - 160 * share), lrint(251 - 85 * share),
                lrint(255 - 35 * share), is_best ? " stroke=\"#000\" stroke-width=\"2\"" : "");
    su_word text = has_score ? su_score_word(su_cell_score(cell)) : (su_word){""};
    su_word label;
    snprintf(label.text, sizeof label.text, "%s%s", text.text, cell->diverged ? "*" : "");
    su_draw_text(figure, box->left + box->width / 2 - 1, box->top + box->height / 2 + 3,
                 is_best ? SU_HEADING : SU_CENTRED, 99, label.text);
}

static void show_heat_map(su_report *report, const su_sweep *s, const grid *g) {
    su_range range = SU_NO_RANGE;
    double label_width = 0;
    for (size_t i = 0; i < s->cells->count; i++)
        su_range_include(&range, su_cell_score(s->cells->members[i]));
    for (size_t i = 0; i < g->rows.count; i++)
        label_width = SU_CLAMP(su_text_pixels(g->rows.items[i].key), label_width, 200);
    const double left = floor(label_width) + 44, top = 48, height = g->rows.count > 10 ? 24 : 36;
    const double width =
        floor(SU_CLAMP((SU_FIGURE_WIDTH - left - 10) / (double)g->columns.count, 46, 96));
    const double across = width * (double)g->columns.count, down = height * (double)g->rows.count;
    su_figure figure = {"sweep", s->cells->members[0]->data->group, "The sweep's held-out scores",
                        (int)(left + across) + 10, .height = (int)(top + down) + 14};
    su_draw_text(&figure, left + across / 2, 18, SU_HEADING, across, g->column_key);
    su_draw_text(&figure, 18, top + down / 2, SU_UPWARD, down + 24, g->row_keys);
    for (size_t i = 0; i < g->columns.count; i++)
        su_draw_text(&figure, left + width * ((double)i + 0.5), top - 8, SU_CENTRED, width,
                     g->columns.items[i].key);
    su_panel box = {left, top, width, height, .x = su_range_padded(range)};
    for (size_t row = 0; row < g->rows.count; row++, box.top += height) {
        su_draw_text(&figure, left - 8, box.top + height / 2 + 3, SU_FROM_RIGHT, 200,
                     g->rows.items[row].key);
        for (size_t i = 0; i < g->columns.count; i++) {
            const su_entry *cell =
                su_cell_at(&g->rows.items[row], g->column_key, g->columns.items[i].key);
            box.left = left + width * (double)i;
            if (cell)
                draw_heat_cell(&figure, &box, cell, cell == g->best);
        }
    }
    su_show_figure(report, &figure,
                   "Darker is better. An asterisk marks a cell with diverged runs.");
}

// The setting with the most values that fit goes across.
void su_write_grid(su_report *report, const su_sweep *s) {
    su_arena *arena = &report->arena;
    grid g = {0};
    const su_entry *leader = su_by_standing(arena, s->cells, SU_TEST_SCORE).members[0];
    if (su_tested_alike(s->cells) && !isnan(su_cell_score(leader)))
        g.best = leader;
    su_print(report, "The IQM of the %s. %s\n\n",
             su_metric_title(arena, s->cells->members[0], SU_TEST_SCORE),
             su_tested_alike(s->cells)
                 ? "The highest is in bold. Picked from many, it is likely to have been lucky."
                 : "The task itself changes between cells, so they are not ranked.");
    for (size_t i = 0; s->key_count > 1 && i < s->key_count; i++) {
        const su_groups values = su_group_by(arena, s->cells, su_swept_value, s->keys[i]);
        if (values.count <= MAX_COLUMNS && values.count >= g.columns.count) {
            g.columns = values;
            g.column_key = s->keys[i];
        }
    }
    if (!g.column_key) {
        print_list(report, s, g.best);
        return;
    }
    const su_others rest = {s, g.column_key};
    g.rows = su_group_by(arena, s->cells, su_other_values, &rest);
    g.row_keys = su_other_values(arena, NULL, &rest);
    const bool has_map = s->cells->count >= LEAST_HEAT_CELLS && g.rows.count <= MAX_HEAT_ROWS;
    if (has_map)
        show_heat_map(report, s, &g);
    print_grid(report, &g, g.rows.count > (has_map ? SU_MAX_OPEN_ROWS / 3 : SU_MAX_OPEN_ROWS));
}
