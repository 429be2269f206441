// Expands the entries under `experiments` into cells. An entry is a grid or a list
// of grids, and a grid without `sweep` has one cell.
#include <stdio.h>

#include "config/config_parts.h"
#include "config/halving.h"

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
    static const char *const fixed[] = {"sweep",      "method",     "tune",
                                        "start_from", "robustness", NULL};
    if (strcmp(axis->key, "task") == 0 && axis->kind == SU_NODE_MAP)
        return su_node_fail(error, axis,
                            "expected a list of tasks; sweep a task's setting as "
                            "'task.mass2: [1, 2]'");
    if (strcmp(axis->key, "budget") == 0)
        return su_node_fail(error, axis, "sweep 'budget.steps' or 'budget.episodes'");
    if (strcmp(axis->key, "conditions") == 0 || strcmp(axis->key, "conditions.randomize") == 0)
        return su_node_fail(error, axis, "sweep one condition, such as 'conditions.delay'");
    const char *unit = su_after_prefix(axis->key, "budget.");
    if (unit && su_index_of(unit, su_budget_keys) < 0)
        return su_node_fail(error, axis, "a budget is in 'steps' or in 'episodes'");
    if (su_index_of(axis->key, fixed) >= 0)
        return su_node_fail(error, axis, "it cannot be swept");
    return su_node_expect(axis, SU_NODE_LIST, error) &&
           (axis->count > 0 || su_node_fail(error, axis, "a sweep needs at least one value"));
}

static bool check_axes(const su_node *sweep, su_error *error) {
    const su_node *second_unit = su_node_get(sweep, "budget.episodes");
    if (second_unit && su_node_get(sweep, "budget.steps"))
        return su_node_fail(error, second_unit, "a budget is in steps or in episodes, not both");
    int tasks = 0;
    for (const su_node *axis = sweep->items; axis && axis < sweep->items + sweep->count; axis++) {
        if (!check_axis(axis, error))
            return false;
        tasks += su_chooses_task(axis->key);
        if (tasks > 1)
            return su_node_fail(error, axis, "another key of the sweep already chooses the task");
    }
    return true;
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
    if (!check_axes(sweep, error))
        return false;
    return same_keys(sweep, sweep_of(first_grid)) ||
           su_node_fail(error, grid, "the grids of a list must sweep the same keys, in one order");
}

// Checks the entry's form, and adds its cells to `total`.
static bool count_cells(size_t *total, const su_node *entry, su_error *error) {
    su_node unnamed = *entry;
    unnamed.key = "experiments";
    if (!su_config_check_name(entry->key, &unnamed, error))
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

// The last key varies fastest.
static bool choose_values(su_node *cell, su_arena *arena, size_t index, su_error *error) {
    const su_node *sweep = sweep_of(cell);
    for (size_t i = sweep->count; i-- > 0;) {
        const su_node *axis = &sweep->items[i];
        if (!su_config_choose(arena, cell, axis->key, &axis->items[index % axis->count], error))
            return false;
        index /= axis->count;
    }
    return true;
}

static bool add_cell(su_study_builder *builder, const char *group, const su_node *grid,
                     size_t index, su_error *error) {
    su_study *study = builder->study;
    su_experiment *cell = &study->experiments[study->experiment_count++];
    cell->group = group;
    su_arena scratch = {0};
    su_node chosen = *grid;
    const bool read = choose_values(&chosen, &scratch, index, error) &&
                      su_config_read_cell(cell, builder, &chosen, error);
    su_arena_free(&scratch);
    // The line at fault may serve many cells.
    if (!read && cell->algorithm && su_node_get(sweep_of(grid), "algorithm"))
        snprintf(strchr(error->message, 0), sizeof error->message - strlen(error->message),
                 " (for %s)", cell->algorithm->name);
    if (!read)
        return false;
    builder->total_runs +=
        cell->runs + (cell->tuning ? su_halving_total_runs(cell->tuning->trial_count) : 0);
    return builder->total_runs <= SU_MAX_STUDY_RUNS ||
           su_node_fail(error, grid, "past the limit of %d runs in one study", SU_MAX_STUDY_RUNS);
}

// Reads the cell again, under its name, if any override is meant for it alone.
static bool override_cell(su_study_builder *builder, su_experiment *cell, const su_node *grid,
                          size_t index, su_error *error) {
    su_arena scratch = {0};
    su_node chosen = *grid;
    bool sound = true, changed = false;
    for (su_override *o = builder->overrides;
         sound && o < builder->overrides + builder->override_count; o++) {
        const char *key =
            o->applied ? NULL : su_after_prefix(o->path + strlen("experiments."), cell->name);
        if (!key || *key++ != '.')
            continue;
        if (su_pair_find(cell->swept, cell->swept_count, su_chooses_task(key) ? "task" : key))
            sound = su_node_fail(error, o->value, "the cell is named after that setting");
        sound = sound && (changed || choose_values(&chosen, &scratch, index, error)) &&
                su_config_choose(&scratch, &chosen, key, o->value, error);
        changed = o->applied = true;
    }
    if (sound && changed) {
        su_cell_destroy(cell);
        *cell = (su_experiment){.name = cell->name,
                                .group = cell->group,
                                .method = cell->method,
                                .swept = cell->swept,
                                .swept_count = cell->swept_count};
        sound = su_config_read_cell(cell, builder, &chosen, error);
    }
    su_arena_free(&scratch);
    return sound;
}

static bool claim_names(su_study_builder *builder, const su_experiment *cells, size_t count,
                        const su_node *grid, su_error *error) {
    for (const su_experiment *cell = cells; cell < cells + count; cell++) {
        if (json_object_get(builder->names, cell->name))
            return su_node_fail(error, cell->swept_count ? sweep_of(grid) : grid,
                                "the experiment '%s' comes twice", cell->name);
        if (json_object_set_new_nocheck(builder->names, cell->name, json_true()) != 0)
            return su_fail_memory(error);
    }
    return true;
}

static bool add_entry(su_study_builder *builder, const su_node *entry, su_error *error) {
    su_study *study = builder->study;
    const char *group = su_arena_string(&study->arena, entry->key);
    su_experiment *cells = study->experiments + study->experiment_count;
    for (size_t i = 0; i < grid_count(entry); i++)
        for (size_t cell = 0; cell < cell_count(sweep_of(grid_at(entry, i))); cell++)
            if (!add_cell(builder, group, grid_at(entry, i), cell, error))
                return false;
    if (!su_config_name_cells(cells, (size_t)(study->experiments + study->experiment_count - cells),
                              sweep_of(grid_at(entry, 0)), &study->arena, error))
        return false;
    for (size_t i = 0; i < grid_count(entry); i++) {
        const su_node *grid = grid_at(entry, i);
        const size_t count = cell_count(sweep_of(grid));
        for (size_t cell = 0; cell < count; cell++)
            if (!override_cell(builder, &cells[cell], grid, cell, error))
                return false;
        if (!claim_names(builder, cells, count, grid, error) ||
            !su_config_check_effects(builder, cells, count, grid, error))
            return false;
        cells += count;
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
    for (size_t i = 0; i < builder->override_count; i++)
        if (!builder->overrides[i].applied)
            return su_node_fail(error, builder->overrides[i].value,
                                "the config has no such cell; --dry-run lists them");
    return true;
}
