// Tuned experiments, through the runner and the store.
#include <signal.h>
#include <stdio.h>

#include "config/config.h"
#include "config/halving.h"
#include "run/pack.h"
#include "store/studies.h"

enum { TRIALS = 14 };

#define TUNED(runs)                                                                                \
    "runs: " #runs "\nexperiments: {plain: " TINY_ES("") ", a: " TINY_ES(                          \
        ", tune: {trials: 14, space: {step_size: {log: [0.01, 10]}, hidden: [[2], [8]]}}") "}"

static void the_winner_is_trained_afresh_as_its_config_would_be(void **state) {
    (void)state;
    const attempt all = train("out", TUNED(2));
    assert_near(all.progress.steps, (double)(4 + su_halving_total_runs(TRIALS)) * 1200, 0);
    assert_int_equal(count_files("out/runs/a"), 4); // two policies, best/ and the curves

    su_results *results = load("out");
    const su_experiment_results *e = &results->experiments[1];
    const su_trial_results *winner = &e->tuning.trials[e->tuning.winner];
    assert_int_equal(e->tuning.trial_count, TRIALS);
    assert_true(e->tuning.defaults == 0 && e->tuning.space[1].is_log &&
                e->tuning.space[0].choice_count == 2);
    for (const su_trial_results *t = e->tuning.trials; t < e->tuning.trials + TRIALS; t++) {
        assert_int_equal(t->steps, t->runs * 1200);
        assert_true(t->runs < winner->runs || t->score <= winner->score);
    }
    const char *step_size = su_pair_find(winner->settings, winner->setting_count, "step_size");
    assert_string_equal(su_pair_find(e->settings, e->setting_count, "step_size"), step_size);
    assert_file_holds("out/runs.csv", ",hidden,step_size\n");
    assert_file_holds("out/runs.csv", step_size);
    su_results_destroy(results);

    su_text config = read_file("out/tuned.yaml"), tuned = read_file("out/runs/a/1.safetensors");
    assert_near(train("again", config.bytes).progress.steps, 4 * 1200, 0);
    su_text again = read_file("again/runs/a/1.safetensors");
    assert_true(su_is_all_of(again.bytes, again.length, &tuned));
    su_text_free(&config);
    su_text_free(&tuned);
    su_text_free(&again);
    assert_near(train("out", TUNED(3)).progress.steps, 2 * 1200, 0);
}

static su_run_output run_once(const su_study *study, bool is_trial) {
    su_pack *pack = su_pack_open(study, study->experiments, is_trial, &(int){0}, 1, NULL, NULL);
    while (su_pack_advance(pack))
        continue;
    su_run_output output;
    assert_true(su_pack_finish(pack, 0, &output, NULL));
    su_pack_destroy(pack);
    return output;
}

static void a_trial_has_its_own_seed_and_meets_no_test(void **state) {
    (void)state;
    static const char CONFIG[] = "validation: {episodes: 100}\n" TINY_STUDY(1);
    su_study *study = su_study_parse(CONFIG, sizeof CONFIG - 1, "a.yaml", NULL, 0, NULL);
    su_run_output trial = run_once(study, true), own = run_once(study, false);
    assert_true(fabs(su_run_measure(&trial.result, SU_FINAL_VALIDATION) -
                     su_run_measure(&own.result, SU_FINAL_VALIDATION)) > 0);
    assert_true(isnan(su_run_measure(&trial.result, SU_TEST)) &&
                isnan(su_run_measure(&trial.result, SU_BEST)));
    assert_true(!trial.policy && !trial.best && trial.before.rows == 0);
    su_run_output_free(&trial);
    su_run_output_free(&own);
    su_study_destroy(study);
}

static void a_search_repeats_on_any_threads_and_through_stops(void **state) {
    (void)state;
    const double steps = train("whole", TUNED(2)).progress.steps;
    attempt many = {.threads = 5};
    assert_succeeds(try_training(&many, "threads", TUNED(2)), many.error);
    assert_same_results("threads", "whole");

    int stops = 0;
    double spent = 0;
    for (bool done = false; !done; stops++) {
        attempt a = {.stop_at_call = 47};
        done = try_training(&a, "stopped", TUNED(2));
        assert_true(done || a.error.status == SU_INTERRUPTED);
        spent += a.progress.steps;
    }
    assert_true(stops > 5);
    assert_near(spent, steps, 0);
    assert_same_results("stopped", "whole");
    assert_false(su_folder_holds("stopped", "checkpoints"));

    int kills = 0;
    while (await_child(start_training((attempt){.threads = 2, .kill_at_call = 90 + 10 * kills},
                                      "killed", TUNED(2))) == -SIGKILL)
        kills++;
    assert_true(kills > 1);
    assert_same_results("killed", "whole");
}

static void another_space_is_refused(void **state) {
    (void)state;
    train("out", TUNED(1));
    attempt a = {.overrides = (const char *[]){"experiments.a.tune.trials=15", NULL}};
    assert_false(try_training(&a, "out", TUNED(1)));
    assert_contains(a.error.message, "`tune` has changed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_winner_is_trained_afresh_as_its_config_would_be),
        cmocka_unit_test(a_trial_has_its_own_seed_and_meets_no_test),
        scratch_test(a_search_repeats_on_any_threads_and_through_stops),
        scratch_test(another_space_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
