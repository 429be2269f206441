// Four floats. Work across lanes is done in these, as every instruction set has them.
#pragma once

#include "core/lanes.h"

typedef float quad __attribute__((vector_size(16), aligned(4)));

SU_INLINE void transpose_quads(quad q[4]) {
    const quad low01 = __builtin_shufflevector(q[0], q[1], 0, 4, 1, 5);
    const quad high01 = __builtin_shufflevector(q[0], q[1], 2, 6, 3, 7);
    const quad low23 = __builtin_shufflevector(q[2], q[3], 0, 4, 1, 5);
    const quad high23 = __builtin_shufflevector(q[2], q[3], 2, 6, 3, 7);
    q[0] = __builtin_shufflevector(low01, low23, 0, 1, 4, 5);
    q[1] = __builtin_shufflevector(low01, low23, 2, 3, 6, 7);
    q[2] = __builtin_shufflevector(high01, high23, 0, 1, 4, 5);
    q[3] = __builtin_shufflevector(high01, high23, 2, 3, 6, 7);
}
