// One greedy episode, step by step.
#pragma once

#include "eval/evaluate.h"

// Row 0 is the start, with no control or reward; row t is the control of step t, and the reward and
// signals after it. The columns are the task's controls, "reward", and its signals.
typedef struct {
    int rows, columns;
    const char **names; // [columns]
    float *values;      // [rows][columns]

    // All that follow are 0 or NULL where the task does not say.
    const char **titles; // [columns], for an axis: "angle (rad)"; "" for a column that has none
    double step_seconds;
    int mark_count;
    su_mark *marks; // [rows][mark_count]: the drawing
} su_trace;

// A run's trace stops after this many steps.
enum { SU_MAX_TRACE_STEPS = 1000 };

// The first episode that this test seed gives in this phase, up to `max_steps`, with its drawing.
bool su_record_trace(su_trace *trace, su_arena *arena, const su_policy *policy, const su_task *task,
                     su_phase phase, uint64_t seed, int max_steps, su_error *error);

// Any test episode, without a drawing. After the signals come the observations that are not among
// them. One that has another column's name, as a noisy signal does, is called observed_NAME.
bool su_inspect_episode(su_trace *trace, su_arena *arena, const su_policy *policy,
                        const su_task *task, uint64_t seed, int64_t episode, su_error *error);

// Gives a trace that has only values its titles, and a drawing if the task can make one from the
// signals. Leaves a trace of another task alone.
void su_trace_draw(su_trace *trace, su_arena *arena, const su_task *task);

// Appends the trace in a form that is fit for figures: each value is kept to 1/4,094 of its
// column's range, and one that is not finite comes back as NaN.
void su_trace_encode(su_text *bytes, const su_trace *trace);

// False unless the bytes are exactly one trace, or if the arena fails.
bool su_trace_decode(su_trace *trace, su_arena *arena, const void *bytes, size_t size);
