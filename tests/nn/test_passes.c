// Forward and backward passes, on each engine and instruction set, against the plain ones.
#include "core/numeric.h"
#include "nn/online.h"
#include "policy/population.h"
#include "support/isa_tests.h"
#include "support/plain.h"
#include "support/random_policy.h"

enum { TRIALS = 40, MOST_OUTPUTS = 9, MOST_INPUTS = 20, PROBES_A_LAYER = 6 };

// Of sums of float32 products, relative to the largest of their kind.
static const double ROUNDING = 2e-5;

typedef struct {
    su_arena arena;
    su_random random;
    su_shape shape;
    size_t size;
    float *parameters;
    double *plain; // the same parameters
    int samples;
    double inputs[SU_LONGEST_PASS][MOST_INPUTS];
    int labels[SU_LONGEST_PASS];
} trial;

static int between(su_random *random, int low, int high) {
    return low + (int)su_random_below(random, (uint32_t)(high - low + 1));
}

// Every depth comes up, with widths on both sides of whole vectors and tiles.
static su_shape random_shape(su_random *random, int n) {
    static const int widths[] = {1, 2, 3, 5, 7, 8, 13, 15, 16, 17, 23, 32, 33, 48, 64, 67};
    su_widths hidden = {.count = n < 2 * SU_MAX_LAYERS ? n / 2 : between(random, 1, 3)};
    for (int i = 0; i < hidden.count; i++)
        hidden.width[i] = widths[between(random, hidden.count > 3 ? 4 : 0, 15)];
    if (n >= TRIALS - 2)
        hidden = (su_widths){1, {PLAIN_WIDTH - 3}};
    const int inputs = between(random, 1, MOST_INPUTS), outputs = between(random, 2, MOST_OUTPUTS);
    return su_shape_make(inputs, &hidden, outputs, n % 2 ? SU_TANH : SU_RELU);
}

static void draw_samples(trial *t) {
    for (int sample = 0; sample < t->samples; sample++) {
        for (int i = 0; i < t->shape.width[0]; i++)
            t->inputs[sample][i] = (float)su_random_normal(&t->random);
        t->labels[sample] = between(&t->random, 0, su_shape_outputs(&t->shape) - 1);
    }
}

// It lives in its own arena.
static trial *begin_trial(int n) {
    static const int sample_counts[] = {1, 2, 7, 16, 17, 63, 64, 65, 100, 256, 1};
    su_arena arena = {0};
    trial *t = SU_SCRATCH(&arena, trial, 1);
    t->arena = arena;
    t->random = su_random_seed((uint64_t)n);
    t->shape = random_shape(&t->random, n);
    t->size = su_shape_parameters(&t->shape);
    t->parameters = SU_SCRATCH(&t->arena, float, t->size);
    t->plain = SU_SCRATCH(&t->arena, double, t->size);
    su_init_orthogonal(t->parameters, &t->shape, &t->random, 1);
    for (size_t i = 0; i < t->size; i++)
        t->parameters[i] += (float)su_random_between(&t->random, -0.1, 0.1);
    widen(t->plain, t->parameters, t->size);
    t->samples = sample_counts[n % SU_COUNT_OF(sample_counts)];
    draw_samples(t);
    return t;
}

static double cross_entropy(const void *context, const double *parameters) {
    const trial *t = context;
    double loss = 0, logits[MOST_OUTPUTS];
    for (int sample = 0; sample < t->samples; sample++) {
        plain_forward(logits, &t->shape, parameters, t->inputs[sample]);
        plain_log_softmax(logits, su_shape_outputs(&t->shape));
        loss -= logits[t->labels[sample]];
    }
    return loss;
}

// Adds the gradient of the cross-entropy of `count` samples from `first` on.
static void add_pass(float *gradient, const trial *t, su_batch *batch, int first, int count) {
    const int outputs = su_shape_outputs(&t->shape), stride = batch->stride;
    for (int sample = 0; sample < count; sample++) {
        float inputs[MOST_INPUTS];
        for (int i = 0; i < t->shape.width[0]; i++)
            inputs[i] = (float)t->inputs[first + sample][i];
        su_batch_put(batch, sample, inputs);
    }
    _Alignas(64) float log_probability[MOST_OUTPUTS * SU_LONGEST_PASS];
    float *slope = su_batch_output_gradient(batch);
    const float *logits = su_forward(batch, t->parameters, count);
    su_softmax(slope, log_probability, logits, outputs, stride, count);
    for (int sample = 0; sample < count; sample++) {
        double expected[MOST_OUTPUTS];
        plain_forward(expected, &t->shape, t->plain, t->inputs[first + sample]);
        for (int i = 0; i < outputs; i++)
            assert_near(logits[i * stride + sample], expected[i], ROUNDING);
        plain_log_softmax(expected, outputs);
        for (int i = 0; i < outputs; i++)
            assert_near(log_probability[i * stride + sample], expected[i], ROUNDING);
        slope[t->labels[first + sample] * stride + sample] -= 1;
    }
    su_backward(batch, gradient, t->parameters, count);
}

