#include "nn/online.h"

#include <string.h>

#include "core/numeric.h"

static size_t padded(int width) {
    return (size_t)SU_ROUND_UP(width, SU_WIDEST_VECTOR);
}

static su_online with_passes(su_arena *arena, const su_shape *shape, float *parameters) {
    su_online online = {
        .shape = *shape, .parameters = parameters, .kernels = SU_PICK(su_online_kernels, f32)};
    online.gradient = SU_SCRATCH(arena, float, su_shape_parameters(shape));
    for (int i = 0; i <= shape->depth; i++) {
        online.delta[i] = SU_SCRATCH(arena, float, padded(shape->width[i]));
        for (su_online_sample *sample = online.samples; sample < online.samples + 2; sample++) {
            sample->activation[i] = SU_SCRATCH(arena, float, padded(shape->width[i]));
            if (i > 0 && i < shape->depth)
                sample->standard[i] = SU_SCRATCH(arena, float, padded(shape->width[i]));
        }
    }
    for (int i = 0; i < shape->depth; i++)
        online.layers[i] = su_shape_layer(shape, i);
    return online;
}

su_online *su_online_create(su_arena *arena, const su_shape *shape, float *parameters,
                            su_engine engine) {
    su_online online = with_passes(arena, shape, parameters);
    online.adam = su_adam_create(arena, su_shape_parameters(shape));
    online.direction = SU_STATE(arena, float, su_shape_parameters(shape));
    for (int i = 0; i < shape->depth; i++) {
        const size_t rows = padded(shape->width[i + 1]);
        online.rests[i] = (su_rests){SU_STATE(arena, float, rows), SU_STATE(arena, float, rows),
                                     SU_STATE(arena, float, rows)};
        for (size_t row = 0; !arena->failed && row < rows; row++)
            online.rests[i].mean_left[row] = online.rests[i].square_left[row] = 1;
    }
    // With one sample there is nothing for OpenBLAS to gain at any width.
    if (engine == SU_ENGINE_BLAS)
        online.blas = su_batch_create(arena, shape, engine);
    return arena->failed ? NULL : su_arena_copy(arena, &online, sizeof online);
}

su_online *su_online_create_factored(su_arena *arena, const su_shape *shape, float *parameters) {
    su_online online = with_passes(arena, shape, parameters);
    for (int i = 0; i < shape->depth; i++) {
        online.input_mean[i] = SU_STATE(arena, float, padded(shape->width[i]));
        online.input_square[i] = SU_STATE(arena, float, padded(shape->width[i]));
        online.delta_square[i] = SU_STATE(arena, float, padded(shape->width[i + 1]));
    }
    const size_t widest = padded(su_shape_widest(shape));
    online.by_unit = SU_SCRATCH(arena, float, widest);
    online.by_input = SU_SCRATCH(arena, float, widest);
    online.unseen = SU_STATE(arena, double, 1);
    if (arena->failed)
        return NULL;
    *online.unseen = 1;
    return su_arena_copy(arena, &online, sizeof online);
}

static void copy_strided(float *to, int to_step, const float *from, int from_step, int count) {
    for (int i = 0; i < count; i++)
        to[i * to_step] = from[i * from_step];
}

// The first sample comes last, as the batch remembers only one.
static const float *forward(su_online *online, int samples) {
    su_batch *blas = online->blas;
    if (!blas)
        online->kernels->forward(online, samples);
    for (int i = samples - 1; blas && i >= 0; i--) {
        float *const *activation = online->samples[i].activation;
        copy_strided(su_batch_input(blas), blas->stride, activation[0], 1, online->shape.width[0]);
        copy_strided(activation[online->shape.depth], 1, su_forward(blas, online->parameters, 1),
                     blas->stride, su_shape_outputs(&online->shape));
    }
    return online->samples[0].activation[online->shape.depth];
}

const float *su_online_forward(su_online *online) {
    return forward(online, 1);
}

const float *su_online_forward_both(su_online *online, const float **second_outputs) {
    *second_outputs = online->samples[1].activation[online->shape.depth];
    return forward(online, 2);
}

// The running means are unbiased: each gives the steps so far all of the weight.
static su_adam_pace factored_pace(su_online *online, double rate) {
    *online->unseen = fmax(*online->unseen * SU_FACTORED_DECAY, 1e-30);
    const double gain = (1 - SU_FACTORED_DECAY) / (1 - *online->unseen);
    return (su_adam_pace){.rate = (float)rate,
                          .epsilon = (float)SU_ADAM_EPSILON,
                          .square_decay = (float)(1 - gain),
                          .square_gain = (float)gain};
}

void su_online_learn(su_online *online, double rate) {
    su_batch *blas = online->blas;
    if (!blas) {
        online->kernels->learn(online, online->adam ? su_adam_tick(online->adam, rate)
                                                    : factored_pace(online, rate));
        return;
    }
    copy_strided(su_batch_output_gradient(blas), blas->stride, su_online_output_gradient(online), 1,
                 su_shape_outputs(&online->shape));
    memset(online->gradient, 0, online->adam->size * sizeof *online->gradient);
    su_backward(blas, online->gradient, online->parameters, 1);
    su_adam_step(online->adam, online->parameters, online->gradient, rate);
}
