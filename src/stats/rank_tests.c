#include "stats/rank_tests.h"

#include <float.h>
#include <stdint.h>
#include <stdlib.h>

#include "core/numeric.h"
#include "stats/statistics.h"

// Ranks are doubled throughout, so that the mean rank of a tie is a whole number.
typedef struct {
    int64_t *rank; // [count], ascending
    size_t count;
    int64_t sum;     // over the values that the statistic counts
    double tie_term; // the sum of t³ − t over ties of t values
} ranking;

static void add_tie(ranking *r, size_t size, size_t counted) {
    const int64_t rank = (int64_t)(2 * r->count + size + 1);
    for (size_t i = 0; i < size; i++)
        r->rank[r->count++] = rank;
    r->sum += rank * (int64_t)counted;
    r->tie_term += ((double)size * (double)size - 1) * (double)size;
}

static double normal_p(double distance, double variance) {
    return variance > 0 ? fmin(1, erfc((fabs(distance) - 0.5) / sqrt(2 * variance))) : 1;
}

// `ways` counts the outcomes for each value of the statistic, up to the one observed.
static double two_sided_p(const double *ways, int64_t observed, double outcomes) {
    double below = 0;
    for (int64_t i = 0; i < observed; i++)
        below += ways[i];
    return fmin(1, 2 * fmin(below + ways[observed], outcomes - below) / outcomes);
}

static double choose(size_t count, size_t chosen) {
    double ways = 1;
    for (size_t i = 1; i <= chosen; i++)
        ways = ways * (double)(count - chosen + i) / (double)i;
    return ways;
}

static void add_shifted(double *restrict to, const double *restrict from, int64_t count) {
    for (int64_t i = 0; i < count; i++)
        to[i] += from[i];
}

// ways[k][s] counts the choices of k of the ranks so far whose sum is s above that of the k
// lowest. That excess never falls, so nothing above the observed one needs counting.
static bool count_rank_sums(double *p, const ranking *r, size_t chosen) {
    const int halving = r->tie_term == 0; // without ties all doubled ranks are even
    int64_t observed = r->sum;
    for (size_t k = 0; k < chosen; k++)
        observed -= r->rank[k];
    observed >>= halving;

    const size_t width = (size_t)observed + 1;
    su_arena arena = {0};
    double *ways = SU_SCRATCH(&arena, double, (chosen + 1) * width);
    int64_t *reach = SU_SCRATCH(&arena, int64_t, chosen + 1); // each row's highest excess
    if (ways && reach) {
        ways[0] = 1;
        for (size_t i = 0; i < r->count; i++)
            for (size_t k = SU_MIN(i + 1, chosen); k > 0 && chosen - k < r->count - i; k--) {
                const int64_t shift = (r->rank[i] - r->rank[k - 1]) >> halving;
                if (shift > observed)
                    break;
                reach[k] = SU_MIN(reach[k - 1] + shift, observed);
                add_shifted(ways + k * width + shift, ways + (k - 1) * width, reach[k] - shift + 1);
            }
        *p = two_sided_p(ways + chosen * width, observed, choose(r->count, chosen));
    }
    su_arena_free(&arena);
    return ways && reach;
}

// Ranks from the other end.
static void mirror(ranking *r, size_t chosen) {
    const int64_t span = 2 * ((int64_t)r->count + 1);
    for (size_t i = 0; 2 * i < r->count; i++) {
        const int64_t low = r->rank[i], high = r->rank[r->count - 1 - i];
        r->rank[i] = span - high;
        r->rank[r->count - 1 - i] = span - low;
    }
    r->sum = span * (int64_t)chosen - r->sum;
}

bool su_rank_sum(su_test *test, const double *a, size_t a_count, const double *b, size_t b_count) {
    ranking r = {.rank = calloc(a_count + b_count, sizeof *r.rank)};
    if (!r.rank)
        return false;
    for (size_t i = 0, j = 0; i < a_count || j < b_count;) {
        const double value = j == b_count || (i < a_count && a[i] < b[j]) ? a[i] : b[j];
        const size_t i_before = i, j_before = j;
        while (i < a_count && a[i] == value)
            i++;
        while (j < b_count && b[j] == value)
            j++;
        add_tie(&r, i - i_before + j - j_before, i - i_before);
    }
    const double m = (double)a_count, n = (double)b_count, all = m + n;
    const double u = ((double)r.sum - m * (m + 1)) / 2;
    const double variance = m * n / 12 * (all + 1 - r.tie_term / (all * (all - 1)));
    *test = (su_test){normal_p(u - m * n / 2, variance), u, u / (m * n), u > m * n / 2,
                      .exact = m * n <= SU_EXACT_RANK_SUM};

    // The least work is in the smaller sample's shorter tail.
    const size_t chosen = SU_MIN(a_count, b_count);
    if (chosen < a_count)
        r.sum = (int64_t)(r.count * (r.count + 1)) - r.sum;
    if (r.sum > (int64_t)(chosen * (r.count + 1)))
        mirror(&r, chosen);
    const bool counted = !test->exact || count_rank_sums(&test->p, &r, chosen);
    free(r.rank);
    return counted;
}

