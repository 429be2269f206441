// What a run has spent, and how well it is doing.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/arena.h"
#include "core/series.h"

typedef enum { SU_STEPS, SU_EPISODES } su_budget_unit;

// Counts every training step or episode that is simulated.
typedef struct {
    su_budget_unit unit;
    int64_t amount;
} su_budget;

// A curve has a point for each of the first 100 episodes, and then one every 1% to 2% more, at
// round numbers, and one for the end. That is 175 points a decade, so this holds any budget.
enum { SU_RECENT_EPISODES = 100, SU_MAX_CURVE_POINTS = 2400 };

// What gave a number that is not finite.
typedef enum { SU_NOT_DIVERGED, SU_NETWORK_DIVERGED, SU_TASK_DIVERGED } su_divergence;

enum { SU_MAX_DIAGNOSTICS = 8, SU_DIAGNOSTIC_SPANS = 100 };

// Means over equal spans of steps, which double in length whenever they run out.
typedef struct {
    int count, doublings;
    char names[SU_MAX_DIAGNOSTICS][24];
    struct su_diagnostic_span {
        int64_t steps, episodes; // at its latest value
        double sum[SU_MAX_DIAGNOSTICS];
        int64_t values[SU_MAX_DIAGNOSTICS]; // how many
    } spans[SU_DIAGNOSTIC_SPANS];
} su_diagnostics;

typedef struct {
    su_budget budget;
    int64_t steps, episodes;
    int64_t updates; // of the policy: descent steps, or generations
    su_divergence diverged;

    bool keeps_best; // the score is the best so far; otherwise the mean of the recent episodes
    int64_t scored;  // how many scores have been recorded
    double best, recent[SU_RECENT_EPISODES];
    int64_t next_point; // the episode count at which the curve is due a point
    size_t points;
    su_curve_point curve[SU_MAX_CURVE_POINTS];
    su_diagnostics diagnostics;
} su_progress;

// Counts episodes that ended with this score. Their steps are already in `steps`.
void su_progress_record(su_progress *progress, double score, int episodes);

// The publications' own figure. NaN before the first episode ends.
double su_progress_score(const su_progress *progress);

// Ends the curve with the present point.
void su_progress_close(su_progress *progress);

// In the budget's unit; 0 or less when it is spent.
int64_t su_progress_left(const su_progress *progress);
double su_progress_fraction(const su_progress *progress);

// The first cause stands.
static inline void su_progress_diverge(su_progress *progress, su_divergence cause) {
    if (!progress->diverged)
        progress->diverged = cause;
}

// Names the run's diagnostics, such as "value_loss", when it is created. `names` ends with NULL.
void su_progress_declare(su_progress *progress, const char *const *names);

// One value for each name, at the present step count. Those that are not finite are left out.
void su_progress_log(su_progress *progress, const double *values);

// Writes a curve for each diagnostic that has values, and returns their number. Their names and
// points are the arena's, which may have failed.
size_t su_progress_diagnostics(su_curve curves[SU_MAX_DIAGNOSTICS], su_arena *arena,
                               const su_progress *progress);
