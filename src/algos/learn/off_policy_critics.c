#include "algos/learn/off_policy_critics.h"

#include <string.h>

#include "algos/task_policy.h"
#include "core/numeric.h"

// Whatever the actor's activation: units that saturate would hide the slopes that it needs.
static su_shape critic_shape(const su_task *task, const su_network_settings *network) {
    return su_shape_make(task->type->observation_size + task->type->control_size, &network->hidden,
                         1, SU_RELU);
}

bool su_critics_accept(const su_plan *plan, su_error *error) {
    const su_shape shape = critic_shape(plan->task, plan->settings);
    if (shape.depth == 1)
        return su_fail_setting(
            error, "hidden",
            "a critic needs a hidden layer, or its best action would be the same in every state");
    su_error cause;
    if (!su_shape_check(&shape, &cause))
        return su_fail_setting(error, "hidden", "in a critic, which also sees the controls, %s",
                               cause.message);
    return su_check_head(plan, SU_HEAD_TANH, 0, error) &&
           su_off_policy_accepts(plan, plan->task->type->control_size, error);
}

bool su_critics_init(su_critics *critics, const su_off_policy *learner) {
    const su_training *training = &learner->training;
    critics->shape = critic_shape(training->task, training->settings);
    critics->size = SU_ROUND_UP(su_shape_parameters(&critics->shape), SU_GRADIENT_GAP);
    critics->parameters = SU_STATE(training->arena, float, 2 * critics->size);
    critics->targets = SU_STATE(training->arena, float, 2 * critics->size);
    for (int k = 0; k < 2; k++) // on the actor's engine, so that a pass fits both
        critics->batches[k] =
            su_thread_batches(training, &critics->shape, learner->batches[0]->engine);
    const su_term terms[] = {{&critics->shape, 0}, {&critics->shape, critics->size}};
    critics->minibatcher =
        su_minibatcher_create(training, SU_ADAM, terms, 2, learner->sample.count);
    critics->proposed = su_sample_rows(learner, learner->action_size);
    critics->penalty = su_sample_rows(learner, 1);
    critics->slope = su_sample_rows(learner, learner->action_size);
    if (training->arena->failed)
        return false;
    su_random random = su_random_split_by_name(&training->random, "critics");
    for (size_t k = 0; k < 2; k++)
        su_init_orthogonal(critics->parameters + k * critics->size, &critics->shape, &random, 0.01);
    memcpy(critics->targets, critics->parameters, 2 * critics->size * sizeof(float));
    return true;
}

// Critic k's values, from `both`: the parameters or the targets.
static const float *evaluate(const su_critics *critics, const float *both, int k,
                             const su_off_policy *learner, const float *inputs,
                             const float *actions, su_pass pass) {
    su_batch *batch = critics->batches[k][pass.thread];
    su_load_inputs(batch, 0, &learner->sample, inputs, learner->shape.width[0], pass);
    su_load_inputs(batch, learner->shape.width[0], &learner->sample, actions, learner->action_size,
                   pass);
    return su_forward(batch, both + (size_t)k * critics->size, pass.count);
}

typedef struct {
    const su_critics *critics;
    su_off_policy *learner;
    su_propose *propose;
} lesson;

static void find_targets(float *targets, const lesson *l, su_pass pass) {
    const su_critics *critics = l->critics;
    const su_sample *sample = &l->learner->sample;
    l->propose(l->learner, pass);
    const float *next[2];
    for (int k = 0; k < 2; k++)
        next[k] = evaluate(critics, critics->targets, k, l->learner, sample->after,
                           critics->proposed, pass);
    for (int i = 0, n = pass.first; i < pass.count; i++, n++)
        targets[i] = sample->reward[n] +
                     sample->discount[n] * (SU_MIN(next[0][i], next[1][i]) - critics->penalty[n]);
}

static void add_gradient(void *context, float *gradient, su_pass pass) {
    const lesson *l = context;
    const su_critics *critics = l->critics;
    const su_sample *sample = &l->learner->sample;
    const float per_sample = 1 / (float)sample->count;
    float targets[SU_LONGEST_PASS];
    find_targets(targets, l, pass);
    for (int k = 0; k < 2; k++) {
        su_batch *batch = critics->batches[k][pass.thread];
        const float *q = evaluate(critics, critics->parameters, k, l->learner, sample->before,
                                  sample->action, pass);
        float *slope = su_batch_output_gradient(batch);
        for (int i = 0; i < pass.count; i++)
            slope[i] = (q[i] - targets[i]) * per_sample;
        for (int i = 0; k == 0 && i < pass.count; i++) {
            sample->value[pass.first + i] = q[i];
            sample->loss[pass.first + i] = (q[i] - targets[i]) * (q[i] - targets[i]) / 2;
        }
        const size_t at = (size_t)k * critics->size;
        su_backward(batch, gradient + at, critics->parameters + at, pass.count);
    }
}

bool su_critics_learn(const su_critics *critics, su_off_policy *learner, su_propose *propose,
                      double rate) {
    return su_off_policy_descend(learner, critics->minibatcher, critics->parameters, add_gradient,
                                 &(lesson){critics, learner, propose}, rate, INFINITY);
}

void su_critics_judge(const su_critics *critics, const su_off_policy *learner, su_pass pass,
                      int consulted) {
    const su_sample *sample = &learner->sample;
    const float *q[2];
    for (int k = 0; k < consulted; k++)
        q[k] = evaluate(critics, critics->parameters, k, learner, sample->before, critics->proposed,
                        pass);
    for (int d = 0; d < learner->action_size; d++)
        for (int i = 0, at = d * sample->stride + pass.first; i < pass.count; i++, at++)
            critics->slope[at] = 2 * learner->anchor * (critics->proposed[at] - sample->taught[at]);
    for (int k = 0; k < consulted; k++) {
        su_batch *batch = critics->batches[k][pass.thread];
        for (int i = 0; i < pass.count; i++)
            su_batch_output_gradient(batch)[i] = (q[consulted - 1][i] < q[0][i]) == k ? -1 : 0;
        const float *by_input = su_backward_to_inputs(
            batch, critics->parameters + (size_t)k * critics->size, pass.count);
        for (int d = 0; d < learner->action_size; d++)
            for (int i = 0; i < pass.count; i++)
                critics->slope[d * sample->stride + pass.first + i] +=
                    by_input[(learner->shape.width[0] + d) * batch->stride + i];
    }
}

void su_follow(float *target, const float *parameters, size_t size, double share) {
    for (size_t i = 0; i < size; i++)
        target[i] += (float)share * (parameters[i] - target[i]);
}
