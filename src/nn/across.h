// Work across the lanes of float32 vectors: transposes, and sums. A sum has SU_WIDEST_VECTOR parts,
// which are halved again and again, so its order is the same on every instruction set.
#pragma once

#include "core/lanes.h"
#include "nn/network.h"

enum { PARTS = SU_WIDEST_VECTOR / WIDTH };

#define FOUR_LANES(f, first, half)                                                                 \
    f(first, half), f((first) + 1, half), f((first) + 2, half), f((first) + 3, half)
#if VECTOR_BYTES == 64
#define ALL_LANES(f, half)                                                                         \
    FOUR_LANES(f, 0, half), FOUR_LANES(f, 4, half), FOUR_LANES(f, 8, half), FOUR_LANES(f, 12, half)
#elif VECTOR_BYTES == 32
#define ALL_LANES(f, half) FOUR_LANES(f, 0, half), FOUR_LANES(f, 4, half)
#else
#define ALL_LANES(f, half) FOUR_LANES(f, 0, half)
#endif
// Lane i of the result is lane f(i, half) of a and b, counted as one.
#define PICK(a, b, f, half) __builtin_shufflevector(a, b, ALL_LANES(f, half))

#define IN_ORDER(i, half) ((i) + (half))

// Within each four lanes: two lanes of each vector from `half` on, in turns or in pairs.
#define IN_TURNS(i, half) ((i) / 4 * 4 + (half) + (i) % 4 / 2 + (i) % 2 * WIDTH)
#define IN_PAIRS(i, half) ((i) / 4 * 4 + (half) + (i) % 2 + (i) % 4 / 2 * WIDTH)

// Transposes the four squares of 4×4, or fewer, that lie side by side in four vectors.
SU_INLINE void transpose_fours(lanes v[4]) {
    const lanes low01 = PICK(v[0], v[1], IN_TURNS, 0), high01 = PICK(v[0], v[1], IN_TURNS, 2);
    const lanes low23 = PICK(v[2], v[3], IN_TURNS, 0), high23 = PICK(v[2], v[3], IN_TURNS, 2);
    v[0] = PICK(low01, low23, IN_PAIRS, 0);
    v[1] = PICK(low01, low23, IN_PAIRS, 2);
    v[2] = PICK(high01, high23, IN_PAIRS, 0);
    v[3] = PICK(high01, high23, IN_PAIRS, 2);
}

// Every other four lanes of a, and then of b, from lane `half` on.
#define OTHER_FOURS(i, half) ((i) / 4 * 8 + (half) + (i) % 4)

SU_INLINE void transpose_square(lanes v[WIDTH]) {
    EACH (i, WIDTH / 4)
        transpose_fours(v + 4 * i);
    EACH (turn, WIDTH / 8) {
        lanes before[WIDTH];
        EACH (i, WIDTH)
            before[i] = v[i];
        EACH (i, WIDTH / 2) {
            const lanes a = before[OTHER_FOURS(i, 0) % WIDTH],
                        b = before[OTHER_FOURS(i, 4) % WIDTH];
            v[i] = PICK(a, b, OTHER_FOURS, 0);
            v[i + WIDTH / 2] = PICK(a, b, OTHER_FOURS, 4);
        }
    }
}

#define OWN_LANE(i, half) ((i) & (half) ? WIDTH + (i) : (i))
#define OTHER_LANE(i, half) ((i) & (half) ? WIDTH + (i) - (half) : (i) + (half))

// In each stretch of 2·half lanes, the sum of a's two halves and then that of b's.
#define FOLD(a, b, half) (PICK(a, b, OWN_LANE, half) + PICK(a, b, OTHER_LANE, half))

SU_INLINE lanes fold_parts(const lanes parts[PARTS]) {
    return PARTS == 1   ? parts[0]
           : PARTS == 2 ? parts[0] + parts[1 % PARTS]
                        : (parts[0] + parts[2 % PARTS]) + (parts[1 % PARTS] + parts[3 % PARTS]);
}

// Each quarter of the result holds what is left to add up of one of the vectors.
enum { QUARTER = WIDTH / 4 };

SU_INLINE lanes fold_four(const lanes v[4]) {
    const lanes even = FOLD(v[0], v[2], 2 * QUARTER), odd = FOLD(v[1], v[3], 2 * QUARTER);
    return FOLD(even, odd, QUARTER);
}

// Lane i of each quarter of the result is the sum of that quarter of v[i].
SU_INLINE lanes fold_quarters(const lanes v[QUARTER]) {
    if (QUARTER == 1)
        return v[0];
    const lanes even = QUARTER == 2 ? v[0] : FOLD(v[0], v[2 % QUARTER], 2);
    const lanes odd = QUARTER == 2 ? v[1 % QUARTER] : FOLD(v[1 % QUARTER], v[3 % QUARTER], 2);
    return FOLD(even, odd, 1);
}

// The means of a and of a·b over `count` values, after which `a` has zeros.
SU_INLINE void fold_means(float means[2], const float *a, const float *b, int count) {
    lanes parts[2][PARTS] = {0};
    for (int i = 0; i < count; i += SU_WIDEST_VECTOR)
        EACH (p, PARTS) {
            const lanes x = load(a + i + p * WIDTH);
            parts[0][p] += x;
            parts[1][p] = mul_add(x, load(b + i + p * WIDTH), parts[1][p]);
        }
    const lanes first = fold_parts(parts[0]), second = fold_parts(parts[1]);
    const lanes four = fold_four((const lanes[]){first, second, first, second});
    const lanes sums = fold_quarters((const lanes[]){four, four, four, four}) * (1 / (float)count);
    means[0] = sums[0];
    means[1] = sums[QUARTER];
}
