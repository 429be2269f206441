// Builds the tree from libyaml's events. Its own document loader lets duplicate keys and cycles
// pass, and cannot stop at a limit.
#include "config/yaml.h"

#include <string.h>
#include <yaml.h>

#include "core/numeric.h"

enum { CHUNK_BYTES = 1 << 14, BYTES_A_VALUE = 64, UNFINISHED = -1 };

typedef struct {
    su_node node;
    size_t values; // what an alias of it adds to the document
    int depth;
} anchor;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event; // the latest
    const char *source, *file;
    size_t length;
    bool has_lines;
    su_arena *arena;
    char *chunk; // the unused end of the arena's latest block
    size_t chunk_size;
    su_text anchors;        // an array of `anchor`
    json_t *anchor_indices; // by name
    size_t values;
    int deepest;
    su_error *error;
} reader;

// The entries of a map that is being read.
typedef struct {
    su_text nodes;   // an array of su_node
    json_t *indices; // by key
} entries;

static su_node node_at(const reader *r, size_t line_from_0, const char *key) {
    return (su_node){.file = r->file, .line = r->has_lines ? (int)line_from_0 + 1 : 0, .key = key};
}

// A block of the arena for each word would take several times the document's size.
static void *keep(reader *r, const void *bytes, size_t size) {
    const size_t padded = SU_ROUND_UP(size + 1, sizeof(void *));
    if (padded > r->chunk_size) {
        r->chunk = su_arena_scratch(r->arena, SU_MAX(padded, CHUNK_BYTES), 1);
        r->chunk_size = r->chunk ? SU_MAX(padded, CHUNK_BYTES) : 0;
    }
    if (!r->chunk)
        return NULL;
    void *copy = size ? memcpy(r->chunk, bytes, size) : r->chunk;
    r->chunk += padded;
    r->chunk_size -= padded;
    return copy;
}

static size_t line_at(const reader *r, size_t offset) {
    size_t line = 0;
    for (size_t i = 0; i < offset; i++)
        line += r->source[i] == '\n';
    return line;
}

static bool fail_encoding(reader *r) {
    const su_node place = node_at(r, line_at(r, r->parser.problem_offset), NULL);
    return su_node_fail(r->error, &place, "%s; save the file as plain text in UTF-8",
                        r->parser.problem);
}

// Text from a web page has these. They look like spaces, but YAML takes them for letters.
#define NO_BREAK_SPACE "\xC2\xA0"
static bool fail_no_break_space(reader *r, const su_node *place) {
    return su_node_fail(r->error, place, "a no-break space stands where a plain space is needed");
}

static bool fail_syntax(reader *r) {
    const yaml_parser_t *parser = &r->parser;
    if (parser->error == YAML_MEMORY_ERROR)
        return su_fail_memory(r->error);
    if (parser->error == YAML_READER_ERROR)
        return fail_encoding(r);
    const su_node place = node_at(r, parser->problem_mark.line, NULL);
    if (parser->error == YAML_SCANNER_ERROR && *parser->buffer.pointer == '\t')
        return su_node_fail(r->error, &place, "a tab is not allowed here; indent with spaces");
    const char *colon = memmem(r->source, r->length, ":" NO_BREAK_SPACE, 3);
    const su_node colon_place =
        node_at(r, colon ? line_at(r, (size_t)(colon - r->source)) : 0, NULL);
    if (colon && colon_place.line <= place.line && colon_place.line + 1 >= place.line)
        return fail_no_break_space(r, &colon_place);
    if (strstr(parser->problem, "cannot start any token"))
        return su_node_fail(r->error, &place,
                            "unexpected '%c'; remove it, or put the text in quotes",
                            *parser->buffer.pointer);
    if (strstr(parser->problem, "mapping values"))
        return su_node_fail(r->error, &place,
                            "unexpected ':'; check the indentation, and put text that has a "
                            "colon in quotes");
    if (parser->context && parser->context_mark.line != parser->problem_mark.line)
        return su_node_fail(r->error, &place, "%s %s that began on line %zu", parser->problem,
                            parser->context, parser->context_mark.line + 1);
    return su_node_fail(r->error, &place, "%s", parser->problem);
}

