#include "algos/evolve/ranking.h"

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

void su_weigh_ranks(double *weights, const double *by_place, const int *order,
                    const double *fitness, int count) {
    for (int begin = 0, end = 0; begin < count; begin = end) {
        double sum = 0;
        while (end < count && !su_is_fitter(fitness[order[begin]], fitness[order[end]]))
            sum += by_place[end++];
        for (int place = begin; place < end; place++)
            weights[order[place]] = sum / (end - begin);
    }
}

int su_fittest(const double *fitness, int count) {
    int fittest = 0;
    for (int i = 1; i < count; i++)
        if (su_is_fitter(fitness[i], fitness[fittest]))
            fittest = i;
    return fittest;
}

// Those in the fitter half that are nearer to the best fitness than to the worst. One at least.
static int count_leaders(const int *order, const double *fitness, int count) {
    while (count > 1 && isnan(fitness[order[count - 1]]))
        count--;
    const double bar = fitness[order[0]] / 2 + fitness[order[count - 1]] / 2;
    int leaders = 1;
    while (leaders < count / 2 && fitness[order[leaders]] >= bar)
        leaders++;
    return leaders;
}

void su_typical_leader(float *genes, const float *members, const double *fitness, int *order,
                       int count, size_t size) {
    su_rank(order, fitness, count);
    const int leaders = count_leaders(order, fitness, count);
    float *mean = memset(genes, 0, size * sizeof *genes);
    for (int place = 0; place < leaders; place++)
        for (size_t i = 0; i < size; i++)
            mean[i] += members[(size_t)order[place] * size + i] / (float)leaders;

    const float *nearest = members;
    double least = INFINITY;
    for (int place = 0; place < leaders; place++) {
        const float *leader = members + (size_t)order[place] * size;
        double squares = 0;
        for (size_t i = 0; i < size; i++)
            squares += (leader[i] - mean[i]) * (leader[i] - mean[i]);
        if (squares < least) {
            least = squares;
            nearest = leader;
        }
    }
    memcpy(genes, nearest, size * sizeof *genes);
}
