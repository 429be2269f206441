// One greedy episode, step by step.
#pragma once

#include "eval/evaluate.h"

// Row 0 is the start, with no control or reward; row t is the control of step t, and the reward and
// signals after it. The columns are the task's controls, "reward", and its signals.
typedef struct {
    int rows, columns;
    const char **names; // [columns]
    float *values;      // [rows][columns]
} su_trace;

// A run's trace stops after this many steps.
enum { SU_MAX_TRACE_STEPS = 1000 };

// The first episode that this test seed gives in this phase, up to `max_steps`.
bool su_record_trace(su_trace *trace, su_arena *arena, const su_policy *policy, const su_task *task,
                     su_phase phase, uint64_t seed, int max_steps, su_error *error);

// Appends the trace in a form that is fit for figures: each value is kept to 1/65,534 of its
// column's range, and one that is not finite comes back as NaN.
void su_trace_encode(su_text *bytes, const su_trace *trace);

// False unless the bytes are exactly one trace, or if the arena fails.
bool su_trace_decode(su_trace *trace, su_arena *arena, const void *bytes, size_t size);
