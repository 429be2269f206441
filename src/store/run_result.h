// What one training run comes to.
#pragma once

#include "algos/progress.h"
#include "env/task.h"
#include "policy/policy.h"

// Higher is better for all. The last five are for Acrobot policies, whichever task trained them.
typedef enum {
    SU_TRAIN_SCORE,  // a learner's last 100 training episodes, exploring; evolution's best fitness
    SU_TEST_SCORE,   // greedy, like all that follow: 100 held-out episodes of its own task
    SU_RETURN_100,   // 100 held-out episodes of Acrobot-v1
    SU_HEIGHT_100,   // 100 held-out episodes of AcrobotHeight-v0
    SU_HEIGHT_REST,  // one such episode, from rest
    SU_PEAK_HEIGHT,  // the highest point of the episode from rest
    SU_HELD_UPRIGHT, // the share of the 100 height episodes above 0.95 for their last 50 steps
    SU_METRIC_COUNT
} su_metric;

// The columns' names in runs.csv. Ends with NULL.
extern const char *const su_metric_names[];

typedef enum { SU_RUN_OK, SU_RUN_DIVERGED } su_run_status;
extern const char *const su_run_status_names[];

typedef struct {
    int run; // from 0
    su_run_status status;
    int64_t steps, episodes;
    double seconds;
    double score[SU_METRIC_COUNT]; // NaN where a metric does not apply, and all NaN unless ok
    su_curve_point *curve;         // of train_score; a flat stretch keeps only its two ends
    size_t curve_points;
} su_run_result;

// One greedy episode. Row 0 is the start, with no control or reward; row t is the control of step
// t, and the reward and signals after it. The columns are the task's controls, "reward", and its
// signals.
typedef struct {
    int rows, columns;
    const char **names; // [columns]
    float *values;      // [rows][columns]
} su_trace;

// A run's trace stops after this many steps.
enum { SU_MAX_TRACE_STEPS = 1000 };

typedef struct {
    su_run_result result;
    // From the start that training used if that is fixed, or else the first held-out one.
    su_trace before, after;
    su_policy *policy; // with its task; NULL, and `after` empty, unless the run is ok
    su_arena arena;    // owns the curve and the traces
} su_run_output;

void su_run_output_free(su_run_output *output);
