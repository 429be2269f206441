// An ONNX model is a protocol buffer. The field numbers are those of onnx.proto.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "policy/formats.h"
#include "policy/identifier.h"
#include "policy/metadata.h"

// Old enough for every runtime that is still kept up.
enum { IR_VERSION = 7, OPSET = 13 };

enum { MODEL_IR_VERSION = 1, MODEL_PRODUCER, MODEL_PRODUCER_VERSION };
enum { MODEL_GRAPH = 7, MODEL_OPSET, MODEL_METADATA = 14, OPSET_VERSION = 2 };
enum { ENTRY_KEY = 1, ENTRY_VALUE };
enum { GRAPH_NODE = 1, GRAPH_NAME, GRAPH_INITIALIZER = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT };
enum { NODE_INPUT = 1, NODE_OUTPUT, NODE_OPERATOR = 4, NODE_ATTRIBUTE };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_INT = 3, ATTRIBUTE_TYPE = 20, ATTRIBUTE_IS_INT = 2 };
enum { TENSOR_DIMENSION = 1, TENSOR_TYPE, TENSOR_NAME = 8, TENSOR_DATA };
enum { TENSOR_IS_FLOAT = 1, TENSOR_IS_INT64 = 7 };
enum { VALUE_NAME = 1, VALUE_TYPE, TYPE_TENSOR = 1, TYPE_ELEMENT = 1, TYPE_SHAPE };
enum { SHAPE_DIMENSION = 1, DIMENSION_VALUE = 1, DIMENSION_NAME };
enum { WIRE_NUMBER = 0, WIRE_BYTES = 2 };

static void put_varint(su_text *message, uint64_t value) {
    for (; value >= 0x80; value >>= 7)
        su_text_append(message, &(uint8_t){(uint8_t)(value | 0x80)}, 1);
    su_text_append(message, &(uint8_t){(uint8_t)value}, 1);
}

static void put_number(su_text *message, int field, int value) {
    put_varint(message, field << 3 | WIRE_NUMBER);
    put_varint(message, value);
}

static void put_bytes(su_text *message, int field, const void *bytes, size_t length) {
    put_varint(message, field << 3 | WIRE_BYTES);
    put_varint(message, length);
    su_text_append(message, bytes, length);
}

static void put_string(su_text *message, int field, const char *text) {
    put_bytes(message, field, text, strlen(text));
}

// Leaves `part` empty.
static void put_message(su_text *message, int field, su_text *part) {
    put_bytes(message, field, part->bytes, part->length);
    message->failed |= part->failed;
    su_text_free(part);
}

// A chain of nodes, each of which takes the result of the one before.
typedef struct {
    su_text message;
    su_word latest;
    int nodes;
} chain;

// No columns: a vector. Returns the name.
static const char *add_tensor(chain *graph, const char *name, int type, const void *values,
                              int rows, int columns) {
    const size_t size = type == TENSOR_IS_FLOAT ? sizeof(float) : sizeof(int64_t);
    su_text tensor = {0};
    put_number(&tensor, TENSOR_DIMENSION, rows);
    if (columns)
        put_number(&tensor, TENSOR_DIMENSION, columns);
    put_number(&tensor, TENSOR_TYPE, type);
    put_string(&tensor, TENSOR_NAME, name);
    put_bytes(&tensor, TENSOR_DATA, values, size * rows * (columns ? columns : 1));
    put_message(&graph->message, GRAPH_INITIALIZER, &tensor);
    return name;
}

static const char *add_constant(chain *graph, const char *name, const float *values, int rows,
                                int columns) {
    return add_tensor(graph, name, TENSOR_IS_FLOAT, values, rows, columns);
}

typedef struct {
    const char *operation;
    const char *before, *after[2]; // its other inputs, around the chain's
    const char *output;            // numbered if not given
    struct {
        const char *name;
        int value;
    } attributes[2];
} node;

static void add_node(chain *graph, node next) {
    su_text message = {0};
    const char *inputs[] = {next.before, graph->latest.text, next.after[0], next.after[1]};
    for (size_t i = 0; i < SU_COUNT_OF(inputs); i++)
        if (inputs[i])
            put_string(&message, NODE_INPUT, inputs[i]);
    if (next.output)
        snprintf(graph->latest.text, sizeof graph->latest.text, "%s", next.output);
    else
        snprintf(graph->latest.text, sizeof graph->latest.text, "x%d", graph->nodes++);
    put_string(&message, NODE_OUTPUT, graph->latest.text);
    put_string(&message, NODE_OPERATOR, next.operation);
    for (size_t i = 0; i < SU_COUNT_OF(next.attributes) && next.attributes[i].name; i++) {
        su_text attribute = {0};
        put_string(&attribute, ATTRIBUTE_NAME, next.attributes[i].name);
        put_number(&attribute, ATTRIBUTE_INT, next.attributes[i].value);
        put_number(&attribute, ATTRIBUTE_TYPE, ATTRIBUTE_IS_INT);
        put_message(&message, NODE_ATTRIBUTE, &attribute);
    }
    put_message(&graph->message, GRAPH_NODE, &message);
}

