// Every algorithm trains on a plug-in, and survives one that misbehaves.
#include "config/config.h"
#include "env/dial.h"
#include "env/plugin.h"
#include "support/training.h"

// A puck that is left alone scores about -7.7, and a well-steered one about -0.8.
static const double STEERED = -3;

// With the algorithm's defaults, but for sizes that make the test quick and steady.
static su_run_result train_with(const su_algorithm *algorithm, su_task *task, int64_t steps) {
    static const su_pair small[] = {{"envs", "16"}, {"control_levels", "3"}, {"starts", "16"}};
    su_experiment experiment =
        experiment_on(task, algorithm->name, algorithm->learner ? "hidden=[16,16]" : "");
    for (size_t i = 0; i < SU_COUNT_OF(small); i++)
        su_settings_set(experiment.settings, algorithm->settings, small[i].key, small[i].value,
                        NULL);
    experiment.name = "plug-in";
    experiment.budget = (su_budget){SU_STEPS, steps};
    return result_of(&experiment, 0);
}

static void every_algorithm_steers_the_puck(void **state) {
    (void)state;
    su_task *task = su_task_load_plugin(PUCK_PLUGIN, NULL);
    assert_non_null(task);
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++) {
        const int64_t steps = (*algorithm)->learner ? 200000 : 8000000;
        const double score = train_with(*algorithm, task, steps).score[SU_TEST_SCORE];
        print_message("# %s scores %.2f\n", (*algorithm)->name, score);
        assert_true(score > STEERED);
    }
    su_task_destroy(task);
}

static void a_plugin_that_gives_nan_makes_every_algorithm_diverge(void **state) {
    (void)state;
    su_task *task = su_task_load_plugin(DIAL_PLUGIN, NULL);
    assert_non_null(task);
    for (int fault = 0; fault <= FAULT_IN_OBSERVATION; fault++) {
        assert_true(su_task_set(task, "fault", su_real_text(fault).text, NULL));
        for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++)
            assert_int_equal(train_with(*algorithm, task, 5000).status,
                             fault ? SU_RUN_DIVERGED : SU_RUN_OK);
    }
    su_task_destroy(task);
}

// A rare one would otherwise pass unless a minibatch happened to hold it.
static void dqn_diverges_on_a_nan_that_it_has_not_replayed(void **state) {
    (void)state;
    su_task *task = su_task_load_plugin(DIAL_PLUGIN, NULL);
    assert_non_null(task);
    assert_true(su_task_set(task, "fault", su_real_text(FAULT_IN_REWARD).text, NULL));
    const su_run_result result = train_with(su_algorithm_find("dqn", NULL), task, 5000);
    assert_int_equal(result.status, SU_RUN_DIVERGED);
    assert_int_equal(result.steps, 16); // one in each environment, long before the first update
    su_task_destroy(task);
}

static void a_plugin_of_humanoids_size_trains(void **state) {
    (void)state;
    static const su_pair methods[] = {{"ppo", "envs=16"}, {"openai-es", "hidden=[]"}};
    su_task *task = su_task_load_plugin(WIDE_PLUGIN, NULL);
    assert_non_null(task);
    for (size_t i = 0; i < SU_COUNT_OF(methods); i++) {
        su_experiment experiment = experiment_on(task, methods[i].key, methods[i].value);
        experiment.budget = (su_budget){SU_STEPS, i ? 300000 : 30000};
        const double score = result_of(&experiment, 0).score[SU_TEST_SCORE];
        print_message("# %s scores %.2f\n", methods[i].key, score);
        assert_true(score > -0.5);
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
    su_run_output light = train_alone(&study->experiments[0], 0);
    su_run_output heavy = train_alone(&study->experiments[1], 0);
    assert_true(light.result.score[SU_TEST_SCORE] > heavy.result.score[SU_TEST_SCORE]);
    assert_true(heavy.result.score[SU_TEST_SCORE] > STEERED);
    assert_string_equal(heavy.policy->task, "Puck-v0");
    assert_string_equal(heavy.after.names[1], "thrust_y");
    su_run_output_free(&light);
    su_run_output_free(&heavy);
    su_study_destroy(study);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_algorithm_steers_the_puck),
        cmocka_unit_test(a_plugin_that_gives_nan_makes_every_algorithm_diverge),
        cmocka_unit_test(dqn_diverges_on_a_nan_that_it_has_not_replayed),
        cmocka_unit_test(a_plugin_of_humanoids_size_trains),
        cmocka_unit_test(the_example_config_trains),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
