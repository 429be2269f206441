// A network that takes an Adam step on every single sample. The fused engine never stores a whole
// gradient: it passes over each row of weights once, and a row without a gradient only coasts.
#pragma once

#include "nn/descent.h"
#include "nn/network.h"

// What has become of a row since its last gradient.
typedef struct {
    float momentum;               // its latest step over its first; 0 while the row has a gradient
    float mean_left, square_left; // the shares of its moments that have not decayed
} su_row_rest;

typedef struct su_online {
    su_shape shape;
    su_layer layers[SU_MAX_LAYERS];
    float *parameters;
    su_adam *adam;
    float *activation[SU_MAX_LAYERS + 1]; // each [width], then zeros up to a whole widest vector
    float *delta[SU_MAX_LAYERS + 1];      // as long, but its padding is not kept at 0
    float *gradient;
    su_row_rest *rest[SU_MAX_LAYERS]; // each [outputs]
    float *direction;                 // like the parameters: where a coasting row is going
    const struct su_online_kernels *kernels;
    su_batch *blas; // on that engine; otherwise NULL
} su_online;

// Trains `parameters`, which come from an arena. NULL if the arena fails.
su_online *su_online_create(su_arena *arena, const su_shape *shape, float *parameters,
                            su_engine engine);

// The caller fills this, [inputs], before a forward pass.
static inline float *su_online_input(const su_online *online) {
    return online->activation[0];
}

// Returns the outputs.
const float *su_online_forward(su_online *online);

// The caller fills this, [outputs], with the loss's gradient before it learns.
static inline float *su_online_output_gradient(const su_online *online) {
    return online->delta[online->shape.depth];
}

// One step on the sample of the last forward pass.
void su_online_learn(su_online *online, double rate);
