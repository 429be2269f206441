// The learning curves of single runs.
#include "core/numeric.h"
#include "report/figures/curves.h"

static double effort(const su_curve_point *point, bool in_episodes) {
    return (double)(in_episodes ? point->episodes : point->steps);
}

// The best, the median and the worst. Of an even number, the median is the better middle one.
static const su_hue pick_hues[] = {SU_BLUE, SU_GREEN, SU_VERMILION};
static const su_run_result *picked_run(const su_series *s, size_t pick) {
    return s->runs[pick * (s->run_count - 1) / 2];
}

static void draw_run(su_figure *figure, const su_panel *panel, const su_run_result *run,
                     bool in_episodes, su_hue colour) {
    su_line line = su_line_begin(figure);
    double drawn_x = -INFINITY;
    for (const su_curve_point *point = run->curve; point <= su_last_point(run); point++) {
        const double x = su_panel_x(panel, effort(point, in_episodes));
        const bool ends_or_starts_gap = point == su_last_point(run) ||
                                        su_panel_x(panel, effort(point + 1, in_episodes)) > x + 2;
        if (x < drawn_x + 1 && !ends_or_starts_gap)
            continue;
        su_line_to(&line, x, su_panel_y(panel, point->score));
        drawn_x = x;
    }
    su_line_end(&line, "fill=\"none\" stroke=\"%s\" stroke-width=\"1.4\"", su_colour(colour));
    su_draw_end(figure, panel, effort(su_last_point(run), in_episodes), su_last_point(run)->score,
                colour);
}

static void draw_three_runs(su_figure *figure, su_panel panel, const su_series *s, bool is_log) {
    const bool in_episodes = s->entry->data->budget.unit == SU_EPISODES;
    su_range spent = SU_NO_RANGE;
    for (size_t pick = 0; pick < 3; pick++) {
        su_range_include(&spent, effort(picked_run(s, pick)->curve, in_episodes));
        su_range_include(&spent, effort(su_last_point(picked_run(s, pick)), in_episodes));
    }
    panel.x = su_effort_axis(spent, is_log);
    static const char *const titles[2][2] = {{"steps", "steps (log scale)"},
                                             {"episodes", "episodes (log scale)"}};
    su_draw_x_axis(figure, &panel, titles[in_episodes][panel.x.is_log]);
    su_draw_y_axis(figure, &panel,
                   panel.left == SU_LEFT_MARGIN ? s->entry->data->score_name : NULL);
    su_draw_frame(figure, &panel, s->entry->tag);
    for (size_t pick = 3; pick-- > 0;)
        draw_run(figure, &panel, picked_run(s, pick), in_episodes, pick_hues[pick]);
}

void su_show_single_runs(su_report *report, const su_group *task) {
    const su_selection chosen = su_select_series(report, task);
    su_range scores = SU_NO_RANGE;
    double label_width = 0;
    bool has_several = false;
    for (const su_series *s = chosen.items; s < chosen.items + chosen.count; s++) {
        for (size_t pick = 0; pick < 3; pick++)
            for (size_t i = 0; i < picked_run(s, pick)->curve_points; i++)
                su_range_include(&scores, picked_run(s, pick)->curve[i].score);
        has_several |= s->run_count > 1;
        label_width = fmax(label_width, su_text_pixels(s->entry->tag));
    }
    if (!has_several)
        return;
    static const size_t columns_for[SU_MAX_SERIES + 1] = {1, 1, 2, 3, 2, 3, 3, 4, 4, 3, 4, 4, 4};
    const size_t columns = SU_MIN(columns_for[chosen.count], label_width > 230   ? 2
                                                             : label_width > 160 ? 3
                                                                                 : 4);
    const int gap = 30, height = chosen.count > 2 ? 160 : 240, pitch = height + 68;
    const int width =
        (SU_FIGURE_WIDTH - SU_LEFT_MARGIN - SU_RIGHT_MARGIN + gap) / (int)columns - gap;
    su_figure figure = {"runs", task->key, "The best, the median and the worst run",
                        .width = SU_FIGURE_WIDTH};
    for (size_t i = 0; i < chosen.count; i++) {
        const int row = (int)(i / columns), column = (int)(i % columns);
        const su_panel panel = {SU_LEFT_MARGIN + column * (width + gap), 28 + row * pitch, width,
                                height, .y = su_range_padded(scores)};
        const bool is_log = su_wants_log_axis(report, chosen.items[i].entry->data->evolved);
        draw_three_runs(&figure, panel, &chosen.items[i], is_log);
        figure.height = (row + 1) * pitch + 4;
    }
    static const char *const names[] = {"best run", "median run", "worst run"};
    for (int pick = 0; pick < 3; pick++)
        su_draw_key(&figure, SU_LEFT_MARGIN + 120 * pick, figure.height + 12, 120, pick_hues[pick],
                    names[pick]);
    figure.height += 24;
    su_show_figure(report, &figure,
                   su_format(&report->arena,
                             "The training score of three runs of each experiment, picked by where "
                             "it ended.%s",
                             chosen.left_out));
}
