// Puts a value from `--set` or from a sweep into the tree before that is read, so it means what it
// would in the file. Each map on the way is copied, since an alias may share it.
#include <stdio.h>

#include "config/config_parts.h"
#include "core/suggest.h"

typedef struct {
    su_arena *arena;
    const su_node *value;
    su_error *error;
} edit;

// The node's own copy of its items, with room for one more.
static su_node *own_items(const edit *e, su_node *node) {
    su_node *items = SU_SCRATCH(e->arena, su_node, node->count + 1);
    if (!items) {
        su_fail_memory(e->error);
        return NULL;
    }
    for (size_t i = 0; i < node->count; i++)
        items[i] = node->items[i];
    node->items = items;
    return items;
}

// The entry under the first `length` bytes of `path`, ready to change. A new one is empty.
static su_node *own_entry(const edit *e, su_node *map, const char *path, size_t length) {
    if (map->kind == SU_NODE_EMPTY)
        map->kind = SU_NODE_MAP;
    if (!su_node_expect(map, SU_NODE_MAP, e->error))
        return NULL;
    char *key = SU_SCRATCH(e->arena, char, length + 1);
    su_node *items = own_items(e, map);
    if (!key || !items) {
        su_fail_memory(e->error);
        return NULL;
    }
    const su_node *entry = su_node_get(map, memcpy(key, path, length));
    if (entry)
        return items + (entry - items);
    items[map->count] = (su_node){.file = e->value->file, .line = e->value->line, .key = key};
    return &items[map->count++];
}

static su_node *own_key(const edit *e, su_node *map, const char *key) {
    return map ? own_entry(e, map, key, strlen(key)) : NULL;
}

static bool replace(su_node *entry, const su_node *value) {
    if (!entry)
        return false;
    const char *key = entry->key;
    *entry = *value;
    entry->key = key;
    return true;
}

// A key may itself hold dots, so the longest one that is there wins.
static size_t first_key_length(const su_node *map, const char *path) {
    size_t longest = strcspn(path, ".");
    for (size_t i = 0; map->kind == SU_NODE_MAP && i < map->count; i++) {
        const char *rest = su_after_prefix(path, map->items[i].key);
        if (rest && (*rest == '.' || !*rest) && (size_t)(rest - path) > longest)
            longest = (size_t)(rest - path);
    }
    return longest;
}

static bool set_path(const edit *e, su_node *map, const char *path) {
    const size_t length = first_key_length(map, path);
    su_node *entry = own_entry(e, map, path, length);
    return entry &&
           (path[length] ? set_path(e, entry, path + length + 1) : replace(entry, e->value));
}

// The cell keeps its name, and with it its random streams.
static bool narrow_sweep(const edit *e, su_node *grid, const char *key) {
    const su_node one = {
        .kind = SU_NODE_LIST, .file = e->value->file, .items = e->value, .count = 1};
    return replace(own_key(e, own_key(e, grid, "sweep"), key), &one);
}

// Takes out the entries that `is_unwanted` picks by their keys.
static bool drop_keys(const edit *e, su_node *map, bool (*is_unwanted)(const char *key)) {
    if (!map || map->kind != SU_NODE_MAP)
        return map != NULL;
    su_node *items = own_items(e, map);
    size_t kept = 0;
    for (size_t i = 0; items && i < map->count; i++)
        if (!is_unwanted(items[i].key))
            items[kept++] = items[i];
    map->count = kept;
    return items != NULL;
}

static bool is_budget(const char *key) {
    return strcmp(key, "budget") == 0 || su_after_prefix(key, "budget.");
}

static bool is_task_source(const char *key) {
    return su_index_of(key, su_task_source_keys) >= 0;
}

// `task: X` becomes `task: {name: X}`, and a new source takes the place of the old.
static bool set_in_task(const edit *e, su_node *grid, const char *key) {
    su_node *task = own_key(e, grid, "task");
    if (task && task->kind == SU_NODE_SCALAR) {
        const su_node name = *task;
        task->kind = SU_NODE_MAP;
        if (!replace(own_key(e, task, "name"), &name))
            return false;
    }
    return (!is_task_source(key) || drop_keys(e, task, is_task_source)) &&
           replace(own_key(e, task, key), e->value);
}

// The keys under `robustness` hold dots.
static bool set_value(const edit *e, su_node *grid, const char *path) {
    const char *of_task = su_after_prefix(path, "task."),
               *varied = su_after_prefix(path, "robustness.");
    if (of_task)
        return set_in_task(e, grid, of_task);
    if (varied)
        return replace(own_key(e, own_key(e, grid, "robustness"), varied), e->value);
    return (!is_budget(path) || drop_keys(e, grid, is_budget)) && set_path(e, grid, path);
}

bool su_config_choose(su_arena *arena, su_node *grid, const char *key, const su_node *value,
                      su_error *error) {
    const edit e = {arena, value, error};
    if (strcmp(key, "task") != 0)
        return set_value(&e, grid, key);
    // A swept task keeps the settings that stand beside the sweep.
    if (value->kind != SU_NODE_MAP)
        return set_in_task(&e, grid, "name");
    for (const su_node *item = value->items; item < value->items + value->count; item++)
        if (!set_in_task(&(edit){arena, item, error}, grid, item->key))
            return false;
    return true;
}

