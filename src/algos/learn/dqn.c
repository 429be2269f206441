// Deep Q-learning (Mnih et al., 2015), with double Q-learning (van Hasselt et al., 2016) and
// uncorrected n-step returns (Hessel et al., 2018). It descends the Huber loss with Adam.
#include <string.h>

#include "algos/learn/off_policy.h"
#include "algos/task_policy.h"
#include "core/numeric.h"

typedef struct {
    su_off_policy_settings shared;
    int target_every;
    bool double_q;
    double max_grad_norm;
    int control_levels;
    su_descent optimizer;
} dqn_settings;

static const su_setting settings_table[] = {
    SU_OFF_POLICY_SETTINGS("[64, 64, 64]", "4", "2", "2", "cosine", "0.985", "0.03", "0.3"),
    SU_COUNT(dqn_settings, target_every, "100", 1, 1e9,
             "Updates between copies to the target network", .search = "[25, 100, 400]",
             .known_as = "target_update_interval"),
    SU_FLAG(dqn_settings, double_q, "true",
            "Choose the next action with the online network, not the target"),
    SU_REAL(dqn_settings, max_grad_norm, "10", 1e-9, 1e30,
            "A longer gradient is scaled down to this"),
    SU_CONTROL_LEVELS_SETTING(dqn_settings, "5"),
    SU_DESCENT_SETTING(dqn_settings, "adam"),
    {0},
};

// Large values keep the gaps between actions above the jitter of Adam's steps, and put a rare fall
// on the straight part of Huber's loss.
static const double RETURN_DEVIATION = 6;

// The lead in value that a saved policy's action is drawn to keep.
static const float MARGIN = 0.2F;

typedef struct {
    su_off_policy shared; // holds the online network
    const dqn_settings *settings;
    float *target;
} dqn;

static bool accepts(const su_plan *plan, su_error *error) {
    const dqn_settings *s = plan->settings;
    return su_check_head(plan, SU_HEAD_ARGMAX, s->control_levels, error) &&
           su_off_policy_accepts(plan, 1, error);
}

static void act(su_off_policy *learner, float *actions, const float *q, int stride) {
    for (int env = 0; env < learner->envs->count; env++)
        actions[env] = (float)su_best_action(q + env, su_shape_outputs(&learner->shape), stride);
}

// r + γⁿ·Q_target(s′, a′), where either network chooses a′.
static void find_targets(float *targets, const dqn *self, su_pass pass) {
    const su_off_policy *shared = &self->shared;
    const su_sample *sample = &shared->sample;
    su_batch *batch = shared->batches[pass.thread];
    const bool double_q = self->settings->double_q;
    const float *q = su_off_policy_forward(shared, double_q ? shared->parameters : self->target,
                                           sample->after, pass);
    int chosen[SU_LONGEST_PASS];
    for (int i = 0; i < pass.count; i++)
        chosen[i] = su_best_action(q + i, su_shape_outputs(&shared->shape), batch->stride);
    if (double_q)
        q = su_forward(batch, self->target, pass.count);
    for (int i = 0, n = pass.first; i < pass.count; i++, n++)
        targets[i] = sample->reward[n] + sample->discount[n] * q[chosen[i] * batch->stride + i];
}

// Of max(0, Q(s, a) + margin − Q(s, taught)), for the highest other action a.
static void add_anchor(float *slope, const float *q, const su_batch *batch, int taught,
                       float weight) {
    int rival = taught;
    float highest = q[taught * batch->stride] - MARGIN;
    for (int action = 0; action < su_shape_outputs(&batch->shape); action++)
        if (action != taught && q[action * batch->stride] > highest) {
            rival = action;
            highest = q[action * batch->stride];
        }
    if (rival != taught) {
        slope[rival * batch->stride] += weight;
        slope[taught * batch->stride] -= weight;
    }
}

static void add_gradient(void *context, float *gradient, su_pass pass) {
    const dqn *self = context;
    const su_off_policy *shared = &self->shared;
    const su_sample *sample = &shared->sample;
    su_batch *batch = shared->batches[pass.thread];
    float targets[SU_LONGEST_PASS];
    find_targets(targets, self, pass);

    const float *q = su_off_policy_forward(shared, shared->parameters, sample->before, pass);
    const float per_sample = 1 / (float)sample->count;
    float *slope = su_batch_output_gradient(batch);
    memset(slope, 0,
           (size_t)su_shape_outputs(&batch->shape) * (size_t)batch->stride * sizeof *slope);
    for (int i = 0, n = pass.first; i < pass.count; i++, n++) {
        const int at = (int)sample->action[n] * batch->stride + i;
        const float error = q[at] - targets[i], bounded = su_clip(error, -1, 1);
        slope[at] = bounded * per_sample;
        sample->value[n] = q[at];
        sample->loss[n] = bounded * (error - bounded / 2);
        if (shared->anchor > 0)
            add_anchor(slope + i, q + i, batch, (int)sample->taught[n],
                       shared->anchor * per_sample);
    }
    su_backward(batch, gradient, shared->parameters, pass.count);
}

static bool update(su_off_policy *shared, double rate) {
    dqn *self = (dqn *)shared;
    if (shared->training.progress->updates % self->settings->target_every == 0)
        memcpy(self->target, shared->parameters,
               su_shape_parameters(&shared->shape) * sizeof(float));
    return su_off_policy_descend(shared, shared->minibatcher, shared->parameters, add_gradient,
                                 self, rate, self->settings->max_grad_norm);
}

static void *create(const su_training *training) {
    static const su_off_policy_methods methods = {
        .act = act, .update = update, .return_deviation = RETURN_DEVIATION};
    const dqn_settings *s = training->settings;
    su_arena *arena = training->arena;
    dqn self = {.settings = s};
    su_policy *policy = su_task_policy(arena, training->task, &s->shared.network, SU_HEAD_ARGMAX,
                                       s->control_levels);
    if (!policy || !su_off_policy_init(&self.shared, training, &methods, policy,
                                       su_shape_outputs(&policy->shape), s->optimizer))
        return NULL;
    self.target = SU_STATE(arena, float, su_shape_parameters(&policy->shape));
    return arena->failed ? NULL : su_arena_copy(arena, &self, sizeof self);
}

const su_algorithm su_dqn = {
    .name = "dqn",
    .summary = "Deep Q-learning, with replay, a target network, double Q and n-step returns",
    .revision = 1,
    .settings = settings_table,
    .settings_size = sizeof(dqn_settings),
    .budget = {SU_STEPS, 100000},
    .accepts = accepts,
    .learner = &(const su_learner){create, su_off_policy_advance, su_off_policy_policy},
};
