// A dense layer on OpenBLAS. One sample takes the vector routines, since sgemm is slow on it.
#include <cblas.h>

#include "nn/blas.h"
#include "nn/network.h"

// out = weights·in + keep·out, with the weights transposed or not.
static void multiply(float *out, const float *in, const float *weights, su_layer layer,
                     enum CBLAS_TRANSPOSE transpose, float keep, int stride, int count) {
    const bool plain = transpose == CblasNoTrans;
    su_blas_enter();
    if (count == 1)
        cblas_sgemv(CblasRowMajor, transpose, layer.outputs, layer.inputs, 1, weights, layer.inputs,
                    in, stride, keep, out, stride);
    else
        cblas_sgemm(CblasRowMajor, transpose, CblasNoTrans, plain ? layer.outputs : layer.inputs,
                    count, plain ? layer.inputs : layer.outputs, 1, weights, layer.inputs, in,
                    stride, keep, out, stride);
    su_blas_leave();
}

static void forward(su_batch *batch, const float *parameters, int index, int count) {
    const su_layer layer = batch->layers[index];
    float *out = batch->activation[index + 1];
    for (int unit = 0; unit < layer.outputs; unit++)
        for (int sample = 0; sample < count; sample++)
            out[unit * batch->stride + sample] = parameters[layer.biases + (size_t)unit];
    multiply(out, batch->activation[index], parameters + layer.weights, layer, CblasNoTrans, 1,
             batch->stride, count);
    if (index + 1 < batch->shape.depth)
        batch->kernels->activate(out, batch->shape.activation, layer.outputs, batch->stride, count);
}

static void propagate(su_batch *batch, const float *parameters, int index, int count) {
    const su_layer layer = batch->layers[index];
    multiply(batch->delta[index], batch->delta[index + 1], parameters + layer.weights, layer,
             CblasTrans, 0, batch->stride, count);
    if (index > 0)
        batch->kernels->apply_slope(batch->delta[index], batch->activation[index],
                                    batch->shape.activation, layer.inputs, batch->stride, count);
}

static void accumulate(su_batch *batch, float *gradient, int index, int count) {
    const su_layer layer = batch->layers[index];
    const float *delta = batch->delta[index + 1], *in = batch->activation[index];
    su_blas_enter();
    if (count == 1)
        cblas_sger(CblasRowMajor, layer.outputs, layer.inputs, 1, delta, batch->stride, in,
                   batch->stride, gradient + layer.weights, layer.inputs);
    else
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, layer.outputs, layer.inputs, count, 1,
                    delta, batch->stride, in, batch->stride, 1, gradient + layer.weights,
                    layer.inputs);
    su_blas_leave();
}

const su_dense su_dense_blas = {forward, propagate, accumulate, NULL};
