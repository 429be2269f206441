// Adam's step in lanes, for a whole gradient and for the passes that are fused with it.
#pragma once

#include "core/lanes.h"
#include "nn/descent.h"

// Added to both moments, so that they never decay into denormals, which are slow.
static const float MOMENT_FLOOR = 1e-30F;

SU_INLINE lanes adam_direction(lanes mean, lanes square, su_adam_pace pace) {
    return mean / (lanes_sqrt(square) + pace.epsilon);
}

SU_INLINE void adam_vector(float *weights, float *means, float *squares, lanes gradient,
                           su_adam_pace pace) {
    const lanes floor = splat(MOMENT_FLOOR);
    const lanes mean = mul_add(splat(pace.mean_decay), load(means),
                               mul_add(splat((float)(1 - SU_ADAM_BETA1)), gradient, floor));
    const lanes square = mul_add(splat(pace.square_decay), load(squares),
                                 mul_add(pace.square_gain * gradient, gradient, floor));
    store(means, mean);
    store(squares, square);
    store(weights, mul_add(splat(-pace.rate), adam_direction(mean, square, pace), load(weights)));
}

// A step for `count` parameters from `first` on, whose gradient begins at `gradient`.
SU_INLINE void adam_range(const su_adam *adam, float *parameters, size_t first, size_t count,
                          const float *gradient, su_adam_pace pace) {
    float *weights = parameters + first, *means = adam->mean + first,
          *squares = adam->square + first;
    size_t i = 0;
    for (; i + WIDTH <= count; i += WIDTH)
        adam_vector(weights + i, means + i, squares + i, load(gradient + i), pace);
    for (; i < count; i++) {
        lanes weight = splat(weights[i]), mean = splat(means[i]), square = splat(squares[i]);
        adam_vector((float *)&weight, (float *)&mean, (float *)&square, splat(gradient[i]), pace);
        weights[i] = weight[0];
        means[i] = mean[0];
        squares[i] = square[0];
    }
}
