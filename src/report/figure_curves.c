// Learning curves: over all runs, and of single ones.
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "report/figures.h"

// Of more experiments than there are colours, the best few are drawn.
enum { BEST_FEW = 6, GRID = 96, LEFT = 68, RIGHT = 20 };

// The axis is logarithmic, unless the config says, once runs differ this much in length.
static const double LOG_AXIS_RATIO = 25;

typedef struct {
    const su_entry *entry;
    const su_run_result **runs; // that have a curve, by their final training score, best first
    size_t run_count;
    double steps[GRID], lower[GRID], median[GRID], upper[GRID];
} series;

typedef struct {
    series *items;
    size_t count;
    const char *left_out; // for the caption
    bool is_log;
} selection;

static const su_curve_point *last_point(const su_run_result *run) {
    return &run->curve[run->curve_points - 1];
}

static int best_run_first(const void *a, const void *b) {
    const su_run_result *x = *(const su_run_result *const *)a,
                        *y = *(const su_run_result *const *)b;
    const double first = last_point(x)->score, second = last_point(y)->score;
    return first > second ? -1 : first < second ? 1 : x->run - y->run;
}

static bool find_runs(series *s, su_arena *arena, const su_entry *entry) {
    const su_experiment_results *data = entry->data;
    s->entry = entry;
    s->run_count = 0;
    s->runs = SU_SCRATCH(arena, const su_run_result *, data->run_count);
    for (size_t i = 0; s->runs && i < data->run_count; i++)
        if (data->runs[i].status == SU_RUN_OK && data->runs[i].curve_points)
            s->runs[s->run_count++] = &data->runs[i];
    if (s->run_count)
        qsort(s->runs, s->run_count, sizeof(const su_run_result *), best_run_first);
    return s->run_count;
}

static selection select_series(su_report *report, const su_group *task) {
    su_arena *arena = &report->arena;
    selection chosen = {SU_SCRATCH(arena, series, SU_COLOURS), .left_out = ""};
    su_group shown = *task;
    if (task->count > SU_COLOURS) {
        const bool ranked = su_tested_alike(task);
        shown = ranked ? su_by_standing(arena, task, SU_TEST_SCORE) : *task;
        shown.count = BEST_FEW;
        chosen.left_out = su_format(arena, " These are the %s %d of the %zu experiments%s.",
                                    ranked ? "best" : "first", BEST_FEW, task->count,
                                    ranked ? ", by held-out score" : "");
    }
    su_range lengths = SU_NO_RANGE;
    for (size_t i = 0; chosen.items && i < shown.count; i++)
        if (find_runs(&chosen.items[chosen.count], arena, shown.members[i])) {
            chosen.count++;
            su_range_include(&lengths, shown.members[i]->steps);
        }
    const json_t *log_axis = su_report_setting(report, "log_axis");
    chosen.is_log = log_axis ? json_is_true(log_axis) : lengths.high > LOG_AXIS_RATIO * lengths.low;
    return chosen;
}

static su_range effort_axis(su_range range, bool is_log) {
    if (is_log && range.low >= 1 && range.high >= 10 * range.low)
        return (su_range){range.low, range.high, true};
    return (su_range){0, fmax(range.high, 1), false};
}

// From where every run has a score, to where the median run ends. One that ends sooner keeps its
// last score.
static void find_band(series *s, su_arena *arena, bool is_log) {
    const size_t count = s->run_count;
    double *values = SU_SCRATCH(arena, double, count), first = 1;
    size_t *cursor = SU_SCRATCH(arena, size_t, count);
    if (!values || !cursor)
        return;
    for (size_t i = 0; i < count; i++) {
        first = fmax(first, (double)s->runs[i]->curve[0].steps);
        values[i] = (double)last_point(s->runs[i])->steps;
    }
    const double last = fmax(first, su_quantile(values, count, 0.5));
    for (int g = 0; g < GRID; g++) {
        const double share = g / (GRID - 1.0);
        const double steps =
            is_log ? first * pow(last / first, share) : first + (last - first) * share;
        s->steps[g] = g == GRID - 1 ? last : steps;
        for (size_t i = 0; i < count; i++) {
            const su_run_result *run = s->runs[i];
            while (cursor[i] + 1 < run->curve_points &&
                   (double)run->curve[cursor[i] + 1].steps <= s->steps[g])
                cursor[i]++;
            values[i] = run->curve[cursor[i]].score;
        }
        s->median[g] = su_quantile(values, count, 0.5);
        s->lower[g] = su_quantile(values, count, 0.25);
        s->upper[g] = su_quantile(values, count, 0.75);
    }
}

