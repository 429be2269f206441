// Turns an optimiser into a trainer: its candidates are policies, and episodes give their fitness.
#pragma once

#include "algos/algorithm.h"

typedef enum { SU_PRECISION_AUTO, SU_PRECISION_FLOAT32, SU_PRECISION_FLOAT64 } su_precision_choice;
extern const char *const su_precision_names[];

// An optimiser's settings struct begins with this.
typedef struct {
    su_network_settings network;
    int starts;
    su_precision_choice precision;
    double input_gain;
} su_evolution_settings;

#define SU_EVOLUTION_SETTINGS(initial_hidden, initial_starts)                                      \
    SU_NETWORK_SETTINGS(initial_hidden, "tanh"),                                                   \
        SU_COUNT(su_evolution_settings, starts, initial_starts, 1, 4096,                           \
                 "Episodes that score a candidate, the same for a whole generation; 1 if the "     \
                 "task's start is fixed"),                                                         \
        SU_CHOICE(su_evolution_settings, precision, "auto", su_precision_names,                    \
                  "Arithmetic of training; auto is float64 from a fixed start, where rounding is " \
                  "exploited"),                                                                    \
        SU_REAL(su_evolution_settings, input_gain, "1", 1e-3, 1e3,                                 \
                "Factor on the inputs, which the task scales to about [-1, 1]")

#define SU_GENE_RANGE_SETTING(owner)                                                               \
    SU_REAL(owner, gene_range, "10", 1e-6, 1e6, "Genes start and stay within this of 0")

typedef struct su_evolution su_evolution;           // one run
typedef struct su_evolution_pack su_evolution_pack; // what several runs share to fill the lanes

// The episodes that score one candidate.
int su_evolution_starts(const void *settings, const su_task *task);

// What every optimiser's `accepts` ends with.
bool su_evolution_accepts(const su_plan *plan, int population, su_error *error);

// How many runs fill the lanes well.
int su_evolution_pack_size(const su_algorithm *algorithm, const void *settings,
                           const su_task *task);

// NULL if the arena fails.
su_evolution *su_evolution_create(const su_algorithm *algorithm, const su_training *training);
su_evolution_pack *su_evolution_pack_create(su_arena *arena, su_evolution *const *runs, int count);

// Scores up to a generation of each run, within a small fraction of a second and never past a
// budget. False once all budgets are spent. No run's result depends on the others.
bool su_evolution_advance(su_evolution_pack *pack);

// The fittest candidate so far or, where fitness is noisy, the optimiser's recommendation. Before
// any is scored, the first candidate.
const su_policy *su_evolution_policy(su_evolution *run);
