// Deep Q-learning (Mnih et al., 2015), with double Q-learning (van Hasselt et al., 2016) and
// uncorrected n-step returns (Hessel et al., 2018). It descends the Huber loss with Adam.
#include <string.h>

#include "algos/learn/learning.h"
#include "algos/learn/minibatch.h"
#include "algos/learn/replay.h"
#include "algos/task_policy.h"
#include "core/numeric.h"

typedef struct {
    su_network_settings network;
    int envs, buffer, warmup, batch, train_every, target_every, n_step;
    double lr, gamma, epsilon, epsilon_fraction, max_grad_norm, reward_scale;
    su_schedule lr_schedule;
    bool double_q, scale_inputs;
    int control_levels;
    su_descent optimizer;
    su_engine engine;
} dqn_settings;

static const su_setting settings_table[] = {
    SU_NETWORK_SETTINGS("[64, 64, 64]", "relu"),
    SU_COUNT(dqn_settings, envs, "4", 1, SU_LANES, "Environments stepped side by side"),
    SU_COUNT(dqn_settings, buffer, "50000", 1, 1e8, "Transitions kept for replay"),
    SU_COUNT(dqn_settings, warmup, "1000", 0, 1e9, "Steps before the first update"),
    SU_COUNT(dqn_settings, batch, "64", 1, 1 << 16, "Transitions in an update"),
    SU_COUNT(dqn_settings, train_every, "2", 1, 1e6, "Steps between updates"),
    SU_COUNT(dqn_settings, target_every, "50", 1, 1e9,
             "Updates between copies to the target network"),
    SU_COUNT(dqn_settings, n_step, "2", 1, 1000,
             "Rewards summed before the target network takes over"),
    SU_FLAG(dqn_settings, double_q, "true",
            "Choose the next action with the online network, not the target"),
    SU_REAL(dqn_settings, lr, "0.002", 0, 1e30, "Adam's rate"),
    SU_CHOICE(dqn_settings, lr_schedule, "linear", su_schedule_names,
              "How the rate falls to 0 over the budget"),
    SU_REAL(dqn_settings, gamma, "0.99", 0, 1, "Discount a step"),
    SU_REAL(dqn_settings, epsilon, "0.1", 0, 1, "Final chance of a random action"),
    SU_REAL(dqn_settings, epsilon_fraction, "0.1", 0, 1,
            "Share of the budget over which that chance falls from 1"),
    SU_REAL(dqn_settings, max_grad_norm, "10", 1e-9, 1e30,
            "A longer gradient is scaled down to this"),
    SU_FLAG(dqn_settings, scale_inputs, "false",
            "Scale the inputs by the task's ranges, to about [-1, 1]"),
    SU_REAL(dqn_settings, reward_scale, "0.1", 1e-9, 1e9, "Factor on rewards"),
    SU_CONTROL_LEVELS_SETTING(dqn_settings, "5"),
    SU_DESCENT_SETTING(dqn_settings, "adam"),
    SU_ENGINE_SETTING(dqn_settings),
    {0},
};

typedef struct {
    su_random random;
    int64_t updates;
} dqn_state;

typedef struct {
    const dqn_settings *settings;
    su_training training;
    su_progress *progress;
    dqn_state *state;
    su_policy *policy; // holds the online network
    float *target;
    su_envs *envs;
    su_replay *replay;
    su_batch **batches;
    su_minibatcher *minibatcher;
    su_transition *drawn; // [batch]
} dqn;

static bool accepts(const su_plan *plan, su_error *error) {
    const dqn_settings *settings = plan->settings;
    const su_task *task = plan->task;
    return su_check_floats("buffer", settings->buffer * (2.0 * task->type->observation_size + 3),
                           error) &&
           su_check_discrete_policy(task, &settings->network, settings->control_levels, error);
}

static void *create(const su_training *training) {
    const dqn_settings *settings = training->settings;
    su_arena *arena = training->arena;
    dqn self = {.settings = settings, .training = *training, .progress = training->progress};
    self.policy =
        su_discrete_policy(arena, training->task, &settings->network, settings->control_levels);
    if (!self.policy)
        return NULL;
    const su_shape *shape = &self.policy->shape;
    self.state = SU_STATE(arena, dqn_state, 1);
    self.target = SU_STATE(arena, float, su_shape_parameters(shape));
    self.envs = su_training_envs(training, 0, settings->envs);
    self.replay = su_replay_create(arena, settings->buffer, settings->envs, shape->width[0]);
    self.batches = su_thread_batches(training, shape, settings->engine);
    self.minibatcher = su_minibatcher_create(training, settings->optimizer, &(su_term){shape, 0}, 1,
                                             settings->batch);
    self.drawn = SU_SCRATCH(arena, su_transition, (size_t)settings->batch);
    if (arena->failed)
        return NULL;
    self.state->random = su_random_split_by_name(&training->random, "learner");
    if (settings->scale_inputs)
        su_scale_inputs(self.policy, training->task, 1);
    su_init_orthogonal(self.policy->parameters, shape, &self.state->random, 0.01);
    return su_arena_copy(arena, &self, sizeof self);
}

static int best_action(const su_batch *batch, const float *q, int sample) {
    int best = 0;
    for (int action = 1; action < su_shape_outputs(&batch->shape); action++)
        if (q[action * batch->stride + sample] > q[best * batch->stride + sample])
            best = action;
    return best;
}

