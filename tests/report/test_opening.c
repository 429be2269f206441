// What a report says about how its runs were trained and tested.
#include <stdlib.h>

#include "report/gather.h"
#include "report/made_up.h"
#include "report/report.h"
#include "report/sections.h"
#include "store/outside.h"

static const char *report_on_both(const char *first, const char *second) {
    su_error error;
    assert_succeeds(
        su_report_on(NULL, (const char *[]){first, second}, 2, "out", (su_listener){0}, &error),
        error);
    return contents_of("out/report.md");
}

static double higher(int experiment, int run) {
    return apart(experiment + 1, run);
}

#define ONE(top) top "\nruns: 8\nexperiments: {a: " CARTPOLE("") "}"

static void scores_from_different_starts_are_never_ranked(void **state) {
    (void)state;
    make_up("x", ONE("seed: 0"), apart);
    make_up("y", ONE("seed: 1"), higher);
    make_up("z", ONE("seed: 1\ntest: {seed: 1}"), higher);
    assert_contains(report_on_both("x", "y"), "**`y/a` did best**");
    const char *page = report_on_both("x", "z");
    assert_contains(page, "On CartPole-v1 with test seed 1, `z/a` reached");
    assert_contains(page, "**The tests differ**");
    assert_lacks(contents_of("out/comparisons.csv"), "test_score");
}

static void training_alone_does_not_block_a_ranking(void **state) {
    (void)state;
    const char *page =
        report_of("runs: 8\nexperiments: {e: {task: AcrobotHeight-v0, algorithm: es, "
                  "sweep: {task.upright_starts: [0, 0.5]}}}",
                  apart, NULL);
    assert_contains(page, "**`e[task.upright_starts=0.5]` did best**");
    assert_lacks(page, "tests differ");

    page = report_of(TWO(8, "", ", conditions: {delay: 1}"), apart, NULL);
    assert_contains(page, "**`b` did best**");
    assert_contains(page, "conditions of their own in `b`");
    assert_contains(page, "trained under `delay=1`");
}

static void two_builds_of_a_plugin_are_two_tasks(void **state) {
    (void)state;
    su_text plugin = read_file(DIAL_PLUGIN);
    for (int build = 0; build < 2; build++) {
        assert_true(su_file_write("dial.so", &plugin, NULL));
        make_up(build ? "y" : "x", "runs: 8\nexperiments: {a: {task: ./dial.so, algorithm: es}}",
                build ? higher : apart);
        su_text_append(&plugin, "x", 1);
    }
    su_text_free(&plugin);
    const char *page = report_on_both("x", "y");
    assert_contains(page, " with build ");
    assert_lacks(page, "did best");
    assert_int_equal(occurrences(contents_of("out/comparisons.csv"), "\n"), 1);
}

// The first two differ with p = 0.028, which a correction for two tests would lose.
static double near_the_edge(int experiment, int run) {
    static const double first[] = {2.5, 4.5, 5.5, 6.5, 7.5, 8.5, 9.5, 10.5};
    return experiment == 0 ? first[run] : experiment == 1 ? run : -100 * experiment - run;
}

static void cross(made_run *run, int experiment, int number) {
    run->other = -1000 - 10 * experiment - number;
}

static double p_holm_of(const char *row) {
    const char *found = strstr(contents_of("r/comparisons.csv"), row);
    assert_non_null(found);
    return strtod(strchr(found + strlen(row), ',') + 1, NULL);
}

static void one_pair_has_one_verdict(void **state) {
    (void)state;
    make_up_with("r",
                 "runs: 8\nexperiments:\n"
                 "  a: &swing {task: Acrobot-v1, algorithm: es}\n  b: *swing\n  c: *swing\n"
                 "  d: {task: AcrobotHeight-v0, algorithm: es}\n"
                 "report:\n  claims:\n"
                 "  - {claim: One, better: a, worse: b}\n"
                 "  - {claim: Same, better: a, worse: b, metric: return_100}\n"
                 "  - {claim: Guest, better: c, worse: d, metric: return_100}\n",
                 near_the_edge, cross);
    const char *page = report_on("r");
    assert_contains(page, "**`a` did best**");
    assert_contains(page, "- One: **holds**");
    assert_contains(page, "- Same: **holds**");
    assert_contains(page, "- Guest: **holds**");
    assert_contains(page, "| Held-out return | Held-out mean height |");
    assert_near(p_holm_of("\nreturn_100,a,b,"), p_holm_of("\ntest_score,a,b,"), 0);
    assert_int_equal(occurrences(contents_of("r/comparisons.csv"), "\ntest_score,a,b,"), 1);
}

