// What one training run comes to.
#pragma once

#include "algos/progress.h"
#include "eval/trace.h"

// An untrained run spent its budget before its first update. Only an ok run has a final policy,
// and the scores of that.
typedef enum { SU_RUN_OK, SU_RUN_DIVERGED, SU_RUN_UNTRAINED } su_run_status;
extern const char *const su_run_status_names[];

// Measures, besides the task's own metrics and su_robustness_name. Higher scores are better.
#define SU_TRAIN "train_score" // exploring episodes; for evolution, the best fitness
#define SU_TEST "test_score"   // the final policy, greedy, on the test starts
#define SU_UPDATES "updates"   // or generations
#define SU_FINAL_VALIDATION "validation_score"       // the final policy, on the validation starts
#define SU_VALIDATION_EPISODES "validation_episodes" // behind each of its validation scores
#define SU_BEST "best_score"       // the best policy by validation, on the test starts
#define SU_BEST_STEPS "best_steps" // when that policy was found

// Curves, besides SU_TRAIN and the algorithm's diagnostics. A point of these two holds the policy
// as it last stood at or before its steps. The last is the final policy, at the run's own steps.
#define SU_VALIDATION "validation"
#define SU_SECONDS "seconds" // of training, until each point of SU_VALIDATION

// "robustness/task.mass=0.012"
su_line_of_text su_robustness_name(const char *setting, const char *value);

typedef struct {
    int run; // from 0
    su_run_status status;
    const char *cause; // of a divergence: "the task gave a reward that is not finite"; or ""
    bool inexact;      // it went on after a stop, but its task could not be put back as it was
    int64_t steps, episodes;
    double seconds;
    const su_measure *measures;
    size_t measure_count;
    const su_curve *curves; // in that of SU_TRAIN, a flat stretch keeps only its two ends
    size_t curve_count;
} su_run_result;

// NaN, or a curve without points, where the run has none of that name.
double su_run_measure(const su_run_result *run, const char *name);
su_curve su_run_curve(const su_run_result *run, const char *name);

bool su_is_robustness(const char *measure);

// Whether a curve of that name is one of the algorithm's own.
bool su_is_diagnostic(const char *curve);

typedef struct {
    su_run_result result;
    // From the start that training used if that is fixed, or else the first held-out one.
    su_trace before, after;
    su_policy *policy; // with its task; NULL, and `after` empty, unless the run is ok
    su_policy *best;   // by validation, or NULL; even a run that went on to diverge has one
    su_arena arena;    // owns the measures, the curves and the traces
} su_run_output;

void su_run_output_free(su_run_output *output);
