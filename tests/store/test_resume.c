// Running a study again, after it was changed or damaged.
#include <stdio.h>
#include <unistd.h>

#include "core/file.h"
#include "core/random.h"
#include "store/studies.h"

#define JOURNAL "out/runs.journal"

static void assert_refused(const char *config, const char *reason) {
    const char *const files[] = {JOURNAL, "out/runs.csv", "out/config.yaml", "out/provenance.json"};
    su_text before[SU_COUNT_OF(files)];
    for (size_t i = 0; i < SU_COUNT_OF(files); i++)
        before[i] = read_file(files[i]);
    attempt a = {0};
    assert_false(try_training(&a, "out", config));
    assert_contains(a.error.message, reason);
    for (size_t i = 0; i < SU_COUNT_OF(files); i++) {
        su_text after = read_file(files[i]);
        assert_int_equal(after.length, before[i].length);
        assert_memory_equal(after.bytes, before[i].bytes, after.length);
        su_text_free(&after);
        su_text_free(&before[i]);
    }
}

static void a_finished_study_trains_nothing(void **state) {
    (void)state;
    assert_near(train("out", TINY_STUDY(3)).progress.steps, 3 * 60 * 20, 0);
    const attempt again = train("out", "title: Another title\n" TINY_STUDY(3));
    assert_int_equal(again.progress.kept, 3);
    assert_near(again.progress.steps, 0, 0);
    assert_string_equal(again.notices, "");
}

static void only_what_is_new_is_trained(void **state) {
    (void)state;
    static const char GROWN[] = "runs: 5\nexperiments: {b: " TINY_ES("") ", a: " TINY_ES("") "}";
    train("out", TINY_STUDY(3));
    const attempt grown = train("out", GROWN);
    assert_int_equal(grown.progress.kept, 3);
    assert_near(grown.progress.steps, 7 * 60 * 20, 0);
    train("whole", GROWN);
    assert_same_results("out", "whole");
}

static void what_leaves_the_config_is_kept(void **state) {
    (void)state;
    static const char BOTH[] = "runs: 4\nexperiments: {a: " TINY_ES("") ", b: " TINY_ES("") "}";
    train("out", BOTH);
    const attempt shrunk = train("out", TINY_STUDY(2));
    assert_contains(shrunk.notices, "'b'");
    assert_contains(shrunk.notices, "run 2 of 'a' and 1 more");
    train("small", TINY_STUDY(2));
    assert_same_results("out", "small");

    train("out", TINY_STUDY(2));
    assert_refused("experiments: {b: " TINY_ES(", step_size: 2") "}", "step_size was 1");
    assert_int_equal(train("out", BOTH).progress.kept, 8);
}

static void other_settings_are_refused_by_name(void **state) {
    (void)state;
    train("out", TINY_STUDY(2));
    assert_refused("seed: 7\n" TINY_STUDY(2), "seed was 0 and is now 7");
    assert_refused("experiments: {a: " TINY_ES(", hidden: [4]") "}",
                   "hidden was [8] and is now [4]");
    assert_refused("experiments: {a: {task: AcrobotHeight-v0, algorithm: es}}", "max_steps was 20");
    assert_refused("experiments: {a: {task: Acrobot-v1, algorithm: ppo, budget: {steps: 4096}}}",
                   "task was AcrobotHeight-v0 and is now Acrobot-v1; algorithm was es and is now "
                   "ppo; budget was {\"episodes\": 60} and is now {\"steps\": 4096}");
    assert_refused("seed: 7\n" TINY_STUDY(2), "choose another folder");
}

static void a_rebuilt_plugin_keeps_its_runs_and_gets_no_more(void **state) {
    (void)state;
#define PUCK_STUDY(runs)                                                                           \
    "runs: " #runs "\nexperiments: {a: {task: ./puck.so, algorithm: es, budget: {episodes: 500}}"
    su_text plugin = read_file(PUCK_PLUGIN);
    assert_true(su_file_write("puck.so", &plugin, NULL));
    train("out", PUCK_STUDY(1) "}");
    su_text_append(&plugin, "", 1);
    assert_true(su_file_write("puck.so", &plugin, NULL));
    su_text_free(&plugin);
    assert_refused(PUCK_STUDY(2) "}", "trained on another build of the plug-in");
    const attempt both = train(
        "out", PUCK_STUDY(1) ", b: {task: ./puck.so, algorithm: es, budget: {episodes: 500}}}");
    assert_int_equal(both.progress.kept, 1);
    assert_contains(both.notices, "stays in the report");
    su_results *results = load("out");
    assert_int_equal(results->experiments[0].run_count, 1);
    assert_string_not_equal(results->experiments[0].task_build, results->experiments[1].task_build);
    su_results_destroy(results);
}

