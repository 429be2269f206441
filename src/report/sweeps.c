// A sweep as a grid over its settings, and the paired tests that its design allows.
#include <stdio.h>
#include <string.h>

#include "core/numeric.h"
#include "report/families.h"
#include "report/output.h"
#include "report/sections.h"

enum { MAX_COLUMNS = 16, MAX_OPEN_ROWS = 24, LEAST_HEAT_CELLS = 9, MAX_HEAT_ROWS = 60 };

// With more values than this, each is tested against the first. Fewer pairs than this cannot reach
// p < 0.05.
enum { MAX_ALL_PAIRS_VALUES = 5, LEAST_PAIRS = 6 };

// The cells of one sweep that share a task.
typedef struct {
    const su_group *cells;
    const char **keys; // that take more than one value among them
    size_t key_count;
} sweep;

// The cells' settings without one of them.
typedef struct {
    const sweep *of;
    const char *key;
} others;

static const char *sweep_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)context;
    const su_experiment_results *data = entry->data;
    return data->swept_count
               ? su_format(arena, "%s\n%s\n%s", entry->study->folder, data->group, data->task)
               : NULL;
}

static const char *value_of(su_arena *arena, const su_entry *entry, const void *key) {
    (void)arena;
    const char *value = su_pair_find(entry->data->swept, entry->data->swept_count, key);
    return value ? value : "";
}

// Their values, or with no entry their names.
static const char *other_values(su_arena *arena, const su_entry *entry, const void *context) {
    const others *rest = context;
    su_text text = {0};
    for (size_t i = 0; i < rest->of->key_count; i++) {
        const char *key = rest->of->keys[i];
        if (key != rest->key)
            su_text_printf(&text, "%s%s", text.length ? ", " : "",
                           entry ? value_of(arena, entry, key) : key);
    }
    return su_keep_text(arena, &text);
}

static double typical(const su_entry *entry) {
    return entry ? entry->scores[SU_TEST_SCORE].about.iqm : NAN;
}

static const su_entry *cell_at(const su_group *row, const char *key, const char *value) {
    for (size_t i = 0; i < row->count; i++)
        if (strcmp(value_of(NULL, row->members[i], key), value) == 0)
            return row->members[i];
    return NULL;
}

typedef struct {
    const char *column_key, *row_keys;
    su_groups rows, columns;
    const su_entry *best; // NULL where the cells face different tasks
} grid;

static void print_list(su_report *report, const sweep *s, const su_entry *best) {
    su_arena *arena = &report->arena;
    const others all = {s, NULL};
    const bool folded = s->cells->count > MAX_OPEN_ROWS;
    su_fold_begin(&report->page, folded, "Every cell");
    su_print(report, "| %s ", su_markdown_name(arena, other_values(arena, NULL, &all)));
    su_print(report,
             "| Training | Held out [95%% interval] | Diverged |\n| --- | --: | --: | --: |\n");
    for (size_t i = 0; i < s->cells->count; i++) {
        su_entry *cell = s->cells->members[i];
        const char *bold = cell == best ? "**" : "";
        su_print(report, "| %s | %s | %s%s%s | %zu |\n",
                 su_markdown_name(arena, other_values(arena, cell, &all)),
                 su_score_word(cell->scores[SU_TRAIN_SCORE].about.iqm).text, bold,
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
            const su_entry *cell = cell_at(row, g->column_key, g->columns.items[i].key);
            const char *bold = cell == g->best ? "**" : "";
            if (cell)
                su_print(report, " %s%s%s", bold, su_score_word(typical(cell)).text, bold);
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
    const double share = (su_panel_x(box, typical(cell)) - box->left) / box->width;
    const bool has_score = !isnan(typical(cell));
    if (has_score)
        su_draw(figure, "<path d=\"M%ld %ldh%ldv%ldh-%ldz\" fill=\"#%02lx%02lx%02lx\"%s/>",
                lrint(box->left), lrint(box->top), lrint(box->width - 2), lrint(box->height - 2),
                lrint(box->width - 2), lrint(247 - 160 * share), lrint(251 - 85 * share),
                lrint(255 - 35 * share), is_best ? " stroke=\"#000\" stroke-width=\"2\"" : "");
    su_word text = has_score ? su_score_word(typical(cell)) : (su_word){""};
    su_word label;
    snprintf(label.text, sizeof label.text, "%s%s", text.text, cell->diverged ? "*" : "");
    su_draw_text(figure, box->left + box->width / 2 - 1, box->top + box->height / 2 + 3,
                 is_best ? SU_HEADING : SU_CENTRED, 99, label.text);
}

static void show_heat_map(su_report *report, const sweep *s, const grid *g) {
    su_range range = SU_NO_RANGE;
    double label_width = 0;
    for (size_t i = 0; i < s->cells->count; i++)
        su_range_include(&range, typical(s->cells->members[i]));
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
                cell_at(&g->rows.items[row], g->column_key, g->columns.items[i].key);
            box.left = left + width * (double)i;
            if (cell)
                draw_heat_cell(&figure, &box, cell, cell == g->best);
        }
    }
    su_show_figure(report, &figure,
                   "Darker is better. An asterisk marks a cell with diverged runs.");
}