typedef struct {
    double size, error; // of a difference, and how far rounding may have moved it
    bool positive;
} difference;

static int by_size(const void *a, const void *b) {
    const double x = ((const difference *)a)->size, y = ((const difference *)b)->size;
    return (x > y) - (x < y);
}

// Returns how many of the differences are positive.
static size_t rank_differences(ranking *r, difference *differences, size_t count) {
    qsort(differences, count, sizeof *differences, by_size);
    size_t wins = 0;
    for (const difference *d = differences, *end = d + count; d < end;) {
        const difference *first = d;
        size_t positive = 0;
        do
            positive += d++->positive;
        while (d < end && d->size - first->size <= d->error + first->error);
        add_tie(r, (size_t)(d - first), positive);
        wins += positive;
    }
    return wins;
}

static bool count_signed_ranks(double *p, const ranking *r) {
    const int64_t total = (int64_t)(r->count * (r->count + 1));
    const int64_t observed = SU_MIN(r->sum, total - r->sum);
    double *ways = calloc((size_t)observed + 1, sizeof *ways);
    if (!ways)
        return false;
    ways[0] = 1;
    for (size_t i = 0; i < r->count; i++)
        for (int64_t sum = observed; sum >= r->rank[i]; sum--)
            ways[sum] += ways[sum - r->rank[i]];
    *p = two_sided_p(ways, observed, ldexp(1, (int)r->count));
    free(ways);
    return true;
}

bool su_signed_rank(su_test *test, const double *a, const double *b, size_t count) {
    su_arena arena = {0};
    difference *differences = SU_SCRATCH(&arena, difference, count);
    ranking r = {.rank = SU_SCRATCH(&arena, int64_t, count)};
    bool tested = differences && r.rank;
    if (tested) {
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            const double error = 4 * DBL_EPSILON * fmax(fabs(a[i]), fabs(b[i]));
            differences[kept] = (difference){fabs(a[i] - b[i]), error, a[i] > b[i]};
            kept += differences[kept].size > error;
        }
        const double wins = (double)rank_differences(&r, differences, kept);
        const double n = (double)kept, w = (double)r.sum / 2;
        const double variance = n * (n + 1) * (2 * n + 1) / 24 - r.tie_term / 48;
        *test = (su_test){normal_p(w - n * (n + 1) / 4, variance), w,
                          (wins + ((double)count - n) / 2) / (double)count, w > n * (n + 1) / 4,
                          .exact = kept <= SU_EXACT_SIGNED_RANK};
        tested = !test->exact || count_signed_ranks(&test->p, &r);
    }
    su_arena_free(&arena);
    return tested;
}

static int by_p(const void *a, const void *b) {
    const double x = (*(su_test *const *)a)->p, y = (*(su_test *const *)b)->p;
    return (x > y) - (x < y);
}

bool su_holm(su_test *first, size_t count, size_t stride) {
    su_test **ascending = calloc(count + 1, sizeof(su_test *));
    if (!ascending)
        return false;
    for (size_t i = 0; i < count; i++)
        ascending[i] = (su_test *)((char *)first + i * stride);
    qsort(ascending, count, sizeof(su_test *), by_p);
    double highest = 0;
    for (size_t i = 0; i < count; i++) {
        highest = fmax(highest, ascending[i]->p * (double)(count - i));
        ascending[i]->p_holm = fmin(1, highest);
    }
    free(ascending);
    return true;
}

int su_winner(const su_test *test) {
    return test->p_holm >= SU_SIGNIFICANCE ? 0 : test->favours_a ? 1 : -1;
}

// Noether's formula (1987).
double su_runs_needed(double improvement, double level) {
    const double z = su_upper_normal_quantile(level / 2) + su_upper_normal_quantile(1 - 0.8);
    const double effect = improvement - 0.5;
    return effect == 0 ? INFINITY : ceil(z * z / (6 * effect * effect));
}
