// Scores a policy: greedy, in float64, on float32 observations, from held-out starts that depend
// on the seed and the episode's number alone.
#pragma once

#include "core/pool.h"
#include "store/run_result.h"

enum { SU_TEST_EPISODES = 100 };

// Both refuse a policy whose inputs or controls do not fit the task. `worker` may be NULL.
bool su_evaluate(su_evaluation *evaluation, const su_policy *policy, const su_task *task,
                 uint64_t seed, int64_t episodes, su_worker *worker, su_error *error);

// The first episode that this seed gives in this phase, up to `max_steps`.
bool su_record_trace(su_trace *trace, su_arena *arena, const su_policy *policy, const su_task *task,
                     su_phase phase, uint64_t seed, int max_steps, su_error *error);

// Every metric but train_score, for a policy that `task` trained.
bool su_score_policy(double score[SU_METRIC_COUNT], const su_policy *policy, const su_task *task,
                     uint64_t seed, su_worker *worker, su_error *error);
