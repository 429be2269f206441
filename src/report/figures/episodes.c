// One episode of one run: in motion, and before and after training.
#include <string.h>

#include "core/numeric.h"
#include "plot/film.h"
#include "report/figures/cast.h"
#include "report/figures/figures.h"

enum { MAX_CONTROLS = 4, MAX_SIGNALS = 3, ROW_HEIGHT = 110 };

// A longer episode is played faster, and a much shorter one slower. A task that does not say how
// long its steps are plays at the last rate.
static const double LONGEST_FILM = 20, SHORTEST_FILM = 2, USUAL_STEP = 0.05;

static double value_at(const su_trace *trace, int row, int column) {
    return trace->values[row * trace->columns + column];
}

// The controls come before it, and the signals after it.
static int reward_column(const su_trace *trace) {
    int column = 0;
    while (column + 1 < trace->columns && strcmp(trace->names[column], "reward") != 0)
        column++;
    return column;
}

// A control or a reward belongs to a whole step, and is drawn as a staircase.
static su_chart chart_column(su_arena *arena, const su_trace *trace, int column) {
    const bool is_of_step = column <= reward_column(trace), is_timed = trace->step_seconds > 0;
    su_point *points = SU_SCRATCH(arena, su_point, trace->rows);
    for (int row = 0; points && row < trace->rows; row++)
        points[row] =
            (su_point){.x = is_timed ? row * trace->step_seconds : row,
                       .y = value_at(trace, SU_MIN(row + is_of_step, trace->rows - 1), column)};
    const su_line line = {NULL, is_of_step ? SU_VERMILION : SU_BLUE,
                          is_of_step ? SU_STAIRS : SU_THIN, points, points ? trace->rows : 0};
    return (su_chart){.x = {is_timed ? "time (s)" : "step", .scale = SU_FROM_ZERO},
                      .y = {.title = trace->titles && *trace->titles[column]
                                         ? trace->titles[column]
                                         : trace->names[column]},
                      .lines = {line},
                      .line_count = 1};
}

// The reward stands in for signals that the task lacks.
static void show_before_and_after(su_report *report, const char *task, const su_trace traces[2]) {
    su_chart *charts =
        SU_SCRATCH(&report->arena, su_chart, 2 * (size_t)(MAX_CONTROLS + MAX_SIGNALS));
    const int reward = reward_column(traces), columns = traces->columns;
    size_t count = 0;
    for (int column = 0; charts && column < SU_MIN(columns, reward + 1 + MAX_SIGNALS); column++) {
        if (column < reward ? column >= MAX_CONTROLS : column == reward && reward + 1 < columns)
            continue;
        charts[count++] = chart_column(&report->arena, &traces[0], column);
        charts[count++] = chart_column(&report->arena, &traces[1], column);
    }
    if (count == 0)
        return;
    charts[0].heading = "Before training";
    charts[1].heading = "After training";
    su_figure figure = {"episode", task, .title = "One episode, before and after training"};
    su_draw_charts(&figure, NULL, charts, count,
                   (su_grid){2, ROW_HEIGHT, .shares_x = true, .shares_y = true});
    su_show_figure(report, &figure, "");
}

// The still is the last moment of the highest reward.
static void show_film(su_report *report, const char *task, const su_trace *trace) {
    su_arena *arena = &report->arena;
    const int reward = reward_column(trace);
    su_chart charts[] = {chart_column(arena, trace, SU_MIN(reward + 1, trace->columns - 1)),
                         chart_column(arena, trace, 0)};
    const double step = trace->step_seconds > 0 ? trace->step_seconds : USUAL_STEP;
    const double seconds = step * (trace->rows - 1);
    const double speed = seconds < SHORTEST_FILM ? 1 / floor(SHORTEST_FILM / seconds)
                                                 : ceil(seconds / LONGEST_FILM - 1e-6);
    if (trace->step_seconds > 0 && speed != 1)
        charts[1].x.title = su_format(arena, "time (s), played at %.2g× speed", speed);
    su_film film = {trace->marks, trace->rows, trace->mark_count, step / speed, 1};
    for (int row = 1; row < trace->rows; row++)
        if (value_at(trace, row, reward) >= value_at(trace, film.still, reward))
            film.still = row;
    if (arena->failed)
        return;
    su_figure figure = {"animation", task, .title = "The trained controller in motion"};
    su_draw_film(&figure, &film, charts, SU_COUNT_OF(charts));
    su_show_figure(report, &figure, "");
}

// The one that its config names, or else the best; NULL if none was trained here.
static const su_entry *choose_entry(su_report *report, const su_group *task) {
    const su_group ranked = su_by_standing(&report->arena, task);
    const su_entry *best = NULL;
    for (size_t i = 0; i < ranked.count; i++) {
        const su_entry *entry = ranked.members[i];
        const char *showcase = entry->asked->showcase;
        if (entry->is_outside || entry->test->count == 0)
            continue;
        if (showcase && strcmp(showcase, entry->data->name) == 0)
            return entry;
        best = best ? best : entry;
    }
    return best;
}

// A run that trained from one fixed start has its episode from there, and its training score is
// that episode's.
static const su_scores *scores_to_pick_by(const su_entry *entry) {
    for (size_t i = 0; entry->data->evolved && i < entry->data->metric_count; i++) {
        const su_metric_facts *metric = &entry->data->metrics[i];
        const su_scores *scores = su_scores_of(entry, metric->name);
        const double train = su_scores_of(entry, SU_TRAIN)->about.best;
        if (metric->from_rest && fabs(scores->about.best - train) <= 1e-6 * fabs(train))
            return scores;
    }
    return entry->test;
}

static bool write_episode(su_report *report, const su_group *task, const char *before) {
    const su_entry *entry = choose_entry(report, task);
    if (!entry || report->failed)
        return false;
    const su_scores *scores = scores_to_pick_by(entry);
    const su_run_result *run = entry->data->runs;
    while (run + 1 < entry->data->runs + entry->data->run_count &&
           (run->status != SU_RUN_OK || su_run_measure(run, scores->metric) != scores->about.best))
        run++;
    su_trace traces[2];
    report->failed = !su_results_traces(&traces[0], &traces[1], &report->arena, entry->study,
                                        entry->data, run, &report->error);
    if (report->failed || traces[1].rows < 2 || traces[0].columns != traces[1].columns)
        return false;
    su_print(report, "%s**%s**: run %d of %s, with a `%s` of %s.\n\n", before,
             su_markdown_text(&report->arena, task->key), run->run, entry->short_name,
             scores->metric, su_word_in(scores, scores->about.best).text);
    const bool is_drawn = traces[1].mark_count > 0;
    if (is_drawn)
        show_film(report, task->key, &traces[1]);
    su_fold_begin(&report->page, is_drawn, "Before and after training");
    show_before_and_after(report, task->key, traces);
    su_fold_end(&report->page, is_drawn);
    return true;
}

void su_write_episodes(su_report *report) {
    const char *heading = "## The controllers\n\nOne greedy episode of an experiment's best run, "
                          "from the first test start, or from the training start if that is "
                          "fixed.\n\n";
    const size_t count = SU_MIN(report->tasks.count, SU_DRAWN_TASKS);
    for (size_t i = 0; i < count; i++)
        if (write_episode(report, &report->tasks.items[i], heading))
            heading = "";
    if (!*heading)
        su_note_undrawn(report, count);
}
