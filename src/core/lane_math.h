// Elementary functions in lanes, to a few units in the last place of 1.
#pragma once

#include <stddef.h>

#include "core/lanes.h"

enum { MANTISSA_BITS = BY_PRECISION(23, 52), SIGN_BIT = SU_LANE_BITS - 1 };

// Adding this rounds a small number to an integer, and leaves that in the sum's lowest bits.
static const real ROUNDER = BY_PRECISION(0x1.8p23F, 0x1.8p52);

// x − count·π, with the part of π that `real` cannot hold.
SU_INLINE lanes subtract_half_turns(lanes x, lanes count) {
    const real pi_tail = BY_PRECISION(-8.74227766e-08F, 1.2246467991473532e-16);
    return mul_add(count, splat(-pi_tail), mul_add(count, splat((real)-M_PI), x));
}

// The highest power's coefficient comes first.
SU_INLINE lanes horner(lanes x, const real *coefficients, size_t count) {
    lanes sum = splat(coefficients[0]);
#pragma GCC unroll 16
    for (size_t i = 1; i < count; i++)
        sum = mul_add(sum, x, splat(coefficients[i]));
    return sum;
}
#define POLYNOMIAL(x, coefficients) horner(x, coefficients, SU_COUNT_OF(coefficients))

// In r², on [−π/2, π/2]: Chebyshev fits of (sin r − r)/r³ and of cos r.
// The Padé approximant of exp 2r is (EVEN + r·ODD)/(EVEN − r·ODD).
#if SU_LANE_BITS == 32
static const real SINE[] = {2.63451956e-06F, -1.98226663e-04F, 8.33324159e-03F, -1.66666660e-01F};
static const real COSINE[] = {2.34735021e-05F, -1.38685309e-03F, 4.16656632e-02F, -0.499999923F, 1};
static const real EVEN[] = {6, 15}, ODD[] = {1, 15};
#else
static const real SINE[] = {2.7312868913091987e-15, -7.643957622560614e-13, 1.6058976915095007e-10,
                            -2.505210761086116e-08, 2.7557319219115013e-06, -1.9841269841254795e-04,
                            8.333333333333316e-03,  -0.16666666666666666};
static const real COSINE[] = {4.6273769040674966e-14,
                              -1.1464665875253928e-11,
                              2.0876630114624257e-09,
                              -2.7557317755697796e-07,
                              2.4801587292354853e-05,
                              -1.388888888886037e-03,
                              4.166666666666633e-02,
                              -0.5,
                              1};
static const real EVEN[] = {1, 210, 4725, 10395}, ODD[] = {21, 1260, 10395};
#endif

SU_INLINE void lanes_sincos(lanes *sine, lanes *cosine, lanes x) {
    lanes rounded = mul_add(x, splat((real)M_1_PI), splat(ROUNDER)), half_turns = rounded - ROUNDER;
    lanes r = subtract_half_turns(x, half_turns), square = r * r;
    lane_bits sign = (lane_bits)rounded << SIGN_BIT; // each half turn negates both
    *sine = (lanes)((lane_bits)mul_add(r * square, POLYNOMIAL(square, SINE), r) ^ sign);
    *cosine = (lanes)((lane_bits)POLYNOMIAL(square, COSINE) ^ sign);
}

// The same angle in [−π, π].
SU_INLINE lanes lanes_wrap_angle(lanes x) {
    lanes turns = mul_add(x, splat((real)(M_1_PI / 2)), splat(ROUNDER)) - ROUNDER;
    return subtract_half_turns(x, turns + turns);
}

// exp 2x as a fraction, so that tanh needs no second division. The result must not overflow.
SU_INLINE void exp_twice(lanes *numerator, lanes *denominator, lanes x) {
    lanes rounded = mul_add(x, splat((real)(2 * M_LOG2E)), splat(ROUNDER));
    lanes r = mul_add(rounded - ROUNDER, splat((real)(-M_LN2 / 2)), x), square = r * r;
    lanes even = POLYNOMIAL(square, EVEN);
    lanes odd = BY_PRECISION(square + ODD[1], POLYNOMIAL(square, ODD));
    *numerator = (lanes)((lane_bits)mul_add(r, odd, even) + ((lane_bits)rounded << MANTISSA_BITS));
    *denominator = mul_add(-r, odd, even);
}

// Flat beyond ±80: a result is never infinite or denormal.
SU_INLINE lanes lanes_exp(lanes x) {
    lanes numerator, denominator;
    exp_twice(&numerator, &denominator, lanes_clamp(x, -80, 80) * (real)0.5);
    return numerator / denominator;
}

SU_INLINE lanes lanes_tanh(lanes x) {
    lanes numerator, denominator;
    exp_twice(&numerator, &denominator, lanes_clamp(x, -20, 20));
    return (numerator - denominator) / (numerator + denominator);
}

// For positive, normal x. Float32 accuracy in either precision.
SU_INLINE lanes lanes_log(lanes x) {
    static const real SERIES[] = {(real)2 / 9, (real)2 / 7, (real)2 / 5, (real)2 / 3, 2};
    // x = 2^exponent · m, with m in [√½, √2).
    lane_mask exponent = ((lane_mask)x - (lane_mask)splat((real)M_SQRT1_2)) >> MANTISSA_BITS;
    lanes m = (lanes)((lane_bits)x - ((lane_bits)exponent << MANTISSA_BITS));
    lanes s = (m - 1) / (m + 1);
    return mul_add(__builtin_convertvector(exponent, lanes), splat((real)M_LN2),
                   s * POLYNOMIAL(s * s, SERIES));
}
