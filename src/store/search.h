// Where a tuned experiment's search stands. Its trials' runs are records like any others. Once it
// has a winner, one more record sums it up, and that is all that readers and later runs look at.
#pragma once

#include "config/halving.h"
#include "store/experiment_results.h"
#include "store/journal.h"

typedef enum {
    SU_NOT_BEGUN,
    SU_CHECKPOINTED,
    SU_FINISHED,
    SU_UNSCORED, // finished, but `robustness` has values that are new to it
} su_run_state;

// What a search needs to know of one run of a trial.
typedef struct {
    double score; // by validation; NaN if the run failed
    int64_t steps;
    double seconds;
} su_trial_run;

typedef struct {
    uint64_t key; // of the experiment
    int trial_count, most_runs;
    su_contender *trials;    // [trial_count]
    su_run_state *states;    // [trial_count][most_runs]
    double *scores;          // [trial_count][most_runs]
    su_trial_results *spent; // [trial_count]: steps and seconds so far
    int *order;              // [trial_count]: scratch
    long finished;           // runs, of all trials
    int winner;              // or SU_NO_WINNER_YET
} su_search;

// Of the records and checkpoints of a trial's runs.
uint64_t su_trial_key(uint64_t experiment_key, int trial);

// One with no runs, and with the winner that the journal names, if any. NULL if the arena fails.
su_search *su_search_create(su_arena *arena, const su_journal *journal, uint64_t key,
                            int trial_count);

// `search` may be NULL.
static inline bool su_search_is_open(const su_search *search) {
    return search && search->winner == SU_NO_WINNER_YET;
}

// [most_runs]
su_run_state *su_search_states(const su_search *search, int trial);

su_trial_run su_trial_run_of(const su_run_result *run);
void su_search_note(su_search *search, int trial, int run, su_trial_run outcome);

// Sets the runs that each trial wants. If that settles the winner, it goes into the journal.
bool su_search_plan(su_search *search, su_journal *journal, su_error *error);

// Adds the outcome of its search, if there is one, to an unpacked experiment.
void su_search_read(su_experiment_results *experiment, su_arena *arena, const su_journal *journal,
                    uint64_t key);