static bool next_event(reader *r) {
    yaml_event_delete(&r->event);
    return yaml_parser_parse(&r->parser, &r->event) || fail_syntax(r);
}

static bool count_against_limits(reader *r, const su_node *node, size_t values, int depth) {
    r->values += values;
    r->deepest = SU_MAX(r->deepest, depth);
    if (depth > SU_MAX_YAML_DEPTH)
        return su_node_fail(r->error, node, "nested deeper than the limit of %d levels",
                            SU_MAX_YAML_DEPTH);
    return r->values <= SU_MAX_YAML_VALUES ||
           su_node_fail(r->error, node, "past the limit of %d values, with aliases expanded",
                        SU_MAX_YAML_VALUES);
}

// The settings tables give values their types, so a standard tag adds nothing.
static bool check_tag(reader *r, const su_node *node, const yaml_char_t *tag) {
    static const char *const known[] = {YAML_STR_TAG,
                                        YAML_INT_TAG,
                                        YAML_FLOAT_TAG,
                                        YAML_BOOL_TAG,
                                        YAML_NULL_TAG,
                                        YAML_SEQ_TAG,
                                        YAML_MAP_TAG,
                                        "!",
                                        "tag:yaml.org,2002:merge",
                                        "tag:yaml.org,2002:python/tuple"};
    for (size_t i = 0; tag && i < SU_COUNT_OF(known); i++)
        if (strcmp((const char *)tag, known[i]) == 0)
            return true;
    return !tag || su_node_fail(r->error, node, "the tag '%.80s' is not supported", tag);
}

static bool is_null(const yaml_event_t *scalar) {
    static const char *const words[] = {"", "~", "null", "Null", "NULL"};
    if (scalar->data.scalar.tag)
        return strcmp((const char *)scalar->data.scalar.tag, YAML_NULL_TAG) == 0;
    for (size_t i = 0; i < SU_COUNT_OF(words); i++)
        if (strcmp((const char *)scalar->data.scalar.value, words[i]) == 0)
            return scalar->data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    return false;
}

static bool read_scalar(reader *r, su_node *node, int depth) {
    const char *text = (const char *)r->event.data.scalar.value;
    const size_t length = r->event.data.scalar.length;
    if (length > SU_MAX_YAML_SCALAR)
        return su_node_fail(r->error, node, "longer than the limit of %d bytes",
                            SU_MAX_YAML_SCALAR);
    if (strlen(text) != length)
        return su_node_fail(r->error, node, "text may not hold a NUL character");
    if (r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
        (strncmp(text, NO_BREAK_SPACE, 2) == 0 || strstr(text, ":" NO_BREAK_SPACE)))
        return fail_no_break_space(r, node);
    node->kind = is_null(&r->event) ? SU_NODE_EMPTY : SU_NODE_SCALAR;
    node->text = keep(r, text, length);
    return (node->text || su_fail_memory(r->error)) &&
           count_against_limits(r, node, length / BYTES_A_VALUE, depth);
}

static bool read_alias(reader *r, su_node *node, int depth) {
    const char *name = (const char *)r->event.data.alias.anchor;
    const json_t *index = json_object_get(r->anchor_indices, name);
    if (!index)
        return su_node_fail(r->error, node, "no anchor '&%.64s' comes before this alias", name);
    if (json_integer_value(index) == UNFINISHED)
        return su_node_fail(r->error, node, "the alias '*%.64s' contains itself", name);
    const anchor *target = (const anchor *)r->anchors.bytes + json_integer_value(index);
    node->kind = target->node.kind;
    node->text = target->node.text;
    node->items = target->node.items;
    node->count = target->node.count;
    return count_against_limits(r, node, target->values, depth + target->depth);
}

