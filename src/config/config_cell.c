// Reads one experiment: its task, algorithm, settings, budget and runs. A swept value wins over
// one that stands beside the sweep.
#include <limits.h>
#include <stdio.h>

#include "config/config_parts.h"
#include "core/suggest.h"
#include "env/plugin.h"

const char *const su_budget_keys[] = {"steps", "episodes", NULL};

// Every other key of an experiment is a setting of its algorithm.
static const char *const own_keys[] = {"task", "algorithm", "budget", "runs", "sweep", NULL};
static const char *const task_source_keys[] = {"name", "plugin", NULL};

static int index_of(const char *key, const char *const *keys) {
    for (int i = 0; keys[i]; i++)
        if (strcmp(key, keys[i]) == 0)
            return i;
    return -1;
}

static const su_node *value_of(const su_node *grid, const su_node *chosen, const char *key) {
    const su_node *swept = su_node_get(chosen, key);
    return swept ? swept : su_node_get(grid, key);
}

static bool fail_missing(const su_node *map, const char *key, su_error *error) {
    for (size_t i = 0; i < map->count; i++) {
        su_suggestion suggestion = {.typed = map->items[i].key};
        su_suggestion_offer(&suggestion, key);
        if (suggestion.closest)
            return su_node_fail(error, &map->items[i], "unknown key%s",
                                su_suggestion_hint(&suggestion).text);
    }
    return su_node_fail(error, map, "'%s' is missing", key);
}

static su_suggestion suggest(const char *typed, const su_setting *table, const char *const *keys) {
    su_suggestion suggestion = {.typed = typed};
    for (; table->name; table++)
        su_suggestion_offer(&suggestion, table->name);
    for (; *keys; keys++)
        su_suggestion_offer(&suggestion, *keys);
    return suggestion;
}

// A relative path starts at the config's folder.
static su_task *load_plugin(const char *plugin, const char *config_path, su_error *error) {
    if (!config_path) {
        su_fail(error, SU_INVALID, "only a config that has a path may load a plug-in");
        return NULL;
    }
    const char *slash = plugin[0] == '/' ? NULL : strrchr(config_path, '/');
    char joined[PATH_MAX];
    if (snprintf(joined, sizeof joined, "%.*s%s", slash ? (int)(slash + 1 - config_path) : 0,
                 config_path, plugin) >= (int)sizeof joined) {
        su_fail(error, SU_INVALID, "the path is too long");
        return NULL;
    }
    return su_task_load_plugin(joined, error);
}

static bool names_plugin(const su_node *source) {
    const char *extension = strrchr(source->text, '.');
    return strcmp(source->key, "plugin") == 0 || (extension && strcmp(extension, ".so") == 0);
}

// The node that says which task it is.
static const su_node *task_source(const su_node *grid, const su_node *chosen, su_error *error) {
    const su_node *task = value_of(grid, chosen, "task");
    if (!task)
        fail_missing(grid, "task", error);
    if (!task || task->kind != SU_NODE_MAP)
        return task;
    const su_node *name = su_node_get(task, "name"), *plugin = su_node_get(task, "plugin");
    if (!name != !plugin)
        return name ? name : plugin;
    if (name)
        su_node_fail(error, task, "give either 'name' or 'plugin', not both");
    else
        fail_missing(task, "name", error);
    return NULL;
}

static bool set_on_task(su_task *task, const char *key, const su_node *value, su_error *error) {
    const su_setting *setting = su_setting_find(task->type->settings, key, NULL);
    if (setting)
        return su_node_setting(task->settings, setting, value, error);
    const su_suggestion suggestion = suggest(key, task->type->settings, task_source_keys);
    return su_node_fail(error, value, "not a setting of %s%s", task->type->name,
                        su_suggestion_advice(&suggestion).text);
}

static bool read_task(su_experiment *cell, const char *config_path, const su_node *grid,
                      const su_node *chosen, su_error *error) {
    const su_node *source = task_source(grid, chosen, error);
    if (!source || !su_node_expect(source, SU_NODE_SCALAR, error))
        return false;
    cell->task = names_plugin(source) ? load_plugin(source->text, config_path, error)
                                      : su_task_create(source->text, error);
    if (!cell->task) {
        if (error)
            error->status = SU_INVALID;
        return su_node_fail_within(error, source);
    }
    const su_node *map = su_node_get(grid, "task");
    for (size_t i = 0; map && map->kind == SU_NODE_MAP && i < map->count; i++)
        if (index_of(map->items[i].key, task_source_keys) < 0 &&
            !set_on_task(cell->task, map->items[i].key, &map->items[i], error))
            return false;
    return true;
}

static bool read_algorithm(su_experiment *cell, su_arena *arena, const su_node *grid,
                           const su_node *chosen, su_error *error) {
    const su_node *name = value_of(grid, chosen, "algorithm");
    if (!name)
        return fail_missing(grid, "algorithm", error);
    if (!su_node_expect(name, SU_NODE_SCALAR, error))
        return false;
    const su_algorithm *algorithm = su_algorithm_find(name->text, error);
    if (!algorithm)
        return su_node_fail_within(error, name);
    cell->algorithm = algorithm;
    cell->settings = su_settings_create(arena, algorithm->settings, algorithm->settings_size);
    return cell->settings || su_fail_memory(error);
}

