// What the scalar and the lane forms of the generator share.
#pragma once

#include "core/isa.h"
#include "core/random.h"

// One round of Philox4x32 (Salmon et al., 2011), as a macro so that the block's four words may be
// scalars or lanes. They are 64 bits wide, and only their lower halves count.
#define SU_PHILOX_ROUND(block, key, round, multiply)                                               \
    do {                                                                                           \
        const __typeof__((block)[0]) product0 = multiply((block)[0], 0xD2511F53U);                 \
        const __typeof__((block)[0]) product2 = multiply((block)[2], 0xCD9E8D57U);                 \
        (block)[0] = product2 >> 32 ^ ((block)[1] ^ ((key)[0] + (uint32_t)(round)*0x9E3779B9U));   \
        (block)[1] = product2;                                                                     \
        (block)[2] = product0 >> 32 ^ ((block)[3] ^ ((key)[1] + (uint32_t)(round)*0xBB67AE85U));   \
        (block)[3] = product0;                                                                     \
    } while (0)

enum { SU_PHILOX_ROUNDS = 10 };

static inline uint64_t su_multiply_word(uint32_t word, uint32_t factor) {
    return (uint64_t)word * factor;
}

// Replaces a counter by its random block.
static inline void su_philox(uint32_t block[4], const uint32_t key[2]) {
    uint64_t words[4] = {block[0], block[1], block[2], block[3]};
    for (int round = 0; round < SU_PHILOX_ROUNDS; round++)
        SU_PHILOX_ROUND(words, key, round, su_multiply_word);
    for (int i = 0; i < 4; i++)
        block[i] = (uint32_t)words[i];
}

typedef struct {
    void (*fill_uniform)(su_random *random, float *values, size_t count, float low, float high);
    void (*fill_normal)(su_random *random, float *values, size_t count);
} su_random_kernels;

SU_DECLARE_VARIANTS(su_random_kernels, su_random_kernels, f32);
