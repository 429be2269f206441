// One run of any algorithm without a pack, so that a test can watch it and start it from a policy.
#pragma once

#include "algos/evolve/evolution.h"
#include "eval/evaluate.h"
#include "support/training.h"

typedef struct {
    su_arena arena;
    const su_algorithm *algorithm;
    su_training training;
    void *learner;
    su_evolution *evolution;
    su_evolution_pack *pack;
} bare_run;

static inline su_task *slide_task(const char *settings) {
    su_error error;
    su_task *task = su_task_load_plugin(SLIDE_PLUGIN, &error);
    assert_succeeds(task, error);
    assign(task->settings, task->type->settings, settings);
    return task;
}

// `training` gives the task and, if wanted, the watch and the policy to start from.
static inline void begin_run(bare_run *run, const char *name, const char *settings, int64_t steps,
                             int seed, su_training training) {
    su_error error;
    *run = (bare_run){.algorithm = su_algorithm_find(name, NULL)};
    training.arena = &run->arena;
    training.settings = settings_from(&run->arena, run->algorithm, settings);
    training.random = su_random_seed((uint64_t)seed);
    training.progress = SU_STATE(&run->arena, su_progress, 1);
    training.progress->budget = (su_budget){SU_STEPS, steps};
    const su_plan plan = {.settings = training.settings,
                          .task = training.task,
                          .budget = training.progress->budget,
                          .start_from = training.start_from};
    assert_succeeds(su_algorithm_accepts(run->algorithm, plan, &error), error);
    run->training = training;
    if (run->algorithm->learner) {
        run->learner = run->algorithm->learner->create(&training);
    } else {
        run->evolution = su_evolution_create(run->algorithm, &training);
        run->pack = su_evolution_pack_create(&run->arena, &run->evolution, 1);
    }
    assert_false(run->arena.failed);
}

static inline const su_policy *policy_of(bare_run *run) {
    return run->learner ? run->algorithm->learner->policy(run->learner)
                        : su_evolution_policy(run->evolution);
}

static inline bool advance_run(bare_run *run) {
    return run->learner ? run->algorithm->learner->advance(run->learner)
                        : su_evolution_advance(run->pack);
}

// Ends the run, and returns a policy that stands alone.
static inline su_policy *finish_run(bare_run *run) {
    while (advance_run(run))
        continue;
    assert_false(run->training.progress->diverged);
    su_policy *policy = su_policy_copy(policy_of(run), NULL);
    su_arena_free(&run->arena);
    return policy;
}

static inline su_policy *train(const char *name, const char *settings, int64_t steps, int seed,
                               su_training training) {
    bare_run run;
    begin_run(&run, name, settings, steps, seed, training);
    return finish_run(&run);
}

static inline double score_of(const su_policy *policy, const su_task *task) {
    double score;
    su_error error;
    assert_succeeds(su_test_score(&score, policy, task, (su_exam){.episodes = 100}, &error), error);
    return score;
}

// Destroys the policy.
static inline double last_score_of(su_policy *policy, const su_task *task) {
    const double score = score_of(policy, task);
    su_policy_destroy(policy);
    return score;
}
