// What DQN, SAC and TD3 share: they explore, keep their steps for replay, and update on minibatches
// drawn from it. The replay holds the task's own numbers, which are scaled as they are drawn.
#pragma once

#include "algos/learn/learning.h"
#include "algos/learn/minibatch.h"
#include "algos/learn/replay.h"
#include "algos/learn/tally.h"
#include "algos/scaling.h"

// Such a learner's settings struct begins with this.
typedef struct {
    su_network_settings network;
    int envs, buffer, warmup, batch, train_every, n_step, hold;
    double lr, gamma, epsilon, epsilon_fraction, reward_scale;
    su_schedule lr_schedule;
    bool scale_inputs;
    su_engine engine;
} su_off_policy_settings;

// The arguments are defaults.
#define SU_OFF_POLICY_SETTINGS(widths, side_by_side, steps_apart, rewards, schedule, discount,     \
                               share, fraction)                                                    \
    SU_NETWORK_SETTINGS(widths, "relu"),                                                           \
        SU_COUNT(su_off_policy_settings, envs, side_by_side, 1, SU_LANES,                          \
                 "Environments stepped side by side", .known_as = "n_envs num_envs"),              \
        SU_COUNT(su_off_policy_settings, buffer, "100000", 1, 1e8, "Transitions kept for replay",  \
                 .known_as = "buffer_size"),                                                       \
        SU_COUNT(su_off_policy_settings, warmup, "1000", 0, 1e9, "Steps before the first update",  \
                 .known_as = "learning_starts"),                                                   \
        SU_COUNT(su_off_policy_settings, batch, "64", 1, 1 << 16, "Transitions in an update",      \
                 .search = "[32, 64, 128, 256]", .known_as = "batch_size minibatch_size"),         \
        SU_COUNT(su_off_policy_settings, train_every, steps_apart, 1, 1e6,                         \
                 "Steps between updates", .known_as = "train_freq train_frequency"),               \
        SU_COUNT(su_off_policy_settings, n_step, rewards, 1, 1000,                                 \
                 "Rewards summed before the target network takes over", .search = "[1, 2, 3, 5]",  \
                 .known_as = "n_steps"),                                                           \
        SU_REAL(su_off_policy_settings, lr, "0.002", 0, 1e30, "Adam's rate",                       \
                .search = "{log: [1e-4, 1e-2]}", .known_as = "learning_rate"),                     \
        SU_CHOICE(su_off_policy_settings, lr_schedule, schedule, su_schedule_names,                \
                  "How the rate falls to 0 over the budget"),                                      \
        SU_REAL(su_off_policy_settings, gamma, discount, 0, 1, "Discount a step",                  \
                .search = "{uniform: [0.95, 0.998]}", .known_as = "discount"),                     \
        SU_REAL(su_off_policy_settings, epsilon, share, 0, 1,                                      \
                "Final share of the steps that take a random action",                              \
                .known_as = "exploration_final_eps"),                                              \
        SU_REAL(su_off_policy_settings, epsilon_fraction, fraction, 0, 1,                          \
                "Share of the budget over which that share falls from 1",                          \
                .search = "{uniform: [0, 0.5]}", .known_as = "exploration_fraction"),              \
        SU_COUNT(su_off_policy_settings, hold, "100", 1, 1e6,                                      \
                 "Most steps that a random action is held; one in n is held for n or more",        \
                 .earlier = "1"),                                                                  \
        SU_FLAG(su_off_policy_settings, scale_inputs, "true",                                      \
                "Standardise the inputs by their running statistics",                              \
                .known_as = "norm_obs normalize_observations"),                                    \
        SU_REAL(                                                                                   \
            su_off_policy_settings, reward_scale, "0", 0, 1e9,                                     \
            "Factor on rewards; 0 divides them by the running deviation of their discounted sum",  \
            .known_as = "norm_reward normalize_rewards"),                                          \
        SU_ENGINE_SETTING(su_off_policy_settings)

