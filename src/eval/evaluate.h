// Scores a policy: greedy, in float64, on float32 observations, from held-out starts that depend
// on the seed and the episode's number alone.
#pragma once

#include "core/pool.h"
#include "core/series.h"
#include "env/envs.h"
#include "policy/policy.h"

enum { SU_TEST_EPISODES = 100 };

typedef struct {
    uint64_t seed;
    int64_t episodes;
    su_worker *worker; // may be NULL
} su_exam;

// The stream that gives an episode its start and its noise. Training has a third kind of its own.
su_random su_test_start(uint64_t seed, int64_t episode);
su_random su_validation_start(uint64_t seed, int64_t episode);

typedef struct {
    su_evaluation scores;
    su_fault fault; // why an episode failed
    // Those of the task's metrics that are about this very task, under their names in `eval`.
    su_measure metrics[SU_MAX_METRICS];
    const su_task_metric *declared[SU_MAX_METRICS];
    size_t metric_count;
} su_assessment;

// All that follow refuse a policy whose inputs or controls do not fit the task. An episode that
// fails is no error: it makes the scores NaN.

// `each`, [episodes], may be NULL.
bool su_assess(su_assessment *assessment, su_episode_result *each, const su_policy *policy,
               const su_task *task, su_exam exam, su_error *error);

bool su_test_score(double *score, const su_policy *policy, const su_task *task, su_exam exam,
                   su_error *error);

// The same with one setting changed: "task.mass" or "conditions.delay".
bool su_score_variation(double *score, const su_policy *policy, const su_task *task,
                        const char *setting, const char *value, su_exam exam, su_error *error);

// "test_score", and then the task's metrics. Their names last as long as the task. A metric that
// names a task of its own is a benchmark, and always has SU_TEST_EPISODES.
size_t su_measure_count(const su_task *task);
bool su_measure_policy(su_measure *measures, const su_policy *policy, const su_task *task,
                       su_exam exam, su_error *error);
