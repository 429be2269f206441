// The files of a report: what they hold, that they repeat, and what they leave alone.
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/words.h"
#include "report/made_up.h"
#include "report/report.h"

#define TINY_PAIR "runs: 4\nexperiments: {a: " TINY_ES("") ", b: " TINY_ES(", hidden: 2") "}"

static const su_listener deaf;

static void write_report(const char *first, const char *second, const char *output) {
    su_error error;
    assert_succeeds(
        su_report_on(NULL, (const char *[]){first, second}, second ? 2 : 1, output, deaf, &error),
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
    static const char pattern[] = "{report.md,comparisons.csv,summary.*,figures/*}";
    su_text here = files_like("moved", pattern), there = files_like("elsewhere", pattern);
    assert_string_equal(here.bytes, there.bytes);
    su_text_free(&here);
    su_text_free(&there);

    su_text page = read_file("elsewhere/report.md");
    assert_true(count_files("elsewhere/figures") >= 3);
    assert_int_equal(occurrences(page.bytes, "](figures/"), count_files("elsewhere/figures"));
    for (char *link = page.bytes; (link = strstr(link, "](figures/")); link += strlen(link) + 1) {
        *strchr(link, ')') = '\0';
        assert_in_range(file_size(su_path_in("elsewhere", link + 2).text), 1000, 60000);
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
        apart);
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
    make_up("old/r", "runs: 8\nexperiments: {a: " CARTPOLE("") "}", apart);
    make_up("new/r", "runs: 8\nexperiments: {a: " CARTPOLE("") "}", apart);
    make_up("more", "seed: 1\nruns: 6\nexperiments: {a: " CARTPOLE("") ", b: " CARTPOLE("") "}",
            apart);
    write_report("old/r", "more", "out");
    assert_contains(contents_of("out/report.md"), "**`more/b` did best**");
    assert_lacks(contents_of("out/report.md"), "not independent");
    assert_contains(contents_of("out/comparisons.csv"), "\ntest_score,more/b,r/a,0.000666000666");
    assert_int_equal(file_size("more/report.md"), 0);

    write_report("old/r", "new/r", "out");
    assert_contains(contents_of("out/comparisons.csv"), "\ntest_score,1/a,2/a,1");
    assert_contains(contents_of("out/report.md"), "their runs are not independent");

    su_error error;
    assert_false(su_report_on(NULL, (const char *[]){"more", "./more/"}, 2, "out", deaf, &error));
    assert_contains(error.message, "named twice");
    assert_false(su_report_on(NULL, (const char *[]){"more", "absent"}, 2, "out", deaf, &error));
    assert_contains(error.message, "absent");
}

static void count_notice(void *count, const char *message) {
    assert_contains(message, ".kept-1.");
    ++*(int *)count;
}

static void no_edited_or_foreign_file_is_lost(void **state) {
    (void)state;
    make_up("pole", "runs: 2\nexperiments: {a: " CARTPOLE("") "}", apart);
    make_up("car", "runs: 2\nexperiments: {a: {task: MountainCar-v0, algorithm: es}}", apart);
    write_report("pole", NULL, "out");
    write_file("out/figures/kept.svg", contents_of("out/figures/scores-cartpole-v1.svg"));
    static const char *const stems[][2] = {{"report", "md"},
                                           {"summary", "csv"},
                                           {"summary", "tex"},
                                           {"comparisons", "csv"},
                                           {"figures/scores-mountaincar-v0", "svg"}};
    su_arena arena = {0};
    for (size_t i = 0; i < SU_COUNT_OF(stems); i++)
        write_file(su_format(&arena, "out/%s.%s", stems[i][0], stems[i][1]), "mine");
    su_error error;
    int notices = 0;
    for (int again = 0; again < 2; again++)
        assert_succeeds(su_report_on(NULL, (const char *[]){"car"}, 1, "out",
                                     (su_listener){count_notice, &notices}, &error),
                        error);
    assert_int_equal(notices, SU_COUNT_OF(stems));
    for (size_t i = 0; i < SU_COUNT_OF(stems); i++)
        assert_string_equal(
            contents_of(su_format(&arena, "out/%s.kept-1.%s", stems[i][0], stems[i][1])), "mine");
    su_arena_free(&arena);
    assert_int_not_equal(access("out/figures/scores-cartpole-v1.svg", F_OK), 0);
    assert_int_equal(access("out/figures/kept.svg", F_OK), 0);

    assert_true(su_make_folder("paper", NULL));
    write_file("paper/report.md", "mine");
    assert_false(su_report_on(NULL, (const char *[]){"car"}, 1, "paper", deaf, &error));
    assert_contains(error.message, "would be overwritten");
    assert_int_equal(count_files("paper"), 1);
}

static void a_damaged_folder_keeps_its_report(void **state) {
    (void)state;
    train("r", TINY_PAIR);
    report_on("r");
    su_text before = files_like("r", "{report.md,summary.*,figures/*}");
    assert_int_equal(truncate("r/runs.journal", 40), 0);
    su_error error;
    assert_false(su_report_on(NULL, (const char *[]){"r"}, 1, "r", deaf, &error));
    assert_contains(error.message, "runs.journal");
    su_text after = files_like("r", "{report.md,summary.*,figures/*}");
    assert_string_equal(before.bytes, after.bytes);
    su_text_free(&before);
    su_text_free(&after);
}

static void reports_at_once_all_succeed(void **state) {
    (void)state;
    make_up("r", "runs: 4\nexperiments: {a: " CARTPOLE("") "}", apart);
    pid_t children[6];
    for (size_t i = 0; i < SU_COUNT_OF(children); i++) {
        children[i] = fork();
        for (int round = 0; children[i] == 0; round++) {
            su_error error;
            if (round == 4 || !su_report_on(NULL, (const char *[]){"r"}, 1, "r", deaf, &error))
                _exit(round != 4);
        }
    }
    for (size_t i = 0; i < SU_COUNT_OF(children); i++)
        assert_int_equal(await_child(children[i]), 0);
    glob_t found;
    assert_int_equal(glob("r/{,figures/}*.kept-*", GLOB_BRACE, NULL, &found), GLOB_NOMATCH);
    globfree(&found);
}

static void the_summaries_hold_every_metric(void **state) {
    (void)state;
    make_up("r", "runs: 4\nexperiments: {a_1: " CARTPOLE("") ", é%: " CARTPOLE(", runs: 12") "}",
            apart);
    report_on("r");
    const char *csv = contents_of("r/summary.csv");
    assert_contains(csv, "experiment,task,metric,runs,iqm,low,high,mean,median,");
    assert_contains(csv, "\na_1,CartPole-v1,test_score,4,101.5,100");
    assert_contains(csv, "\né%,CartPole-v1,train_score,12,205.5,");
    assert_int_equal(occurrences(csv, ",range,a_1,"), occurrences(csv, ",95%,é%,"));
    const char *tex = contents_of("r/summary.tex");
    assert_contains(tex,
                    "\\texttt{a\\symbol{95}{}1} & 4 & $101.5$ & $100.0$ to $103.0$ & $101.5$ &");
    assert_contains(tex, "\\texttt{\\swingupchar{é}\\symbol{37}{}} & 12 & $205.5$ & $[");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(the_same_results_give_the_same_bytes),
        scratch_test(odd_names_stay_text),
        scratch_test(several_folders_are_compared),
        scratch_test(no_edited_or_foreign_file_is_lost),
        scratch_test(a_damaged_folder_keeps_its_report),
        scratch_test(reports_at_once_all_succeed),
        scratch_test(the_summaries_hold_every_metric),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
