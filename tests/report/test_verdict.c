// What a report says, on results whose scores the tests choose.
#include <stdio.h>
#include <stdlib.h>

#include "report/made_up.h"

#define TWO(runs, more_a, more_b)                                                                  \
    "runs: " #runs "\nexperiments: {a: " CARTPOLE(more_a) ", b: " CARTPOLE(more_b) "}\n"

// Each experiment's runs lie wholly above those of the one before it.
static double apart(int experiment, int run) {
    return 100 * (experiment + 1) + run;
}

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

static const char *report_of(const char *config, score_of *score) {
    static int count;
    char folder[16];
    snprintf(folder, sizeof folder, "%d", count++);
    make_up(folder, config, score);
    return report_on(folder);
}

static void it_opens_with_what_beat_what(void **state) {
    (void)state;
    const char *page = report_of(TWO(8, "", ""), apart);
    assert_contains(page,
                    "# study\n\nOn CartPole-v1, **`b` did best**. Its typical return in testing is "
                    "203.5, and higher is better. It beat `a` by 100.0.\n\n");
    // 2 of the 12,870 ways to split 16 runs are this extreme.
    assert_contains(page, "| `b` | `a` | 100.0 | 1.00 | 1.6e-04 | 1.6e-04 | **A is better** |");
    assert_contains(page,
                    "| held-out return, greedy | 107.0 | 100.0 | 103.5 | 2.45 | 103.5 | 103.5 [");
    assert_contains(report_of(TWO(8, "", ""), apart_reversed), "**`a` did best**");
}

static void it_says_when_the_data_cannot_tell(void **state) {
    (void)state;
    // Noether's formula: (1.960 + 0.842)² / (6 · (43/64 − 1/2)²) = 44.3.
    const char *page = report_of(TWO(8, "", ""), overlapping);
    assert_contains(page, "**`b` scored highest, but is not a clear winner**");
    assert_contains(page, "The data cannot tell it apart from `a` (103.5). If that gap is real, "
                          "showing it would take about 45 runs each.");
    assert_lacks(page, "is better**");

    // Three runs a side cannot reach 0.05, however wide the gap.
    assert_contains(report_of(TWO(3, "", ""), apart), "would take at least 6 runs each.");

    page = report_of(TWO(5, "", ""), equal);
    assert_contains(page, "tied for the highest score");
    assert_contains(page, "and give no sign of a gap");
}

static void one_score_has_no_interval_and_equal_ones_a_point(void **state) {
    (void)state;
    assert_contains(report_of(TWO(10, "", ""), equal), "| 500.0 greedy | 500.0 [500.0, 500.0] |");
    const char *page = report_of("runs: 1\nexperiments: {a: " CARTPOLE("") "}", equal);
    assert_contains(page, "That is a single run");
    assert_contains(page, "| 500.0 greedy | 500.0 |");
    assert_lacks(page, "500.0 [");
}

static void it_says_when_budgets_differ(void **state) {
    (void)state;
    assert_contains(report_of(TWO(4, ", budget: {steps: 1e4}", ", budget: {episodes: 2e4}"), apart),
                    "**The budgets differ**: a run of `a` trained for 10k steps, and one of `b` "
                    "for 2M.");
    assert_lacks(report_of(TWO(4, ", budget: {steps: 1e4}", ", budget: {steps: 1e4}"), apart),
                 "budgets");
}

