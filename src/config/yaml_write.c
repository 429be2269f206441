// A JSON tree as YAML, through libyaml's emitter.
#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <yaml.h>

#include "config/yaml.h"

// The emitter quotes what YAML's syntax demands, but not what a reader would take for a number, a
// date, a truth value or a merge key.
static bool needs_quotes(const char *text) {
    static const char *const typed[] = {"y",   "n",    "yes",   "no",  "on",
                                        "off", "true", "false", "null"};
    for (size_t i = 0; i < SU_COUNT_OF(typed); i++)
        if (strcasecmp(text, typed[i]) == 0)
            return true;
    for (const char *c = text; *c; c++)
        if (*c < ' ' || *c > '~')
            return true;
    return !isalpha((unsigned char)text[0]);
}

static bool emit_scalar(yaml_emitter_t *emitter, const char *text, bool quoted) {
    yaml_event_t event;
    return yaml_scalar_event_initialize(
               &event, NULL, NULL, (const yaml_char_t *)text, (int)strlen(text), true, true,
               quoted ? YAML_DOUBLE_QUOTED_SCALAR_STYLE : YAML_ANY_SCALAR_STYLE) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit(yaml_emitter_t *emitter, const json_t *value);

static bool emit_list(yaml_emitter_t *emitter, const json_t *list) {
    const yaml_sequence_style_t style = json_is_object(json_array_get(list, 0))
                                            ? YAML_BLOCK_SEQUENCE_STYLE
                                            : YAML_FLOW_SEQUENCE_STYLE;
    yaml_event_t event;
    bool emitted = yaml_sequence_start_event_initialize(&event, NULL, NULL, true, style) &&
                   yaml_emitter_emit(emitter, &event);
    for (size_t i = 0; emitted && i < json_array_size(list); i++)
        emitted = emit(emitter, json_array_get(list, i));
    return emitted && yaml_sequence_end_event_initialize(&event) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit_map(yaml_emitter_t *emitter, const json_t *map) {
    yaml_event_t event;
    bool emitted =
        yaml_mapping_start_event_initialize(&event, NULL, NULL, true, YAML_BLOCK_MAPPING_STYLE) &&
        yaml_emitter_emit(emitter, &event);
    const char *key;
    const json_t *value;
    json_object_foreach ((json_t *)map, key, value) {
        emitted = emitted && emit_scalar(emitter, key, needs_quotes(key)) && emit(emitter, value);
    }
    return emitted && yaml_mapping_end_event_initialize(&event) &&
           yaml_emitter_emit(emitter, &event);
}

static bool emit(yaml_emitter_t *emitter, const json_t *value) {
    su_word word;
    switch (json_typeof(value)) {
    case JSON_OBJECT:
        return emit_map(emitter, value);
    case JSON_ARRAY:
        return emit_list(emitter, value);
    case JSON_STRING:
        return emit_scalar(emitter, json_string_value(value),
                           needs_quotes(json_string_value(value)));
    case JSON_INTEGER:
        snprintf(word.text, sizeof word.text, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
        return emit_scalar(emitter, word.text, false);
    case JSON_REAL:
        return emit_scalar(emitter, su_real_text(json_real_value(value)).text, false);
    case JSON_NULL:
        return emit_scalar(emitter, "null", false);
    default:
        return emit_scalar(emitter, json_is_true(value) ? "true" : "false", false);
    }
}

static int append(void *yaml, unsigned char *bytes, size_t size) {
    su_text_append(yaml, bytes, size);
    return true;
}

void su_yaml_write(su_text *yaml, const json_t *tree) {
    yaml_emitter_t emitter;
    if (!tree || !yaml_emitter_initialize(&emitter)) {
        yaml->failed = true;
        return;
    }
    yaml_emitter_set_output(&emitter, append, yaml);
    yaml_emitter_set_unicode(&emitter, true);
    yaml_emitter_set_width(&emitter, -1);
    yaml_event_t event;
    const bool emitted = yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING) &&
                         yaml_emitter_emit(&emitter, &event) &&
                         yaml_document_start_event_initialize(&event, NULL, NULL, NULL, true) &&
                         yaml_emitter_emit(&emitter, &event) && emit(&emitter, tree) &&
                         yaml_document_end_event_initialize(&event, true) &&
                         yaml_emitter_emit(&emitter, &event) && yaml_emitter_flush(&emitter);
    yaml->failed |= !emitted;
    yaml_emitter_delete(&emitter);
}

// Text becomes a number or a truth value only where that is written as the same text.
static json_t *scalar_json(const char *text) {
    double number;
    if (su_parse_real(&number, text) && strcmp(su_real_text(number).text, text) == 0)
        return json_real(number);
    const bool is_true = strcmp(text, "true") == 0;
    return is_true || strcmp(text, "false") == 0 ? json_boolean(is_true) : json_string(text);
}

json_t *su_node_json(const su_node *node) {
    return su_node_json_with(node, scalar_json);
}

json_t *su_node_json_with(const su_node *node, json_t *(*type_scalar)(const char *text)) {
    if (node->kind == SU_NODE_EMPTY || node->kind == SU_NODE_SCALAR)
        return node->kind == SU_NODE_EMPTY ? json_null() : type_scalar(node->text);
    json_t *tree = node->kind == SU_NODE_LIST ? json_array() : json_object();
    for (size_t i = 0; tree && i < node->count; i++) {
        json_t *item = su_node_json_with(&node->items[i], type_scalar);
        if (json_is_array(tree) ? json_array_append_new(tree, item)
                                : json_object_set_new(tree, node->items[i].key, item)) {
            json_decref(tree);
            return NULL;
        }
    }
    return tree;
}

const su_node *su_node_from_json(su_arena *arena, const json_t *tree, const char *origin,
                                 su_error *error) {
    su_text yaml = {0};
    su_yaml_write(&yaml, tree);
    if (yaml.failed)
        su_fail_memory(error);
    const su_node *node =
        yaml.failed ? NULL : su_yaml_parse_value(arena, yaml.bytes, origin, error);
    su_text_free(&yaml);
    return node;
}
