// The library inside a program whose locale is German.
#include "store/studies.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>

#include "policy/export.h"
#include "swingup/swingup.h"

enum { SKIPPED = 77 };

static bool writes_commas(void) {
    char text[8];
    snprintf(text, sizeof text, "%.1f", 0.5);
    return strcmp(text, "0,5") == 0;
}

static void speak_german(bool german) {
    assert_non_null(setlocale(LC_ALL, german ? "de_DE" : "C"));
    assert_int_equal(writes_commas(), german);
}

static bool count_commas(void *context, const su_study_progress *progress) {
    (void)progress;
    *(int *)context += writes_commas();
    return true;
}

static void run_study(const char *folder, bool german) {
    speak_german(german);
    su_error error;
    su_study *study =
        su_study_load("study.yaml", (const char *[]){"experiments.a.gene_range=2.5"}, 1, &error);
    assert_succeeds(study, error);
    int commas = 0;
    const su_study_options options = {
        .folder = folder, .threads = 2, .on_progress = count_commas, .context = &commas};
    assert_succeeds(su_study_run(study, &options, &error), error);
    assert_int_equal(commas > 0, german);
    assert_int_equal(writes_commas(), german);
    su_study_destroy(study);
    speak_german(false);
}

// The report, its tables and its figures, one after another.
static su_text whole_report(void) {
    glob_t files;
    assert_int_equal(glob("german/{report.md,*.csv,*.yaml,figures/*}", GLOB_BRACE, NULL, &files),
                     0);
    assert_true(files.gl_pathc > 4);
    su_text all = {0};
    for (size_t i = 0; i < files.gl_pathc; i++) {
        su_text file = read_file(files.gl_pathv[i]);
        su_text_append(&all, file.bytes, file.length);
        su_text_free(&file);
    }
    globfree(&files);
    return all;
}

static void a_study_and_its_report_are_the_same(void **state) {
    (void)state;
    write_file(
        "study.yaml",
        "runs: 3\nexperiments:\n"
        "  a: " TINY_ES(
            ", sweep: {step_size: [0.25, 0.5]}") "\n"
                                                 "  b: {task: {plugin: '" PUCK_PLUGIN
                                                 "'}, algorithm: ppo, budget: {steps: 2000}}\n");
    run_study("plain", false);
    run_study("german", true);
    assert_same_results("plain", "german");
    su_text german = whole_report();
    run_study("german", false);
    su_text plain = whole_report();
    assert_string_equal(german.bytes, plain.bytes);
    su_text_free(&german);
    su_text_free(&plain);
}

static void settings_and_errors_have_decimal_points(void **state) {
    (void)state;
    speak_german(true);
    su_error error;
    su_task *task = su_task_create("Acrobot-v1", &error);
    assert_succeeds(su_task_set(task, "mass2", "1.5", &error), error);
    assert_false(su_task_set(task, "mass2", "1,5", &error));
    assert_false(su_task_set(task, "mass2", "0.001", &error));
    assert_contains(error.message, "from 0.01 to");
    su_task_destroy(task);
    su_optimizer *optimizer =
        su_optimizer_create("es", 1, (const char *[]){"gene_range=0.5"}, 1, 0, &error);
    assert_succeeds(optimizer, error);
    su_optimizer_destroy(optimizer);
    assert_true(writes_commas());
}

// What comes of the fixture, whose task has a mass of 1.1.
static double use_policy(su_text *header, bool german) {
    speak_german(german);
    su_policy *policy = su_policy_load(SOURCE_ROOT "/tests/policy/version-1.safetensors", NULL);
    su_task *task = su_policy_create_task(policy, NULL);
    su_evaluation scores;
    assert_true(su_policy_evaluate(&scores, policy, task, 0, 20, NULL));
    assert_true(su_export(header, policy, SU_EXPORT_C,
                          "gr\xf6\xdf"
                          "e",
                          NULL));
    su_task_destroy(task);
    su_policy_destroy(policy);
    return scores.mean;
}

static void a_policy_scores_and_exports_the_same(void **state) {
    (void)state;
    su_text german = {0}, plain = {0};
    assert_near(use_policy(&german, true), use_policy(&plain, false), 0);
    assert_string_equal(german.bytes, plain.bytes);
    su_text_free(&german);
    su_text_free(&plain);
}

int main(void) {
    if (system("localedef -i de_DE -f ISO-8859-1 '" LOCALES "/de_DE'") != 0)
        return SKIPPED;
    setenv("LOCPATH", LOCALES, 1);
    const struct CMUnitTest tests[] = {
        scratch_test(a_study_and_its_report_are_the_same),
        cmocka_unit_test(settings_and_errors_have_decimal_points),
        cmocka_unit_test(a_policy_scores_and_exports_the_same),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
