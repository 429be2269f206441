// Learning curves, each in a band over its runs.
#include "core/numeric.h"
#include "report/figures/curves.h"

// More bands than IN_PANEL turn to mud.
enum { IN_PANEL = 4, GRID = 96 };

// The axis is logarithmic, unless the config says, once runs differ this much in length.
static const double LOG_AXIS_RATIO = 25;

typedef struct {
    const su_entry *entry;
    double steps[GRID], lower[GRID], median[GRID], upper[GRID];
} band;

// From where every run has a score, to where the median run ends. One that ends sooner keeps its
// last score.
static band band_of(su_arena *arena, const su_series *s, bool is_log) {
    band b = {.entry = s->entry};
    const size_t count = s->run_count;
    double *values = SU_SCRATCH(arena, double, count), first = 1;
    size_t *cursor = SU_SCRATCH(arena, size_t, count);
    if (!values || !cursor)
        return b;
    for (size_t i = 0; i < count; i++) {
        first = fmax(first, (double)s->runs[i]->curve[0].steps);
        values[i] = (double)su_last_point(s->runs[i])->steps;
    }
    const double last = fmax(first, su_quantile(values, count, 0.5));
    for (int g = 0; g < GRID; g++) {
        const double share = g / (GRID - 1.0);
        const double steps =
            is_log ? first * pow(last / first, share) : first + (last - first) * share;
        b.steps[g] = g == GRID - 1 ? last : steps;
        for (size_t i = 0; i < count; i++) {
            const su_run_result *run = s->runs[i];
            while (cursor[i] + 1 < run->curve_points &&
                   (double)run->curve[cursor[i] + 1].steps <= b.steps[g])
                cursor[i]++;
            values[i] = run->curve[cursor[i]].score;
        }
        b.median[g] = su_quantile(values, count, 0.5);
        b.lower[g] = su_quantile(values, count, 0.25);
        b.upper[g] = su_quantile(values, count, 0.75);
    }
    return b;
}

static void draw_band(su_figure *figure, const su_panel *panel, const band *b, su_hue colour) {
    su_line outline = su_line_begin(figure);
    for (int g = 0; g < GRID; g++)
        su_line_to(&outline, su_panel_x(panel, b->steps[g]), su_panel_y(panel, b->upper[g]));
    for (int g = GRID - 1; g >= 0; g--)
        su_line_to(&outline, su_panel_x(panel, b->steps[g]), su_panel_y(panel, b->lower[g]));
    su_line_end(&outline, "fill=\"%s\" opacity=\".16\"", su_colour(colour));
}

static void draw_median(su_figure *figure, const su_panel *panel, const band *b, su_hue colour) {
    su_line line = su_line_begin(figure);
    for (int g = 0; g < GRID; g++)
        su_line_to(&line, su_panel_x(panel, b->steps[g]), su_panel_y(panel, b->median[g]));
    su_line_end(&line, "fill=\"none\" stroke=\"%s\" stroke-width=\"1.8\"", su_colour(colour));
    su_draw_end(figure, panel, b->steps[GRID - 1], b->median[GRID - 1], colour);
}

typedef struct {
    const band *lines[IN_PANEL];
    size_t count;
    su_hue first_hue;
} chart;

// Learners and evolution never share a chart, because their curves measure different things.
// Returns how many charts this kind fills.
static size_t deal_bands(chart *charts, const band *bands, size_t band_count, bool evolved) {
    const band *kind[SU_MAX_SERIES];
    size_t count = 0;
    for (const band *b = bands; b < bands + band_count; b++)
        if (b->entry->data->evolved == evolved)
            kind[count++] = b;
    const size_t filled = SU_DIVIDE_UP(count, IN_PANEL);
    for (size_t i = 0; i < count; i++) {
        chart *c = &charts[i * filled / count];
        c->lines[c->count++] = kind[i];
    }
    return filled;
}

// Returns where its legend ends.
static int draw_chart(su_figure *figure, su_panel panel, const chart *c) {
    const su_experiment_results *data = c->lines[0]->entry->data;
    su_draw_x_axis(figure, &panel,
                   panel.x.is_log ? "environment steps (log scale)" : "environment steps");
    su_draw_y_axis(figure, &panel, panel.left == SU_LEFT_MARGIN ? data->score_name : NULL);
    su_draw_frame(figure, &panel,
                  data->evolved ? "Best fitness so far, greedy" : "Last 100 episodes, sampled");
    for (size_t i = 0; i < c->count; i++)
        draw_band(figure, &panel, c->lines[i], c->first_hue + i);
    int y = (int)(panel.top + panel.height) + 38;
    for (size_t i = 0; i < c->count; i++) {
        draw_median(figure, &panel, c->lines[i], c->first_hue + i);
        su_draw_key(figure, panel.left, y += 17, panel.width + 16, c->first_hue + i,
                    c->lines[i]->entry->tag);
    }
    return y + 12;
}

static bool suits_log_axis(const su_selection *chosen) {
    su_range lengths = SU_NO_RANGE;
    for (const su_series *s = chosen->items; s < chosen->items + chosen->count; s++) {
        if (s->entry->data->evolved)
            return true;
        su_range_include(&lengths, s->entry->steps);
    }
    return lengths.high > LOG_AXIS_RATIO * lengths.low;
}

// All charts have the same axes, so that they can be read against each other.
void su_show_learning_curves(su_report *report, const su_group *task) {
    const su_selection chosen = su_select_series(report, task);
    const bool is_log = su_wants_log_axis(report, suits_log_axis(&chosen));
    su_range steps = SU_NO_RANGE, scores = SU_NO_RANGE;
    band bands[SU_MAX_SERIES];
    for (size_t i = 0; i < chosen.count; i++) {
        bands[i] = band_of(&report->arena, &chosen.items[i], is_log);
        for (int g = 0; g < GRID; g++) {
            su_range_include(&steps, bands[i].steps[g]);
            su_range_include(&scores, bands[i].lower[g]);
            su_range_include(&scores, bands[i].upper[g]);
        }
    }
    chart charts[SU_MAX_SERIES / IN_PANEL + 1] = {0};
    size_t count = deal_bands(charts, bands, chosen.count, false);
    count += deal_bands(charts + count, bands, chosen.count, true);
    if (count == 0)
        return;
    if (count == 2 && chosen.count <= IN_PANEL)
        charts[1].first_hue = charts[0].count;
    su_figure figure = {"curves", task->key, "Learning curves", .width = SU_FIGURE_WIDTH};
    const int columns = count > 3 ? 2 : (int)count, gap = 32;
    const int width = (SU_FIGURE_WIDTH - SU_LEFT_MARGIN - SU_RIGHT_MARGIN + gap) / columns - gap;
    su_panel panel = {.width = width,
                      .height = 260,
                      .x = su_effort_axis(steps, is_log),
                      .y = su_range_padded(scores)};
    for (int i = 0; i < (int)count; i++) {
        panel.left = SU_LEFT_MARGIN + i % columns * (width + gap);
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
