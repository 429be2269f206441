// The lane kernels behind network.h, online.h and descent.h. Each sum has an order that does not
// depend on the vector width, so all instruction sets give the same bits.
#pragma once

#include "core/isa.h"
#include "nn/descent.h"
#include "nn/network.h"
#include "nn/online.h"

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
    void (*adam)(su_adam *adam, float *parameters, const float *gradient, su_adam_pace pace);
};

SU_DECLARE_VARIANTS(struct su_batch_kernels, su_batch_kernels, f32);

struct su_online_kernels {
    void (*forward)(su_online *online, int samples);
    void (*learn)(su_online *online, su_adam_pace pace);
};

SU_DECLARE_VARIANTS(struct su_online_kernels, su_online_kernels, f32);
