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

double su_median(const double *sorted, size_t count);
su_description su_describe(const double *sorted, size_t count);

// Interpolates between neighbours, as NumPy does. Takes linear time, and reorders `values`.
double su_quantile(double *values, size_t count, double share);

// The z that a standard normal value exceeds with this probability, which is at most one half.
double su_upper_normal_quantile(double probability);

// Samples of one size, which are resampled together because drawing is most of the work. No
// interval depends on the other samples.
enum { SU_BOOTSTRAP_BATCH = 32 };
typedef struct {
    size_t size; // of each sample; at least 2
    uint64_t seed;
    int count;
    const double *sorted[SU_BOOTSTRAP_BATCH];
    su_interval *interval[SU_BOOTSTRAP_BATCH];
} su_bootstrap;

// Writes the 95% percentile intervals of the interquartile means. False if memory runs out.
bool su_bootstrap_iqms(const su_bootstrap *batch);