// An operation, element by element, with a vector of constants.
static void add_elementwise(chain *graph, const char *operation, const char *name,
                            const float *values, int count) {
    add_node(graph, (node){.operation = operation,
                           .after = {add_constant(graph, name, values, count, 0)}});
}

// Declares the latest result as an input or output of the graph, [batch][width].
static void add_port(chain *graph, int field, int width) {
    su_text port = {0}, type = {0}, tensor = {0}, shape = {0}, dimension = {0};
    put_string(&dimension, DIMENSION_NAME, "batch");
    put_message(&shape, SHAPE_DIMENSION, &dimension);
    put_number(&dimension, DIMENSION_VALUE, width);
    put_message(&shape, SHAPE_DIMENSION, &dimension);
    put_number(&tensor, TYPE_ELEMENT, TENSOR_IS_FLOAT);
    put_message(&tensor, TYPE_SHAPE, &shape);
    put_message(&type, TYPE_TENSOR, &tensor);
    put_string(&port, VALUE_NAME, graph->latest.text);
    put_message(&port, VALUE_TYPE, &type);
    put_message(&graph->message, field, &port);
}

static void add_network(chain *graph, const su_policy *policy) {
    const su_shape *shape = &policy->shape;
    add_elementwise(graph, "Sub", "obs_shift", policy->obs_shift, shape->width[0]);
    add_elementwise(graph, "Mul", "obs_scale", policy->obs_scale, shape->width[0]);
    for (int i = 0; i < shape->depth; i++) {
        const su_layer layer = su_shape_layer(shape, i);
        char weight[32], bias[32];
        snprintf(weight, sizeof weight, "layers.%d.weight", i);
        snprintf(bias, sizeof bias, "layers.%d.bias", i);
        add_constant(graph, weight, policy->parameters + layer.weights, layer.outputs,
                     layer.inputs);
        add_constant(graph, bias, policy->parameters + layer.biases, layer.outputs, 0);
        add_node(
            graph,
            (node){.operation = "Gemm", .after = {weight, bias}, .attributes = {{"transB", 1}}});
        if (i + 1 < shape->depth)
            add_node(graph, (node){.operation = shape->activation == SU_TANH ? "Tanh" : "Relu"});
    }
}

static void add_argmax_head(chain *graph, const su_policy *policy) {
    const char *table = add_constant(graph, "control_table", policy->controls,
                                     su_shape_outputs(&policy->shape), policy->control_size);
    add_node(graph, (node){.operation = "ArgMax", .attributes = {{"axis", 1}, {"keepdims", 0}}});
    add_node(graph, (node){.operation = "Gather", .before = table, .output = "controls"});
}

// Each control's outputs become a row. Short rows are filled with their first, which wins a tie.
static void add_choices_head(chain *graph, const su_policy *policy) {
    const int count = policy->control_size;
    int most = 1;
    for (int i = 0; i < count; i++)
        most = SU_MAX(most, policy->choices[i]);
    int64_t first[SU_MAX_WIDTH], *rows = calloc((size_t)count * (size_t)most, sizeof *rows);
    graph->message.failed |= !rows;
    if (!rows)
        return;
    for (int i = 0; i < count; i++) {
        first[i] = i ? first[i - 1] + policy->choices[i - 1] : 0;
        for (int k = 0; k < most; k++)
            rows[i * most + k] = first[i] + (k < policy->choices[i] ? k : 0);
    }
    add_tensor(graph, "choice_rows", TENSOR_IS_INT64, rows, count, most);
    add_tensor(graph, "first_choice", TENSOR_IS_INT64, first, count, 0);
    add_constant(graph, "control_table", policy->controls, su_shape_outputs(&policy->shape), 0);
    add_node(graph,
             (node){.operation = "Gather", .after = {"choice_rows"}, .attributes = {{"axis", 1}}});
    add_node(graph, (node){.operation = "ArgMax", .attributes = {{"axis", 2}, {"keepdims", 0}}});
    add_node(graph, (node){.operation = "Add", .after = {"first_choice"}});
    add_node(graph, (node){.operation = "Gather", .before = "control_table", .output = "controls"});
    free(rows);
}

// To low + gap·⌈(control − low)/gap − ½⌉, the nearest level.
static void add_rounding(chain *graph, const su_policy *policy) {
    const int count = policy->control_size;
    float gap[SU_MAX_WIDTH];
    for (int i = 0; i < count; i++) {
        const float range = policy->control_high[i] - policy->control_low[i];
        const int last = policy->levels[i] - 1;
        gap[i] = last && range > 0 ? range / (float)last : 2 * range + 1;
    }
    add_node(graph, (node){.operation = "Sub", .after = {"control_low"}});
    add_elementwise(graph, "Div", "level_gap", gap, count);
    add_elementwise(graph, "Sub", "half", &(float){0.5F}, 1);
    add_node(graph, (node){.operation = "Ceil"});
    add_node(graph, (node){.operation = "Mul", .after = {"level_gap"}});
    add_node(graph, (node){.operation = "Add", .after = {"control_low"}});
}