static float *batch_gradient(trial *t, su_engine engine) {
    su_batch *batch = su_batch_create(&t->arena, &t->shape, engine);
    float *gradient = SU_SCRATCH(&t->arena, float, t->size);
    for (int first = 0; first < t->samples; first += batch->stride)
        add_pass(gradient, t, batch, first, SU_MIN(batch->stride, t->samples - first));
    return gradient;
}

static double largest_of(const float *values, size_t count) {
    double largest = 0;
    for (size_t i = 0; i < count; i++)
        largest = fmax(largest, fabsf(values[i]));
    return largest;
}

static void openblas_gradients_match_finite_differences(void **state) {
    (void)state;
    for (int n = 0; n < TRIALS; n++) {
        trial *t = begin_trial(n);
        t->samples = SU_MIN(t->samples, 17);
        const float *gradient = batch_gradient(t, SU_ENGINE_BLAS);
        const double tolerance = ROUNDING * largest_of(gradient, t->size) + 1e-7;
        for (int probe = 0; probe < PROBES_A_LAYER * t->shape.depth; probe++) {
            const su_layer layer = su_shape_layer(&t->shape, probe / PROBES_A_LAYER);
            const size_t i =
                probe % 3 ? (size_t)between(&t->random, (int)layer.weights, (int)layer.biases - 1)
                          : layer.biases + (size_t)between(&t->random, 0, layer.outputs - 1);
            assert_near(gradient[i], plain_slope(cross_entropy, t, t->plain, i), tolerance);
        }
        su_arena_free(&t->arena);
    }
}

static void fused_gradients_match_openblas_and_the_baseline(void **state) {
    for (int n = 0; n < TRIALS; n++) {
        trial *t = begin_trial(n);
        su_isa_limit(SU_MIN(isa_of(state), SU_FIRST_FUSED_ISA));
        const float *baseline = batch_gradient(t, SU_ENGINE_FUSED);
        su_isa_limit(isa_of(state));
        const float *fused = batch_gradient(t, SU_ENGINE_FUSED);
        const float *blas = batch_gradient(t, SU_ENGINE_BLAS);
        const double tolerance = ROUNDING * largest_of(blas, t->size);
        for (size_t i = 0; i < t->size; i++)
            assert_near(fused[i], blas[i], tolerance);
        assert_memory_equal(fused, baseline, t->size * sizeof *fused);
        su_arena_free(&t->arena);
    }
}

static void gathered_and_repeated_passes_give_the_same_bits(void **state) {
    su_isa_limit(isa_of(state));
    for (int n = 0; n < TRIALS; n++) {
        trial *t = begin_trial(n);
        su_batch *plain = su_batch_create(&t->arena, &t->shape, SU_ENGINE_FUSED);
        su_batch *fast = su_batch_create(&t->arena, &t->shape, SU_ENGINE_FUSED);
        const int count = 1 + n % 19, size = t->shape.width[0] + 1;
        const size_t floats = (size_t)count * (size_t)size;
        float *inputs = SU_SCRATCH(&t->arena, float, floats);
        for (int pass = 0; pass < 2; pass++) {
            const float *samples[SU_LANES] = {0};
            su_random_fill_normal(&t->random, inputs, floats);
            for (int i = 0; i < count; i++) {
                samples[i] = inputs + i * size;
                su_batch_put(plain, i, samples[i] + 1);
            }
            su_batch_gather(fast, samples, 1, count);
            const float *expected = su_forward(plain, t->parameters, count);
            const float *actual = su_forward_again(fast, t->parameters, count, pass == 0);
            for (int row = 0; row < su_shape_outputs(&t->shape) * SU_LANES; row += SU_LANES)
                assert_memory_equal(actual + row, expected + row, (size_t)count * sizeof *actual);
        }
        su_arena_free(&t->arena);
    }
}

static const double RATE = 1e-3;

