// Adam, SGD and SOAP against steps recorded from Optax and NumPy.
#include "nn/soap.h"
#include "support/isa_tests.h"
#include "support/plain.h"
#include "support/recorded.h"

static const double RATE = 0.05;

// A recorded case: parameters before and after a list of gradients.
typedef struct {
    su_arena arena;
    size_t size, steps;
    float *parameters, *gradients; // [size], [steps][size]
    double after[PLAIN_SIZE];
} replay;

static float *recorded_floats(size_t *count, su_arena *arena, const char *name, const char *part) {
    double values[PLAIN_SIZE];
    *count = recorded(values, PLAIN_SIZE, name, part);
    float *floats = SU_SCRATCH(arena, float, *count);
    for (size_t i = 0; i < *count; i++)
        floats[i] = (float)values[i];
    return floats;
}

static replay begin_replay(const char *name) {
    replay r = {0};
    r.parameters = recorded_floats(&r.size, &r.arena, name, "before");
    r.gradients = recorded_floats(&r.steps, &r.arena, name, "gradients");
    r.steps /= r.size;
    recorded(r.after, PLAIN_SIZE, name, "after");
    return r;
}

// Like a learner's, it comes from an arena.
static float *gradient_at(replay *r, size_t step) {
    return su_arena_copy(&r->arena, r->gradients + step * r->size, r->size * sizeof(float));
}

static void end_replay(replay *r, double tolerance) {
    assert_near(widest_gap(r->parameters, r->after, r->size), 0, tolerance);
    su_arena_free(&r->arena);
}

// The gradients span ten decades, so the smallest show where epsilon stands.
static void adam_takes_optaxs_steps(void **state) {
    su_isa_limit(isa_of(state));
    replay r = begin_replay("adam");
    su_adam *adam = su_adam_create(&r.arena, r.size);
    for (size_t step = 0; step < r.steps; step++)
        su_adam_step(adam, r.parameters, gradient_at(&r, step), RATE);
    end_replay(&r, 1e-6);
}

static void sgd_takes_optaxs_steps(void **state) {
    (void)state;
    replay r = begin_replay("sgd");
    for (size_t step = 0; step < r.steps; step++)
        su_sgd_step(r.parameters, gradient_at(&r, step), r.size, RATE);
    end_replay(&r, 1e-6);
}

// Two layers and a loose parameter between them, through two changes of basis.
static void soap_takes_numpys_steps(void **state) {
    su_isa_limit(isa_of(state));
    replay r = begin_replay("soap");
    const su_layer layers[] = {{.inputs = 2, .outputs = 4, .weights = 0, .biases = 8},
                               {.inputs = 4, .outputs = 2, .weights = 13, .biases = 21}};
    su_soap *soap = su_soap_create(&r.arena, r.size, layers, 2);
    for (size_t step = 0; step < r.steps; step++)
        su_soap_step(soap, r.parameters, gradient_at(&r, step), RATE);
    end_replay(&r, 2e-5);
}

static void moments_never_decay_into_denormals(void **state) {
    su_isa_limit(isa_of(state));
    enum { SIZE = 19 };
    su_arena arena = {0};
    su_adam *adam = su_adam_create(&arena, SIZE);
    float *parameters = SU_SCRATCH(&arena, float, SIZE),
          *gradient = SU_SCRATCH(&arena, float, SIZE);
    for (int step = 0; step < 2000; step++) {
        for (int i = 0; i < SIZE; i++)
            gradient[i] = step ? 0 : 1e-19F;
        su_adam_step(adam, parameters, gradient, RATE);
        for (int i = 0; i < SIZE; i++)
            assert_true(fpclassify(adam->mean[i]) != FP_SUBNORMAL &&
                        fpclassify(adam->square[i]) != FP_SUBNORMAL);
    }
    su_arena_free(&arena);
}

static void only_a_long_gradient_is_shortened(void **state) {
    (void)state;
    su_arena arena = {0};
    for (size_t size = 1; size < 70; size += 3) {
        float *gradient = SU_SCRATCH(&arena, float, size);
        for (size_t i = 0; i < size; i++)
            gradient[i] = i % 2 ? 2 : -2;
        const double norm = 2 * sqrt((double)size);
        assert_near(su_limit_norm(gradient, size, 100), norm, 1e-5);
        assert_near(su_limit_norm(gradient, size, norm / 4), norm, 1e-5);
        for (size_t i = 0; i < size; i++)
            assert_near(gradient[i], i % 2 ? 0.5 : -0.5, 1e-6);
    }
    su_arena_free(&arena);
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(sgd_takes_optaxs_steps),
        cmocka_unit_test(only_a_long_gradient_is_shortened),
        ISA_TESTS(adam_takes_optaxs_steps),
        ISA_TESTS(soap_takes_numpys_steps),
        ISA_TESTS(moments_never_decay_into_denormals),
    };
    return run_supported_tests(tests, SU_COUNT_OF(tests));
}
