// Orders fitness values: higher first, NaN last, and equal ones in the order given.
#pragma once

#include <math.h>
#include <stdbool.h>

static inline bool su_is_fitter(double a, double b) {
    return a > b || (isnan(b) && !isnan(a));
}

// Fills the first half of `order`, [2·count], with indices, fittest first. The rest is scratch.
void su_rank(int *order, const double *fitness, int count);
