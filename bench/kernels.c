// Prints each kernel's share of the core's multiply-add peak, beside OpenBLAS where that could do
// the same job. A multiply-add is two flops, and any other arithmetic operation one.
#include <stdio.h>

#include "core/numeric.h"
#include "core/system.h"
#include "env/envs.h"
#include "nn/blas.h"
#include "nn/online.h"
#include "peak.h"
#include "policy/population.h"
#include "stopwatch.h"

// What the polynomials of lane_math.h take, by su_precision.
static const double SINCOS_FLOPS[] = {21, 37}, TANH_FLOPS[] = {16, 22};

// For each parameter: 3 for the mean, 4 for the square and 5 for the move.
static const double ADAM_FLOPS = 12;

// A step's equations of motion and reward, counted in src/env.
static const struct {
    const char *name;
    double flops, sincos;
} TASKS[] = {{"Acrobot-v1", 168, 8},
             {"CartPole-v1", 23, 1},
             {"Pendulum-v1", 21, 1},
             {"MountainCar-v0", 6, 1}};

static const char *const PRECISIONS[] = {"float32", "float64"};

// So low that the weights stay as they began, and every call does the same work.
static const double RATE = 1e-9;

enum { SAMPLES = SU_LONGEST_PASS, INPUTS = 6 };

static su_arena arena;
static su_random noise;
static double peak_flops[2]; // a second, by su_precision

static void *must(void *made) {
    if (made)
        return made;
    fputs("kernels: out of memory\n", stderr);
    exit(1);
}

static void randomize(float *values, size_t count) {
    su_random_fill_uniform(&noise, values, count, -1, 1);
}

static float *random_floats(size_t count) {
    float *values = must(SU_SCRATCH(&arena, float, count));
    randomize(values, count);
    return values;
}

static float *random_parameters(const su_shape *shape) {
    float *parameters = random_floats(su_shape_parameters(shape));
    su_init_normal(parameters, shape, &noise, 0.1, 0.1);
    return parameters;
}

static double forward_flops(const su_shape *shape, su_precision precision) {
    double flops = 0;
    for (int i = 0; i < shape->depth; i++) {
        const bool squashed = shape->activation == SU_TANH && i + 1 < shape->depth;
        flops += shape->width[i + 1] * (2 * shape->width[i] + squashed * TANH_FLOPS[precision]);
    }
    return flops;
}

// Each layer has a product for its weights' gradient, and all but the first one for its inputs'.
static double training_flops(const su_shape *shape) {
    double flops = forward_flops(shape, SU_FLOAT32);
    for (int i = 0; i < shape->depth; i++)
        flops += (i == 0 ? 2.0 : 4.0) * shape->width[i] * shape->width[i + 1];
    return flops;
}

// Ends a row. The figures are for one sample, and `blas_seconds` is 0 where there is no such path.
static void print_figures(su_precision precision, double flops, double seconds,
                          double blas_seconds) {
    printf(" | %.0f | %.1f | %.0f%% |", flops, 1e9 * seconds,
           100 * flops / seconds / peak_flops[precision]);
    if (blas_seconds > 0)
        printf(" %.1f | %.2f× |\n", 1e9 * blas_seconds, blas_seconds / seconds);
    else
        puts(" | |");
}

static void begin_row(const char *kernel, const su_shape *shape) {
    printf("| %s, %d", kernel, shape->width[0]);
    for (int i = 1; i <= shape->depth; i++)
        printf("-%d", shape->width[i]);
    printf(" %s", su_activation_names[shape->activation]);
}

static void step(void *envs) {
    su_envs_step(envs);
}

static void physics_row(size_t index, su_precision precision) {
    su_task *task = must(su_task_create(TASKS[index].name, &(su_error){0}));
    su_envs *envs = must(su_envs_create(&arena, task, precision, SU_TRAINING, SU_LANES));
    for (int lane = 0; lane < SU_LANES; lane++) {
        envs->random[lane] = su_random_split(&noise, (uint64_t)lane);
        su_envs_put(envs, envs->control, 0, lane, su_random_between(&noise, -1, 1));
    }
    su_envs_reset(envs, su_first_lanes(SU_LANES));
    printf("| Step, `%s`, %s", TASKS[index].name, PRECISIONS[precision]);
    print_figures(precision, TASKS[index].flops + TASKS[index].sincos * SINCOS_FLOPS[precision],
                  seconds_a_call(step, envs) / SU_LANES, 0);
    su_task_destroy(task);
}

