// Reads one experiment: its algorithm, settings, budget and runs, and what it starts from.
#include <stdlib.h>

#include "config/config_parts.h"
#include "core/suggest.h"

const char *const su_budget_keys[] = {"steps", "episodes", NULL};

// Every other key of an experiment is a setting of its algorithm.
static const char *const own_keys[] = {"task",       "algorithm",  "budget", "runs",
                                       "sweep",      "method",     "tune",   "start_from",
                                       "conditions", "robustness", NULL};

// These go into the resolved config as they stand.
static const char *const keys_kept_as_written[] = {"method", "conditions", "robustness", NULL};

// What other libraries call a budget of steps.
static const char *const budget_names[] = {"n_timesteps",   "total_timesteps", "timesteps",
                                           "num_timesteps", "total_steps",     NULL};

bool su_config_fail_missing(const su_node *map, const char *key, su_error *error) {
    for (size_t i = 0; i < map->count; i++) {
        su_suggestion suggestion = {.typed = map->items[i].key};
        su_suggestion_offer(&suggestion, key);
        if (suggestion.closest)
            return su_node_fail(error, &map->items[i], "unknown key%s",
                                su_suggestion_hint(&suggestion).text);
    }
    return su_node_fail(error, map, "'%s' is missing", key);
}

static bool read_algorithm(su_experiment *cell, su_arena *arena, const su_node *grid,
                           su_error *error) {
    const su_node *name = su_node_get(grid, "algorithm");
    if (!name)
        return su_config_fail_missing(grid, "algorithm", error);
    if (!su_node_expect(name, SU_NODE_SCALAR, error))
        return false;
    const su_algorithm *algorithm = su_algorithm_find(name->text, error);
    if (!algorithm)
        return su_node_fail_within(error, name);
    cell->algorithm = algorithm;
    cell->settings = su_settings_create(arena, algorithm->settings, algorithm->settings_size);
    return cell->settings || su_fail_memory(error);
}

// The policy's layers become the default, so that they need not be typed again.
static bool read_start(su_experiment *cell, const su_study_builder *builder, const su_node *node,
                       su_error *error) {
    su_path path;
    if (!su_node_expect(node, SU_NODE_SCALAR, error))
        return false;
    if (su_config_path(&path, node->text, builder->path, error))
        cell->start_from = su_policy_load(path.text, error);
    if (!cell->start_from) {
        error->status = SU_INVALID;
        return su_node_fail_within(error, node);
    }
    const su_shape *shape = &cell->start_from->shape;
    su_network_settings *network = cell->settings;
    *network = (su_network_settings){{.count = shape->depth - 1}, shape->activation};
    memcpy(network->hidden.width, shape->width + 1, (size_t)(shape->depth - 1) * sizeof(int));
    su_path absolute;
    if (!realpath(path.text, absolute.text))
        return su_fail_errno(error, "cannot find %s", path.text);
    cell->start_from_path = su_arena_string(&builder->study->arena, absolute.text);
    return cell->start_from_path || su_fail_memory(error);
}

// A key in the wrong place is as likely as a misspelt one.
static bool fail_unknown_setting(const su_experiment *cell, const su_node *grid,
                                 const su_node *node, su_error *error) {
    const char *dot = strrchr(node->key, '.'), *key = dot ? dot + 1 : node->key;
    const char *owner = su_index_of(key, su_budget_keys) >= 0                    ? "budget"
                        : su_setting_find(cell->task->type->settings, key, NULL) ? "task"
                                                                                 : NULL;
    if (owner && su_node_get(su_node_get(grid, "sweep"), node->key))
        return su_node_fail(error, node, "a setting of the %s; write '%s.%s'", owner, owner, key);
    if (owner)
        return su_node_fail(error, node, "a setting of the %s; put it inside '%s'", owner, owner);
    if (su_index_of(key, budget_names) >= 0)
        return su_node_fail(error, node, "here that is 'budget: {steps: N}'");
    if (strcmp(key, "seed") == 0)
        return su_node_fail(error, node,
                            "a study has one seed, at the top level; each of an experiment's "
                            "'runs' draws its own stream from it");
    return su_node_fail(error, node, "not a setting of %s%s", cell->algorithm->name,
                        su_setting_advice(cell->algorithm->settings, own_keys, node->key).text);
}

static bool read_settings(su_experiment *cell, const su_node *grid, su_error *error) {
    for (const su_node *node = grid->items; node < grid->items + grid->count; node++) {
        if (su_index_of(node->key, own_keys) >= 0)
            continue;
        const su_setting *setting = su_setting_find(cell->algorithm->settings, node->key, NULL);
        if (!setting)
            return fail_unknown_setting(cell, grid, node, error);
        if (!su_node_setting(cell->settings, setting, node, error))
            return false;
    }
    return true;
}

// Gives each setting that `map` lacks the value that runs had before it existed.
static void recall(void *values, const su_setting *table, const su_task *task, const su_node *map) {
    for (const su_setting *s = table; s->name; s++)
        if (s->earlier && !su_node_get(map, s->name))
            su_setting_parse(values, s, s->earlier, NULL);
    for (const su_setting *s = table; s->name; s++)
        if (s->earlier && !su_node_get(map, s->name) && !su_setting_applies(s, values, task))
            su_setting_parse(values, s, s->initial, NULL);
}

