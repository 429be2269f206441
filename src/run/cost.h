// Guesses at what work costs, in nanoseconds. They come from the config alone, never from a clock,
// so that whatever they decide is the same on every machine.
#pragma once

#include "config/experiment.h"

// The budget in steps. For one in episodes, the most that it can come to.
double su_most_steps(const su_experiment *experiment);

double su_training_step_cost(const su_experiment *experiment);

// Of a step of the finished policy, as in validation.
double su_greedy_step_cost(const su_experiment *experiment);