static bool set_in_grid(const edit *e, su_node *grid, const char *path) {
    const char *axis = su_after_prefix(path, "sweep.");
    if (axis)
        return replace(own_key(e, own_key(e, grid, "sweep"), axis), e->value);
    const su_node *sweep = su_node_get(grid, "sweep");
    const char *swept_as =
        strcmp(path, "task.name") == 0 && su_node_get(sweep, "task") ? "task" : path;
    if (su_node_get(sweep, swept_as))
        return narrow_sweep(e, grid, swept_as);
    // A new budget takes the place of one in the other unit, swept or not.
    return (!sweep || !is_budget(path) || drop_keys(e, own_key(e, grid, "sweep"), is_budget)) &&
           set_value(e, grid, path);
}

static bool set_in_entry(const edit *e, su_node *entry, const char *path) {
    if (entry->kind != SU_NODE_LIST)
        return set_in_grid(e, entry, path);
    su_node *grids = own_items(e, entry);
    for (size_t i = 0; grids && i < entry->count; i++)
        if (!set_in_grid(e, &grids[i], path))
            return false;
    return grids != NULL;
}

static bool set_in_every_entry(const edit *e, su_node *experiments, const char *path) {
    su_node *entries = own_items(e, experiments);
    for (size_t i = 0; entries && i < experiments->count; i++)
        if (!set_in_entry(e, &entries[i], path))
            return false;
    return entries != NULL;
}

static bool fail_unknown_entry(const edit *e, const su_node *experiments, const char *name) {
    su_suggestion suggestion = {.typed = name};
    for (size_t i = 0; i + 1 < experiments->count; i++) // the last is the one just made
        su_suggestion_offer(&suggestion, experiments->items[i].key);
    return su_node_fail(e->error, e->value, "the config has no experiment '%.64s'%s", name,
                        su_suggestion_hint(&suggestion).text);
}

static bool set_in_experiments(const edit *e, su_node *experiments, const char *path) {
    if (su_after_prefix(path, "*."))
        return set_in_every_entry(e, experiments, path + 2);
    const size_t length = first_key_length(experiments, path), count = experiments->count;
    su_node *entry = own_entry(e, experiments, path, length);
    if (!entry || !path[length])
        return replace(entry, e->value);
    return experiments->count > count ? fail_unknown_entry(e, experiments, entry->key)
                                      : set_in_entry(e, entry, path + length + 1);
}

static bool set_in_root(const edit *e, su_node *root, const char *path) {
    const char *rest = su_after_prefix(path, "experiments.");
    if (rest) {
        su_node *experiments = own_key(e, root, "experiments");
        return experiments && set_in_experiments(e, experiments, rest);
    }
    if (su_after_prefix(path, "templates"))
        return su_node_fail(e->error, e->value,
                            "aliases are already expanded; set 'experiments.NAME.KEY'");
    const size_t length = strcspn(path, ".");
    su_suggestion suggestion = {.typed = path};
    for (const char *const *key = su_top_level_keys; *key; key++) {
        if (strlen(*key) == length && su_after_prefix(path, *key))
            return set_path(e, root, path);
        su_suggestion_offer(&suggestion, *key);
    }
    if (suggestion.closest)
        return su_node_fail(e->error, e->value, "unknown key%s",
                            su_suggestion_hint(&suggestion).text);
    return su_node_fail(e->error, e->value,
                        "unknown key; a setting is 'experiments.NAME.KEY', and the name '*' "
                        "stands for all");
}

static bool check_path(const char *path, size_t length, const char *origin, su_error *error) {
    int depth = 0;
    for (size_t i = 0; i < length; i++)
        depth += path[i] == '.';
    if (length == 0 || !path[length] || path[0] == '.' || path[length - 1] == '.')
        return su_fail(error, SU_INVALID, "%s: expected KEY=VALUE, such as runs=20", origin);
    if (!su_is_utf8(path))
        return su_fail(error, SU_INVALID, "%s: expected text in UTF-8", origin);
    return depth < SU_MAX_YAML_DEPTH ||
           su_fail(error, SU_INVALID, "%s: nested deeper than the limit of %d levels", origin,
                   SU_MAX_YAML_DEPTH);
}

// The first '=' outside brackets, since a cell's name holds some.
static size_t key_length(const char *override) {
    const char *equals = strchr(override, '='), *open = strchr(override, '[');
    const char *close = equals && open && open < equals ? strstr(equals, "].") : NULL;
    return close ? (size_t)(close - override) + strcspn(close, "=") : strcspn(override, "=");
}

bool su_override_read(su_override *override, su_arena *arena, const char *text, su_error *error) {
    enum { ORIGIN_BYTES = 200 };
    char *origin = SU_SCRATCH(arena, char, ORIGIN_BYTES), *path = su_arena_string(arena, text);
    if (arena->failed)
        return su_fail_memory(error);
    snprintf(origin, ORIGIN_BYTES, "--set %s", text);
    const size_t length = key_length(path);
    if (!check_path(path, length, origin, error))
        return false;
    path[length] = '\0';
    *override =
        (su_override){path, su_yaml_parse_value(arena, path + length + 1, origin, error), false};
    return override->value;
}

// "e[hidden=8].lr", unless an entry of its own has that name.
static bool names_a_cell(const su_node *experiments, const char *path) {
    const char *close = path ? strstr(path, "].") : NULL;
    for (size_t i = 0;
         close && experiments && experiments->kind == SU_NODE_MAP && i < experiments->count; i++) {
        const char *rest = su_after_prefix(path, experiments->items[i].key);
        if (rest && *rest == '.')
            return false;
    }
    return close;
}

bool su_override_apply(su_override *override, su_arena *arena, su_node *root, su_error *error) {
    if (names_a_cell(su_node_get(root, "experiments"),
                     su_after_prefix(override->path, "experiments.")))
        return true;
    override->applied = true;
    return set_in_root(&(edit){arena, override->value, error}, root, override->path);
}