static bool read_node(reader *r, su_node *node, int depth);

static bool keep_items(reader *r, su_node *node, const su_text *nodes) {
    node->items = keep(r, nodes->bytes, nodes->length);
    node->count = nodes->length / sizeof(su_node);
    return (node->items && !nodes->failed) || su_fail_memory(r->error);
}

static bool read_list(reader *r, su_node *list, int depth) {
    su_text nodes = {0};
    bool read;
    while ((read = next_event(r)) && r->event.type != YAML_SEQUENCE_END_EVENT) {
        su_node item = node_at(r, r->event.start_mark.line, list->key);
        read = read_node(r, &item, depth + 1);
        if (!read)
            break;
        su_text_append(&nodes, &item, sizeof item);
    }
    list->kind = SU_NODE_LIST;
    read = read && keep_items(r, list, &nodes);
    su_text_free(&nodes);
    return read;
}

static su_node *find_entry(const entries *map, const char *key) {
    const json_t *index = json_object_get(map->indices, key);
    return index ? (su_node *)map->nodes.bytes + json_integer_value(index) : NULL;
}

static bool add_entry(reader *r, entries *map, const su_node *entry) {
    const json_int_t index = (json_int_t)(map->nodes.length / sizeof *entry);
    su_text_append(&map->nodes, entry, sizeof *entry);
    return (!map->nodes.failed &&
            json_object_set_new_nocheck(map->indices, entry->key, json_integer(index)) == 0) ||
           su_fail_memory(r->error);
}

// Keys that the map has already win, so the first of several sources does too.
static bool merge(reader *r, entries *map, const su_node *source) {
    const bool several = source->kind == SU_NODE_LIST;
    for (size_t s = 0; s < (several ? source->count : 1); s++) {
        const su_node *from = several ? &source->items[s] : source;
        if (!su_node_expect(from, SU_NODE_MAP, r->error))
            return false;
        for (size_t i = 0; i < from->count; i++)
            if (!find_entry(map, from->items[i].key) && !add_entry(r, map, &from->items[i]))
                return false;
    }
    return true;
}

// The latest event begins the entry's key. What `<<` names is set aside in `merged`.
static bool read_entry(reader *r, entries *map, su_node *merged, const char *map_key, int depth) {
    const bool is_plain =
        r->event.type == YAML_SCALAR_EVENT && r->event.data.scalar.style == YAML_PLAIN_SCALAR_STYLE;
    su_node key = node_at(r, r->event.start_mark.line, map_key);
    if (!read_node(r, &key, depth))
        return false;
    if (!key.text)
        return su_node_fail(r->error, &key, "a key must be text, not a list or a map");
    su_node entry = {.file = key.file, .line = key.line, .key = key.text};
    const bool is_merge = is_plain && strcmp(entry.key, "<<") == 0;
    const su_node *earlier = !is_merge ? find_entry(map, entry.key) : merged->key ? merged : NULL;
    if (earlier && !r->has_lines)
        return su_node_fail(r->error, &entry, "given twice");
    if (earlier)
        return su_node_fail(r->error, &entry, "given twice, on line %d and on line %d",
                            earlier->line, entry.line);
    if (!next_event(r) || !read_node(r, &entry, depth))
        return false;
    if (is_merge)
        *merged = entry;
    return is_merge || add_entry(r, map, &entry);
}

static bool read_map(reader *r, su_node *node, int depth) {
    entries map = {.indices = json_object()};
    su_node merged = {0};
    bool read = next_event(r);
    while (read && r->event.type != YAML_MAPPING_END_EVENT)
        read = read_entry(r, &map, &merged, node->key, depth + 1) && next_event(r);
    node->kind = SU_NODE_MAP;
    read = read && (!merged.key || merge(r, &map, &merged)) && keep_items(r, node, &map.nodes);
    su_text_free(&map.nodes);
    json_decref(map.indices);
    return read;
}

