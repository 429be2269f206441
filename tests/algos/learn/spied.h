// A learner on the spy's task, with its networks in view.
#pragma once

#include <dlfcn.h>

#include "algos/learn/spy.h"
#include "algos/task_policy.h"
#include "nn/network.h"
#include "support/plain.h"
#include "support/training.h"

static inline spy_log *log_of(const su_task *task) {
    return dlsym(task->library, "spy_record");
}

// With an empty log.
static inline su_task *spy_task(const char *settings) {
    su_error error;
    su_task *task = su_task_load_plugin(SPY_PLUGIN, &error);
    assert_succeeds(task, error);
    assign(task->settings, task->type->settings, settings);
    log_of(task)->count = 0;
    return task;
}

// It all lives in the task's arena. `before` and `after` are of the training.
typedef struct {
    su_task *task;
    const spy_log *log;
    const su_policy *policy;
    const su_progress *progress;
    su_shape critic;
    size_t actor_size, critic_size;
    float *actor_before, *critic_before, *critic_after; // DQN has no critic
} spied_run;

// Repeats the learner's draws.
static inline void draw_critic(spied_run *run, const char *algorithm, const su_random *random) {
    float *actor = SU_SCRATCH(&run->task->arena, float, run->actor_size);
    run->critic_before = SU_SCRATCH(&run->task->arena, float, run->critic_size);
    if (strcmp(algorithm, "ppo") == 0) {
        su_random weights = su_random_split_by_name(random, "weights");
        su_init_orthogonal(actor, &run->policy->shape, &weights, 0.01);
        su_init_orthogonal(run->critic_before, &run->critic, &weights, 1);
    } else {
        su_random weights = su_random_split_by_name(random, "learner");
        su_init_uniform(actor, &run->policy->shape, &weights);
        su_init_uniform(run->critic_before, &run->critic, &weights);
    }
    if (actor[0] != run->actor_before[0]) { // then they are Pan's
        su_random weights = su_random_split_by_name(random, "learner");
        su_init_normal(actor, &run->policy->shape, &weights, 0.1, 0.1);
        su_init_normal(run->critic_before, &run->critic, &weights, 0.1, 0.1);
    }
    assert_memory_equal(actor, run->actor_before, run->actor_size * sizeof *actor);
}

// No interface shows a critic, so its first weights are looked up in a checkpoint.
static inline spied_run spy_on(const char *algorithm, const char *settings, const char *task,
                               int64_t steps) {
    spied_run run = {.task = spy_task(task)};
    su_arena *arena = &run.task->arena;
    const su_experiment experiment = experiment_on(run.task, algorithm, settings);
    const su_learner *learner = experiment.algorithm->learner;
    const su_training training = {.arena = arena,
                                  .settings = experiment.settings,
                                  .task = run.task,
                                  .random = su_random_seed(0),
                                  .progress = SU_SCRATCH(arena, su_progress, 1)};
    training.progress->budget = (su_budget){SU_STEPS, steps};
    void *self = learner->create(&training);
    run.progress = training.progress;
    run.log = log_of(run.task);
    run.policy = learner->policy(self);
    run.critic = su_task_shape(run.task, experiment.settings, 1);
    run.actor_size = su_shape_parameters(&run.policy->shape);
    run.critic_size = su_shape_parameters(&run.critic);
    run.actor_before = su_arena_copy(arena, run.policy->parameters, run.actor_size * sizeof(float));

    const size_t size = su_arena_state_size(arena), critic_bytes = run.critic_size * sizeof(float);
    char *checkpoint = SU_SCRATCH(arena, char, size);
    const char *critic = NULL;
    if (strcmp(algorithm, "dqn") != 0) {
        draw_critic(&run, algorithm, &training.random);
        su_arena_save(arena, checkpoint);
        critic = memmem(checkpoint, size, run.critic_before, critic_bytes);
        assert_non_null(critic);
    }
    while (learner->advance(self))
        continue;
    assert_false(training.progress->diverged);
    su_arena_save(arena, checkpoint);
    run.critic_after = critic ? su_arena_copy(arena, critic, critic_bytes) : NULL;
    run.policy = learner->policy(self);
    return run;
}

// Episodes must have ended in every way: at the goal, at the limit, and at both at once.
static inline void assert_all_endings(const spy_log *log) {
    int endings[2][2] = {0};
    for (const spy_step *step = log->steps; step < log->steps + log->count; step++)
        endings[step->terminated][step->step == 2]++;
    assert_true(endings[1][0] && endings[0][1] && endings[1][1]);
}

// Of the logits of a policy with two levels a control, in place. Returns log π of the step's
// action.
static inline double spied_log_probability(double *entropy, double *logits, const su_policy *policy,
                                           const double *control) {
    const int first = control[0] > 0, second = control[1] > 0;
    const bool is_grid = policy->head == SU_HEAD_ARGMAX;
    plain_log_softmax(logits, is_grid ? 4 : 2);
    if (!is_grid)
        plain_log_softmax(logits + 2, 2);
    *entropy = 0;
    for (int i = 0; i < 4; i++)
        *entropy -= exp(logits[i]) * logits[i];
    return is_grid ? logits[first + 2 * second] : logits[first] + logits[2 + second];
}

// The last point of one of the run's diagnostics.
static inline double last_logged(const spied_run *run, const char *name) {
    su_curve curves[SU_MAX_DIAGNOSTICS];
    const size_t count = su_progress_diagnostics(curves, &run->task->arena, run->progress);
    const su_curve curve = su_curve_find(curves, count, name);
    assert_true(curve.count > 0);
    assert_int_equal(curve.points[curve.count - 1].steps, run->progress->steps);
    return curve.points[curve.count - 1].score;
}