typedef struct {
    su_batch *batch;
    float *parameters, *gradient; // no gradient for a forward pass alone
    const float *output_gradient; // [outputs][stride]
    int count;
} batch_job;

static void pass(void *context) {
    const batch_job *job = context;
    su_forward(job->batch, job->parameters, job->count);
    if (!job->gradient)
        return;
    memcpy(su_batch_output_gradient(job->batch), job->output_gradient,
           (size_t)(su_shape_outputs(&job->batch->shape) * job->batch->stride) * sizeof(float));
    su_backward(job->batch, job->gradient, job->parameters, job->count);
}

// Each engine takes as many of the samples at once as it prefers.
static double batch_seconds(const su_shape *shape, su_engine engine, int samples, bool backward) {
    su_batch *batch = must(su_batch_create(&arena, shape, engine));
    const size_t stride = (size_t)batch->stride;
    randomize(su_batch_input(batch), (size_t)shape->width[0] * stride);
    batch_job job = {batch, random_parameters(shape),
                     backward ? random_floats(su_shape_parameters(shape)) : NULL,
                     random_floats((size_t)su_shape_outputs(shape) * stride),
                     SU_MIN(samples, batch->stride)};
    return seconds_a_call(pass, &job) / job.count;
}

static void batch_row(const su_shape *shape, int samples, bool backward) {
    begin_row(backward ? "Forward and backward" : "Forward", shape);
    printf(", %d samples%s", samples,
           su_engine_for(shape, SU_ENGINE_AUTO) == SU_ENGINE_BLAS ? " (`auto` takes OpenBLAS)"
                                                                  : "");
    print_figures(SU_FLOAT32, backward ? training_flops(shape) : forward_flops(shape, SU_FLOAT32),
                  batch_seconds(shape, SU_ENGINE_FUSED, samples, backward),
                  batch_seconds(shape, SU_ENGINE_BLAS, samples, backward));
}

typedef struct {
    su_population *population;
    void *control, *observation;
} population_job;

static void act(void *context) {
    const population_job *job = context;
    su_population *population = job->population;
    population->kernels->act(population, job->control, job->observation, population->capacity);
}

// No two lanes share weights, so OpenBLAS would have to take the policies one at a time.
static void population_row(const su_shape *shape, su_precision precision) {
    const su_policy *policy = must(su_policy_create_in(&arena, shape, SU_HEAD_TANH, 1));
    su_population *population = must(su_population_create(&arena, policy, precision, true));
    for (int lane = 0; lane < population->capacity; lane++)
        population->kernels->load(population, lane, random_parameters(shape));
    population_job job = {population, must(SU_SCRATCH(&arena, double, SU_LANES)),
                          must(SU_SCRATCH(&arena, double, (INPUTS * SU_LANES)))};
    begin_row("Population", shape);
    printf(", %s", PRECISIONS[precision]);
    print_figures(precision, forward_flops(shape, precision) + TANH_FLOPS[precision],
                  seconds_a_call(act, &job) / population->capacity,
                  precision == SU_FLOAT32 ? batch_seconds(shape, SU_ENGINE_BLAS, 1, false) : 0);
}

typedef struct {
    su_online *online;
    const float *samples; // [SAMPLES][INPUTS], which also serve as the outputs' gradients
} online_job;

static void learn_samples(void *context) {
    const online_job *job = context;
    su_online *online = job->online;
    const size_t outputs = (size_t)su_shape_outputs(&online->shape);
    for (size_t i = 0; i < SAMPLES; i++) {
        const float *sample = job->samples + i * INPUTS;
        memcpy(su_online_input(online), sample, INPUTS * sizeof *sample);
        su_online_forward(online);
        memcpy(su_online_output_gradient(online), sample, outputs * sizeof *sample);
        su_online_learn(online, RATE);
    }
}

