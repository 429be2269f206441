// Proximal policy optimisation with a clipped objective (Schulman et al., 2017). The actor and the
// critic are separate networks under one Adam. Advantages are normalised over the whole rollout,
// so a minibatch of one is sound, and the value loss is not clipped.
#include <string.h>

#include "algos/learn/ppo_settings.h"
#include "algos/task_policy.h"
#include "core/numeric.h"

enum { ACTOR, CRITIC, TERMS };

// The first three are of a rollout's last epoch, and the others of the critic that valued it.
enum { ENTROPY, KL, CLIP_FRACTION, VALUE_LOSS, EXPLAINED_VARIANCE, DIAGNOSTICS };
static const char *const diagnostic_names[] = {
    "entropy", "kl", "clip_fraction", "value_loss", "explained_variance", NULL};

enum { SETTLING_ROLLOUTS = 48 }; // see su_settling_factor

// Where the work on the present rollout stands.
typedef struct {
    su_random random;
    int samples, updates, updates_done;
    double fraction_spent; // of the budget, when the rollout began
    double diagnostics[DIAGNOSTICS];
} ppo_state;

typedef struct {
    const su_ppo_settings *settings;
    su_progress *progress;
    ppo_state *state;
    float *parameters; // the actor, its log deviations, a gap, the critic
    size_t deviations_at, critic_at;
    su_agent agent;
    su_rollout *rollout;
    float *advantage, *target; // [steps][envs]
    su_minibatcher *minibatcher;
    int *order;          // [samples], shuffled for each epoch
    const int *selected; // the minibatch under way, within `order`
    float per_sample, entropy_weight;
    float **softmax;           // for each thread, probabilities and then their logarithms
    float (*sums)[VALUE_LOSS]; // of the actor's diagnostics, for each pass of a minibatch
    bool is_watched;           // whether those are wanted
} ppo;

// A saved actor may be too small a model for its new critic: evolution's have one layer, or none.
static su_shape shape_of_critic(const su_training *training, const su_network_settings *actor) {
    static const su_network_settings ample = {{2, {64, 64}}, SU_TANH};
    return su_task_shape(training->task,
                         training->start_from && actor->hidden.count < 2 ? &ample : actor, 1);
}

static void create_networks(ppo *self, const su_training *training) {
    const su_ppo_settings *settings = self->settings;
    const su_policy *policy = self->agent.policy;
    const su_shape critic_shape = shape_of_critic(training, &settings->network);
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
        self->parameters[i] = (float)log(settings->initial_std / (training->start_from ? 3 : 1));
    self->agent.actor = self->parameters;
    self->agent.log_deviation = self->parameters + self->deviations_at;
    self->agent.critic = self->parameters + self->critic_at;
}

static void *create(const su_training *training) {
    const su_ppo_settings *settings = training->settings;
    su_arena *arena = training->arena;
    su_policy *policy = su_task_policy(arena, training->task, &settings->network,
                                       su_ppo_head(training->task, settings, training->start_from),
                                       settings->control_levels);
    const size_t samples = (size_t)su_rollout_samples(&settings->experience);
    ppo *self = SU_SCRATCH(arena, ppo, 1);
    if (arena->failed)
        return NULL;
    *self = (ppo){.settings = settings, .progress = training->progress, .agent.policy = policy};
    self->state = SU_STATE(arena, ppo_state, 1);
    self->order = SU_STATE(arena, int, samples);
    self->advantage = SU_SCRATCH(arena, float, samples);
    self->target = SU_SCRATCH(arena, float, samples);
    self->sums = su_arena_scratch(arena, SU_DIVIDE_UP(samples, SU_LANES), sizeof *self->sums);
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
    if (training->start_from)
        memcpy(self->parameters, policy->parameters, self->deviations_at * sizeof(float));
    su_progress_declare(self->progress, diagnostic_names);
    return self->rollout ? self : NULL;
}

// Generalised advantage estimation (Schulman et al., 2016): A = δ + γλ·A′, where
// δ = r + γV(s′) − V(s), and nothing is taken from the next episode. The critic's target is V + A.
static void estimate_advantages(const ppo *self) {
    const su_rollout *r = self->rollout;
    const int envs = r->settings->envs, samples = self->state->samples;
    const float gamma = (float)r->settings->gamma, lambda = (float)self->settings->gae_lambda;
    const float reward_factor = (float)(self->settings->reward_scale * r->reward_factor);
    for (int i = samples - 1; i >= 0; i--) {
        const float next_value = r->ended[i] ? r->final_value[i] : r->value[i + envs];
        const float later = r->ended[i] || i + envs >= samples ? 0 : self->advantage[i + envs];
        const float delta = reward_factor * r->reward[i] + gamma * next_value - r->value[i];
        self->advantage[i] = delta + gamma * lambda * later;
        self->target[i] = self->advantage[i] + r->value[i];
    }
}

