// The value of `task:`, which is a name, or a map of one source and any settings.
#include <stdio.h>

#include "config/config_parts.h"

const char *const su_task_source_keys[] = {"name", "plugin", "gymnasium", "envpool", NULL};

bool su_config_path(su_path *joined, const char *path, const char *config_path, su_error *error) {
    if (!config_path)
        return su_fail(error, SU_INVALID, "only a config that has a path may load a file or code");
    const char *slash = path[0] == '/' ? NULL : strrchr(config_path, '/');
    return snprintf(joined->text, sizeof joined->text, "%.*s%s",
                    slash ? (int)(slash + 1 - config_path) : 0, config_path,
                    path) < (int)sizeof joined->text ||
           su_fail(error, SU_INVALID, "the path is too long");
}

// The node that says which task it is.
static const su_node *find_source(const su_node *task, su_error *error) {
    if (task->kind != SU_NODE_MAP)
        return task;
    const su_node *source = NULL;
    for (const su_node *item = task->items; item < task->items + task->count; item++) {
        if (su_index_of(item->key, su_task_source_keys) < 0)
            continue;
        if (source) {
            su_node_fail(error, task, "give either '%s' or '%s', not both", source->key, item->key);
            return NULL;
        }
        source = item;
    }
    if (!source)
        su_config_fail_missing(task, "name", error);
    return source;
}

static bool names_plugin(const su_node *source) {
    const char *extension = strrchr(source->text, '.');
    return (source->key && strcmp(source->key, "plugin") == 0) ||
           (extension && (strcmp(extension, ".so") == 0 || strcmp(extension, ".dylib") == 0));
}

static su_task *create(const su_node *source, const char *config_path, su_error *error) {
    su_path path;
    if (!names_plugin(source))
        return su_task_create(source->text, error);
    return su_config_path(&path, source->text, config_path, error)
               ? su_task_load_plugin(path.text, error)
               : NULL;
}

static bool read_settings(su_task *task, const su_node *map, const char *config_path,
                          su_error *error) {
    for (size_t i = 0; map->kind == SU_NODE_MAP && i < map->count; i++) {
        const su_node *node = &map->items[i];
        if (su_index_of(node->key, su_task_source_keys) >= 0)
            continue;
        const su_setting *table = task->type->settings,
                         *setting = su_setting_find(table, node->key, NULL);
        if (!setting)
            return su_node_fail(error, node, "not a setting of %s%s", task->type->name,
                                su_setting_advice(table, su_task_source_keys, node->key).text);
        if (!su_node_setting(task->settings, setting, node, error))
            return false;
    }
    su_path folder;
    return !config_path ||
           (su_config_path(&folder, ".", config_path, error) &&
            su_task_find_files(task, folder.text, error)) ||
           su_node_fail_within(error, map);
}

su_task *su_config_read_task(const su_node *node, const char *config_path, su_error *error) {
    const su_node *source = find_source(node, error);
    if (!source || !su_node_expect(source, SU_NODE_SCALAR, error))
        return NULL;
    su_task *task = create(source, config_path, error);
    if (!task)
        su_node_locate(error, source);
    if (task && read_settings(task, node, config_path, error))
        return task;
    error->status = SU_INVALID;
    su_task_destroy(task);
    return NULL;
}

json_t *su_config_task_json(const su_task *task) {
    const su_pair source = su_task_source(task);
    return su_settings_json(json_pack("{ss}", source.key, source.value), task->type->settings,
                            task->settings);
}
