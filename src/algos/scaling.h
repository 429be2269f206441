// What makes training blind to a task's units: running statistics of its observations, which become
// the policy's input scaling, and of its discounted returns, which scale the rewards.
#pragma once

#include "env/envs.h"
#include "policy/policy.h"

// Of one quantity. Sums are of distances from `origin`, so that they do not cancel.
typedef struct {
    double origin; // the first value, or a guess at the mean; NaN until there is one
    double count, sum, squares;
    float low, high;
    bool guessed; // a guess stands among the values
    bool settled; // an input's scaling came with the policy, and stays
} su_moments;

typedef struct {
    int inputs;
    su_moments *moments; // [inputs], then the discounted return's
    float *returns;      // [SU_LANES]: each lane's, over its episode so far
} su_scaling;

// Its statistics are part of the arena's state. NULL if the arena fails.
su_scaling *su_scaling_create(su_arena *arena, int inputs);

// Only the built-in tasks' ranges are known to fit what they observe, and their rewards to be
// near 1.
bool su_units_are_known(const su_task *task);

// On such a task, begins as if `weight` observations had filled its ranges. On any other it does
// nothing, and returns false.
bool su_scaling_guess(su_scaling *scaling, const su_task *task, double weight);

// Copies the saved policy's weights and scaling, which no later measurement changes. An input that
// it was blind to is measured anew, and its weights start at 0. See su_check_head.
void su_take_over(su_policy *policy, su_scaling *scaling, const su_policy *saved);

// Counts the observation in each active lane of a block in float32.
void su_scaling_observe(su_scaling *scaling, const su_envs *envs);

// The same for one lane, in either precision, without its values that are not finite.
void su_scaling_observe_lane(su_scaling *scaling, const su_envs *envs, int lane);

// Forgets all values, but not which inputs are settled.
void su_scaling_clear(su_scaling *scaling);

// Counts each active lane's discounted return. Call it after a step in float32, before any reset.
void su_scaling_reward(su_scaling *scaling, const su_envs *envs, double gamma);

// Moves what `part`, such as one thread's block, has seen into `whole`.
void su_scaling_absorb(su_scaling *whole, su_scaling *part);

// Gives the policy's inputs a mean of 0 and a deviation of 1, or less where a value that has been
// seen would lie beyond ±10. An input that has never varied gets a scale of 0.
void su_scaling_apply(const su_scaling *scaling, su_policy *policy);

// What does the same for the deviation of the discounted returns.
double su_scaling_reward_factor(const su_scaling *scaling);
