// Takes values out of the tree, with errors that say where they stood.
#include <math.h>
#include <string.h>

#include "config/yaml.h"
#include "core/suggest.h"

const su_node *su_node_get(const su_node *map, const char *key) {
    for (size_t i = 0; map && map->kind == SU_NODE_MAP && i < map->count; i++)
        if (strcmp(map->items[i].key, key) == 0)
            return &map->items[i];
    return NULL;
}

void su_node_locate(su_error *error, const su_node *node) {
    if (node->key)
        su_error_prefix(error, "%.120s", node->key);
    if (node->line)
        su_error_prefix(error, "%.500s:%d", node->file, node->line);
    else
        su_error_prefix(error, "%.500s", node->file);
}

bool su_node_expect(const su_node *node, su_node_kind kind, su_error *error) {
    static const char *const names[] = {"no value", "a single value", "a list",
                                        "a map of 'key: value'"};
    if (node->kind == kind)
        return true;
    if (node->kind == SU_NODE_SCALAR)
        return su_node_fail(error, node, "expected %s, got '%.64s'", names[kind], node->text);
    return su_node_fail(error, node, "expected %s, got %s", names[kind], names[node->kind]);
}

bool su_node_check_keys(const su_node *map, const char *const *known, su_error *error) {
    if (!su_node_expect(map, SU_NODE_MAP, error))
        return false;
    for (size_t i = 0; i < map->count; i++) {
        const su_node *entry = &map->items[i];
        const char *const *name = known;
        while (*name && strcmp(*name, entry->key) != 0)
            name++;
        if (*name)
            continue;
        su_suggestion suggestion = {.typed = entry->key};
        for (name = known; *name; name++)
            su_suggestion_offer(&suggestion, *name);
        return su_node_fail(error, entry, "unknown key%s", su_suggestion_advice(&suggestion).text);
    }
    return true;
}

const su_node *su_node_require(const su_node *map, const char *key, su_error *error) {
    const su_node *value = su_node_get(map, key);
    if (!value && su_node_expect(map, SU_NODE_MAP, error))
        su_node_fail(error, map, "'%s' is missing", key);
    return value;
}

// YAML 1.1 reads 010 as 8, and within brackets 1,024 is the two values 1 and 024.
static bool expect_unambiguous(const su_node *node, su_error *error) {
    if (!su_node_expect(node, SU_NODE_SCALAR, error))
        return false;
    const char *text = node->text;
    return text[0] != '0' || !text[1] || text[strspn(text, "0123456789")] ||
           su_node_fail(error, node,
                        "'%.64s' is ambiguous; write numbers without leading zeros or commas",
                        text);
}

bool su_node_count(int64_t *count, const su_node *node, double min, double max, su_error *error) {
    return expect_unambiguous(node, error) &&
           (su_parse_count(count, node->text, min, max, error) || su_node_fail_within(error, node));
}

bool su_node_real(double *value, const su_node *node, su_error *error) {
    const su_setting any = {.type = SU_SETTING_REAL, .min = -INFINITY, .max = INFINITY};
    return su_node_setting(value, &any, node, error);
}

static bool read_widths(su_widths *field, const su_setting *setting, const su_node *node,
                        su_error *error) {
    const bool is_list = node->kind == SU_NODE_LIST;
    if (node->kind == SU_NODE_SCALAR && strpbrk(node->text, ", x"))
        return su_node_fail(error, node, "expected a list such as [128, 64], got '%.64s'",
                            node->text);
    if (is_list && node->count > SU_MAX_HIDDEN_LAYERS)
        return su_node_fail(error, node, "expected at most %d layers", SU_MAX_HIDDEN_LAYERS);
    su_widths widths = {.count = is_list ? (int)node->count : 1};
    for (int i = 0; i < widths.count; i++) {
        int64_t width;
        if (!su_node_count(&width, is_list ? &node->items[i] : node, setting->min, setting->max,
                           error))
            return false;
        widths.width[i] = (int)width;
    }
    *field = widths;
    return true;
}

bool su_node_setting(void *values, const su_setting *setting, const su_node *node,
                     su_error *error) {
    if (setting->type == SU_SETTING_WIDTHS)
        return read_widths((su_widths *)((char *)values + setting->offset), setting, node, error);
    const bool is_text = setting->type == SU_SETTING_TEXT;
    return (is_text ? su_node_expect(node, SU_NODE_SCALAR, error)
                    : expect_unambiguous(node, error)) &&
           (su_setting_parse(values, setting, node->text, error) ||
            su_node_fail_within(error, node));
}
