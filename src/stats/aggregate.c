#include "stats/aggregate.h"

#include <string.h>

#include "core/numeric.h"
#include "core/random.h"

static const double Z_95 = 1.959963984540054;

// The runs of all tasks in one order, so that a resample is only a weight for each.
typedef struct {
    const su_sample *tasks;
    size_t task_count, size;
    double *sorted;  // [size]
    size_t *place;   // [size]: where each run of each task in turn stands in `sorted`
    double *weights; // [size], which sum to 1
} pool;

static pool pool_runs(su_arena *arena, const su_sample *tasks, size_t count) {
    pool p = {.tasks = tasks, .task_count = count};
    for (size_t t = 0; t < count; t++)
        p.size += tasks[t].count;
    p.sorted = SU_SCRATCH(arena, double, p.size);
    p.weights = SU_SCRATCH(arena, double, p.size);
    p.place = SU_SCRATCH(arena, size_t, p.size);
    if (!p.sorted || !p.weights || !p.place)
        return (pool){0};
    for (size_t t = 0, run = 0; t < count; run += tasks[t++].count)
        memcpy(p.sorted + run, tasks[t].sorted, tasks[t].count * sizeof(double));
    su_sort(p.sorted, p.size);
    for (size_t t = 0, run = 0; t < count; t++)
        for (size_t i = 0, place = 0; i < tasks[t].count; i++) {
            while (p.sorted[place] < tasks[t].sorted[i])
                place++;
            p.place[run++] = place;
        }
    return p;
}

// Trims as much weight from each end as a quarter of the runs, rounded down, has. The sum is taken
// from a middle value, so that equal scores have exactly that mean.
static double weighted_iqm(const pool *p) {
    const double cut = floor((double)p->size / 4) / (double)p->size;
    const double middle = p->sorted[p->size / 2];
    double sum = 0, below = 0, kept = cut;
    for (size_t i = 0; i < p->size; i++) {
        below += p->weights[i];
        const double reach = SU_CLAMP(below, cut, 1 - cut);
        sum += (reach - kept) * (p->sorted[i] - middle);
        kept = reach;
    }
    return middle + sum / (1 - 2 * cut);
}

typedef enum { EVERY_RUN, WORST_RUN, BEST_RUN } choice;

static double iqm_of(const pool *p, choice chosen) {
    memset(p->weights, 0, p->size * sizeof *p->weights);
    const size_t *place = p->place;
    for (const su_sample *task = p->tasks; task < p->tasks + p->task_count; place += task++->count)
        for (size_t i = 0; i < task->count; i++)
            p->weights[place[chosen == EVERY_RUN  ? i
                             : chosen == BEST_RUN ? task->count - 1
                                                  : 0]] +=
                1 / (double)(p->task_count * task->count);
    return weighted_iqm(p);
}

// The plain bootstrap is too narrow in two ways. It understates a task's variance, which drawing
// one run fewer puts right. And it never draws a collapse that the sample happens to lack, so on
// average one draw of a resample is a surprise: the worst score of all for the lower limit, and the
// best for the upper. `draws` is [size], uniform between 0 and 1.
static su_interval resample(const pool *p, const float *draws) {
    const double usual = 1 - 1 / (double)(p->size - p->task_count);
    double surprises = 0;
    memset(p->weights, 0, p->size * sizeof *p->weights);
    const size_t *place = p->place;
    for (const su_sample *task = p->tasks; task < p->tasks + p->task_count;
         place += task++->count) {
        const double weight = 1 / (double)(p->task_count * (task->count - 1));
        const double scale = (double)task->count / usual;
        for (size_t i = 1; i < task->count; i++) {
            const size_t run = (size_t)(*draws++ * scale);
            *(run < task->count ? &p->weights[place[run]] : &surprises) += weight;
        }
    }
    p->weights[0] += surprises;
    const double low = weighted_iqm(p);
    p->weights[0] -= surprises;
    p->weights[p->size - 1] += surprises;
    return (su_interval){low, weighted_iqm(p), false};
}

