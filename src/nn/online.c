#include "nn/online.h"

#include <string.h>

#include "core/numeric.h"
#include "nn/kernels.h"

su_online *su_online_create(su_arena *arena, const su_shape *shape, float *parameters,
                            su_engine engine) {
    su_online online = {
        .shape = *shape, .parameters = parameters, .kernels = SU_PICK(su_online_kernels, f32)};
    online.adam = su_adam_create(arena, su_shape_parameters(shape));
    online.direction = SU_STATE(arena, float, su_shape_parameters(shape));
    online.gradient = SU_SCRATCH(arena, float, su_shape_parameters(shape));
    for (int i = 0; i <= shape->depth; i++) {
        const size_t padded = (size_t)SU_ROUND_UP(shape->width[i], SU_WIDEST_VECTOR);
        online.activation[i] = SU_SCRATCH(arena, float, padded);
        online.delta[i] = SU_SCRATCH(arena, float, padded);
    }
    for (int i = 0; i < shape->depth; i++) {
        online.layers[i] = su_shape_layer(shape, i);
        online.rest[i] = SU_STATE(arena, su_row_rest, (size_t)shape->width[i + 1]);
    }
    // With one sample there is nothing for OpenBLAS to gain at any width.
    if (engine == SU_ENGINE_BLAS)
        online.blas = su_batch_create(arena, shape, engine);
    return arena->failed ? NULL : su_arena_copy(arena, &online, sizeof online);
}

static void copy_strided(float *to, int to_step, const float *from, int from_step, int count) {
    for (int i = 0; i < count; i++)
        to[i * to_step] = from[i * from_step];
}

const float *su_online_forward(su_online *online) {
    float *output = online->activation[online->shape.depth];
    su_batch *blas = online->blas;
    if (!blas) {
        online->kernels->forward(online);
        return output;
    }
    copy_strided(su_batch_input(blas), blas->stride, su_online_input(online), 1,
                 online->shape.width[0]);
    copy_strided(output, 1, su_forward(blas, online->parameters, 1), blas->stride,
                 su_shape_outputs(&online->shape));
    return output;
}

void su_online_learn(su_online *online, double rate) {
    su_batch *blas = online->blas;
    if (!blas) {
        online->kernels->learn(online, su_adam_tick(online->adam, rate));
        return;
    }
    copy_strided(su_batch_output_gradient(blas), blas->stride, su_online_output_gradient(online), 1,
                 su_shape_outputs(&online->shape));
    memset(online->gradient, 0, online->adam->size * sizeof *online->gradient);
    su_backward(blas, online->gradient, online->parameters, 1);
    su_adam_step(online->adam, online->parameters, online->gradient, rate);
}
