// The one door to OpenBLAS: its threads are off for our calls alone, and its callers stay within
// what it can serve.
#pragma once

#include "core/arena.h"

// OpenBLAS takes a large buffer on its first call, and spins for ever if it cannot. So whatever
// will call it asks this first, which fails the arena if there is no room for one.
void su_blas_reserve(su_arena *arena);

// Every call of an OpenBLAS routine goes between these two.
void su_blas_enter(void);
void su_blas_leave(void);

// The kernels that OpenBLAS chose, such as "Zen". Its results repeat on one core type only.
const char *su_blas_core(void);
