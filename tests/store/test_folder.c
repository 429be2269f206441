// What a results folder holds, and what happens when the folder is not as it should be.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "config/config.h"
#include "core/random.h"
#include "eval/evaluate.h"
#include "policy/policy_file.h"
#include "store/results.h"
#include "store/studies.h"

static void the_table_gives_each_policy_its_true_score(void **state) {
    (void)state;
    train("out",
          "runs: 1\nexperiments:\n  a: {task: Pendulum-v1, algorithm: es, budget: {episodes: "
          "400}}\n  wild: {task: Acrobot-v1, algorithm: actor-critic, actor_lr: 1e30, "
          "critic_lr: 1e30, budget: {steps: 500}}");
    su_text table = read_file("out/runs.csv");
    char *rest = table.bytes, *fields[25];
    assert_string_equal(
        strsep(&rest, "\n"),
        "experiment,task,algorithm,run,status,steps,episodes,seconds,train_score,"
        "test_score,return_100,height_100,height_rest,peak_height,held_upright,policy,"
        "seed,updates,best_score,best_policy,best_steps,validation_score,method,cause,resumed_"
        "inexactly");
    const char *const expected[] = {"a", "Pendulum-v1", "es", "0", "ok", "80000", "400"};
    for (size_t i = 0; i < SU_COUNT_OF(fields); i++)
        fields[i] = strsep(&rest, ",\n");
    for (size_t i = 0; i < SU_COUNT_OF(expected); i++)
        assert_string_equal(fields[i], expected[i]);
    assert_string_equal(fields[10], "");
    assert_contains(rest, "wild,Acrobot-v1,actor-critic,0,diverged,");
    assert_contains(rest, ",,,,,,,,,0,");

    su_policy *policy = su_policy_load(su_path_in("out", fields[15]).text, NULL);
    su_task *task = su_task_create("Pendulum-v1", NULL);
    double score = NAN;
    assert_true(policy && su_test_score(&score, policy, task, (su_exam){0, 100, NULL}, NULL));
    assert_near(strtod(fields[9], NULL), score, 0);
    su_text curves = read_file("out/runs/a/curves.csv");
    assert_near(strtod(strrchr(curves.bytes, ',') + 1, NULL), strtod(fields[8], NULL), 0);
    su_text_free(&curves);
    su_task_destroy(task);
    su_policy_destroy(policy);
    su_text_free(&table);
}

static void the_saved_config_reruns_the_study(void **state) {
    (void)state;
    train("out", TINY_STUDY(2));
    su_text config = read_file("out/config.yaml");
    assert_int_equal(train("out", config.bytes).progress.kept, 2);
    train("again", config.bytes);
    assert_same_results("out", "again");
    su_text_free(&config);
}

static void odd_names_stay_text(void **state) {
    (void)state;
    const char *const names[] = {"../x", "a|b", "=1+1", "größe",  "grüße",
                                 "x",    "X",   "..",   "a,\"b\""};
    su_text config = {0};
    su_text_printf(&config, "runs: 1\nexperiments:\n");
    for (size_t i = 0; i < SU_COUNT_OF(names); i++)
        su_text_printf(&config, "  '%s': " TINY_ES("") "\n", names[i]);
    train("deep/out", config.bytes);
    assert_int_equal(count_files("deep"), 1);
    assert_int_equal(count_files("deep/out"), 8);
    assert_int_equal(count_files("deep/out/runs"), SU_COUNT_OF(names));
    assert_file_holds("deep/out/runs.csv", "\n'=1+1,Acrobot");
    assert_file_holds("deep/out/runs.csv", "\n\"a,\"\"b\"\"\",Acrobot");
    su_results *results = su_results_load("deep/out", NULL);
    for (size_t i = 0; i < SU_COUNT_OF(names); i++)
        assert_string_equal(results->experiments[i].name, names[i]);
    su_results_destroy(results);
    su_text_free(&config);
}

static void any_two_names_get_two_plain_folders(void **state) {
    (void)state;
    static const char LETTERS[] = "aaaabA-_./\\ \xc3\x9f";
    su_random random = su_random_seed(2);
    for (int trial = 0; trial < 5000; trial++) {
        char name[400] = {0}, other[400];
        const uint32_t length = 1 + su_random_below(&random, trial % 2 ? 4 : sizeof name - 1);
        for (uint32_t i = 0; i < length; i++)
            name[i] = LETTERS[su_random_below(&random, sizeof LETTERS - 1)];
        memcpy(other, name, sizeof name);
        other[length - 1] = name[length - 1] == 'a' ? 'A' : 'a';
        const su_word folder = su_experiment_folder(name);
        assert_string_not_equal(folder.text, su_experiment_folder(other).text);
        const char *own = folder.text + strlen("runs/");
        assert_int_equal(strspn(own, "abcdefghijklmnopqrstuvwxyz0123456789_-."), strlen(own));
        assert_true(own[0] != '.' && strlen(own) <= 60);
    }
}

