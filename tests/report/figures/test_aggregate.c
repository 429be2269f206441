// The statistics over tasks and of times to a target, against rliable and against simulation.
#include <stdio.h>

#include "core/numeric.h"
#include "core/random.h"
#include "stats/survival.h"
#include "support/check.h"

typedef struct {
    size_t runs, tasks;
    double iqm, interval[2], profile[4], above_half[2], improvement;
} recorded_study;

#include "report/figures/recorded.h"

enum { MAX_TASKS = 6, MAX_RUNS = 200 };

typedef struct {
    double scores[MAX_TASKS][MAX_RUNS];
    su_sample tasks[MAX_TASKS];
} method;

static void fill_by_formula(method *m, size_t number, const recorded_study *study) {
    for (size_t task = 0; task < study->tasks; task++) {
        for (size_t run = 0; run < study->runs; run++) {
            const size_t noise = (run * run * 31 + run * 17 + task * 59 + number * 101) % 211;
            const size_t sixty_fourths = noise % 11 ? 7 * task + 4 * number + noise / 6 : 0;
            m->scores[task][run] = (double)sixty_fourths / 64;
        }
        su_sort(m->scores[task], study->runs);
        m->tasks[task] = (su_sample){m->scores[task], study->runs};
    }
}

static void estimates_are_rliables(void **state) {
    (void)state;
    static method a, b;
    su_arena arena = {0};
    for (size_t i = 0; i < SU_COUNT_OF(recorded_studies); i++) {
        const recorded_study *study = &recorded_studies[i];
        fill_by_formula(&a, 1, study);
        fill_by_formula(&b, 0, study);
        const su_estimate iqm = su_aggregate_iqm(&arena, a.tasks, study->tasks, SU_RESAMPLES, 0);
        assert_near(iqm.value, study->iqm, 1e-12);
        assert_int_equal(iqm.interval.is_range, study->runs < 5);
        // Ours is wider, by less and less as the runs grow.
        if (!iqm.interval.is_range)
            assert_true(iqm.interval.low < study->interval[0] + 1e-3 &&
                        iqm.interval.high > study->interval[1] - 1e-3);
        if (study->runs == MAX_RUNS) {
            assert_near(iqm.interval.low, study->interval[0], 2e-3);
            assert_near(iqm.interval.high, study->interval[1], 2e-3);
        }
        for (size_t j = 0; j < SU_COUNT_OF(recorded_levels); j++)
            assert_near(su_share_above(a.tasks, study->tasks, recorded_levels[j]).value,
                        study->profile[j], 1e-12);
        const su_interval above = su_share_above(a.tasks, study->tasks, 0.5).interval;
        assert_near(above.low, study->above_half[0], 1e-12);
        assert_near(above.high, study->above_half[1], 1e-12);
        double p;
        assert_near(su_improvement(&p, a.tasks, b.tasks, study->tasks).value, study->improvement,
                    1e-12);
    }
    su_arena_free(&arena);
}

static void a_task_weighs_the_same_with_more_runs(void **state) {
    (void)state;
    const su_sample tasks[] = {{(double[]){0, 0}, 2}, {(double[]){1, 1, 1, 1, 1, 1}, 6}};
    su_arena arena = {0};
    assert_near(su_aggregate_iqm(&arena, tasks, 2, 1, 0).value, 0.5, 1e-15);
    assert_near(su_share_above(tasks, 2, 0.5).value, 0.5, 0);
    su_arena_free(&arena);
}

static void runs_that_never_arrive_count_in_the_median(void **state) {
    (void)state;
    const double times[] = {1, 2, 3, 4, 5, 6, INFINITY, INFINITY, INFINITY, INFINITY};
    const su_estimate of_ten = su_median_time(times, 10);
    assert_near(of_ten.value, 5.5, 0);
    assert_near(of_ten.interval.low, 2, 0);
    assert_true(isinf(of_ten.interval.high) && !of_ten.interval.is_range);
    assert_true(isinf(su_median_time(times + 2, 8).value));
    assert_true(su_median_time(times, 5).interval.is_range);
    assert_false(su_median_time(times, 6).interval.is_range);
}

// How a method's runs fall on each task: about a level, unless they collapse to 0.
typedef struct {
    const char *name;
    size_t tasks;
    double level[MAX_TASKS], spread[MAX_TASKS], collapse[MAX_TASKS];
} world;

static const world worlds[] = {
    {"normal", 2, {0.5, 0.6}, {0.2, 0.2}, {0}},
    {"one noisy task", 3, {0.1, 0.5, 0.9}, {0.001, 0.1, 0.001}, {0}},
    {"rare collapses", 3, {0.2, 0.6, 1}, {0.01, 0.01, 0.01}, {0.1, 0.1, 0.1}},
    {"collapses on one task", 2, {0.6, 0.95}, {0.003, 0.005}, {0, 0.2}},
    {"frequent collapses", 2, {1, 0.9}, {0.02, 0.02}, {0.3, 0.3}},
    {"ties", 6, {1, 1, 1, 0.5, 0.5, 1}, {0}, {0, 0.1, 0.5, 0, 0.2, 0.9}},
};

