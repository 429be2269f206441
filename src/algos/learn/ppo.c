// Proximal policy optimisation with a clipped objective (Schulman et al., 2017). The actor and the
// critic are separate networks under one Adam. Advantages are normalised over the whole rollout,
// so a minibatch of one is sound, and the value loss is not clipped.
#include <string.h>

#include "algos/learn/minibatch.h"
#include "algos/learn/rollout.h"
#include "algos/task_policy.h"
#include "core/numeric.h"

typedef enum { HEAD_AUTO, HEAD_CATEGORICAL, HEAD_GAUSSIAN } head_choice;
static const char *const head_names[] = {"auto", "categorical", "gaussian", NULL};

typedef struct {
    su_network_settings network;
    su_rollout_settings experience;
    int epochs, minibatches;
    double lr, clip, entropy, value_weight, max_grad_norm, initial_std;
    su_schedule lr_schedule, entropy_schedule;
    bool normalize_advantages;
    head_choice head;
    int control_levels;
    su_descent optimizer;
    su_engine engine;
} ppo_settings;

#define EXPERIENCE(kind, field, value, low, high, ...)                                             \
    {                                                                                              \
        .name = #field, .type = (kind), .offset = offsetof(ppo_settings, experience.field),        \
        .initial = (value), .min = (low), .max = (high), .help = __VA_ARGS__                       \
    }

static const su_setting settings_table[] = {
    SU_NETWORK_SETTINGS("[64, 64]", "tanh"),
    EXPERIENCE(SU_SETTING_COUNT, envs, "64", 1, 1 << 16, "Environments stepped side by side"),
    EXPERIENCE(SU_SETTING_COUNT, rollout, "32", 1, 1 << 14,
               "Steps in each environment between updates"),
    SU_COUNT(ppo_settings, epochs, "4", 1, 1000, "Passes over each rollout"),
    SU_COUNT(ppo_settings, minibatches, "8", 1, 1 << 20, "Adam steps in each pass"),
    SU_REAL(ppo_settings, lr, "0.003", 0, 1e30, "Adam's rate"),
    SU_CHOICE(ppo_settings, lr_schedule, "linear", su_schedule_names,
              "How the rate falls to 0 over the budget"),
    EXPERIENCE(SU_SETTING_REAL, gamma, "0.99", 0, 1, "Discount a step"),
    EXPERIENCE(SU_SETTING_REAL, gae_lambda, "0.9", 0, 1,
               "Weight of later TD errors in an advantage"),
    SU_REAL(ppo_settings, clip, "0.2", 0, 1e6,
            "How far a probability ratio may gain from leaving 1"),
    SU_REAL(ppo_settings, entropy, "0.01", 0, 100, "Weight of the entropy bonus"),
    SU_CHOICE(ppo_settings, entropy_schedule, "constant", su_schedule_names,
              "How that weight falls to 0 over the budget"),
    SU_REAL(ppo_settings, value_weight, "0.5", 0, 1000, "Weight of the critic's squared error"),
    SU_REAL(ppo_settings, max_grad_norm, "0.5", 1e-9, 1e30,
            "A longer gradient is scaled down to this"),
    SU_FLAG(ppo_settings, normalize_advantages, "true",
            "Give each rollout's advantages mean 0 and deviation 1"),
    EXPERIENCE(SU_SETTING_FLAG, normalize_observations, "true", 0, 1,
               "Scale inputs by their running mean and deviation"),
    EXPERIENCE(SU_SETTING_FLAG, normalize_rewards, "true", 0, 1,
               "Divide rewards by the running deviation of the discounted return"),
    EXPERIENCE(SU_SETTING_REAL, reward_scale, "1", 1e-9, 1e9, "A further factor on rewards"),
    SU_CHOICE(ppo_settings, head, "auto", head_names,
              "The actor's distribution; auto is categorical on a discrete task"),
    SU_CONTROL_LEVELS_SETTING(ppo_settings, "9"),
    SU_REAL(ppo_settings, initial_std, "1", 1e-6, 100,
            "First deviation of a Gaussian head, whose controls span -1 to 1"),
    SU_DESCENT_SETTING(ppo_settings, "adam"),
    SU_ENGINE_SETTING(ppo_settings),
    {0},
};

enum { ACTOR, CRITIC, TERMS };

// Where the work on the present rollout stands.
typedef struct {
    su_random random;
    int samples, updates, updates_done;
    double fraction_spent; // of the budget, when the rollout began
} ppo_state;