// A key in the wrong place is as likely as a misspelt one.
static bool fail_unknown_setting(const su_experiment *cell, const su_node *node, bool is_swept,
                                 su_error *error) {
    const char *dot = strrchr(node->key, '.'), *key = dot ? dot + 1 : node->key;
    const char *owner = index_of(key, su_budget_keys) >= 0                       ? "budget"
                        : su_setting_find(cell->task->type->settings, key, NULL) ? "task"
                                                                                 : NULL;
    if (owner && is_swept)
        return su_node_fail(error, node, "a setting of the %s; write '%s.%s'", owner, owner, key);
    if (owner)
        return su_node_fail(error, node, "a setting of the %s; put it inside '%s'", owner, owner);
    if (strcmp(key, "seed") == 0)
        return su_node_fail(error, node,
                            "a study has one seed, at the top level; each of an experiment's "
                            "'runs' draws its own stream from it");
    const su_suggestion suggestion = suggest(node->key, cell->algorithm->settings, own_keys);
    return su_node_fail(error, node, "not a setting of %s%s", cell->algorithm->name,
                        su_suggestion_advice(&suggestion).text);
}

static bool set_on_algorithm(su_experiment *cell, const su_node *value, bool is_swept,
                             su_error *error) {
    const su_setting *setting = su_setting_find(cell->algorithm->settings, value->key, NULL);
    return setting ? su_node_setting(cell->settings, setting, value, error)
                   : fail_unknown_setting(cell, value, is_swept, error);
}

static bool set_budget(su_budget *budget, const char *unit, const su_node *amount,
                       su_error *error) {
    const int index = index_of(unit, su_budget_keys);
    if (index < 0)
        return su_node_fail(error, amount, "a budget is in 'steps' or in 'episodes'");
    budget->unit = (su_budget_unit)index;
    return su_node_count(&budget->amount, amount, 1, SU_MAX_BUDGET, error);
}

static bool read_budget(su_budget *budget, const su_node *node, su_error *error) {
    if (node->kind != SU_NODE_MAP || node->count != 1)
        return su_node_fail(error, node,
                            "expected one unit and amount, such as {steps: 1e6} or "
                            "{episodes: 1000}");
    return su_node_check_keys(node, su_budget_keys, error) &&
           set_budget(budget, node->items->key, node->items, error);
}

static bool read_runs(su_experiment *cell, const su_node *node, su_error *error) {
    int64_t runs;
    if (!su_node_count(&runs, node, 1, SU_MAX_STUDY_RUNS, error))
        return false;
    cell->runs = (int)runs;
    return true;
}

static bool read_value(su_experiment *cell, const su_node *node, bool is_swept, su_error *error) {
    const char *task_key = is_swept ? su_after_prefix(node->key, "task.") : NULL;
    const char *unit = is_swept ? su_after_prefix(node->key, "budget.") : NULL;
    if (task_key)
        return set_on_task(cell->task, task_key, node, error);
    if (unit)
        return set_budget(&cell->budget, unit, node, error);
    if (strcmp(node->key, "budget") == 0)
        return read_budget(&cell->budget, node, error);
    if (strcmp(node->key, "runs") == 0)
        return read_runs(cell, node, error);
    return index_of(node->key, own_keys) >= 0 || set_on_algorithm(cell, node, is_swept, error);
}

// Points at the setting that the algorithm blames, if the config gives it.
static bool check_cell(const su_experiment *cell, const su_node *grid, const su_node *chosen,
                       su_error *error) {
    su_error problem;
    if (su_algorithm_check(cell->algorithm, cell->settings, cell->task, &problem))
        return true;
    const su_node *blamed = value_of(grid, chosen, problem.setting);
    return blamed ? su_node_fail(error, blamed, "%s", su_error_cause(&problem))
                  : su_node_fail(error, grid, "%s", problem.message);
}

bool su_config_read_cell(su_experiment *cell, const su_study_builder *builder, const su_node *grid,
                         const su_node *chosen, su_error *error) {
    const su_node *second_unit = su_node_get(chosen, "budget.episodes");
    if (second_unit && su_node_get(chosen, "budget.steps"))
        return su_node_fail(error, second_unit, "a budget is in steps or in episodes, not both");
    cell->runs = builder->default_runs;
    cell->budget.amount = 0;
    if (!read_task(cell, builder->path, grid, chosen, error) ||
        !read_algorithm(cell, &builder->study->arena, grid, chosen, error))
        return false;
    for (size_t i = 0; i < grid->count; i++)
        if (!read_value(cell, &grid->items[i], false, error))
            return false;
    for (size_t i = 0; i < chosen->count; i++)
        if (!read_value(cell, &chosen->items[i], true, error))
            return false;
    if (cell->budget.amount == 0)
        cell->budget = su_default_budget(cell->algorithm, cell->settings, cell->task);
    return check_cell(cell, grid, chosen, error);
}
