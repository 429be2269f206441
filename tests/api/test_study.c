#include "store/studies.h"

#include <math.h>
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
    assert_true(su_policy_evaluate(&scores, policy, task, 0, 100, NULL));
    su_text table = read_file("out/runs.csv");
    assert_contains(table.bytes, su_real_text(scores.mean).text);
    su_text_free(&table);
    su_task_destroy(task);
    su_policy_destroy(policy);
    su_study_destroy(study);
}

static double mean_test_score(const su_policy *policy, const su_task *task,
                              su_experiment_info test) {
    su_tester *tester = su_tester_create(task, test.test_seed, NULL);
    float observation[6];
    double control, score, sum = 0;
    assert_false(su_tester_step(tester, observation, &(double){0}, NULL));
    for (int64_t episode = 0; episode < test.test_episodes; episode++) {
        assert_true(su_tester_begin(tester, observation, episode, NULL));
        while (!su_tester_ended(tester, &score)) {
            su_policy_act(policy, &control, observation);
            assert_true(su_tester_step(tester, observation, &control, NULL));
        }
        sum += score;
    }
    su_tester_destroy(tester);
    return sum / (double)test.test_episodes;
}

static void a_controller_from_outside_takes_the_same_test_and_joins_the_report(void **state) {
    (void)state;
    su_error error;
    const char text[] =
        "test: {seed: 3, episodes: 7, conditions: {sensor_noise: 0.1}}\n" TINY_STUDY(1);
    su_study *study = su_study_parse(text, sizeof text - 1, NULL, NULL, 0, &error);
    assert_succeeds(study && su_study_run(study, &(su_study_options){.folder = "out"}, &error),
                    error);
    su_results *results = su_results_open("out", NULL);
    su_policy *policy = su_policy_load("out/runs/a/0.safetensors", NULL);
    su_task *task = su_task_parse("{name: AcrobotHeight-v0, max_steps: 20}", NULL, NULL);
    assert_true(su_results_condition_task(task, results, 0, NULL));
    const double score = mean_test_score(policy, task, su_results_describe(results, 0));
    assert_true(fabs(score - su_results_score(results, 0, 0, "test_score")) < 1e-15);

    const su_outside twin = {.name = "twin", .task = task, .test_scores = &score, .runs = 1};
    assert_succeeds(su_results_write_outside("theirs", &twin, 1, results, 0, &error), error);
    assert_succeeds(su_results_report((const char *[]){"out", "theirs"}, 2,
                                      &(su_report_options){.output = "both"}, &error),
                    error);
    su_text summary = read_file("both/summary.csv");
    assert_contains(summary.bytes, "twin,");
    su_text_free(&summary);
    su_task_destroy(task);
    su_policy_destroy(policy);
    su_results_close(results);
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
    assert_null(su_task_parse("{name: Acrobot-v1, mas: 1}", NULL, NULL));
    assert_null(su_results_open("absent", NULL));
    assert_false(su_results_report((const char *[]){"absent"}, 1,
                                   &(su_report_options){.output = "both"}, NULL));
    su_study_destroy(study);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(a_study_stops_when_asked_and_then_ends_with_its_report),
        scratch_test(a_saved_policy_earns_its_test_score_again),
        scratch_test(a_controller_from_outside_takes_the_same_test_and_joins_the_report),
        scratch_test(wrong_options_are_refused_with_or_without_an_error_to_fill),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
