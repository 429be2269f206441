// One float64 environment, stepped by hand.
#pragma once

#include "env/envs.h"
#include "support/check.h"

// The environment lives in the task's arena, so solo_end frees both.
static inline su_envs *solo_begin(su_task *task, su_phase phase) {
    assert_non_null(task);
    su_envs *envs = su_envs_create(&task->arena, task, SU_FLOAT64, phase, 1);
    envs->random[0] = su_random_seed(0);
    su_envs_reset(envs, 1);
    return envs;
}

static inline void solo_end(su_envs *envs) {
    su_task_destroy((su_task *)envs->task);
}

// Begins a new episode.
static inline void solo_set(su_envs *envs, const char *setting, const char *value) {
    su_error error;
    su_task *task = (su_task *)envs->task;
    assert_succeeds(su_task_set(task, setting, value, &error), error);
    envs->lane_settings = task->settings; // so that each reset reads them again
    su_envs_reset(envs, 1);
}

// Gives every control this value, and returns the reward.
static inline double solo_step(su_envs *envs, double control) {
    for (int i = 0; i < envs->task->type->control_size; i++)
        su_envs_put(envs, envs->control, i, 0, control);
    su_envs_step(envs);
    return su_envs_get(envs, envs->reward, 0, 0);
}

static inline double solo_seen(const su_envs *envs, int row) {
    return su_envs_get(envs, envs->observation, row, 0);
}

// Of a task in lanes.
static inline double solo_state(const su_envs *envs, int row) {
    return su_envs_get(envs, envs->state, row, 0);
}

// Starts a new episode of a task in lanes from `state`, [state_size].
static inline void solo_begin_at(su_envs *envs, const double *state) {
    su_envs_reset(envs, 1);
    for (int i = 0; i < envs->task->type->state_size; i++)
        su_envs_put(envs, envs->state, i, 0, state[i]);
    envs->task->physics[envs->precision].observe(envs, 0);
}

#define solo_place(envs, ...) solo_begin_at(envs, (const double[SU_MAX_STATE]){__VA_ARGS__})