static void contests_give_their_own_verdicts_with_the_costs(void **state) {
    (void)state;
    const char *page = report_of(
        "runs: 8\nexperiments:\n"
        "  short: " CARTPOLE(
            ", budget: {steps: 1e5}") "\n"
                                      "  ac: {task: CartPole-v1, algorithm: actor-critic, budget: "
                                      "{steps: 1e5}}\n"
                                      "  long: " CARTPOLE(
                                          ", budget: {steps: 1e7}") "\n"
                                                                    "report:\n  contests:\n"
                                                                    "  - {name: At equal steps, "
                                                                    "between: [ac, short]}\n"
                                                                    "  - {name: In about equal "
                                                                    "time, between: [ac, long]}\n",
        apart, NULL);
    assert_contains(page, "**At equal steps**:\n\n- On CartPole-v1, **`ac` did best** (203.5; 100k "
                          "steps in 4.5 s). It beat `short` (103.5; 100k steps in 4.5 s).\n");
    assert_contains(page, "**In about equal time**:\n\n- On CartPole-v1, **`long` did best** "
                          "(303.5; 10M steps in 4.5 s). It beat `ac` (");
}

static void a_contest_of_sweeps_is_judged_on_each_task_and_score(void **state) {
    (void)state;
    const char *page = report_of(
        "runs: 8\nexperiments:\n"
        "  a: &both {algorithm: es, sweep: {task: [Acrobot-v1, AcrobotHeight-v0]}}\n  b: *both\n"
        "report: {contests: [{name: Even, between: [a, b]}]}",
        apart, cross);
    assert_contains(page, "\n- On AcrobotHeight-v0, **`b` did best** (403.5;");
    assert_int_equal(occurrences(page, " Tested on AcrobotHeight-v0, `a` did best.\n"), 1);
    assert_int_equal(occurrences(page, " Tested on "), 2);
}

static void first_starts_well(made_run *run, int experiment, int number) {
    run->early = (experiment ? 20 : 80) + number;
}

static void both_start_alike(made_run *run, int experiment, int number) {
    run->early = 50 + number - experiment;
}

static void it_says_who_led_early(void **state) {
    (void)state;
    static const char config[] = TWO(8, ", budget: {steps: 4e4}", ", budget: {steps: 4e4}");
    assert_contains(report_of(config, apart, first_starts_well),
                    "It beat `a` by 100.0. **Early on, `a` led**: after 10k steps it beat `b`, "
                    "83.5 against 23.5 in validation.");
    assert_lacks(report_of(config, apart, both_start_alike), "Early on");
}

static void two_of_the_second_collapse(made_run *run, int experiment, int number) {
    run->best = run->test + 5;
    if (experiment == 1 && number < 2)
        run->test = run->train = 30;
}

static void collapses_are_counted(void **state) {
    (void)state;
    const char *page = report_of(TWO(10, "", ""), higher, two_of_the_second_collapse);
    assert_contains(page, "**2 runs collapsed**, in `b`");
    assert_contains(page, "| `b` | 10 | 20% | 304.5 [");
    assert_contains(page, "| `a` | 10 | 0% | 204.5 [");
}

static void second_never_updates(made_run *run, int experiment, int number) {
    run->status = experiment == 1 ? SU_RUN_UNTRAINED : SU_RUN_OK;
    run->inexact = experiment == 0 && number == 0;
}

static void untrained_runs_are_not_ranked(void **state) {
    (void)state;
    make_up_with("r", TWO(8, "", ""), apart, second_never_updates);
    const char *page = report_on("r");
    assert_contains(page, "On CartPole-v1, `a` reached");
    assert_contains(page, "**8 runs made no update** within the budget, in `b`");
    assert_contains(page, "1 run did not resume exactly, in `a`");
    assert_int_equal(occurrences(contents_of("r/comparisons.csv"), "\n"), 1);
}

// One lucky run of the second tests above its median training score.
static void second_overfits(made_run *run, int experiment, int number) {
    run->train = -109;
    run->test = experiment == 0 ? -111 - number : number ? -481 : -100;
}

static void flattery_goes_by_the_size_of_the_gap(void **state) {
    (void)state;
    assert_contains(
        report_of("runs: 8\nexperiments: {a: &e {task: Acrobot-v1, algorithm: es}, b: *e}", apart,
                  second_overfits),
        "Training scores flatter `b`: the");
}

