// What the learners share: their environments, their actions and their schedules.
#pragma once

#include "algos/algorithm.h"
#include "env/envs.h"
#include "nn/network.h"

#define SU_ENGINE_SETTING(owner)                                                                   \
    SU_CHOICE(owner, engine, "auto", su_engine_names,                                              \
              "What multiplies the matrices; auto takes the faster")

// How a rate falls to 0 over the budget, if it does.
typedef enum { SU_CONSTANT, SU_LINEAR, SU_COSINE } su_schedule;
extern const char *const su_schedule_names[];

double su_schedule_factor(su_schedule schedule, double fraction_spent);

// The run's environments from number `first` on, in float32, each at its first start.
su_envs *su_training_envs(const su_training *training, int first, int count);

// Steps environments in float32, and says whose fault it is if a control, or else an observation or
// a reward, is not finite.
su_divergence su_step_checked(su_envs *envs);

// Writes the observations, as the policy scales them, to the batch's input.
void su_observe_into(su_batch *batch, const su_envs *envs, const su_policy *policy);

// Sets a lane's controls to a discrete policy's action.
void su_take_action(su_envs *envs, int lane, const su_policy *policy, int action);

// An action drawn from `probability`, whose entries lie `stride` apart, with `unit` in (0, 1).
int su_draw_action(const float *probability, int actions, int stride, float unit);

// One batch a thread. NULL if the arena fails.
su_batch **su_thread_batches(const su_training *training, const su_shape *shape, su_engine engine);