static double variance_of(double *mean, const float *values, int count) {
    double sum = 0, squares = 0;
    for (int i = 0; i < count; i++) {
        sum += values[i];
        squares += (double)values[i] * values[i];
    }
    *mean = sum / count;
    return fmax(squares / count - *mean * *mean, 0);
}

static void complete_samples(const ppo *self) {
    const int samples = self->state->samples;
    estimate_advantages(self);
    double mean, mean_target, *diagnostics = self->state->diagnostics;
    const double variance = variance_of(&mean, self->advantage, samples);
    memset(diagnostics, 0, sizeof self->state->diagnostics);
    diagnostics[VALUE_LOSS] = variance + mean * mean;
    diagnostics[EXPLAINED_VARIANCE] =
        1 - variance / variance_of(&mean_target, self->target, samples);
    const float shift = (float)mean, scale = (float)(1 / sqrt(variance + 1e-8));
    for (int i = 0; self->settings->normalize_advantages && samples > 1 && i < samples; i++)
        self->advantage[i] = (self->advantage[i] - shift) * scale;
    su_rollout_fill(self->rollout, SU_ADVANTAGE, self->advantage);
    su_rollout_fill(self->rollout, SU_VALUE_TARGET, self->target);
}

// Some samples of a minibatch, after their forward pass through one network.
typedef struct {
    const float *sample[SU_LONGEST_PASS];
    int count, stride;
    const float *output;
    float *output_gradient;
    float *sums; // of the actor's diagnostics, or NULL
} pass;

static void clear(float values[SU_LONGEST_PASS], const pass *p) {
    for (int i = 0; i < p->count; i += SU_LANES)
        memset(values + i, 0, SU_LANES * sizeof *values);
}

// Replaces each new log-probability by the loss's gradient with respect to it. The loss is
// −min(ratio·A, clip(ratio)·A), which is flat once the ratio has gained all that it may.
static void differentiate_objective(float *values, const ppo *self, const pass *p) {
    const float clip = (float)self->settings->clip;
    float advantage[SU_LONGEST_PASS], log_ratio[SU_LONGEST_PASS];
    for (int i = 0; i < p->count; i++) {
        values[i] = log_ratio[i] = values[i] - p->sample[i][SU_LOG_PROBABILITY];
        advantage[i] = p->sample[i][SU_ADVANTAGE];
    }
    su_exp_each(values, p->count);
    if (p->sums) {
        float kl = 0, clipped = 0;
        for (int i = 0; i < p->count; i++) {
            kl += values[i] - 1 - log_ratio[i];
            clipped += (float)(fabsf(values[i] - 1) > clip);
        }
        p->sums[KL] += kl;
        p->sums[CLIP_FRACTION] += clipped;
    }
    for (int i = 0; i < p->count; i++) {
        const float gain = copysignf(1, advantage[i]) * (values[i] - 1);
        values[i] *= -advantage[i] * self->per_sample * (float)(gain <= clip);
    }
}

// Each choice has a softmax of its own, and their log-probabilities and entropies add up.
static void differentiate_categorical(const ppo *self, const pass *p, int thread) {
    const su_policy *policy = self->agent.policy;
    const int choices = su_action_size(policy), stride = p->stride;
    float *probability = self->softmax[thread];
    float *log_probability = probability + su_shape_outputs(&policy->shape) * stride;
    float slope[SU_LONGEST_PASS], entropy[SU_LONGEST_PASS];
    clear(slope, p);
    for (int c = 0, first = 0; c < choices; first += su_options(policy, c++) * stride) {
        su_softmax(probability + first, log_probability + first, p->output + first,
                   su_options(policy, c), stride, p->count);
        for (int i = 0; i < p->count; i++)
            slope[i] += log_probability[first + (int)p->sample[i][SU_ACTION + c] * stride + i];
    }
    differentiate_objective(slope, self, p);

    const float bonus = self->entropy_weight * self->per_sample;
    for (int c = 0, first = 0; c < choices; first += su_options(policy, c++) * stride) {
        const int end = first + su_options(policy, c) * stride;
        clear(entropy, p);
        for (int row = first; row < end; row += stride)
            for (int i = 0; i < p->count; i++)
                entropy[i] -= probability[row + i] * log_probability[row + i];
        for (int row = first; row < end; row += stride)
            for (int i = 0; i < p->count; i++)
                p->output_gradient[row + i] =
                    probability[row + i] *
                    (bonus * (log_probability[row + i] + entropy[i]) - slope[i]);
        for (int i = 0; i < p->count; i++)
            p->output_gradient[first + (int)p->sample[i][SU_ACTION + c] * stride + i] += slope[i];
        for (int i = 0; p->sums && i < p->count; i++)
            p->sums[ENTROPY] += entropy[i];
    }
}

