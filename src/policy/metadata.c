#include "policy/metadata.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define FORMAT_NAME "swingup-policy/"
static const char FORMAT_1[] = FORMAT_NAME "1", FORMAT_2[] = FORMAT_NAME "2";

// Any key that is not the format's own is a setting of the task. Older readers pass over the
// settings that their task lacks, and so over the keys behind this prefix.
#define OWN "swingup."

// A task's setting that has one of the format's own keys for a name is stored behind this.
static const char SETTING_PREFIX[] = "task.";

enum { MAX_LEVELS = 1 << 16 };

static bool begins_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_own_key(const char *key) {
    return strcmp(key, "format") == 0 || strcmp(key, "task") == 0 ||
           strcmp(key, "activation") == 0 || strcmp(key, "head") == 0 || begins_with(key, OWN);
}

static json_t *if_whole(json_t *list, int count) {
    if ((int)json_array_size(list) == count)
        return list;
    json_decref(list);
    return NULL;
}

json_t *su_json_names(const char *const *names, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, json_string(names[i]));
    return if_whole(list, count);
}

json_t *su_json_counts(const int *counts, int count) {
    json_t *list = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(list, json_integer(counts[i]));
    return if_whole(list, count);
}

// The format holds only strings, so a list is stored as the text of its JSON. Takes the list.
static bool put_list(json_t *metadata, const char *key, json_t *list) {
    char *text = json_dumps(list, JSON_COMPACT);
    const bool put = json_object_set_new(metadata, key, json_string(text)) == 0;
    free(text);
    json_decref(list);
    return put;
}

static bool put_names(json_t *metadata, const char *key, const char *const *names, int count) {
    return !names || put_list(metadata, key, su_json_names(names, count));
}

static bool put_settings(json_t *metadata, const su_policy *policy) {
    bool put = true;
    for (size_t i = 0; put && i < policy->task_setting_count; i++) {
        const su_pair *setting = &policy->task_settings[i];
        su_text key = {0};
        su_text_printf(&key, "%s%s", is_own_key(setting->key) ? SETTING_PREFIX : "", setting->key);
        put = !key.failed &&
              json_object_set_new(metadata, key.bytes, json_string(setting->value)) == 0;
        su_text_free(&key);
    }
    return put;
}

json_t *su_metadata_write(const su_policy *policy) {
    // With one control, a choice for each is argmax.
    const bool is_argmax = policy->head == SU_HEAD_CHOICES && policy->control_size == 1;
    su_word history;
    snprintf(history.text, sizeof history.text, "%d", policy->history);
    json_t *metadata = json_pack(
        "{ss ss ss ss ss* ss* ss* ss* ss*}", "format",
        su_policy_needs_format_2(policy) ? FORMAT_2 : FORMAT_1, "task", policy->task, "activation",
        su_activation_names[policy->shape.activation], "head",
        su_head_names[is_argmax ? SU_HEAD_ARGMAX : policy->head], OWN "history",
        policy->history > 1 ? history.text : NULL, OWN "source", policy->source.key, OWN "id",
        policy->source.value, OWN "build", policy->build, OWN "spaces", policy->spaces);
    if (metadata &&
        put_names(metadata, OWN "observations", policy->observation_names,
                  su_policy_reading_size(policy)) &&
        put_names(metadata, OWN "controls", policy->control_names, policy->control_size) &&
        (!policy->levels ||
         put_list(metadata, OWN "levels", su_json_counts(policy->levels, policy->control_size))) &&
        put_settings(metadata, policy))
        return metadata;
    json_decref(metadata);
    return NULL;
}

static const char *text_of(const json_t *metadata, const char *key) {
    return json_string_value(json_object_get(metadata, key));
}

static bool check_format(const json_t *metadata, su_error *error) {
    const char *format = text_of(metadata, "format");
    if (!format || !begins_with(format, FORMAT_NAME))
        return su_fail(
            error, SU_FAILED,
            "a safetensors file, but not a swingup policy: its format is '%.64s', not %s",
            format ? format : "", FORMAT_1);
    return strcmp(format, FORMAT_1) == 0 || strcmp(format, FORMAT_2) == 0 ||
           su_fail(error, SU_FAILED,
                   "the format %.64s needs a newer swingup; version " SU_VERSION " reads up to %s",
                   format, FORMAT_2);
}

static const char *required_text(const json_t *metadata, const char *key, su_error *error) {
    const char *text = text_of(metadata, key);
    if (!text)
        su_fail(error, SU_FAILED, "the metadata '%s' is missing", key);
    return text;
}

static bool read_choice(int *choice, const json_t *metadata, const char *key,
                        const char *const *names, su_error *error) {
    const char *text = required_text(metadata, key, error);
    for (*choice = 0; text && names[*choice]; ++*choice)
        if (strcmp(text, names[*choice]) == 0)
            return true;
    return text && su_fail(error, SU_FAILED, "unknown %s '%.64s'", key, text);
}

