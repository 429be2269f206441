#include "stats/survival.h"

#include <math.h>

// The number of times below the true median is binomial, so each limit leaves out as many times as
// keeps that tail within 2.5%.
su_estimate su_median_time(const double *sorted, size_t count) {
    if (count < 2)
        return (su_estimate){count ? sorted[0] : NAN, {NAN, NAN, true}};
    double log_chance = -M_LN2 * (double)count, tail = exp(log_chance);
    size_t rank = 0;
    for (; tail <= 0.025; rank++) {
        log_chance += log((double)(count - rank) / (double)(rank + 1));
        tail += exp(log_chance);
    }
    const size_t left_out = rank ? rank - 1 : 0;
    return (su_estimate){su_median(sorted, count),
                         {sorted[left_out], sorted[count - 1 - left_out], rank == 0}};
}
