// The figures and the topics of reports on runs whose scores and curves a test chooses.
#include <stdio.h>
#include <stdlib.h>

#include "core/numeric.h"
#include "report/figures/bands.h"
#include "report/made_up.h"

enum { POINT_STEPS = 1000 };

// A run's score after so many steps. NaN makes it diverge.
typedef double curve_of(size_t experiment, int run, int64_t steps);

// A run is validated every POINT_STEPS, and makes an update in each 100. Under its n-th change for
// robustness it loses n.
static void fill_run(su_run_output *output, const su_study *study, size_t index, void *context) {
    curve_of *score = *(curve_of **)context;
    const su_experiment *experiment = &study->experiments[index];
    su_arena *arena = &output->arena;
    su_run_result *run = &output->result;
    size_t count = (size_t)experiment->budget.amount / POINT_STEPS;
    su_curve_point *scores = SU_SCRATCH(arena, su_curve_point, count);
    su_curve_point *clock = SU_SCRATCH(arena, su_curve_point, count);
    for (size_t i = 0; i < count; i++) {
        const int64_t steps = POINT_STEPS * (int64_t)(i + 1);
        scores[i] = (su_curve_point){steps, steps / 100, score(index, run->run, steps)};
        clock[i] = (su_curve_point){steps, steps / 100, 0.25 * (double)(i + 1)};
    }
    const su_curve_point last = scores[count - 1];
    *run = (su_run_result){run->run,
                           isnan(last.score) ? SU_RUN_DIVERGED : SU_RUN_OK,
                           "",
                           .steps = last.steps,
                           .episodes = last.episodes,
                           .seconds = clock[count - 1].score};
    while (count && isnan(scores[count - 1].score)) // a curve ends where its run diverges
        count--;
    if (count == 0)
        return;
    su_measure *measures = SU_SCRATCH(arena, su_measure, 4 + experiment->robustness_count);
    const char *const names[] = {SU_TRAIN, SU_TEST, SU_FINAL_VALIDATION};
    for (size_t i = 0; i < SU_COUNT_OF(names); i++)
        measures[run->measure_count++] = (su_measure){names[i], last.score};
    measures[run->measure_count++] = (su_measure){SU_UPDATES, (double)last.episodes};
    for (size_t i = 0; i < experiment->robustness_count; i++) {
        const su_variation *v = &experiment->robustness[i];
        const char *name = su_arena_string(arena, su_robustness_name(v->setting, v->value).text);
        measures[run->measure_count++] = (su_measure){name, last.score - (double)i};
    }
    const su_curve curves[] = {{SU_TRAIN, scores, count},
                               {"step_size", clock, count},
                               {SU_VALIDATION, scores, count},
                               {SU_SECONDS, clock, count}};
    run->measures = measures;
    run->measure_count *= run->status == SU_RUN_OK;
    run->curves = su_arena_copy(arena, curves, sizeof curves);
    run->curve_count = study->validation.points ? SU_COUNT_OF(curves) : 1;
}

static const char *report_from(const char *config, curve_of *score) {
    make_up_folder("r", config, fill_run, (void *)&score);
    return report_on("r");
}

// Later experiments learn faster, and later runs end a little higher.
static double rising(size_t experiment, int run, int64_t steps) {
    return (double)(experiment + 1) * (double)steps / 100 + run;
}

// For an evolution strategy, whose first generation has to fit.
#define STEPS(count) ", offspring: 2, parents: 1, starts: 1, budget: {steps: " #count "}"

static void both_families_share_the_main_figure(void **state) {
    (void)state;
    const char *page =
        report_from("runs: 10\nexperiments:\n"
                    "  a: {task: CartPole-v1, algorithm: actor-critic, budget: {steps: 4000}}\n"
                    "  b: " CARTPOLE(STEPS(2000)),
                    rising);
    assert_true(strstr(page, "figures/validation-cartpole-v1.svg") < strstr(page, "\n| "));
    assert_contains(page, "and the band is its 95% interval.");
    assert_contains(page, "**Few generations**: `b` made 20.");
    assert_contains(page, "| `a` | 40 updates | 100 |");
    const char *svg = contents_of("r/figures/validation-cartpole-v1.svg");
    assert_int_equal(occurrences(svg, "validation return"), 1);
    assert_int_equal(occurrences(svg, "opacity"), 2);
    assert_contains(contents_of("r/figures/time-cartpole-v1.svg"), "seconds of training");
    assert_contains(contents_of("r/figures/diagnostics-cartpole-v1.svg"), "step_size");
}

