// The running statistics, the tally of episodes and the diagnostics, each on made-up numbers.
#include "algos/learn/tally.h"
#include "algos/scaling.h"
#include "support/check.h"

enum { INPUTS = 4 };
static const su_shape LINEAR = {.depth = 1, .width = {INPUTS, 2}};

static void observe(su_scaling *scaling, const float values[INPUTS]) {
    float rows[INPUTS][SU_LANES] = {0};
    for (int i = 0; i < INPUTS; i++)
        rows[i][0] = values[i];
    su_scaling_observe(scaling, &(su_envs){.count = 1, .observation = rows});
}

// Each part begins from an origin of its own.
static void parts_add_up_to_the_statistics_of_all(void **state) {
    (void)state;
    enum { COUNT = 1000 };
    su_arena arena = {0};
    su_scaling *whole = su_scaling_create(&arena, INPUTS);
    su_scaling *parts[] = {su_scaling_create(&arena, INPUTS), su_scaling_create(&arena, INPUTS)};
    for (int i = 0; i < COUNT; i++)
        observe(parts[i % 3 == 0],
                (float[]){1e6F + (float)i, i == 7, i % 2 ? 1 : nextafterf(1, 2), 5});
    su_scaling_absorb(whole, parts[0]);
    su_scaling_absorb(whole, parts[1]);
    su_policy *policy = su_policy_create_in(&arena, &LINEAR, SU_HEAD_CLIP, 2);
    su_scaling_apply(whole, policy);
    assert_near(policy->obs_shift[0], 1e6 + (COUNT - 1) / 2.0, 0);
    assert_near(1 / policy->obs_scale[0], sqrt((COUNT * COUNT - 1) / 12.0), 1e-4);
    assert_near((1 - policy->obs_shift[1]) * policy->obs_scale[1], 10, 1e-5); // a rare flag
    assert_near(policy->obs_scale[2], 0, 0);                                  // rounding alone
    assert_near(policy->obs_scale[3], 0, 0);
    su_arena_free(&arena);
}

static void a_saved_scaling_stays_but_for_inputs_that_it_ignored(void **state) {
    (void)state;
    su_arena arena = {0};
    su_scaling *scaling = su_scaling_create(&arena, INPUTS);
    su_policy *saved = su_policy_create_in(&arena, &LINEAR, SU_HEAD_CLIP, 2);
    su_policy *policy = su_policy_create_in(&arena, &LINEAR, SU_HEAD_CLIP, 2);
    for (size_t i = 0; i < su_shape_parameters(&LINEAR); i++)
        saved->parameters[i] = 3;
    saved->obs_scale[1] = 0;
    su_take_over(policy, scaling, saved);
    observe(scaling, (float[]){0, 0, 0, 0});
    observe(scaling, (float[]){4, 4, 4, 4});
    su_scaling_apply(scaling, policy);
    assert_memory_equal(policy->obs_scale, ((float[]){1, 0.5F, 1, 1}), INPUTS * sizeof(float));
    assert_memory_equal(policy->parameters, ((float[]){3, 0, 3, 3, 3, 0, 3, 3, 3, 3}),
                        10 * sizeof(float));
    su_arena_free(&arena);
}

// An episode's score is its length: 2 or 40 steps, by the toss of a coin.
static void short_episodes_do_not_get_ahead(void **state) {
    (void)state;
    static const int cases[] = {100, 3000};
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        su_arena arena = {0};
        su_random random = su_random_seed(i);
        su_progress *progress = SU_SCRATCH(&arena, su_progress, 1);
        su_tally *tally = su_tally_create(&arena, cases[i]);
        int *age = SU_SCRATCH(&arena, int, (size_t)cases[i]), ended = 0;
        for (int env = 0; env < cases[i]; env++)
            su_tally_begin(tally, env);
        for (int step = 1; step <= 200; step++) {
            progress->steps += cases[i];
            for (int env = 0; env < cases[i]; env++)
                if (++age[env] == 40 || (age[env] == 2 && su_random_below(&random, 2))) {
                    su_tally_end(tally, progress, env, age[env]);
                    age[env] = 0;
                    ended++;
                }
            if (step < 40)
                assert_true(isnan(su_progress_score(progress)));
            else
                assert_near(su_progress_score(progress), 21, 4 * 19 / sqrt(SU_RECENT_EPISODES));
        }
        assert_int_equal(progress->episodes, ended);
        su_arena_free(&arena);
    }
}

static void diagnostics_are_means_over_equal_spans(void **state) {
    (void)state;
    su_arena arena = {0};
    su_progress *progress = SU_SCRATCH(&arena, su_progress, 1);
    su_progress_declare(progress, (const char *const[]){"never", "steps", NULL});
    for (progress->steps = 1; progress->steps <= 1024; progress->steps++)
        su_progress_log(progress, (const double[]){NAN, (double)progress->steps});
    su_curve curves[SU_MAX_DIAGNOSTICS];
    assert_int_equal(su_progress_diagnostics(curves, &arena, progress), 1);
    assert_string_equal(curves[0].name, "steps");
    assert_int_equal(curves[0].count, 64);
    for (int i = 0; i < 64; i++) {
        assert_int_equal(curves[0].points[i].steps, 16 * (i + 1));
        assert_near(curves[0].points[i].score, 16 * i + 8.5, 0);
    }
    su_arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_add_up_to_the_statistics_of_all),
        cmocka_unit_test(a_saved_scaling_stays_but_for_inputs_that_it_ignored),
        cmocka_unit_test(short_episodes_do_not_get_ahead),
        cmocka_unit_test(diagnostics_are_means_over_equal_spans),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
