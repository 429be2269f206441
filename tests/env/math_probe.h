// Lets an ordinary test call the lane functions of each instruction set and precision.
#pragma once

#include "core/isa.h"

typedef enum { SIN, COS, WRAP, TANH, EXP, LOG, TO_FLOAT32 } lane_function;

// Both arrays are [SU_LANES].
typedef void (*math_probe)(double *results, lane_function function, const double *arguments);

SU_DECLARE_VARIANTS(math_probe, probe_math, f32);
SU_DECLARE_VARIANTS(math_probe, probe_math, f64);
