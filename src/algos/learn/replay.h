// The latest transitions of a block of environments, drawn at random with n-step returns.
#pragma once

#include "core/arena.h"
#include "core/random.h"

typedef struct {
    float reward;
    bool terminated, ended;
} su_outcome;

// A ring of rows, one a step, with a column for each environment.
typedef struct {
    int envs, record_size;
    int64_t rows;
    int64_t *written;     // rows so far, counting those overwritten
    su_outcome *outcomes; // [rows][envs]
    float *records;       // [rows][envs][record_size]: whatever else the caller keeps of a step
} su_replay;

// The records of its first and last steps. The target is reward + discount·value(after the last).
typedef struct {
    const float *first, *last;
    float reward, discount;
} su_transition;

// Holds at least `capacity` transitions. NULL if the arena fails.
su_replay *su_replay_create(su_arena *arena, int64_t capacity, int envs, int record_size);

// Where one environment's transition goes in the row that is being written.
su_outcome *su_replay_outcome(const su_replay *replay, int env);
float *su_replay_record(const su_replay *replay, int env);

static inline void su_replay_finish_row(su_replay *replay) {
    ++*replay->written;
}

// Sums up to `steps` rewards, fewer where the episode or the ring ends first. A time limit leaves
// a discount, and termination none.
su_transition su_replay_draw(const su_replay *replay, su_random *random, int steps, float gamma);
