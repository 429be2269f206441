// The vocabulary of a lane source: one vector of `real` at the instruction set's native width.
// The build defines SU_LANE_ISA and SU_LANE_BITS. The compiler may fuse nothing, and every
// operation here rounds alike from SU_FIRST_FUSED_ISA on, so those sets give the same bits.
#pragma once

#include <math.h>
#include <stdint.h>

#include "core/isa.h"

#define SU_PASTE_VARIANT(name, isa, bits) name##_##isa##_f##bits
#define SU_EXPAND_VARIANT(name, isa, bits) SU_PASTE_VARIANT(name, isa, bits)
#define SU_VARIANT(name) SU_EXPAND_VARIANT(name, SU_LANE_ISA, SU_LANE_BITS)

#define SU_INLINE static inline __attribute__((always_inline))

#if SU_LANE_BITS == 32
typedef float real;
typedef uint32_t real_bits;
#define BY_PRECISION(float32, float64) float32
#else
typedef double real;
typedef uint64_t real_bits;
#define BY_PRECISION(float32, float64) float64
#endif

#if defined(__AVX512F__)
#define VECTOR_BYTES 64
#define X86(operation) BY_PRECISION(_mm512_##operation##_ps, _mm512_##operation##_pd)
#elif defined(__AVX2__)
#define VECTOR_BYTES 32
#define X86(operation) BY_PRECISION(_mm256_##operation##_ps, _mm256_##operation##_pd)
#elif defined(__SSE2__)
#define VECTOR_BYTES 16
#define X86(operation) BY_PRECISION(_mm_##operation##_ps, _mm_##operation##_pd)
#else
#define VECTOR_BYTES 16
#endif

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__SSE2__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

enum { WIDTH = VECTOR_BYTES / sizeof(real), ROW_VECTORS = SU_LANES / WIDTH };

typedef real lanes __attribute__((vector_size(VECTOR_BYTES)));
typedef real_bits lane_bits __attribute__((vector_size(VECTOR_BYTES)));
typedef __typeof__((lanes){0} < (lanes){0}) lane_mask; // all ones where a comparison holds
typedef real unaligned_lanes __attribute__((vector_size(VECTOR_BYTES), aligned(sizeof(real))));

// One value for each of a block's SU_LANES lanes.
typedef lanes lane_row[ROW_VECTORS];

// A bundle is up to this many vectors that go through each operation together, to hide its latency.
// EACH visits them; `count` is known when it is compiled, so that they stay in registers.
enum { BUNDLE = 4 };
#ifdef __clang__ // which would obey the pragma before it knows the count
// NOLINTNEXTLINE(bugprone-macro-parentheses): `v` is declared here
#define EACH(v, count) for (int v = 0; (v) < (count); (v)++)
#else
#define EACH(v, count) _Pragma("GCC unroll 16") for (int v = 0; (v) < (count); (v)++)
#endif

SU_INLINE lanes load(const real *from) {
    return *(const unaligned_lanes *)from;
}

SU_INLINE void store(real *to, lanes x) {
    *(unaligned_lanes *)to = x;
}

SU_INLINE lanes splat(real x) {
    return x - (lanes){0};
}

// The vectors that hold the first `count` lanes.
SU_INLINE int vectors_for(int count) {
    return (count + WIDTH - 1) / WIDTH;
}

SU_INLINE lanes choose(lane_mask mask, lanes yes, lanes no) {
    return (lanes)((mask & (lane_mask)yes) | (~mask & (lane_mask)no));
}

// Bit i is set where lane i of the mask is.
SU_INLINE uint64_t mask_bits(lane_mask mask) {
#if defined(__AVX512F__)
    return BY_PRECISION(_mm512_movepi32_mask, _mm512_movepi64_mask)((__m512i)mask);
#elif defined(X86)
    return (uint64_t)X86(movemask)((lanes)mask);
#else
    uint64_t bits = 0;
    for (int i = 0; i < WIDTH; i++)
        bits |= (uint64_t)(mask[i] & 1) << i;
    return bits;
#endif
}

// a·b + c, rounded once where the CPU can. Emulating that would cost twenty times as much.
SU_INLINE lanes mul_add(lanes a, lanes b, lanes c) {
#if defined(__AVX2__)
    return X86(fmadd)(a, b, c);
#elif defined(X86)
    return a * b + c;
#elif defined(__aarch64__)
    return BY_PRECISION(vfmaq_f32, vfmaq_f64)(c, a, b);
#else
    for (int i = 0; i < WIDTH; i++)
        c[i] = BY_PRECISION(fmaf, fma)(a[i], b[i], c[i]);
    return c;
#endif
}

// The same where c nearly cancels a·b, so that the product must not be rounded first.
SU_INLINE lanes cancelling_mul_add(lanes a, lanes b, lanes c) {
#if defined(X86) && !defined(__AVX2__)
    const real_bits upper_half = (real_bits)-1 << BY_PRECISION(12, 27);
    const lanes a_upper = (lanes)((lane_bits)a & upper_half);
    const lanes b_upper = (lanes)((lane_bits)b & upper_half);
    return ((a_upper * b_upper + c) + (a - a_upper) * b_upper) + a * (b - b_upper);
#else
    return mul_add(a, b, c);
#endif
}

// Both give `b` if either is NaN.
SU_INLINE lanes lanes_min(lanes a, lanes b) {
#ifdef X86
    return X86(min)(a, b);
#else
    return choose(a < b, a, b);
#endif
}

SU_INLINE lanes lanes_max(lanes a, lanes b) {
#ifdef X86
    return X86(max)(a, b);
#else
    return choose(a > b, a, b);
#endif
}

// NaN passes through.
SU_INLINE lanes lanes_clamp(lanes x, real low, real high) {
    return lanes_min(splat(high), lanes_max(splat(low), x));
}

SU_INLINE lanes lanes_abs(lanes x) {
    return (lanes)((lane_bits)x << 1 >> 1);
}

SU_INLINE lanes lanes_sqrt(lanes x) {
#ifdef X86
    return X86(sqrt)(x);
#else
    for (int i = 0; i < WIDTH; i++)
        x[i] = BY_PRECISION(sqrtf, sqrt)(x[i]);
    return x;
#endif
}

// Each 64-bit lane holds a 32-bit word, so that its products fit.
typedef uint64_t lane_words __attribute__((vector_size(VECTOR_BYTES)));

// The upper half of each word is ignored.
SU_INLINE lane_words multiply_words(lane_words words, uint32_t factor) {
#if defined(__AVX512F__)
    return (lane_words)_mm512_mul_epu32((__m512i)words, _mm512_set1_epi64(factor));
#elif defined(__AVX2__)
    return (lane_words)_mm256_mul_epu32((__m256i)words, _mm256_set1_epi64x(factor));
#else
    return (words & UINT32_MAX) * factor;
#endif
}

// Observations are float32 in either precision, as in Gymnasium.
SU_INLINE lanes round_to_float32(lanes x) {
    typedef float narrow __attribute__((vector_size(WIDTH * sizeof(float))));
    narrow rounded = __builtin_convertvector(x, narrow);
    return __builtin_convertvector(rounded, lanes);
}
