// Nothing that a user wrote, and no result, is lost to a command.
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "store/ledger.h"
#include "store/outside.h"
#include "store/studies.h"

static void assert_file_is(const char *path, const char *text) {
    su_text contents = read_file(path);
    assert_string_equal(contents.bytes, text);
    su_text_free(&contents);
}

static void only_our_own_kind_is_replaced_unasked(void **state) {
    (void)state;
    const su_text ours = {.bytes = "step,new", .length = 8};
    su_guard guard = {.kind = "a trace", .is_ours = su_begins_with, .context = "step,"};
    write_file("empty", "");
    write_file("old", "step,old");
    write_file("mine", "notes");
    assert_int_equal(symlink("mine", "link") | mkdir("folder", 0777), 0);
    for (const char *const *path = (const char *[]){"absent", "empty", "old", NULL}; *path;
         path++) {
        assert_true(su_file_save(*path, &ours, &guard, NULL));
        assert_file_is(*path, "step,new");
    }
    assert_true(su_file_save("/dev/null", &ours, &guard, NULL));
    su_error error;
    assert_false(su_file_save("folder", &ours, &guard, &error));
    assert_false(su_file_save("link", &ours, &guard, &error));
    assert_false(su_file_save("mine", &ours, &guard, &error));
    assert_contains(error.message, "mine is not a trace that swingup wrote");

    guard.if_foreign = SU_SET_ASIDE;
    assert_true(su_file_save("link", &ours, &guard, NULL));
    assert_file_is("mine", "notes");
    guard.if_foreign = SU_FORCE;
    assert_true(su_file_save("mine", &ours, &guard, NULL));
    assert_file_is("mine", "step,new");
}

static void writers_of_one_path_take_turns(void **state) {
    (void)state;
    enum { WRITERS = 4, TURNS = 60 };
    pid_t children[WRITERS];
    for (int i = 0; i < WRITERS; i++) {
        if ((children[i] = fork()) != 0)
            continue;
        su_text own = {0};
        su_text_printf(&own, "%*d", 5000 * (i + 1), i);
        bool written = true;
        for (int turn = 0; written && turn < TURNS; turn++) {
            written = su_file_write("plain", &own, NULL);
            su_ledger *ledger = su_ledger_open("out", (su_listener){0}, NULL);
            written = written && ledger && su_ledger_write(ledger, "page", &own, NULL);
            su_ledger_close(ledger);
        }
        _exit(!written);
    }
    for (int i = 0; i < WRITERS; i++)
        assert_int_equal(await_child(children[i]), 0);
    su_text last = read_file("plain");
    assert_int_equal(last.length, 5000 * (last.bytes[last.length - 1] - '0' + 1));
    su_text_free(&last);
    assert_int_equal(count_files("."), 2);
    assert_int_equal(count_files("out"), 2);
}

static void edited_files_are_set_aside_and_untouched_ones_are_not(void **state) {
    (void)state;
    train("out", TINY_STUDY(3));
    assert_string_equal(train("out", TINY_STUDY(4)).notices, "");
    static const char *const FILES[][2] = {{"runs", "csv"},
                                           {"validation", "csv"},
                                           {"diagnostics", "csv"},
                                           {"provenance", "json"},
                                           {"runs/a/curves", "csv"},
                                           {"runs/a/1", "safetensors"},
                                           {"runs/a/best/2", "safetensors"}};
    for (int round = 1; round <= 2; round++) {
        char path[64];
        for (size_t i = 0; i < SU_COUNT_OF(FILES); i++) {
            snprintf(path, sizeof path, "out/%s.%s", FILES[i][0], FILES[i][1]);
            FILE *file = fopen(path, "a");
            assert_true(file && fprintf(file, "note %d", round) > 0 && fclose(file) == 0);
        }
        const attempt again = train("out", TINY_STUDY(4));
        for (size_t i = 0; i < SU_COUNT_OF(FILES); i++) {
            snprintf(path, sizeof path, "out/%s.kept-%d.%s", FILES[i][0], round, FILES[i][1]);
            assert_contains(again.notices, path);
            su_text kept = read_file(path);
            assert_int_equal(kept.bytes[kept.length - 1], '0' + round);
            su_text_free(&kept);
        }
    }
    train("whole", TINY_STUDY(4));
    assert_same_results("out", "whole");
}