// One run ends early and one late, as under a budget of episodes, and one diverges.
static void a_line_ends_with_the_final_scores_at_the_median_run(void **state) {
    (void)state;
    static const su_curve_point points[][4] = {{{10, 0, 1}, {15, 0, 4}},
                                               {{10, 0, 2}, {20, 0, 5}, {25, 0, 8}},
                                               {{10, 0, 3}, {20, 0, 9}, {30, 0, 0}, {35, 0, 30}},
                                               {{10, 0, 99}}};
    su_curve curves[4];
    su_run_result runs[4];
    for (size_t i = 0; i < 4; i++) {
        curves[i] = (su_curve){SU_VALIDATION, points[i], i < 3 ? i + 2 : 1};
        runs[i] = (su_run_result){
            .status = i < 3 ? SU_RUN_OK : SU_RUN_DIVERGED, .curves = &curves[i], .curve_count = 1};
    }
    const su_experiment_results data = {.runs = runs, .run_count = 4};
    su_arena arena = {0};
    const su_line line =
        su_band_of(&arena, &(su_actor){.entry = &(su_entry){.data = &data}}, SU_VALIDATION);
    static const su_point expected[] = {{10, 2, 1, 3}, {20, 6, 4, 9}, {25, 14, 4, 30}};
    assert_int_equal(line.count, SU_COUNT_OF(expected));
    assert_memory_equal(line.points, expected, sizeof expected);
    su_arena_free(&arena);
}

static void without_validation_training_curves_stand_in(void **state) {
    (void)state;
    const char *page = report_from(
        "runs: 3\nvalidation: {points: 0}\nexperiments: {a: " CARTPOLE(STEPS(4000)) "}", rising);
    assert_int_equal(occurrences(page, "figures/curves-cartpole-v1.svg"), 1);
    assert_contains(page, "and the band is the range of the runs.");
    assert_lacks(page, "figures/validation");
}

// The path of a legend's key comes two lines before its name.
static su_word style_of(const char *figure, const char *name) {
    su_word label, style;
    snprintf(label.text, sizeof label.text, ">%s</text>", name);
    const char *svg = contents_of(figure), *at = strstr(svg, label.text);
    assert_non_null(at);
    while (strncmp(at, "fill=\"none\"", strlen("fill=\"none\"")) != 0)
        at--;
    snprintf(style.text, sizeof style.text, "%.*s", (int)strcspn(at, "/"), at);
    return style;
}

static void a_method_keeps_its_style(void **state) {
    (void)state;
    report_from("runs: 2\nexperiments:\n"
                "  first: " CARTPOLE(
                    STEPS(2000)) "\n"
                                 "  both: {algorithm: es" STEPS(
                                     2000) ", sweep: {task: [CartPole-v1, Pendulum-v1]}}\n",
                rising);
    const su_word style = style_of("r/figures/validation.svg", "both");
    assert_string_not_equal(style_of("r/figures/validation.svg", "first").text, style.text);
    assert_string_equal(style_of("r/figures/diagnostics-pendulum-v1.svg", "both").text, style.text);
    assert_int_equal(occurrences(contents_of("r/report.md"), "What each algorithm logged"), 1);
}

// Six runs arrive, one after another, and the first of them falls back. The others never do.
static double stragglers(size_t experiment, int run, int64_t steps) {
    if (run == 9)
        return NAN;
    const int64_t arrival = POINT_STEPS * (int64_t)(run + 1);
    return experiment == 0 && run < 6 && (run ? steps >= arrival : steps == arrival) ? 400 : 10;
}

static void runs_that_miss_the_target_are_counted(void **state) {
    (void)state;
    const char *page = report_from("runs: 10\nreport: {targets: {cartpole-v1: 400}}\nexperiments:\n"
                                   "  a: " CARTPOLE(STEPS(8000)) "\n  b: " CARTPOLE(STEPS(7000)),
                                   stragglers);
    assert_contains(page, "| `a` | 8k | 6 of 10 | 5 | 5.5k [2k, never] | 1.38 [0.5, never] |");
    assert_contains(page, "| `b` | 7k | 0 of 10 | 0 | never | never |");
    assert_contains(page, "By the 7 validations that all share, up to 7k steps: **`a`");
}

