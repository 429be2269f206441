#include "config/config.h"
#include "core/numeric.h"
#include "core/random.h"
#include "run/schedule.h"
#include "support/check.h"

enum { MOST_RUNS = 100, MOST_THREADS = 8, EXPERIMENTS = 2 };

typedef struct {
    su_study *study;
    su_run_state states[EXPERIMENTS][MOST_RUNS];
    su_holding holdings[EXPERIMENTS];
    su_schedule schedule;
    su_arena arena;
} plan;

static void make_plan(plan *p, int runs) {
    su_text config = {0};
    su_text_printf(&config,
                   "runs: %d\nexperiments: {a: {task: Acrobot-v1, algorithm: es, offspring: 10, "
                   "starts: 1, sweep: {hidden: [[4], [32]]}}}",
                   runs);
    p->study = su_study_parse(config.bytes, config.length, "a.yaml", NULL, 0, NULL);
    su_text_free(&config);
    assert_non_null(p->study);
    for (size_t i = 0; i < EXPERIMENTS; i++)
        p->holdings[i].states = p->states[i];
    assert_true(su_schedule_create(&p->schedule, &p->arena, p->study, p->holdings));
    for (size_t i = 0; i < EXPERIMENTS; i++)
        su_schedule_add(&p->schedule, i);
}

static void free_plan(plan *p) {
    su_schedule_free(&p->schedule);
    su_study_destroy(p->study);
    su_arena_free(&p->arena);
}

// Plays the schedule in a world where the guessed costs are true, and returns when it ends.
static double simulate(int taken[EXPERIMENTS][MOST_RUNS], su_schedule *schedule, int threads) {
    su_assignment packs[MOST_THREADS] = {0};
    double busy_for[MOST_THREADS] = {0}, now = 0;
    for (;;) {
        double step = INFINITY;
        for (int t = 0; t < threads; t++) {
            if (busy_for[t] <= 0) {
                packs[t] = su_schedule_take(schedule, threads);
                busy_for[t] = packs[t].count * schedule->run_costs[packs[t].experiment];
                for (int i = 0; i < packs[t].count; i++)
                    taken[packs[t].experiment][packs[t].runs[i]]++;
            }
            step = packs[t].count ? fmin(step, busy_for[t]) : step;
        }
        if (isinf(step))
            return now;
        now += step;
        for (int t = 0; t < threads; t++) {
            const size_t experiment = packs[t].experiment;
            if (packs[t].count)
                su_schedule_credit(schedule, experiment, step / schedule->run_costs[experiment], 0);
            busy_for[t] -= step;
        }
    }
}

static void each_open_run_is_taken_once_and_the_threads_end_together(void **state) {
    (void)state;
    su_random random = su_random_seed(5);
    for (int trial = 0; trial < 300; trial++) {
        const int runs = 1 + (int)su_random_below(&random, MOST_RUNS);
        const int threads = 1 + (int)su_random_below(&random, MOST_THREADS);
        plan p = {0};
        for (int i = 0; i < EXPERIMENTS * runs; i++)
            p.states[i / runs][i % runs] = su_random_below(&random, SU_FINISHED + 1);
        make_plan(&p, runs);
        int taken[EXPERIMENTS][MOST_RUNS] = {0};
        const double end = simulate(taken, &p.schedule, threads);
        for (int i = 0; i < EXPERIMENTS * runs; i++)
            assert_int_equal(taken[i / runs][i % runs],
                             p.states[i / runs][i % runs] != SU_FINISHED);
        const double dearest_run = fmax(p.schedule.run_costs[0], p.schedule.run_costs[1]);
        assert_true(end <= (p.schedule.total_cost / threads + dearest_run) * (1 + 1e-9));
        free_plan(&p);
    }
}

static void a_lone_thread_gets_full_packs_with_the_dearest_first(void **state) {
    (void)state;
    plan p = {0};
    make_plan(&p, SU_MAX_PACK);
    for (size_t experiment = EXPERIMENTS; experiment-- > 0;) {
        const su_assignment pack = su_schedule_take(&p.schedule, 1);
        assert_int_equal(pack.experiment, experiment);
        assert_int_equal(pack.count, SU_MAX_PACK);
        su_schedule_credit(&p.schedule, experiment, pack.count, 0);
    }
    free_plan(&p);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_open_run_is_taken_once_and_the_threads_end_together),
        cmocka_unit_test(a_lone_thread_gets_full_packs_with_the_dearest_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