static void draw_band(su_figure *figure, const su_panel *panel, const series *s, size_t colour,
                      bool is_crowded) {
    su_path band = su_path_begin(figure);
    for (int g = 0; g < GRID; g++)
        su_path_line(&band, su_panel_x(panel, s->steps[g]), su_panel_y(panel, s->upper[g]));
    for (int g = GRID - 1; g >= 0; g--)
        su_path_line(&band, su_panel_x(panel, s->steps[g]), su_panel_y(panel, s->lower[g]));
    su_path_end(&band, "fill=\"%s\" opacity=\"%s\"", su_colour(colour), is_crowded ? ".1" : ".2");
}

// A curve of one point would not show as a line.
static void draw_end(su_figure *figure, const su_panel *panel, double x, double y, size_t colour) {
    su_draw(figure, "<circle cx=\"%ld\" cy=\"%ld\" r=\"2.5\" fill=\"%s\"/>\n",
            lrint(su_panel_x(panel, x)), lrint(su_panel_y(panel, y)), su_colour(colour));
}

static void draw_median(su_figure *figure, const su_panel *panel, const series *s, size_t colour) {
    su_path line = su_path_begin(figure);
    for (int g = 0; g < GRID; g++)
        su_path_line(&line, su_panel_x(panel, s->steps[g]), su_panel_y(panel, s->median[g]));
    su_path_end(&line, "%s", su_line_style(colour).text);
    draw_end(figure, panel, s->steps[GRID - 1], s->median[GRID - 1], colour);
}

// Learners and evolution have a panel each, because their curves measure different things.
static void draw_kind(su_figure *figure, su_panel panel, const selection *chosen, bool evolved) {
    su_range steps = SU_NO_RANGE;
    size_t count = 0;
    for (const series *s = chosen->items; s < chosen->items + chosen->count; s++)
        if (s->entry->data->evolved == evolved) {
            su_range_include(&steps, s->steps[0]);
            su_range_include(&steps, s->steps[GRID - 1]);
            count++;
        }
    panel.x = effort_axis(steps, chosen->is_log);
    su_draw_x_axis(figure, &panel,
                   panel.x.is_log ? "environment steps (log scale)" : "environment steps");
    su_draw_y_axis(figure, &panel,
                   panel.left == LEFT ? chosen->items->entry->data->score_name : "");
    su_draw_frame(figure, &panel,
                  evolved ? "Best fitness so far, greedy"
                          : "Mean of the last 100 episodes, sampled");
    for (size_t i = 0; i < chosen->count; i++)
        if (chosen->items[i].entry->data->evolved == evolved && chosen->items[i].run_count > 1)
            draw_band(figure, &panel, &chosen->items[i], i, count > 4);
    for (size_t i = 0; i < chosen->count; i++)
        if (chosen->items[i].entry->data->evolved == evolved)
            draw_median(figure, &panel, &chosen->items[i], i);
}

void su_show_learning_curves(su_report *report, const su_group *task) {
    const selection chosen = select_series(report, task);
    const char *names[SU_COLOURS];
    su_range scores = SU_NO_RANGE;
    bool has_kind[2] = {false, false};
    for (size_t i = 0; i < chosen.count; i++) {
        series *s = &chosen.items[i];
        find_band(s, &report->arena, chosen.is_log);
        for (int g = 0; g < GRID; g++) {
            su_range_include(&scores, s->lower[g]);
            su_range_include(&scores, s->upper[g]);
        }
        names[i] = s->entry->label;
        has_kind[s->entry->data->evolved] = true;
    }
    if (chosen.count == 0)
        return;
    su_figure figure = {"curves", task->key, "Learning curves", .width = SU_FIGURE_WIDTH};
    const int panels = has_kind[0] + has_kind[1], gap = 56;
    const int width = (SU_FIGURE_WIDTH - LEFT - RIGHT - gap * (panels - 1)) / SU_MAX(panels, 1);
    su_panel panel = {LEFT, 28, width, 290, .y = su_range_padded(scores)};
    for (int evolved = 0; evolved < 2; evolved++)
        if (has_kind[evolved]) {
            draw_kind(&figure, panel, &chosen, evolved);
            panel.left += width + gap;
        }
    figure.height =
        (int)su_draw_legend(&figure, panel.top + panel.height + 46, names, chosen.count) + 8;
    su_print(report, "### Learning\n\n");
    su_show_figure(report, &figure,
                   su_format(&report->arena,
                             "The training score: the line is the median over the runs, and the "
                             "band holds their middle half. A line ends where half of its runs "
                             "have; one that ends sooner keeps its last score.%s",
                             chosen.left_out));
}

