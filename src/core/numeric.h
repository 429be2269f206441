#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <time.h>

#define SU_MIN(a, b) ((a) < (b) ? (a) : (b))
#define SU_MAX(a, b) ((a) > (b) ? (a) : (b))
#define SU_CLAMP(x, low, high) SU_MIN(SU_MAX(x, low), high)
#define SU_DIVIDE_UP(count, size) (((count) + (size)-1) / (size))
#define SU_ROUND_UP(count, size) (SU_DIVIDE_UP(count, size) * (size))

// In this form the compiler runs it in lanes. NaN passes through.
static inline float su_clip(float x, float low, float high) {
    x = x < low ? low : x;
    return x > high ? high : x;
}

// By a mask, because GCC turns `?:` into a branch that keeps a loop out of lanes.
static inline float su_choose(bool condition, float yes, float no) {
    union {
        float value;
        uint32_t bits;
    } chosen = {no}, other = {yes};
    chosen.bits ^= (chosen.bits ^ other.bits) & -(uint32_t)condition;
    return chosen.value;
}

// Seconds on a clock that only runs forward.
static inline double su_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
