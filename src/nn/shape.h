// The shape of a multilayer perceptron. Its parameters are one flat vector: for each layer the
// weights, [outputs][inputs], then the biases. Gradients and genomes share that layout.
#pragma once

#include "core/settings.h"
#include "swingup/common.h"

enum { SU_MAX_LAYERS = SU_MAX_HIDDEN_LAYERS + 1, SU_MAX_WIDTH = 4096, SU_MAX_PARAMETERS = 1 << 24 };

extern const char *const su_activation_names[];

typedef struct {
    int depth;                    // layers of weights
    int width[SU_MAX_LAYERS + 1]; // the inputs, each hidden layer, the outputs
    su_activation activation;
} su_shape;

// Where one layer lies in the flat vector.
typedef struct {
    int inputs, outputs;
    size_t weights, biases;
} su_layer;

su_shape su_shape_make(int inputs, const su_widths *hidden, int outputs, su_activation activation);
su_layer su_shape_layer(const su_shape *shape, int index);
size_t su_shape_parameters(const su_shape *shape);
int su_shape_widest(const su_shape *shape);

// Refuses a network past the limits above.
bool su_shape_check(const su_shape *shape, su_error *error);

static inline int su_shape_outputs(const su_shape *shape) {
    return shape->width[shape->depth];
}
