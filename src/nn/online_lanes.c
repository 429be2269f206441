// The passes over one sample. The backward one is fused with Adam.
#include <string.h>

#include "core/numeric.h"
#include "nn/activation.h"
#include "nn/adam.h"
#include "nn/kernels.h"
#include "nn/quads.h"

// When a row's momentum has faded this far, it moves the weights by less than their rounding.
static const float FADED = 5e-8F;

// A dot product has this many partial sums on every instruction set.
enum { PARTIAL_SUMS = 16, PARTS = PARTIAL_SUMS / WIDTH };

SU_INLINE quad fold_to_quad(const lanes parts[PARTS]) {
    quad q[4];
    memcpy(q, parts, sizeof q);
    return (q[0] + q[2]) + (q[1] + q[3]);
}

// Four rows of weights, each times `in`. A row is read on into the next, where `in` has zeros.
SU_INLINE quad dot_rows(const float *const row[4], const float *in, int inputs) {
    lanes parts[4][PARTS] = {0};
    for (int i = 0; i < inputs; i += PARTIAL_SUMS)
        for (int r = 0; r < 4; r++)
            for (int p = 0; p < PARTS; p++)
                parts[r][p] =
                    mul_add(load(row[r] + i + p * WIDTH), load(in + i + p * WIDTH), parts[r][p]);
    quad sums[4];
    for (int r = 0; r < 4; r++)
        sums[r] = fold_to_quad(parts[r]);
    transpose_quads(sums);
    return (sums[0] + sums[2]) + (sums[1] + sums[3]);
}

static void forward(su_online *online) {
    for (int depth = 0; depth < online->shape.depth; depth++) {
        const su_layer layer = online->layers[depth];
        const float *weights = online->parameters + layer.weights, *in = online->activation[depth];
        const float *biases = online->parameters + layer.biases;
        float *out = online->activation[depth + 1];
        for (int unit = 0; unit < layer.outputs; unit += 4) {
            const float *row[4];
            for (int r = 0; r < 4; r++)
                row[r] = weights + (ptrdiff_t)SU_MIN(unit + r, layer.outputs - 1) * layer.inputs;
            *(quad *)(out + unit) =
                dot_rows(row, in, layer.inputs) + *(const quad *)(biases + unit);
        }
        for (int unit = layer.outputs; unit % 4; unit++)
            out[unit] = 0;
        if (depth + 1 < online->shape.depth)
            activate_vectors((lanes *)out, online->shape.activation, vectors_for(layer.outputs));
    }
}

// Adds a row's share to the delta of the layer's inputs. It needs the weights before they change.
SU_INLINE void carry_back(float *in_delta, const float *weights, float delta) {
    store(in_delta, mul_add(splat(delta), load(weights), load(in_delta)));
}

// Without a gradient both moments only decay, so each step is the one before it times a constant,
// but for epsilon's share. The row's moments are left alone until it has a gradient again.
SU_INLINE void coast(su_online *online, su_row_rest *rest, size_t first, size_t count,
                     su_adam_pace pace, float fading) {
    float *weights = online->parameters + first, *direction = online->direction + first;
    if (rest->momentum == 0) {
        const float *means = online->adam->mean + first, *squares = online->adam->square + first;
        for (size_t i = 0; i < count; i += WIDTH)
            store(direction + i, adam_direction(load(means + i), load(squares + i), pace));
        *rest = (su_row_rest){1, 1, 1};
    }
    rest->square_left = fmaxf(rest->square_left * pace.square_decay, MOMENT_FLOOR);
    if (rest->momentum < FADED)
        return;
    rest->mean_left *= pace.mean_decay;
    rest->momentum *= fading;
    const lanes rate = splat(-pace.rate * rest->momentum);
    for (size_t i = 0; i < count; i += WIDTH)
        store(weights + i, mul_add(rate, load(direction + i), load(weights + i)));
}

// Where rows are whole vectors, a row's gradient is the input times the unit's delta.
static void update_rows(su_online *online, int depth, su_adam_pace pace) {
    const su_layer layer = online->layers[depth];
    const float *delta = online->delta[depth + 1], *in = online->activation[depth];
    float *in_delta = online->delta[depth];
    const float fading = pace.mean_decay / sqrtf(pace.square_decay);
    const size_t inputs = (size_t)layer.inputs;
    for (int unit = 0; unit < layer.outputs; unit++) {
        const size_t first = layer.weights + (size_t)unit * inputs;
        su_row_rest *rest = &online->rest[depth][unit];
        if (delta[unit] == 0) {
            coast(online, rest, first, inputs, pace, fading);
            continue;
        }
        su_adam_pace own = pace;
        if (rest->momentum != 0) {
            own.mean_decay *= rest->mean_left;
            own.square_decay *= rest->square_left;
            rest->momentum = 0;
        }
        float *weights = online->parameters + first, *means = online->adam->mean + first,
              *squares = online->adam->square + first;
        const float own_delta = delta[unit];
        for (size_t i = 0; i < inputs; i += WIDTH) {
            carry_back(in_delta + i, weights + i, own_delta);
            adam_vector(weights + i, means + i, squares + i, own_delta * load(in + i), own);
        }
    }
}

// Other layers have their gradient written out first. Each row overwrites the last one's excess.
static void update_ragged(su_online *online, int depth, su_adam_pace pace) {
    const su_layer layer = online->layers[depth];
    const float *delta = online->delta[depth + 1], *in = online->activation[depth];
    const float *weights = online->parameters + layer.weights;
    for (int unit = 0, row = 0; unit < layer.outputs; unit++, row += layer.inputs)
        for (int i = 0; i < layer.inputs; i += WIDTH) {
            store(online->gradient + row + i, delta[unit] * load(in + i));
            if (depth > 0)
                carry_back(online->delta[depth] + i, weights + row + i, delta[unit]);
        }
    adam_range(online->adam, online->parameters, layer.weights, layer.biases - layer.weights,
               online->gradient, pace);
}

static void learn(su_online *online, su_adam_pace pace) {
    for (int depth = online->shape.depth - 1; depth >= 0; depth--) {
        const su_layer layer = online->layers[depth];
        lanes *in_delta = (lanes *)online->delta[depth];
        const lanes *in = (const lanes *)online->activation[depth];
        for (int v = 0; v < vectors_for(layer.inputs); v++)
            in_delta[v] = splat(0);
        if (layer.inputs % PARTIAL_SUMS == 0)
            update_rows(online, depth, pace);
        else
            update_ragged(online, depth, pace);
        adam_range(online->adam, online->parameters, layer.biases, (size_t)layer.outputs,
                   online->delta[depth + 1], pace);
        for (int v = 0; v < vectors_for(layer.inputs); v++)
            in_delta[v] = times_slope(in_delta[v], in[v], online->shape.activation);
    }
}

const struct su_online_kernels SU_VARIANT(su_online_kernels) = {forward, learn};
