// Finds the settings that a config gives to no effect. A sweep over one would train the same
// method several times, and the report would weigh the gaps between its copies.
#include "config/config_parts.h"

typedef struct {
    const su_setting *setting; // NULL if the key is none of the cell's
    const void *values;
} place;

static place find(const su_experiment *cell, const char *key, bool of_task) {
    const su_setting *table = of_task ? cell->task->type->settings : cell->algorithm->settings;
    return (place){su_setting_find(table, key, NULL),
                   of_task ? cell->task->settings : cell->settings};
}

static bool has_effect(const su_experiment *cell, place p) {
    for (int i = 0;
         p.setting && cell->tuning && p.values == cell->settings && i < cell->tuning->trial_count;
         i++)
        if (su_setting_applies(p.setting, cell->tuning->trials[i].settings, cell->task))
            return true;
    return !p.setting || su_setting_applies(p.setting, p.values, cell->task);
}

static bool check_axis(const su_experiment *cells, size_t count, const su_node *axis,
                       su_error *error) {
    const char *task_key = su_after_prefix(axis->key, "task.");
    su_arena scratch = {0};
    json_t *idle = json_object(); // the cells where it has no effect, by their other values
    bool sound = true;
    for (const su_experiment *cell = cells; sound && cell < cells + count; cell++) {
        const place p = find(cell, task_key ? task_key : axis->key, task_key);
        const char *others = has_effect(cell, p) ? NULL : su_cell_name(&scratch, cell, axis->key);
        if (others && json_object_get(idle, others))
            sound = su_node_fail(error, axis,
                                 "sweeping it would change nothing in '%.200s': it applies only %s",
                                 others, p.setting->applies->words);
        else if (others)
            json_object_set(idle, others, json_true());
    }
    json_decref(idle);
    su_arena_free(&scratch);
    return sound;
}

// A resolved config spells out every default, and those earn no notice.
static bool is_default(place p, su_arena *arena) {
    void *defaults = su_arena_scratch(arena, 1, p.setting->offset + sizeof(su_line_of_text));
    return !defaults || (su_setting_parse(defaults, p.setting, p.setting->initial, NULL) &&
                         strcmp(su_setting_text(p.setting, defaults).text,
                                su_setting_text(p.setting, p.values).text) == 0);
}

static void note_if_idle(su_study_builder *builder, const su_experiment *cells, size_t count,
                         const su_node *node, bool of_task) {
    for (size_t i = 0; i < count; i++)
        if (has_effect(&cells[i], find(&cells[i], node->key, of_task)))
            return;
    const place p = find(cells, node->key, of_task);
    su_arena scratch = {0};
    if (!is_default(p, &scratch)) {
        su_error located;
        su_node_fail(&located, node, "it has no effect in '%.200s': it applies only %s",
                     cells->group, p.setting->applies->words);
        const char *notice = su_arena_string(&builder->study->arena, located.message);
        su_text_append(&builder->notices, &notice, sizeof notice);
    }
    su_arena_free(&scratch);
}

bool su_config_check_effects(su_study_builder *builder, const su_experiment *cells, size_t count,
                             const su_node *grid, su_error *error) {
    const su_node *sweep = su_node_get(grid, "sweep"), *task = su_node_get(grid, "task");
    for (size_t i = 0; sweep && i < sweep->count; i++)
        if (!check_axis(cells, count, &sweep->items[i], error))
            return false;
    if (builder->is_resolved)
        return true;
    for (size_t i = 0; i < grid->count; i++)
        note_if_idle(builder, cells, count, &grid->items[i], false);
    for (size_t i = 0; task && task->kind == SU_NODE_MAP && i < task->count; i++)
        note_if_idle(builder, cells, count, &task->items[i], true);
    return true;
}
