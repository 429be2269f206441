// The statistics against SciPy, against counting by brute force, and on inputs that have tripped
// up other software.
#include <stdlib.h>

#include "core/random.h"
#include "stats/rank_tests.h"
#include "stats/statistics.h"
#include "support/check.h"

typedef struct {
    const double *values;
    size_t count;
} sample;
#define SAMPLE(...)                                                                                \
    { (const double[]){__VA_ARGS__}, sizeof((double[]){__VA_ARGS__}) / sizeof(double) }
#define OF(...) ((sample)SAMPLE(__VA_ARGS__))

typedef struct {
    sample a, b;
    double p, statistic, improvement;
    bool exact;
} recorded_test;

typedef struct {
    sample sorted;
    double mean, median, sd, iqm, first_quartile, ninth_decile;
    double low, high; // of the interval
} recorded_summary;

typedef struct {
    double probability, z;
} recorded_quantile;

#include "stats/recorded.h"

static su_test rank_sum(sample a, sample b) {
    su_test test;
    assert_true(su_stratified_rank_sum(&test, &(su_sample){a.values, a.count},
                                       &(su_sample){b.values, b.count}, 1));
    return test;
}

static su_test signed_rank(sample a, sample b) {
    su_test test;
    assert_int_equal(a.count, b.count);
    assert_true(su_signed_rank(&test, a.values, b.values, a.count));
    return test;
}

static su_test signed_rank_of(sample differences) {
    static const double zeros[64];
    assert_true(differences.count <= SU_COUNT_OF(zeros));
    return signed_rank(differences, (sample){zeros, differences.count});
}

static void check_recorded(su_test (*run)(sample, sample), const recorded_test *expected) {
    const su_test test = run(expected->a, expected->b), swapped = run(expected->b, expected->a);
    assert_int_equal(test.exact, expected->exact);
    assert_near(test.p / expected->p, 1, 1e-10);
    assert_near(test.statistic, expected->statistic, 0);
    assert_near(test.improvement, expected->improvement, 1e-15);
    assert_near(swapped.p / expected->p, 1, 1e-10);
    assert_near(swapped.improvement, 1 - expected->improvement, 1e-15);
    if (test.p < SU_SIGNIFICANCE) {
        assert_int_equal(test.favours_a, expected->improvement > 0.5);
        assert_int_equal(swapped.favours_a, !test.favours_a);
    }
}

static void rank_sums_match_scipy(void **state) {
    (void)state;
    for (size_t i = 0; i < SU_COUNT_OF(rank_sums); i++)
        check_recorded(rank_sum, &rank_sums[i]);
}

static void signed_ranks_match_scipy(void **state) {
    (void)state;
    for (size_t i = 0; i < SU_COUNT_OF(signed_ranks); i++)
        check_recorded(signed_rank, &signed_ranks[i]);
}

// Mann and Whitney's U of the values whose bits are set, against the others.
static double wins_of(unsigned chosen, const double *values, int count) {
    double wins = 0;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            if ((chosen >> i & 1) && !(chosen >> j & 1))
                wins += (values[i] > values[j]) + (values[i] == values[j]) / 2.0;
    return wins;
}

static void rank_sums_match_every_permutation(void **state) {
    (void)state;
    su_random random = su_random_seed(1);
    for (int trial = 0; trial < 180; trial++) {
        const int m = 1 + trial % 6, n = 1 + trial / 6 % 5, levels = 2 + trial / 30 * 2;
        float draws[11];
        double values[11];
        su_random_fill_uniform(&random, draws, 11, 0, (float)levels);
        for (int i = 0; i < m + n; i++)
            values[i] = draws[i] < 0.5f ? -INFINITY : floorf(draws[i]);
        su_sort(values, m);
        su_sort(values + m, n);
        const double seen = wins_of((1u << m) - 1, values, m + n);
        double at_most = 0, at_least = 0, all = 0;
        for (unsigned chosen = 0; chosen < 1u << (m + n); chosen++)
            if (__builtin_popcount(chosen) == m) {
                const double wins = wins_of(chosen, values, m + n);
                at_most += wins <= seen, at_least += wins >= seen, all++;
            }
        const su_test test = rank_sum((sample){values, m}, (sample){values + m, n});
        assert_near(test.statistic, seen, 0);
        assert_near(test.p, fmin(1, 2 * fmin(at_most, at_least) / all), 1e-14);
    }
}

static void small_and_tied_samples_get_exact_rank_sums(void **state) {
    (void)state;
    assert_near(rank_sum(OF(1, 2, 3), OF(4, 5, 6)).p, 0.1, 1e-15);
    const sample failures = OF(-500, -500, -500, -500, -500);
    assert_near(rank_sum(failures, failures).p, 1, 0);
    assert_near(rank_sum(failures, failures).improvement, 0.5, 0);

    static const double many[300];
    const sample too_many_to_count = {many, SU_COUNT_OF(many)};
    assert_near(rank_sum(too_many_to_count, too_many_to_count).p, 1, 0);
}

