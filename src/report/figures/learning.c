// Scores during training.
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "report/figures/bands.h"
#include "report/figures/figures.h"
#include "report/topics/topics.h"

static const char *score_name(const su_cast *cast) {
    return cast->task->members[0]->data->score_name;
}

// Points that fall within one generation have the same time, and only the last of them stays.
static su_line against_time(su_arena *arena, su_line scores, su_line clock) {
    su_point *points = SU_SCRATCH(arena, su_point, scores.count);
    su_line line = {scores.name, scores.style, .points = points};
    for (size_t i = 0; points && clock.count == scores.count && i < scores.count; i++) {
        points[line.count] = scores.points[i];
        points[line.count].x = clock.points[i].y;
        line.count += i + 1 == scores.count || clock.points[i + 1].y > 1.005 * clock.points[i].y;
    }
    return line;
}

static size_t chart_validation(su_chart *chart, su_report *report, const su_cast *cast,
                               bool in_time) {
    su_arena *arena = &report->arena;
    for (const su_actor *actor = cast->actors; actor < cast->actors + cast->count; actor++) {
        if (!actor->entry->validation_key)
            continue;
        const su_line line = su_band_of(arena, actor, SU_VALIDATION);
        su_add_line(chart, in_time ? against_time(arena, line, su_band_of(arena, actor, SU_SECONDS))
                                   : line);
    }
    const double target = su_target_of(cast->task);
    chart->heading = cast->task->key;
    chart->labels_ends = true;
    chart->x =
        su_effort_axis(report, chart, in_time ? "seconds of training" : "environment steps", false);
    chart->y.title = su_format(arena, "validation %s", score_name(cast));
    chart->at_y = (su_rule){isnan(target) ? NULL : "target", target};
    return chart->line_count > 0;
}

static size_t chart_in_steps(su_chart *charts, su_report *report, const su_cast *cast) {
    return chart_validation(charts, report, cast, false);
}

static size_t chart_in_time(su_chart *charts, su_report *report, const su_cast *cast) {
    return chart_validation(charts, report, cast, true);
}

// Learners and evolution never share axes here, because their curves measure different things. A
// logarithmic axis suits evolution, which gains most in its first few hundredths.
static size_t chart_training(su_chart *charts, su_report *report, const su_cast *cast) {
    su_chart *chart = charts;
    for (int evolved = 0; evolved < 2; evolved++) {
        for (const su_actor *actor = cast->actors; actor < cast->actors + cast->count; actor++)
            if (actor->entry->data->evolved == evolved)
                su_add_line(chart, su_band_of(&report->arena, actor, SU_TRAIN));
        chart->heading = cast->task->key;
        chart->x = su_effort_axis(report, chart, "environment steps", evolved);
        chart->y.title =
            su_format(&report->arena, "%s %s", evolved ? "best" : "sampled", score_name(cast));
        chart += chart->line_count > 0;
    }
    return (size_t)(chart - charts);
}

static double last_score(su_curve curve) {
    return curve.points[curve.count - 1].score;
}

static int best_end_first(const void *a, const void *b) {
    const su_curve *x = a, *y = b;
    return (last_score(*x) < last_score(*y)) - (last_score(*x) > last_score(*y));
}

// With no more points than a chart can show.
static su_line line_of_run(su_arena *arena, su_curve curve, bool in_episodes) {
    su_point *points = SU_SCRATCH(arena, su_point, curve.count);
    su_line line = {.shape = SU_THIN, .points = points};
    for (size_t i = 0; points && i < curve.count; i++) {
        const su_curve_point *point = &curve.points[i];
        const double x = (double)(in_episodes ? point->episodes : point->steps);
        const bool turns = i == 0 || i + 1 == curve.count || point->score == point[-1].score ||
                           point->score == point[1].score;
        if (turns || x > 1.025 * points[line.count - 1].x)
            points[line.count++] = (su_point){.x = x, .y = point->score};
    }
    return line;
}