typedef struct {
    const ppo_settings *settings;
    su_progress *progress;
    ppo_state *state;
    float *parameters; // the actor, its log deviations, a gap, the critic
    size_t deviations_at, critic_at;
    su_agent agent;
    su_rollout *rollout;
    su_minibatcher *minibatcher;
    int *order;          // [samples], shuffled for each epoch
    const int *selected; // the minibatch under way, within `order`
    float per_sample, entropy_weight;
    float **softmax; // for each thread, probabilities and then their logarithms
} ppo;

static bool is_categorical(const ppo_settings *settings, const su_task *task) {
    return settings->head == HEAD_AUTO ? task->type->control_levels > 0
                                       : settings->head == HEAD_CATEGORICAL;
}

static bool accepts(const su_plan *plan, su_error *error) {
    const ppo_settings *settings = plan->settings;
    const su_task *task = plan->task;
    const double samples = (double)settings->experience.envs * settings->experience.rollout;
    if (settings->minibatches > samples)
        return su_fail_setting(error, "minibatches",
                               "%d is more than the %.0f samples of envs times rollout",
                               settings->minibatches, samples);
    if (plan->budget.unit == SU_STEPS && plan->budget.amount < settings->experience.envs)
        return su_fail_setting(error, "budget",
                               "%d steps would train nothing, as each of the %d envs needs one",
                               (int)plan->budget.amount, settings->experience.envs);
    const int sample_size = SU_ACTION + task->type->control_size + task->type->observation_size;
    return su_check_floats("envs", samples * sample_size, error) &&
           (!is_categorical(settings, task) ||
            su_check_discrete_policy(task, &settings->network, settings->control_levels, error));
}

static void create_networks(ppo *self, const su_training *training) {
    const ppo_settings *settings = self->settings;
    const su_policy *policy = self->agent.policy;
    const su_shape critic_shape = su_task_shape(training->task, &settings->network, 1);
    self->deviations_at = su_shape_parameters(&policy->shape);
    const size_t actor_end = self->deviations_at + (size_t)policy->control_size;
    self->critic_at = SU_ROUND_UP(actor_end, SU_GRADIENT_GAP) + SU_GRADIENT_GAP;
    const size_t size = self->critic_at + su_shape_parameters(&critic_shape);
    const int samples = su_rollout_samples(&settings->experience);
    self->parameters = SU_STATE(training->arena, float, size);
    const su_term terms[] = {
        [ACTOR] = {&policy->shape, 0}, [CRITIC] = {&critic_shape, self->critic_at}};
    self->minibatcher = su_minibatcher_create(training, settings->optimizer, terms, TERMS,
                                              SU_DIVIDE_UP(samples, settings->minibatches));
    const su_engine engine = su_engine_for(&policy->shape, settings->engine);
    self->agent.actor_batch = su_thread_batches(training, &policy->shape, engine);
    self->agent.critic_batch = su_thread_batches(training, &critic_shape, engine);
    if (training->arena->failed)
        return;
    su_random random = su_random_split_by_name(&training->random, "weights");
    su_init_orthogonal(self->parameters, &policy->shape, &random, 0.01);
    su_init_orthogonal(self->parameters + self->critic_at, &critic_shape, &random, 1);
    for (size_t i = self->deviations_at; i < actor_end; i++)
        self->parameters[i] = (float)log(settings->initial_std);
    self->agent.actor = self->parameters;
    self->agent.log_deviation = self->parameters + self->deviations_at;
    self->agent.critic = self->parameters + self->critic_at;
}

static void *create(const su_training *training) {
    const ppo_settings *settings = training->settings;
    su_arena *arena = training->arena;
    su_policy *policy =
        is_categorical(settings, training->task)
            ? su_discrete_policy(arena, training->task, &settings->network,
                                 settings->control_levels)
            : su_continuous_policy(arena, training->task, &settings->network, SU_HEAD_CLIP);
    ppo *self = SU_SCRATCH(arena, ppo, 1);
    if (arena->failed)
        return NULL;
    *self = (ppo){.settings = settings, .progress = training->progress, .agent.policy = policy};
    self->state = SU_STATE(arena, ppo_state, 1);
    self->order = SU_STATE(arena, int, (size_t)su_rollout_samples(&settings->experience));
    const int threads = su_worker_threads(training->worker);
    self->softmax = SU_SCRATCH(arena, float *, (size_t)threads);
    for (int i = 0; self->softmax && i < threads; i++)
        self->softmax[i] = SU_SCRATCH(
            arena, float, (size_t)su_shape_outputs(&policy->shape) * 2 * SU_LONGEST_PASS);
    create_networks(self, training);
    if (arena->failed)
        return NULL;
    self->state->random = su_random_split_by_name(&training->random, "shuffles");
    self->rollout = su_rollout_create(training, &settings->experience, &self->agent);
    return self->rollout ? self : NULL;
}

