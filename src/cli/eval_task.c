#include "cli/eval_task.h"

#include <stdio.h>

#include "config/yaml.h"
#include "core/words.h"
#include "env/python.h"

enum { MAX_CHANGES = 10000 };

static bool is_from_python(const su_policy *policy) {
    const su_pair source = policy->source;
    return source.key && source.value &&
           (strcmp(source.key, "gymnasium") == 0 || strcmp(source.key, "envpool") == 0);
}

// A file is never reason enough to import a module, so an id that names one must be the user's.
static su_task *create_environment(const char *name, const su_policy *policy, su_error *error) {
    const char *kind = policy->source.key, *id = policy->source.value;
    if (name && strcmp(name, id) != 0)
        return su_task_create_python(kind, name, NULL, NULL, error);
    if (name || !strchr(id, ':'))
        return su_task_recreate_python(kind, id, policy->task_settings, policy->task_setting_count,
                                       error);
    su_fail(error, SU_INVALID,
            "the policy's task, '%.200s', would import a module; if you trust it, repeat that id "
            "with --task",
            id);
    return NULL;
}

static su_task *create_task(const su_arguments *arguments, const su_policy *policy,
                            su_error *error) {
    const char *name = su_argument(arguments, "task"), *plugin = su_argument(arguments, "plugin");
    if (name && plugin) {
        su_fail(error, SU_INVALID, "give either --task or --plugin, not both");
        return NULL;
    }
    if (plugin)
        return su_task_load_plugin(plugin, error);
    if (is_from_python(policy))
        return create_environment(name, policy, error);
    if (name)
        return su_task_create(name, error);
    su_task *task = policy->source.key ? NULL : su_task_create(policy->task, error);
    if (!task && (policy->source.key || error->status == SU_INVALID))
        su_fail(error, SU_INVALID,
                "the policy's task, '%.64s', is not built in; give its plug-in with --plugin PATH",
                policy->task);
    return task;
}

static bool change_task(su_task *task, su_pair change, su_arena *arena, su_error *error) {
    if (su_after_prefix(change.key, "conditions."))
        return su_task_change(task, change.key, change.value, error);
    const char *name = su_after_prefix(change.key, "task.");
    const su_setting *setting =
        su_setting_find(task->type->settings, name ? name : change.key, error);
    if (!setting)
        return false;
    // Evaluation draws held-out starts, which the settings for training would leave unchanged.
    if (setting->role == SU_TRAINING_ONLY && !setting->in_test)
        return su_fail(error, SU_INVALID, "only training episodes are changed by %s",
                       setting->name);
    const char *key =
        su_format(arena, "task.%s", setting->in_test ? setting->in_test : setting->name);
    return su_task_change(task, key, change.value, error);
}

// A single value, or a list of them, as su_task_change reads it.
static const char *value_text(const su_node *node, su_arena *arena, su_error *error) {
    if (node->kind != SU_NODE_LIST)
        return su_node_expect(node, SU_NODE_SCALAR, error) ? node->text : NULL;
    su_text list = {0};
    for (size_t i = 0; i < node->count; i++) {
        if (!su_node_expect(&node->items[i], SU_NODE_SCALAR, error)) {
            su_text_free(&list);
            return NULL;
        }
        su_text_printf(&list, "%s%s", i ? ", " : "", node->items[i].text);
    }
    return su_format(arena, "[%s]", su_keep_text(arena, &list));
}

// Parts KEY=TEXT at its first '='.
static bool split(su_pair *parts, const char *assignment, const char *origin, const char *example,
                  su_arena *arena, su_error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return su_fail(error, SU_INVALID, "%s: expected %s", origin, example);
    *parts =
        (su_pair){su_format(arena, "%.*s", (int)(equals - assignment), assignment), equals + 1};
    return true;
}

static bool apply_setting(su_task *task, const char *assignment, su_arena *arena, su_error *error) {
    const char *origin = su_format(arena, "--set %.90s", assignment);
    su_pair change;
    if (!split(&change, assignment, origin, "KEY=VALUE, such as max_steps=200", arena, error))
        return false;
    const su_node *node = su_yaml_parse_value(arena, change.value, origin, error);
    change.value = node ? value_text(node, arena, error) : NULL;
    return change.value &&
           (change_task(task, change, arena, error) || su_fail_within(error, "%s", origin));
}

