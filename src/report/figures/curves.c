#include "report/figures/curves.h"

#include <stdlib.h>

#include "report/settings.h"

enum { BEST_FEW = 8 };

static int best_run_first(const void *a, const void *b) {
    const su_run_result *x = *(const su_run_result *const *)a,
                        *y = *(const su_run_result *const *)b;
    const double first = su_last_point(x)->score, second = su_last_point(y)->score;
    return first > second ? -1 : first < second ? 1 : x->run - y->run;
}

static su_series series_of(su_arena *arena, const su_entry *entry) {
    const su_experiment_results *data = entry->data;
    su_series s = {entry, SU_SCRATCH(arena, const su_run_result *, data->run_count), 0};
    for (size_t i = 0; s.runs && i < data->run_count; i++)
        if (data->runs[i].status == SU_RUN_OK && data->runs[i].curve_points)
            s.runs[s.run_count++] = &data->runs[i];
    if (s.run_count)
        qsort(s.runs, s.run_count, sizeof(const su_run_result *), best_run_first);
    return s;
}

su_selection su_select_series(su_report *report, const su_group *task) {
    su_arena *arena = &report->arena;
    su_selection chosen = {.left_out = ""};
    su_group shown = *task;
    if (task->count > SU_MAX_SERIES) {
        const bool ranked = su_tested_alike(task);
        shown = su_in_order_shown(arena, task);
        shown.count = BEST_FEW;
        chosen.left_out = su_format(arena, " These are the %s %d of the %zu experiments%s.",
                                    ranked ? "best" : "first", BEST_FEW, task->count,
                                    ranked ? ", by held-out score" : "");
    }
    for (size_t i = 0; i < shown.count; i++) {
        chosen.items[chosen.count] = series_of(arena, shown.members[i]);
        chosen.count += chosen.items[chosen.count].run_count > 0;
    }
    return chosen;
}

bool su_wants_log_axis(const su_report *report, bool by_default) {
    const json_t *log_axis = su_report_setting(report, "log_axis");
    return log_axis ? json_is_true(log_axis) : by_default;
}

su_range su_effort_axis(su_range range, bool is_log) {
    if (is_log && range.low >= 1 && range.high >= 10 * range.low)
        return (su_range){range.low, range.high, true};
    return (su_range){0, fmax(range.high, 1), false};
}

void su_draw_end(su_figure *figure, const su_panel *panel, double x, double y, su_hue colour) {
    su_draw(figure, "<circle cx=\"%ld\" cy=\"%ld\" r=\"2.5\" fill=\"%s\"/>\n",
            lrint(su_panel_x(panel, x)), lrint(su_panel_y(panel, y)), su_colour(colour));
}