static double number_after(const char *text, const char *mark) {
    assert_contains(text, mark);
    return strtod(strstr(text, mark) + strlen(mark), NULL);
}

// `a` has the experiments 0 and 1, and `b` 2 and 3. One run of `a` diverges.
static double by_task(size_t experiment, int run, int64_t steps) {
    (void)steps;
    static const double scores[] = {500, -300, 100, -400};
    return experiment == 0 && run == 0 ? NAN : scores[experiment];
}

static void scores_are_normalised_across_tasks(void **state) {
    (void)state;
    const char *page =
        report_from("runs: 10\nexperiments:\n"
                    "  a: &a {algorithm: es" STEPS(
                        2000) ", sweep: {task: [CartPole-v1, Acrobot-v1]}}\n  b: *a\n",
                    by_task);
    assert_contains(page, "Across 2 tasks, `a` has the highest normalised score");
    assert_contains(page, "It beat `b`.");
    const double cart_low = number_after(strstr(page, "Becomes 0"), "| CartPole-v1 | ");
    const double low = number_after(strstr(page, "Becomes 0"), "| Acrobot-v1 | ");
    const double high =
        number_after(strstr(strstr(page, "Becomes 0"), "| Acrobot-v1 | ") + 14, "| ");
    assert_contains(contents_of("r/figures/improvement.svg"), "a over b");
    assert_contains(contents_of("r/figures/improvement.svg"), "0.95 [");
    const char *csv = contents_of("r/aggregate.csv");
    assert_near(number_after(csv, "\na,"), 0.6 * (-300 - low) / (high - low) + 0.4, 1e-3);
    assert_near(number_after(csv, "\nb,"),
                ((100 - cart_low) / (500 - cart_low) + (-400 - low) / (high - low)) / 2, 1e-3);
}

static void robustness_has_a_curve_and_a_verdict(void **state) {
    (void)state;
    const char *page =
        report_from("runs: 10\nexperiments:\n  a: &a " CARTPOLE(
                        STEPS(2000) ", robustness: {conditions.delay: [0, 1, 2]}") "\n  b: *a\n",
                    rising);
    assert_contains(page, "`conditions.delay` at 0, 1, 2. On the mean over these: **`b`");
    const char *row = strstr(strstr(page, "At its worst value"), "| `a` | 24.5 [");
    assert_non_null(row);
    assert_true(strstr(row, "| 23.5 [") < strstr(row, "| 22.5 ["));
    assert_int_equal(occurrences(contents_of("r/figures/robustness-cartpole-v1.svg"), "opacity"),
                     2);
}

static void a_search_shows_its_cost_and_its_edge(void **state) {
    (void)state;
    train("r",
          "runs: 2\nexperiments:\n  plain: " TINY_ES("") "\n  tuned: " TINY_ES(
              ", tune: {trials: 4, space: {step_size: {log: [1e-9, 1]}, hidden: [[2], [8]]}}"));
    const char *page = report_on("r");
    assert_contains(page, "and `plain` was not tuned.");
    assert_contains(page, "figures/tuning-tuned.svg");
    assert_contains(page, "`hidden: [8]`, `step_size: 1` (**high edge**)");
    assert_contains(page, "**at the edge of its range** for `tuned`");
    const char *csv = contents_of("r/tuning.csv");
    assert_contains(csv,
                    "experiment,trial,runs,steps,seconds,score,winner,defaults,hidden,step_size\n");
    assert_int_equal(occurrences(csv, "\ntuned,"), 4);
}

static double same_pace(size_t experiment, int run, int64_t steps) {
    (void)experiment;
    return rising(0, run, steps);
}

static void a_longer_budget_wins_no_race(void **state) {
    (void)state;
    const char *page =
        report_from("runs: 10\nreport: {targets: {CartPole-v1: 60}}\nexperiments:\n"
                    "  long: " CARTPOLE(STEPS(9000)) "\n  short: " CARTPOLE(STEPS(4000)),
                    same_pace);
    assert_contains(page, "| `long` | 9k | 10 of 10 | 10 | 6k |");
    assert_contains(page, "| `short` | 4k | 0 of 10 | 0 | never |");
    assert_contains(contents_of("r/comparisons.csv"), "steps_to_target,long,short,1");
}