static size_t chart_single_runs(su_chart *charts, su_report *report, const su_cast *cast) {
    static const char *const names[] = {"best run", "median run", "worst run"};
    static const int styles[] = {SU_BLUE, SU_GREEN, SU_VERMILION};
    su_chart *chart = charts;
    for (const su_actor *actor = cast->actors; actor < cast->actors + cast->count; actor++) {
        const su_experiment_results *data = actor->entry->data;
        const bool in_episodes = data->budget.unit == SU_EPISODES;
        su_curve *curves = SU_SCRATCH(&report->arena, su_curve, data->run_count);
        size_t count = 0;
        for (size_t i = 0; curves && i < data->run_count; i++) {
            curves[count] = su_run_curve(&data->runs[i], SU_TRAIN);
            count += data->runs[i].status == SU_RUN_OK && curves[count].count;
        }
        if (count < 2)
            continue;
        qsort(curves, count, sizeof *curves, best_end_first);
        for (size_t pick = 0; pick < SU_COUNT_OF(names); pick++) {
            su_line line = line_of_run(&report->arena, curves[pick * (count - 1) / 2], in_episodes);
            line.name = names[pick];
            line.style = styles[pick];
            su_add_line(chart, line);
        }
        chart->heading = actor->name;
        chart->x = su_effort_axis(report, chart, in_episodes ? "episodes" : "steps", data->evolved);
        chart++->y.title = score_name(cast);
    }
    return (size_t)(chart - charts);
}

// What a reader has to know about the lines that are there, and those that are not.
static const char *remarks(su_report *report, bool of_validation) {
    const su_cast *cast = su_cast_tasks(report);
    bool is_cut = false, differ = false, lack_curves = false, lack_runs = false;
    for (size_t t = 0; cast && t < report->tasks.count; t++, cast++) {
        const char *key = NULL;
        is_cut |= cast->count < cast->task->count;
        for (const su_actor *actor = cast->actors; actor < cast->actors + cast->count; actor++) {
            const su_entry *entry = actor->entry;
            if (entry->validation_key) {
                differ |= key && strcmp(entry->validation_key, key) != 0;
                key = entry->validation_key;
            }
            lack_curves |= entry->test->count && !entry->validation_key;
            lack_runs |= entry->diverged + entry->untrained > 0;
        }
    }
    return su_format(
        &report->arena, "%s%s%s%s",
        is_cut ? " Of many experiments, these are the best held out, and each method's best." : "",
        lack_runs ? " Runs that diverged or never trained are left out." : "",
        of_validation && lack_curves
            ? " An experiment has no line unless all its runs were validated."
            : "",
        of_validation && differ ? " Their validations differ in conditions or starts, so only the "
                                  "held-out scores rank them."
                                : "");
}

static void show_training(su_report *report, bool folded) {
    const char *caption = su_format(
        &report->arena,
        "The training score. A learner's is the mean of its last 100 episodes, in which it "
        "explores. Evolution's is its best fitness so far, which luck inflates, so the two do not "
        "compare. A line is the IQM of the runs, and the band is %s.%s",
        su_band_words(report), remarks(report, false));
    const su_figure_plan plan = {"curves",       "Training curves", caption,
                                 chart_training, .shares_y = true,  .folded = folded};
    su_show_charts(report, &plan);
}

void su_show_main_figure(su_report *report) {
    const char *caption =
        su_format(&report->arena,
                  "Each method's current policy, played greedily on validation starts. A line is "
                  "the interquartile mean (IQM) of the runs, and the band is %s.%s",
                  su_band_words(report), remarks(report, true));
    const su_figure_plan plan = {"validation", "Validation score against steps", caption,
                                 .chart = chart_in_steps};
    if (!su_show_charts(report, &plan))
        show_training(report, false);
}

void su_write_learning(su_report *report) {
    const size_t start = report->page.length;
    su_print(report, "## Learning\n\n");
    const size_t after_heading = report->page.length;
    const su_figure_plan in_time = {
        "time", "Validation score against training time",
        "The curves of the first figure, against the seconds that a run had trained for on one "
        "core. Validation and testing are not counted.",
        .chart = chart_in_time};
    const su_figure_plan single_runs = {
        "runs",
        "The best, the median and the worst run",
        "The training score of three runs of each experiment, picked by where it ended.",
        chart_single_runs,
        .one_a_task = true,
        .shares_y = true,
        .folded = true};
    if (su_show_charts(report, &in_time))
        show_training(report, true);
    su_show_charts(report, &single_runs);
    su_write_milestones(report);
    if (report->page.length == after_heading)
        report->page.length = start;
}
