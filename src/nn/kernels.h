// The lane kernels behind network.h, online.h and descent.h. Each sum has an order that does not
// depend on the vector width, so all instruction sets give the same bits.
#pragma once

#include "core/isa.h"
#include "nn/descent.h"
#include "nn/network.h"
#include "nn/online.h"

// The three products of a dense layer, on either engine.
typedef struct {
    // out = weights·in + biases
    void (*forward)(su_batch *batch, float *out, const float *in, const float *parameters,
                    su_layer layer, int count);
    // in_delta = weightsᵀ·delta
    void (*propagate)(su_batch *batch, float *in_delta, const float *delta, const float *parameters,
                      su_layer layer, int count);
    // the weights' gradient += delta·inᵀ
    void (*accumulate)(su_batch *batch, float *gradient, const float *delta, const float *in,
                       su_layer layer, int count);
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
