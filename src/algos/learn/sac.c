// Soft actor-critic with an automatic temperature (Haarnoja et al., 2018), arXiv:1812.05905: an
// actor draws a = tanh(μ + σ·z) for normal z, and climbs the lesser of two critics plus α times its
// entropy. α keeps that entropy at a target. The policy that is saved is tanh(μ).
#include "algos/learn/off_policy_critics.h"
#include "algos/task_policy.h"
#include "core/numeric.h"

typedef struct {
    su_off_policy_settings shared;
    double tau, temperature, target_entropy;
} sac_settings;

static const su_setting settings_table[] = {
    SU_OFF_POLICY_SETTINGS("[64, 64]", "1", "1", "3", "linear", "0.99", "0", "0.2"),
    SU_TAU_SETTING(sac_settings),
    SU_REAL(sac_settings, temperature, "0.01", 1e-9, 1e3, "First weight of the entropy (alpha)",
            .known_as = "ent_coef alpha"),
    SU_REAL(sac_settings, target_entropy, "-1", -100, M_LN2,
            "Entropy of each control, on a range of 2, that the temperature keeps",
            .search = "{uniform: [-2, 0.3]}"),
    {0},
};

// Limits of log σ, and its first value after a saved policy.
static const float LEAST_LOG_DEVIATION = -10, MOST_LOG_DEVIATION = 2, RESUMED_LOG_DEVIATION = -2;

// Added to tanh's slope, whose logarithm is taken.
static const float LEAST_SLOPE = 1e-6F;

enum { ENTROPY, TEMPERATURE }; // diagnostics

typedef struct {
    su_off_policy shared; // holds the actor, whose outputs are each μ and then each log σ
    const sac_settings *settings;
    su_critics critics;
    float *log_temperature;
    su_adam *temperature_adam;
    float temperature; // in the present update

    // Rows like the sample's.
    float *normals, *jitter; // [controls]: z, and σ·z
    float *log_probability;  // [1]
} sac;

static float bounded_log_deviation(float output) {
    return su_clip(output, LEAST_LOG_DEVIATION, MOST_LOG_DEVIATION);
}

static void act(su_off_policy *shared, float *actions, const float *outputs, int stride) {
    const float *log_deviations = outputs + shared->action_size * stride;
    for (int d = 0; d < shared->action_size; d++)
        for (int env = 0, at = d * stride; env < shared->envs->count; env++, at++) {
            const float z = (float)su_random_normal(&shared->state->exploring);
            *actions++ = tanhf(outputs[at] + expf(bounded_log_deviation(log_deviations[at])) * z);
        }
}

// Draws a, and finds log π(a|s) = Σ log N(z) − log σ − log(1 − a²). Returns the actor's outputs.
static const float *draw_actions(const sac *self, const float *inputs, su_pass pass) {
    const su_off_policy *shared = &self->shared;
    const float *outputs = su_off_policy_forward(shared, shared->parameters, inputs, pass);
    const int stride = shared->batches[0]->stride, controls = shared->action_size;
    float *restrict log_probability = self->log_probability + pass.first;
    for (int i = 0; i < pass.count; i++)
        log_probability[i] = (float)(-log(2 * M_PI) / 2 * controls);
    for (int d = 0; d < controls; d++) {
        const int at = d * shared->sample.stride + pass.first;
        const float *mean = outputs + d * stride, *spread = mean + controls * stride,
                    *z = self->normals + at;
        float *restrict jitter = self->jitter + at, *restrict action = self->critics.proposed + at;
        float *restrict slope = self->critics.slope + at; // as scratch
        for (int i = 0; i < pass.count; i++) {
            jitter[i] = bounded_log_deviation(spread[i]);
            log_probability[i] -= z[i] * z[i] / 2 + jitter[i];
        }
        su_exp_each(jitter, pass.count);
        for (int i = 0; i < pass.count; i++) {
            jitter[i] *= z[i];
            action[i] = mean[i] + jitter[i];
        }
        su_tanh_each(action, pass.count);
        for (int i = 0; i < pass.count; i++)
            slope[i] = 1 - action[i] * action[i] + LEAST_SLOPE;
        su_log_each(slope, pass.count);
        for (int i = 0; i < pass.count; i++)
            log_probability[i] -= slope[i];
    }
    return outputs;
}

// The next state is worth Q(s′, a′) − α·log π(a′|s′).
static void propose(su_off_policy *shared, su_pass pass) {
    const sac *self = (sac *)shared;
    draw_actions(self, shared->sample.after, pass);
    for (int n = pass.first; n < pass.first + pass.count; n++)
        self->critics.penalty[n] = self->temperature * self->log_probability[n];
}