static void draw_runs(double *scores, size_t runs, const world *w, size_t task, su_random *random) {
    for (size_t run = 0; run < runs; run++)
        scores[run] = su_random_uniform(random) < w->collapse[task]
                          ? 0
                          : w->level[task] + w->spread[task] * su_random_normal(random);
    su_sort(scores, runs);
}

static void draw_method(method *m, size_t runs, const world *w, su_random *random) {
    for (size_t task = 0; task < w->tasks; task++) {
        draw_runs(m->scores[task], runs, w, task, random);
        m->tasks[task] = (su_sample){m->scores[task], runs};
    }
}

// A rival that never collapses, and that a run which does not always outscores.
static world steady_rival(const world *w) {
    world rival = {.tasks = w->tasks};
    for (size_t task = 0; task < w->tasks; task++)
        rival.level[task] = w->level[task] - 2 * w->spread[task] - 0.01;
    return rival;
}

enum { IQM, PROFILE, IMPROVEMENT, MEDIAN, FALSE_WINNER, KINDS };
static const double LEVEL = 0.55;

// From so many runs that they stand for the population.
static void find_truth(double *truth, const world *w, su_random *random) {
    enum { MANY = 20000 };
    static double scores[MAX_TASKS * MANY];
    const world rival = steady_rival(w);
    su_sample tasks[MAX_TASKS] = {0}, rivals[MAX_TASKS];
    for (size_t task = 0; task < w->tasks; task++) {
        draw_runs(scores + task * MANY, MANY, w, task, random);
        tasks[task] = (su_sample){scores + task * MANY, MANY};
        rivals[task] = (su_sample){&rival.level[task], 1};
    }
    double p;
    truth[PROFILE] = su_share_above(tasks, w->tasks, LEVEL).value;
    truth[IMPROVEMENT] = su_improvement(&p, tasks, rivals, w->tasks).value;
    truth[MEDIAN] = su_median(tasks[1].sorted, MANY);
    su_sort(scores, w->tasks * MANY);
    truth[IQM] = su_describe(scores, w->tasks * MANY).iqm;
}

// A range promises nothing.
static bool misses(su_estimate estimate, double truth) {
    return !estimate.interval.is_range &&
           !(estimate.interval.low <= truth + 1e-9 && truth - 1e-9 <= estimate.interval.high);
}

static void count_errors(int *errors, const double *truth, const world *w, size_t runs,
                         su_random *random) {
    enum { QUICK_RESAMPLES = 200 };
    static method a, twin, b;
    const world rival = steady_rival(w);
    draw_method(&a, runs, w, random);
    draw_method(&twin, runs, w, random);
    draw_method(&b, runs, &rival, random);
    su_arena arena = {0};
    double p;
    errors[IQM] +=
        misses(su_aggregate_iqm(&arena, a.tasks, w->tasks, QUICK_RESAMPLES, su_random_word(random)),
               truth[IQM]);
    errors[PROFILE] += misses(su_share_above(a.tasks, w->tasks, LEVEL), truth[PROFILE]);
    errors[IMPROVEMENT] +=
        misses(su_improvement(&p, a.tasks, b.tasks, w->tasks), truth[IMPROVEMENT]);
    errors[MEDIAN] += misses(su_median_time(a.tasks[1].sorted, runs), truth[MEDIAN]);
    const bool leaves_out_half = misses(su_improvement(&p, a.tasks, twin.tasks, w->tasks), 0.5);
    assert_int_equal(p < 0.05, leaves_out_half);
    errors[FALSE_WINNER] += p < 0.05;
    su_arena_free(&arena);
}

static void intervals_and_verdicts_are_calibrated(void **state) {
    (void)state;
    enum { STUDIES = 600 };
    static const size_t sizes[] = {2, 3, 4, 5, 6, 10, 17, 30};
    static const char *const names[] = {"aggregate IQM", "profile", "improvement", "median time",
                                        "false winner"};
    su_random random = su_random_seed(0);
    int most[KINDS] = {0};
    for (const world *w = worlds; w < worlds + SU_COUNT_OF(worlds); w++) {
        double truth[KINDS];
        find_truth(truth, w, &random);
        for (size_t i = 0; i < SU_COUNT_OF(sizes); i++) {
            int errors[KINDS] = {0};
            for (int study = 0; study < STUDIES; study++)
                count_errors(errors, truth, w, sizes[i], &random);
            for (int kind = 0; kind < KINDS; kind++)
                most[kind] = SU_MAX(most[kind], errors[kind]);
        }
    }
    for (int kind = 0; kind < KINDS; kind++) {
        printf("# %s: at worst %.1f%% wrong\n", names[kind], 100.0 * most[kind] / STUDIES);
        assert_true(most[kind] <= (kind == FALSE_WINNER ? 0.05 : 0.08) * STUDIES);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(estimates_are_rliables),
        cmocka_unit_test(a_task_weighs_the_same_with_more_runs),
        cmocka_unit_test(runs_that_never_arrive_count_in_the_median),
        cmocka_unit_test(intervals_and_verdicts_are_calibrated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
