// What the scalar and the lane forms of the generator share.
#pragma once

#include "core/isa.h"
#include "core/random.h"

// Replaces a counter by its random block.
static inline void su_philox(uint32_t block[4], const uint32_t key[2]) {
#pragma GCC unroll 10
    for (uint32_t round = 0; round < 10; round++) {
        uint64_t first = (uint64_t)block[0] * 0xD2511F53U;
        uint64_t second = (uint64_t)block[2] * 0xCD9E8D57U;
        block[0] = (uint32_t)(second >> 32) ^ block[1] ^ (key[0] + round * 0x9E3779B9U);
        block[1] = (uint32_t)second;
        block[2] = (uint32_t)(first >> 32) ^ block[3] ^ (key[1] + round * 0xBB67AE85U);
        block[3] = (uint32_t)first;
    }
}

typedef struct {
    void (*fill_uniform)(su_random *random, float *values, size_t count, float low, float high);
    void (*fill_normal)(su_random *random, float *values, size_t count);
} su_random_kernels;

SU_DECLARE_VARIANTS(su_random_kernels, su_random_kernels, f32);
