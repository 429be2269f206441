// A running mean and variance, for scaling observations and rewards.
#pragma once

#include <math.h>

// Sums are of distances from `origin`, a first guess at the mean, so that they do not cancel.
typedef struct {
    double origin, count, sum, squares;
} su_moments;

// As if `weight` values with this mean and deviation had been seen.
static inline su_moments su_moments_guess(double mean, double deviation, double weight) {
    return (su_moments){mean, weight, 0, weight * deviation * deviation};
}

static inline void su_moments_add(su_moments *moments, const float *values, int count) {
    double sum = 0, squares = 0;
    for (int i = 0; i < count; i++) {
        const double distance = values[i] - moments->origin;
        sum += distance;
        squares += distance * distance;
    }
    moments->count += count;
    moments->sum += sum;
    moments->squares += squares;
}

// Moves what `part` has seen into `whole`. They have the same origin.
static inline void su_moments_absorb(su_moments *whole, su_moments *part) {
    whole->count += part->count;
    whole->sum += part->sum;
    whole->squares += part->squares;
    *part = (su_moments){.origin = whole->origin};
}

static inline double su_moments_mean(const su_moments *moments) {
    return moments->origin + moments->sum / moments->count;
}

// What gives the values a deviation of 1. Finite even if they are all the same.
static inline double su_moments_scale(const su_moments *moments) {
    const double offset = moments->sum / moments->count;
    return 1 / sqrt(fmax(moments->squares / moments->count - offset * offset, 0) + 1e-8);
}
