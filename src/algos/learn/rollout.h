// On-policy experience: many environments stepped under a stochastic actor, valued by a critic,
// and turned into advantages. Blocks of environments are shared among threads.
#pragma once

#include "algos/learn/learning.h"
#include "algos/learn/tally.h"
#include "algos/scaling.h"

typedef struct {
    int envs, rollout;
    double gamma, gae_lambda;
    bool normalize_observations, normalize_rewards;
    double reward_scale;
} su_rollout_settings;

static inline int su_rollout_samples(const su_rollout_settings *settings) {
    return settings->envs * settings->rollout;
}

// The two networks. Their parameters do not change during a rollout.
typedef struct {
    su_policy *policy; // the shape, the input scaling and the head; argmax means categorical
    const float *actor, *critic;
    const float *log_deviation;             // [control_size], of a Gaussian head
    su_batch **actor_batch, **critic_batch; // one a thread
} su_agent;

// A sample is these floats, then its action (an index, or one value a control dimension), and
// then its scaled observation.
enum { SU_LOG_PROBABILITY, SU_ADVANTAGE, SU_VALUE_TARGET, SU_ACTION };

typedef struct {
    su_training training;
    const su_rollout_settings *settings;
    const su_agent *agent;
    int observation_at, sample_size; // floats
    float *samples;                  // [envs·steps][sample_size]
    int steps;                       // of the rollout under way

    struct su_rollout_block *blocks;
    int block_count;
    su_scaling *scaling;
    su_tally *tally;
    float reward_factor;
} su_rollout;

// Sets the policy's first input scaling. NULL if the arena fails.
su_rollout *su_rollout_create(const su_training *training, const su_rollout_settings *settings,
                              const su_agent *agent);

// Refreshes the input scaling, takes `steps` steps in every environment, and counts them and their
// episodes. Returns the number of samples.
int su_rollout_collect(su_rollout *self, int steps);