static double effort(const su_curve_point *point, bool in_episodes) {
    return (double)(in_episodes ? point->episodes : point->steps);
}

// The best, the median and the worst. Of an even number, the median is the better middle one.
static const su_run_result *picked_run(const series *s, size_t pick) {
    return s->runs[pick * (s->run_count - 1) / 2];
}

static void draw_run(su_figure *figure, const su_panel *panel, const su_run_result *run,
                     bool in_episodes, size_t colour) {
    su_path line = su_path_begin(figure);
    double drawn_x = -INFINITY;
    for (const su_curve_point *point = run->curve; point <= last_point(run); point++) {
        const double x = su_panel_x(panel, effort(point, in_episodes));
        const bool ends_or_starts_gap =
            point == last_point(run) || su_panel_x(panel, effort(point + 1, in_episodes)) > x + 2;
        if (x < drawn_x + 1 && !ends_or_starts_gap)
            continue;
        su_path_line(&line, x, su_panel_y(panel, point->score));
        drawn_x = x;
    }
    su_path_end(&line, "fill=\"none\" stroke=\"%s\" stroke-width=\"1.4\"", su_colour(colour));
    draw_end(figure, panel, effort(last_point(run), in_episodes), last_point(run)->score, colour);
}

static void draw_three_runs(su_figure *figure, su_panel panel, const series *s, bool is_log) {
    const bool in_episodes = s->entry->data->budget.unit == SU_EPISODES;
    su_range spent = SU_NO_RANGE;
    for (size_t pick = 0; pick < 3; pick++) {
        su_range_include(&spent, effort(picked_run(s, pick)->curve, in_episodes));
        su_range_include(&spent, effort(last_point(picked_run(s, pick)), in_episodes));
    }
    panel.x = effort_axis(spent, is_log);
    static const char *const titles[2][2] = {{"steps", "steps (log scale)"},
                                             {"episodes", "episodes (log scale)"}};
    su_draw_x_axis(figure, &panel, titles[in_episodes][panel.x.is_log]);
    su_draw_y_axis(figure, &panel, panel.left == LEFT ? s->entry->data->score_name : NULL);
    su_draw_frame(figure, &panel, s->entry->label);
    for (size_t pick = 3; pick-- > 0;)
        draw_run(figure, &panel, picked_run(s, pick), in_episodes, pick);
}

void su_show_single_runs(su_report *report, const su_group *task) {
    const selection chosen = select_series(report, task);
    su_range scores = SU_NO_RANGE;
    double label_width = 0;
    bool has_several = false;
    for (const series *s = chosen.items; s < chosen.items + chosen.count; s++) {
        for (size_t pick = 0; pick < 3; pick++)
            for (size_t i = 0; i < picked_run(s, pick)->curve_points; i++)
                su_range_include(&scores, picked_run(s, pick)->curve[i].score);
        has_several |= s->run_count > 1;
        label_width = fmax(label_width, su_text_pixels(s->entry->label));
    }
    if (!has_several)
        return;
    static const size_t columns_for[SU_COLOURS + 1] = {1, 1, 2, 3, 2, 3, 3, 4, 4, 3};
    const size_t columns = SU_MIN(columns_for[chosen.count], label_width > 230   ? 2
                                                             : label_width > 160 ? 3
                                                                                 : 4);
    const int gap = 30, height = chosen.count > 2 ? 160 : 240, pitch = height + 68;
    const int width = (SU_FIGURE_WIDTH - LEFT - RIGHT + gap) / (int)columns - gap;
    su_figure figure = {"runs", task->key, "The best, the median and the worst run",
                        .width = SU_FIGURE_WIDTH};
    for (size_t i = 0; i < chosen.count; i++) {
        const int row = (int)(i / columns), column = (int)(i % columns);
        const su_panel panel = {LEFT + column * (width + gap), 28 + row * pitch, width, height,
                                .y = su_range_padded(scores)};
        draw_three_runs(&figure, panel, &chosen.items[i], chosen.is_log);
        figure.height = (row + 1) * pitch + 4;
    }
    static const char *const names[] = {"best run", "median run", "worst run"};
    figure.height = (int)su_draw_legend(&figure, figure.height, names, SU_COUNT_OF(names)) + 8;
    su_show_figure(report, &figure,
                   su_format(&report->arena,
                             "The training score of three runs of each experiment, picked by where "
                             "it ended.%s",
                             chosen.left_out));
}