static void lost_runs_are_named_and_the_table_stays(void **state) {
    (void)state;
    train("whole", TINY_STUDY(4));
    // Cut between two records, inside one, to nothing, and gone.
    const size_t sizes[] = {record_offset("whole", 3), record_offset("whole", 3) + 100, 0,
                            SIZE_MAX};
    for (size_t i = 0; i < SU_COUNT_OF(sizes); i++) {
        const char folder[] = {(char)('a' + i), '\0'};
        copy_folder("whole", folder);
        const su_path journal = su_path_in(folder, SU_JOURNAL_FILE);
        assert_int_equal(sizes[i] == SIZE_MAX ? remove(journal.text)
                                              : truncate(journal.text, (off_t)sizes[i]),
                         0);
        su_error error;
        assert_null(su_results_load(folder, &error));
        assert_contains(error.message, SU_JOURNAL_FILE);
        attempt fewer = {0};
        assert_false(try_training(&fewer, folder, TINY_STUDY(3)));
        assert_contains(fewer.error.message, "has lost 1 run of 'a'");
        assert_int_equal(file_size(su_path_in(folder, SU_RUNS_TABLE).text),
                         file_size("whole/runs.csv"));
        assert_contains(train(folder, TINY_STUDY(4)).notices, "lost from runs.journal");
        assert_same_results(folder, "whole");
    }
}

static void an_unrelated_study_does_not_take_a_folder_over(void **state) {
    (void)state;
    static const char OTHER[] = "runs: 1\nexperiments: {b: " TINY_ES("") "}";
    train("out", "title: The first\n" TINY_STUDY(1));
    attempt a = {0};
    assert_false(try_training(&a, "out", OTHER));
    assert_int_equal(a.error.status, SU_INVALID);
    assert_contains(a.error.message, "another study, 'The first'");
    assert_file_holds("out/config.yaml", "The first");
    train("out", "runs: 1\nexperiments: {a: " TINY_ES(", sweep: {hidden: [[2]]}") "}");
    a = (attempt){.force = true};
    assert_succeeds(try_training(&a, "out", OTHER), a.error);
    assert_int_equal(train("out", TINY_STUDY(1)).progress.kept, 1);
}

static void force_sets_the_files_of_others_aside(void **state) {
    (void)state;
    write_file("runs.journal", "Monday: swing, then rest");
    write_file("runs.csv", "mine");
    attempt a = {.force = true};
    assert_succeeds(try_training(&a, ".", TINY_STUDY(1)), a.error);
    assert_file_is("runs.kept-1.journal", "Monday: swing, then rest");
    assert_file_is("runs.kept-1.csv", "mine");
}

static void outside_scores_replace_only_their_like(void **state) {
    (void)state;
    su_task *task = su_task_create("Pendulum-v1", NULL);
    const su_test_settings test = {.seed = 2, .episodes = 40};
    su_outside entry = {
        .name = "theirs", .task = task, .test_scores = (double[]){-1, -2, -3}, .runs = 3};
    assert_true(su_outside_write("out", &entry, 1, test, NULL));
    entry.test_scores = (double[]){-151.5, NAN};
    entry.runs = 2;
    assert_true(su_outside_write("out", &entry, 1, test, NULL));
    su_results *results = load("out");
    const su_experiment_results *e = results->experiments;
    assert_true(e->run_count == 2 && e->runs[1].status == SU_RUN_DIVERGED &&
                e->test.episodes == 40);
    assert_near(su_run_measure(e->runs, SU_TEST), -151.5, 0);
    su_results_destroy(results);
    train("trained", TINY_STUDY(1));
    su_error error;
    assert_false(su_outside_write("trained", &entry, 1, test, &error));
    assert_contains(error.message, "a folder of their own");
    su_task_destroy(task);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(only_our_own_kind_is_replaced_unasked),
        scratch_test(writers_of_one_path_take_turns),
        scratch_test(edited_files_are_set_aside_and_untouched_ones_are_not),
        scratch_test(lost_runs_are_named_and_the_table_stays),
        scratch_test(an_unrelated_study_does_not_take_a_folder_over),
        scratch_test(force_sets_the_files_of_others_aside),
        scratch_test(outside_scores_replace_only_their_like),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
