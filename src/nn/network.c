#include "nn/network.h"

#include "core/numeric.h"
#include "nn/blas.h"

const char *const su_engine_names[] = {"auto", "blas", "fused", NULL};

// OpenBLAS wants many samples to repay its packing; the fused kernels want theirs in cache.
enum { WIDEST_FUSED = 256, BLAS_STRIDE = SU_LONGEST_PASS, FUSED_STRIDE = SU_LANES };

su_engine su_engine_for(const su_shape *shape, su_engine choice) {
    if (choice != SU_ENGINE_AUTO)
        return choice;
    return su_shape_widest(shape) <= WIDEST_FUSED ? SU_ENGINE_FUSED : SU_ENGINE_BLAS;
}

su_batch *su_batch_create(su_arena *arena, const su_shape *shape, su_engine engine) {
    su_batch batch = {.shape = *shape,
                      .engine = su_engine_for(shape, engine),
                      .kernels = SU_PICK(su_batch_kernels, f32)};
    batch.stride = batch.engine == SU_ENGINE_BLAS ? BLAS_STRIDE : FUSED_STRIDE;
    batch.dense = batch.engine == SU_ENGINE_BLAS ? &su_dense_blas : SU_PICK(su_dense_fused, f32);
    size_t padded_weights = 0;
    for (int i = 0; i < shape->depth; i++) {
        batch.layers[i] = su_shape_layer(shape, i);
        padded_weights += (size_t)SU_ROUND_UP(shape->width[i], SU_WIDEST_VECTOR) *
                          (size_t)SU_ROUND_UP(shape->width[i + 1], SU_WIDEST_VECTOR);
    }
    const size_t stride = (size_t)batch.stride;
    const size_t largest = (size_t)SU_ROUND_UP(su_shape_widest(shape), SU_WIDEST_VECTOR) * stride;
    // A delta is needed only until the one before it is known.
    float *deltas[] = {SU_SCRATCH(arena, float, largest), SU_SCRATCH(arena, float, largest)};
    for (int i = 0; i <= shape->depth; i++) {
        batch.activation[i] = SU_SCRATCH(arena, float, (size_t)shape->width[i] * stride);
        batch.delta[i] = deltas[i % 2];
    }
    batch.transposed = SU_SCRATCH(arena, float, 2 * largest);
    if (batch.engine == SU_ENGINE_BLAS)
        su_blas_reserve(arena);
    else
        batch.turned_weights = SU_SCRATCH(arena, float, padded_weights);
    return arena->failed ? NULL : su_arena_copy(arena, &batch, sizeof batch);
}

void su_batch_gather(const su_batch *batch, const float *const *samples, int offset, int count) {
    batch->kernels->gather(batch, samples, offset, count);
}

const float *su_forward(su_batch *batch, const float *parameters, int count) {
    const su_shape *shape = &batch->shape;
    const su_dense *dense = batch->dense;
    for (int i = 0; i < shape->depth; i++)
        dense->forward(batch, parameters, i, count);
    return batch->activation[shape->depth];
}

const float *su_forward_again(su_batch *batch, const float *parameters, int count, bool is_first) {
    if (batch->dense->forward_few && batch->dense->forward_few(batch, parameters, count, is_first))
        return batch->activation[batch->shape.depth];
    return su_forward(batch, parameters, count);
}

void su_backward(su_batch *batch, float *gradient, const float *parameters, int count) {
    const su_dense *dense = batch->dense;
    for (int i = batch->shape.depth - 1; i >= 0; i--) {
        const su_layer *layer = &batch->layers[i];
        batch->kernels->add_row_sums(gradient + layer->biases, batch->delta[i + 1], layer->outputs,
                                     batch->stride, count);
        dense->accumulate(batch, gradient, i, count);
        if (i > 0)
            dense->propagate(batch, parameters, i, count);
    }
}

const float *su_backward_to_inputs(su_batch *batch, const float *parameters, int count) {
    for (int i = batch->shape.depth - 1; i >= 0; i--)
        batch->dense->propagate(batch, parameters, i, count);
    return batch->delta[0];
}

void su_softmax(float *probability, float *log_probability, const float *logits, int rows,
                int stride, int count) {
    SU_PICK(su_batch_kernels, f32)
        ->softmax(probability, log_probability, logits, rows, stride, count);
}

void su_exp_each(float *values, int count) {
    SU_PICK(su_batch_kernels, f32)->exp_each(values, count);
}

void su_log_each(float *values, int count) {
    SU_PICK(su_batch_kernels, f32)->log_each(values, count);
}

void su_tanh_each(float *values, int count) {
    const int padded = SU_ROUND_UP(count, SU_WIDEST_VECTOR);
    SU_PICK(su_batch_kernels, f32)->activate(values, SU_TANH, 1, padded, padded);
}