static void settings_may_change_until_there_are_results(void **state) {
    (void)state;
    attempt stopped = {.stop_at_call = 1};
    assert_false(try_training(&stopped, "out", TINY_STUDY(2)));
    assert_int_equal(stopped.error.status, SU_INTERRUPTED);
    train("out", "seed: 7\n" TINY_STUDY(2));
}

static void any_damage_to_the_journal_is_noticed_and_mended(void **state) {
    (void)state;
    train("whole", TINY_STUDY(4));
    su_random random = su_random_seed(1);
    for (int trial = 0; trial < 60; trial++) {
        char folder[16];
        snprintf(folder, sizeof folder, "%d", trial);
        train(folder, TINY_STUDY(4));
        const su_path journal = su_path_in(folder, "runs.journal");
        const size_t size = file_size(journal.text);
        // Frames are a small share of the bytes, so the first trials aim at one.
        const size_t first = record_offset(folder, 1);
        const size_t place =
            first + (trial < 30 ? (size_t)trial * 9 : su_random_below(&random, size - first));
        const bool cut = trial >= 50;
        if (cut)
            assert_int_equal(truncate(journal.text, (off_t)place), 0);
        else
            flip_byte(journal.text, place);
        const attempt mending = train(folder, TINY_STUDY(4));
        assert_contains(mending.notices, "redone");
        assert_in_range(mending.progress.kept, cut ? 0 : 3, 3);
        assert_same_results(folder, "whole");
        assert_string_equal(train(folder, TINY_STUDY(4)).notices, "");
    }
}

static void policies_and_tables_are_restored(void **state) {
    (void)state;
    train("whole", TINY_STUDY(4));
    train("out", TINY_STUDY(4));
    flip_byte("out/runs/a/1.safetensors", file_size("out/runs/a/1.safetensors") - 1);
    write_file("out/runs/a/2.safetensors", "");
    assert_int_equal(remove("out/runs/a/3.safetensors") | remove("out/runs/a/curves.csv"), 0);
    write_file("out/runs.csv", "experiment");
    write_file("mine", "mine");
    assert_int_equal(symlink("../../../mine", "out/runs/a/3.safetensors"), 0);
    assert_contains(train("out", TINY_STUDY(4)).notices, "run 1 of 'a' and 2 more: the policy");
    assert_int_equal(file_size("mine"), strlen("mine"));
    assert_same_results("out", "whole");
}

static void lost_provenance_does_not_let_settings_mix(void **state) {
    (void)state;
    train("out", TINY_STUDY(2));
    write_file("out/provenance.json", "{\"form");
    assert_refused("seed: 7\n" TINY_STUDY(2), "seed was 0");
    flip_byte(JOURNAL, 100); // in the manifest's copy
    assert_refused("seed: 7\n" TINY_STUDY(2), "2 stored runs are not from this config");
    const attempt mending = train("out", TINY_STUDY(2));
    assert_contains(mending.notices, "provenance.json");
    assert_int_equal(mending.progress.kept, 2);

    assert_int_equal(truncate(JOURNAL, 0), 0);
    assert_refused("seed: 7\n" TINY_STUDY(2), "seed was 0");
}

static void a_newer_format_is_refused_by_name(void **state) {
    (void)state;
    train("out", TINY_STUDY(2));
    write_file("out/provenance.json", "{\"format\": \"swingup-results/3\"}");
    assert_refused(TINY_STUDY(2), "swingup-results/3, which is newer");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_finished_study_trains_nothing),
        scratch_test(only_what_is_new_is_trained),
        scratch_test(what_leaves_the_config_is_kept),
        scratch_test(other_settings_are_refused_by_name),
        scratch_test(a_rebuilt_plugin_keeps_its_runs_and_gets_no_more),
        scratch_test(settings_may_change_until_there_are_results),
        scratch_test(any_damage_to_the_journal_is_noticed_and_mended),
        scratch_test(policies_and_tables_are_restored),
        scratch_test(lost_provenance_does_not_let_settings_mix),
        scratch_test(a_newer_format_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
