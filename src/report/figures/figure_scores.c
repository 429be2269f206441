// Every run's final score: a row of dots for each experiment.
#include "core/numeric.h"
#include "report/figures/figures.h"

enum { MAX_OPEN_ROWS = 30, MAX_ROWS = 400, TOP = 28, BOTTOM = 44, GAP = 28, MAX_LABEL = 270 };

static void draw_dots(su_figure *figure, const su_panel *row, const su_entry *entry,
                      su_metric metric, const char *colour) {
    const su_scores *scores = &entry->scores[metric];
    const bool is_crowd = scores->count > 40;
    su_line dots = su_line_begin(figure);
    for (size_t i = 0; i < scores->count; i++) {
        // Steps of the golden ratio spread equal scores evenly across the row.
        const double spread = fmod(0.5 + 0.618033988749895 * (double)i, 1) - 0.5;
        su_line_dot(&dots, su_panel_x(row, scores->real[i]),
                    row->top + row->height * (0.4 + 0.5 * spread));
    }
    su_line_end(&dots, "stroke=\"%s\" stroke-width=\"%d\" stroke-linecap=\"round\" opacity=\".65\"",
                colour, is_crowd || row->height < 20 ? 3 : 6);
}

static void draw_middle(su_figure *figure, const su_panel *row, double iqm, su_interval interval) {
    su_line tick = su_line_begin(figure);
    const double y = row->top + 0.82 * row->height;
    su_line_to(&tick, su_panel_x(row, iqm), row->top + 0.1 * row->height);
    su_line_to(&tick, su_panel_x(row, iqm), y);
    if (!isnan(interval.low)) {
        su_line_to(&tick, su_panel_x(row, interval.low), y);
        su_line_to(&tick, su_panel_x(row, interval.high), y);
    }
    su_line_end(&tick, "fill=\"none\" stroke=\"#000\" stroke-width=\"1.5\"");
}

static void draw_panel(su_figure *figure, const su_panel *panel, const su_group *rows,
                       su_metric metric, const char *heading) {
    su_draw_x_axis(figure, panel, rows->members[0]->data->score_name);
    su_draw_frame(figure, panel, heading);
    su_panel row = *panel;
    row.height = panel->height / (double)rows->count;
    for (size_t i = 0; i < rows->count; i++, row.top += row.height) {
        su_entry *entry = rows->members[i];
        const su_scores *scores = &entry->scores[metric];
        if (scores->count == 0) {
            su_draw_text(figure, row.left + 8, row.top + row.height / 2 + 4, SU_FROM_LEFT,
                         row.width, entry->diverged ? "diverged" : "no score");
            continue;
        }
        draw_dots(figure, &row, entry, metric,
                  su_colour(metric == SU_TRAIN_SCORE ? SU_VERMILION : SU_BLUE));
        draw_middle(figure, &row, scores->about.iqm, scores->interval);
    }
}

static const char *training_heading(const su_group *rows) {
    size_t evolved = 0;
    for (size_t i = 0; i < rows->count; i++)
        evolved += rows->members[i]->data->evolved;
    return evolved == 0             ? "Last 100 in training, sampled"
           : evolved == rows->count ? "Best fitness in training, greedy"
                                    : "Training: sampled; greedy if evolved";
}

void su_show_final_scores(su_report *report, const su_group *task) {
    su_group rows = su_in_order_shown(&report->arena, task);
    rows.count = SU_MIN(rows.count, MAX_ROWS);
    su_range range = SU_NO_RANGE;
    double label_width = 0;
    for (size_t i = 0; i < rows.count; i++) {
        for (int metric = SU_TRAIN_SCORE; metric <= SU_TEST_SCORE; metric++) {
            su_range_include(&range, rows.members[i]->scores[metric].about.worst);
            su_range_include(&range, rows.members[i]->scores[metric].about.best);
        }
        label_width = SU_CLAMP(su_text_pixels(rows.members[i]->tag), label_width, MAX_LABEL);
    }
    if (range.low > range.high)
        return;
    const bool folded = rows.count > MAX_OPEN_ROWS;
    const int row_height = folded ? 15 : rows.count > 10 ? 24 : 34;
    const int height = row_height * (int)rows.count;
    su_figure figure = {"scores", task->key, "The final score of every run", SU_FIGURE_WIDTH,
                        .height = TOP + height + BOTTOM};
    su_panel panel = {label_width + 20, TOP, .height = height, .x = su_range_padded(range)};
    panel.width = floor((SU_FIGURE_WIDTH - panel.left - GAP - 20) / 2);
    for (size_t i = 0; i < rows.count; i++)
        su_draw_text(&figure, panel.left - 8, TOP + row_height * ((double)i + 0.5) + 3,
                     SU_FROM_RIGHT, MAX_LABEL, rows.members[i]->tag);
    draw_panel(&figure, &panel, &rows, SU_TEST_SCORE, "Held out, greedy");
    panel.left += panel.width + GAP;
    draw_panel(&figure, &panel, &rows, SU_TRAIN_SCORE, training_heading(&rows));

    su_fold_begin(&report->page, folded, figure.title);
    su_show_figure(
        report, &figure,
        su_format(&report->arena,
                  "Each dot is a run. The vertical bar is the IQM, and the line below it the "
                  "95%% interval.%s",
                  rows.count < task->count ? " Only the table has the further experiments." : ""));
    su_fold_end(&report->page, folded);
}
