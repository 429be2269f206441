// The files of a report: what they hold, that they repeat, and what they leave alone.
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "report/made_up.h"
#include "report/report.h"

#define TINY_PAIR "runs: 4\nexperiments: {a: " TINY_ES("") ", b: " TINY_ES(", hidden: 2") "}"

static double rising(int experiment, int run) {
    return 100 * (experiment + 1) + run;
}

static void write_report(const char *first, const char *second, const char *output) {
    su_error error;
    assert_succeeds(
        su_report_write(NULL, (const char *[]){first, second}, second ? 2 : 1, output, &error),
        error);
}

// The names and the contents of all that match.
static su_text files_like(const char *folder, const char *pattern) {
    su_text all = {0};
    glob_t found;
    assert_int_equal(glob(su_path_in(folder, pattern).text, GLOB_BRACE, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        su_text_printf(&all, "%s\n%s", found.gl_pathv[i] + strlen(folder),
                       contents_of(found.gl_pathv[i]));
    globfree(&found);
    return all;
}

static void the_same_results_give_the_same_bytes(void **state) {
    (void)state;
    train("first", TINY_PAIR);
    write_report("first", NULL, "first");
    assert_int_equal(rename("first", "moved"), 0);
    write_report("./moved/", NULL, "elsewhere");
    static const char pattern[] = "{report.md,comparisons.csv,figures/*}";
    su_text here = files_like("moved", pattern), there = files_like("elsewhere", pattern);
    assert_string_equal(here.bytes, there.bytes);
    assert_int_equal(count_files("elsewhere/figures"), 5);
    su_text_free(&here);
    su_text_free(&there);

    su_text page = read_file("elsewhere/report.md");
    // These episodes are shorter than the one that height_rest scores.
    assert_contains(page.bytes, "its best by `test_score`");
    assert_int_equal(occurrences(page.bytes, "](figures/"), 5);
    for (char *link = page.bytes; (link = strstr(link, "](figures/")); link += strlen(link) + 1) {
        *strchr(link, ')') = '\0';
        assert_in_range(file_size(su_path_in("elsewhere", link + 2).text), 1000, 20000);
    }
    su_text_free(&page);
}

static void odd_names_stay_text(void **state) {
    (void)state;
    make_up(
        "r",
        "title: <b>*x*</b>\nruns: 2\n"
        "experiments:\n"
        "  no: &e " CARTPOLE("") "\n"
                                 "  a|b: *e\n  ../x: *e\n  =1+1: *e\n  <b>: *e\n  größe: *e\n"
                                 "  'a,\"b\"': *e\n  '[l](u)': *e\n  '`%s&': *e\n"
                                 "  ../<b>: " CARTPOLE(", sweep: {hidden: [1, 2, 3], parents: [1, "
                                                       "2, 3]}") "\n"
                                                                 "report: {notes: ['# <b> "
                                                                 "[l](u)'], baseline: '=1+1'}",
        rising);
    const char *page = report_on("r");
    static const char *const cells[] = {"`no`",      "a\\|b",      "`../x`",
                                        "`=1+1`",    "&lt;b&gt;",  "`größe`",
                                        "`a,\"b\"`", "\\[l\\](u)", "\\`%s&amp;"};
    su_arena arena = {0};
    for (size_t i = 0; i < SU_COUNT_OF(cells); i++)
        assert_contains(page, su_format(&arena, "\n| %s | es | CartPole-v1 |", cells[i]));
    su_arena_free(&arena);
    assert_contains(page, "# &lt;b&gt;\\*x\\*&lt;/b&gt;\n");
    assert_contains(page, "\n- \\# &lt;b&gt; \\[l\\](u)\n");
    assert_lacks(page, "<b>");
    assert_lacks(page, "a|b");

    const char *csv = contents_of("r/comparisons.csv");
    assert_contains(csv, "\ntest_score,\"a,\"\"b\"\"\",'=1+1,");
    assert_contains(csv, "\ntest_score,größe,'=1+1,");
    assert_lacks(csv, ",=1+1");

    su_text figures = files_like("r", "figures/*");
    assert_contains(figures.bytes, "/figures/sweep-b.svg\n");
    assert_contains(figures.bytes, ">&lt;b&gt;</text>");
    assert_contains(figures.bytes, ">größe</text>");
    assert_contains(figures.bytes, ">`%s&amp;</text>");
    assert_lacks(figures.bytes, "<b>");
    su_text_free(&figures);
    assert_int_equal(count_files("."), 1);
}

static void several_folders_are_compared(void **state) {
    (void)state;
    make_up("old/r", "runs: 8\nexperiments: {a: " CARTPOLE("") "}", rising);
    make_up("new/r", "runs: 8\nexperiments: {a: " CARTPOLE("") "}", rising);
    make_up("more", "seed: 1\nruns: 6\nexperiments: {a: " CARTPOLE("") ", b: " CARTPOLE("") "}",
            rising);
    write_report("old/r", "more", "out");
    assert_contains(contents_of("out/report.md"), "**`more/b` did best**");
    assert_lacks(contents_of("out/report.md"), "not independent");
    assert_contains(contents_of("out/comparisons.csv"), "\ntest_score,more/b,r/a,0.000666000666");
    assert_int_equal(file_size("more/report.md"), 0);

    write_report("old/r", "new/r", "out");
    assert_contains(contents_of("out/comparisons.csv"), "\ntest_score,1/a,2/a,1");
    assert_contains(contents_of("out/report.md"), "their runs are not independent");

    su_error error;
    assert_false(su_report_write(NULL, (const char *[]){"more", "./more/"}, 2, "out", &error));
    assert_contains(error.message, "named twice");
    assert_false(su_report_write(NULL, (const char *[]){"more", "absent"}, 2, "out", &error));
    assert_contains(error.message, "absent");
}

static void only_a_reports_own_files_are_replaced(void **state) {
    (void)state;
    make_up("pole", "runs: 2\nexperiments: {a: " CARTPOLE("") "}", rising);
    make_up("car", "runs: 2\nexperiments: {a: {task: MountainCar-v0, algorithm: es}}", rising);
    write_report("pole", NULL, "out");
    write_file("out/figures/kept.svg", contents_of("out/figures/scores-cartpole-v1.svg"));
    write_file("out/figures/scores-mountaincar-v0.svg", "mine");
    write_report("car", NULL, "out");
    assert_int_not_equal(access("out/figures/scores-cartpole-v1.svg", F_OK), 0);
    assert_int_equal(access("out/figures/kept.svg", F_OK), 0);
    assert_string_equal(contents_of("out/figures/scores-mountaincar-v0.svg"), "mine");
    assert_contains(contents_of("out/report.md"), "(figures/scores-mountaincar-v0-2.svg)");

    su_error error;
    write_file("out/report.md", "mine");
    assert_false(su_report_write(NULL, (const char *[]){"car"}, 1, "out", &error));
    assert_contains(error.message, "would be overwritten");
    assert_string_equal(contents_of("out/report.md"), "mine");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_same_results_give_the_same_bytes),
        scratch_test(odd_names_stay_text),
        scratch_test(several_folders_are_compared),
        scratch_test(only_a_reports_own_files_are_replaced),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
