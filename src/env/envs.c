#include "env/envs.h"

#include <string.h>

static void *make_rows(su_arena *arena, su_precision precision, int count) {
    size_t size = precision == SU_FLOAT32 ? sizeof(float) : sizeof(double);
    return su_arena_state(arena, (size_t)count * SU_LANES, size);
}

su_envs *su_envs_create(su_arena *arena, const su_task *task, su_precision precision,
                        su_phase phase, int count) {
    su_envs envs = {.task = task, .precision = precision, .phase = phase, .count = count};
    envs.kernels = SU_PICK_FOR(su_envs_kernels, precision);
    envs.state = make_rows(arena, precision, task->type->state_size);
    envs.observation = make_rows(arena, precision, task->type->observation_size);
    envs.control = make_rows(arena, precision, task->type->control_size);
    envs.reward = make_rows(arena, precision, 1);
    envs.reward_sum = make_rows(arena, precision, 1);
    envs.steps = make_rows(arena, precision, 1);
    envs.random = SU_STATE(arena, su_random, SU_LANES);
    return arena->failed ? NULL : su_arena_copy(arena, &envs, sizeof envs);
}

static void begin_episode(su_envs *envs, int lane, const double *state) {
    for (int i = 0; i < envs->task->type->state_size; i++)
        su_envs_put(envs, envs->state, i, lane, state[i]);
    su_envs_put(envs, envs->reward_sum, 0, lane, 0);
    su_envs_put(envs, envs->steps, 0, lane, 0);
}

static void observe(su_envs *envs, uint64_t lane_set) {
    const int width = envs->kernels->width;
    while (lane_set) {
        int vector = __builtin_ctzll(lane_set) / width;
        envs->task->physics[envs->precision].observe(envs, vector);
        lane_set &= ~su_first_lanes((vector + 1) * width);
    }
}

void su_envs_reset(su_envs *envs, uint64_t lane_set) {
    const su_task_type *type = envs->task->type;
    for (uint64_t left = lane_set; left;) {
        int lane = su_pop_lane(&left);
        double state[SU_MAX_STATE];
        memset(state, 0, (size_t)type->state_size * sizeof *state);
        type->reset(state, envs->task, envs->phase, &envs->random[lane]);
        begin_episode(envs, lane, state);
    }
    observe(envs, lane_set);
}

void su_envs_place(su_envs *envs, int lane, const double *state) {
    begin_episode(envs, lane, state);
    observe(envs, UINT64_C(1) << lane);
}

void su_envs_step(su_envs *envs) {
    envs->kernels->step(envs);
}

static void move_rows(su_envs *envs, void *rows, int count, int to, int from) {
    for (int row = 0; row < count; row++)
        su_envs_put(envs, rows, row, to, su_envs_get(envs, rows, row, from));
}

void su_envs_move(su_envs *envs, int to, int from) {
    move_rows(envs, envs->state, envs->task->type->state_size, to, from);
    move_rows(envs, envs->observation, envs->task->type->observation_size, to, from);
    move_rows(envs, envs->reward_sum, 1, to, from);
    move_rows(envs, envs->steps, 1, to, from);
    envs->random[to] = envs->random[from];
}
