// A method's scores over several tasks, after Agarwal et al. (2021). Each task is a sample of
// normalised scores, finite and not empty, and weighs the same however many runs it has.
#pragma once

#include <stdint.h>

#include "core/arena.h"
#include "stats/statistics.h"

typedef struct {
    double value;
    su_interval interval; // 95%, unless it is a range
} su_estimate;

// The interquartile mean of all runs, with a bootstrap that is stratified by task. With too few
// runs for that, the range is from each task's worst run to each task's best.
enum { SU_RESAMPLES = 2000, SU_LEAST_RUNS_A_TASK = 3 };
su_estimate su_aggregate_iqm(su_arena *arena, const su_sample *tasks, size_t count, int resamples,
                             uint64_t seed);

// The share of runs that score more than `level`: one point of a performance profile.
su_estimate su_share_above(const su_sample *tasks, size_t count, double level);

// How often a run of `a` outscores a run of `b` on the same task, ties counting half. `p` is
// two-sided, against one half, and is below 0.05 just when the interval leaves that out.
su_estimate su_improvement(double *p, const su_sample *a, const su_sample *b, size_t count);