// A Gaussian's entropy is its log deviation, and a constant.
static void differentiate_gaussian(const ppo *self, const pass *p, float *gradient) {
    const int dimensions = self->agent.policy->control_size;
    float slope[SU_LONGEST_PASS], precision[SU_MAX_CONTROLS];
    clear(slope, p);
    for (int d = 0; d < dimensions; d++) {
        const float log_deviation = self->agent.log_deviation[d];
        float *z = p->output_gradient + d * p->stride;
        precision[d] = expf(-log_deviation);
        for (int i = 0; i < p->count; i++) {
            z[i] = (p->sample[i][SU_ACTION + d] - p->output[d * p->stride + i]) * precision[d];
            slope[i] -= z[i] * z[i] / 2 + log_deviation;
        }
        if (p->sums)
            p->sums[ENTROPY] += (float)p->count * (log_deviation + (float)log(2 * M_PI * M_E) / 2);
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
    p.sums = self->is_watched ? self->sums[first / SU_LANES] : NULL;
    for (int i = 0; i < count; i++)
        p.sample[i] =
            rollout->samples + (size_t)self->selected[first + i] * (size_t)rollout->sample_size;
    su_batch_gather(batch, p.sample, rollout->observation_at, count);
    p.output = su_forward(batch, self->parameters + at, count);
    if (term == CRITIC)
        differentiate_value(self, &p);
    else if (!su_head_squashes(self->agent.policy->head))
        differentiate_categorical(self, &p, thread);
    else
        differentiate_gaussian(self, &p, gradient);
    su_backward(batch, gradient + at, self->parameters + at, count);
}

// A budget in steps shortens the last rollout; one in episodes is met by whole rollouts.
static bool collect(ppo *self) {
    const su_ppo_settings *settings = self->settings;
    const int64_t left = su_progress_left(self->progress);
    int64_t steps = left > 0 ? settings->experience.rollout : 0;
    if (self->progress->budget.unit == SU_STEPS)
        steps = SU_MIN(steps, left / settings->experience.envs);
    if (steps <= 0)
        return false;
    ppo_state *state = self->state;
    state->fraction_spent = su_progress_fraction(self->progress);
    state->samples = su_rollout_collect(self->rollout, (int)steps);
    state->updates = settings->epochs * SU_MIN(settings->minibatches, state->samples);
    state->updates_done = 0;
    complete_samples(self);
    return !self->progress->diverged;
}

static void shuffle(int *order, int count, su_random *random) {
    for (int i = 0; i < count; i++) {
        const uint32_t place = su_random_below(random, (uint32_t)i + 1);
        order[i] = order[place];
        order[place] = i;
    }
}

static void log_diagnostics(const ppo *self, int count) {
    ppo_state *state = self->state;
    for (int i = 0; i < SU_DIVIDE_UP(count, SU_LANES); i++)
        for (int k = 0; k < VALUE_LOSS; k++) {
            state->diagnostics[k] += (double)self->sums[i][k] / state->samples;
            self->sums[i][k] = 0;
        }
    if (state->updates_done == state->updates)
        su_progress_log(self->progress, state->diagnostics);
}

// Takes back a part of the actor's step. The policy still has the weights from before it.
static void settle(const ppo *self) {
    const su_rollout *rollout = self->rollout;
    const float kept = (float)su_settling_factor(
        &rollout->training, (double)SETTLING_ROLLOUTS * su_rollout_samples(rollout->settings));
    float *before = self->agent.policy->parameters;
    for (size_t i = 0; kept < 1 && i < self->deviations_at; i++)
        self->parameters[i] = before[i] += kept * (self->parameters[i] - before[i]);
}

static bool update(ppo *self) {
    const su_ppo_settings *settings = self->settings;
    ppo_state *state = self->state;
    const int64_t minibatches = state->updates / settings->epochs;
    const int64_t index = state->updates_done++ % minibatches;
    if (index == 0)
        shuffle(self->order, state->samples, &state->random);
    const int first = (int)(index * state->samples / minibatches);
    const int count = (int)((index + 1) * state->samples / minibatches) - first;
    self->selected = self->order + first;
    self->is_watched = state->updates_done > state->updates - minibatches;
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
    settle(self);
    self->progress->updates++;
    if (self->is_watched)
        log_diagnostics(self, count);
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
    .settings = su_ppo_settings_table,
    .settings_size = sizeof(su_ppo_settings),
    .budget = {SU_STEPS, 1000000},
    .accepts = su_ppo_accepts,
    .learner = &(const su_learner){create, advance, policy},
};
