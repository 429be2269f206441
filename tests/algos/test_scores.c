// With its defaults, every algorithm learns as well as the docs say.
#include "support/training.h"

static const char SWING[] = "Acrobot-v1", HEIGHT[] = "AcrobotHeight-v0";

static su_experiment defaults(const char *task, const char *algorithm) {
    return experiment_on(su_task_create(task, NULL), algorithm, "");
}

static void okadas_setting_b_reaches_his_fitness_and_replays_exactly(void **state) {
    (void)state;
    const su_experiment experiment = defaults(HEIGHT, "es");
    double mean = 0;
    for (int run = 0; run < 11; run++) {
        const su_run_result result = result_of(&experiment, run);
        assert_int_equal(result.episodes, 5000);
        assert_near(su_run_measure(&result, SU_TRAIN), su_run_measure(&result, "height_rest"), 0);
        mean += su_run_measure(&result, SU_TRAIN) / 11;
    }
    assert_near(mean, (0.43 + 0.455) / 2, (0.455 - 0.43) / 2);
    su_task_destroy(experiment.task);
}

// Stops as soon as more than half of the runs are above the bar.
static void assert_median_above(su_experiment experiment, int runs, double bar) {
    int above = 0;
    for (int run = 0; run < runs && 2 * above <= runs; run++) {
        const su_run_result result = result_of(&experiment, run);
        const double score = su_run_measure(&result, SU_TEST);
        print_message("# %s on %s: %.4g\n", experiment.name, experiment.task->type->name, score);
        above += score > bar;
    }
    if (2 * above <= runs)
        fail_msg("%s is above %g in only %d of %d runs", experiment.name, bar, above, runs);
    su_task_destroy(experiment.task);
}

// ARS's policy is linear, and is held to Gymnasium's threshold for having solved the task.
static void the_optimisers_learn_both_acrobots(void **state) {
    (void)state;
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++)
        if ((*algorithm)->optimizer) {
            const bool is_linear = strcmp((*algorithm)->name, "ars") == 0;
            assert_median_above(defaults(SWING, (*algorithm)->name), 5, is_linear ? -100 : -90);
            assert_median_above(defaults(HEIGHT, (*algorithm)->name), 3, 0.3);
        }
}

static void ppo_and_dqn_match_rl_zoo(void **state) {
    (void)state;
    assert_median_above(defaults(SWING, "ppo"), 10, -73.5);
    assert_median_above(defaults(SWING, "dqn"), 10, -76.6);
}

static void sac_and_td3_swing_the_pendulum_up_in_20000_steps(void **state) {
    (void)state;
    static const char *const names[] = {"sac", "td3"};
    for (size_t i = 0; i < SU_COUNT_OF(names); i++) {
        su_experiment experiment = defaults("Pendulum-v1", names[i]);
        experiment.budget.amount = 20000;
        assert_median_above(experiment, 1, -160);
    }
}

static void dqn_solves_both_mountain_cars(void **state) {
    (void)state;
    assert_median_above(defaults("MountainCar-v0", "dqn"), 5, -110);
    assert_median_above(defaults("MountainCarContinuous-v0", "dqn"), 1, 90);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(okadas_setting_b_reaches_his_fitness_and_replays_exactly),
        cmocka_unit_test(the_optimisers_learn_both_acrobots),
        cmocka_unit_test(ppo_and_dqn_match_rl_zoo),
        cmocka_unit_test(sac_and_td3_swing_the_pendulum_up_in_20000_steps),
        cmocka_unit_test(dqn_solves_both_mountain_cars),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