static bool read_budget(su_experiment *cell, const su_node *node, su_error *error) {
    if (!node) {
        cell->budget = su_default_budget(cell->algorithm, cell->settings, cell->task);
        return true;
    }
    if (node->kind != SU_NODE_MAP || node->count != 1)
        return su_node_fail(error, node,
                            "expected one unit and amount, such as {steps: 1e6} or "
                            "{episodes: 1000}");
    if (!su_node_check_keys(node, su_budget_keys, error))
        return false;
    cell->budget.unit = (su_budget_unit)su_index_of(node->items->key, su_budget_keys);
    return su_node_count(&cell->budget.amount, node->items, 1, SU_MAX_BUDGET, error);
}

static bool read_runs(su_experiment *cell, const su_node *node, su_error *error) {
    int64_t runs = cell->runs;
    if (node && !su_node_count(&runs, node, 1, SU_MAX_STUDY_RUNS, error))
        return false;
    cell->runs = (int)runs;
    return true;
}

static bool read_method(su_experiment *cell, su_arena *arena, const su_node *node,
                        su_error *error) {
    if (!node)
        return true;
    if (!su_node_expect(node, SU_NODE_SCALAR, error) ||
        !su_config_check_name(node->text, node, error))
        return false;
    cell->method = su_arena_string(arena, node->text);
    return cell->method || su_fail_memory(error);
}

static su_plan plan_of(const su_experiment *cell) {
    return (su_plan){.settings = cell->settings,
                     .task = cell->task,
                     .budget = cell->budget,
                     .start_from = cell->start_from};
}

// Points at the setting that the algorithm blames, if the config gives it.
static bool check_cell(const su_experiment *cell, const su_node *grid, su_error *error) {
    su_error problem;
    if (su_algorithm_accepts(cell->algorithm, plan_of(cell), &problem))
        return true;
    const su_node *blamed = su_node_get(grid, problem.setting);
    return blamed ? su_node_fail(error, blamed, "%s", su_error_cause(&problem))
                  : su_node_fail(error, grid, "%s", problem.message);
}

// A policy to start from has chosen the layers.
static bool is_given(const void *grid, const char *key) {
    return su_node_get(grid, key) ||
           (su_node_get(grid, "start_from") &&
            (strcmp(key, "hidden") == 0 || strcmp(key, "activation") == 0));
}

// All cells draw from one stream, so that a method meets the same trials on every task.
static bool read_tuning(su_experiment *cell, su_study *study, const su_node *grid,
                        su_error *error) {
    const su_node *section = su_node_get(grid, "tune"), *sweep = su_node_get(grid, "sweep");
    for (size_t i = 0; sweep && i < sweep->count; i++) {
        const su_node *both = su_node_get(su_node_get(section, "space"), sweep->items[i].key);
        if (both)
            return su_node_fail(error, both, "it is both swept and tuned");
    }
    const su_random root = su_random_seed(study->seed);
    cell->tuning = su_tuning_read(&study->arena, section, cell->algorithm, plan_of(cell), is_given,
                                  grid, su_random_split_by_name(&root, "trials"), error);
    return cell->tuning;
}

static bool keep_as_written(su_experiment *cell, const su_node *grid, su_error *error) {
    for (const char *const *key = keys_kept_as_written; *key; key++) {
        const su_node *node = su_node_get(grid, *key);
        if (node && !cell->as_written)
            cell->as_written = json_object();
        if (node && json_object_set_new(cell->as_written, *key, su_node_json(node)) != 0)
            return su_fail_memory(error);
    }
    return true;
}

bool su_config_read_cell(su_experiment *cell, const su_study_builder *builder, const su_node *grid,
                         su_error *error) {
    su_study *study = builder->study;
    const su_node *start = su_node_get(grid, "start_from");
    cell->runs = builder->default_runs;
    if (!su_config_read_worlds(cell, builder, grid, error) ||
        !read_algorithm(cell, &study->arena, grid, error) ||
        (start && !read_start(cell, builder, start, error)) || !read_settings(cell, grid, error))
        return false;
    if (builder->predates_test) {
        recall(cell->task->settings, cell->task->type->settings, cell->task,
               su_node_get(grid, "task"));
        recall(cell->settings, cell->algorithm->settings, cell->task, grid);
    }
    return read_budget(cell, su_node_get(grid, "budget"), error) &&
           read_runs(cell, su_node_get(grid, "runs"), error) &&
           read_method(cell, &study->arena, su_node_get(grid, "method"), error) &&
           (su_node_get(grid, "tune") ? read_tuning(cell, study, grid, error)
                                      : check_cell(cell, grid, error)) &&
           keep_as_written(cell, grid, error);
}

void su_cell_destroy(su_experiment *cell) {
    if (cell->test_task != cell->task)
        su_task_destroy(cell->test_task);
    su_task_destroy(cell->task);
    su_policy_destroy(cell->start_from);
    json_decref(cell->as_written);
}
