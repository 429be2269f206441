// The trials that `tune` draws, and the search among them.
#include "config/halving.h"
#include "reading.h"

#define PPO "experiments:\n  e:\n    task: Pendulum-v1\n    algorithm: ppo\n"

static double number_of(const su_tuning *tuning, int trial, const char *key) {
    double value;
    assert_true(su_parse_real(
        &value, su_pair_find(tuning->trials[trial].values, tuning->dimension_count, key)));
    return value;
}

static void trials_cover_each_range_evenly(void **state) {
    (void)state;
    su_study *study =
        read_text(PPO "    lr: 0.5\n    tune: {trials: 40, space: {lr: {log: [1e-6, 1e-2]}, "
                      "gamma: {uniform: [0.9991, 0.9999]}, hidden: [[32], [64, 64]]}}\n",
                  NULL);
    const su_tuning *tuning = study->experiments->tuning;
    assert_int_equal(tuning->trial_count, 40);
    assert_false(tuning->has_defaults);
    int decades[4] = {0}, high_gammas = 0, deep = 0;
    for (int i = 0; i < 40; i++) {
        const double lr = number_of(tuning, i, "lr"), gamma = number_of(tuning, i, "gamma");
        assert_true(lr >= 1e-6 && lr <= 1e-2 && gamma >= 0.9991 && gamma <= 0.9999);
        decades[(lr > 1e-5) + (lr > 1e-4) + (lr > 1e-3)]++;
        high_gammas += gamma > 0.9995;
        deep += ((const su_network_settings *)tuning->trials[i].settings)->hidden.count == 2;
    }
    // Rounding may move one trial over an edge.
    for (int i = 0; i < 4; i++)
        assert_in_range(decades[i], 9, 11);
    assert_in_range(high_gammas, 19, 21);
    assert_int_equal(deep, 20);
    su_study_destroy(study);
}

static void a_small_space_is_tried_whole_with_the_defaults_first(void **state) {
    (void)state;
    su_study *study =
        read_text(PPO "    epochs: 3\n    tune: {space: {epochs: {uniform: [1, 5]}}}\n", NULL);
    const su_tuning *tuning = study->experiments->tuning;
    assert_int_equal(tuning->trial_count, 5);
    assert_true(tuning->has_defaults && number_of(tuning, 0, "epochs") == 3);
    su_study_destroy(study);
}

static void every_algorithm_has_usual_ranges_that_hold_its_defaults(void **state) {
    (void)state;
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++) {
        su_text text = {0};
        su_text_printf(&text, "experiments: {e: {task: Pendulum-v1, algorithm: %s, tune: {}}}",
                       (*algorithm)->name);
        su_study *study = read_text(text.bytes, NULL);
        if (study->experiments->tuning->trial_count != 32 ||
            !study->experiments->tuning->has_defaults)
            fail_msg("%s", (*algorithm)->name);
        su_study_destroy(study);
        su_text_free(&text);
    }
}

static void a_given_setting_is_not_searched(void **state) {
    (void)state;
    su_study *study = read_text(PPO "    lr: 0.00123\n    tune: {trials: 3}\n", NULL);
    const su_tuning *tuning = study->experiments->tuning;
    assert_null(su_pair_find(tuning->trials[2].values, tuning->dimension_count, "lr"));
    su_study_destroy(study);
}

static void wrong_spaces_are_refused(void **state) {
    (void)state;
#define SPACE(keys) PPO "    tune: {space: {" keys "}}\n"
    static const char *const cases[][2] = {
        {SPACE("gama: [1]"), "config:5: gama: unknown setting 'gama'; did you mean 'gamma'?"},
        {SPACE("gamma: {uniform: [0.9, 1.1]}"), "expected a value from 0 to 1"},
        {SPACE("gamma: {uniform: [0.9, 0.5]}"), "the low end must come first"},
        {SPACE("lr: {log: [0, 1]}"), "above 0"},
        {SPACE("lr: 0.1"), "or a list of values"},
        {SPACE("hidden: {log: [1, 8]}"), "a list of values"},
        {SPACE("lr: []"), "at least one value"},
        {SPACE(""), "no setting is left"},
        {SPACE("hidden: [[4096, 4096, 4096]]"), "nothing in the space can train: hidden"},
        {SPACE("lr: [1, 2]") "    sweep: {lr: [1]}\n", "both swept and tuned"},
        {PPO "    tune: {trials: 1e6}\n", "config:5: trials: expected a value from 2"},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++)
        assert_refused(cases[i][0], NULL, cases[i][1]);
}

enum { MOST_TRIALS = 100, MOST_RUNS = 27 };

// Gives each trial the runs that it wants, one at a time, and counts them.
static int search(long *spent, double scores[][MOST_RUNS], int count) {
    su_contender trials[MOST_TRIALS];
    int order[MOST_TRIALS], winner;
    for (int i = 0; i < count; i++)
        trials[i] = (su_contender){.scores = scores[i]};
    for (*spent = 0; (winner = su_halving_plan(trials, order, count)) == SU_NO_WINNER_YET;
         ++*spent) {
        int next = 0;
        while (trials[next].finished >= trials[next].wanted)
            next++;
        trials[next].finished++;
    }
    assert_int_equal(trials[winner].finished, su_halving_most_runs(count));
    return winner;
}

static void one_lucky_run_does_not_win(void **state) {
    (void)state;
    static double scores[MOST_TRIALS][MOST_RUNS];
    for (int count = 4; count <= MOST_TRIALS; count++) {
        for (int i = 0; i < count; i++)
            for (int run = 0; run < MOST_RUNS; run++)
                scores[i][run] = i;
        scores[0][0] = 1.5 * count;
        long spent;
        assert_int_equal(search(&spent, scores, count), count - 1);
        assert_int_equal(spent, su_halving_total_runs(count));
        scores[0][0] = 0;
        scores[count - 1][1] = NAN;
        assert_int_equal(search(&spent, scores, count), count - 2);
    }
    assert_int_equal(su_halving_total_runs(32), 32 + 11 * 2 + 4 * 6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trials_cover_each_range_evenly),
        cmocka_unit_test(a_small_space_is_tried_whole_with_the_defaults_first),
        cmocka_unit_test(every_algorithm_has_usual_ranges_that_hold_its_defaults),
        cmocka_unit_test(a_given_setting_is_not_searched),
        cmocka_unit_test(wrong_spaces_are_refused),
        cmocka_unit_test(one_lucky_run_does_not_win),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
