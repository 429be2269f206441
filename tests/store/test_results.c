// The reader, on folders that releases wrote.
#include <stdio.h>

#include "policy/policy_file.h"
#include "store/description.h"
#include "store/studies.h"
#include "store/tables.h"

#define FIXTURE SOURCE_ROOT "/tests/store/format-1"
#define SECOND_FIXTURE SOURCE_ROOT "/tests/store/format-2"

static void assert_holds_drawn_episodes(const su_results *results,
                                        const su_experiment_results *td) {
    su_arena arena = {0};
    su_trace before, after;
    assert_true(su_results_traces(&before, &after, &arena, results, td, &td->runs[1], NULL));
    assert_true(before.rows == 11 && after.rows == 11 && after.mark_count > 0);
    assert_string_equal(after.names[1], "reward");
    assert_near(after.values[10 * after.columns + 1], -1, 0);
    su_arena_free(&arena);
}

static void format_1_describes_its_study(void **state) {
    (void)state;
    su_results *results = load(FIXTURE);
    assert_string_equal(results->title, "A fixture");
    assert_int_equal(results->seed, 3);
    assert_string_equal(su_pair_find(results->provenance, results->provenance_count, "version"),
                        "0.1.0");
    assert_int_equal(results->experiment_count, 3);
    const su_experiment_results *td = results->experiments, *es = td + 2;
    assert_string_equal(td->algorithm, "actor-critic");
    assert_string_equal(su_pair_find(td->task_settings, td->task_setting_count, "max_steps"), "10");
    assert_true(!td->evolved && td->budget.unit == SU_EPISODES && td->budget.amount == 3);
    assert_true(td->test.seed == 3 && td->test.episodes == 100 && td->algorithm_revision == 0);
    assert_string_equal(su_pair_find(td->settings, td->setting_count, "optimizer"), "adam");
    assert_string_equal(td->metrics[0].name, "return_100");
    assert_int_equal(td->task_setting_facts[0].role, SU_TIME_LIMIT);
    assert_string_equal(es->group, "es");
    assert_string_equal(su_pair_find(es->swept, es->swept_count, "hidden"), "[2]");
    assert_string_equal(su_pair_find(es->settings, es->setting_count, "offspring"), "4");
    assert_true(es->evolved && es->budget.unit == SU_STEPS && es->budget.amount == 200);
    su_results_destroy(results);
}

static void format_1_holds_its_runs(void **state) {
    (void)state;
    su_results *results = load(FIXTURE);
    // Three episodes of ten steps, far too few to reach the goal.
    const su_experiment_results *td = results->experiments, *es = td + 2;
    assert_int_equal(td->run_count, 2);
    assert_true(td->runs[1].run == 1 && td->runs[1].steps == 30 && td->runs[1].episodes == 3);
    assert_near(su_run_measure(&td->runs[1], SU_TEST), -10, 0);
    const su_curve curve = su_run_curve(&td->runs[1], SU_TRAIN);
    assert_int_equal(curve.points[curve.count - 1].steps, 30);

    su_text table = read_file(FIXTURE "/runs.csv");
    assert_contains(table.bytes, su_real_text(su_run_measure(es->runs, SU_TEST)).text);
    su_text_free(&table);
    assert_holds_drawn_episodes(results, td);
    su_policy *policy = su_policy_load(FIXTURE "/runs/td/1.safetensors", NULL);
    assert_non_null(policy);
    su_policy_destroy(policy);
    su_results_destroy(results);
}

// The tables were written when the fixture was, so they are a witness to the journal.
static void format_2_gives_the_tables_that_it_was_recorded_with(void **state) {
    (void)state;
    su_results *results = load(SECOND_FIXTURE);
    su_ledger *ledger = su_ledger_open(".", (su_listener){0}, NULL);
    assert_true(su_tables_write(".", ledger, results, (su_patience){0}, NULL));
    su_ledger_close(ledger);
    su_results_destroy(results);
    static const char *const TABLES[] = {SU_RUNS_TABLE, SU_VALIDATION_TABLE, SU_ROBUSTNESS_TABLE,
                                         "runs/td/curves.csv"};
    for (size_t i = 0; i < SU_COUNT_OF(TABLES); i++) {
        su_text recorded = read_file(su_path_in(SECOND_FIXTURE, TABLES[i]).text);
        // Later releases may add columns at the end.
        for (char *rest = recorded.bytes, *row; (row = strsep(&rest, "\n"));)
            assert_file_holds(TABLES[i], row);
        su_text_free(&recorded);
    }
}

