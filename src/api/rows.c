#include "api/rows.h"

#define INLINE static inline __attribute__((always_inline))

// A matrix of floats or doubles, and how far apart its samples and each sample's values lie.
typedef struct {
    void *values;
    su_precision precision;
    ptrdiff_t sample_step, value_step;
} matrix;

INLINE void copy_value(matrix to, matrix from, ptrdiff_t sample, ptrdiff_t value) {
    const ptrdiff_t source = sample * from.sample_step + value * from.value_step;
    const ptrdiff_t target = sample * to.sample_step + value * to.value_step;
    const double x = from.precision == SU_FLOAT32 ? ((const float *)from.values)[source]
                                                  : ((const double *)from.values)[source];
    if (to.precision == SU_FLOAT32)
        ((float *)to.values)[target] = (float)x;
    else
        ((double *)to.values)[target] = x;
}

INLINE void copy(matrix to, matrix from, int size, int count) {
    for (int value = 0; value < size; value++)
#pragma GCC unroll 8
        for (int sample = 0; sample < count; sample++)
            copy_value(to, from, sample, value);
}

INLINE void convert(matrix rows, matrix samples, bool to_rows, int size, int count) {
    if (to_rows)
        copy(rows, samples, size, count);
    else
        copy(samples, rows, size, count);
}

// Each branch is compiled for its own types.
INLINE void transpose(const void *rows, su_precision precision, int stride, const void *samples,
                      su_precision of_samples, bool to_rows, int size, int count) {
    const matrix callers = {(void *)samples, of_samples, size, 1};
    if (precision == SU_FLOAT32)
        convert((matrix){(void *)rows, SU_FLOAT32, 1, stride}, callers, to_rows, size, count);
    else
        convert((matrix){(void *)rows, SU_FLOAT64, 1, stride}, callers, to_rows, size, count);
}

void su_rows_from_floats(void *rows, su_precision precision, int stride, const float *samples,
                         int size, int count) {
    transpose(rows, precision, stride, samples, SU_FLOAT32, true, size, count);
}

void su_rows_from_doubles(void *rows, su_precision precision, int stride, const double *samples,
                          int size, int count) {
    transpose(rows, precision, stride, samples, SU_FLOAT64, true, size, count);
}

void su_floats_from_rows(float *samples, const void *rows, su_precision precision, int stride,
                         int size, int count) {
    transpose(rows, precision, stride, samples, SU_FLOAT32, false, size, count);
}

void su_doubles_from_rows(double *samples, const void *rows, su_precision precision, int stride,
                          int size, int count) {
    transpose(rows, precision, stride, samples, SU_FLOAT64, false, size, count);
}
