#include "algos/progress.h"

#include <math.h>
#include <stdio.h>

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
    if (episodes > 0 && progress->episodes >= progress->next_point) {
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

void su_progress_declare(su_progress *progress, const char *const *names) {
    su_diagnostics *d = &progress->diagnostics;
    for (d->count = 0; d->count < SU_MAX_DIAGNOSTICS && names[d->count]; d->count++)
        snprintf(d->names[d->count], sizeof *d->names, "%s", names[d->count]);
}

typedef struct su_diagnostic_span span;

static void double_spans(su_diagnostics *d) {
    for (int i = 0; i < SU_DIAGNOSTIC_SPANS; i++) {
        const span half = d->spans[i];
        span *whole = &d->spans[i / 2];
        d->spans[i] = (span){0};
        whole->steps = SU_MAX(whole->steps, half.steps);
        whole->episodes = SU_MAX(whole->episodes, half.episodes);
        for (int k = 0; k < d->count; k++) {
            whole->sum[k] += half.sum[k];
            whole->values[k] += half.values[k];
        }
    }
    d->doublings++;
}

void su_progress_log(su_progress *progress, const double *values) {
    su_diagnostics *d = &progress->diagnostics;
    const int64_t step = SU_MAX(progress->steps - 1, 0);
    while (step >> d->doublings >= SU_DIAGNOSTIC_SPANS)
        double_spans(d);
    span *present = &d->spans[step >> d->doublings];
    present->steps = progress->steps;
    present->episodes = progress->episodes;
    for (int k = 0; k < d->count; k++)
        if (isfinite(values[k])) {
            present->sum[k] += values[k];
            present->values[k]++;
        }
}

size_t su_progress_diagnostics(su_curve curves[SU_MAX_DIAGNOSTICS], su_arena *arena,
                               const su_progress *progress) {
    const su_diagnostics *d = &progress->diagnostics;
    size_t found = 0;
    for (int k = 0; k < d->count; k++) {
        su_curve_point points[SU_DIAGNOSTIC_SPANS];
        size_t count = 0;
        for (const span *s = d->spans; s < d->spans + SU_DIAGNOSTIC_SPANS; s++)
            if (s->values[k] > 0)
                points[count++] =
                    (su_curve_point){s->steps, s->episodes, s->sum[k] / (double)s->values[k]};
        if (count > 0)
            curves[found++] =
                (su_curve){su_arena_string(arena, d->names[k]),
                           su_arena_copy(arena, points, count * sizeof *points), count};
    }
    return found;
}
