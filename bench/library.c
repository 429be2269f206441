// Times one job of the library, and prints the seconds that a unit of it takes.
#include <cblas.h>
#include <stdio.h>

#include <swingup/swingup.h>

#include "core/error.h"
#include "core/random.h"
#include "core/system.h"
#include "stats/aggregate.h"
#include "stopwatch.h"

static const char USAGE[] =
    "usage: library JOB ARGUMENT...\n"
    "  step TASK ENVS float32|float64                       a step of one environment\n"
    "  optimize ALGORITHM GENES GENERATIONS [KEY=VALUE]...  a candidate\n"
    "  act POLICY COUNT float32|float64                     an observation\n"
    "  interval TASKS RUNS                                  a bootstrap interval\n"
    "  study CONFIG FOLDER                                  the whole study\n";

static su_arena arena;
static su_error error;

static void require(bool succeeded) {
    if (succeeded)
        return;
    fprintf(stderr, "library: %s\n", arena.failed ? "out of memory" : error.message);
    exit(1);
}

static size_t count_of(const char *text) {
    const long count = strtol(text, NULL, 10);
    require(count > 0 || su_fail(&error, SU_INVALID, "'%s' is not a count", text));
    return (size_t)count;
}

static su_precision precision_of(const char *text) {
    return strcmp(text, "float32") == 0 ? SU_FLOAT32 : SU_FLOAT64;
}

static double *uniform_values(size_t count, double low, double high) {
    double *values = SU_SCRATCH(&arena, double, count);
    require(values);
    su_random random = su_random_seed(0);
    for (size_t i = 0; i < count; i++)
        values[i] = su_random_between(&random, low, high);
    return values;
}

enum { DRAWN_STEPS = 256 }; // of random controls, which are drawn beforehand and then repeat

typedef struct {
    su_simulator *simulator;
    const double *controls; // [DRAWN_STEPS][row]
    size_t row;
} stepping;

static void take_steps(void *context) {
    const stepping *job = context;
    for (size_t step = 0; step < DRAWN_STEPS; step++)
        su_simulator_step(job->simulator, job->controls + step * job->row);
}

static double time_step(const char **arguments) {
    su_task *task = strchr(arguments[0], '/') ? su_task_load_plugin(arguments[0], &error)
                                              : su_task_create(arguments[0], &error);
    require(task);
    const su_task_info info = su_task_describe(task);
    const size_t envs = count_of(arguments[1]);
    stepping job = {su_simulator_create(task, envs, precision_of(arguments[2]), 0, &error),
                    .row = envs * (size_t)info.control_size};
    require(job.simulator);
    job.controls = uniform_values(DRAWN_STEPS * job.row, *info.control_low, *info.control_high);
    const double seconds = seconds_a_call(take_steps, &job) / (double)(DRAWN_STEPS * envs);
    su_simulator_destroy(job.simulator);
    su_task_destroy(task);
    return seconds;
}

typedef struct {
    const char *algorithm, **settings;
    size_t genes, generations, setting_count, population;
    double *fitness; // [population]
} search;

// From a fresh start each time, since a converged search is not a typical one.
static void minimize_sphere(void *context) {
    search *job = context;
    su_optimizer *optimizer = su_optimizer_create(job->algorithm, job->genes, job->settings,
                                                  job->setting_count, 0, &error);
    require(optimizer);
    job->population = su_optimizer_population(optimizer);
    if (!job->fitness)
        job->fitness = uniform_values(job->population, 0, 0);
    for (size_t generation = 0; generation < job->generations; generation++) {
        const float *genes = su_optimizer_ask(optimizer);
        for (size_t i = 0; i < job->population; i++, genes += job->genes)
            job->fitness[i] = -cblas_sdot((int)job->genes, genes, 1, genes, 1);
        su_optimizer_tell(optimizer, job->fitness);
    }
    su_optimizer_destroy(optimizer);
}

static double time_optimize(const char **arguments) {
    search job = {arguments[0], arguments + 3, count_of(arguments[1]),
                  .generations = count_of(arguments[2])};
    while (job.settings[job.setting_count])
        job.setting_count++;
    const double seconds = seconds_a_call(minimize_sphere, &job);
    return seconds / (double)(job.generations * job.population);
}

typedef struct {
    su_controller *controller;
    size_t count;
    float *observations; // [count][observation_size]
    double *controls;    // [count][control_size]
} acting;

static void act(void *context) {
    const acting *job = context;
    su_controller_act(job->controller, job->controls, job->observations, job->count);
}

static double time_act(const char **arguments) {
    su_policy *policy = su_policy_load(arguments[0], &error);
    require(policy);
    const su_policy_info info = su_policy_describe(policy);
    acting job = {su_controller_create(policy, precision_of(arguments[2]), &error),
                  .count = count_of(arguments[1])};
    const size_t inputs = job.count * (size_t)info.observation_size;
    job.observations = SU_SCRATCH(&arena, float, inputs);
    job.controls = SU_SCRATCH(&arena, double, (job.count * (size_t)info.control_size));
    require(job.controller && !arena.failed);
    su_random random = su_random_seed(0);
    su_random_fill_uniform(&random, job.observations, inputs, -1, 1);
    const double seconds = seconds_a_call(act, &job) / (double)job.count;
    su_controller_destroy(job.controller);
    su_policy_destroy(policy);
    return seconds;
}

typedef struct {
    su_sample *tasks;
    size_t count;
} aggregating;

static void aggregate(void *context) {
    const aggregating *job = context;
    su_arena scratch = {0};
    su_aggregate_iqm(&scratch, job->tasks, job->count, SU_RESAMPLES, 0);
    require(!scratch.failed || su_fail_memory(&error));
    su_arena_free(&scratch);
}

// The report's own code, which is not public.
static double time_interval(const char **arguments) {
    const size_t count = count_of(arguments[0]), runs = count_of(arguments[1]);
    double *scores = uniform_values(count * runs, 0, 1);
    aggregating job = {SU_SCRATCH(&arena, su_sample, count), count};
    require(job.tasks);
    for (size_t i = 0; i < count; i++) {
        su_sort(scores + i * runs, runs);
        job.tasks[i] = (su_sample){scores + i * runs, runs};
    }
    return seconds_a_call(aggregate, &job);
}

// Once only: a second call would find the work done.
static double time_study(const char **arguments) {
    const double began = stopwatch();
    su_study *study = su_study_load(arguments[0], NULL, 0, &error);
    require(study && su_study_run(study, &(su_study_options){.folder = arguments[1]}, &error));
    su_study_destroy(study);
    return stopwatch() - began;
}

static const struct {
    const char *name;
    int fewest_arguments;
    double (*time)(const char **arguments);
} JOBS[] = {
    {"step", 3, time_step},         {"optimize", 3, time_optimize}, {"act", 3, time_act},
    {"interval", 2, time_interval}, {"study", 2, time_study},
};

SU_LOAD_LIBRARIES_ON_ONE_CORE;

int main(int argc, const char **argv) {
    su_libraries_loaded();
    for (size_t i = 0; i < sizeof JOBS / sizeof *JOBS; i++)
        if (argc >= 2 + JOBS[i].fewest_arguments && strcmp(argv[1], JOBS[i].name) == 0) {
            printf("%.6g\n", JOBS[i].time(argv + 2));
            su_arena_free(&arena);
            return 0;
        }
    fputs(USAGE, stderr);
    return 2;
}
