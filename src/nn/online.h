// A network that takes a descent step on every single sample. The fused engine never stores a whole
// gradient: it passes over each row of weights once, and hardly touches one without a gradient.
#pragma once

#include "nn/descent.h"
#include "nn/network.h"

// What has become of each row of a layer since its last gradient, under Adam.
typedef struct {
    float *momentum; // its latest step over its first; 0 while the row has a gradient
    float *mean_left, *square_left; // the shares of its moments that have not decayed
} su_rests;

// One sample's way through the layers. Each vector is [width], then zeros up to a whole widest one.
typedef struct {
    float *activation[SU_MAX_LAYERS + 1]; // the input, and then each layer's output
    float *standard[SU_MAX_LAYERS];       // a hidden layer between its norm and its activation
    float scale[SU_MAX_LAYERS];           // what that norm multiplied by
} su_online_sample;

typedef struct su_online {
    su_shape shape;
    su_layer layers[SU_MAX_LAYERS];
    float *parameters;
    // Gives each hidden layer's units a mean of 0 and a deviation of 1 before their activation
    // (Ba et al., 2016). The caller may set it, but not on OpenBLAS.
    bool normalizes;
    su_online_sample samples[2];     // it learns from the first
    float *delta[SU_MAX_LAYERS + 1]; // as long as an activation, but its padding is not kept at 0
    float *gradient;                 // like the parameters
    const struct su_online_kernels *kernels;

    // Of factored steps, for each layer: running means, and room for a step's factors.
    float *delta_square[SU_MAX_LAYERS], *input_mean[SU_MAX_LAYERS], *input_square[SU_MAX_LAYERS];
    double *unseen; // their decay to the power of the steps so far
    float *by_unit, *by_input;

    // Of Adam's steps; otherwise NULL.
    su_adam *adam;
    su_rests rests[SU_MAX_LAYERS];
    float *direction; // like the parameters: where a coasting row is going
    su_batch *blas;   // on that engine
} su_online;

// Trains `parameters`, which come from an arena, with Adam. NULL if the arena fails.
su_online *su_online_create(su_arena *arena, const su_shape *shape, float *parameters,
                            su_engine engine);

// The same with factored steps, which cost one multiply-add a weight and store nothing for it. A
// weight moves against its unit's delta, over that delta's running root mean square, times its
// input, standardised. Its bias makes up for the input's mean.
su_online *su_online_create_factored(su_arena *arena, const su_shape *shape, float *parameters);

static const double SU_FACTORED_DECAY = 0.999;
static const float SU_FACTORED_INPUT_EPSILON = 0.03F; // keeps a rare input's step in bounds

// The caller fills this, [inputs], before a forward pass.
static inline float *su_online_input(const su_online *online) {
    return online->samples[0].activation[0];
}

// Returns the outputs.
const float *su_online_forward(su_online *online);

// A second sample can share the pass over the weights. It is not learned from.
static inline float *su_online_second_input(const su_online *online) {
    return online->samples[1].activation[0];
}

const float *su_online_forward_both(su_online *online, const float **second_outputs);

// The caller fills this, [outputs], with the loss's gradient before it learns.
static inline float *su_online_output_gradient(const su_online *online) {
    return online->delta[online->shape.depth];
}

// One step on the sample of the last forward pass.
void su_online_learn(su_online *online, double rate);

struct su_online_kernels {
    void (*forward)(su_online *online, int samples);
    void (*learn)(su_online *online, su_adam_pace pace);
};

SU_DECLARE_VARIANTS(struct su_online_kernels, su_online_kernels, f32);
