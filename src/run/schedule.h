// Which runs train next, and how many of them side by side.
#pragma once

#include "run/pack.h"
#include "store/holdings.h"

typedef enum {
    SU_TRAIN_RUNS,
    SU_TRY_SETTINGS, // runs of one trial of the experiment's search
    SU_SCORE_ANEW,   // a stored run, for the experiment's `robustness`
} su_duty;

typedef struct {
    size_t experiment;
    su_duty duty;
    int trial; // whose settings hold, or −1 for the experiment's own
    int count, runs[SU_MAX_PACK];
} su_assignment;

// The experiment with the settings that hold.
su_experiment su_assigned_experiment(const su_study *study, size_t experiment, int trial);

typedef struct {
    const su_study *study;
    const su_holding *holdings; // [experiment_count]
    su_text queues;             // the most urgent last, unless `unsorted`
    bool unsorted;
    double *run_costs; // [experiment_count], guessed
    double total_cost, unfinished_cost;
} su_schedule;

// Counts on all the work that the holdings leave, but queues none. False if the arena fails.
bool su_schedule_create(su_schedule *schedule, su_arena *arena, const su_study *study,
                        const su_holding *holdings);
void su_schedule_free(su_schedule *schedule);

// Queues what the experiment needs now: the runs that its search wants, or else its own. Returns
// how many. Check `queues.failed` afterwards.
long su_schedule_add(su_schedule *schedule, size_t experiment);

// The next pack, with no runs if none are queued. `threads` counts all that take packs.
su_assignment su_schedule_take(su_schedule *schedule, int threads);

// Counts runs, or parts of runs: those trained now, and those that checkpoints made needless.
void su_schedule_credit(su_schedule *schedule, size_t experiment, double trained, double inherited);