// r + γⁿ·Q_target(s′, a′), where either network chooses a′.
static void find_targets(float *targets, const dqn *self, su_batch *batch,
                         const su_transition *drawn, int count) {
    for (int i = 0; i < count; i++)
        su_batch_put(batch, i, drawn[i].after);
    const bool double_q = self->settings->double_q;
    const float *q = su_forward(batch, double_q ? self->policy->parameters : self->target, count);
    int chosen[SU_LONGEST_PASS];
    for (int i = 0; i < count; i++)
        chosen[i] = best_action(batch, q, i);
    if (double_q)
        q = su_forward(batch, self->target, count);
    for (int i = 0; i < count; i++)
        targets[i] = drawn[i].reward + drawn[i].discount * q[chosen[i] * batch->stride + i];
}

static void add_gradient(void *context, float *gradient, int term, int first, int count,
                         int thread) {
    (void)term;
    const dqn *self = context;
    const su_transition *drawn = self->drawn + first;
    su_batch *batch = self->batches[thread];
    float targets[SU_LONGEST_PASS];
    find_targets(targets, self, batch, drawn, count);

    for (int i = 0; i < count; i++)
        su_batch_put(batch, i, drawn[i].before);
    const float *q = su_forward(batch, self->policy->parameters, count);
    float *slope = su_batch_output_gradient(batch);
    memset(slope, 0,
           (size_t)su_shape_outputs(&batch->shape) * (size_t)batch->stride * sizeof *slope);
    for (int i = 0; i < count; i++) {
        const int at = drawn[i].action * batch->stride + i;
        slope[at] = su_clip(q[at] - targets[i], -1, 1) / (float)self->settings->batch;
    }
    su_backward(batch, gradient, self->policy->parameters, count);
}

static void update(dqn *self) {
    const dqn_settings *settings = self->settings;
    if (self->state->updates++ % settings->target_every == 0)
        memcpy(self->target, self->policy->parameters,
               su_shape_parameters(&self->policy->shape) * sizeof(float));
    for (int i = 0; i < settings->batch; i++)
        self->drawn[i] = su_replay_draw(self->replay, &self->state->random, settings->n_step,
                                        (float)settings->gamma);
    const su_loss loss = {add_gradient, self, 1, self->batches[0]->stride};
    const double spent = su_progress_fraction(self->progress);
    const double rate = settings->lr * su_schedule_factor(settings->lr_schedule, spent);
    self->progress->diverged =
        !su_minibatch_step(self->minibatcher, self->policy->parameters, &loss, settings->batch,
                           rate, settings->max_grad_norm);
}

// Puts the scaled observations in the batch, and in the replay as those before (0) or after (1).
static void observe(dqn *self, int side) {
    su_batch *batch = self->batches[0];
    const int size = batch->shape.width[0];
    su_observe_into(batch, self->envs, self->policy);
    for (int env = 0; env < self->envs->count; env++) {
        float *kept = su_replay_observations(self->replay, env) + side * size;
        for (int i = 0; i < size; i++)
            kept[i] = su_batch_input(batch)[i * batch->stride + env];
    }
}

static void explore(dqn *self) {
    const dqn_settings *settings = self->settings;
    su_random *random = &self->state->random;
    su_batch *batch = self->batches[0];
    const double spent = su_progress_fraction(self->progress);
    const double early =
        spent < settings->epsilon_fraction ? 1 - spent / settings->epsilon_fraction : 0;
    const double epsilon = settings->epsilon + (1 - settings->epsilon) * early;
    const float *q = su_forward(batch, self->policy->parameters, self->envs->count);
    for (int env = 0; env < self->envs->count; env++) {
        const int action =
            su_random_uniform(random) < epsilon
                ? (int)su_random_below(random, (uint32_t)su_shape_outputs(&batch->shape))
                : best_action(batch, q, env);
        su_replay_outcome(self->replay, env)->action = action;
        su_take_action(self->envs, env, self->policy, action);
    }
}

static void step(dqn *self) {
    su_envs *envs = self->envs;
    su_before_steps(&self->training, envs->count);
    observe(self, 0);
    explore(self);
    su_envs_step(envs);
    observe(self, 1);
    self->progress->steps += envs->count;
    const uint64_t ended = envs->terminated | envs->truncated;
    for (int env = 0; env < envs->count; env++) {
        su_outcome *outcome = su_replay_outcome(self->replay, env);
        outcome->reward = (float)self->settings->reward_scale * ((const float *)envs->reward)[env];
        self->progress->diverged |= !isfinite(outcome->reward); // replay might never draw it
        outcome->terminated = envs->terminated >> env & 1;
        outcome->ended = ended >> env & 1;
        if (outcome->ended)
            su_progress_record(self->progress, su_envs_score(envs, env), 1);
    }
    su_replay_finish_row(self->replay);
    su_envs_reset(envs, ended);
}

static bool advance(void *learner) {
    dqn *self = learner;
    const dqn_settings *settings = self->settings;
    const su_progress *progress = self->progress;
    if (su_progress_left(progress) < (progress->budget.unit == SU_STEPS ? settings->envs : 1))
        return false;
    if (self->state->updates < (progress->steps - settings->warmup) / settings->train_every)
        update(self);
    else
        step(self);
    return !progress->diverged;
}

static const su_policy *policy(void *learner) {
    return ((dqn *)learner)->policy;
}

const su_algorithm su_dqn = {
    .name = "dqn",
    .summary = "Deep Q-learning, with replay, a target network, double Q and n-step returns",
    .settings = settings_table,
    .settings_size = sizeof(dqn_settings),
    .budget = {SU_STEPS, 100000},
    .accepts = accepts,
    .learner = &(const su_learner){create, advance, policy},
};