// The bounds at the end are the clip head's clipping, and keep a rounded tanh within them too.
static void add_squashing_head(chain *graph, const su_policy *policy) {
    const int count = policy->control_size;
    float middle[SU_MAX_WIDTH], half_range[SU_MAX_WIDTH];
    for (int i = 0; i < count; i++) {
        middle[i] = policy->control_high[i] / 2 + policy->control_low[i] / 2;
        half_range[i] = policy->control_high[i] / 2 - policy->control_low[i] / 2;
    }
    if (policy->head == SU_HEAD_TANH)
        add_node(graph, (node){.operation = "Tanh"});
    add_elementwise(graph, "Mul", "control_half_range", half_range, count);
    add_elementwise(graph, "Add", "control_middle", middle, count);
    const char *low = add_constant(graph, "control_low", policy->control_low, count, 0);
    const char *high = add_constant(graph, "control_high", policy->control_high, count, 0);
    if (su_policy_rounds(policy)) {
        add_node(graph, (node){.operation = "Min", .after = {high}});
        add_rounding(graph, policy);
    }
    add_node(graph, (node){.operation = "Max", .after = {low}});
    add_node(graph, (node){.operation = "Min", .after = {high}, .output = "controls"});
}

static void put_metadata(su_text *model, const char *key_prefix, su_pair pair) {
    su_text entry = {0}, key = {0};
    su_text_printf(&key, "%s%s", key_prefix, pair.key);
    put_message(&entry, ENTRY_KEY, &key);
    put_string(&entry, ENTRY_VALUE, pair.value);
    put_message(model, MODEL_METADATA, &entry);
}

// Takes the value, which is NULL if memory has run out.
static void put_json(su_text *model, const char *key, json_t *value) {
    char *text = json_dumps(value, JSON_ENCODE_ANY);
    model->failed |= !text;
    if (text)
        put_metadata(model, "", (su_pair){key, text});
    free(text);
    json_decref(value);
}

// "theta[t-1]", "torque[t-1]", "theta"
static json_t *input_names(const su_policy *policy) {
    const int reading = su_policy_reading_size(policy), period = reading + policy->control_size;
    json_t *names = json_array();
    for (int i = 0; i < policy->shape.width[0]; i++) {
        const int k = i % period, age = policy->history - 1 - i / period;
        const char *name =
            k < reading ? policy->observation_names[k] : policy->control_names[k - reading];
        json_array_append_new(names, age ? json_sprintf("%s[t-%d]", name, age) : json_string(name));
    }
    return names;
}

static void describe(su_text *model, const su_policy *policy) {
    put_metadata(model, "", (su_pair){"task", policy->task});
    for (size_t i = 0; i < policy->task_setting_count; i++)
        put_metadata(model, "task.", policy->task_settings[i]);
    put_json(model, "history", json_integer(policy->history));
    if (policy->spaces)
        put_metadata(model, "", (su_pair){"spaces", policy->spaces});
    if (policy->levels)
        put_json(model, "levels", su_json_counts(policy->levels, policy->control_size));
    if (policy->observation_names && policy->control_names) {
        put_json(model, "observations", input_names(policy));
        put_json(model, "controls", su_json_names(policy->control_names, policy->control_size));
    }
}

void su_write_onnx(su_text *model, const su_policy *policy, const char *name) {
    chain graph = {.latest = {"observations"}};
    put_string(&graph.message, GRAPH_NAME, su_identifier(name).text);
    add_port(&graph, GRAPH_INPUT, policy->shape.width[0]);
    add_network(&graph, policy);
    if (policy->head == SU_HEAD_ARGMAX)
        add_argmax_head(&graph, policy);
    else if (policy->head == SU_HEAD_CHOICES)
        add_choices_head(&graph, policy);
    else
        add_squashing_head(&graph, policy);
    add_port(&graph, GRAPH_OUTPUT, policy->control_size);

    put_number(model, MODEL_IR_VERSION, IR_VERSION);
    put_string(model, MODEL_PRODUCER, "swingup");
    put_string(model, MODEL_PRODUCER_VERSION, SU_VERSION);
    put_message(model, MODEL_GRAPH, &graph.message);
    su_text opset = {0};
    put_number(&opset, OPSET_VERSION, OPSET);
    put_message(model, MODEL_OPSET, &opset);
    describe(model, policy);
}

void su_seal_onnx(su_text *model, const char *checksum) {
    put_metadata(model, "", (su_pair){"checksum", checksum});
}
