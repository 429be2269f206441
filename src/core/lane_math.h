// Elementary functions in lanes, to a few units in the last place of 1.
//
// Each is a long chain of operations that wait for each other, and a CPU looks only a short way
// ahead. So the `bundle_` forms take up to BUNDLE vectors, and do each operation for all in turn.
#pragma once

#include <stddef.h>

#include "core/lanes.h"

enum { MANTISSA_BITS = BY_PRECISION(23, 52), SIGN_BIT = SU_LANE_BITS - 1 };

// Adding this rounds a small number to an integer, and leaves that in the sum's lowest bits.
static const real ROUNDER = BY_PRECISION(0x1.8p23F, 0x1.8p52);

// The highest power's coefficient comes first.
SU_INLINE void horner(lanes *sum, const lanes *x, int n, const real *coefficients, int count) {
    EACH (v, n)
        sum[v] = coefficients[0] == 1
                     ? x[v] + coefficients[1]
                     : mul_add(splat(coefficients[0]), x[v], splat(coefficients[1]));
    EACH (i, count - 2)
        EACH (v, n)
            sum[v] = mul_add(sum[v], x[v], splat(coefficients[i + 2]));
}
#define POLYNOMIAL(sum, x, n, coefficients)                                                        \
    horner(sum, x, n, coefficients, SU_COUNT_OF(coefficients))

// In r², on [−½, ½]: fits of (sin πr)/r and of cos πr.
// The Padé approximant of exp 2r is (EVEN + r·ODD)/(EVEN − r·ODD).
#if SU_LANE_BITS == 32
static const real SINE[] = {0.0776559123F, -0.598290411F, 2.55007739F, -5.16771008F, 3.14159264F};
static const real COSINE[] = {0.220080621F, -1.33209385F, 4.05845134F, -4.93479552F, 1};
static const real EVEN[] = {6, 15}, ODD[] = {1, 15};
#else
static const real SINE[] = {7.697826768224191e-07,  -2.1903497074626018e-05, 4.662998161898394e-04,
                            -7.370430505916944e-03, 0.0821458865731029,      -0.5992645293189447,
                            2.5501640398773007,     -5.167712780049969,      M_PI};
static const real COSINE[] = {4.166399462726949e-06, -1.0458286368326585e-04, 1.929562652479866e-03,
                              -0.02580689002587539,  0.2353306302721577,      -1.3352627688518803,
                              4.058712126416736,     -4.934802200544679,      1};
static const real EVEN[] = {1, 210, 4725, 10395}, ODD[] = {21, 1260, 10395};
#endif

// The sine and cosine of π·(k + rest), where `rounded` is the integer k plus ROUNDER.
SU_INLINE void sincos_of_parts(lanes *sine, lanes *cosine, const lanes *rounded, const lanes *rest,
                               int n) {
    lanes square[BUNDLE], sum[BUNDLE];
    lane_bits sign[BUNDLE]; // each half turn negates both
    EACH (v, n) {
        square[v] = rest[v] * rest[v];
        sign[v] = (lane_bits)rounded[v] << SIGN_BIT;
    }
    POLYNOMIAL(sum, square, n, SINE);
    EACH (v, n)
        sine[v] = sum[v] * (lanes)((lane_bits)rest[v] ^ sign[v]);
    POLYNOMIAL(sum, square, n, COSINE);
    EACH (v, n)
        cosine[v] = (lanes)((lane_bits)sum[v] ^ sign[v]);
}

// Angles in half turns are the cheaper ones: their reduction is exact, and multiplies nothing.
SU_INLINE void bundle_sincos_pi(lanes *sine, lanes *cosine, const lanes *half_turns, int n) {
    lanes rounded[BUNDLE], rest[BUNDLE];
    EACH (v, n)
        rounded[v] = half_turns[v] + ROUNDER;
    EACH (v, n)
        rest[v] = half_turns[v] - (rounded[v] - ROUNDER);
    sincos_of_parts(sine, cosine, rounded, rest, n);
}

