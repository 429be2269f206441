// Which runs train next, and how many of them side by side.
#pragma once

#include "run/pack.h"
#include "store/store.h"

typedef struct {
    size_t experiment;
    int count, runs[SU_MAX_PACK];
} su_assignment;

typedef struct {
    struct su_queue *queues; // one an experiment, the dearest packs first
    size_t queue_count, current;
    double *run_costs; // [experiment_count], guessed, in no particular unit
    double total_cost, unfinished_cost;
} su_schedule;

// For the runs that `states`, [experiment_count][runs], does not call finished. False if the arena
// fails.
bool su_schedule_create(su_schedule *schedule, su_arena *arena, const su_study *study,
                        su_run_state *const *states);

// The next pack, with no runs if none are left. `threads` counts all that take packs.
su_assignment su_schedule_take(su_schedule *schedule, int threads);

// Counts runs, or parts of runs: those trained now, and those that checkpoints made needless.
void su_schedule_credit(su_schedule *schedule, size_t experiment, double trained, double inherited);
