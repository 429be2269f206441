// Named numbers and named curves: what a run is measured by.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name;
    double value;
} su_measure;

typedef struct {
    int64_t steps, episodes;
    double score;
} su_curve_point;

typedef struct {
    const char *name;
    const su_curve_point *points; // in the order of their steps
    size_t count;
} su_curve;

// NaN if there is none of that name.
double su_measure_find(const su_measure *measures, size_t count, const char *name);

// One without points if there is none of that name.
su_curve su_curve_find(const su_curve *curves, size_t count, const char *name);
