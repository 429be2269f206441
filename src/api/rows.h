// Callers lay out one sample after another. The kernels want one row a value, with the samples
// side by side and the rows `stride` apart.
#pragma once

#include "swingup/common.h"

void su_rows_from_floats(void *rows, su_precision precision, int stride, const float *samples,
                         int size, int count);
void su_rows_from_doubles(void *rows, su_precision precision, int stride, const double *samples,
                          int size, int count);
void su_floats_from_rows(float *samples, const void *rows, su_precision precision, int stride,
                         int size, int count);
void su_doubles_from_rows(double *samples, const void *rows, su_precision precision, int stride,
                          int size, int count);