// Rows of a minibatch, with a column for each sample. An action is one index, or a value in
// [−1, 1] for each control.
typedef struct {
    int count, stride;
    float *before, *after;    // [inputs], as the network sees them
    float *action, *taught;   // [action_size]: what was done, and what a saved policy would do
    float *reward, *discount; // [1]: the target is reward + discount·value(after)
    float *value, *loss;      // [1]: the update's own, for the diagnostics
    double reward_factor;
} su_sample;

// Columns of those rows that go through a network together.
typedef struct {
    int first, count, thread;
} su_pass;

typedef struct su_off_policy su_off_policy;

typedef struct {
    // From the network's outputs, whose rows are `stride` apart, to `actions`, [action_size][envs].
    void (*act)(su_off_policy *learner, float *actions, const float *outputs, int stride);
    // On the sample that has been drawn. False if a gradient is not finite.
    bool (*update)(su_off_policy *learner, double rate);
    double return_deviation;    // what measured rewards are scaled to give
    const char *diagnostics[2]; // optional: its own
} su_off_policy_methods;

// A learner's own struct begins with this.
struct su_off_policy {
    su_training training;
    const su_off_policy_settings *settings;
    const su_off_policy_methods *methods;
    su_policy *policy;
    int action_size;
    struct su_off_policy_state {
        su_random exploring, drawing, noise;
        int held[SU_LANES]; // steps left of each environment's random action
    } * state;

    // The network that acts. Its first outputs are the policy's.
    su_shape shape;
    float *parameters;
    su_batch **batches; // one a thread
    su_minibatcher *minibatcher;

    su_envs *envs;
    su_tally *tally;
    su_scaling *scaling;
    su_replay *replay;
    float *actions, *greedy; // [action_size][envs]: those taken, and the network's
    double mean_hold;
    su_sample sample;
    double diagnostics[2]; // the values of its own

    // With a policy to start from: its weights, and how strongly an update is drawn to its actions.
    float *teacher;
    su_batch *teacher_batch;
    float anchor;
};

// What every such learner's `accepts` ends with.
bool su_off_policy_accepts(const su_plan *plan, int action_size, su_error *error);

// `policy` is fresh, or NULL. The network has `outputs`, and orthogonal weights or the saved
// policy's. False if the arena fails.
bool su_off_policy_init(su_off_policy *learner, const su_training *training,
                        const su_off_policy_methods *methods, su_policy *policy, int outputs,
                        su_descent descent);

// For su_learner.
bool su_off_policy_advance(void *learner);
const su_policy *su_off_policy_policy(void *learner);

// Zeroed rows like the sample's. NULL if the arena fails.
float *su_sample_rows(const su_off_policy *learner, int count);

// Copies the pass's columns of `rows`, [count], to the batch's inputs from `first_input` on.
void su_load_inputs(su_batch *batch, int first_input, const su_sample *sample, const float *rows,
                    int count, su_pass pass);

// The outputs for `inputs`, which is the sample's `before` or `after`, in the thread's batch.
const float *su_off_policy_forward(const su_off_policy *learner, const float *parameters,
                                   const float *inputs, su_pass pass);

// One step of `parameters` down a loss, whose gradient `add` sums over the sample pass by pass.
typedef void su_add_gradient(void *context, float *gradient, su_pass pass);
bool su_off_policy_descend(const su_off_policy *learner, su_minibatcher *minibatcher,
                           float *parameters, su_add_gradient *add, void *context, double rate,
                           double max_norm);

// The first of the highest of `count` outputs that lie `stride` apart.
static inline int su_best_action(const float *outputs, int count, int stride) {
    int best = 0;
    float highest = outputs[0];
    for (int action = 1; action < count; action++) {
        const float output = outputs[action * stride];
        best = output > highest ? action : best;
        highest = output > highest ? output : highest;
    }
    return best;
}