// Returns the trained parameters. The loss is half the outputs' squared distance from the label.
// The automatic engine stands for factored steps, under a layer norm.
static float *learn_online(trial *t, su_engine engine, int steps) {
    float *parameters = su_arena_copy(&t->arena, t->parameters, t->size * sizeof *parameters);
    su_online *online = engine == SU_ENGINE_AUTO
                            ? su_online_create_factored(&t->arena, &t->shape, parameters)
                            : su_online_create(&t->arena, &t->shape, parameters, engine);
    online->normalizes = engine == SU_ENGINE_AUTO;
    for (int step = 0; step < steps; step++) {
        const int sample = step % t->samples;
        for (int i = 0; i < t->shape.width[0]; i++)
            su_online_input(online)[i] = (float)t->inputs[sample][i];
        const float *outputs = su_online_forward(online);
        for (int i = 0; i < su_shape_outputs(&t->shape); i++)
            su_online_output_gradient(online)[i] = outputs[i] - (float)(i == t->labels[sample]);
        su_online_learn(online, RATE);
    }
    return parameters;
}

// Adam stretches a gradient that is all rounding into a whole step, so a rare weight may stray.
static void check_online(trial *t, su_isa isa, int steps) {
    su_isa_limit(SU_MIN(isa, SU_FIRST_FUSED_ISA));
    const float *baseline = learn_online(t, SU_ENGINE_FUSED, steps);
    const float *factored = learn_online(t, SU_ENGINE_AUTO, steps);
    su_isa_limit(isa);
    assert_memory_equal(learn_online(t, SU_ENGINE_AUTO, steps), factored,
                        t->size * sizeof *factored);
    const float *fused = learn_online(t, SU_ENGINE_FUSED, steps);
    const float *blas = learn_online(t, SU_ENGINE_BLAS, steps);
    size_t strays = 0;
    for (size_t i = 0; i < t->size; i++) {
        assert_near(fused[i], blas[i], RATE);
        strays += fabsf(fused[i] - blas[i]) > RATE / 100;
    }
    assert_in_range(strays, 0, t->size / 1000);
    assert_true(widest_gap(fused, t->plain, t->size) > RATE);
    assert_memory_equal(fused, baseline, t->size * sizeof *fused);
    su_arena_free(&t->arena);
}

static void one_sample_steps_match_openblas_and_the_baseline(void **state) {
    for (int n = 0; n < TRIALS; n++)
        check_online(begin_trial(n), isa_of(state), 12);
}

// The same sample for 250 steps leaves half of the ReLUs dead, and then others revive them.
static void dead_units_wake_as_if_they_had_never_slept(void **state) {
    trial *t = begin_trial(0);
    t->shape = su_shape_make(16, &(su_widths){2, {32, 16}}, 3, SU_RELU);
    t->size = su_shape_parameters(&t->shape);
    t->parameters = SU_SCRATCH(&t->arena, float, t->size);
    t->plain = SU_SCRATCH(&t->arena, double, t->size);
    su_init_orthogonal(t->parameters, &t->shape, &t->random, 1);
    widen(t->plain, t->parameters, t->size);
    t->samples = SU_LONGEST_PASS;
    draw_samples(t);
    for (int sample = 4; sample < 250; sample++)
        memcpy(t->inputs[sample], t->inputs[3], sizeof t->inputs[3]);
    check_online(t, isa_of(state), SU_LONGEST_PASS);
}

static void extreme_logits_give_a_certain_action(void **state) {
    su_isa_limit(isa_of(state));
    enum { STRIDE = 16 };
    _Alignas(64) float logits[3][STRIDE] = {{0}, {1000}, {-1000}}, p[3][STRIDE], log_p[3][STRIDE];
    su_softmax(*p, *log_p, *logits, 3, STRIDE, 1);
    double entropy = 0;
    for (int i = 0; i < 3; i++) {
        assert_near(p[i][0], i == 1, 0);
        assert_near(log_p[i][0], logits[i][0] - 1000, 0); // finite, and so is every gradient
        entropy -= p[i][0] * log_p[i][0];
    }
    assert_near(entropy, 0, 0);
}

// By way of OpenBLAS.
static void expected_controls(double *controls, const su_policy *policy, su_batch *batch,
                              const float *parameters, const float *observation) {
    float inputs[MOST_INPUTS];
    for (int i = 0; i < policy->shape.width[0]; i++)
        inputs[i] = (observation[i] - policy->obs_shift[i]) * policy->obs_scale[i];
    su_batch_put(batch, 0, inputs);
    const float *outputs = su_forward(batch, parameters, 1);
    int best = 0;
    for (int i = 1; i < su_shape_outputs(&policy->shape); i++)
        best = outputs[i * batch->stride] > outputs[best * batch->stride] ? i : best;
    for (int i = 0; i < policy->control_size; i++) {
        if (policy->head == SU_HEAD_ARGMAX) {
            controls[i] = policy->controls[best * policy->control_size + i];
            continue;
        }
        const double x = outputs[i * batch->stride];
        const double unit = policy->head == SU_HEAD_TANH ? tanh(x) : SU_CLAMP(x, -1, 1);
        const double low = policy->control_low[i], high = policy->control_high[i];
        controls[i] = low + (high - low) * (unit + 1) / 2;
    }
}