static void a_head_start_is_named(void **state) {
    (void)state;
    train("first", TINY_STUDY(1));
    assert_contains(report_of("runs: 2\nexperiments: {a: " TINY_ES("") ", b: " TINY_ES(
                                  ", start_from: first/runs/a/0.safetensors") "}",
                              apart, NULL),
                    "**A head start**: 2 runs began from a saved policy, in `b`.");
}

static void outside_policies_are_ranked_like_any_other(void **state) {
    (void)state;
    make_up("ours", ONE(""), apart);
    su_error error;
    su_task *task = su_task_create("CartPole-v1", &error);
    const double scores[] = {300, 301, 302, 303, 304, 305, NAN, 307};
    const su_outside theirs = {"sb3", .task = task, .test_scores = scores, .runs = 8};
    assert_succeeds(
        su_outside_write("theirs", &theirs, 1, (su_test_settings){.episodes = 100}, &error), error);
    su_task_destroy(task);
    const char *page = report_on_both("ours", "theirs");
    assert_contains(page, "**`sb3` did best**");
    assert_contains(page, "trained outside swingup, in `sb3`");
    assert_contains(page, " | n/a | n/a |\n");
    assert_lacks(page, "budgets");
    assert_lacks(page, "nan");
}

static void runs_of_an_older_revision_are_named(void **state) {
    (void)state;
    make_up("r", "runs: 2\nexperiments: {a: &p {task: CartPole-v1, algorithm: ppo}, b: *p}", apart);
    assert_lacks(report_on("r"), "older revision");
    su_results *study = su_results_load("r", NULL);
    assert_non_null(study);
    study->experiments[1].algorithm_revision--;
    su_report report = {&study, &(su_report_settings){0}, .study_count = 1};
    su_gather_entries(&report);
    su_write_cautions(&report);
    assert_contains(report.page.bytes,
                    "older revision of the algorithm or the task trained 2 runs, in `b`");
    su_text_free(&report.page);
    su_arena_free(&report.arena);
    su_results_destroy(study);
}

static void addresses_in_notes_stay_links(void **state) {
    (void)state;
    assert_contains(report_of(TWO(2, "", "") "report: {notes: ['See https://example.org/a_b#c, "
                                             "(http://x.org/a_(b)) and a_b|https://x.org/<i>']}",
                              apart, NULL),
                    "- See <https://example.org/a_b#c>, (<http://x.org/a_(b)>) and "
                    "a\\_b\\|<https://x.org/>&lt;i&gt;\n");
}

static void many_tasks_share_one_table(void **state) {
    (void)state;
    const char *page = report_of("runs: 8\nexperiments: {all: {sweep: {algorithm: [es, ppo], task: "
                                 "[CartPole-v1, Pendulum-v1, MountainCar-v0]}}}",
                                 apart, NULL);
    assert_contains(page, "| Method | CartPole-v1 | Pendulum-v1 | MountainCar-v0 |\n");
    assert_contains(page, "\n- On MountainCar-v0, **`ppo` did best** (603.5).");
    assert_int_equal(occurrences(page, "Each dot is a run"), 1);
    page = report_of("runs: 3\nexperiments: {all: {sweep: {algorithm: [es, ppo], task: "
                     "[CartPole-v1, Pendulum-v1, MountainCar-v0]}}}",
                     apart, NULL);
    assert_int_equal(occurrences(page, "\n- With 3 runs, a pair can never reach significance"), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(scores_from_different_starts_are_never_ranked),
        scratch_test(training_alone_does_not_block_a_ranking),
        scratch_test(two_builds_of_a_plugin_are_two_tasks),
        scratch_test(one_pair_has_one_verdict),
        scratch_test(contests_give_their_own_verdicts_with_the_costs),
        scratch_test(a_contest_of_sweeps_is_judged_on_each_task_and_score),
        scratch_test(it_says_who_led_early),
        scratch_test(collapses_are_counted),
        scratch_test(untrained_runs_are_not_ranked),
        scratch_test(flattery_goes_by_the_size_of_the_gap),
        scratch_test(a_head_start_is_named),
        scratch_test(outside_policies_are_ranked_like_any_other),
        scratch_test(runs_of_an_older_revision_are_named),
        scratch_test(addresses_in_notes_stay_links),
        scratch_test(many_tasks_share_one_table),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
