#include "nn/descent.h"

#include <math.h>

su_adam *su_adam_create(su_arena *arena, size_t size) {
    su_adam adam = {.size = size, .square_decay = SU_ADAM_BETA2};
    adam.mean = SU_STATE(arena, float, size);
    adam.square = SU_STATE(arena, float, size);
    adam.unseen = SU_STATE(arena, double, 2);
    if (arena->failed)
        return NULL;
    adam.unseen[0] = adam.unseen[1] = 1;
    return su_arena_copy(arena, &adam, sizeof adam);
}

su_adam_pace su_adam_tick(su_adam *adam, double rate) {
    // The floor is far below the rounding of 1 − unseen, and keeps them from going denormal.
    adam->unseen[0] = fmax(adam->unseen[0] * SU_ADAM_BETA1, 1e-30);
    adam->unseen[1] = fmax(adam->unseen[1] * adam->square_decay, 1e-30);
    const double correction = sqrt(1 - adam->unseen[1]);
    return (su_adam_pace){.rate = (float)(rate * correction / (1 - adam->unseen[0])),
                          .epsilon = (float)(SU_ADAM_EPSILON * correction),
                          .mean_decay = (float)SU_ADAM_BETA1,
                          .square_decay = (float)adam->square_decay,
                          .square_gain = (float)(1 - adam->square_decay)};
}

void su_adam_step(su_adam *adam, float *parameters, const float *gradient, double rate) {
    SU_PICK(su_descent_kernels, f32)->adam(adam, parameters, gradient, su_adam_tick(adam, rate));
}

void su_sgd_step(float *parameters, const float *gradient, size_t size, double rate) {
    for (size_t i = 0; i < size; i++)
        parameters[i] -= (float)rate * gradient[i];
}

double su_sum_of_squares(const float *values, size_t size) {
    return SU_PICK(su_descent_kernels, f32)->sum_of_squares(values, size);
}

void su_drain_gradient(float *total, float *part, size_t size) {
    SU_PICK(su_descent_kernels, f32)->drain(total, part, size);
}

double su_limit_norm(float *gradient, size_t size, double limit) {
    return SU_PICK(su_descent_kernels, f32)->limit_norm(gradient, size, limit);
}
