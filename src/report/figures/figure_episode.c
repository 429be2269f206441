// One episode of one run, before and after training.
#include <string.h>

#include "core/numeric.h"
#include "report/figures/traces.h"

enum { MAX_CONTROLS = 4, MAX_SIGNALS = 3, GAP = 30, ROW_HEIGHT = 110, ROW_GAP = 16 };

// The controls come before "reward", and the signals after it. Reward stands in for no signals.
static int choose_columns(int *chosen, const su_trace *trace, const su_entry *entry) {
    const int reward = su_trace_column(trace, "reward"), signals = trace->columns - reward - 1;
    int count = 0;
    for (; count < SU_MIN(reward, MAX_CONTROLS); count++)
        chosen[count] = count;
    for (int i = 0; i < SU_MIN(signals, su_is_acrobot(entry) ? 1 : MAX_SIGNALS); i++)
        chosen[count++] = reward + 1 + i;
    if (signals == 0 && reward >= 0)
        chosen[count++] = reward;
    return count;
}

// Traces carry no units. The mountain car has none, and a plug-in's are unknown.
static const char *axis_title(const su_entry *entry, const char *column) {
    static const su_pair titles[] = {{"height", "height (0 to 1)"},
                                     {"torque", "torque (N m)"},
                                     {"angle", "angle (rad)"},
                                     {"spin", "spin (rad/s)"}};
    if (strcmp(entry->data->task, "CartPole-v1") == 0 && strcmp(column, "position") == 0)
        return "position (m)";
    const bool is_scaled = su_is_acrobot(entry) && su_task_number(entry, "torque_limit") != 1;
    if (is_scaled && strcmp(column, "torque") == 0)
        return "torque / limit";
    const char *title = su_pair_find(titles, SU_COUNT_OF(titles), column);
    return title && !entry->is_plugin ? title : column;
}

static void draw_row(su_figure *figure, const su_entry *entry, const su_trace traces[2], int column,
                     int row, const char *x_title) {
    static const char *const headings[] = {"Before training", "After training"};
    const bool is_of_step = column <= su_trace_column(traces, "reward");
    const char *y_title = axis_title(entry, traces->names[column]);
    su_range values = SU_NO_RANGE;
    for (const su_trace *trace = traces; trace < traces + 2; trace++)
        for (int i = is_of_step; i < trace->rows; i++)
            su_range_include(&values, su_trace_value(trace, i, column));
    if (su_is_acrobot(entry))
        values = (su_range){is_of_step ? -1 : 0, 1, false};
    const int width = (SU_FIGURE_WIDTH - SU_LEFT_MARGIN - GAP - SU_RIGHT_MARGIN) / 2;
    for (int side = 0; side < 2; side++) {
        const su_panel panel = {SU_LEFT_MARGIN + side * (width + GAP),
                                28 + row * (ROW_HEIGHT + ROW_GAP),
                                width,
                                ROW_HEIGHT,
                                .x = {0, SU_MAX(traces[side].rows - 1, 1), false},
                                .y = su_range_padded(values)};
        su_draw_x_axis(figure, &panel, x_title);
        su_draw_y_axis(figure, &panel, side == 0 ? y_title : NULL);
        su_draw_frame(figure, &panel, row == 0 ? headings[side] : NULL);
        su_draw_trace(figure, &panel, &traces[side], column, is_of_step);
    }
}

static void show_traces(su_report *report, const su_entry *entry, const su_trace traces[2],
                        const char *caption) {
    int columns[MAX_CONTROLS + MAX_SIGNALS];
    const int count = choose_columns(columns, traces, entry);
    const double dt = su_task_number(entry, "dt");
    const char *x_title =
        dt > 0 && !entry->is_plugin ? su_format(&report->arena, "step (%g s each)", dt) : "step";
    su_figure figure = {"episode", entry->data->task, "One episode, before and after training",
                        SU_FIGURE_WIDTH, .height = count * (ROW_HEIGHT + ROW_GAP) + 56};
    for (int row = 0; row < count; row++)
        draw_row(&figure, entry, traces, columns[row], row, row + 1 == count ? x_title : NULL);
    su_show_figure(report, &figure, caption);
}

// The one that the config names, or else the best.
static const su_entry *choose_entry(su_report *report, const su_group *task) {
    const su_entry *named = su_named_in_config(task, "showcase");
    if (named && named->scores[SU_TEST_SCORE].count)
        return named;
    return su_by_standing(&report->arena, task, SU_TEST_SCORE).members[0];
}

static const su_run_result *best_run(const su_entry *entry, su_metric metric) {
    const su_experiment_results *data = entry->data;
    for (const su_run_result *run = data->runs; run < data->runs + data->run_count; run++)
        if (run->status == SU_RUN_OK && run->score[metric] == entry->scores[metric].about.best)
            return run;
    return NULL;
}

// Then its traces begin at rest too, and its score from there is the one that they show.
static bool trained_from_rest(const su_entry *entry) {
    return su_is_acrobot(entry) && su_task_number(entry, "start_noise") == 0 &&
           su_task_number(entry, "upright_starts") == 0 &&
           su_task_number(entry, "torque_noise") == 0;
}

static const char *peak_sentence(su_arena *arena, const su_trace *trace) {
    const int height = su_trace_column(trace, "height"), peak = su_peak_row(trace, height);
    return su_format(arena, " After training it peaks at a height of %.4f, on step %d.",
                     su_trace_value(trace, peak, height), peak);
}

void su_show_episode(su_report *report, const su_group *task) {
    su_arena *arena = &report->arena;
    const su_entry *entry = choose_entry(report, task);
    const bool from_rest = trained_from_rest(entry);
    // With a changed task, the episode shown may not be the one that height_rest scores.
    const bool by_rest = from_rest && !*entry->tested_with &&
                         strcmp(task->key, su_task_of_metric(SU_HEIGHT_REST)) == 0;
    const su_metric metric = by_rest ? SU_HEIGHT_REST : SU_TEST_SCORE;
    const su_run_result *run = best_run(entry, metric);
    su_trace traces[2];
    if (!run || report->failed)
        return;
    report->failed = !su_results_traces(&traces[0], &traces[1], arena, entry->study, entry->data,
                                        run, &report->error);
    if (report->failed || traces[1].rows < 2 || traces[0].columns != traces[1].columns)
        return;
    const bool is_acrobot = su_is_acrobot(entry) && su_trace_column(&traces[1], "height") >= 0;
    su_print(report, "### The controller\n\n");
    show_traces(report, entry, traces,
                su_format(arena, "Run %d of %s, %s by `%s` (%s), in one greedy episode%s.%s",
                          run->run, entry->short_name,
                          entry->data->run_count > 1 ? "its best" : "scored",
                          su_metric_names[metric], su_score_word(run->score[metric]).text,
                          from_rest ? " from rest" : "",
                          is_acrobot ? peak_sentence(arena, &traces[1]) : ""));
    if (is_acrobot)
        su_show_animation(report, entry, &traces[1]);
}