static void format_2_holds_its_study(void **state) {
    (void)state;
    su_results *results = load(SECOND_FIXTURE);
    const su_experiment_results *td = results->experiments, *wild = td + 1, *es = td + 2;
    assert_true(td->run_count == 2 && td->test.seed == 5 && td->test.episodes == 4);
    assert_string_equal(su_pair_find(td->conditions, td->condition_count, "delay"), "1");
    assert_near(su_run_measure(td->runs, "robustness/task.mass2=0.5"), -10, 0);
    assert_true(su_run_curve(td->runs, SU_VALIDATION).count == 3 &&
                su_run_curve(td->runs, "entropy").count > 0);
    assert_int_equal(wild->runs[0].status, SU_RUN_DIVERGED);
    assert_contains(wild->runs[0].cause, "network");
    assert_string_equal(es->method, "evolution");
    assert_true(es->tuning.trial_count == 2 && es->tuning.winner >= 0 &&
                es->tuning.trials[1].steps == 600);

    assert_holds_drawn_episodes(results, td);
    su_results_destroy(results);
}

static void format_2_is_continued_without_training(void **state) {
    (void)state;
    copy_folder(SECOND_FIXTURE, "out");
    su_text config = read_file("out/config.yaml");
    const attempt again = train("out", config.bytes);
    su_text_free(&config);
    assert_int_equal(again.progress.kept, 4);
    assert_near(again.progress.steps, 0, 0);
    assert_null(strstr(again.notices, "restored"));
}

static void a_method_of_format_1_is_the_name_without_its_task(void **state) {
    (void)state;
    static const char *const NAMES[][2] = {{"all[task=Pole-v1]", "all"},
                                           {"all[task=Pole-v1,algorithm=es]", "all[algorithm=es]"},
                                           {"all[algorithm=es,task=Pole-v1]", "all[algorithm=es]"},
                                           {"all[a=1,task=Pole-v1,b=2]", "all[a=1,b=2]"}};
    for (size_t i = 0; i < SU_COUNT_OF(NAMES); i++) {
        json_t *description = json_pack("{ss s{ss} s{}}", "name", NAMES[i][0], "swept", "task",
                                        "Pole-v1", "training");
        su_upgrade_description(description, NULL);
        assert_string_equal(su_json_text(description, "method"), NAMES[i][1]);
        json_decref(description);
    }
}

static void a_damaged_run_is_left_out_and_the_folder_is_not_changed(void **state) {
    (void)state;
    train("out", TINY_STUDY(3));
    flip_byte("out/runs.journal", record_offset("out", 1) + 60);
    assert_int_equal(remove("out/runs.csv"), 0);
    const size_t size = file_size("out/runs.journal");
    su_results *results = load("out");
    assert_int_equal(results->experiments[0].planned_runs, 3);
    assert_int_equal(results->experiments[0].run_count, 2);
    assert_int_equal(results->experiments[0].runs[0].run, 1);
    assert_int_equal(file_size("out/runs.journal"), size);
    su_results_destroy(results);
}

static void what_cannot_be_read_says_why(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {NULL, "not a results folder"},
        {"", "damaged"},
        {"{\"format\": \"swingup-results/1\"}", "damaged"},
        {"{\"format\": \"swingup-results/10\"}", "results/10, which is"}};
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        if (cases[i][0])
            write_file("provenance.json", cases[i][0]);
        su_error error;
        assert_null(su_results_load(".", &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_1_describes_its_study),
        cmocka_unit_test(format_1_holds_its_runs),
        scratch_test(format_2_gives_the_tables_that_it_was_recorded_with),
        cmocka_unit_test(format_2_holds_its_study),
        scratch_test(format_2_is_continued_without_training),
        cmocka_unit_test(a_method_of_format_1_is_the_name_without_its_task),
        scratch_test(a_damaged_run_is_left_out_and_the_folder_is_not_changed),
        scratch_test(what_cannot_be_read_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
