#include "algos/progress.h"

#include <math.h>

#include "core/numeric.h"

double su_progress_score(const su_progress *progress) {
    if (progress->scored == 0)
        return NAN;
    if (progress->keeps_best)
        return progress->best;
    const int count = (int)SU_MIN(progress->scored, SU_RECENT_EPISODES);
    double sum = 0;
    for (int i = 0; i < count; i++)
        sum += progress->recent[i];
    return sum / count;
}

// The largest of 1, 2, 5, 10, 20 and so on that is at most 2% of `episodes`.
static int64_t point_spacing(int64_t episodes) {
    int64_t decade = 1;
    while (episodes >= 500 * decade)
        decade *= 10;
    return decade * (episodes >= 250 * decade ? 5 : episodes >= 100 * decade ? 2 : 1);
}

static void add_point(su_progress *progress) {
    const su_curve_point point = {progress->steps, progress->episodes, su_progress_score(progress)};
    const su_curve_point *end = progress->curve + progress->points;
    bool extends_flat =
        progress->points >= 2 && end[-1].score == point.score && end[-2].score == point.score;
    if (extends_flat || progress->points == SU_MAX_CURVE_POINTS)
        progress->points--;
    if (isfinite(point.score))
        progress->curve[progress->points++] = point;
}

void su_progress_record(su_progress *progress, double score, int episodes) {
    if (progress->scored == 0 || score > progress->best || isnan(progress->best))
        progress->best = score;
    progress->recent[progress->scored++ % SU_RECENT_EPISODES] = score;
    progress->episodes += episodes;
    if (progress->episodes >= progress->next_point) {
        add_point(progress);
        const int64_t spacing = point_spacing(progress->episodes);
        progress->next_point = (progress->episodes / spacing + 1) * spacing;
    }
}

void su_progress_close(su_progress *progress) {
    if (progress->points > 0 && progress->curve[progress->points - 1].steps == progress->steps)
        progress->points--;
    add_point(progress);
}

int64_t su_progress_left(const su_progress *progress) {
    const su_budget *budget = &progress->budget;
    return budget->amount - (budget->unit == SU_STEPS ? progress->steps : progress->episodes);
}

double su_progress_fraction(const su_progress *progress) {
    return fmin(1, 1 - (double)su_progress_left(progress) / (double)progress->budget.amount);
}
