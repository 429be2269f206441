// What a run has spent, and how well it is doing.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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

typedef struct {
    su_budget budget;
    int64_t steps, episodes;
    bool keeps_best; // the score is the best so far; otherwise the mean of the recent episodes
    bool diverged;   // a learner sets it when its numbers are no longer finite
    int64_t scored;  // how many scores have been recorded
    double best, recent[SU_RECENT_EPISODES];
    int64_t next_point; // the episode count at which the curve is due a point
    size_t points;
    su_curve_point curve[SU_MAX_CURVE_POINTS];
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
