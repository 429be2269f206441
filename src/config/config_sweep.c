// Expands the entries under `experiments` into cells, and names them. An entry is a grid or a list
// of grids, and a grid without `sweep` has one cell.
#include <ctype.h>
#include <stdlib.h>

#include "config/config_parts.h"

static size_t grid_count(const su_node *entry) {
    return entry->kind == SU_NODE_LIST ? entry->count : 1;
}

static const su_node *grid_at(const su_node *entry, size_t index) {
    return entry->kind == SU_NODE_LIST ? &entry->items[index] : entry;
}

static const su_node *sweep_of(const su_node *grid) {
    static const su_node no_sweep = {.kind = SU_NODE_MAP};
    const su_node *sweep = su_node_get(grid, "sweep");
    return sweep ? sweep : &no_sweep;
}

// Stops counting once past the limit.
static size_t cell_count(const su_node *sweep) {
    size_t cells = 1;
    for (size_t i = 0; i < sweep->count && cells <= SU_MAX_EXPERIMENTS; i++)
        cells *= sweep->items[i].count;
    return cells;
}

static bool check_axis(const su_node *axis, su_error *error) {
    const bool is_task = strcmp(axis->key, "task") == 0;
    bool has_map = axis->kind == SU_NODE_MAP;
    for (size_t i = 0; i < axis->count; i++)
        has_map |= axis->items[i].kind == SU_NODE_MAP;
    if (is_task && has_map)
        return su_node_fail(error, axis,
                            "expected a list of names; sweep a task's setting as "
                            "'task.mass2: [1, 2]'");
    if (strcmp(axis->key, "budget") == 0)
        return su_node_fail(error, axis, "sweep 'budget.steps' or 'budget.episodes'");
    if (strcmp(axis->key, "sweep") == 0)
        return su_node_fail(error, axis, "a sweep cannot be swept");
    return su_node_expect(axis, SU_NODE_LIST, error) &&
           (axis->count > 0 || su_node_fail(error, axis, "a sweep needs at least one value"));
}

static bool same_keys(const su_node *a, const su_node *b) {
    for (size_t i = 0; a->count == b->count && i < a->count; i++)
        if (strcmp(a->items[i].key, b->items[i].key) != 0)
            return false;
    return a->count == b->count;
}

static bool check_grid(const su_node *grid, const su_node *first_grid, su_error *error) {
    const su_node *sweep = sweep_of(grid);
    if (!su_node_expect(grid, SU_NODE_MAP, error) || !su_node_expect(sweep, SU_NODE_MAP, error))
        return false;
    if (sweep->count > SU_MAX_SWEPT_KEYS)
        return su_node_fail(error, sweep, "past the limit of %d keys", SU_MAX_SWEPT_KEYS);
    for (size_t i = 0; i < sweep->count; i++)
        if (!check_axis(&sweep->items[i], error))
            return false;
    return same_keys(sweep, sweep_of(first_grid)) ||
           su_node_fail(error, grid, "the grids of a list must sweep the same keys, in one order");
}

static bool check_name(const su_node *entry, su_error *error) {
    su_node unnamed = *entry;
    unnamed.key = "experiments";
    for (const char *c = entry->key; *c; c++)
        if (iscntrl((unsigned char)*c))
            return su_node_fail(error, &unnamed, "a name must be one line of text");
    return (entry->key[0] && strlen(entry->key) <= SU_MAX_NAME_BYTES) ||
           su_node_fail(error, &unnamed, "a name must have from 1 to %d bytes", SU_MAX_NAME_BYTES);
}

// Checks the entry's form, and adds its cells to `total`.
static bool count_cells(size_t *total, const su_node *entry, su_error *error) {
    if (!check_name(entry, error))
        return false;
    if (grid_count(entry) == 0)
        return su_node_expect(entry, SU_NODE_MAP, error);
    for (size_t i = 0; i < grid_count(entry); i++) {
        if (!check_grid(grid_at(entry, i), grid_at(entry, 0), error))
            return false;
        *total += cell_count(sweep_of(grid_at(entry, i)));
        if (*total > SU_MAX_EXPERIMENTS)
            return su_node_fail(error, entry,
                                "past the limit of %d experiments, with sweeps expanded",
                                SU_MAX_EXPERIMENTS);
    }
    return true;
}

// The value as it was understood, so that 1e-4 and 0.0001 name one cell.
static const char *swept_value(su_arena *arena, const su_experiment *cell, const char *key) {
    if (strcmp(key, "task") == 0)
        return cell->task->type->name;
    if (strcmp(key, "algorithm") == 0)
        return cell->algorithm->name;
    if (strcmp(key, "runs") == 0)
        return su_arena_string(arena, su_real_text(cell->runs).text);
    if (su_after_prefix(key, "budget."))
        return su_arena_string(arena, su_real_text((double)cell->budget.amount).text);
    const char *task_key = su_after_prefix(key, "task.");
    const su_setting *table = task_key ? cell->task->type->settings : cell->algorithm->settings;
    const su_setting *setting = su_setting_find(table, task_key ? task_key : key, NULL);
    return su_arena_string(
        arena, su_setting_text(setting, task_key ? cell->task->settings : cell->settings).text);
}

