// Twin delayed deep deterministic policy gradient (Fujimoto, van Hoof and Meger, 2018),
// arXiv:1802.09477: a deterministic actor climbs the first of two critics, less often than they
// learn, and their targets are smoothed by noise on the next action.
#include <string.h>

#include "algos/learn/off_policy_critics.h"
#include "algos/task_policy.h"
#include "core/numeric.h"

typedef struct {
    su_off_policy_settings shared;
    double tau, noise, target_noise, target_noise_clip;
    int policy_delay;
} td3_settings;

static const su_setting settings_table[] = {
    SU_OFF_POLICY_SETTINGS("[64, 64]", "1", "1", "3", "linear", "0.99", "0", "0.2"),
    SU_TAU_SETTING(td3_settings),
    SU_COUNT(td3_settings, policy_delay, "2", 1, 1e6,
             "Updates of the critics for each of the actor and the targets",
             .known_as = "policy_frequency"),
    SU_REAL(td3_settings, noise, "0.2", 0, 10,
            "Deviation of the noise on a control in training, in halves of its range",
            .search = "{uniform: [0.05, 0.5]}",
            .known_as = "action_noise noise_std exploration_noise"),
    SU_REAL(td3_settings, target_noise, "0.2", 0, 10,
            "The same for the next action in a critic's target",
            .known_as = "target_policy_noise policy_noise"),
    SU_REAL(td3_settings, target_noise_clip, "0.5", 0, 10, "Largest size of that noise",
            .known_as = "noise_clip"),
    {0},
};

typedef struct {
    su_off_policy shared; // holds the actor
    const td3_settings *settings;
    su_critics critics;
    float *target_actor;
    float *normals; // [controls], like the sample's rows
} td3;

static void act(su_off_policy *shared, float *actions, const float *outputs, int stride) {
    const td3 *self = (td3 *)shared;
    for (int d = 0; d < shared->action_size; d++)
        for (int env = 0; env < shared->envs->count; env++) {
            const double noise =
                self->settings->noise * su_random_normal(&shared->state->exploring);
            *actions++ = su_clip(tanhf(outputs[d * stride + env]) + (float)noise, -1, 1);
        }
}

// a = tanh(actor(s))
static void run_actor(const td3 *self, const float *parameters, const float *inputs, su_pass pass) {
    const su_off_policy *shared = &self->shared;
    const float *outputs = su_off_policy_forward(shared, parameters, inputs, pass);
    for (int d = 0; d < shared->action_size; d++) {
        float *action = self->critics.proposed + d * shared->sample.stride + pass.first;
        memcpy(action, outputs + d * shared->batches[0]->stride,
               (size_t)pass.count * sizeof *action);
        su_tanh_each(action, pass.count);
    }
}

// a′ = clip(target_actor(s′) + clip(noise))
static void propose(su_off_policy *shared, su_pass pass) {
    const td3 *self = (td3 *)shared;
    const float deviation = (float)self->settings->target_noise,
                limit = (float)self->settings->target_noise_clip;
    float *action = self->critics.proposed;
    run_actor(self, self->target_actor, shared->sample.after, pass);
    for (int d = 0; d < shared->action_size; d++)
        for (int i = 0, at = d * shared->sample.stride + pass.first; i < pass.count; i++, at++)
            action[at] =
                su_clip(action[at] + su_clip(deviation * self->normals[at], -limit, limit), -1, 1);
}

// Of −Q₁(s, a).
static void add_actor_gradient(void *context, float *gradient, su_pass pass) {
    const td3 *self = context;
    const su_off_policy *shared = &self->shared;
    const float *action = self->critics.proposed, per_sample = 1 / (float)shared->sample.count;
    su_batch *batch = shared->batches[pass.thread];
    run_actor(self, shared->parameters, shared->sample.before, pass);
    su_critics_judge(&self->critics, shared, pass, 1);
    for (int d = 0; d < shared->action_size; d++) {
        float *slope = su_batch_output_gradient(batch) + d * batch->stride;
        for (int i = 0, at = d * shared->sample.stride + pass.first; i < pass.count; i++, at++)
            slope[i] = self->critics.slope[at] * (1 - action[at] * action[at]) * per_sample;
    }
    su_backward(batch, gradient, shared->parameters, pass.count);
}

static bool update(su_off_policy *shared, double rate) {
    td3 *self = (td3 *)shared;
    const su_critics *critics = &self->critics;
    su_random_fill_normal(&shared->state->noise, self->normals,
                          (size_t)shared->action_size * (size_t)shared->sample.stride);
    if (!su_critics_learn(critics, shared, propose, rate))
        return false;
    if ((shared->training.progress->updates + 1) % self->settings->policy_delay != 0)
        return true;
    if (!su_off_policy_descend(shared, shared->minibatcher, shared->parameters, add_actor_gradient,
                               self, rate, INFINITY))
        return false;
    su_follow(self->target_actor, shared->parameters, su_shape_parameters(&shared->shape),
              self->settings->tau);
    su_follow(critics->targets, critics->parameters, 2 * critics->size, self->settings->tau);
    return true;
}

static void *create(const su_training *training) {
    static const su_off_policy_methods methods = {
        .act = act, .update = update, .return_deviation = 1};
    su_arena *arena = training->arena;
    const int controls = training->task->type->control_size;
    td3 self = {.settings = training->settings};
    su_policy *policy =
        su_continuous_policy(arena, training->task, training->settings, SU_HEAD_TANH);
    if (!su_off_policy_init(&self.shared, training, &methods, policy, controls, SU_ADAM) ||
        !su_critics_init(&self.critics, &self.shared))
        return NULL;
    const size_t size = su_shape_parameters(&self.shared.shape);
    self.target_actor = SU_STATE(arena, float, size);
    self.normals = su_sample_rows(&self.shared, controls);
    if (arena->failed)
        return NULL;
    memcpy(self.target_actor, self.shared.parameters, size * sizeof(float));
    return su_arena_copy(arena, &self, sizeof self);
}

const su_algorithm su_td3 = {
    .name = "td3",
    .summary = "Twin delayed DDPG: a deterministic actor, two critics and replay",
    .settings = settings_table,
    .settings_size = sizeof(td3_settings),
    .budget = {SU_STEPS, 50000},
    .accepts = su_critics_accept,
    .learner = &(const su_learner){create, su_off_policy_advance, su_off_policy_policy},
};
