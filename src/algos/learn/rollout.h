// On-policy experience: many environments stepped under a stochastic actor, and valued by a critic.
// Blocks of environments are shared among threads.
#pragma once

#include "algos/learn/learning.h"
#include "algos/learn/tally.h"
#include "algos/scaling.h"

typedef struct {
    int envs, rollout;
    double gamma;
    bool normalize_observations, normalize_rewards;
} su_rollout_settings;

static inline int su_rollout_samples(const su_rollout_settings *settings) {
    return settings->envs * settings->rollout;
}

// The two networks. Their parameters do not change during a rollout.
typedef struct {
    su_policy *policy; // the shape, the input scaling and the head; one that squashes is Gaussian
    const float *actor, *critic;
    const float *log_deviation;             // [control_size], of a Gaussian head
    su_batch **actor_batch, **critic_batch; // one a thread
} su_agent;

// A sample is these floats, then its action (an index for each choice, or a value for each
// control), and then its scaled observation. The advantage and the target are the learner's to
// fill.
enum { SU_LOG_PROBABILITY, SU_ADVANTAGE, SU_VALUE_TARGET, SU_ACTION };

typedef struct {
    su_training training;
    const su_rollout_settings *settings;
    const su_agent *agent;
    int observation_at, sample_size; // floats
    float *samples;                  // [envs·steps][sample_size], block after block

    // Of the latest rollout, each [steps][envs].
    int steps;
    float *reward;
    float *value;         // and one more row, for where the rollout stopped
    bool *ended;          // the episode, on this step
    float *final_value;   // where it did: 0, or at a time limit the critic's
    double *score;        // where it did
    double reward_factor; // what normalises the rewards, if they are to be

    struct su_rollout_block *blocks;
    int block_count, block_lanes;
    su_scaling *scaling;
    su_tally *tally;
    bool begins_blind; // nothing is known of the observations before the first rollout
} su_rollout;

// Gives the policy its first scaling, and the weights of any `start_from`. NULL if the arena fails.
su_rollout *su_rollout_create(const su_training *training, const su_rollout_settings *settings,
                              const su_agent *agent);

// Refreshes the input scaling, takes `steps` steps in every environment, and counts them and their
// episodes. Returns the number of samples.
int su_rollout_collect(su_rollout *self, int steps);

// Writes one of each sample's first floats, such as SU_ADVANTAGE, from `values`, [steps][envs].
void su_rollout_fill(const su_rollout *self, int field, const float *values);
