// What a sample of runs looks like, and how sure we can be of its middle.
#pragma once

#include <stdint.h>

#include "core/arena.h"

enum { SU_RESAMPLES = 2000 };

// All NaN for an empty sample, and sd for a sample of one.
typedef struct {
    double best, worst, mean, median, sd;
    double iqm; // the mean without the lowest and the highest floor(count / 4) values
} su_description;

typedef struct {
    double low, high;
} su_interval;

// Lowest first. No value may be NaN.
void su_sort(double *values, size_t count);

su_description su_describe(const double *sorted, size_t count);

// Interpolates between neighbours, as NumPy does. Takes linear time, and reorders `values`.
double su_quantile(double *values, size_t count, double share);

// The 95% percentile-bootstrap interval of the interquartile mean; NaN for fewer than two values.
// False if memory runs out.
bool su_bootstrap_iqm(su_interval *interval, const double *sorted, size_t count, uint64_t seed);
