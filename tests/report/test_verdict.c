// What a report says, on results whose scores the tests choose.
#include <stdio.h>
#include <stdlib.h>

#include "report/made_up.h"

static double apart_reversed(int experiment, int run) {
    return apart(1 - experiment, run);
}

// Of 8 runs each, the second's is the higher in 43 of the 64 pairs.
static double overlapping(int experiment, int run) {
    return 100 + run + 1.5 * experiment;
}

static double equal(int experiment, int run) {
    (void)experiment, (void)run;
    return 500;
}

static double second_mostly_diverges(int experiment, int run) {
    return experiment == 1 && run >= 2 ? NAN : apart(experiment, run);
}

static double all_diverge(int experiment, int run) {
    (void)experiment, (void)run;
    return NAN;
}

static void it_opens_with_what_beat_what(void **state) {
    (void)state;
    const char *page = report_of(TWO(8, "", ""), apart, NULL);
    assert_contains(page, "# study\n\nOn CartPole-v1, **`b` did best**, with a typical return of "
                          "203.5. It beat `a` by 100.0.\n\n![");
    // 2 of the 12,870 ways to split 16 runs are this extreme.
    assert_contains(page, "| `b` | `a` | 100.0 | 1.00 | 1.6e-04 | 1.6e-04 | **A is better** |");
    assert_contains(page, "| 103.5 (100.0 to 107.0) | 107.0 | 100.0 | 103.5 | 2.45 | 103.5 |");
    assert_contains(report_of(TWO(8, "", ""), apart_reversed, NULL), "**`a` did best**");
}

static void it_says_when_the_data_cannot_tell(void **state) {
    (void)state;
    // Noether's formula: (1.960 + 0.842)² / (6 · (43/64 − 1/2)²) = 44.3.
    const char *page = report_of(TWO(8, "", ""), overlapping, NULL);
    assert_contains(page, "**`b` ranks first, but is not a clear winner**");
    assert_contains(page, "The data cannot tell it apart from `a` (103.5). If that gap is real, "
                          "showing it would take about 45 runs each.");
    assert_lacks(page, "is better**");

    page = report_of(TWO(5, "", ""), equal, NULL);
    assert_contains(page, "ties for first");
    assert_contains(page, "Their runs rank alike.");
}

static double second_fails_once(int experiment, int run) {
    return experiment == 1 && run == 3 ? 9 : 500;
}

static void equal_scores_are_no_gap_and_ties_cost_few_runs(void **state) {
    (void)state;
    const char *page = report_of(TWO(10, "", ""), second_fails_once, NULL);
    assert_contains(page, "Showing that their runs differ would take about 75 runs each.");
    assert_lacks(page, "that gap");
    assert_contains(page, "| `a` | 10 | 0% | 500.0 [500.0, 500.0] |");
    assert_contains(page, "| `b` | 10 | 10% | 500.0 [");
}

static void too_few_runs_are_named_as_the_cause(void **state) {
    (void)state;
    const char *page =
        report_of("runs: 3\nexperiments:\n"
                  "  e: {task: CartPole-v1, algorithm: es, sweep: {hidden: [1, 2]}}\n"
                  "  p: {task: CartPole-v1, algorithm: ppo, sweep: {hidden: [1, 2]}}",
                  apart, NULL);
    // Six runs a side give 2 / 924, and five 2 / 252, which is below 0.05 / 6.
    assert_contains(page, "With 3 runs, a pair can never reach significance, whatever the scores: "
                          "that takes at least 5 runs each.");
    assert_contains(page, "best cell: `p[hidden=2]` (401.0) and `e[hidden=2]` (201.0).");
    assert_lacks(page, "cannot tell");
}

static double tiny(int experiment, int run) {
    return -0.00086 - 0.0004 * experiment - 0.000002 * run;
}

static double huge(int experiment, int run) {
    return 2e9 + apart(experiment, run);
}

static double huge_and_steady(int experiment, int run) {
    return huge(experiment, 0 * run);
}

static void scores_get_the_digits_that_tell_them_apart(void **state) {
    (void)state;
    assert_contains(report_of(TWO(5, "", ""), tiny, NULL),
                    "| -0.001264 (-0.001268 to -0.001260) |");
    assert_contains(report_of(TWO(5, "", ""), huge, NULL),
                    "| 2000000102 (2000000100 to 2000000104) |");
    assert_contains(report_of(TWO(1, "", ""), huge_and_steady, NULL), "| 2.00000020e+09 |");
}

static void only_ten_runs_get_an_interval(void **state) {
    (void)state;
    assert_contains(report_of(TWO(10, "", ""), apart, NULL), "with its 95% interval.");
    assert_lacks(report_of(TWO(9, "", ""), apart, NULL), "95%");
    const char *page = report_of("runs: 1\nexperiments: {a: " CARTPOLE("") "}", equal, NULL);
    assert_contains(page, "That is a single run");
    assert_contains(page, "| `a` | 1 | 500.0 |");
    assert_lacks(page, "500.0 [");
}

