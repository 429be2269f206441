#include "policy/policy_file.h"

#include <math.h>
#include <stdio.h>

#include "core/file.h"
#include "policy/metadata.h"
#include "policy/safetensors.h"

// The largest network, as much again for its table of controls, and room for the rest.
static const size_t MAX_FILE_SIZE = 2 * (SU_MAX_PARAMETERS * sizeof(float) + SU_MAX_TENSOR_HEADER);

enum { MAX_TENSORS = 2 * SU_MAX_LAYERS + 4 };

// Views of a policy's arrays, in the file's order.
typedef struct {
    su_tensor items[MAX_TENSORS];
    size_t count;
    float choices[SU_MAX_WIDTH]; // the file holds only floats
} tensor_list;

static su_tensor layer_tensor(int layer, const char *part, int rows, int columns, float *values) {
    su_tensor tensor = {"", (size_t)rows, (size_t)columns, values};
    snprintf(tensor.name, sizeof tensor.name, "layers.%d.%s", layer, part);
    return tensor;
}

static void list_tensors(tensor_list *list, const su_policy *policy) {
    const su_shape *shape = &policy->shape;
    const size_t inputs = (size_t)shape->width[0], controls = (size_t)policy->control_size;
    su_tensor *next = list->items;
    *next++ = (su_tensor){"obs_shift", inputs, 0, policy->obs_shift};
    *next++ = (su_tensor){"obs_scale", inputs, 0, policy->obs_scale};
    for (int i = 0; i < shape->depth; i++) {
        const su_layer layer = su_shape_layer(shape, i);
        float *parameters = policy->parameters;
        *next++ =
            layer_tensor(i, "weight", layer.outputs, layer.inputs, parameters + layer.weights);
        *next++ = layer_tensor(i, "bias", layer.outputs, 0, parameters + layer.biases);
    }
    const size_t outputs = (size_t)su_shape_outputs(shape);
    if (su_head_squashes(policy->head)) {
        *next++ = (su_tensor){"control_low", controls, 0, policy->control_low};
        *next++ = (su_tensor){"control_high", controls, 0, policy->control_high};
    } else if (policy->head == SU_HEAD_ARGMAX || controls == 1) {
        *next++ = (su_tensor){"controls", outputs, controls > 1 ? controls : 0, policy->controls};
    } else {
        for (size_t i = 0; i < controls; i++)
            list->choices[i] = (float)policy->choices[i];
        *next++ = (su_tensor){"controls", outputs, 0, policy->controls};
        *next++ = (su_tensor){"choices", controls, 0, list->choices};
    }
    list->count = (size_t)(next - list->items);
}

void su_policy_encode(su_text *file, const su_policy *policy) {
    tensor_list tensors;
    list_tensors(&tensors, policy);
    json_t *metadata = su_metadata_write(policy);
    su_safetensors_write(file, metadata, tensors.items, tensors.count);
    json_decref(metadata);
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

static bool count_controls(size_t *count, su_head head, const su_shape *shape,
                           const su_safetensors *file, su_error *error) {
    su_tensor table = {.name = "controls"}, choices = {.name = "choices"};
    *count = (size_t)su_shape_outputs(shape);
    if (su_head_squashes(head))
        return true;
    if (!su_safetensors_measure(head == SU_HEAD_ARGMAX ? &table : &choices, file, error))
        return false;
    *count = head == SU_HEAD_CHOICES ? choices.rows : table.columns ? table.columns : 1;
    if (head == SU_HEAD_CHOICES && *count == 1)
        return su_fail(error, SU_FAILED, "the head of one control's choices is called argmax");
    return *count <= SU_MAX_WIDTH ||
           su_fail(error, SU_FAILED, "a control has %zu dimensions; the limit is %d", *count,
                   SU_MAX_WIDTH);
}

// A zeroed policy of the kind and size that the file describes.
static su_policy *create_to_fit(const su_safetensors *file, su_error *error) {
    su_shape shape = {0};
    su_head head;
    size_t controls;
    return su_metadata_read_kind(&shape.activation, &head, file->metadata, error) &&
                   read_widths(&shape, file, error) &&
                   count_controls(&controls, head, &shape, file, error)
               ? su_policy_create(&shape, head, (int)controls, error)
               : NULL;
}

static bool check_values(const su_policy *policy, su_error *error) {
    tensor_list tensors;
    list_tensors(&tensors, policy);
    for (const su_tensor *t = tensors.items; t < tensors.items + tensors.count; t++)
        if (!su_all_finite(t->values, su_tensor_size(t)))
            return su_fail(error, SU_FAILED, "the tensor '%s' holds a value that is not finite",
                           t->name);
    for (int i = 0; su_head_squashes(policy->head) && i < policy->control_size; i++)
        if (policy->control_low[i] > policy->control_high[i])
            return su_fail(error, SU_FAILED, "control_low is above control_high in dimension %d",
                           i);
    return true;
}

static bool take_choices(su_policy *policy, const float *choices, su_error *error) {
    const int outputs = su_shape_outputs(&policy->shape);
    int total = 0;
    bool whole = true;
    for (int i = 0; whole && i < policy->control_size; i++) {
        whole = choices[i] >= 1 && choices[i] <= (float)outputs && choices[i] == floorf(choices[i]);
        policy->choices[i] = whole ? (int)choices[i] : 0;
        total += policy->choices[i];
    }
    return (whole && total == outputs) ||
           su_fail(error, SU_FAILED,
                   "the tensor 'choices' must hold counts that add up to the %d outputs", outputs);
}

static bool fill(su_policy *policy, const su_safetensors *file, su_error *error) {
    tensor_list tensors;
    list_tensors(&tensors, policy);
    return su_safetensors_read(tensors.items, tensors.count, file, error) &&
           (!policy->choices || take_choices(policy, tensors.choices, error)) &&
           check_values(policy, error) && su_metadata_read_origin(policy, file->metadata, error);
}

su_policy *su_policy_decode(const void *bytes, size_t size, su_error *error) {
    su_safetensors file;
    su_policy *policy =
        su_safetensors_open(&file, bytes, size, error) ? create_to_fit(&file, error) : NULL;
    if (policy && !fill(policy, &file, error)) {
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