// Of α·log π(a|s) − Q(s, a), through a.
static void add_actor_gradient(void *context, float *gradient, su_pass pass) {
    const sac *self = context;
    const su_off_policy *shared = &self->shared;
    su_batch *batch = shared->batches[pass.thread];
    const float alpha = self->temperature, per_sample = 1 / (float)shared->sample.count;
    const int spreads_at = shared->action_size * batch->stride;
    const float *spread = draw_actions(self, shared->sample.before, pass) + spreads_at;
    su_critics_judge(&self->critics, shared, pass, 2);
    for (int d = 0; d < shared->action_size; d++, spread += batch->stride) {
        float *by_mean = su_batch_output_gradient(batch) + d * batch->stride,
              *by_spread = by_mean + spreads_at;
        for (int i = 0, at = d * shared->sample.stride + pass.first; i < pass.count; i++, at++) {
            const float a = self->critics.proposed[at], slope = 1 - a * a;
            const float by_sum =
                (self->critics.slope[at] + alpha * 2 * a / (slope + LEAST_SLOPE)) * slope;
            const bool is_free = spread[i] == bounded_log_deviation(spread[i]);
            by_mean[i] = by_sum * per_sample;
            by_spread[i] = su_choose(is_free, (by_sum * self->jitter[at] - alpha) * per_sample, 0);
        }
    }
    su_backward(batch, gradient, shared->parameters, pass.count);
}

// log α descends log α·(entropy − target).
static void adapt_temperature(sac *self, double rate) {
    su_off_policy *shared = &self->shared;
    double entropy = 0;
    for (int n = 0; n < shared->sample.count; n++)
        entropy -= self->log_probability[n];
    entropy /= shared->sample.count;
    const float excess = (float)(entropy - self->settings->target_entropy * shared->action_size);
    su_adam_step(self->temperature_adam, self->log_temperature, &excess, rate);
    // Where no action matters, α would sink until its products were denormal, and never return.
    *self->log_temperature = fmaxf(*self->log_temperature, -21);
    shared->diagnostics[ENTROPY] = entropy;
    shared->diagnostics[TEMPERATURE] = self->temperature;
}

static bool update(su_off_policy *shared, double rate) {
    sac *self = (sac *)shared;
    const su_critics *critics = &self->critics;
    const size_t draws = (size_t)shared->action_size * (size_t)shared->sample.stride;
    self->temperature = expf(*self->log_temperature);
    su_random_fill_normal(&shared->state->noise, self->normals, draws);
    if (!su_critics_learn(critics, shared, propose, rate))
        return false;
    su_random_fill_normal(&shared->state->noise, self->normals, draws);
    if (!su_off_policy_descend(shared, shared->minibatcher, shared->parameters, add_actor_gradient,
                               self, rate, INFINITY))
        return false;
    adapt_temperature(self, rate);
    su_follow(critics->targets, critics->parameters, 2 * critics->size, self->settings->tau);
    return true;
}

static void *create(const su_training *training) {
    static const su_off_policy_methods methods = {
        .act = act,
        .update = update,
        .return_deviation = 1,
        .diagnostics = {[ENTROPY] = "entropy", [TEMPERATURE] = "temperature"}};
    su_arena *arena = training->arena;
    const int controls = training->task->type->control_size;
    sac self = {.settings = training->settings};
    su_policy *policy =
        su_continuous_policy(arena, training->task, training->settings, SU_HEAD_TANH);
    if (!su_off_policy_init(&self.shared, training, &methods, policy, 2 * controls, SU_ADAM) ||
        !su_critics_init(&self.critics, &self.shared))
        return NULL;
    self.log_temperature = SU_STATE(arena, float, 1);
    self.temperature_adam = su_adam_create(arena, 1);
    self.normals = su_sample_rows(&self.shared, controls);
    self.jitter = su_sample_rows(&self.shared, controls);
    self.log_probability = su_sample_rows(&self.shared, 1);
    if (arena->failed)
        return NULL;
    *self.log_temperature = (float)log(self.settings->temperature);
    float *end = self.shared.parameters + su_shape_parameters(&self.shared.shape);
    for (float *bias = end - controls; training->start_from && bias < end; bias++)
        *bias = RESUMED_LOG_DEVIATION;
    return su_arena_copy(arena, &self, sizeof self);
}

const su_algorithm su_sac = {
    .name = "sac",
    .summary = "Soft actor-critic: a random actor that keeps its entropy, two critics and replay",
    .settings = settings_table,
    .settings_size = sizeof(sac_settings),
    .budget = {SU_STEPS, 50000},
    .accepts = su_critics_accept,
    .learner = &(const su_learner){create, su_off_policy_advance, su_off_policy_policy},
};
