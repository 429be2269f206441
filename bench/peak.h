// The most multiply-adds that a core can do: independent chains that never touch memory.
#pragma once

#include "core/isa.h"

typedef struct {
    void (*run)(void *sink); // writes one float
    double flops;            // in a run, in float32
} peak_loop;

SU_DECLARE_VARIANTS(peak_loop, peak, f32);
