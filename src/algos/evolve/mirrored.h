#pragma once

#include "core/random.h"

// Draws normal `directions`, [pairs][genes], and writes centre ± sigma·direction for each to
// `candidates`, [pairs][2][genes].
static inline void su_draw_mirrored(float *candidates, float *directions, su_random *random,
                                    const float *centre, float sigma, size_t pairs, size_t genes) {
    su_random_fill_normal(random, directions, pairs * genes);
    for (size_t pair = 0; pair < pairs; pair++, directions += genes) {
        float *plus = candidates + 2 * pair * genes, *minus = plus + genes;
        for (size_t i = 0; i < genes; i++) {
            const float middle = centre[i], step = sigma * directions[i];
            plus[i] = middle + step;
            minus[i] = middle - step;
        }
    }
}