// The first experiment is at the target at once, and diverges at its end.
static double brief_glory(size_t experiment, int run, int64_t steps) {
    (void)run;
    return experiment ? 10 : steps < 4000 ? 500 : NAN;
}

#define RACE                                                                                       \
    "runs: 10\nreport: {targets: {CartPole-v1: 25}}\nexperiments:\n  a: &a " CARTPOLE(             \
        STEPS(4000)) "\n  b: *a\n"

static void a_run_that_diverges_wins_no_race(void **state) {
    (void)state;
    assert_contains(report_from(RACE, brief_glory), "up to 3k steps: no run reaches it.");
}

// Most runs of the first experiment keep only the last `*kept` points of their validation.
static void fill_thinly(su_run_output *output, const su_study *study, size_t index, void *kept) {
    curve_of *score = same_pace;
    fill_run(output, study, index, (void *)&score);
    su_curve *validation = (su_curve *)&output->result.curves[2];
    if (index == 0 && output->result.run < 9) {
        validation->points += validation->count - *(size_t *)kept;
        validation->count = *(size_t *)kept;
    }
}

static void runs_that_were_validated_less_lose_no_race(void **state) {
    (void)state;
    make_up_folder("never", RACE, fill_thinly, &(size_t){0});
    const char *page = report_on("never");
    assert_contains(page, "is not shown for `a`, where runs were not validated.");
    assert_lacks(page, "did best");
    assert_lacks(contents_of("never/figures/validation-cartpole-v1.svg"), ">a</text>");

    make_up_folder("once", RACE, fill_thinly, &(size_t){1});
    assert_contains(report_on("once"), "By the 1 validation that all share");
    assert_contains(contents_of("once/comparisons.csv"), "steps_to_target,a,b,1,");
}

// `b` is a little better on three tasks, and far worse on the fourth.
static double narrow_wins(size_t experiment, int run, int64_t steps) {
    (void)run, (void)steps;
    static const double scores[] = {450, -100, -110, -200, 451, -99, -109, -1200};
    return scores[experiment];
}

static void a_leader_across_tasks_that_lost_is_said_to(void **state) {
    (void)state;
    const char *page = report_from("runs: 10\nexperiments:\n  a: &a {algorithm: es" STEPS(
                                       2000) ", sweep: {task: [CartPole-v1, Acrobot-v1, "
                                             "MountainCar-v0, Pendulum-v1]}}\n  b: *a\n",
                                   narrow_wins);
    assert_contains(page, "`a` has the highest normalised score");
    assert_contains(page, "Run for run, it lost to `b`.");
}

static void every_built_in_task_moves(void **state) {
    (void)state;
    train("r", "runs: 1\nexperiments: {a: {algorithm: es, budget: {episodes: 20}, offspring: 10, "
               "parents: 5, starts: 1, sweep: {task: [Acrobot-v1, AcrobotHeight-v0, CartPole-v1, "
               "Pendulum-v1, MountainCar-v0, MountainCarContinuous-v0]}}}");
    assert_int_equal(occurrences(report_on("r"), "figures/animation-"), 6);
    const char *svg = contents_of("r/figures/animation-acrobotheight-v0.svg");
    assert_lacks(svg, "<script"); // GitHub would not run it
    assert_contains(svg, "<animate attributeName=\"d\"");
    assert_contains(svg, "played at 2× speed");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(both_families_share_the_main_figure),
        cmocka_unit_test(a_line_ends_with_the_final_scores_at_the_median_run),
        scratch_test(without_validation_training_curves_stand_in),
        scratch_test(a_method_keeps_its_style),
        scratch_test(runs_that_miss_the_target_are_counted),
        scratch_test(scores_are_normalised_across_tasks),
        scratch_test(robustness_has_a_curve_and_a_verdict),
        scratch_test(a_search_shows_its_cost_and_its_edge),
        scratch_test(a_longer_budget_wins_no_race),
        scratch_test(a_run_that_diverges_wins_no_race),
        scratch_test(runs_that_were_validated_less_lose_no_race),
        scratch_test(a_leader_across_tasks_that_lost_is_said_to),
        scratch_test(every_built_in_task_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