static void it_says_when_budgets_differ(void **state) {
    (void)state;
    assert_contains(
        report_of(TWO(4, ", budget: {steps: 1e4}", ", budget: {episodes: 2e4}"), apart, NULL),
        "**The budgets differ**: a run of `a` trained for 10k steps in 2.5 s, and one "
        "of `b` for 2M in 2.5 s.");
    assert_lacks(report_of(TWO(4, ", budget: {steps: 1e4}", ", budget: {steps: 1e4}"), apart, NULL),
                 "budgets");
}

static void diverged_runs_are_counted_and_rank_last(void **state) {
    (void)state;
    // The two runs of b that survive are the best of all.
    const char *page = report_of(TWO(16, "", ""), second_mostly_diverges, NULL);
    assert_contains(page, "**`a` did best**");
    assert_contains(page, "It beat `b` (200.5, with 14 runs diverged).");
    assert_contains(page, "**14 runs diverged**, in `b`.");
    assert_contains(page, "| `b` | 16 | 88% |");

    page = report_of(TWO(3, "", ""), all_diverge, NULL);
    assert_contains(page, "**no run has a score**");
    assert_lacks(page, "nan");
}

static void unlike_measures_are_never_ranked(void **state) {
    (void)state;
    make_up("r",
            "runs: 8\nexperiments:\n"
            "  evolved: {task: CartPole-v1, algorithm: es}\n"
            "  learnt: {task: CartPole-v1, algorithm: ppo}\n"
            "  shorter: {task: {name: CartPole-v1, max_steps: 50}, algorithm: es}\n"
            "  other: {task: Pendulum-v1, algorithm: es}\n",
            apart);
    const char *page = report_on("r");
    assert_contains(page, "**`learnt` did best**");
    assert_contains(page, "On CartPole-v1 with max\\_steps=50, `shorter` reached");
    const char *csv = contents_of("r/comparisons.csv");
    assert_int_equal(occurrences(csv, "\n"), 2);
    assert_contains(csv, "\ntest_score,learnt,evolved,");
}

// Returns the number of test_score rows, which must all have these values.
static int count_rows(const char *path, const char *b, double p, double p_holm) {
    int rows = 0;
    for (const char *row = contents_of(path); (row = strstr(row + 1, "\ntest_score,")); rows++) {
        const char *second = strchr(strchr(row, ',') + 1, ',') + 1;
        char *end;
        assert_true(!b || strncmp(second, b, strlen(b)) == 0);
        assert_near(strtod(strchr(second, ',') + 1, &end), p, 1e-15);
        assert_near(strtod(end + 1, NULL), p_holm, 1e-14);
    }
    return rows;
}

#define SWEEP(values) "runs: 8\nexperiments: {e: " CARTPOLE(", sweep: {" values "}") "}\n"

static void holm_runs_over_all_pairs_and_then_a_baseline(void **state) {
    (void)state;
    const double p = 2.0 / 12870;
    make_up("twelve", SWEEP("hidden: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]"), apart);
    assert_contains(report_on("twelve"), "**`e[hidden=12]` did best**");
    assert_int_equal(count_rows("twelve/comparisons.csv", NULL, p, 66 * p), 66);

    make_up("more", SWEEP("hidden: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]"), apart);
    assert_contains(report_on("more"),
                    "meets the baseline, `e[hidden=1]` (103.5): 12 beat it, the leader included,");
    assert_int_equal(count_rows("more/comparisons.csv", "e[hidden=1],", p, 12 * p), 12);

    make_up("named",
            SWEEP("hidden: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]") "report: {baseline: "
                                                                         "'e[hidden=5]'}",
            apart);
    report_on("named");
    assert_int_equal(count_rows("named/comparisons.csv", "e[hidden=5],", p, 12 * p), 12);
}

static void best_cells_meet_and_pay_for_being_picked(void **state) {
    (void)state;
    static const char sweeps[] =
        "runs: 8\nexperiments:\n"
        "  e: {task: CartPole-v1, algorithm: es, sweep: {hidden: [1, 2, 3, 4, 5, 6, 7]}}\n"
        "  p: {task: CartPole-v1, algorithm: ppo, sweep: {hidden: [1, 2, 3, 4, 5, 6]}}\n";
    make_up("r", sweeps, apart);
    assert_contains(report_on("r"), "`e[hidden=7]` (703.5). **The first beat the other**,");
    const char *row =
        strstr(contents_of("r/comparisons.csv"), "\ntest_score,p[hidden=6],e[hidden=7],");
    assert_non_null(row);
    // It is one of 7 × 6 pairs, and comes last in Holm's order.
    assert_near(strtod(strchr(strstr(row, "7],") + 3, ',') + 1, NULL), 42 * 2.0 / 12870, 1e-12);

    char config[512];
    snprintf(config, sizeof config, "%sreport: {contests: [{name: All, between: [e, p]}]}", sweeps);
    assert_contains(report_of(config, apart, NULL),
                    "- On CartPole-v1, **`p[hidden=6]` did best** (");
}

