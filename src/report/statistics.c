#include "report/statistics.h"

#include <stdlib.h>

#include "core/numeric.h"
#include "core/random.h"

// Small samples draw for many resamples at once, which keeps the generator's lanes full.
enum { DRAWS_AT_ONCE = 2048 };

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void su_sort(double *values, size_t count) {
    if (count > 1)
        qsort(values, count, sizeof *values, ascending);
}

// Sums are taken from a middle value, so that equal values have exactly that mean.
static double mean_of(const double *sorted, size_t count) {
    const double middle = sorted[count / 2];
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += sorted[i] - middle;
    return middle + sum / (double)count;
}

su_description su_describe(const double *sorted, size_t count) {
    if (count == 0)
        return (su_description){NAN, NAN, NAN, NAN, NAN, NAN};
    const double mean = mean_of(sorted, count);
    double squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (sorted[i] - mean) * (sorted[i] - mean);
    return (su_description){.best = sorted[count - 1],
                            .worst = sorted[0],
                            .mean = mean,
                            .median = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                            .sd = count > 1 ? sqrt(squares / (double)(count - 1)) : NAN,
                            .iqm = mean_of(sorted + count / 4, count - 2 * (count / 4))};
}

// Hoare's selection: afterwards nothing before `place` is higher, and nothing after it lower.
static void select_place(double *values, ptrdiff_t count, ptrdiff_t place) {
    for (ptrdiff_t first = 0, last = count - 1; first < last;) {
        const double pivot = values[place];
        ptrdiff_t left = first, right = last;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (pivot < values[right])
                right--;
            if (left <= right) {
                const double moved = values[left];
                values[left++] = values[right];
                values[right--] = moved;
            }
        }
        first = right < place ? left : first;
        last = place < left ? right : last;
    }
}

double su_quantile(double *values, size_t count, double share) {
    const double position = share * (double)(count - 1);
    const size_t below = (size_t)position;
    select_place(values, (ptrdiff_t)count, (ptrdiff_t)below);
    if (position == (double)below)
        return values[below];
    double next = values[below + 1];
    for (size_t i = below + 2; i < count; i++)
        next = SU_MIN(next, values[i]);
    return values[below] + (position - (double)below) * (next - values[below]);
}

// Counting how often each value was drawn leaves the resample sorted. `drawn` arrives and leaves
// zeroed.
static double resampled_iqm(const double *sorted, int count, const float *draws, int *drawn) {
    for (int i = 0; i < count; i++)
        drawn[SU_MIN((int)draws[i], count - 1)]++;
    const int first = count / 4, end = count - first;
    const double middle = sorted[count / 2];
    double sum = 0;
    for (int i = 0, seen = 0, kept = first; i < count; i++) {
        seen += drawn[i];
        drawn[i] = 0;
        const int reach = SU_CLAMP(seen, first, end);
        sum += (reach - kept) * (sorted[i] - middle);
        kept = reach;
    }
    return middle + sum / (end - first);
}

bool su_bootstrap_iqm(su_interval *interval, const double *sorted, size_t count, uint64_t seed) {
    *interval = (su_interval){NAN, NAN};
    if (count < 2)
        return true;
    const size_t batch = SU_DIVIDE_UP(DRAWS_AT_ONCE, count);
    su_arena arena = {0};
    float *draws = SU_SCRATCH(&arena, float, (batch * count));
    int *drawn = SU_SCRATCH(&arena, int, count);
    if (draws && drawn) {
        const su_random root = su_random_seed(seed);
        su_random random = su_random_split_by_name(&root, "bootstrap");
        double means[SU_RESAMPLES];
        for (size_t i = 0; i < SU_RESAMPLES; i++) {
            if (i % batch == 0)
                su_random_fill_uniform(&random, draws, batch * count, 0, (float)count);
            means[i] = resampled_iqm(sorted, (int)count, draws + i % batch * count, drawn);
        }
        interval->low = su_quantile(means, SU_RESAMPLES, 0.025);
        interval->high = su_quantile(means, SU_RESAMPLES, 0.975);
    }
    su_arena_free(&arena);
    return draws && drawn;
}
