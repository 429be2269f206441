// Orders fitness values: higher first, NaN last, and equal ones in the order given.
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

// Without a branch, which a tournament would often mispredict.
static inline bool su_is_fitter(double a, double b) {
    const bool above_or_nan = !(a <= b), is_number = !isnan(a);
    return above_or_nan & is_number;
}

// Fills the first half of `order`, [2·count], with indices, fittest first. The rest is scratch.
void su_rank(int *order, const double *fitness, int count);

// Gives each candidate the weight of its place in `order`. Those that tie share the mean of their
// places' weights, so the order in which they came favours none of them.
void su_weigh_ranks(double *weights, const double *by_place, const int *order,
                    const double *fitness, int count);

// The index of the first of the fittest.
int su_fittest(const double *fitness, int count);

// Copies the most typical of the leading `members`, [count][size], to `genes`. Under noise the
// fittest is often just the luckiest, and the leaders' mean may lie between two good regions; this
// is the leader nearest to that mean. `order` is scratch, [2·count].
void su_typical_leader(float *genes, const float *members, const double *fitness, int *order,
                       int count, size_t size);
