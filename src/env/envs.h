// A block of up to SU_LANES environments of one task, one a lane. Nothing is summed across lanes,
// so an episode does not depend on its lane or its neighbours.
//
// The arena owns the block: it saves, restores and ends it. A failure sticks, and su_arena_check
// reports it. From then on each step ends every episode with a reward of NaN, so that loops need
// no check of their own.
#pragma once

#include "env/task.h"

// The first value that was not finite. It ends its episode with a reward of NaN.
typedef enum { SU_SOUND, SU_BAD_CONTROL, SU_BAD_STATE, SU_BAD_REWARD } su_fault;

typedef struct {
    su_fault fault; // a bad control is the policy's, and the others are the task's
    bool inexact;   // a restore had to begin an open episode anew
} su_envs_health;

struct su_envs {
    su_resource resource;
    const su_task *task;
    su_precision precision;
    su_phase phase;
    const struct su_envs_kernels *kernels;
    int count;                // the active lanes, which are the first ones
    struct su_worker *worker; // optional, from the caller: whose threads a stepper may count on

    // Rows of SU_LANES floats or doubles, as `precision` says.
    void *observation; // [observation_size], rounded to float32
    void *control;     // [control_size]: the caller writes it, and a step makes it legal
    void *reward;      // [1], of the last step
    void *reward_sum;  // [1], of the episode so far
    void *steps;       // [1], of the episode so far
    su_random *random; // [SU_LANES]: each lane's starts and noise

    // The lanes whose episode the last step ended. Termination wins, so no lane is in both. Their
    // final observation stays until they are reset.
    uint64_t terminated, truncated;

    // The rest is for steppers.
    const struct su_stepper *stepper;
    int capacity;
    void *own;           // the stepper's
    void *state;         // rows, of a task in lanes: [state_size]
    void *constants;     // of the same: vectors, [lane / width][constant_count]
    su_envs *plant;      // the block inside the conditions; this one if there are none
    su_envs *outer;      // the caller's block
    char *lane_settings; // [SU_LANES][settings_size], if they are randomised
    struct su_playback *playback;
    struct su_tallies *tallies;
    su_envs_health *health;
};

// What steps a block: lanes, a plug-in, Python, or conditions around one of those.
typedef struct su_stepper {
    // Makes `own`. Few of the `capacity` lanes may come into use, so anything costly waits for a
    // lane's first reset.
    void (*create)(su_envs *envs, su_arena *arena);
    // Draws from the lanes' streams, and writes their observations.
    void (*reset)(su_envs *envs, uint64_t lane_set);
    // Under legal, finite controls. Writes observations and rewards, and sets the bits of
    // `terminated`, and of `truncated` for a limit of its own.
    void (*step)(su_envs *envs, uint64_t lane_set);
    // Afterwards `from` is reset before it is stepped, so the two may swap what they hold.
    void (*move)(su_envs *envs, int to, int from);

    // All that follow are optional.
    void (*destroy)(su_envs *envs);
    // Around a checkpoint, for what is not in the arena's state. Returns the lanes that are lost.
    void (*save)(su_envs *envs);
    uint64_t (*restore)(su_envs *envs);
    void (*draw)(su_canvas *canvas, const su_envs *envs, int lane);
    void (*measure)(double *values, const su_envs *envs, int lane); // [metric_count]
} su_stepper;

// Give each lane a stream and reset it first. NULL if the arena fails. The caller may change
// `count`, up to the one given here; 0 makes room for SU_LANES, in a block that is never restored.
su_envs *su_envs_create(su_arena *arena, const su_task *task, su_precision precision,
                        su_phase phase, int count);

// Starts a new episode in each of the lanes, drawn from the lane's own stream.
void su_envs_reset(su_envs *envs, uint64_t lane_set);

// A control beyond its bounds is clipped, and a discrete task takes the nearest allowed one.
void su_envs_step(su_envs *envs);

// The other active lanes must be reset before they are read or stepped again.
void su_envs_step_some(su_envs *envs, uint64_t lane_set);

// Carries an episode on in another lane.
void su_envs_move(su_envs *envs, int to, int from);

// Of the plant as it is, without any sensor noise. `values` is [signal_count].
void su_envs_signals(double *values, const su_envs *envs, int lane);

// Leaves the canvas empty if the task has no drawing.
void su_envs_draw(su_canvas *canvas, const su_envs *envs, int lane);

// From the next reset on, follows the task's metrics, at some cost in speed.
void su_envs_watch(su_envs *envs, su_arena *arena);

// Of the lane's episode so far. `metric` is an index into the type's.
double su_envs_metric(const su_envs *envs, int lane, int metric);

// Of all the blocks in the arena.
su_envs_health su_envs_health_in(const su_arena *arena);

// "the task gave a reward that is not finite"; NULL for SU_SOUND.
const char *su_fault_words(su_fault fault);

// For steppers. Only the first failure is kept.
SU_PRINTF(2) void su_envs_fail(su_envs *envs, const char *format, ...);

static inline bool su_envs_failed(const su_envs *envs) {
    return envs->outer->resource.error.status != SU_OK;
}

// For steppers: rows that are part of a checkpoint, and one lane of them copied to another.
void *su_envs_rows(su_arena *arena, const su_envs *envs, int count);
void su_envs_move_rows(const su_envs *envs, void *rows, int count, int to, int from);

// The task's settings struct, with the values that this lane's episode drew.
static inline const void *su_envs_settings(const su_envs *envs, int lane) {
    return envs->lane_settings
               ? envs->lane_settings + (size_t)lane * envs->task->type->settings_size
               : envs->task->settings;
}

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
    void (*step)(su_envs *envs, uint64_t lane_set);
    int width; // lanes in a vector
};