static void signed_ranks_keep_ties_and_drop_zeros(void **state) {
    (void)state;
    su_test test = signed_rank_of(OF(1, -1, 2, 3, 4, 5));
    assert_near(test.statistic, 19.5, 0);
    assert_near(test.p, 6.0 / 64, 1e-15);

    double differences[60];
    for (int i = 0; i < 60; i++)
        differences[i] = i + 1;
    assert_near(signed_rank_of((sample){differences, 60}).p / 1.73e-18, 1, 0.005);

    for (int i = 0; i < 42; i++)
        differences[i] = i < 6 ? 1 : i < 12 ? -1 : 0;
    assert_near(signed_rank_of((sample){differences, 42}).p, 1, 0);
    assert_near(signed_rank_of(OF(0, 0, 0)).p, 1, 0);
}

static void rounding_breaks_no_tie(void **state) {
    (void)state;
    // The ranks are 2, 2, 2 and 4, and each pair's shows when it alone is positive.
    const double higher[] = {-80.1, -75.2, -90.7, -70.2}, lower[] = {-80.2, -75.3, -90.8, -70.4};
    for (int positive = 0; positive < 4; positive++) {
        double a[4], b[4];
        for (int i = 0; i < 4; i++) {
            a[i] = i == positive ? higher[i] : lower[i];
            b[i] = i == positive ? lower[i] : higher[i];
        }
        assert_near(signed_rank((sample){a, 4}, (sample){b, 4}).statistic, positive < 3 ? 2 : 4, 0);
    }
    assert_near(signed_rank(OF(0.1 + 0.2, 5), OF(0.3, 4)).statistic, 1, 0);
}

// SciPy has no Holm correction, so these are worked out from its definition.
static void holm_steps_down_and_never_reorders(void **state) {
    (void)state;
    su_test tests[] = {{.p = 0.04}, {.p = 0.005}, {.p = 0.7}, {.p = 0.03},
                       {.p = 0.01}, {.p = 0.01},  {.p = 0.6}};
    const double expected[] = {0.12, 0.035, 1, 0.12, 0.06, 0.06, 1};
    for (size_t i = 0; i < SU_COUNT_OF(tests); i++)
        tests[i].weight = 1;
    assert_true(su_holm(tests, SU_COUNT_OF(tests), sizeof *tests));
    for (size_t i = 0; i < SU_COUNT_OF(tests); i++) {
        assert_near(tests[i].p_holm, expected[i], 1e-15);
        assert_int_equal(su_winner(&tests[i]), i == 1 ? -1 : 0);
    }
    su_test weighted[] = {
        {.p = 0.01, .weight = 1}, {.p = 0.004, .weight = 4, .picks = 5}, {.p = 0.3, .weight = 3}};
    assert_true(su_holm(weighted, SU_COUNT_OF(weighted), sizeof *weighted));
    assert_near(weighted[1].p_holm, 0.02 * 8 / 4, 1e-15);
    assert_near(weighted[0].p_holm, 0.01 * 4 / 1, 1e-15);
    assert_near(weighted[2].p_holm, 0.3, 1e-15);
}

