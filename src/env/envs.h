// A block of up to SU_LANES environments of one task, one a lane. Nothing is summed across lanes,
// so an episode does not depend on its lane or its neighbours.
#pragma once

#include "env/task.h"

struct su_envs {
    const su_task *task;
    su_precision precision;
    su_phase phase;
    const struct su_envs_kernels *kernels;
    int count; // the active lanes, which are the first ones

    // Rows of SU_LANES floats or doubles, as `precision` says.
    void *state;       // [state_size]
    void *observation; // [observation_size], rounded to float32
    void *control;     // [control_size]: the caller writes it, and a step makes it legal
    void *reward;      // [1], of the last step
    void *reward_sum;  // [1], of the episode so far
    void *steps;       // [1], of the episode so far
    su_random *random; // [SU_LANES]: each lane's starts and noise

    // The lanes whose episode the last step ended. Termination wins, so no lane is in both. Their
    // final observation stays until they are reset.
    uint64_t terminated, truncated;
};

// The environments' state is part of the arena's. Give each lane a stream and reset it first.
su_envs *su_envs_create(su_arena *arena, const su_task *task, su_precision precision,
                        su_phase phase, int count);

// Starts a new episode in each of the lanes, drawn from the lane's own stream.
void su_envs_reset(su_envs *envs, uint64_t lane_set);

// Starts a new episode from `state`, [state_size].
void su_envs_place(su_envs *envs, int lane, const double *state);

// A control beyond its bounds is clipped, and a discrete task takes the nearest allowed one.
void su_envs_step(su_envs *envs);

// Carries an episode on in another lane.
void su_envs_move(su_envs *envs, int to, int from);

// One element of any of the block's rows.
static inline double su_envs_get(const su_envs *envs, const void *rows, int row, int lane) {
    size_t at = (size_t)row * SU_LANES + (size_t)lane;
    return envs->precision == SU_FLOAT32 ? ((const float *)rows)[at] : ((const double *)rows)[at];
}

static inline void su_envs_put(const su_envs *envs, void *rows, int row, int lane, double value) {
    size_t at = (size_t)row * SU_LANES + (size_t)lane;
    if (envs->precision == SU_FLOAT32)
        ((float *)rows)[at] = (float)value;
    else
        ((double *)rows)[at] = value;
}

static inline int su_envs_steps(const su_envs *envs, int lane) {
    return (int)su_envs_get(envs, envs->steps, 0, lane);
}

// The score of the lane's episode so far.
static inline double su_envs_score(const su_envs *envs, int lane) {
    return su_task_score(envs->task, su_envs_get(envs, envs->reward_sum, 0, lane),
                         su_envs_steps(envs, lane));
}

static inline uint64_t su_first_lanes(int count) {
    return count < SU_LANES ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
}

// Removes the lowest lane from a set that is not empty.
static inline int su_pop_lane(uint64_t *lane_set) {
    int lane = __builtin_ctzll(*lane_set);
    *lane_set &= *lane_set - 1;
    return lane;
}

struct su_envs_kernels {
    void (*step)(su_envs *envs);
    int width; // lanes in a vector
};

SU_DECLARE_VARIANTS(struct su_envs_kernels, su_envs_kernels, f32);
SU_DECLARE_VARIANTS(struct su_envs_kernels, su_envs_kernels, f64);