su_task *su_eval_task(const su_arguments *arguments, const su_policy *policy, const char *path,
                      su_error *error) {
    size_t count;
    const char **assignments = su_argument_list(&count, arguments, "set");
    su_task *task = create_task(arguments, policy, error);
    bool ready = task && su_arena_check(arguments->arena, error) &&
                 su_policy_configure_task(policy, task, error);
    for (size_t i = 0; ready && i < count; i++)
        ready = apply_setting(task, assignments[i], arguments->arena, error);
    if (!ready) {
        su_task_destroy(task);
        return NULL;
    }
    if ((task->plugin || strcmp(task->type->name, policy->task) == 0) &&
        su_policy_is_of_another_build(policy, task))
        fprintf(stderr,
                "swingup: %s was trained on another build of its task, so its scores may differ "
                "from the study's\n",
                path);
    return task;
}

su_task *su_eval_variation(const su_task *task, su_pair change, su_arena *arena, su_error *error) {
    su_task *copy = su_task_copy(task, error);
    if (!copy || change_task(copy, change, arena, error))
        return copy;
    su_task_destroy(copy);
    su_error_prefix(error, "--robustness %.64s=%.64s", change.key, change.value);
    return NULL;
}

// The brackets around the values may be left out.
static bool add_changes(su_pair *changes, size_t *count, const char *assignment, su_arena *arena,
                        su_error *error) {
    const char *origin = su_format(arena, "--robustness %.90s", assignment);
    su_pair parts;
    if (!split(&parts, assignment, origin, "KEY=VALUES, such as conditions.delay=0,1,2", arena,
               error))
        return false;
    const su_node *list =
        su_yaml_parse_value(arena, su_format(arena, "[%s]", parts.value), origin, error);
    if (!list || !su_node_expect(list, SU_NODE_LIST, error))
        return false;
    if (list->count == 1 && list->items->kind == SU_NODE_LIST)
        list = list->items;
    if (list->count == 0 || *count + list->count > MAX_CHANGES)
        return su_fail(error, SU_INVALID, "%s: expected from 1 to %d values", origin, MAX_CHANGES);
    for (size_t i = 0; i < list->count; i++) {
        changes[*count] = (su_pair){parts.key, value_text(&list->items[i], arena, error)};
        if (!changes[(*count)++].value)
            return false;
    }
    return true;
}

bool su_eval_changes(su_pair **changes, size_t *count, const su_arguments *arguments,
                     su_error *error) {
    size_t given;
    const char **assignments = su_argument_list(&given, arguments, "robustness");
    *changes = SU_SCRATCH(arguments->arena, su_pair, MAX_CHANGES);
    *count = 0;
    bool read = su_arena_check(arguments->arena, error);
    for (size_t i = 0; read && i < given; i++)
        read = add_changes(*changes, count, assignments[i], arguments->arena, error);
    return read;
}

const char *su_eval_task_label(const su_task *task, su_arena *arena) {
    const su_task_type *type = task->type;
    su_text label = {0};
    su_text_printf(&label, "%s", type->name);
    const void *defaults = su_settings_create(arena, type->settings, type->settings_size);
    for (const su_setting *setting = type->settings; defaults && setting->name; setting++) {
        const su_line_of_text value = su_setting_text(setting, task->settings);
        if (setting->role != SU_TRAINING_ONLY && !setting->in_test &&
            strcmp(value.text, su_setting_text(setting, defaults).text) != 0)
            su_text_printf(&label, ", %s=%s", setting->name, value.text);
    }
    size_t count;
    const su_pair *conditions = su_task_conditions(&count, arena, task);
    for (size_t i = 0; conditions && i < count; i++)
        su_text_printf(&label, ", %s=%s", conditions[i].key, conditions[i].value);
    return su_keep_text(arena, &label);
}