static void summaries_and_intervals_match_scipy(void **state) {
    (void)state;
    for (const recorded_summary *r = summaries; r < summaries + SU_COUNT_OF(summaries); r++) {
        const size_t count = r->sorted.count;
        const su_description about = su_describe(r->sorted.values, count);
        assert_near(about.mean, r->mean, 1e-12);
        assert_near(about.median, r->median, 1e-12);
        assert_near(about.sd, r->sd, 1e-12);
        assert_near(about.iqm, r->iqm, 1e-12);

        double shuffled[128];
        for (size_t i = 0; i < count; i++)
            shuffled[i] = r->sorted.values[i * 7 % count];
        assert_near(su_quantile(shuffled, count, 0.25), r->first_quartile, 1e-12);
        assert_near(su_quantile(shuffled, count, 0.9), r->ninth_decile, 1e-12);
        assert_near(su_quantile(shuffled, count, 0), about.worst, 0);
        assert_near(su_quantile(shuffled, count, 1), about.best, 0);

        const su_interval interval = su_iqm_interval(r->sorted.values, count);
        assert_int_equal(interval.is_range, count < 10);
        assert_near(interval.low, r->low, 1e-10);
        assert_near(interval.high, r->high, 1e-10);
    }
    for (size_t i = 0; i < SU_COUNT_OF(normal_quantiles); i++)
        assert_near(su_upper_normal_quantile(normal_quantiles[i].probability),
                    normal_quantiles[i].z, 1e-6);
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void sorting_matches_the_c_library(void **state) {
    (void)state;
    su_random random = su_random_seed(3);
    for (size_t count = 0; count < 200; count++) {
        double ours[200], theirs[200];
        for (size_t i = 0; i < count; i++) {
            const uint32_t level = su_random_below(&random, count % 2 ? 5 : 1000);
            ours[i] = theirs[i] = level == 0 ? -INFINITY : level == 1 ? INFINITY : (double)level;
        }
        su_sort(ours, count);
        qsort(theirs, count, sizeof *theirs, ascending);
        assert_int_equal(memcmp(ours, theirs, count * sizeof *ours), 0);
    }
}

static void equal_scores_have_a_point_and_huge_ones_a_spread(void **state) {
    (void)state;
    const sample equal = OF(0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1, 0.1);
    assert_near(su_iqm_interval(equal.values, 10).low, 0.1, 0);
    assert_near(su_iqm_interval(equal.values, 10).high, 0.1, 0);
    assert_true(isnan(su_iqm_interval(equal.values, 1).low));
    assert_near(su_describe(OF(1e300, 2e300, 3e300).values, 3).sd / 1e300, 1, 1e-15);
}

// Runs that score either 0 or 1 are the hardest case, and one whose coverage can be summed exactly.
static void intervals_cover_at_every_rate_of_collapse(void **state) {
    (void)state;
    for (int runs = SU_INTERVAL_RUNS; runs <= 40; runs++) {
        su_interval intervals[41];
        for (int collapsed = 0; collapsed <= runs; collapsed++) {
            double scores[40];
            for (int i = 0; i < runs; i++)
                scores[i] = i >= collapsed;
            intervals[collapsed] = su_iqm_interval(scores, (size_t)runs);
        }
        for (int step = 1; step < 500; step++) {
            const double rate = step / 500.0, truth = fmin(1, fmax(0, 1.5 - 2 * rate));
            double covered = 0, chance = pow(1 - rate, runs);
            for (int k = 0; k <= runs; k++) {
                if (intervals[k].low <= truth + 1e-12 && truth - 1e-12 <= intervals[k].high)
                    covered += chance;
                chance *= rate / (1 - rate) * (runs - k) / (k + 1);
            }
            assert_true(covered >= 0.92);
        }
    }
}

// With U and its variance from each stratum: (9 + 3.5 − 6.5 − 0.5) / √(5.25 + 1.5).
static void strata_add_their_wins_and_never_meet(void **state) {
    (void)state;
    const su_sample a[] = {SAMPLE(4, 5, 6), SAMPLE(102, 103)};
    const su_sample b[] = {SAMPLE(1, 2, 3), SAMPLE(101, 102)};
    su_test test;
    assert_true(su_stratified_rank_sum(&test, a, b, 2));
    assert_near(test.improvement, 12.5 / 13, 1e-15);
    assert_near(test.p, erfc(5.5 / sqrt(2 * 6.75)), 1e-15);
}

// One method always scores 500, and the other fails once in ten. With 78 runs each, it fails the
// six times that significance takes in 80% of studies.
static void the_runs_needed_allow_for_ties(void **state) {
    (void)state;
    const su_test test = rank_sum(OF(500, 500, 500, 500, 500, 500, 500, 500, 500, 500),
                                  OF(9, 500, 500, 500, 500, 500, 500, 500, 500, 500));
    assert_near(su_runs_needed(&test, SU_SIGNIFICANCE), 78, 5);
    assert_near(su_least_p(3, 3), 0.1, 1e-15);
}

static void the_runs_needed_give_the_power_promised(void **state) {
    (void)state;
    enum { TRIALS = 1000, MOST = 80 };
    // Of two uniform samples, one shifted by this much is higher in 0.5 + shift − shift² / 2.
    const float shift = 0.15f;
    const su_test seen = {.improvement = 0.5 + shift - shift * shift / 2, .untied = 1};
    const size_t runs = (size_t)su_runs_needed(&seen, SU_SIGNIFICANCE);
    assert_in_range(runs, 2, MOST);
    su_random random = su_random_seed(2);
    double found = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        float draws[2 * MOST];
        double values[2 * MOST];
        su_random_fill_uniform(&random, draws, 2 * runs, 0, 1);
        for (size_t i = 0; i < 2 * runs; i++)
            values[i] = draws[i] + (i < runs ? shift : 0);
        su_sort(values, runs);
        su_sort(values + runs, runs);
        found += rank_sum((sample){values, runs}, (sample){values + runs, runs}).p < 0.05;
    }
    assert_near(found / TRIALS, 0.8, 0.05);
    assert_true(isinf(su_runs_needed(&(su_test){.improvement = 0.5}, SU_SIGNIFICANCE)));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rank_sums_match_scipy),
        cmocka_unit_test(signed_ranks_match_scipy),
        cmocka_unit_test(rank_sums_match_every_permutation),
        cmocka_unit_test(small_and_tied_samples_get_exact_rank_sums),
        cmocka_unit_test(signed_ranks_keep_ties_and_drop_zeros),
        cmocka_unit_test(rounding_breaks_no_tie),
        cmocka_unit_test(holm_steps_down_and_never_reorders),
        cmocka_unit_test(summaries_and_intervals_match_scipy),
        cmocka_unit_test(sorting_matches_the_c_library),
        cmocka_unit_test(equal_scores_have_a_point_and_huge_ones_a_spread),
        cmocka_unit_test(intervals_cover_at_every_rate_of_collapse),
        cmocka_unit_test(strata_add_their_wins_and_never_meet),
        cmocka_unit_test(the_runs_needed_allow_for_ties),
        cmocka_unit_test(the_runs_needed_give_the_power_promised),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
