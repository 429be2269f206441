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
