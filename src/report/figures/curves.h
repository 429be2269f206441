// What the two figures of learning curves share.
#pragma once

#include "report/figures/figures.h"

// Of more experiments than this, the best few are drawn.
enum { SU_MAX_SERIES = 12 };

typedef struct {
    const su_entry *entry;
    const su_run_result **runs; // that have a curve, by their final training score, best first
    size_t run_count;
} su_series;

typedef struct {
    su_series items[SU_MAX_SERIES];
    size_t count;
    const char *left_out; // for the caption
} su_selection;

su_selection su_select_series(su_report *report, const su_group *task);

// What the config says, or else `by_default`. A log axis suits evolution, which gains most in its
// first few hundredths.
bool su_wants_log_axis(const su_report *report, bool by_default);

// For steps or episodes. Less than a decade is never logarithmic.
su_range su_effort_axis(su_range range, bool is_log);

// A dot, because a curve of one point would not show as a line.
void su_draw_end(su_figure *figure, const su_panel *panel, double x, double y, su_hue colour);

static inline const su_curve_point *su_last_point(const su_run_result *run) {
    return &run->curve[run->curve_points - 1];
}
