#include "stats/statistics.h"

#include "core/numeric.h"

// Moves the values below the pivot to the front, or with `or_equal` those not above it, and returns
// their number. It has no branch on a value.
static size_t partition(double *values, size_t count, double pivot, bool or_equal) {
    size_t front = 0;
    for (size_t i = 0; i < count; i++) {
        const double value = values[i];
        values[i] = values[front];
        values[front] = value;
        front += or_equal ? value <= pivot : value < pivot;
    }
    return front;
}

// A figure's bands sort every point of a curve, which is most of a large report's time under qsort.
// The pivot's place is scrambled, so that no natural order is slow.
void su_sort(double *values, size_t count) {
    while (count > 1) {
        const double pivot = values[(count * 0x9E3779B97F4A7C15U >> 32) % count];
        size_t below = partition(values, count, pivot, false);
        if (below == 0)
            below = SU_MAX(1, partition(values, count, pivot, true));
        else
            su_sort(values, below);
        values += below;
        count -= below;
    }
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
    // In units of the range, since the squares of huge scores would overflow.
    const double range = sorted[count - 1] - sorted[0];
    double squares = 0;
    for (size_t i = 0; range > 0 && i < count; i++)
        squares += (sorted[i] - mean) / range * ((sorted[i] - mean) / range);
    return (su_description){.best = sorted[count - 1],
                            .worst = sorted[0],
                            .mean = mean,
                            .median = su_median(sorted, count),
                            .sd = count > 1 ? range * sqrt(squares / (double)(count - 1)) : NAN,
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

// The most of the population that may lie in the first `seen` of `count` sorted values: Wilson's
// limit. At the usual z of 1.96, the interval of 11 runs can cover less than 92% of the time.
static double highest_share(size_t seen, size_t count) {
    const double k = (double)seen, n = (double)count, z = 2.1;
    return (k + z * z / 2 + z * sqrt(k * (n - k) / n + z * z / 4)) / (n + z * z);
}

// The interquartile mean is the mean of the quantiles from 1/4 to 3/4, and each end here is the
// mean of their distribution-free limits. A bootstrap is narrower, but too narrow once runs
// collapse.
su_interval su_iqm_interval(const double *sorted, size_t count) {
    if (count < 2)
        return (su_interval){NAN, NAN, true};
    if (count < SU_INTERVAL_RUNS)
        return (su_interval){sorted[0], sorted[count - 1], true};
    const double middle = sorted[count / 2];
    double low = 0, high = 0, covered = 0.25;
    for (size_t i = 0; covered < 0.75; i++) {
        const double share = SU_CLAMP(highest_share(i + 1, count), 0.25, 0.75);
        low += 2 * (share - covered) * (sorted[i] - middle);
        high += 2 * (share - covered) * (sorted[count - 1 - i] - middle);
        covered = share;
    }
    return (su_interval){middle + low, middle + high, false};
}
