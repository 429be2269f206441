// OpenBLAS has LAPACK's Fortran routines, but no header for them.
#pragma once

#include <cblas.h>

// A symmetric matrix's eigenvectors. The last two arguments are the lengths of the first two.
#define SU_DECLARE_SYEVD(name, type)                                                               \
    void name(const char *job, const char *triangle, const blasint *size, type matrix[],           \
              const blasint *stride, type eigenvalues[], type work[], const blasint *work_size,    \
              blasint *integer_work, const blasint *integer_work_size, blasint *failure, size_t,   \
              size_t)

SU_DECLARE_SYEVD(ssyevd_, float);
SU_DECLARE_SYEVD(dsyevd_, double);
