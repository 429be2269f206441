// Each sweep as a grid over its settings, and what each setting was found to do.
#include <math.h>
#include <string.h>

#include "plot/heat_map.h"
#include "report/families.h"
#include "report/output.h"
#include "report/sections.h"
#include "report/sweeps.h"

enum { MAX_COLUMNS = 16, LEAST_HEAT_CELLS = 9, MAX_HEAT_ROWS = 60 };

// The setting with the most values that fit goes across.
static su_heat_map lay_out(su_arena *arena, const su_sweep *sweep) {
    su_groups columns = {0};
    const char *key = NULL;
    for (size_t i = 0; i < sweep->key_count; i++) {
        const su_groups values = su_group_by(arena, &sweep->cells, su_swept_value, sweep->keys[i]);
        if (values.count <= MAX_COLUMNS && values.count >= columns.count) {
            columns = values;
            key = sweep->keys[i];
        }
    }
    const su_groups rows = su_sweep_rows(arena, sweep, key);
    const char **names = SU_SCRATCH(arena, const char *, rows.count + columns.count);
    su_heat_cell *cells = SU_SCRATCH(arena, su_heat_cell, (rows.count * columns.count));
    if (!key || !names || !cells)
        return (su_heat_map){0};
    const su_entry *best = su_by_standing(arena, &sweep->cells).members[0];
    for (size_t i = 0; i < sweep->cells.count; i++)
        best = best && strcmp(sweep->cells.members[i]->test_key, best->test_key) == 0 ? best : NULL;
    for (size_t row = 0; row < rows.count; row++)
        for (size_t column = 0; column < columns.count; column++) {
            names[row] = rows.items[row].key;
            names[rows.count + column] = columns.items[column].key;
            const su_entry *cell = su_cell_at(&rows.items[row], key, columns.items[column].key);
            if (cell)
                cells[row * columns.count + column] = (su_heat_cell){
                    cell->test->about.iqm,
                    su_format(arena, "%s%s", su_word_in(cell->test, cell->test->about.iqm).text,
                              cell->diverged + cell->untrained ? "†" : ""),
                    cell == best && cell->test->count};
        }
    return (su_heat_map){su_other_values(arena, sweep, key, NULL),
                         key,
                         names,
                         names + rows.count,
                         rows.count,
                         columns.count,
                         cells};
}

static void print_grid(su_report *report, const su_heat_map *grid) {
    su_arena *arena = &report->arena;
    const bool has_rows = *grid->row_title;
    const char *across = su_markdown_name(arena, grid->column_title);
    if (has_rows)
        su_print(report, "| %s down, %s across |", su_markdown_name(arena, grid->row_title),
                 across);
    else
        su_print(report, "| %s |", across);
    for (size_t i = 0; i < grid->columns; i++)
        su_print(report, " %s |", su_markdown_name(arena, grid->column_names[i]));
    su_print(report, "\n| --- |");
    for (size_t i = 0; i < grid->columns; i++)
        su_print(report, " --: |");
    const su_heat_cell *cell = grid->cells;
    for (size_t row = 0; row < grid->rows; row++) {
        su_print(report, "\n| %s |",
                 has_rows ? su_markdown_name(arena, grid->row_names[row]) : "Score");
        for (size_t i = 0; i < grid->columns; i++, cell++)
            su_print(report, cell->is_best ? " **%s** |" : " %s |", cell->text ? cell->text : "");
    }
    su_print(report, "\n\n");
}

// A sweep over the algorithms alone says nothing that the first table has not.
static void write_sweep(su_report *report, const su_sweep *sweep, size_t *written) {
    su_arena *arena = &report->arena;
    const su_heat_map grid = lay_out(arena, sweep);
    if (!grid.cells || (sweep->key_count == 1 && strcmp(sweep->keys[0], "algorithm") == 0))
        return;
    if ((*written)++ == 0)
        su_print(report, "## Sweeps\n\nEach cell's typical held-out score. The highest is marked "
                         "where all cells took the same test; picked from many, it is likely to "
                         "have been lucky. † marks a cell in which some runs have no score.\n\n");
    const char *task = sweep->cells.members[0]->data->task;
    su_print(report, "### %s on %s\n\n", su_markdown_name(arena, sweep->cells.key),
             su_markdown_text(arena, task));
    const bool has_map =
        grid.rows > 1 && sweep->cells.count >= LEAST_HEAT_CELLS && grid.rows <= MAX_HEAT_ROWS;
    if (has_map) {
        su_figure figure = {"sweep", sweep->cells.key, .title = "The sweep's held-out scores"};
        su_draw_heat_map(&figure, &grid);
        su_show_figure(report, &figure, "Darker is better.");
    }
    const bool folded = has_map || grid.rows > SU_MAX_OPEN_ROWS;
    su_fold_begin(&report->page, folded, "The grid as a table");
    print_grid(report, &grid);
    su_fold_end(&report->page, folded);
}

static double size_of(const su_comparison *c) {
    return fmax(0, fabs(su_typical_of(c->a) - su_typical_of(c->b)));
}

// Of the significant effects of this comparison's setting; NULL if it has none.
static const su_comparison *largest_effect(const su_family *family, const su_comparison *c) {
    const su_comparison *largest = NULL, *end = family->comparisons + family->comparison_count;
    for (const su_comparison *other = family->comparisons; other < end; other++)
        if (other->sweep == c->sweep && other->setting == c->setting && su_winner(&other->test) &&
            (!largest || size_of(other) > size_of(largest)))
            largest = other;
    return largest;
}

static void state_effects(su_report *report, const su_family *family, const char *task) {
    su_arena *arena = &report->arena;
    const su_comparison *end = family->comparisons + family->comparison_count;
    for (const su_comparison *c = family->comparisons; c < end; c++) {
        if (!c->setting || c != largest_effect(family, c))
            continue;
        const su_side won = c->test.favours_a ? c->a : c->b, lost = c->test.favours_a ? c->b : c->a;
        su_text_printf(&report->findings,
                       "- In %s%s%s, **%s matters**: %s beat %s, %s against %s over %zu pairs of "
                       "cells.\n",
                       su_markdown_name(arena, c->sweep), report->tasks.count > 1 ? " on " : "",
                       report->tasks.count > 1 ? su_markdown_text(arena, task) : "",
                       su_markdown_name(arena, c->setting), su_markdown_name(arena, won.label),
                       su_markdown_name(arena, lost.label),
                       su_word_in(won.cells[0], su_typical_of(won)).text,
                       su_word_in(won.cells[0], su_typical_of(lost)).text, won.count);
    }
}

void su_write_sweeps(su_report *report) {
    const su_groups tasks = su_by_task_name(report);
    size_t written = 0;
    for (size_t i = 0; i < tasks.count; i++) {
        const su_sweeps sweeps = su_find_sweeps(&report->arena, &tasks.items[i]);
        for (size_t j = 0; j < sweeps.count; j++)
            write_sweep(report, &sweeps.items[j], &written);
    }
    for (size_t i = 0; i < report->tasks.count; i++) {
        const su_family *family = su_test_family(report, &report->tasks.items[i]);
        if (family)
            state_effects(report, family, report->tasks.items[i].key);
    }
}
