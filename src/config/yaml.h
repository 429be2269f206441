// A YAML document as a checked tree, whose nodes know where they were written.
#pragma once

#include <jansson.h>
#include <string.h>

#include "core/settings.h"

// Values count each time that an alias repeats them.
enum { SU_MAX_YAML_DEPTH = 32, SU_MAX_YAML_VALUES = 1000000, SU_MAX_YAML_SCALAR = 1 << 16 };

// An empty node is a key with no value, `~` or `null`.
typedef enum { SU_NODE_EMPTY, SU_NODE_SCALAR, SU_NODE_LIST, SU_NODE_MAP } su_node_kind;

// Aliases and merge keys are resolved, and a map's keys are distinct.
typedef struct su_node {
    su_node_kind kind;
    int line; // from 1, and the key's in a map; 0 for a value that is not from a file
    const char *file;
    const char *key;             // a list's items have the list's; NULL for the root
    const char *text;            // of a scalar: UTF-8 without NUL, and untyped
    const struct su_node *items; // of a list or a map, in the order written
    size_t count;
} su_node;

// The one document in `text`. The tree lives in the arena, and points to `file`.
const su_node *su_yaml_parse(su_arena *arena, const char *text, size_t length, const char *file,
                             su_error *error);

// The same for a value from elsewhere. Errors name `origin`, and no line.
const su_node *su_yaml_parse_value(su_arena *arena, const char *text, const char *origin,
                                   su_error *error);

// Appends a JSON tree as YAML that means the same to this reader and to YAML 1.1's.
void su_yaml_write(su_text *yaml, const json_t *tree);

// The node as JSON, which su_node_from_json turns into the same node. NULL if memory runs out.
json_t *su_node_json(const su_node *node);
json_t *su_node_json_with(const su_node *node, json_t *(*type_scalar)(const char *text));
const su_node *su_node_from_json(su_arena *arena, const json_t *tree, const char *origin,
                                 su_error *error);

// NULL if the key is absent, or `map` is NULL or no map.
const su_node *su_node_get(const su_node *map, const char *key);

// Puts "file:line: key: " before an error's message.
void su_node_locate(su_error *error, const su_node *node);

// Both have the value false. The first is SU_INVALID with a message in printf's form; the second
// places an earlier failure.
#define su_node_fail(error, node, ...)                                                             \
    (su_error_set(error, SU_INVALID, __VA_ARGS__), su_node_fail_within(error, node))
#define su_node_fail_within(error, node) (su_node_locate(error, node), su_failure())

// All that follow fail with the node's place.
bool su_node_expect(const su_node *node, su_node_kind kind, su_error *error);

// A map with no other keys than `known`, which ends with NULL. The error suggests the closest.
bool su_node_check_keys(const su_node *map, const char *const *known, su_error *error);

// The value under a key that must be there.
const su_node *su_node_require(const su_node *map, const char *key, su_error *error);

bool su_node_count(int64_t *count, const su_node *node, double min, double max, su_error *error);
bool su_node_real(double *value, const su_node *node, su_error *error);

// Reads the node into the field of `values` that `setting` describes.
bool su_node_setting(void *values, const su_setting *setting, const su_node *node, su_error *error);

// What follows `prefix` in `text`, or NULL if it begins otherwise.
static inline const char *su_after_prefix(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}
