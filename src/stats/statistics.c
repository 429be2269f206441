#include "stats/statistics.h"

#include <stdlib.h>
#include <string.h>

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

double su_median(const double *sorted, size_t count) {
    return (sorted[(count - 1) / 2] + sorted[count / 2]) / 2;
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
                            .median = su_median(sorted, count),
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

// By bisection.
double su_upper_normal_quantile(double probability) {
    double low = 0, high = 16;
    while (high - low > 1e-7) {
        const double z = (low + high) / 2;
        if (erfc(z * M_SQRT1_2) / 2 > probability)
            low = z;
        else
            high = z;
    }
    return low;
}

// Turns draws into ascending places in the sample, as far as the last quarter, by counting them.
// `places` is [size + 1]. `drawn` is [size], and arrives and leaves zeroed.
static void find_middle(int *places, const float *draws, int *drawn, int size) {
    for (int i = 0; i < size; i++)
        drawn[SU_MIN((int)draws[i], size - 1)]++;
    // Each place is marked where its copies begin; a later mark wins, and fills what follows.
    memset(places, 0, ((size_t)size + 1) * sizeof *places);
    for (int place = 0, seen = 0; place < size; place++) {
        places[seen] = place;
        seen += drawn[place];
        drawn[place] = 0;
    }
    for (int i = 1; i < size - size / 4; i++)
        places[i] = SU_MAX(places[i], places[i - 1]);
}

// Fills `means`, [samples][SU_RESAMPLES].
static void resample(double *means, const su_bootstrap *batch, su_arena *arena) {
    const size_t size = batch->size, cut = size / 4, at_once = SU_DIVIDE_UP(DRAWS_AT_ONCE, size);
    float *draws = SU_SCRATCH(arena, float, (at_once * size));
    int *drawn = SU_SCRATCH(arena, int, size), *places = SU_SCRATCH(arena, int, size + 1);
    if (!draws || !drawn || !places)
        return;
    const su_random root = su_random_seed(batch->seed);
    su_random random = su_random_split_by_name(&root, "bootstrap");
    for (size_t r = 0; r < SU_RESAMPLES; r++) {
        if (r % at_once == 0)
            su_random_fill_uniform(&random, draws, at_once * size, 0, (float)size);
        find_middle(places, draws + r % at_once * size, drawn, (int)size);
        for (int sample = 0; sample < batch->count; sample++) {
            const double *sorted = batch->sorted[sample], middle = sorted[size / 2];
            double sum = 0;
            for (size_t i = cut; i < size - cut; i++)
                sum += sorted[places[i]] - middle;
            means[(size_t)sample * SU_RESAMPLES + r] = middle + sum / (double)(size - 2 * cut);
        }
    }
}

bool su_bootstrap_iqms(const su_bootstrap *batch) {
    su_arena arena = {0};
    const size_t resamples = (size_t)batch->count * SU_RESAMPLES;
    double *means = SU_SCRATCH(&arena, double, resamples);
    if (means && batch->count)
        resample(means, batch, &arena);
    const bool drawn = means && !arena.failed;
    for (int i = 0; drawn && i < batch->count; i++, means += SU_RESAMPLES) {
        batch->interval[i]->low = su_quantile(means, SU_RESAMPLES, 0.025);
        batch->interval[i]->high = su_quantile(means, SU_RESAMPLES, 0.975);
    }
    su_arena_free(&arena);
    return drawn;
}
