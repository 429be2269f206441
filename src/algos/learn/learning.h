// What the learners share: their environments, their actions and their schedules.
#pragma once

#include "algos/algorithm.h"
#include "env/envs.h"
#include "nn/network.h"

// Rows that several learners have. Any last arguments are further members of the row.
#define SU_ENGINE_SETTING(...) SU_ENGINE_ROW(__VA_ARGS__, )
#define SU_ENGINE_ROW(owner, ...)                                                                  \
    SU_CHOICE(owner, engine, "auto", su_engine_names,                                              \
              "What multiplies the matrices; auto takes the faster", __VA_ARGS__)
#define SU_SCHEDULE_SETTING(owner, initial, ...)                                                   \
    SU_CHOICE(owner, lr_schedule, initial, su_schedule_names,                                      \
              "How the rates fall to 0 over the budget", .known_as = "anneal_lr", __VA_ARGS__)

// What follows the name and the range in other such rows.
#define SU_GAMMA_EXTRAS                                                                            \
    .search = "[0.9, 0.95, 0.98, 0.99, 0.995, 0.999]", .known_as = "discount discount_factor"
#define SU_NORMALIZE_OBSERVATIONS_HELP                                                             \
    "Scale inputs by their running mean and deviation", .known_as = "norm_obs normalize"
#define SU_NORMALIZE_REWARDS_HELP                                                                  \
    "Divide rewards by the running deviation of the discounted return", .known_as = "norm_reward"

// How a rate falls to 0 over the budget, if it does.
typedef enum { SU_CONSTANT, SU_LINEAR, SU_COSINE } su_schedule;
extern const char *const su_schedule_names[];

double su_schedule_factor(su_schedule schedule, double fraction_spent);

// A saved policy comes without its critic, and the advice of a new one would wreck it. So the rate
// of such an actor is multiplied by this, which rises slowly to 1 over `steps`. For any other it
// is 1.
double su_settling_factor(const su_training *training, double steps);

// The run's environments from number `first` on, in float32, each at its first start.
su_envs *su_training_envs(const su_training *training, int first, int count);

// Whose fault it is if the block has met a value that is not finite.
su_divergence su_divergence_in(const su_envs *envs);

static inline su_divergence su_step_checked(su_envs *envs) {
    su_envs_step(envs);
    return su_divergence_in(envs);
}

// Writes the observations, as the policy scales them, to the batch's input.
void su_observe_into(su_batch *batch, const su_envs *envs, const su_policy *policy);

// Sets a lane's controls to a discrete policy's action.
void su_take_action(su_envs *envs, int lane, const su_policy *policy, int action);

// An action is one choice among all outputs, or else a choice or a value for each control.
static inline int su_action_size(const su_policy *policy) {
    return policy->head == SU_HEAD_ARGMAX ? 1 : policy->control_size;
}

// How many of the outputs belong to a choice.
static inline int su_options(const su_policy *policy, int choice) {
    return policy->head == SU_HEAD_ARGMAX ? su_shape_outputs(&policy->shape)
                                          : policy->choices[choice];
}

// Sets the controls that a choice decides to those of one of the outputs.
static inline void su_take_option(su_envs *envs, int lane, const su_policy *policy, int choice,
                                  int output) {
    if (policy->head == SU_HEAD_ARGMAX)
        su_take_action(envs, lane, policy, output);
    else
        ((float *)envs->control)[choice * SU_LANES + lane] = policy->controls[output];
}

// An action drawn from `probability`, whose entries lie `stride` apart, with `unit` in (0, 1).
int su_draw_action(const float *probability, int actions, int stride, float unit);

// One batch a thread. NULL if the arena fails.
su_batch **su_thread_batches(const su_training *training, const su_shape *shape, su_engine engine);
