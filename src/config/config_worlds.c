// The worlds that an experiment meets: its task under the conditions of training, under those of
// the test, and with each value of `robustness`.
#include <stdio.h>

#include "config/config_parts.h"

enum { MOST_VARIATIONS = 1000 };

// A value as su_task_change reads it, "0.5" or "[0, 2]", with its numbers in one spelling.
static bool append_value(su_text *text, const su_node *node, su_error *error) {
    const bool is_list = node->kind == SU_NODE_LIST;
    su_text_printf(text, "%s", is_list ? "[" : "");
    for (size_t i = 0; i < (is_list ? node->count : 1); i++) {
        const su_node *item = is_list ? &node->items[i] : node;
        double number;
        if (!su_node_expect(item, SU_NODE_SCALAR, error))
            return false;
        const bool is_number = su_parse_real(&number, item->text);
        if (is_number && !su_node_real(&number, item, error))
            return false;
        su_text_printf(text, "%s%s", i ? ", " : "",
                       is_number ? su_real_text(number).text : item->text);
    }
    su_text_printf(text, "%s", is_list ? "]" : "");
    return !text->failed || su_fail_memory(error);
}

static bool change(su_task *task, su_text *value, const char *key, const su_node *node,
                   su_error *error) {
    su_error problem;
    return append_value(value, node, error) &&
           (su_task_change(task, key, value->bytes, &problem) ||
            su_node_fail(error, node, "%s", su_error_cause(&problem)));
}

static bool apply_conditions(su_task *task, const char *prefix, const su_node *map,
                             su_error *error) {
    if (!map)
        return true;
    bool applied = su_node_expect(map, SU_NODE_MAP, error);
    for (const su_node *node = map->items; applied && node < map->items + map->count; node++) {
        su_line_of_text key;
        snprintf(key.text, sizeof key.text, "%s.%s", prefix, node->key);
        su_text value = {0};
        applied = strcmp(key.text, "conditions.randomize") == 0
                      ? apply_conditions(task, key.text, node, error)
                      : change(task, &value, key.text, node, error);
        su_text_free(&value);
    }
    return applied;
}

static bool fail_on_history(const su_node *node, su_error *error) {
    return su_node_fail(
        error, node, "a history is part of the policy; give it under an experiment's 'conditions'");
}

static bool check_varied_key(const su_task *task, const su_node *axis, su_error *error) {
    if (strcmp(axis->key, "conditions.history") == 0)
        return fail_on_history(axis, error);
    const char *name = su_after_prefix(axis->key, "task.");
    if (!name && !su_after_prefix(axis->key, "conditions."))
        return su_node_fail(error, axis,
                            "expected a key such as 'task.mass' or 'conditions.delay'");
    const su_setting *setting = name ? su_setting_find(task->type->settings, name, NULL) : NULL;
    if (setting && setting->in_test)
        return su_node_fail(error, axis, "it shapes training alone; vary 'task.%s'",
                            setting->in_test);
    if (setting && setting->role == SU_TRAINING_ONLY)
        return su_node_fail(error, axis, "it shapes training alone, so no test would change");
    return su_node_expect(axis, SU_NODE_LIST, error) &&
           (axis->count > 0 || su_node_fail(error, axis, "expected at least one value"));
}

static bool add_variation(su_experiment *cell, su_variation *all, su_arena *arena,
                          const su_node *node, su_error *error) {
    su_task *tried = su_task_copy(cell->test_task, error);
    su_text value = {0};
    bool added = tried && change(tried, &value, node->key, node, error);
    for (size_t i = 0; added && i < cell->robustness_count; i++)
        if (strcmp(all[i].setting, node->key) == 0 && strcmp(all[i].value, value.bytes) == 0)
            added = su_node_fail(error, node, "the value %.64s comes twice", value.bytes);
    if (added)
        all[cell->robustness_count++] =
            (su_variation){su_arena_string(arena, node->key), su_arena_string(arena, value.bytes)};
    su_text_free(&value);
    su_task_destroy(tried);
    return added && (!arena->failed || su_fail_memory(error));
}

static bool read_robustness(su_experiment *cell, su_arena *arena, const su_node *map,
                            su_error *error) {
    if (!su_node_expect(map, SU_NODE_MAP, error))
        return false;
    size_t total = 0;
    for (size_t i = 0; i < map->count; i++) {
        if (!check_varied_key(cell->test_task, &map->items[i], error))
            return false;
        total += map->items[i].count;
    }
    if (total > MOST_VARIATIONS)
        return su_node_fail(error, map, "past the limit of %d values", MOST_VARIATIONS);
    su_variation *all = SU_SCRATCH(arena, su_variation, total);
    cell->robustness = all;
    for (const su_node *axis = map->items; all && axis < map->items + map->count; axis++)
        for (size_t i = 0; i < axis->count; i++) {
            su_node value = axis->items[i];
            value.key = axis->key;
            if (!add_variation(cell, all, arena, &value, error))
                return false;
        }
    return all || su_fail_memory(error);
}

bool su_config_read_worlds(su_experiment *cell, const su_study_builder *builder,
                           const su_node *grid, su_error *error) {
    const su_node *task = su_node_get(grid, "task"), *conditions = su_node_get(grid, "conditions");
    const su_node *tested = builder->test_conditions, *robustness = su_node_get(grid, "robustness");
    if (!task)
        return su_config_fail_missing(grid, "task", error);
    if (su_node_get(tested, "history"))
        return fail_on_history(su_node_get(tested, "history"), error);
    cell->task = su_config_read_task(task, builder->path, error);
    if (!cell->task || !apply_conditions(cell->task, "conditions", conditions, error))
        return false;
    cell->test_task = conditions || tested ? su_task_copy_plain(cell->task, error) : cell->task;
    if (!cell->test_task || !apply_conditions(cell->test_task, "conditions", tested, error))
        return false;
    // The same for every experiment, but for the history.
    su_study *study = builder->study;
    if (tested && !study->test.conditions) {
        su_conditions shared = cell->test_task->conditions;
        shared.history = 1;
        study->test.conditions =
            su_conditions_pairs(&study->test.condition_count, &study->arena, &shared);
    }
    return !robustness || read_robustness(cell, &study->arena, robustness, error);
}

su_task *su_config_task(const char *task, const char *conditions, su_error *error) {
    su_arena tree = {0};
    const su_node *node = su_yaml_parse_value(&tree, task, "task", error), *map = NULL;
    if (node && conditions)
        map = su_yaml_parse_value(&tree, conditions, "conditions", error);
    su_task *made = node && (map || !conditions) ? su_config_read_task(node, "", error) : NULL;
    if (made && !apply_conditions(made, "conditions", map, error)) {
        su_task_destroy(made);
        made = NULL;
    }
    su_arena_free(&tree);
    return made;
}
