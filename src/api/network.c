#include "swingup/network.h"

#include <string.h>

#include "api/handle.h"
#include "api/rows.h"
#include "core/numeric.h"
#include "nn/descent.h"
#include "nn/network.h"

enum { MAX_BATCH = 1 << 20 };

// The activations of some of a pass's samples, kept for the way back.
typedef struct {
    su_batch *batch;
} slice;

struct su_network {
    su_arena arena;
    const su_rows *rows;
    su_shape shape;
    size_t size;
    float *parameters, *gradient;
    su_adam *adam;
    slice *slices;
    size_t capacity, count; // of samples: the most in a pass, and those in the last one
};

static bool read_shape(su_shape *shape, const int *widths, size_t count, su_error *error) {
    if (count < 2 || count > SU_MAX_LAYERS + 1)
        return su_fail(error, SU_INVALID, "a network has 2 to %d widths, not %zu",
                       SU_MAX_LAYERS + 1, count);
    shape->depth = (int)count - 1;
    memcpy(shape->width, widths, count * sizeof *widths);
    return su_shape_check(shape, error);
}

su_network *su_network_create(const int *widths, size_t width_count, su_activation activation,
                              size_t batch, uint64_t seed, su_error *error) {
    su_network draft = {
        .rows = SU_PICK(su_rows, f32), .shape.activation = activation, .capacity = batch};
    if (!read_shape(&draft.shape, widths, width_count, error))
        return NULL;
    if (batch < 1 || batch > MAX_BATCH) {
        su_fail(error, SU_INVALID, "a batch has 1 to %d samples, not %zu", MAX_BATCH, batch);
        return NULL;
    }
    su_arena *arena = &draft.arena;
    draft.size = su_shape_parameters(&draft.shape);
    draft.parameters = SU_SCRATCH(arena, float, draft.size);
    draft.gradient = SU_SCRATCH(arena, float, draft.size);
    draft.adam = su_adam_create(arena, draft.size);
    draft.slices = SU_SCRATCH(arena, slice, batch);
    for (size_t i = 0, held = 0; held < batch && !arena->failed; i++) {
        draft.slices[i].batch = su_batch_create(arena, &draft.shape, SU_ENGINE_AUTO);
        held += arena->failed ? 0 : (size_t)draft.slices[i].batch->stride;
    }
    su_network *network = su_handle_adopt(arena, sizeof draft, error);
    if (network) {
        su_random random = su_random_seed(seed);
        su_init_orthogonal(network->parameters, &network->shape, &random, 1);
    }
    return network;
}

void su_network_destroy(su_network *network) {
    if (network)
        su_arena_free(&network->arena);
}

size_t su_network_size(const su_network *network) {
    return network->size;
}

float *su_network_parameters(su_network *network) {
    return network->parameters;
}

float *su_network_gradient(su_network *network) {
    return network->gradient;
}

bool su_network_forward(su_network *network, float *outputs, const float *inputs, size_t count,
                        su_error *error) {
    if (count > network->capacity)
        return su_fail(error, SU_INVALID, "%zu samples are more than the network's batch of %zu",
                       count, network->capacity);
    network->count = count;
    const int in = network->shape.width[0], out = su_shape_outputs(&network->shape);
    const int stride = network->slices->batch->stride;
    for (size_t first = 0; first < count; first += (size_t)stride) {
        su_batch *batch = network->slices[first / (size_t)stride].batch;
        const int samples = (int)SU_MIN(count - first, (size_t)stride);
        network->rows->from_floats(su_batch_input(batch), stride, inputs + first * (size_t)in, in,
                                   samples);
        const float *result = su_forward(batch, network->parameters, samples);
        network->rows->to_floats(outputs + first * (size_t)out, result, stride, out, samples);
    }
    return true;
}

void su_network_backward(su_network *network, const float *output_gradient) {
    const int out = su_shape_outputs(&network->shape), stride = network->slices->batch->stride;
    for (size_t first = 0; first < network->count; first += (size_t)stride) {
        su_batch *batch = network->slices[first / (size_t)stride].batch;
        const int samples = (int)SU_MIN(network->count - first, (size_t)stride);
        network->rows->from_floats(su_batch_output_gradient(batch), stride,
                                   output_gradient + first * (size_t)out, out, samples);
        su_backward(batch, network->gradient, network->parameters, samples);
    }
}

void su_network_adam_step(su_network *network, double rate) {
    su_adam_step(network->adam, network->parameters, network->gradient, rate);
    memset(network->gradient, 0, network->size * sizeof(float));
}

void su_network_sgd_step(su_network *network, double rate) {
    su_sgd_step(network->parameters, network->gradient, network->size, rate);
    memset(network->gradient, 0, network->size * sizeof(float));
}
