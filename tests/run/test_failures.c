// Tasks that fail, runs that diverge, and runs that never learn: each says what happened.
#include <stdio.h>
#include <stdlib.h>

#include "store/studies.h"

#define BRITTLE(settings) "task: {plugin: '" BRITTLE_PLUGIN "'" settings "}, hidden: [4]"

static const char *const ALGORITHMS[] = {
    "algorithm: es, offspring: 4, parents: 2, starts: 2, budget: {episodes: 200}",
    "algorithm: actor-critic, budget: {steps: 3000}",
    "algorithm: ppo, envs: 2, rollout: 16, budget: {steps: 1000}",
    "algorithm: dqn, warmup: 50, budget: {steps: 600}"};

static su_line_of_text study_of(const char *task, const char *algorithm, const char *more) {
    su_line_of_text config;
    snprintf(config.text, sizeof config.text,
             "runs: 1\ntest: {episodes: 5}\nexperiments: {b: {%s, %s}%s}", task, algorithm, more);
    return config;
}

static void a_task_that_fails_stops_the_study_and_keeps_what_is_finished(void **state) {
    (void)state;
    for (size_t i = 0; i < SU_COUNT_OF(ALGORITHMS); i++) {
        const char out[] = {'o', (char)('0' + i), '\0'}, whole[] = {'w', (char)('0' + i), '\0'};
        const su_line_of_text config = study_of(BRITTLE(""), ALGORITHMS[i], ", a: " TINY_ES(""));
        train(out, TINY_STUDY(1) "\ntest: {episodes: 5}");
        setenv("BRITTLE_LIFE", "100", 1);
        attempt failed = {.restless = true};
        assert_false(try_training(&failed, out, config.text));
        unsetenv("BRITTLE_LIFE");
        assert_int_equal(failed.error.status, SU_FAILED);
        assert_contains(failed.error.message, "the bearing has seized");
        assert_contains(failed.error.message, "experiment 'b'");
        assert_int_equal(failed.progress.finished, 1);

        // Whatever checkpoint was left is from before the failure.
        assert_int_equal(train(out, config.text).progress.kept, 1);
        train(whole, config.text);
        assert_same_results(out, whole);
    }
}

static void a_run_that_cannot_resume_exactly_says_so(void **state) {
    (void)state;
    const su_line_of_text config =
        study_of(BRITTLE(", max_steps: 1000"),
                 "algorithm: ppo, envs: 2, rollout: 16, budget: {steps: 600}", "");
    for (int drifts = 0; drifts < 2; drifts++) {
        const char *folder = drifts ? "drifting" : "steady";
        attempt stopped = {.stop_at_call = 12};
        assert_false(try_training(&stopped, folder, config.text));
        assert_int_equal(count_checkpoints(folder), 1);
        setenv("BRITTLE_DRIFT", drifts ? "0.25" : "0", 1);
        stopped = (attempt){.stop_at_call = 6}; // the mark must last through a second stop
        assert_false(try_training(&stopped, folder, config.text));
        const attempt last = train(folder, config.text);
        unsetenv("BRITTLE_DRIFT");
        assert_true(last.progress.steps < 600);
        assert_int_equal(occurrences(last.notices, "did not resume exactly"), drifts);
        su_results *results = load(folder);
        assert_int_equal(results->experiments[0].runs[0].inexact, drifts);
        su_results_destroy(results);
    }
}

// Either the run has the status and the cause, or it is ok and all its scores are there.
static su_run_status status_of(const char *folder, const char *config, const char *cause) {
    train(folder, config);
    su_results *results = load(folder);
    const su_run_result *run = results->experiments[0].runs;
    const su_run_status status = run->status;
    if (status != SU_RUN_OK)
        assert_contains(run->cause, cause);
    assert_int_equal(status == SU_RUN_OK, isfinite(su_run_measure(run, SU_TEST)) != 0);
    assert_int_equal(status == SU_RUN_OK, isfinite(su_run_measure(run, SU_TRAIN)) != 0);
    assert_int_equal(status == SU_RUN_OK, su_folder_holds(folder, "runs/b/0.safetensors"));
    su_results_destroy(results);
    return status;
}

static void a_diverged_run_blames_the_task_or_the_network(void **state) {
    (void)state;
    for (size_t i = 0; i < SU_COUNT_OF(ALGORITHMS); i++) {
        const char a[] = {'a', (char)('0' + i), '\0'}, b[] = {'b', (char)('0' + i), '\0'};
        assert_int_equal(
            status_of(a, study_of(BRITTLE(", nan_in_training: 1"), ALGORITHMS[i], "").text,
                      "the task gave a"),
            SU_RUN_DIVERGED);
        assert_int_equal(status_of(b, study_of(BRITTLE(", nan_in_test: 1"), ALGORITHMS[i], "").text,
                                   "in a test episode, the task gave a reward"),
                         SU_RUN_DIVERGED);
    }
    static const char WILD[] =
        "algorithm: actor-critic, actor_lr: 1e30, critic_lr: 1e30, budget: {steps: 500}";
    assert_int_equal(status_of("wild", study_of("task: Pendulum-v1", WILD, "").text, "network"),
                     SU_RUN_DIVERGED);
}

static void huge_rewards_give_scores_or_a_cause(void **state) {
    (void)state;
    for (size_t i = 0; i < SU_COUNT_OF(ALGORITHMS); i++) {
        const char a[] = {'a', (char)('0' + i), '\0'}, b[] = {'b', (char)('0' + i), '\0'};
        status_of(a, study_of(BRITTLE(", gain: 1e300"), ALGORITHMS[i], "").text, "the task");
        assert_int_equal(
            status_of(b, study_of(BRITTLE(", gain: 1e308"), ALGORITHMS[i], "").text, "the task"),
            SU_RUN_DIVERGED);
    }
}

// How long the episodes are is not known beforehand, so the config cannot be refused.
static void a_run_without_an_update_is_untrained(void **state) {
    (void)state;
    const su_line_of_text config =
        study_of("task: CartPole-v1", "algorithm: dqn, warmup: 5000, budget: {episodes: 30}", "");
    assert_contains(train("out", config.text).notices, "made no update");
    assert_int_equal(status_of("out", config.text, ""), SU_RUN_UNTRAINED);
    assert_file_holds("out/runs.csv", "b,CartPole-v1,dqn,0,untrained,");
    assert_false(su_folder_holds("out", "runs/b/best"));
}

static void a_plugins_metrics_get_columns_of_their_own(void **state) {
    (void)state;
    train("out", study_of(BRITTLE(""), ALGORITHMS[0],
                          ", a: " TINY_ES(", sweep: {task.mass1: [2], hidden: [[3]]}"))
                     .text);
    assert_file_holds("out/runs.csv", ",resumed_inexactly,miss,hidden,task.mass1,setting.hidden\n");
    su_results *results = load("out");
    const su_experiment_results *b = results->experiments;
    assert_string_equal(b->metrics[0].title, "Final offset");
    assert_file_holds("out/runs.csv", su_real_text(su_run_measure(b->runs, "miss")).text);
    su_results_destroy(results);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_task_that_fails_stops_the_study_and_keeps_what_is_finished),
        scratch_test(a_run_that_cannot_resume_exactly_says_so),
        scratch_test(a_diverged_run_blames_the_task_or_the_network),
        scratch_test(huge_rewards_give_scores_or_a_cause),
        scratch_test(a_run_without_an_update_is_untrained),
        scratch_test(a_plugins_metrics_get_columns_of_their_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