static void a_sweep_of_algorithms_goes_by_their_names(void **state) {
    (void)state;
    const char *page = report_of("runs: 8\nexperiments: {all: {sweep: {algorithm: [es, ppo], "
                                 "task: [CartPole-v1, Pendulum-v1]}}}",
                                 apart, NULL);
    assert_contains(page, "On Pendulum-v1, **`ppo` did best**");
    assert_contains(page, "| `all[task=Pendulum-v1,algorithm=ppo]` | 8 |");
}

static void a_swept_setting_is_tested_across_its_cells(void **state) {
    (void)state;
    make_up("r",
            "runs: 3\nexperiments: {e: " CARTPOLE(
                ", sweep: {hidden: [1, 2, 3, 4], step_size: [1, 2]}") "}",
            apart);
    assert_contains(report_on("r"),
                    "**`step_size` matters**: `2` beat `1`, 501.0 against 401.0 over 4 pairs");
    assert_contains(contents_of("r/comparisons.csv"),
                    "\ntest_score,e[step_size=2],e[step_size=1],");
}

static void published_figures_and_claims_are_judged(void **state) {
    (void)state;
    const char *page =
        report_of(TWO(8, "", "") "report:\n"
                                 "  published:\n"
                                 "    name: Source\n"
                                 "    citation: A citation.\n"
                                 "    runs: 8\n"
                                 "    figures:\n"
                                 "      - {experiment: a, metric: test_score, mean: 104.5}\n"
                                 "      - {experiment: b, metric: test_score, mean: 210}\n"
                                 "      - {experiment: b, metric: train_score, value: 205.5}\n"
                                 "    claims:\n"
                                 "      - {claim: Right, better: b, worse: a}\n"
                                 "      - {claim: Wrong, better: a, worse: b}\n",
                  apart, NULL);
    assert_contains(page, "**1 of 2 means** agrees with ours");
    assert_contains(page, "**1 of 1** from a single run lies within");
    // The standard error of a difference is 2.45 · √(2/8).
    assert_contains(page, "| 210.0 / **203.5** | n/a / **203.5** | -5.3 |");
    assert_contains(page, "| 205.5 | **203.5** | 200.0 to 207.0 | 2 of 8 |");
    assert_contains(page, "- Right: **holds** (203.5 against 103.5).");
    assert_contains(page, "- Wrong: **the opposite holds** (103.5 against 203.5).");
    assert_contains(page, "| 1.00 | 1.6e-04 | 1.6e-04 | **holds** |");
    assert_contains(page, "| 0.00 | 1.6e-04 | 1.6e-04 | **the opposite holds** |");
}

// The lines that a reader sees without unfolding anything.
static size_t open_lines(const char *page) {
    size_t lines = 0;
    for (; *page; page++) {
        if (strncmp(page, "<details>", 9) == 0)
            page = strstr(page, "</details>");
        lines += *page == '\n';
    }
    return lines;
}

static void two_hundred_experiments_stay_readable(void **state) {
    (void)state;
    const size_t for_two = open_lines(report_of(TWO(8, "", ""), apart, NULL));
    make_up("r",
            "runs: 8\nexperiments:\n  poor: {task: CartPole-v1, algorithm: ppo}\n  e: " CARTPOLE(
                ", sweep: {hidden: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], step_size: [1, 2, 3, 4, 5], "
                "parents: [1, 2, 3, 4]}"),
            apart);
    const char *page = report_on("r");
    assert_in_range(open_lines(page), for_two, 2 * for_two);
    const char *end = strstr(page, "These are 12 of 201 experiments");
    assert_non_null(end);
    assert_true(strstr(page, "\n| `poor` | 8 |") < end);
    assert_contains(page, "figures/sweep-e.svg");
    assert_true(occurrences(page, "| `e[hidden=3,parents=2,step_size=4]` |") > 0);
    assert_int_equal(occurrences(contents_of("r/comparisons.csv"), ",pair,"), 199 + 199);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(it_opens_with_what_beat_what),
        scratch_test(it_says_when_the_data_cannot_tell),
        scratch_test(equal_scores_are_no_gap_and_ties_cost_few_runs),
        scratch_test(too_few_runs_are_named_as_the_cause),
        scratch_test(scores_get_the_digits_that_tell_them_apart),
        scratch_test(only_ten_runs_get_an_interval),
        scratch_test(it_says_when_budgets_differ),
        scratch_test(diverged_runs_are_counted_and_rank_last),
        scratch_test(unlike_measures_are_never_ranked),
        scratch_test(holm_runs_over_all_pairs_and_then_a_baseline),
        scratch_test(best_cells_meet_and_pay_for_being_picked),
        scratch_test(a_sweep_of_algorithms_goes_by_their_names),
        scratch_test(a_swept_setting_is_tested_across_its_cells),
        scratch_test(published_figures_and_claims_are_judged),
        scratch_test(two_hundred_experiments_stay_readable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