// The setting with the most values that fit goes across.
static void print_cells(su_report *report, const sweep *s) {
    su_arena *arena = &report->arena;
    grid g = {0};
    const su_entry *leader = su_by_standing(arena, s->cells, SU_TEST_SCORE).members[0];
    if (su_tested_alike(s->cells) && !isnan(typical(leader)))
        g.best = leader;
    su_print(report, "The IQM of the %s. %s\n\n",
             su_metric_title(arena, s->cells->members[0], SU_TEST_SCORE),
             su_tested_alike(s->cells)
                 ? "The highest is in bold; being picked as the highest flatters it."
                 : "The task itself changes between cells, so they are not ranked.");
    for (size_t i = 0; s->key_count > 1 && i < s->key_count; i++) {
        const su_groups values = su_group_by(arena, s->cells, value_of, s->keys[i]);
        if (values.count <= MAX_COLUMNS && values.count >= g.columns.count) {
            g.columns = values;
            g.column_key = s->keys[i];
        }
    }
    if (!g.column_key) {
        print_list(report, s, g.best);
        return;
    }
    const others rest = {s, g.column_key};
    g.rows = su_group_by(arena, s->cells, other_values, &rest);
    g.row_keys = other_values(arena, NULL, &rest);
    const bool has_map = s->cells->count >= LEAST_HEAT_CELLS && g.rows.count <= MAX_HEAT_ROWS;
    if (has_map)
        show_heat_map(report, s, &g);
    print_grid(report, &g, g.rows.count > (has_map ? MAX_OPEN_ROWS / 3 : MAX_OPEN_ROWS));
}

typedef struct {
    const char *a, *b; // values of the setting
    size_t pairs;
    double difference; // the median one
    su_test test;
} paired_test;

// `rows` groups the cells by the other settings. `scratch` is [2 · rows].
static bool test_values(paired_test *t, su_arena *arena, const su_groups *rows, const char *key,
                        double *scratch) {
    double *a = scratch, *b = scratch + rows->count;
    for (const su_group *row = rows->items; row < rows->items + rows->count; row++) {
        a[t->pairs] = typical(cell_at(row, key, t->a));
        b[t->pairs] = typical(cell_at(row, key, t->b));
        t->pairs += isfinite(a[t->pairs] - b[t->pairs]) != 0;
    }
    if (t->pairs < LEAST_PAIRS)
        return false;
    arena->failed |= !su_signed_rank(&t->test, a, b, t->pairs);
    for (size_t i = 0; i < t->pairs; i++)
        a[i] -= b[i];
    t->difference = su_quantile(a, t->pairs, 0.5);
    return true;
}