static double online_seconds(const su_shape *shape, su_engine engine) {
    online_job job = {must(su_online_create(&arena, shape, random_parameters(shape), engine)),
                      random_floats(SAMPLES * INPUTS)};
    return seconds_a_call(learn_samples, &job) / SAMPLES;
}

static void online_row(const su_shape *shape) {
    begin_row("One sample with Adam", shape);
    print_figures(SU_FLOAT32,
                  training_flops(shape) + ADAM_FLOPS * (double)su_shape_parameters(shape),
                  online_seconds(shape, SU_ENGINE_FUSED), online_seconds(shape, SU_ENGINE_BLAS));
}

typedef struct {
    su_adam *adam;
    float *parameters, *gradient;
} adam_job;

static void descend(void *context) {
    const adam_job *job = context;
    su_adam_step(job->adam, job->parameters, job->gradient, RATE);
}

static void adam_row(size_t size) {
    adam_job job = {must(su_adam_create(&arena, size)), random_floats(size), random_floats(size)};
    printf("| Adam, %zu parameters", size);
    print_figures(SU_FLOAT32, ADAM_FLOPS * (double)size, seconds_a_call(descend, &job), 0);
}

static void print_heading(void) {
    printf("One core, with `%s`; OpenBLAS runs its %s kernels. The measured multiply-add peak is "
           "%.1f GFLOP/s in float32, and half of that in float64.\n\n",
           su_isa_name(su_isa_current()), su_blas_core(), peak_flops[SU_FLOAT32] / 1e9);
    printf("Figures are for one sample or one environment. A multiply-add is 2 flops, and other "
           "arithmetic 1, slow divisions and roots included. A weight costs 2 forward, 2 for its "
           "gradient and, past the first layer, 2 to pass the gradient back. Adam costs %.0f a "
           "parameter. In float32 and float64, a tanh costs %.0f and %.0f, and a sine with its "
           "cosine %.0f and %.0f. What the one-sample kernel skips for inactive ReLUs counts "
           "too.\n\n",
           ADAM_FLOPS, TANH_FLOPS[0], TANH_FLOPS[1], SINCOS_FLOPS[0], SINCOS_FLOPS[1]);
    puts("| Kernel | Flops | ns | Of the peak | OpenBLAS, ns | Against OpenBLAS |");
    puts("| --- | --- | --- | --- | --- | --- |");
}

static su_shape two_layers(int first, int second, su_activation activation) {
    return su_shape_make(INPUTS, &(su_widths){2, {first, second}}, 3, activation);
}

SU_LOAD_LIBRARIES_ON_ONE_CORE;

int main(void) {
    su_libraries_loaded();
    noise = su_random_seed(0);
    const peak_loop *peak = SU_PICK(peak, f32);
    peak_flops[SU_FLOAT32] = peak->flops / seconds_a_call(peak->run, &(float){0});
    peak_flops[SU_FLOAT64] = peak_flops[SU_FLOAT32] / 2;
    print_heading();

    for (su_precision precision = SU_FLOAT32; precision <= SU_FLOAT64; precision++) {
        for (size_t task = 0; task < SU_COUNT_OF(TASKS); task++)
            physics_row(task, precision);
        for (int width = 8; width <= 32; width *= 4) {
            const su_shape shape = su_shape_make(INPUTS, &(su_widths){1, {width}}, 1, SU_TANH);
            population_row(&shape, precision);
        }
    }
    const su_shape shapes[] = {two_layers(32, 32, SU_TANH), two_layers(37, 19, SU_RELU),
                               two_layers(128, 64, SU_RELU), two_layers(256, 256, SU_RELU),
                               two_layers(512, 512, SU_RELU)};
    for (size_t i = 0; i < SU_COUNT_OF(shapes); i++)
        batch_row(&shapes[i], 8, false);
    for (size_t i = 0; i < SU_COUNT_OF(shapes); i++)
        batch_row(&shapes[i], SAMPLES, true);
    for (size_t i = 0; i < SU_COUNT_OF(shapes); i++)
        online_row(&shapes[i]);
    adam_row(10000);
    su_arena_free(&arena);
    return 0;
}