static void a_folder_that_is_not_ours_is_left_alone(void **state) {
    (void)state;
    const char *const names[] = {"report.md",       "runs.csv", "config.yaml",
                                 "provenance.json", "figures",  "runs.journal"};
    for (size_t i = 0; i < SU_COUNT_OF(names); i++) {
        write_file(names[i], "mine");
        attempt a = {0};
        assert_false(try_training(&a, ".", TINY_STUDY(1)));
        assert_contains(a.error.message, names[i]);
        assert_int_equal(count_files("."), 1);
        assert_file_holds(names[i], "mine");
        remove(names[i]);
    }
}

static void other_files_in_our_folder_are_left_alone(void **state) {
    (void)state;
    write_file("study.yaml", "mine");
    train(".", TINY_STUDY(1));
    assert_int_equal(mkdir("checkpoints", 0777), 0);
    const char *const names[] = {"config.yaml", "runs/a/notes", "checkpoints/1-1.checkpoint"};
    for (size_t i = 0; i < SU_COUNT_OF(names); i++)
        write_file(names[i], "mine");
    assert_contains(train(".", TINY_STUDY(2)).notices, "config.yaml was edited");
    for (size_t i = 0; i < SU_COUNT_OF(names); i++)
        assert_file_holds(names[i], "mine");
    assert_file_holds("study.yaml", "mine");
    assert_file_holds("config.resolved.yaml", "runs: 2");
}

static bool try_a_second_time(void *context, const char *folder, su_error *error) {
    (void)error;
    return !try_training(context, folder, TINY_STUDY(1));
}

static void the_folder_is_locked_until_the_report_is_done(void **state) {
    (void)state;
    su_study *study = su_study_parse(TINY_STUDY(1), strlen(TINY_STUDY(1)), "a.yaml", NULL, 0, NULL);
    attempt second = {0};
    const su_run_options options = {
        .folder = "out", .on_complete = try_a_second_time, .context = &second};
    assert_true(su_study_train(study, &options, NULL));
    assert_contains(second.error.message, "in use by another");
    su_study_destroy(study);
    assert_int_equal(train("out", TINY_STUDY(1)).progress.kept, 1);
}

// A limit on the size of files fails writes as a full disk does, and needs no privileges.
static void a_full_disk_loses_nothing(void **state) {
    (void)state;
    train("whole", TINY_STUDY(30));
    signal(SIGXFSZ, SIG_IGN);
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    size_t saved = 0;
    for (rlim_t room = 100; room < file_size("whole/runs.journal"); room += room / 2) {
        attempt a = {.threads = 2};
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){room, usual.rlim_max});
        const bool trained = try_training(&a, "out", TINY_STUDY(30));
        setrlimit(RLIMIT_FSIZE, &usual);
        assert_false(trained);
        assert_int_equal(a.error.status, SU_FAILED);
        assert_contains(a.error.message, "cannot write out/");
        assert_contains(a.error.message, "File too large");
        assert_int_equal(a.progress.kept, saved);
        saved = a.progress.finished;
    }
    assert_true(saved > 0);
    assert_string_equal(train("out", TINY_STUDY(30)).notices, "");
    assert_same_results("out", "whole");
}

static void a_read_only_folder_is_refused_before_training(void **state) {
    (void)state;
    train("out", TINY_STUDY(1));
    assert_int_equal(chmod(".", 0755) | chmod("out", 0555), 0);
    // Permissions do not hold for root.
    const uid_t user = geteuid(), nobody = 65534;
    if (user == 0 && seteuid(nobody) != 0)
        return;
    attempt a = {0};
    const bool trained = try_training(&a, "out", TINY_STUDY(2));
    assert_int_equal(seteuid(user) | chmod("out", 0755), 0);
    assert_false(trained);
    assert_contains(a.error.message, "Permission denied");
    assert_int_equal(a.calls, 0);
    assert_int_equal(train("out", TINY_STUDY(2)).progress.kept, 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_table_gives_each_policy_its_true_score),
        scratch_test(the_saved_config_reruns_the_study),
        scratch_test(odd_names_stay_text),
        cmocka_unit_test(any_two_names_get_two_plain_folders),
        scratch_test(a_folder_that_is_not_ours_is_left_alone),
        scratch_test(other_files_in_our_folder_are_left_alone),
        scratch_test(the_folder_is_locked_until_the_report_is_done),
        scratch_test(a_full_disk_loses_nothing),
        scratch_test(a_read_only_folder_is_refused_before_training),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
