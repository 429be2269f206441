// Timing inside a process. bench/run sets BENCH_CLOCK and BENCH_REPEATS.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static inline double stopwatch(void) {
    const char *choice = getenv("BENCH_CLOCK");
    const bool cpu = choice && strcmp(choice, "cpu") == 0;
    struct timespec now;
    clock_gettime(cpu ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static inline double time_calls(void (*work)(void *), void *context, long calls) {
    const double began = stopwatch();
    for (long i = 0; i < calls; i++)
        work(context);
    return stopwatch() - began;
}

// Seconds a call, in the best of several batches that each dwarf the clock's own cost.
static inline double seconds_a_call(void (*work)(void *), void *context) {
    const double shortest_batch = 0.02;
    const char *repeats = getenv("BENCH_REPEATS");
    long calls = 1;
    while (time_calls(work, context, calls) < shortest_batch)
        calls *= 2;
    double best = INFINITY;
    for (long left = repeats ? strtol(repeats, NULL, 10) : 3; left > 0; left--)
        best = fmin(best, time_calls(work, context, calls));
    return best / (double)calls;
}
