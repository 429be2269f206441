#include <math.h>

#include "core/numeric.h"
#include "nn/network.h"

void su_init_normal(float *parameters, const su_shape *shape, su_random *random, double deviation,
                    double bias) {
    for (int i = 0; i < shape->depth; i++) {
        const su_layer layer = su_shape_layer(shape, i);
        su_random_fill_normal(random, parameters + layer.weights, layer.biases - layer.weights);
        for (size_t at = layer.weights; at < layer.biases; at++)
            parameters[at] *= (float)deviation;
        for (int unit = 0; unit < layer.outputs; unit++)
            parameters[layer.biases + (size_t)unit] = (float)bias;
    }
}

void su_init_uniform(float *parameters, const su_shape *shape, su_random *random) {
    for (int i = 0; i < shape->depth; i++) {
        const su_layer layer = su_shape_layer(shape, i);
        const float bound = 1 / sqrtf((float)layer.inputs);
        su_random_fill_uniform(random, parameters + layer.weights, layer.biases - layer.weights,
                               -bound, bound);
        for (int unit = 0; unit < layer.outputs; unit++)
            parameters[layer.biases + (size_t)unit] = 0;
    }
}

static double dot(const float *a, const float *b, size_t length, size_t step) {
    double sum = 0;
    for (size_t i = 0; i < length * step; i += step)
        sum += (double)a[i] * b[i];
    return sum;
}

// Gram-Schmidt on the rows or the columns, whichever are fewer. It is cubic, so only neighbours
// within a group are made orthogonal; long random vectors nearly are already.
static void orthogonalize(float *weights, su_layer layer, double gain) {
    enum { GROUP = 128 };
    const bool by_rows = layer.outputs <= layer.inputs;
    const size_t count = (size_t)SU_MIN(layer.outputs, layer.inputs);
    const size_t length = (size_t)SU_MAX(layer.outputs, layer.inputs);
    const size_t apart = by_rows ? (size_t)layer.inputs : 1;
    const size_t step = by_rows ? 1 : (size_t)layer.inputs;
    for (size_t k = 0; k < count; k++) {
        float *vector = weights + k * apart;
        for (size_t earlier = k - k % GROUP; earlier < k; earlier++) {
            const float *basis = weights + earlier * apart;
            const float overlap = (float)(dot(vector, basis, length, step) / (gain * gain));
            for (size_t i = 0; i < length * step; i += step)
                vector[i] -= overlap * basis[i];
        }
        const float scale = (float)(gain / sqrt(dot(vector, vector, length, step)));
        for (size_t i = 0; i < length * step; i += step)
            vector[i] *= scale;
    }
}

void su_init_orthogonal(float *parameters, const su_shape *shape, su_random *random,
                        double output_gain) {
    su_init_normal(parameters, shape, random, 1, 0);
    for (int i = 0; i < shape->depth; i++) {
        const su_layer layer = su_shape_layer(shape, i);
        orthogonalize(parameters + layer.weights, layer,
                      i + 1 < shape->depth ? M_SQRT2 : output_gain);
    }
}