// Some samples of a minibatch, after their forward pass through one network.
typedef struct {
    const float *sample[SU_LONGEST_PASS];
    int count, stride;
    const float *output;
    float *output_gradient;
} pass;

// Replaces each new log-probability by the loss's gradient with respect to it. The loss is
// −min(ratio·A, clip(ratio)·A), which is flat once the ratio has gained all that it may.
static void differentiate_objective(float *values, const ppo *self, const pass *p) {
    const float clip = (float)self->settings->clip;
    float advantage[SU_LONGEST_PASS];
    for (int i = 0; i < p->count; i++) {
        values[i] -= p->sample[i][SU_LOG_PROBABILITY];
        advantage[i] = p->sample[i][SU_ADVANTAGE];
    }
    su_exp_each(values, p->count);
    for (int i = 0; i < p->count; i++) {
        const float gain = copysignf(1, advantage[i]) * (values[i] - 1);
        values[i] *= -advantage[i] * self->per_sample * (float)(gain <= clip);
    }
}

static void differentiate_categorical(const ppo *self, const pass *p, int thread) {
    const int actions = su_shape_outputs(&self->agent.policy->shape), stride = p->stride;
    float *probability = self->softmax[thread], *log_probability = probability + actions * stride;
    su_softmax(probability, log_probability, p->output, actions, stride, p->count);
    float slope[SU_LONGEST_PASS] = {0}, entropy[SU_LONGEST_PASS] = {0};
    for (int i = 0; i < p->count; i++)
        slope[i] = log_probability[(int)p->sample[i][SU_ACTION] * stride + i];
    differentiate_objective(slope, self, p);

    for (int row = 0; row < actions * stride; row += stride)
        for (int i = 0; i < p->count; i++)
            entropy[i] -= probability[row + i] * log_probability[row + i];
    const float bonus = self->entropy_weight * self->per_sample;
    for (int row = 0; row < actions * stride; row += stride)
        for (int i = 0; i < p->count; i++)
            p->output_gradient[row + i] =
                probability[row + i] * (bonus * (log_probability[row + i] + entropy[i]) - slope[i]);
    for (int i = 0; i < p->count; i++)
        p->output_gradient[(int)p->sample[i][SU_ACTION] * stride + i] += slope[i];
}

// A Gaussian's entropy is its log deviation, and a constant.
static void differentiate_gaussian(const ppo *self, const pass *p, float *gradient) {
    const int dimensions = self->agent.policy->control_size;
    float slope[SU_LONGEST_PASS] = {0}, precision[SU_MAX_CONTROLS];
    for (int d = 0; d < dimensions; d++) {
        const float log_deviation = self->agent.log_deviation[d];
        float *z = p->output_gradient + d * p->stride;
        precision[d] = expf(-log_deviation);
        for (int i = 0; i < p->count; i++) {
            z[i] = (p->sample[i][SU_ACTION + d] - p->output[d * p->stride + i]) * precision[d];
            slope[i] -= z[i] * z[i] / 2 + log_deviation;
        }
    }
    differentiate_objective(slope, self, p);
    for (int d = 0; d < dimensions; d++) {
        float *z = p->output_gradient + d * p->stride;
        float sum = -self->entropy_weight * self->per_sample * (float)p->count;
        for (int i = 0; i < p->count; i++) {
            sum += slope[i] * (z[i] * z[i] - 1);
            z[i] *= slope[i] * precision[d];
        }
        gradient[self->deviations_at + (size_t)d] += sum;
    }
}

static void differentiate_value(const ppo *self, const pass *p) {
    const float weight = 2 * (float)self->settings->value_weight * self->per_sample;
    for (int i = 0; i < p->count; i++)
        p->output_gradient[i] = weight * (p->output[i] - p->sample[i][SU_VALUE_TARGET]);
}

