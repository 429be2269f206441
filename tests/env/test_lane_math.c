// The lane functions against the C library's.
#include <float.h>

#include "core/numeric.h"
#include "core/random.h"
#include "env/math_probe.h"
#include "support/isa_tests.h"

typedef struct {
    lane_function function;
    double (*truth)(double);
    double low, high;
    double tolerance[2]; // by su_precision; relative where the result is beyond ±1, and for exp
} claim;

static double wrap(double x) {
    return atan2(sin(x), cos(x));
}

static double to_float32(double x) {
    return (float)x;
}

// Four units in the last place of 1.
#define FEW_ULPS 4 * FLT_EPSILON, 4 * DBL_EPSILON

static const claim claims[] = {
    {SIN, sin, -4, 4, {FEW_ULPS}},
    {SIN, sin, -1e4, 1e4, {FEW_ULPS}},
    {COS, cos, -4, 4, {FEW_ULPS}},
    {COS, cos, -1e4, 1e4, {FEW_ULPS}},
    {WRAP, wrap, -100, 100, {FEW_ULPS}},
    {TANH, tanh, -1e-3, 1e-3, {FEW_ULPS}},
    {TANH, tanh, -3, 3, {FEW_ULPS}},
    {TANH, tanh, -50, 50, {FEW_ULPS}},
    {EXP, exp, -2, 2, {FEW_ULPS}},
    {EXP, exp, -80, 80, {4 * FLT_EPSILON, 4e-15}}, // the rounding of ln 2, once for each doubling
    {LOG, log, 1e-30, 1e-28, {4 * FLT_EPSILON, 1e-9}}, // its series is as short in float64
    {LOG, log, 1e-3, 3, {4 * FLT_EPSILON, 1e-9}},
    {LOG, log, 1, 1e30, {4 * FLT_EPSILON, 1e-9}},
    {TO_FLOAT32, to_float32, -10, 10, {0, 0}},
};

static math_probe probe_for(su_isa isa, su_precision precision) {
    su_isa_limit(isa);
    return *SU_PICK_FOR(probe_math, precision);
}

static void check_claim(const claim *c, su_isa isa, su_precision precision) {
    su_random random = su_random_seed(c->function);
    for (int round = 0; round < 200; round++) {
        double x[SU_LANES], y[SU_LANES], baseline[SU_LANES];
        for (int i = 0; i < SU_LANES; i++) {
            x[i] = su_random_between(&random, c->low, c->high);
            x[i] = precision == SU_FLOAT32 ? (float)x[i] : x[i];
        }
        probe_for(SU_MIN(isa, SU_FIRST_FUSED_ISA), precision)(baseline, c->function, x);
        probe_for(isa, precision)(y, c->function, x);
        assert_memory_equal(y, baseline, sizeof y);
        for (int i = 0; i < SU_LANES; i++) {
            const double truth = c->truth(x[i]);
            const double scale = c->function == EXP ? truth : fmax(1, fabs(truth));
            assert_near(y[i], truth, c->tolerance[precision] * scale);
        }
    }
}

static void functions_match_libm_and_the_baseline(void **isa) {
    for (size_t i = 0; i < SU_COUNT_OF(claims); i++) {
        check_claim(&claims[i], isa_of(isa), SU_FLOAT32);
        check_claim(&claims[i], isa_of(isa), SU_FLOAT64);
    }
}

static double at(math_probe probe, lane_function function, double x) {
    double results[SU_LANES];
    probe(results, function, (const double[SU_LANES]){x});
    return results[0];
}

static void special_values_are_right(void **isa) {
    for (su_precision precision = SU_FLOAT32; precision <= SU_FLOAT64; precision++) {
        const math_probe probe = probe_for(isa_of(isa), precision);
        assert_near(at(probe, SIN, 0), 0, 0);
        assert_near(at(probe, COS, 0), 1, 0);
        assert_near(at(probe, TANH, 0), 0, 0);
        assert_near(at(probe, EXP, 0), 1, 0);
        assert_near(at(probe, LOG, 1), 0, 0);
        assert_near(at(probe, TANH, INFINITY), 1, 0);
        assert_near(at(probe, TANH, -INFINITY), -1, 0);
        assert_near(at(probe, EXP, -INFINITY), at(probe, EXP, -80), 0);
        assert_near(at(probe, EXP, INFINITY), at(probe, EXP, 80), 0);
        for (lane_function function = SIN; function <= EXP; function++)
            assert_true(isnan(at(probe, function, NAN)));
    }
}

int main(void) {
    struct CMUnitTest tests[] = {
        ISA_TESTS(functions_match_libm_and_the_baseline),
        ISA_TESTS(special_values_are_right),
    };
    return run_supported_tests(tests, SU_COUNT_OF(tests));
}
