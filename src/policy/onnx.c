// An ONNX model is a protocol buffer. The field numbers are those of onnx.proto.
#include <stdio.h>
#include <string.h>

#include "policy/formats.h"

// Old enough for every runtime that is still kept up.
enum { IR_VERSION = 7, OPSET = 13 };

enum { MODEL_IR_VERSION = 1, MODEL_PRODUCER, MODEL_PRODUCER_VERSION };
enum { MODEL_GRAPH = 7, MODEL_OPSET, MODEL_METADATA = 14, OPSET_VERSION = 2 };
enum { ENTRY_KEY = 1, ENTRY_VALUE };
enum { GRAPH_NODE = 1, GRAPH_NAME, GRAPH_INITIALIZER = 5, GRAPH_INPUT = 11, GRAPH_OUTPUT };
enum { NODE_INPUT = 1, NODE_OUTPUT, NODE_OPERATOR = 4, NODE_ATTRIBUTE };
enum { ATTRIBUTE_NAME = 1, ATTRIBUTE_INT = 3, ATTRIBUTE_TYPE = 20, ATTRIBUTE_IS_INT = 2 };
enum { TENSOR_DIMENSION = 1, TENSOR_TYPE, TENSOR_NAME = 8, TENSOR_DATA, TENSOR_IS_FLOAT = 1 };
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
static const char *add_constant(chain *graph, const char *name, const float *values, int rows,
                                int columns) {
    su_text tensor = {0};
    put_number(&tensor, TENSOR_DIMENSION, rows);
    if (columns)
        put_number(&tensor, TENSOR_DIMENSION, columns);
    put_number(&tensor, TENSOR_TYPE, TENSOR_IS_FLOAT);
    put_string(&tensor, TENSOR_NAME, name);
    put_bytes(&tensor, TENSOR_DATA, values, sizeof *values * rows * (columns ? columns : 1));
    put_message(&graph->message, GRAPH_INITIALIZER, &tensor);
    return name;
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
    add_elementwise(graph, "Max", "control_low", policy->control_low, count);
    const char *high = add_constant(graph, "control_high", policy->control_high, count, 0);
    add_node(graph, (node){.operation = "Min", .after = {high}, .output = "controls"});
}

static void put_metadata(su_text *model, const char *key_prefix, su_pair pair) {
    su_text entry = {0}, key = {0};
    su_text_printf(&key, "%s%s", key_prefix, pair.key);
    put_message(&entry, ENTRY_KEY, &key);
    put_string(&entry, ENTRY_VALUE, pair.value);
    put_message(model, MODEL_METADATA, &entry);
}

void su_write_onnx(su_text *model, const su_policy *policy, const char *name) {
    chain graph = {.latest = {"observations"}};
    put_string(&graph.message, GRAPH_NAME, name);
    add_port(&graph, GRAPH_INPUT, policy->shape.width[0]);
    add_network(&graph, policy);
    if (policy->head == SU_HEAD_ARGMAX)
        add_argmax_head(&graph, policy);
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
    put_metadata(model, "", (su_pair){"task", policy->task});
    for (size_t i = 0; i < policy->task_setting_count; i++)
        put_metadata(model, "task.", policy->task_settings[i]);
}
