#include "algos/learn/learning.h"

#include <math.h>

const char *const su_schedule_names[] = {"constant", "linear", "cosine", NULL};

double su_schedule_factor(su_schedule schedule, double fraction_spent) {
    if (schedule == SU_COSINE)
        return (1 + cos(M_PI * fraction_spent)) / 2;
    return schedule == SU_LINEAR ? 1 - fraction_spent : 1;
}

double su_settling_factor(const su_training *training, double steps) {
    const double share = training->start_from ? (double)training->progress->steps / steps : 1;
    return share < 1 ? share * share : 1;
}

su_envs *su_training_envs(const su_training *training, int first, int count) {
    su_envs *envs = su_envs_create(training->arena, training->task, SU_FLOAT32, SU_TRAINING, count);
    if (!envs)
        return NULL;
    envs->worker = training->worker;
    const su_random starts = su_random_split_by_name(&training->random, "starts");
    for (int lane = 0; lane < count; lane++)
        envs->random[lane] = su_random_split(&starts, (uint64_t)first + (uint64_t)lane);
    su_envs_reset(envs, su_first_lanes(count));
    return envs;
}

su_divergence su_divergence_in(const su_envs *envs) {
    const su_fault fault = envs->health->fault;
    if (fault == SU_SOUND)
        return su_envs_failed(envs) ? SU_TASK_DIVERGED : SU_NOT_DIVERGED;
    return fault == SU_BAD_CONTROL ? SU_NETWORK_DIVERGED : SU_TASK_DIVERGED;
}

void su_observe_into(su_batch *batch, const su_envs *envs, const su_policy *policy) {
    const float *observation = envs->observation;
    float *input = su_batch_input(batch);
    for (int i = 0; i < policy->shape.width[0];
         i++, observation += SU_LANES, input += batch->stride) {
        const float shift = policy->obs_shift[i], scale = policy->obs_scale[i];
        for (int lane = 0; lane < envs->count; lane++)
            input[lane] = (observation[lane] - shift) * scale;
    }
}

void su_take_action(su_envs *envs, int lane, const su_policy *policy, int action) {
    float *control = envs->control;
    for (int i = 0; i < policy->control_size; i++)
        control[i * SU_LANES + lane] = policy->controls[action * policy->control_size + i];
}

int su_draw_action(const float *probability, int actions, int stride, float unit) {
    int action = 0;
    float below = 0;
    for (int i = 0; i < actions - 1; i++) {
        below += probability[i * stride];
        action += unit > below;
    }
    return action;
}

su_batch **su_thread_batches(const su_training *training, const su_shape *shape, su_engine engine) {
    const int threads = su_worker_threads(training->worker);
    su_batch **batches = SU_SCRATCH(training->arena, su_batch *, (size_t)threads);
    for (int i = 0; batches && i < threads; i++)
        batches[i] = su_batch_create(training->arena, shape, engine);
    return training->arena->failed ? NULL : batches;
}
