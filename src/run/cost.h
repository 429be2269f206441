// Guesses at what work costs, in nanoseconds. They come from the config alone, never from a clock,
// so that whatever they decide is the same on every machine.
#pragma once

#include "config/experiment.h"

// The budget in steps. One in episodes is taken to have them all at their usual length.
double su_budget_steps(const su_experiment *experiment);

double su_training_step_cost(const su_experiment *experiment);

// Of a step of the finished policy, as in validation.
double su_greedy_step_cost(const su_experiment *experiment);