static int place_in_name(const char *key) {
    static const char *const leading[] = {"task", "algorithm", "hidden"};
    size_t place = 0;
    while (place < SU_COUNT_OF(leading) && strcmp(key, leading[place]) != 0)
        place++;
    return (int)place;
}

static int compare_keys(const void *a, const void *b) {
    const char *first = ((const su_pair *)a)->key, *second = ((const su_pair *)b)->key;
    const int difference = place_in_name(first) - place_in_name(second);
    return difference ? difference : strcmp(first, second);
}

// [128, 64] becomes 128x64.
static void append_compact(su_text *name, const char *value) {
    if (strcmp(value, "[]") == 0)
        value = "none";
    for (const char *c = value; *c; c++)
        if (value[0] != '[' || isdigit((unsigned char)*c) || *c == ',')
            su_text_append(name, value[0] == '[' && *c == ',' ? "x" : c, 1);
}

// A name keys random streams, so it does not follow the order of the sweep's keys, which a YAML
// writer may change.
static const char *cell_name(su_arena *arena, const su_experiment *cell) {
    su_pair sorted[SU_MAX_SWEPT_KEYS];
    memcpy(sorted, cell->swept, cell->swept_count * sizeof *sorted);
    qsort(sorted, cell->swept_count, sizeof *sorted, compare_keys);
    su_text name = {0};
    su_text_printf(&name, "%s", cell->group);
    for (size_t i = 0; i < cell->swept_count; i++) {
        su_text_printf(&name, "%c%s=", i ? ',' : '[', sorted[i].key);
        append_compact(&name, sorted[i].value);
    }
    su_text_printf(&name, "%s", cell->swept_count ? "]" : "");
    const char *kept = name.failed ? NULL : su_arena_string(arena, name.bytes);
    su_text_free(&name);
    return kept;
}

static bool name_cell(su_experiment *cell, su_arena *arena, const su_node *chosen,
                      su_error *error) {
    su_pair *swept = SU_SCRATCH(arena, su_pair, chosen->count);
    for (size_t i = 0; swept && i < chosen->count; i++)
        swept[i] = (su_pair){su_arena_string(arena, chosen->items[i].key),
                             swept_value(arena, cell, chosen->items[i].key)};
    cell->test_task = cell->task;
    cell->swept = swept;
    cell->swept_count = chosen->count;
    cell->name = arena->failed ? NULL : cell_name(arena, cell);
    cell->method = cell->name;
    return cell->name || su_fail_memory(error);
}

// The last key varies fastest.
static su_node choose_values(su_node *values, const su_node *sweep, size_t index) {
    for (size_t i = sweep->count; i-- > 0;) {
        const su_node *axis = &sweep->items[i];
        values[i] = axis->items[index % axis->count];
        values[i].key = axis->key;
        index /= axis->count;
    }
    return (su_node){.kind = SU_NODE_MAP, .items = values, .count = sweep->count};
}

static bool add_cell(su_study_builder *builder, const char *group, const su_node *grid,
                     size_t index, su_error *error) {
    su_study *study = builder->study;
    su_node values[SU_MAX_SWEPT_KEYS];
    const su_node chosen = choose_values(values, sweep_of(grid), index);
    su_experiment *cell = &study->experiments[study->experiment_count++];
    cell->group = group;
    if (!su_config_read_cell(cell, builder, grid, &chosen, error) ||
        !name_cell(cell, &study->arena, &chosen, error))
        return false;
    if (json_object_get(builder->names, cell->name))
        return su_node_fail(error, chosen.count ? sweep_of(grid) : grid,
                            "the experiment '%s' comes twice", cell->name);
    builder->total_runs += cell->runs;
    if (builder->total_runs > SU_MAX_STUDY_RUNS)
        return su_node_fail(error, grid, "past the limit of %d runs in one study",
                            SU_MAX_STUDY_RUNS);
    return json_object_set_new_nocheck(builder->names, cell->name, json_true()) == 0 ||
           su_fail_memory(error);
}

static bool add_entry(su_study_builder *builder, const su_node *entry, su_error *error) {
    const char *group = su_arena_string(&builder->study->arena, entry->key);
    for (size_t i = 0; i < grid_count(entry); i++) {
        const su_node *grid = grid_at(entry, i);
        for (size_t cell = 0; cell < cell_count(sweep_of(grid)); cell++)
            if (!add_cell(builder, group, grid, cell, error))
                return false;
    }
    return true;
}

bool su_config_read_experiments(su_study_builder *builder, const su_node *experiments,
                                su_error *error) {
    if (!su_node_expect(experiments, SU_NODE_MAP, error))
        return false;
    size_t total = 0;
    for (size_t i = 0; i < experiments->count; i++)
        if (!count_cells(&total, &experiments->items[i], error))
            return false;
    if (total == 0)
        return su_node_fail(error, experiments, "a study needs at least one experiment");
    builder->study->experiments = SU_SCRATCH(&builder->study->arena, su_experiment, total);
    if (!builder->study->experiments)
        return su_fail_memory(error);
    for (size_t i = 0; i < experiments->count; i++)
        if (!add_entry(builder, &experiments->items[i], error))
            return false;
    return true;
}
