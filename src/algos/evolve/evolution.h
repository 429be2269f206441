// Turns an optimiser into a trainer: its candidates are policies, and episodes give their fitness.
#pragma once

#include "algos/algorithm.h"

typedef struct su_evolution su_evolution;           // one run
typedef struct su_evolution_pack su_evolution_pack; // what several runs share to fill the lanes

// How many runs fill the lanes well.
int su_evolution_pack_size(const su_algorithm *algorithm, const void *settings,
                           const su_task *task);

// NULL if the arena fails.
su_evolution *su_evolution_create(const su_algorithm *algorithm, const su_training *training);
su_evolution_pack *su_evolution_pack_create(su_arena *arena, su_evolution *const *runs, int count);

// Scores up to a generation of each run, within a small fraction of a second and within its
// budget. False once all budgets are spent. No run's result depends on the others.
bool su_evolution_advance(su_evolution_pack *pack);

// The fittest candidate so far or, where fitness is noisy, the optimiser's recommendation once that
// has proved itself. Before any is scored, the first candidate or the policy to start from.
const su_policy *su_evolution_policy(su_evolution *run);
