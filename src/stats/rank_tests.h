// Wilcoxon's two tests, two-sided. An exact p is twice the smaller tail of the permutation
// distribution, ties included. Past the limits it comes from the normal approximation, corrected
// for ties and continuity. Functions that return bool fail only if memory runs out.
#pragma once

#include "stats/statistics.h"

enum {
    SU_EXACT_RANK_SUM = 2500,   // the product of the two samples' sizes: 50 a side
    SU_EXACT_SIGNED_RANK = 200, // pairs that differ
};

static const double SU_SIGNIFICANCE = 0.05;

typedef struct {
    double p;
    double statistic;   // Mann and Whitney's U of `a`, or the sum of the ranks where `a` is higher
    double improvement; // how often `a` is higher than `b`, ties counting half
    bool favours_a;     // the statistic is above its expected value
    bool exact;
    double untied; // the share of the statistic's variance that ties leave
    double weight; // in its family; 1 unless the caller changes it
    double picks;  // if it was picked by its outcome, from how many tests; otherwise 0
    double p_holm; // see su_holm
} su_test;

// Van Elteren's test: `a[i]` against `b[i]` in each stratum, with their U summed. For a single
// stratum it is the rank-sum test, and only then exact. No sample is empty; -INFINITY ranks last.
bool su_stratified_rank_sum(su_test *test, const su_sample *a, const su_sample *b, size_t strata);

// Pairs of finite values. Equal pairs are dropped, and rounding error breaks no tie.
bool su_signed_rank(su_test *test, const double *a, const double *b, size_t count);

// Fills p_holm for a family of tests that lie `stride` bytes apart. They share the level by weight.
bool su_holm(su_test *first, size_t count, size_t stride);

// After Holm's correction: 1 if `a` beat `b`, -1 if it lost, and 0 if the data cannot tell.
int su_winner(const su_test *test);

// The rank-sum test's p where one sample lies wholly above the other.
double su_least_p(size_t a_count, size_t b_count);

// The runs a side that give the rank-sum test 80% power at this level, if the improvement and the
// ties that `test` saw are true. INFINITY for an improvement of one half.
double su_runs_needed(const su_test *test, double level);