su_estimate su_aggregate_iqm(su_arena *arena, const su_sample *tasks, size_t count, int resamples,
                             uint64_t seed) {
    const pool p = pool_runs(arena, tasks, count);
    float *draws = SU_SCRATCH(arena, float, p.size);
    double *lows = SU_SCRATCH(arena, double, resamples);
    double *highs = SU_SCRATCH(arena, double, resamples);
    su_estimate iqm = {NAN, {NAN, NAN, true}};
    if (!p.size || !draws || !lows || !highs)
        return iqm;
    iqm.value = iqm_of(&p, EVERY_RUN);
    size_t fewest = p.size;
    for (size_t t = 0; t < count; t++)
        fewest = SU_MIN(fewest, tasks[t].count);
    if (fewest < SU_LEAST_RUNS_A_TASK || fewest * count < SU_INTERVAL_RUNS) {
        if (p.size > count)
            iqm.interval = (su_interval){iqm_of(&p, WORST_RUN), iqm_of(&p, BEST_RUN), true};
        return iqm;
    }
    su_random random = su_random_seed(seed);
    for (int r = 0; r < resamples; r++) {
        su_random_fill_uniform(&random, draws, p.size, 0, 1);
        const su_interval limits = resample(&p, draws);
        lows[r] = limits.low;
        highs[r] = limits.high;
    }
    iqm.interval = (su_interval){su_quantile(lows, (size_t)resamples, 0.025),
                                 su_quantile(highs, (size_t)resamples, 0.975), false};
    return iqm;
}

// Wilson's limit for a share of `trials`, with the continuity correction. `side` is -1 or 1.
static double wilson_limit(double share, double trials, double side) {
    const double moved = share + side / (2 * trials), z2 = Z_95 * Z_95 / trials;
    if (moved <= 0 || moved >= 1)
        return moved > 0;
    return (moved + z2 / 2 + side * sqrt(z2 * (moved * (1 - moved) + z2 / 4))) / (1 + z2);
}

// A bootstrap would give a share of 0 or 1 an interval of no width.
static su_estimate share_estimate(double share, double trials) {
    return (su_estimate){share,
                         {wilson_limit(share, trials, -1), wilson_limit(share, trials, 1), false}};
}

// How many of the task's runs score at most `level`, or with `strictly` less.
static size_t runs_below(const su_sample *task, double level, bool strictly) {
    size_t low = 0, high = task->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (strictly ? task->sorted[middle] < level : task->sorted[middle] <= level)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

su_estimate su_share_above(const su_sample *tasks, size_t count, double level) {
    double sum = 0, fewest = INFINITY;
    for (const su_sample *task = tasks; task < tasks + count; task++) {
        sum += 1 - (double)runs_below(task, level, false) / (double)task->count;
        fewest = fmin(fewest, (double)task->count);
    }
    return share_estimate(sum / (double)count, fewest * (double)count);
}

// Whatever the two distributions, a task's estimate varies no more than a share of as many trials
// as its smaller sample has runs (van Dantzig's bound). It does vary that much where one method
// sometimes collapses and the other never does.
su_estimate su_improvement(double *p, const su_sample *a, const su_sample *b, size_t count) {
    double sum = 0, fewest = INFINITY;
    for (size_t t = 0; t < count; t++) {
        size_t half_wins = 0;
        for (const double *score = a[t].sorted; score < a[t].sorted + a[t].count; score++)
            half_wins += runs_below(&b[t], *score, true) + runs_below(&b[t], *score, false);
        sum += (double)half_wins / (double)(2 * a[t].count * b[t].count);
        fewest = fmin(fewest, (double)SU_MIN(a[t].count, b[t].count));
    }
    const double share = sum / (double)count, trials = fewest * (double)count;
    *p = fmin(1, erfc((fabs(share - 0.5) - 0.5 / trials) * sqrt(2 * trials)));
    return share_estimate(share, trials);
}
