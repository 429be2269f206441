// Forward and backward passes of a multilayer perceptron over a batch of samples. A matrix here
// has one row a unit and one column a sample, and its rows lie `stride` floats apart.
#pragma once

#include "core/isa.h"
#include "core/random.h"
#include "nn/shape.h"

// What multiplies the matrices. OpenBLAS packs its operands on every call, which costs small
// layers more than it saves, so `auto` gives those to the fused kernels.
typedef enum { SU_ENGINE_AUTO, SU_ENGINE_BLAS, SU_ENGINE_FUSED } su_engine;
extern const char *const su_engine_names[];

su_engine su_engine_for(const su_shape *shape, su_engine choice);

enum { SU_LONGEST_PASS = 256 }; // samples, on any engine
enum { SU_WIDEST_VECTOR = 16 }; // floats, on any instruction set

// Scratch for one thread's passes. Parameters and gradients are the caller's, and come from an
// arena, because a vector may reach past their end.
typedef struct {
    su_shape shape;
    su_layer layers[SU_MAX_LAYERS];
    su_engine engine;
    const struct su_dense *dense;
    const struct su_batch_kernels *kernels;
    int stride;                           // also the most samples in one pass
    float *activation[SU_MAX_LAYERS + 1]; // the input, and then each layer's output
    float *delta[SU_MAX_LAYERS + 1];      // the loss's gradient before each layer's activation
    float *transposed, *turned_weights;
} su_batch;

// NULL if the arena fails.
su_batch *su_batch_create(su_arena *arena, const su_shape *shape, su_engine engine);

// The caller fills this, [inputs], before a forward pass.
static inline float *su_batch_input(const su_batch *batch) {
    return batch->activation[0];
}

// Sets one sample's inputs.
static inline void su_batch_put(const su_batch *batch, int sample, const float *inputs) {
    float *column = su_batch_input(batch) + sample;
    for (int i = 0; i < batch->shape.width[0]; i++, column += batch->stride)
        *column = inputs[i];
}

// The same for the first `count` samples, and faster. Each one's inputs begin `offset` floats into
// it, and three floats past their end are read.
void su_batch_gather(const su_batch *batch, const float *const *samples, int offset, int count);

// Returns the outputs for the first `count` samples.
const float *su_forward(su_batch *batch, const float *parameters, int count);

// The same for a series of passes with one count and unchanging parameters, and no backward pass.
// It is faster for few samples.
const float *su_forward_again(su_batch *batch, const float *parameters, int count, bool is_first);

// The caller fills this, [outputs], with the loss's gradient before a backward pass.
static inline float *su_batch_output_gradient(const su_batch *batch) {
    return batch->delta[batch->shape.depth];
}

// Threads that write to gradients at once keep them this many floats apart.
enum { SU_GRADIENT_GAP = SU_WIDEST_VECTOR };

// Adds the gradient, summed over the samples of the last forward pass, to `gradient`.
void su_backward(su_batch *batch, float *gradient, const float *parameters, int count);

// The same pass for the loss's gradient by each sample's inputs alone. Returns it, [inputs].
const float *su_backward_to_inputs(su_batch *batch, const float *parameters, int count);

// Of each column of `logits`, [rows]. `stride` is a multiple of SU_WIDEST_VECTOR.
void su_softmax(float *probability, float *log_probability, const float *logits, int rows,
                int stride, int count);

// In place. `values` has room for `count` rounded up to SU_WIDEST_VECTOR.
void su_exp_each(float *values, int count);
void su_log_each(float *values, int count); // of positive, normal values
void su_tanh_each(float *values, int count);

// Weights from N(0, deviation²), and every bias the same.
void su_init_normal(float *parameters, const su_shape *shape, su_random *random, double deviation,
                    double bias);

// Weights uniform within ±1/√inputs, and biases of 0.
void su_init_uniform(float *parameters, const su_shape *shape, su_random *random);

// Orthogonal weights (Saxe et al., 2014) with a gain of √2, or `output_gain` in the last layer,
// and biases of 0.
void su_init_orthogonal(float *parameters, const su_shape *shape, su_random *random,
                        double output_gain);

// The lane kernels behind the above. No sum's order depends on the width of a vector.

// The three products of the dense layer `index`, on either engine. `in` and `out` are the batch's
// activations on its two sides, and likewise their deltas.
typedef struct su_dense {
    // out = weights·in + biases, through the activation unless it is the last layer
    void (*forward)(su_batch *batch, const float *parameters, int index, int count);
    // in's delta = weightsᵀ·out's delta, times the activation's slope unless it is the first layer
    void (*propagate)(su_batch *batch, const float *parameters, int index, int count);
    // the weights' gradient += out's delta·inᵀ
    void (*accumulate)(su_batch *batch, float *gradient, int index, int count);
    // Optional: all the layers, for su_forward_again. False if the samples are too many to gain.
    bool (*forward_few)(su_batch *batch, const float *parameters, int count, bool is_first);
} su_dense;

extern const su_dense su_dense_blas;
SU_DECLARE_VARIANTS(su_dense, su_dense_fused, f32);

struct su_batch_kernels {
    void (*gather)(const su_batch *batch, const float *const *samples, int offset, int count);
    void (*activate)(float *rows, su_activation activation, int count_of_rows, int stride,
                     int count);
    // delta *= the activation's slope, which its output `rows` determines
    void (*apply_slope)(float *delta, const float *rows, su_activation activation,
                        int count_of_rows, int stride, int count);
    void (*add_row_sums)(float *sums, const float *rows, int count_of_rows, int stride, int count);
    void (*softmax)(float *probability, float *log_probability, const float *logits, int rows,
                    int stride, int count);
    void (*exp_each)(float *values, int count);
    void (*log_each)(float *values, int count);
};

SU_DECLARE_VARIANTS(struct su_batch_kernels, su_batch_kernels, f32);
