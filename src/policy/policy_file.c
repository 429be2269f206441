#include "policy/policy_file.h"

#include <stdio.h>
#include <string.h>

#include "core/file.h"
#include "policy/safetensors.h"

#define FORMAT_NAME "swingup-policy/"
static const char FORMAT[] = FORMAT_NAME "1";

// A task's setting that has one of the format's own keys for a name is stored behind this.
static const char SETTING_PREFIX[] = "task.";

// The largest network, as much again for its table of controls, and room for the rest.
static const size_t MAX_FILE_SIZE = 2 * (SU_MAX_PARAMETERS * sizeof(float) + SU_MAX_TENSOR_HEADER);

enum { MAX_TENSORS = 2 * SU_MAX_LAYERS + 4 };

static bool is_own_key(const char *key) {
    return strcmp(key, "format") == 0 || strcmp(key, "task") == 0 ||
           strcmp(key, "activation") == 0 || strcmp(key, "head") == 0;
}

static su_tensor layer_tensor(int layer, const char *part, int rows, int columns, float *values) {
    su_tensor tensor = {"", (size_t)rows, (size_t)columns, values};
    snprintf(tensor.name, sizeof tensor.name, "layers.%d.%s", layer, part);
    return tensor;
}

// Views of the policy's arrays, in the file's order. Returns how many.
static size_t list_tensors(su_tensor tensors[MAX_TENSORS], const su_policy *policy) {
    const su_shape *shape = &policy->shape;
    const size_t inputs = (size_t)shape->width[0], controls = (size_t)policy->control_size;
    su_tensor *next = tensors;
    *next++ = (su_tensor){"obs_shift", inputs, 0, policy->obs_shift};
    *next++ = (su_tensor){"obs_scale", inputs, 0, policy->obs_scale};
    for (int i = 0; i < shape->depth; i++) {
        const su_layer layer = su_shape_layer(shape, i);
        float *parameters = policy->parameters;
        *next++ =
            layer_tensor(i, "weight", layer.outputs, layer.inputs, parameters + layer.weights);
        *next++ = layer_tensor(i, "bias", layer.outputs, 0, parameters + layer.biases);
    }
    if (policy->head == SU_HEAD_ARGMAX) {
        *next++ = (su_tensor){"controls", (size_t)su_shape_outputs(shape),
                              controls > 1 ? controls : 0, policy->controls};
    } else {
        *next++ = (su_tensor){"control_low", controls, 0, policy->control_low};
        *next++ = (su_tensor){"control_high", controls, 0, policy->control_high};
    }
    return (size_t)(next - tensors);
}

// NULL if the policy has no task, or memory runs out.
static json_t *describe(const su_policy *policy) {
    json_t *metadata = json_pack("{s:s,s:s,s:s,s:s}", "format", FORMAT, "task", policy->task,
                                 "activation", su_activation_names[policy->shape.activation],
                                 "head", su_head_names[policy->head]);
    for (size_t i = 0; metadata && i < policy->task_setting_count; i++) {
        const char *key = policy->task_settings[i].key;
        su_word prefixed;
        if (is_own_key(key)) {
            snprintf(prefixed.text, sizeof prefixed.text, "%s%s", SETTING_PREFIX, key);
            key = prefixed.text;
        }
        if (json_object_set_new(metadata, key, json_string(policy->task_settings[i].value)) != 0) {
            json_decref(metadata);
            return NULL;
        }
    }
    return metadata;
}

void su_policy_encode(su_text *file, const su_policy *policy) {
    su_tensor tensors[MAX_TENSORS];
    json_t *metadata = describe(policy);
    su_safetensors_write(file, metadata, tensors, list_tensors(tensors, policy));
    json_decref(metadata);
}

static bool check_format(const json_t *metadata, su_error *error) {
    const char *format = json_string_value(json_object_get(metadata, "format"));
    if (!format || strncmp(format, FORMAT_NAME, strlen(FORMAT_NAME)) != 0)
        return su_fail(
            error, SU_FAILED,
            "a safetensors file, but not a swingup policy: its format is '%.64s', not %s",
            format ? format : "", FORMAT);
    return strcmp(format, FORMAT) == 0 ||
           su_fail(error, SU_FAILED,
                   "the format %.64s needs a newer swingup; version " SU_VERSION " reads %s",
                   format, FORMAT);
}