bool su_metadata_read_kind(su_activation *activation, su_head *head, const json_t *metadata,
                           su_error *error) {
    int activation_index, head_index;
    if (!check_format(metadata, error) ||
        !read_choice(&activation_index, metadata, "activation", su_activation_names, error) ||
        !read_choice(&head_index, metadata, "head", su_head_names, error))
        return false;
    *activation = (su_activation)activation_index;
    *head = (su_head)head_index;
    return true;
}

// A policy that borrows its origin from the metadata, and from the lists in it.
typedef struct {
    su_policy draft;
    json_t *metadata, *lists;
    su_arena arena;
    su_error *error;
} reader;

static bool read_history(reader *r) {
    const char *text = text_of(r->metadata, OWN "history");
    const int inputs = r->draft.shape.width[0], controls = r->draft.control_size;
    int64_t history = 1;
    if (text && !su_parse_count(&history, text, 1, inputs, r->error))
        return su_fail_within(r->error, "the metadata '" OWN "history'");
    r->draft.history = (int)history;
    return ((inputs + controls) % history == 0 && su_policy_reading_size(&r->draft) > 0) ||
           su_fail(r->error, SU_FAILED,
                   "%d inputs are not %d observations with %d controls between each two", inputs,
                   r->draft.history, controls);
}

// Leaves `list` NULL if there is no such key.
static bool read_list(json_t **list, reader *r, const char *key, json_type type, int count) {
    const char *text = text_of(r->metadata, key);
    *list = text ? json_loads(text, 0, NULL) : NULL;
    bool fits = json_array_append_new(r->lists, *list) == 0 && (int)json_array_size(*list) == count;
    for (int i = 0; fits && i < count; i++)
        fits = json_typeof(json_array_get(*list, (size_t)i)) == type;
    return fits || !text ||
           su_fail(r->error, SU_FAILED, "the metadata '%s' is not a list of %d %s", key, count,
                   type == JSON_STRING ? "names" : "counts");
}

static bool read_names(const char *const **names, reader *r, const char *key, int count) {
    json_t *list;
    if (!read_list(&list, r, key, JSON_STRING, count))
        return false;
    const char **items = list ? SU_SCRATCH(&r->arena, const char *, (size_t)count) : NULL;
    for (int i = 0; items && i < count; i++)
        items[i] = json_string_value(json_array_get(list, (size_t)i));
    *names = items;
    return true;
}

static bool read_levels(reader *r) {
    const int count = r->draft.control_size;
    json_t *list;
    if (!read_list(&list, r, OWN "levels", JSON_INTEGER, count))
        return false;
    int *levels = list ? SU_SCRATCH(&r->arena, int, (size_t)count) : NULL;
    for (int i = 0; levels && i < count; i++) {
        const json_int_t value = json_integer_value(json_array_get(list, (size_t)i));
        if (value < 1 || value > MAX_LEVELS)
            return su_fail(r->error, SU_FAILED, "a control has %lld levels, not from 1 to %d",
                           (long long)value, MAX_LEVELS);
        levels[i] = (int)value;
    }
    r->draft.levels = levels;
    return true;
}

static void read_settings(reader *r) {
    su_pair *settings = SU_SCRATCH(&r->arena, su_pair, json_object_size(r->metadata));
    const size_t prefix = strlen(SETTING_PREFIX);
    const char *key;
    json_t *value;
    json_object_foreach (r->metadata, key, value) {
        const bool prefixed = begins_with(key, SETTING_PREFIX) && is_own_key(key + prefix);
        if (settings && !is_own_key(key))
            settings[r->draft.task_setting_count++] =
                (su_pair){prefixed ? key + prefix : key, json_string_value(value)};
    }
    r->draft.task_settings = settings;
}

bool su_metadata_read_origin(su_policy *policy, json_t *metadata, su_error *error) {
    reader r = {.draft = *policy, .metadata = metadata, .lists = json_array(), .error = error};
    su_policy *draft = &r.draft;
    draft->task = required_text(metadata, "task", error);
    draft->source = (su_pair){text_of(metadata, OWN "source"), text_of(metadata, OWN "id")};
    draft->build = text_of(metadata, OWN "build");
    draft->spaces = text_of(metadata, OWN "spaces");
    read_settings(&r);
    const bool read =
        draft->task && read_history(&r) && read_levels(&r) &&
        read_names(&draft->observation_names, &r, OWN "observations",
                   su_policy_reading_size(draft)) &&
        read_names(&draft->control_names, &r, OWN "controls", draft->control_size) &&
        (!su_policy_needs_format_2(draft) || strcmp(text_of(metadata, "format"), FORMAT_2) == 0 ||
         su_fail(error, SU_FAILED, "a history, spaces and the head choices need %s", FORMAT_2)) &&
        (!r.arena.failed || su_fail_memory(error)) && su_policy_label(policy, draft, error);
    json_decref(r.lists);
    su_arena_free(&r.arena);
    return read;
}
