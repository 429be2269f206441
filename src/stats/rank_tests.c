#include "stats/rank_tests.h"

#include <float.h>
#include <stdint.h>
#include <stdlib.h>

#include "core/arena.h"
#include "core/numeric.h"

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

// False if memory runs out. The caller frees `r->rank`.
static bool rank_together(ranking *r, su_sample a, su_sample b) {
    *r = (ranking){.rank = calloc(a.count + b.count, sizeof *r->rank)};
    for (size_t i = 0, j = 0; r->rank && (i < a.count || j < b.count);) {
        const bool from_a = j == b.count || (i < a.count && a.sorted[i] < b.sorted[j]);
        const double value = from_a ? a.sorted[i] : b.sorted[j];
        const size_t i_before = i, j_before = j;
        while (i < a.count && a.sorted[i] == value)
            i++;
        while (j < b.count && b.sorted[j] == value)
            j++;
        add_tie(r, i - i_before + j - j_before, i - i_before);
    }
    return r->rank;
}

// The least work is in the smaller sample's shorter tail.
static bool find_exact_p(double *p, ranking *r, size_t a_count) {
    const size_t chosen = SU_MIN(a_count, r->count - a_count);
    if (chosen < a_count)
        r->sum = (int64_t)(r->count * (r->count + 1)) - r->sum;
    if (r->sum > (int64_t)(chosen * (r->count + 1)))
        mirror(r, chosen);
    return count_rank_sums(p, r, chosen);
}

bool su_stratified_rank_sum(su_test *test, const su_sample *a, const su_sample *b, size_t strata) {
    const bool exact = strata == 1 && a->count * b->count <= SU_EXACT_RANK_SUM;
    double u = 0, pairs = 0, variance = 0, lost_to_ties = 0, p = 1;
    for (size_t i = 0; i < strata; i++) {
        ranking r;
        if (!rank_together(&r, a[i], b[i]))
            return false;
        const double m = (double)a[i].count, n = (double)b[i].count, all = m + n;
        u += ((double)r.sum - m * (m + 1)) / 2;
        pairs += m * n;
        variance += m * n / 12 * (all + 1);
        lost_to_ties += m * n / 12 * (r.tie_term / (all * (all - 1)));
        const bool counted = !exact || find_exact_p(&p, &r, a->count);
        free(r.rank);
        if (!counted)
            return false;
    }
    *test = (su_test){.p = exact ? p : normal_p(u - pairs / 2, variance - lost_to_ties),
                      .statistic = u,
                      .improvement = u / pairs,
                      .favours_a = u > pairs / 2,
                      .exact = exact,
                      .untied = 1 - lost_to_ties / variance,
                      .weight = 1};
    return true;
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
        *test = (su_test){normal_p(w - n * (n + 1) / 4, variance),
                          w,
                          (wins + ((double)count - n) / 2) / (double)count,
                          w > n * (n + 1) / 4,
                          .exact = kept <= SU_EXACT_SIGNED_RANK,
                          .weight = 1};
        tested = !test->exact || count_signed_ranks(&test->p, &r);
    }
    su_arena_free(&arena);
    return tested;
}

static double picked_p(const su_test *test) {
    return test->p * fmax(1, test->picks);
}

static int by_weighted_p(const void *a, const void *b) {
    const su_test *s = *(su_test *const *)a, *t = *(su_test *const *)b;
    const double x = picked_p(s) / s->weight, y = picked_p(t) / t->weight;
    return (x > y) - (x < y);
}

bool su_holm(su_test *first, size_t count, size_t stride) {
    su_test **ascending = calloc(count + 1, sizeof(su_test *));
    if (!ascending)
        return false;
    for (size_t i = 0; i < count; i++)
        ascending[i] = (su_test *)((char *)first + i * stride);
    qsort(ascending, count, sizeof(su_test *), by_weighted_p);
    double weight_left = 0, highest = 0;
    for (size_t i = count; i-- > 0;) {
        weight_left += ascending[i]->weight;
        ascending[i]->p_holm = picked_p(ascending[i]) * (weight_left / ascending[i]->weight);
    }
    for (size_t i = 0; i < count; i++) {
        highest = fmax(highest, ascending[i]->p_holm);
        ascending[i]->p_holm = fmin(1, highest);
    }
    free(ascending);
    return true;
}

int su_winner(const su_test *test) {
    return test->p_holm >= SU_SIGNIFICANCE ? 0 : test->favours_a ? 1 : -1;
}

double su_least_p(size_t a_count, size_t b_count) {
    return fmin(1, 2 / choose(a_count + b_count, SU_MIN(a_count, b_count)));
}

// Noether's formula (1987), with the variance that ties leave.
double su_runs_needed(const su_test *test, double level) {
    const double z = su_upper_normal_quantile(level / 2) + su_upper_normal_quantile(1 - 0.8);
    const double effect = test->improvement - 0.5;
    return effect == 0 ? INFINITY : ceil(z * z * test->untied / (6 * effect * effect));
}
