#include "report/figures/bands.h"

#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"

// Validation has its own step counts. Other curves are read on a grid, whose spacing is the finer
// of a share of its length and a growth, so that it suits a linear axis and a logarithmic one. Each
// point sorts the runs, and more runs give a smoother line, so with a crowd the grid is coarser.
static const double GRID_SHARE = 1.0 / 80, GRID_GROWTH = 0.12, CROWD = 200, COARSEST = 4;

static const double LOG_AXIS_RATIO = 8;

// A line has not moved while it stays within this share of its chart's height.
static const double IDLE_SHARE = 0.03;

su_point su_typical_point(double x, double *values, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (isfinite(values[i]))
            values[kept++] = values[i];
    su_sort(values, kept);
    const su_interval interval = su_iqm_interval(values, kept);
    return (su_point){x, su_describe(values, kept).iqm, interval.low, interval.high};
}

const su_curve_point *su_point_at(su_curve curve, double steps) {
    size_t low = 0, high = curve.count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if ((double)curve.points[middle].steps <= steps)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &curve.points[low - 1] : NULL;
}

static double end_of(const su_curve *curve) {
    return (double)curve->points[curve->count - 1].steps;
}

static int shortest_first(const void *a, const void *b) {
    return (end_of(a) > end_of(b)) - (end_of(a) < end_of(b));
}

// After these steps, which are before the end.
static double next_steps(const su_curve *median, double steps, size_t runs) {
    const double next_point = (double)su_point_at(*median, steps)[1].steps;
    if (strcmp(median->name, SU_VALIDATION) == 0 || strcmp(median->name, SU_SECONDS) == 0)
        return next_point;
    const double spacing = fmin(GRID_GROWTH * steps + 1, GRID_SHARE * end_of(median));
    const double on_grid = steps + spacing * SU_CLAMP((double)runs / CROWD, 1, COARSEST);
    // A training curve has no points in a flat stretch, where other runs may have many.
    return fmin(strcmp(median->name, SU_TRAIN) == 0 ? on_grid : fmax(on_grid, next_point),
                end_of(median));
}

// Moves each curve on to its last point at or before the steps, and says whether any has moved.
static bool advance(su_curve *curves, size_t count, double steps) {
    bool moved = false;
    for (su_curve *curve = curves; curve < curves + count; curve++)
        for (; curve->count > 1 && (double)curve->points[1].steps <= steps; curve->count--) {
            curve->points++;
            moved = true;
        }
    return moved;
}

su_line su_band_of(su_arena *arena, const su_actor *actor, const char *curve) {
    const su_experiment_results *data = actor->entry->data;
    su_line line = {actor->name, .style = actor->style};
    su_curve *curves = SU_SCRATCH(arena, su_curve, data->run_count);
    double *values = SU_SCRATCH(arena, double, data->run_count), first = 0;
    size_t count = 0;
    for (size_t i = 0; curves && values && i < data->run_count; i++) {
        curves[count] = su_run_curve(&data->runs[i], curve);
        if (data->runs[i].status == SU_RUN_OK && curves[count].count)
            first = fmax(first, (double)curves[count++].points->steps);
    }
    if (count == 0)
        return line;
    qsort(curves, count, sizeof *curves, shortest_first);
    const su_curve median = curves[count / 2];
    su_text points = {0};
    su_point point = {0};
    for (double steps = fmin(first, end_of(&median));;) {
        const bool is_end = steps >= end_of(&median);
        if (advance(curves, count, is_end ? INFINITY : steps) || points.length == 0) {
            for (size_t i = 0; i < count; i++)
                values[i] = curves[i].points->score;
            point = su_typical_point(steps, values, count);
        }
        point.x = steps;
        su_text_append(&points, &point, sizeof point);
        if (is_end)
            break;
        steps = next_steps(&median, steps, count);
    }
    arena->failed |= points.failed;
    line.points = points.failed ? NULL : su_arena_copy(arena, points.bytes, points.length);
    line.count = line.points ? points.length / sizeof point : 0;
    su_text_free(&points);
    return line;
}

void su_add_line(su_chart *chart, su_line line) {
    if (line.count && chart->line_count < SU_STYLES)
        chart->lines[chart->line_count++] = line;
}

// A logarithmic axis would give most of its width to the start, where no line has moved yet.
static void skip_idle_start(su_chart *chart) {
    su_line *const end = chart->lines + chart->line_count;
    su_axis scores = {0};
    for (const su_line *line = chart->lines; line < end; line++)
        for (size_t i = 0; i < line->count; i++)
            su_axis_include(&scores, line->points[i].y);
    const double idle = IDLE_SHARE * scores.high - IDLE_SHARE * scores.low;
    double start = INFINITY;
    for (const su_line *line = chart->lines; line < end; line++) {
        size_t i = 0;
        while (i + 2 < line->count && fabs(line->points[i + 1].y - line->points[0].y) < idle)
            i++;
        start = fmin(start, line->points[i].x);
    }
    for (su_line *line = chart->lines; line < end; line++)
        for (; line->count > 1 && line->points[1].x <= start; line->count--)
            line->points++;
}

su_axis su_effort_axis(su_report *report, su_chart *chart, const char *title, bool suits_log) {
    su_axis ends = {.scale = SU_LOG}, all = ends;
    for (const su_line *line = chart->lines; line < chart->lines + chart->line_count; line++) {
        su_axis_include(&ends, line->points[line->count - 1].x);
        for (size_t i = 0; i < line->count; i++)
            su_axis_include(&all, line->points[i].x);
    }
    bool is_log = suits_log || ends.high > LOG_AXIS_RATIO * ends.low;
    for (size_t i = report->all.count; i-- > 0;)
        if (report->all.members[i]->asked->axis != SU_AXIS_AUTO)
            is_log = report->all.members[i]->asked->axis == SU_AXIS_LOG;
    if (!is_log || all.high <= 5 * all.low)
        return (su_axis){title, .scale = SU_FROM_ZERO};
    skip_idle_start(chart);
    return (su_axis){su_format(&report->arena, "%s (log scale)", title), .scale = SU_LOG};
}

const char *su_band_words(const su_report *report) {
    bool ranges = false, intervals = false;
    for (size_t i = 0; i < report->all.count; i++) {
        const size_t runs = report->all.members[i]->test->count;
        ranges |= runs > 0 && runs < SU_INTERVAL_RUNS;
        intervals |= runs >= SU_INTERVAL_RUNS;
    }
    _Static_assert(SU_INTERVAL_RUNS == 10, "these words have the number");
    return !ranges      ? "its 95% interval"
           : !intervals ? "the range of the runs"
                        : "its 95% interval, or with fewer than 10 runs their range";
}
