// The hidden layers' activations and their slopes, in lanes.
#pragma once

#include "core/lane_math.h"
#include "nn/shape.h"

SU_INLINE void activate_bundle(lanes *x, su_activation activation, int n) {
    if (activation == SU_TANH)
        bundle_tanh(x, n);
    else
        EACH (v, n)
            x[v] = lanes_max(splat(0), x[v]);
}

SU_INLINE void activate_vectors(lanes *x, su_activation activation, int count) {
    enum { TOGETHER = VECTOR_BYTES == 64 ? BUNDLE : 2 }; // more would spill from 16 registers
    for (; count >= TOGETHER; count -= TOGETHER, x += TOGETHER)
        activate_bundle(x, activation, TOGETHER);
    for (; count > 0; count--, x++)
        activate_bundle(x, activation, 1);
}

// `delta` times the slope at the point where the activation gave `y`.
SU_INLINE lanes times_slope(lanes delta, lanes y, su_activation activation) {
    return activation == SU_TANH ? delta * mul_add(-y, y, splat(1))
                                 : choose(y > 0, delta, splat(0));
}