static void print_paired_tests(su_report *report, const others *rest, const paired_test *tests,
                               size_t count) {
    su_arena *arena = &report->arena;
    double *p = SU_SCRATCH(arena, double, count);
    if (!p)
        return;
    for (size_t i = 0; i < count; i++)
        p[i] = tests[i].test.p;
    arena->failed |= !su_holm(p, count);
    size_t decided = 0;
    for (size_t i = 0; i < count; i++)
        decided += su_winner(&tests[i].test, p[i]) != 0;
    su_print(report,
             "**The effect of %s**: %zu of %s significant. The signed-rank test pairs the cells "
             "that agree in %s, and takes each cell's held-out IQM. Holm's correction runs over "
             "this table.\n\n",
             su_markdown_name(arena, rest->key), decided, su_counted(count, "comparison").text,
             su_markdown_name(arena, other_values(arena, NULL, rest)));
    su_fold_begin(&report->page, count > 6, "Every comparison");
    su_table_head(&report->page, "A|B|>Pairs|>Median of A minus B|>p|>p, Holm|Reading");
    for (const paired_test *t = tests; t < tests + count; t++) {
        static const char *const readings[] = {"**B is better**", "cannot tell", "**A is better**"};
        su_print(report, "| %s | %s | %zu | %s | %s | %s | %s |\n", su_markdown_name(arena, t->a),
                 su_markdown_name(arena, t->b), t->pairs, su_score_word(t->difference).text,
                 su_p_word(t->test.p).text, su_p_word(p[t - tests]).text,
                 readings[1 + su_winner(&t->test, p[t - tests])]);
    }
    su_print(report, "\n");
    su_fold_end(&report->page, count > 6);
}

static void test_setting(su_report *report, const sweep *s, const char *key) {
    su_arena *arena = &report->arena;
    const others rest = {s, key};
    const su_groups rows = su_group_by(arena, s->cells, other_values, &rest);
    const su_groups values = su_group_by(arena, s->cells, value_of, key);
    for (size_t i = 0; i < rows.count; i++)
        if (!su_tested_alike(&rows.items[i]))
            return;
    const size_t firsts = values.count > MAX_ALL_PAIRS_VALUES ? 1 : values.count;
    paired_test *tests = SU_SCRATCH(arena, paired_test, (firsts * values.count));
    double *scratch = SU_SCRATCH(arena, double, 2 * rows.count);
    if (!tests || !scratch || rows.count < LEAST_PAIRS)
        return;
    size_t count = 0;
    for (size_t i = 0; i < firsts; i++)
        for (size_t j = i + 1; j < values.count; j++) {
            tests[count] = (paired_test){.a = values.items[j].key, .b = values.items[i].key};
            count += test_values(&tests[count], arena, &rows, key, scratch);
        }
    if (count)
        print_paired_tests(report, &rest, tests, count);
}

static void write_sweep(su_report *report, const su_group *cells, size_t *written) {
    su_arena *arena = &report->arena;
    const su_entry *first = cells->members[0];
    sweep s = {cells, SU_SCRATCH(arena, const char *, first->data->swept_count), 0};
    for (size_t i = 0; s.keys && i < first->data->swept_count; i++)
        if (su_group_by(arena, cells, value_of, first->data->swept[i].key).count > 1)
            s.keys[s.key_count++] = first->data->swept[i].key;
    if (s.key_count == 0)
        return;
    const int folder_length = (int)(strlen(first->label) - strlen(first->data->name));
    su_print(report, "%s### %s on %s\n\n", (*written)++ ? "" : "## Sweeps\n\n",
             su_markdown_name(arena, su_format(arena, "%.*s%s", folder_length, first->label,
                                               first->data->group)),
             su_markdown_text(arena, first->data->task));
    print_cells(report, &s);
    for (size_t i = 0; s.key_count > 1 && i < s.key_count; i++)
        test_setting(report, &s, s.keys[i]);
}

void su_write_sweeps(su_report *report) {
    const su_groups sweeps = su_group_by(&report->arena, &report->all, sweep_key, NULL);
    size_t written = 0;
    for (size_t i = 0; i < sweeps.count && !report->arena.failed; i++)
        write_sweep(report, &sweeps.items[i], &written);
}