// x/π − count, with the part of 1/π that `real` cannot hold.
SU_INLINE lanes half_turns_past(lanes x, lanes count) {
    const real tail = BY_PRECISION(1.28412766e-08F, -1.9678676675182486e-17);
    return mul_add(x, splat(tail), cancelling_mul_add(x, splat((real)M_1_PI), -count));
}

SU_INLINE void lanes_sincos(lanes *sine, lanes *cosine, lanes x) {
    const lanes rounded = mul_add(x, splat((real)M_1_PI), splat(ROUNDER));
    const lanes rest = half_turns_past(x, rounded - ROUNDER);
    sincos_of_parts(sine, cosine, &rounded, &rest, 1);
}

// The nearest even number: the whole turns in an angle of half turns.
SU_INLINE lanes whole_turns(lanes half_turns) {
    return (half_turns + 2 * ROUNDER) - 2 * ROUNDER;
}

// The same angle in [−π, π].
SU_INLINE lanes lanes_wrap_angle(lanes x) {
    const real pi_tail = BY_PRECISION(-8.74227766e-08F, 1.2246467991473532e-16);
    const lanes count = whole_turns(x * (real)M_1_PI);
    return mul_add(count, splat(-pi_tail), cancelling_mul_add(count, splat((real)-M_PI), x));
}

// exp 2x as a fraction, so that tanh needs no second division. The result must not overflow.
// tanh is flat where x is large, and can do without its last bits.
SU_INLINE void exp_twice(lanes *numerator, lanes *denominator, const lanes *x, int n,
                         bool every_bit) {
    const lanes step = splat((real)(-M_LN2 / 2));
    lanes rounded[BUNDLE], r[BUNDLE], square[BUNDLE], even[BUNDLE], odd[BUNDLE];
    EACH (v, n)
        rounded[v] = mul_add(x[v], splat((real)(2 * M_LOG2E)), splat(ROUNDER));
    EACH (v, n)
        r[v] = rounded[v] - ROUNDER;
    EACH (v, n)
        r[v] = every_bit ? cancelling_mul_add(r[v], step, x[v]) : mul_add(r[v], step, x[v]);
    EACH (v, n)
        square[v] = r[v] * r[v];
    POLYNOMIAL(even, square, n, EVEN);
    POLYNOMIAL(odd, square, n, ODD);
    EACH (v, n) {
        numerator[v] = mul_add(r[v], odd[v], even[v]);
        denominator[v] = mul_add(-r[v], odd[v], even[v]);
    }
    EACH (v, n)
        numerator[v] = (lanes)((lane_bits)numerator[v] + ((lane_bits)rounded[v] << MANTISSA_BITS));
}

// Flat beyond ±80: a result is never infinite or denormal.
SU_INLINE lanes lanes_exp(lanes x) {
    lanes numerator, denominator, half = lanes_clamp(x, -80, 80) * (real)0.5;
    exp_twice(&numerator, &denominator, &half, 1, true);
    return numerator / denominator;
}

// In place.
SU_INLINE void bundle_tanh(lanes *x, int n) {
    lanes bounded[BUNDLE], numerator[BUNDLE], denominator[BUNDLE];
    EACH (v, n)
        bounded[v] = lanes_clamp(x[v], -20, 20);
    exp_twice(numerator, denominator, bounded, n, false);
    EACH (v, n)
        x[v] = (numerator[v] - denominator[v]) / (numerator[v] + denominator[v]);
}

// For positive, normal x. Float32 accuracy in either precision.
SU_INLINE lanes lanes_log(lanes x) {
    static const real SERIES[] = {(real)2 / 9, (real)2 / 7, (real)2 / 5, (real)2 / 3, 2};
    // x = 2^exponent · m, with m in [√½, √2).
    lane_mask exponent = ((lane_mask)x - (lane_mask)splat((real)M_SQRT1_2)) >> MANTISSA_BITS;
    lanes m = (lanes)((lane_bits)x - ((lane_bits)exponent << MANTISSA_BITS));
    lanes s = (m - 1) / (m + 1), square = s * s, series;
    POLYNOMIAL(&series, &square, 1, SERIES);
    return mul_add(__builtin_convertvector(exponent, lanes), splat((real)M_LN2), s * series);
}