static void diverged_runs_are_counted_and_rank_last(void **state) {
    (void)state;
    // The two runs of b that survive are the best of all.
    const char *page = report_of(TWO(16, "", ""), second_mostly_diverges);
    assert_contains(page, "**`a` did best**");
    assert_contains(page, "It beat `b` (200.5, with 14 runs diverged).");
    assert_contains(page, "**14 of 32 runs diverged**, in `b`.");
    assert_contains(page, "| `b` | 16 (14 diverged) |");

    page = report_of(TWO(3, "", ""), all_diverge);
    assert_contains(page, "**every run diverged**");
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
    assert_contains(page, "The task's settings are changed in `shorter`");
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
    make_up("ten", SWEEP("hidden: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10]"), apart);
    assert_contains(report_on("ten"), "**`e[hidden=10]` did best**");
    assert_int_equal(count_rows("ten/comparisons.csv", NULL, p, 45 * p), 45);

    make_up("eleven", SWEEP("hidden: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]"), apart);
    assert_contains(report_on("eleven"),
                    "against the baseline, `e[hidden=1]` (103.5). The baseline "
                    "lost to `e[hidden=11]` by 1000.0,");
    assert_int_equal(count_rows("eleven/comparisons.csv", "e[hidden=1],", p, 10 * p), 10);

    make_up(
        "named",
        SWEEP("hidden: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]") "report: {baseline: 'e[hidden=5]'}",
        apart);
    report_on("named");
    assert_int_equal(count_rows("named/comparisons.csv", "e[hidden=5],", p, 10 * p), 10);
}

static void a_sweep_of_algorithms_goes_by_their_names(void **state) {
    (void)state;
    const char *page = report_of("runs: 8\nexperiments: {all: {sweep: {algorithm: [es, ppo], "
                                 "task: [CartPole-v1, Pendulum-v1]}}}",
                                 apart);
    assert_contains(page, "On Pendulum-v1, **`ppo` did best**");
    assert_contains(page, "| `all[task=Pendulum-v1,algorithm=ppo]` | 8 |");
}

static void the_signed_rank_test_pairs_cells_and_says_how(void **state) {
    (void)state;
    const char *page = report_of(SWEEP("hidden: [1, 2, 3, 4, 5, 6], step_size: [1, 2]"), apart);
    assert_contains(page,
                    "**`step_size` matters**: `2` beat `1`, by a median of 100.0 over 6 pairs");
    assert_contains(page, "The signed-rank test pairs the cells that agree in `hidden`");
    assert_contains(page, "| `2` | `1` | 6 | 100.0 | 0.031 | 0.031 | **A is better** |"); // 2 / 64
    assert_lacks(page, "The effect of `hidden`"); // two pairs are too few
    assert_lacks(report_of(TWO(8, "", ""), apart), "signed-rank");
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
                  apart);
    assert_contains(page, "**1 of 2 means** agrees with ours");
    assert_contains(page, "**1 of 1** from a single run lies within");
    // The standard error of a difference is 2.45 · √(2/8).
    assert_contains(page, "| 210.0 / **203.5** | n/a / **203.5** | -5.3 |");
    assert_contains(page, "| 205.5 | **203.5** | 200.0 to 207.0 | 2 of 8 |");
    assert_contains(page, "- Right: **holds** (203.5 against 103.5).");
    assert_contains(page, "- Wrong: **the opposite holds** (103.5 against 203.5).");
    assert_contains(page, "| 1.6e-04 | 3.1e-04 | **holds** |");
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
    const size_t for_two = open_lines(report_of(TWO(8, "", ""), apart));
    make_up("r",
            SWEEP("hidden: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10], step_size: [1, 2, 3, 4, 5], "
                  "parents: [1, 2, 3, 4]"),
            apart);
    const char *page = report_on("r");
    assert_in_range(open_lines(page), for_two, 2 * for_two);
    assert_contains(page, "(the best 10 of 200 experiments)");
    assert_contains(page, "figures/sweep-e.svg");
    assert_true(occurrences(page, "| `e[hidden=3,parents=2,step_size=4]` |") > 0);
    assert_int_equal(occurrences(contents_of("r/comparisons.csv"), "\ntest_score,"), 199);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(it_opens_with_what_beat_what),
        scratch_test(it_says_when_the_data_cannot_tell),
        scratch_test(one_score_has_no_interval_and_equal_ones_a_point),
        scratch_test(it_says_when_budgets_differ),
        scratch_test(diverged_runs_are_counted_and_rank_last),
        scratch_test(unlike_measures_are_never_ranked),
        scratch_test(holm_runs_over_all_pairs_and_then_a_baseline),
        scratch_test(a_sweep_of_algorithms_goes_by_their_names),
        scratch_test(the_signed_rank_test_pairs_cells_and_says_how),
        scratch_test(published_figures_and_claims_are_judged),
        scratch_test(two_hundred_experiments_stay_readable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
