// Named rows along one axis, each with a sample's dots, and an estimate with its interval.
#pragma once

#include "plot/chart.h"

typedef struct {
    const char *name;
    int style;
    const double *dots;
    size_t dot_count;
    double middle, low, high; // NaN leaves out the estimate, or its interval
    const char *remark;       // at the right; or NULL
} su_strip;

void su_draw_strips(su_figure *figure, su_axis axis, su_rule rule, const su_strip *strips,
                    size_t count);