static void add_gradient(void *context, float *gradient, int term, int first, int count,
                         int thread) {
    const ppo *self = context;
    const su_rollout *rollout = self->rollout;
    su_batch *batch = (term == ACTOR ? self->agent.actor_batch : self->agent.critic_batch)[thread];
    const size_t at = term == ACTOR ? 0 : self->critic_at;
    pass p;
    p.count = count;
    p.stride = batch->stride;
    p.output_gradient = su_batch_output_gradient(batch);
    for (int i = 0; i < count; i++) {
        p.sample[i] =
            rollout->samples + (size_t)self->selected[first + i] * (size_t)rollout->sample_size;
        su_batch_put(batch, i, p.sample[i] + rollout->observation_at);
    }
    p.output = su_forward(batch, self->parameters + at, count);
    if (term == CRITIC)
        differentiate_value(self, &p);
    else if (self->agent.policy->head == SU_HEAD_ARGMAX)
        differentiate_categorical(self, &p, thread);
    else
        differentiate_gaussian(self, &p, gradient);
    su_backward(batch, gradient + at, self->parameters + at, count);
}

static void normalize_advantages(const su_rollout *rollout, int samples) {
    float *first = rollout->samples + SU_ADVANTAGE,
          *end = first + (size_t)samples * (size_t)rollout->sample_size;
    double sum = 0, squares = 0;
    for (const float *advantage = first; advantage < end; advantage += rollout->sample_size) {
        sum += *advantage;
        squares += (double)*advantage * *advantage;
    }
    const double variance = fmax(squares / samples - (sum / samples) * (sum / samples), 0);
    const float mean = (float)(sum / samples), scale = (float)(1 / sqrt(variance + 1e-8));
    for (float *advantage = first; advantage < end; advantage += rollout->sample_size)
        *advantage = (*advantage - mean) * scale;
}

// A budget in steps shortens the last rollout; one in episodes is met by whole rollouts.
static bool collect(ppo *self) {
    const ppo_settings *settings = self->settings;
    const int64_t left = su_progress_left(self->progress);
    int64_t steps = left > 0 ? settings->experience.rollout : 0;
    if (self->progress->budget.unit == SU_STEPS)
        steps = SU_MIN(steps, left / settings->experience.envs);
    if (steps <= 0)
        return false;
    su_before_steps(&self->rollout->training, steps * settings->experience.envs);
    ppo_state *state = self->state;
    state->fraction_spent = su_progress_fraction(self->progress);
    state->samples = su_rollout_collect(self->rollout, (int)steps);
    state->updates = settings->epochs * SU_MIN(settings->minibatches, state->samples);
    state->updates_done = 0;
    if (settings->normalize_advantages && state->samples > 1)
        normalize_advantages(self->rollout, state->samples);
    return !self->progress->diverged;
}

static void shuffle(int *order, int count, su_random *random) {
    for (int i = 0; i < count; i++) {
        const uint32_t place = su_random_below(random, (uint32_t)i + 1);
        order[i] = order[place];
        order[place] = i;
    }
}

static bool update(ppo *self) {
    const ppo_settings *settings = self->settings;
    ppo_state *state = self->state;
    const int64_t minibatches = state->updates / settings->epochs;
    const int64_t index = state->updates_done++ % minibatches;
    if (index == 0)
        shuffle(self->order, state->samples, &state->random);
    const int first = (int)(index * state->samples / minibatches);
    const int count = (int)((index + 1) * state->samples / minibatches) - first;
    self->selected = self->order + first;
    self->per_sample = 1 / (float)count;
    self->entropy_weight =
        (float)(settings->entropy *
                su_schedule_factor(settings->entropy_schedule, state->fraction_spent));

    const su_loss loss = {add_gradient, self, TERMS, self->agent.actor_batch[0]->stride};
    const double rate =
        settings->lr * su_schedule_factor(settings->lr_schedule, state->fraction_spent);
    if (!su_minibatch_step(self->minibatcher, self->parameters, &loss, count, rate,
                           settings->max_grad_norm))
        su_progress_diverge(self->progress, SU_NETWORK_DIVERGED);
    self->progress->updates++;
    return !self->progress->diverged;
}

static bool advance(void *learner) {
    ppo *self = learner;
    return self->state->updates_done < self->state->updates ? update(self) : collect(self);
}

static const su_policy *policy(void *learner) {
    ppo *self = learner;
    memcpy(self->agent.policy->parameters, self->parameters, self->deviations_at * sizeof(float));
    return self->agent.policy;
}

const su_algorithm su_ppo = {
    .name = "ppo",
    .summary = "Proximal policy optimisation, with GAE over many environments",
    .revision = 1,
    .settings = settings_table,
    .settings_size = sizeof(ppo_settings),
    .budget = {SU_STEPS, 1000000},
    .accepts = accepts,
    .learner = &(const su_learner){create, advance, policy},
};
