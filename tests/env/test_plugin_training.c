// Every algorithm trains on a plug-in, and survives one that misbehaves.
#include "config/config.h"
#include "env/dial.h"
#include "support/training.h"

// A puck that is left alone scores about -7.7, and a well-steered one about -0.8.
static const double STEERED = -3;

static su_task *load(const char *path) {
    su_error error;
    su_task *task = su_task_load_plugin(path, &error);
    assert_succeeds(task, error);
    return task;
}

// With the algorithm's defaults, but for sizes that make the test quick and steady. `steps` is for
// a learner without a replay buffer; the others get what takes about as long.
static su_experiment small(const su_algorithm *algorithm, su_task *task, int64_t steps) {
    static const su_pair sizes[] = {{"control_levels", "3"}, {"starts", "16"}};
    su_experiment experiment =
        experiment_on(task, algorithm->name, algorithm->learner ? "hidden=[16,16]" : "");
    for (size_t i = 0; i < SU_COUNT_OF(sizes); i++)
        su_settings_set(experiment.settings, algorithm->settings, sizes[i].key, sizes[i].value,
                        NULL);
    const bool replays = su_setting_find(algorithm->settings, "buffer", NULL);
    if (!replays)
        su_settings_set(experiment.settings, algorithm->settings, "envs", "16", NULL);
    experiment.budget = (su_budget){SU_STEPS, !algorithm->learner ? 80 * steps
                                              : replays           ? steps / 3
                                                                  : steps};
    return experiment;
}

static double score_of(su_experiment experiment) {
    su_run_output output = train_alone(&experiment, 0);
    const double score = su_run_measure(&output.result, SU_TEST);
    print_message("# %s scores %.2f\n", experiment.name, score);
    su_run_output_free(&output);
    return score;
}

static void every_algorithm_steers_the_puck(void **state) {
    (void)state;
    su_task *task = load(PUCK_PLUGIN);
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++)
        assert_true(score_of(small(*algorithm, task, 60000)) > STEERED);
    su_task_destroy(task);
}

// The most is 10 · π/2, and a control beyond the bound would give NaN. A policy that
// squashes its control only comes near it, but must do better than a half-open valve.
static void no_algorithm_opens_the_valve_beyond_its_bound(void **state) {
    (void)state;
    su_task *task = load(VALVE_PLUGIN);
    double best = 0;
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++) {
        const double score = score_of(small(*algorithm, task, 12000));
        assert_true(score > 10 * asin(0.5));
        best = fmax(best, score);
    }
    assert_near(best, 10 * M_PI / 2, 0.01);
    su_task_destroy(task);
}

static void a_plugin_that_gives_nan_is_blamed_by_every_algorithm(void **state) {
    (void)state;
    su_task *task = load(DIAL_PLUGIN);
    for (int fault = FAULT_IN_RESET; fault <= FAULT_IN_OBSERVATION; fault++) {
        assert_true(su_task_set(task, "fault", su_real_text(fault).text, NULL));
        for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++) {
            const su_experiment experiment = small(*algorithm, task, 600);
            su_run_output output = train_alone(&experiment, 0);
            assert_int_equal(output.result.status, SU_RUN_DIVERGED);
            assert_contains(output.result.cause, "the task gave");
            su_run_output_free(&output);
        }
    }
    su_task_destroy(task);
}

// A rare one would otherwise pass unless a minibatch happened to hold it.
static void dqn_diverges_on_a_nan_that_it_has_not_replayed(void **state) {
    (void)state;
    su_task *task = load(DIAL_PLUGIN);
    assert_true(su_task_set(task, "fault", su_real_text(FAULT_IN_REWARD).text, NULL));
    const su_experiment experiment = experiment_on(task, "dqn", "envs=16");
    su_run_output output = train_alone(&experiment, 0);
    assert_int_equal(output.result.status, SU_RUN_DIVERGED);
    assert_int_equal(output.result.steps, 16); // one in each environment, before any update
    su_run_output_free(&output);
    su_task_destroy(task);
}

static void a_simulator_that_fails_stops_every_algorithm(void **state) {
    (void)state;
    su_task *task = load(RIG_PLUGIN);
    assert_true(su_task_set(task, "fails_at", "7", NULL));
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++) {
        su_error error;
        const su_experiment experiment = small(*algorithm, task, 1000000000);
        su_pack *pack = pack_of(&experiment, 0, &(int){0}, 1, NULL);
        for (int advances = 0; su_pack_advance(pack); advances++)
            assert_true(advances < 10);
        assert_false(su_pack_check(pack, &error));
        assert_contains(error.message, "the belt broke");
        su_pack_destroy(pack);
    }
    su_task_destroy(task);
}

// The best constant controls score about -0.83.
static void a_plugin_of_humanoids_size_trains(void **state) {
    (void)state;
    static const su_pair methods[] = {{"ppo", "envs=16"}, {"ars", "hidden=[1]"}};
    su_task *task = load(WIDE_PLUGIN);
    for (size_t i = 0; i < SU_COUNT_OF(methods); i++) {
        su_experiment experiment = experiment_on(task, methods[i].key, methods[i].value);
        experiment.budget = (su_budget){SU_STEPS, i ? 200000 : 50000};
        assert_true(score_of(experiment) > -0.6);
    }
    su_task_destroy(task);
}

static void the_example_config_trains(void **state) {
    (void)state;
    su_error error;
    const char *override = "experiments.puck.task.plugin=" PUCK_PLUGIN;
    su_study *study = su_study_load(SOURCE_ROOT "/examples/puck.yaml", &override, 1, &error);
    assert_succeeds(study, error);
    assert_int_equal(study->experiment_count, 2);
    su_run_output heavy = train_alone(&study->experiments[1], 0);
    assert_true(score_of(study->experiments[0]) > su_run_measure(&heavy.result, SU_TEST));
    assert_true(su_run_measure(&heavy.result, SU_TEST) > STEERED);
    assert_string_equal(heavy.policy->task, "Puck-v0");
    assert_string_equal(heavy.after.names[1], "thrust_y");
    assert_int_equal(heavy.after.mark_count, 2);
    su_run_output_free(&heavy);
    su_study_destroy(study);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_algorithm_steers_the_puck),
        cmocka_unit_test(no_algorithm_opens_the_valve_beyond_its_bound),
        cmocka_unit_test(a_plugin_that_gives_nan_is_blamed_by_every_algorithm),
        cmocka_unit_test(dqn_diverges_on_a_nan_that_it_has_not_replayed),
        cmocka_unit_test(a_simulator_that_fails_stops_every_algorithm),
        cmocka_unit_test(a_plugin_of_humanoids_size_trains),
        cmocka_unit_test(the_example_config_trains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
