// Learning curves: over all runs, and of single ones.
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "report/figures.h"

// Of more than MAX_SERIES experiments, the best few are drawn. More bands than IN_PANEL turn to
// mud.
enum { MAX_SERIES = 12, BEST_FEW = 8, IN_PANEL = 4, GRID = 96, LEFT = 68, RIGHT = 20 };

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
    bool is_log_by_config;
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
    selection chosen = {SU_SCRATCH(arena, series, MAX_SERIES), .left_out = ""};
    su_group shown = *task;
    if (task->count > MAX_SERIES) {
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
    chosen.is_log_by_config = log_axis;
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

static void draw_band(su_figure *figure, const su_panel *panel, const series *s, su_hue colour) {
    su_path band = su_path_begin(figure);
    for (int g = 0; g < GRID; g++)
        su_path_line(&band, su_panel_x(panel, s->steps[g]), su_panel_y(panel, s->upper[g]));
    for (int g = GRID - 1; g >= 0; g--)
        su_path_line(&band, su_panel_x(panel, s->steps[g]), su_panel_y(panel, s->lower[g]));
    su_path_end(&band, "fill=\"%s\" opacity=\".16\"", su_colour(colour));
}

// A curve of one point would not show as a line.
static void draw_end(su_figure *figure, const su_panel *panel, double x, double y, su_hue colour) {
    su_draw(figure, "<circle cx=\"%ld\" cy=\"%ld\" r=\"2.5\" fill=\"%s\"/>\n",
            lrint(su_panel_x(panel, x)), lrint(su_panel_y(panel, y)), su_colour(colour));
}

static void draw_median(su_figure *figure, const su_panel *panel, const series *s, su_hue colour) {
    su_path line = su_path_begin(figure);
    for (int g = 0; g < GRID; g++)
        su_path_line(&line, su_panel_x(panel, s->steps[g]), su_panel_y(panel, s->median[g]));
    su_path_end(&line, "fill=\"none\" stroke=\"%s\" stroke-width=\"1.8\"", su_colour(colour));
    draw_end(figure, panel, s->steps[GRID - 1], s->median[GRID - 1], colour);
}

typedef struct {
    const series *lines[IN_PANEL];
    size_t count;
    su_range steps; // of all charts of its kind
    su_hue first_hue;
} chart;

// Learners and evolution never share a chart, because their curves measure different things.
// Returns how many charts this kind fills.
static size_t deal_series(chart *charts, const selection *chosen, bool evolved) {
    const series *kind[MAX_SERIES];
    su_range steps = SU_NO_RANGE;
    size_t count = 0;
    for (const series *s = chosen->items; s < chosen->items + chosen->count; s++)
        if (s->entry->data->evolved == evolved) {
            su_range_include(&steps, s->steps[0]);
            su_range_include(&steps, s->steps[GRID - 1]);
            kind[count++] = s;
        }
    const size_t filled = SU_DIVIDE_UP(count, IN_PANEL);
    for (size_t i = 0; i < count; i++) {
        chart *c = &charts[i * filled / count];
        c->lines[c->count++] = kind[i];
        c->steps = effort_axis(steps, chosen->is_log);
    }
    return filled;
}

// Returns where its legend ends.
static int draw_chart(su_figure *figure, su_panel panel, const chart *c) {
    const su_experiment_results *data = c->lines[0]->entry->data;
    panel.x = c->steps;
    su_draw_x_axis(figure, &panel,
                   panel.x.is_log ? "environment steps (log scale)" : "environment steps");
    su_draw_y_axis(figure, &panel, panel.left == LEFT ? data->score_name : NULL);
    su_draw_frame(figure, &panel,
                  data->evolved ? "Best fitness so far, greedy" : "Last 100 episodes, sampled");
    for (size_t i = 0; i < c->count; i++)
        if (c->lines[i]->run_count > 1)
            draw_band(figure, &panel, c->lines[i], c->first_hue + i);
    int y = (int)(panel.top + panel.height) + 38;
    for (size_t i = 0; i < c->count; i++) {
        draw_median(figure, &panel, c->lines[i], c->first_hue + i);
        su_draw_key(figure, panel.left, y += 17, panel.width + 16, c->first_hue + i,
                    c->lines[i]->entry->tag);
    }
    return y + 12;
}

void su_show_learning_curves(su_report *report, const su_group *task) {
    const selection chosen = select_series(report, task);
    su_range scores = SU_NO_RANGE;
    for (series *s = chosen.items; s < chosen.items + chosen.count; s++) {
        find_band(s, &report->arena, chosen.is_log);
        for (int g = 0; g < GRID; g++) {
            su_range_include(&scores, s->lower[g]);
            su_range_include(&scores, s->upper[g]);
        }
    }
    chart charts[MAX_SERIES / IN_PANEL + 1] = {0};
    size_t count = deal_series(charts, &chosen, false);
    count += deal_series(charts + count, &chosen, true);
    if (count == 0)
        return;
    if (count == 2 && chosen.count <= IN_PANEL)
        charts[1].first_hue = charts[0].count;
    su_figure figure = {"curves", task->key, "Learning curves", .width = SU_FIGURE_WIDTH};
    const int columns = count > 3 ? 2 : (int)count, gap = 32;
    const int width = (SU_FIGURE_WIDTH - LEFT - RIGHT + gap) / columns - gap;
    su_panel panel = {.width = width, .height = 260, .y = su_range_padded(scores)};
    for (int i = 0; i < (int)count; i++) {
        panel.left = LEFT + i % columns * (width + gap);
        panel.top = i % columns ? panel.top : figure.height + 28;
        const int bottom = draw_chart(&figure, panel, &charts[i]);
        figure.height = SU_MAX(figure.height, bottom);
    }
    su_print(report, "### Learning\n\n");
    su_show_figure(report, &figure,
                   su_format(&report->arena,
                             "The training score: the line is the median over the runs, and the "
                             "band holds their middle half. A line stops where half of its runs "
                             "have ended; a run that ends sooner keeps its last score.%s",
                             chosen.left_out));
}

static double effort(const su_curve_point *point, bool in_episodes) {
    return (double)(in_episodes ? point->episodes : point->steps);
}

// The best, the median and the worst. Of an even number, the median is the better middle one.
static const su_hue pick_hues[] = {SU_BLUE, SU_GREEN, SU_VERMILION};
static const su_run_result *picked_run(const series *s, size_t pick) {
    return s->runs[pick * (s->run_count - 1) / 2];
}

static void draw_run(su_figure *figure, const su_panel *panel, const su_run_result *run,
                     bool in_episodes, su_hue colour) {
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

static void draw_three_runs(su_figure *figure, su_panel panel, const series *s,
                            const selection *chosen) {
    // Evolution does most of its gaining in its first few hundredths.
    const bool is_log = chosen->is_log_by_config ? chosen->is_log : s->entry->data->evolved;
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
    su_draw_frame(figure, &panel, s->entry->tag);
    for (size_t pick = 3; pick-- > 0;)
        draw_run(figure, &panel, picked_run(s, pick), in_episodes, pick_hues[pick]);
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
        label_width = fmax(label_width, su_text_pixels(s->entry->tag));
    }
    if (!has_several)
        return;
    static const size_t columns_for[MAX_SERIES + 1] = {1, 1, 2, 3, 2, 3, 3, 4, 4, 3, 4, 4, 4};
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
        draw_three_runs(&figure, panel, &chosen.items[i], &chosen);
        figure.height = (row + 1) * pitch + 4;
    }
    static const char *const names[] = {"best run", "median run", "worst run"};
    for (int pick = 0; pick < 3; pick++)
        su_draw_key(&figure, LEFT + 120 * pick, figure.height + 12, 120, pick_hues[pick],
                    names[pick]);
    figure.height += 24;
    su_show_figure(report, &figure,
                   su_format(&report->arena,
                             "The training score of three runs of each experiment, picked by where "
                             "it ended.%s",
                             chosen.left_out));
}
