// Experiments from short texts, and their runs.
#pragma once

#include <stdio.h>

#include "run/pack.h"
#include "support/check.h"

// `assignments` is "name=value name=value".
static inline void assign(void *settings, const su_setting *table, const char *assignments) {
    char name[32], value[32];
    su_error error;
    for (int used; sscanf(assignments, " %31[^=]=%31s%n", name, value, &used) == 2;
         assignments += used)
        assert_succeeds(su_settings_set(settings, table, name, value, &error), error);
}

static inline void *settings_from(su_arena *arena, const su_algorithm *algorithm,
                                  const char *assignments) {
    void *settings = su_settings_create(arena, algorithm->settings, algorithm->settings_size);
    assign(settings, algorithm->settings, assignments);
    return settings;
}

// The experiment lives in its task's arena.
static inline su_experiment experiment_on(su_task *task, const char *name, const char *settings) {
    su_error error;
    su_experiment experiment = {.name = name, .task = task, .test_task = task};
    experiment.algorithm = su_algorithm_find(name, &error);
    assert_succeeds(experiment.algorithm, error);
    experiment.settings = settings_from(&task->arena, experiment.algorithm, settings);
    experiment.budget = su_default_budget(experiment.algorithm, experiment.settings, task);
    const su_plan plan = {
        .settings = experiment.settings, .task = task, .budget = experiment.budget};
    assert_succeeds(su_algorithm_accepts(experiment.algorithm, plan, &error), error);
    return experiment;
}

static inline su_pack *pack_of(const su_experiment *experiment, uint64_t seed, const int *runs,
                               int count, su_worker *worker) {
    su_error error;
    const su_study study = {.seed = seed, .test = {.seed = (int64_t)seed, .episodes = 100}};
    su_pack *pack = su_pack_open(&study, experiment, false, runs, count, worker, &error);
    assert_succeeds(pack, error);
    return pack;
}

// Trains to the end, and destroys the pack.
static inline su_run_output finish(su_pack *pack, int index) {
    while (su_pack_advance(pack))
        continue;
    su_run_output output;
    su_error error;
    assert_succeeds(su_pack_finish(pack, index, &output, &error), error);
    su_pack_destroy(pack);
    return output;
}

static inline su_run_output train_alone(const su_experiment *experiment, int run) {
    return finish(pack_of(experiment, 0, &run, 1, NULL), 0);
}

// Without its curves. Its measures live in the task's arena.
static inline su_run_result result_of(const su_experiment *experiment, int run) {
    su_run_output output = train_alone(experiment, run);
    su_run_result result = output.result;
    su_arena *arena = &experiment->task->arena;
    su_measure *measures =
        su_arena_copy(arena, result.measures, result.measure_count * sizeof *measures);
    for (size_t i = 0; i < result.measure_count; i++)
        measures[i].name = su_arena_string(arena, measures[i].name);
    result.measures = measures;
    result.cause = su_arena_string(arena, result.cause);
    result.curve_count = 0;
    su_run_output_free(&output);
    return result;
}
