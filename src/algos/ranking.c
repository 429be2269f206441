#include "algos/ranking.h"

#include <string.h>

#include "core/numeric.h"

// A merge sort, because qsort is not stable and may allocate.
void su_rank(int *order, const double *fitness, int count) {
    int *from = order, *to = order + count;
    for (int i = 0; i < count; i++)
        from[i] = i;
    for (int span = 1; span < count; span *= 2) {
        for (int begin = 0; begin < count; begin += 2 * span) {
            const int middle = SU_MIN(begin + span, count), end = SU_MIN(middle + span, count);
            int left = begin, right = middle, at = begin;
            while (left < middle && right < end) {
                bool take_right = su_is_fitter(fitness[from[right]], fitness[from[left]]);
                to[at++] = from[take_right ? right : left];
                right += take_right;
                left += !take_right;
            }
            while (at < end)
                to[at++] = from[left < middle ? left++ : right++];
        }
        int *merged = to;
        to = from;
        from = merged;
    }
    if (from != order)
        memcpy(order, from, (size_t)count * sizeof *order);
}
