// The value of `task:`, which is a name, or a map of one source and any settings.
#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "config/config_parts.h"
#include "env/python.h"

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

// An environment's arguments have no declared types, so they are typed as YAML would type them.
static json_t *argument_json(const char *text) {
    double number;
    if (su_parse_real(&number, text))
        return strpbrk(text, ".eE") || fabs(number) > SU_MAX_SEED
                   ? json_real(number)
                   : json_integer((json_int_t)number);
    static const char *const switches[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < SU_COUNT_OF(switches); i++)
        if (su_same_name(text, switches[i]))
            return json_boolean(i % 2);
    return json_string(text);
}

static su_task *create_in_python(const char *kind, const su_node *source, const su_node *task,
                                 const char *config_path, su_error *error) {
    su_path folder;
    if (!su_config_path(&folder, ".", config_path, error))
        return NULL;
    json_t *map = task == source ? json_object() : su_node_json_with(task, argument_json);
    json_object_del(map, source->key ? source->key : "");
    char *arguments = json_dumps(map, JSON_COMPACT);
    su_task *made = NULL;
    if (arguments || su_fail_memory(error))
        made = su_task_create_python(kind, source->text, arguments, folder.text, error);
    free(arguments);
    json_decref(map);
    return made;
}

// As Gymnasium writes them: "Hopper-v5", "my_module:My-v0".
static bool is_environment_id(const char *name) {
    const char *version = strrchr(name, '-');
    return strchr(name, ':') ||
           (version && version[1] == 'v' && isdigit((unsigned char)version[2]));
}

static su_task *create(const su_node *source, const su_node *task, const char *config_path,
                       su_error *error) {
    su_path path;
    if (names_plugin(source))
        return su_config_path(&path, source->text, config_path, error)
                   ? su_task_load_plugin(path.text, error)
                   : NULL;
    if (task != source && strcmp(source->key, "name") != 0)
        return create_in_python(source->key, source, task, config_path, error);
    su_task *made = su_task_create(source->text, error);
    if (made || !config_path || !is_environment_id(source->text))
        return made;
    const su_error not_built_in = *error;
    made = create_in_python("gymnasium", source, task, config_path, error);
    if (!made && !error->setting[0])
        su_error_prefix(error, "%s\nAs a Gymnasium environment", not_built_in.message);
    return made;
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
    su_task *task = create(source, node, config_path, error);
    const su_node *blamed = task ? NULL : su_node_get(node, error->setting);
    if (!task)
        su_node_locate(error, blamed ? blamed : source);
    if (task && (task->type->spaces || read_settings(task, node, config_path, error)))
        return task;
    error->status = SU_INVALID;
    su_task_destroy(task);
    return NULL;
}

json_t *su_config_task_json(const su_task *task) {
    const su_pair source = su_task_source(task);
    json_t *map = su_settings_json(json_pack("{ss}", source.key, source.value),
                                   task->type->settings, task->settings);
    // An environment's argument without a value was never given.
    for (const su_setting *s = task->type->settings; task->type->spaces && s->name; s++)
        if (!su_setting_text(s, task->settings).text[0])
            json_object_del(map, s->name);
    return map;
}