static const char *required_text(const json_t *metadata, const char *key, su_error *error) {
    const char *text = json_string_value(json_object_get(metadata, key));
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

// The widths that the observations and the weights' rows give.
static bool read_widths(su_shape *shape, const su_safetensors *file, su_error *error) {
    su_tensor tensor = {.name = "obs_shift"};
    for (shape->depth = 0;; shape->depth++) {
        if (!su_safetensors_measure(&tensor, file, error))
            return false;
        shape->width[shape->depth] = (int)tensor.rows;
        tensor = layer_tensor(shape->depth, "weight", 0, 0, NULL);
        if (shape->depth > 0 && !su_safetensors_has(file, tensor.name))
            return su_shape_check(shape, error);
        if (shape->depth == SU_MAX_LAYERS)
            return su_fail(error, SU_FAILED, "the network is deeper than the limit of %d layers",
                           SU_MAX_LAYERS);
    }
}

// A zeroed policy of the kind and size that the file describes.
static su_policy *create_to_fit(const su_safetensors *file, su_error *error) {
    int activation, head;
    su_shape shape = {0};
    if (!check_format(file->metadata, error) ||
        !read_choice(&activation, file->metadata, "activation", su_activation_names, error) ||
        !read_choice(&head, file->metadata, "head", su_head_names, error) ||
        !read_widths(&shape, file, error))
        return NULL;
    shape.activation = (su_activation)activation;
    if (head != SU_HEAD_ARGMAX)
        return su_policy_create(&shape, (su_head)head, su_shape_outputs(&shape), error);

    su_tensor controls = {.name = "controls"};
    if (!su_safetensors_measure(&controls, file, error))
        return NULL;
    if (controls.columns > SU_MAX_WIDTH) {
        su_fail(error, SU_FAILED, "a control has %zu dimensions; the limit is %d", controls.columns,
                SU_MAX_WIDTH);
        return NULL;
    }
    return su_policy_create(&shape, SU_HEAD_ARGMAX, controls.columns ? (int)controls.columns : 1,
                            error);
}

static bool check_values(const su_policy *policy, su_error *error) {
    su_tensor tensors[MAX_TENSORS];
    for (size_t i = 0, count = list_tensors(tensors, policy); i < count; i++)
        if (!su_all_finite(tensors[i].values, su_tensor_size(&tensors[i])))
            return su_fail(error, SU_FAILED, "the tensor '%s' holds a value that is not finite",
                           tensors[i].name);
    for (int i = 0; policy->head != SU_HEAD_ARGMAX && i < policy->control_size; i++)
        if (policy->control_low[i] > policy->control_high[i])
            return su_fail(error, SU_FAILED, "control_low is above control_high in dimension %d",
                           i);
    return true;
}

static bool read_task(su_policy *policy, json_t *metadata, su_error *error) {
    const char *task = required_text(metadata, "task", error), *key;
    if (!task)
        return false;
    su_pair *settings = SU_SCRATCH(&policy->arena, su_pair, json_object_size(metadata));
    if (!settings)
        return su_fail_memory(error);
    const size_t prefix = strlen(SETTING_PREFIX);
    size_t count = 0;
    json_t *value;
    json_object_foreach (metadata, key, value) {
        const bool prefixed = strncmp(key, SETTING_PREFIX, prefix) == 0 && is_own_key(key + prefix);
        if (!is_own_key(key))
            settings[count++] = (su_pair){prefixed ? key + prefix : key, json_string_value(value)};
    }
    return su_policy_set_task(policy, task, settings, count, error);
}

su_policy *su_policy_decode(const void *bytes, size_t size, su_error *error) {
    su_safetensors file;
    su_tensor tensors[MAX_TENSORS];
    su_policy *policy =
        su_safetensors_open(&file, bytes, size, error) ? create_to_fit(&file, error) : NULL;
    if (policy && !(su_safetensors_read(tensors, list_tensors(tensors, policy), &file, error) &&
                    check_values(policy, error) && read_task(policy, file.metadata, error))) {
        su_policy_destroy(policy);
        policy = NULL;
    }
    su_safetensors_close(&file);
    if (!policy && error)
        error->status = SU_FAILED; // also for a shape that, in a config, would be the user's fault
    return policy;
}

bool su_policy_save(const su_policy *policy, const char *path, su_error *error) {
    if (!check_values(policy, error))
        return su_fail_within(error, "cannot save %s", path);
    su_text file = {0};
    su_policy_encode(&file, policy);
    const bool saved = su_file_write(path, &file, error);
    su_text_free(&file);
    return saved;
}

su_policy *su_policy_load(const char *path, su_error *error) {
    su_text file = {0};
    su_policy *policy = NULL;
    if (su_file_read(&file, path, MAX_FILE_SIZE, error)) {
        policy = su_policy_decode(file.bytes, file.length, error);
        if (!policy)
            su_fail_within(error, "%s", path);
    }
    su_text_free(&file);
    return policy;
}
