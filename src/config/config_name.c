// Names the cells of a sweep. A name keys random streams, so it follows from values as they were
// understood, and not from how or in what order they were written.
#include <ctype.h>
#include <stdlib.h>

#include "config/config_parts.h"

static const char *setting_value(su_arena *arena, const su_setting *table, const void *values,
                                 const char *key) {
    return su_arena_string(arena, su_setting_text(su_setting_find(table, key, NULL), values).text);
}

// A condition that is off is not among the task's.
static const char *condition_value(su_arena *arena, const su_task *task, const char *key) {
    size_t count = 0;
    const su_pair *conditions = su_task_conditions(&count, arena, task);
    const char *value = conditions ? su_pair_find(conditions, count, key) : NULL;
    const su_setting *setting = su_setting_find(su_condition_settings, key, NULL);
    return value ? value : setting ? setting->initial : "none";
}

static const char *swept_value(su_arena *arena, const su_experiment *cell, const char *key) {
    if (strcmp(key, "algorithm") == 0)
        return cell->algorithm->name;
    if (strcmp(key, "runs") == 0)
        return su_arena_string(arena, su_real_text(cell->runs).text);
    if (su_after_prefix(key, "budget."))
        return su_arena_string(arena, su_real_text((double)cell->budget.amount).text);
    if (su_after_prefix(key, "conditions."))
        return condition_value(arena, cell->task, key + strlen("conditions."));
    const char *task_key = su_after_prefix(key, "task.");
    return task_key
               ? setting_value(arena, cell->task->type->settings, cell->task->settings, task_key)
               : setting_value(arena, cell->algorithm->settings, cell->settings, key);
}

// Plug-ins that give their tasks one name go by their files, from the folder that they share.
static const char *task_label(const su_experiment *cells, size_t count, const su_task *task) {
    const char *path = task->plugin;
    size_t shared = SIZE_MAX;
    for (size_t i = 0; path && i < count; i++) {
        const char *other = cells[i].task->plugin;
        if (!other || strcmp(other, path) == 0 ||
            strcmp(cells[i].task->type->name, task->type->name) != 0)
            continue;
        size_t length = 0;
        while (length < shared && other[length] == path[length])
            length++;
        shared = length;
    }
    if (shared == SIZE_MAX)
        return task->type->name;
    while (path[shared - 1] != '/')
        shared--;
    return path + shared;
}

static int place_in_name(const char *key) {
    static const char *const leading[] = {"task", "algorithm", "hidden", NULL};
    const int place = su_index_of(key, leading);
    return place < 0 ? (int)SU_COUNT_OF(leading) : place;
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
        if (value[0] != '[' || !strchr("[] ", *c))
            su_text_append(name, value[0] == '[' && *c == ',' ? "x" : c, 1);
}

const char *su_cell_name(su_arena *arena, const su_experiment *cell, const char *without) {
    su_pair shown[SU_MAX_SWEPT_KEYS];
    size_t count = 0;
    for (size_t i = 0; i < cell->swept_count; i++)
        if (!without || strcmp(cell->swept[i].key, without) != 0)
            shown[count++] = cell->swept[i];
    qsort(shown, count, sizeof *shown, compare_keys);
    su_text name = {0};
    su_text_printf(&name, "%s", cell->group);
    for (size_t i = 0; i < count; i++) {
        su_text_printf(&name, "%c%s=", i ? ',' : '[', shown[i].key);
        append_compact(&name, shown[i].value);
    }
    su_text_printf(&name, "%s", count ? "]" : "");
    arena->failed |= name.failed;
    const char *kept = name.failed ? NULL : su_arena_string(arena, name.bytes);
    su_text_free(&name);
    return kept;
}

bool su_config_name_cells(su_experiment *cells, size_t count, const su_node *sweep, su_arena *arena,
                          su_error *error) {
    const char *keys[SU_MAX_SWEPT_KEYS];
    for (size_t k = 0; k < sweep->count; k++)
        keys[k] = su_chooses_task(sweep->items[k].key)
                      ? "task"
                      : su_arena_string(arena, sweep->items[k].key);
    for (su_experiment *cell = cells; cell < cells + count && !arena->failed; cell++) {
        su_pair *swept = SU_SCRATCH(arena, su_pair, sweep->count);
        for (size_t k = 0; swept && k < sweep->count; k++)
            swept[k] = (su_pair){keys[k], strcmp(keys[k], "task") == 0
                                              ? task_label(cells, count, cell->task)
                                              : swept_value(arena, cell, keys[k])};
        if (arena->failed)
            break;
        cell->swept = swept;
        cell->swept_count = sweep->count;
        cell->name = su_cell_name(arena, cell, NULL);
        if (!cell->method)
            cell->method = su_cell_name(arena, cell, "task");
    }
    return !arena->failed || su_fail_memory(error);
}

bool su_config_check_name(const char *name, const su_node *place, su_error *error) {
    for (const char *c = name; *c; c++)
        if (iscntrl((unsigned char)*c))
            return su_node_fail(error, place, "a name must be one line of text");
    return (name[0] && strlen(name) <= SU_MAX_NAME_BYTES) ||
           su_node_fail(error, place, "a name must have from 1 to %d bytes", SU_MAX_NAME_BYTES);
}
