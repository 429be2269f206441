#include "store/studies.h"

#include <unistd.h>

#include "swingup/swingup.h"

typedef struct {
    int calls, stop_at_call;
    su_study_progress last;
} watcher;

static bool watch(void *context, const su_study_progress *progress) {
    watcher *w = context;
    w->last = *progress;
    return ++w->calls != w->stop_at_call;
}

static su_study *tiny_study(void) {
    su_error error;
    write_file("study.yaml", "seed: 5\n" TINY_STUDY(1));
    su_study *study = su_study_load("study.yaml", (const char *[]){"runs=3"}, 1, &error);
    assert_succeeds(study, error);
    return study;
}

static void a_study_stops_when_asked_and_then_ends_with_its_report(void **state) {
    (void)state;
    su_error error;
    su_study *study = tiny_study();
    watcher w = {.stop_at_call = 1};
    const su_study_options options = {.folder = "out", .on_progress = watch, .context = &w};
    assert_false(su_study_run(study, &options, &error));
    assert_int_equal(error.status, SU_INTERRUPTED);
    assert_int_equal(access("out/report.md", F_OK), -1);

    assert_succeeds(su_study_run(study, &options, &error), error);
    assert_int_equal(w.last.runs, 3);
    assert_int_equal(w.last.finished, 3);
    assert_true(file_size("out/report.md") > 0);
    su_study_destroy(study);
}

static void a_saved_policy_earns_its_test_score_again(void **state) {
    (void)state;
    su_study *study = tiny_study();
    assert_true(su_study_run(study, &(su_study_options){.folder = "out"}, NULL));
    su_policy *policy = su_policy_load("out/runs/a/0.safetensors", NULL);
    su_task *task = su_policy_create_task(policy, NULL);
    assert_int_equal(su_task_describe(task).max_steps, 20);
    su_evaluation scores;
    assert_true(su_policy_evaluate(&scores, policy, task, 5, 100, NULL));
    su_text table = read_file("out/runs.csv");
    assert_contains(table.bytes, su_real_text(scores.mean).text);
    su_text_free(&table);
    su_task_destroy(task);
    su_policy_destroy(policy);
    su_study_destroy(study);
}

static void wrong_options_are_refused_with_or_without_an_error_to_fill(void **state) {
    (void)state;
    su_error error;
    su_study *study = tiny_study();
    assert_false(su_study_run(study, &(su_study_options){0}, &error));
    assert_contains(error.message, "needs a folder");
    assert_false(su_study_run(study, &(su_study_options){.folder = "out", .threads = -1}, &error));
    assert_contains(error.message, "-1 threads");
    assert_false(su_study_run(study, &(su_study_options){.folder = "study.yaml/out"}, NULL));
    assert_null(su_study_load("absent.yaml", NULL, 0, NULL));
    assert_null(su_study_load("study.yaml", (const char *[]){"experiments.a.parents=0"}, 1, NULL));
    assert_null(su_study_load("study.yaml",
                              (const char *[]){"experiments.a.hidden=[4096,4096,4096]"}, 1, NULL));
    assert_null(su_task_load_plugin("absent.so", NULL));
    su_study_destroy(study);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_study_stops_when_asked_and_then_ends_with_its_report),
        scratch_test(a_saved_policy_earns_its_test_score_again),
        scratch_test(wrong_options_are_refused_with_or_without_an_error_to_fill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
