// Callers lay out one sample after another, [count][size]. The kernels want one row a value, with
// the samples side by side and the rows `stride` apart. The rows are in the table's precision.
#pragma once

#include "core/isa.h"

typedef struct {
    void (*from_floats)(void *rows, int stride, const float *samples, int size, int count);
    void (*to_floats)(float *samples, const void *rows, int stride, int size, int count);
    void (*from_doubles)(void *rows, int stride, const double *samples, int size, int count);
    void (*to_doubles)(double *samples, const void *rows, int stride, int size, int count);
} su_rows;

SU_DECLARE_VARIANTS(su_rows, su_rows, f32);
SU_DECLARE_VARIANTS(su_rows, su_rows, f64);