static bool read_content(reader *r, su_node *node, int depth) {
    if (!count_against_limits(r, node, 1, depth))
        return false;
    const yaml_event_t *event = &r->event;
    if (event->type == YAML_SCALAR_EVENT)
        return check_tag(r, node, event->data.scalar.tag) && read_scalar(r, node, depth);
    if (event->type == YAML_SEQUENCE_START_EVENT)
        return check_tag(r, node, event->data.sequence_start.tag) && read_list(r, node, depth);
    return check_tag(r, node, event->data.mapping_start.tag) && read_map(r, node, depth);
}

static bool name_anchor(reader *r, const char *name, json_int_t index) {
    return (name && !r->anchors.failed &&
            json_object_set_new_nocheck(r->anchor_indices, name, json_integer(index)) == 0) ||
           su_fail_memory(r->error);
}

static bool read_anchored(reader *r, su_node *node, int depth, const char *event_name) {
    const char *name = keep(r, event_name, strlen(event_name));
    const size_t values_before = r->values;
    const int deepest_before = r->deepest;
    r->deepest = depth;
    if (!name_anchor(r, name, UNFINISHED) || !read_content(r, node, depth))
        return false;
    const anchor target = {*node, r->values - values_before, r->deepest - depth};
    const json_int_t index = (json_int_t)(r->anchors.length / sizeof target);
    su_text_append(&r->anchors, &target, sizeof target);
    r->deepest = SU_MAX(r->deepest, deepest_before);
    return name_anchor(r, name, index);
}

// Fills in a node that has its place and key, from the latest event up to the node's last.
static bool read_node(reader *r, su_node *node, int depth) {
    const yaml_event_t *event = &r->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(r, node, depth);
    const yaml_char_t *name = event->type == YAML_SCALAR_EVENT ? event->data.scalar.anchor
                              : event->type == YAML_SEQUENCE_START_EVENT
                                  ? event->data.sequence_start.anchor
                                  : event->data.mapping_start.anchor;
    return name ? read_anchored(r, node, depth, (const char *)name) : read_content(r, node, depth);
}

// Empty documents, as after a closing `---`, are passed over.
static bool read_stream(reader *r, su_node *root) {
    *root = node_at(r, 0, NULL);
    while (next_event(r)) {
        if (r->event.type == YAML_STREAM_END_EVENT)
            return true;
        if (r->event.type != YAML_DOCUMENT_START_EVENT)
            continue;
        su_node document = node_at(r, r->event.start_mark.line, NULL);
        if (!next_event(r) || !read_node(r, &document, 0))
            return false;
        if (document.kind == SU_NODE_EMPTY)
            continue;
        if (root->kind != SU_NODE_EMPTY)
            return su_node_fail(r->error, &document,
                                "a second document begins here; only one is allowed");
        *root = document;
    }
    return false;
}

static const su_node *parse(reader *r) {
    su_node *root = SU_SCRATCH(r->arena, su_node, 1);
    if (!root || !yaml_parser_initialize(&r->parser)) {
        su_fail_memory(r->error);
        return NULL;
    }
    yaml_parser_set_input_string(&r->parser, (const unsigned char *)r->source, r->length);
    r->anchor_indices = json_object();
    const bool read = read_stream(r, root);
    json_decref(r->anchor_indices);
    su_text_free(&r->anchors);
    yaml_event_delete(&r->event);
    yaml_parser_delete(&r->parser);
    return read ? root : NULL;
}

const su_node *su_yaml_parse(su_arena *arena, const char *text, size_t length, const char *file,
                             su_error *error) {
    reader r = {.source = length ? text : "",
                .length = length,
                .file = file,
                .has_lines = true,
                .arena = arena,
                .error = error};
    return parse(&r);
}

const su_node *su_yaml_parse_value(su_arena *arena, const char *text, const char *origin,
                                   su_error *error) {
    reader r = {
        .source = text, .length = strlen(text), .file = origin, .arena = arena, .error = error};
    return parse(&r);
}
