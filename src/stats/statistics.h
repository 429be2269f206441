// What a sample of runs looks like, and how sure we can be of its middle.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// With fewer runs no interval can keep its promise: where one run in four collapses, and so moves
// the interquartile mean, too many samples hold no such run.
enum { SU_INTERVAL_RUNS = 10 };

typedef struct {
    const double *sorted;
    size_t count;
} su_sample;

// All NaN for an empty sample, and sd for a sample of one.
typedef struct {
    double best, worst, mean, median, sd;
    double iqm; // the mean without the lowest and the highest floor(count / 4) values
} su_description;

typedef struct {
    double low, high;
    bool is_range; // from the lowest value to the highest, which promises nothing
} su_interval;

// Lowest first. No value may be NaN.
void su_sort(double *values, size_t count);

double su_median(const double *sorted, size_t count);
su_description su_describe(const double *sorted, size_t count);

// Interpolates between neighbours, as NumPy does. Takes linear time, and reorders `values`.
double su_quantile(double *values, size_t count, double share);

// The z that a standard normal value exceeds with this probability, which is at most one half.
double su_upper_normal_quantile(double probability);

// The 95% interval of the interquartile mean, or with fewer than SU_INTERVAL_RUNS values their
// range. Its ends are NaN for fewer than two.
su_interval su_iqm_interval(const double *sorted, size_t count);
