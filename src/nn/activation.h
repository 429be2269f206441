// The hidden layers' activations and their slopes, in lanes.
#pragma once

#include "core/lane_math.h"
#include "nn/shape.h"

SU_INLINE lanes activation_of(lanes x, su_activation activation) {
    return activation == SU_TANH ? lanes_tanh(x) : lanes_max(splat(0), x);
}

// `delta` times the slope at the point where the activation gave `y`.
SU_INLINE lanes times_slope(lanes delta, lanes y, su_activation activation) {
    return activation == SU_TANH ? delta * mul_add(-y, y, splat(1))
                                 : choose(y > 0, delta, splat(0));
}