typedef union {
    _Alignas(64) float narrow[MOST_INPUTS][SU_LANES];
    double wide[MOST_INPUTS][SU_LANES];
} rows;

static void check_population(su_policy *policy, su_precision precision, bool own, int seed) {
    su_arena *arena = &policy->arena;
    su_random random = su_random_seed((uint64_t)seed);
    su_population *population = su_population_create(arena, policy, precision, own);
    const int count = seed % 3 ? between(&random, 1, population->capacity) : population->capacity;
    const size_t size = su_shape_parameters(&policy->shape);
    float *genes = SU_SCRATCH(arena, float, (size * (size_t)count)), seen[SU_LANES][MOST_INPUTS];
    su_random_fill_uniform(&random, genes, (size_t)count * size, -0.7F, 0.7F);
    su_random_fill_normal(&random, *seen, sizeof seen / sizeof **seen);
    rows observations = {0}, controls;
    for (int lane = 0; lane < count; lane++) {
        if (own)
            population->kernels->load(population, lane, genes + lane * size);
        for (int i = 0; i < MOST_INPUTS; i++)
            if (precision == SU_FLOAT32)
                observations.narrow[i][lane] = seen[lane][i];
            else
                observations.wide[i][lane] = seen[lane][i];
    }
    population->kernels->act(population, &controls, &observations, count);

    su_batch *batch = su_batch_create(arena, &policy->shape, SU_ENGINE_BLAS);
    for (int lane = 0; lane < count; lane++) {
        double expected[3], alone[3];
        expected_controls(expected, policy, batch, own ? genes + lane * size : policy->parameters,
                          seen[lane]);
        su_policy_act(policy, alone, seen[lane]);
        for (int i = 0; i < policy->control_size; i++) {
            const bool narrow = precision == SU_FLOAT32;
            assert_near(narrow ? controls.narrow[i][lane] : controls.wide[i][lane], expected[i],
                        5 * ROUNDING);
            if (!own && !narrow)
                assert_near(alone[i], controls.wide[i][lane], 0);
        }
    }
}

static void populations_match_openblas(void **state) {
    su_isa_limit(isa_of(state));
    for (int n = 0; n < 36; n++) {
        su_policy *policy = nth_random_policy(n);
        for (int kind = 0; kind < 4; kind++)
            check_population(policy, kind % 2 ? SU_FLOAT64 : SU_FLOAT32, kind / 2, 4 * n + kind);
        su_policy_destroy(policy);
    }
}

static void orthogonal_weights_have_their_gain(void **state) {
    (void)state;
    const su_shape shape = su_shape_make(6, &(su_widths){1, {20}}, 3, SU_TANH);
    float parameters[7 * 20 + 21 * 3];
    su_random random = su_random_seed(0);
    su_init_orthogonal(parameters, &shape, &random, 0.5);
    const float *tall = parameters, *wide = parameters + 7 * 20;
    for (int a = 0; a < 6; a++)
        for (int b = 0; b < 6; b++) {
            double columns = 0, rows_of_wide = 0;
            for (int i = 0; i < 20; i++) {
                columns += tall[i * 6 + a] * tall[i * 6 + b];
                rows_of_wide += wide[a % 3 * 20 + i] * wide[b % 3 * 20 + i];
            }
            assert_near(columns, 2 * (a == b), 1e-5);
            assert_near(rows_of_wide, 0.25 * (a % 3 == b % 3), 1e-5);
        }
}

int main(void) {
    struct CMUnitTest tests[] = {
        cmocka_unit_test(openblas_gradients_match_finite_differences),
        cmocka_unit_test(orthogonal_weights_have_their_gain),
        ISA_TESTS(fused_gradients_match_openblas_and_the_baseline),
        ISA_TESTS(gathered_and_repeated_passes_give_the_same_bits),
        ISA_TESTS(one_sample_steps_match_openblas_and_the_baseline),
        ISA_TESTS(dead_units_wake_as_if_they_had_never_slept),
        ISA_TESTS(extreme_logits_give_a_certain_action),
        ISA_TESTS(populations_match_openblas),
    };
    return run_supported_tests(tests, SU_COUNT_OF(tests));
}
