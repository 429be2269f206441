// Studies in which no method differs, through the code that writes a report: how often it names a
// winner, and how often its intervals hold the truth. With a number as its argument it makes that
// many studies for each case, and prints the rates of docs/report.md.
#include <stdio.h>
#include <stdlib.h>

#include "core/random.h"
#include "report/families.h"
#include "report/gather.h"
#include "report/sections.h"
#include "report/topics/topics.h"
#include "support/check.h"

static int studies_a_case = 40;
static bool prints;

static const int run_counts[] = {2, 3, 5, 8, 10, 12, 20, 30};

typedef enum { NORMAL, SKEWED, TIED, CEILING, COLLAPSING, DIVERGING, WORLDS } world;
static const char *const world_names[] = {"normal",  "skewed",     "tied",
                                          "ceiling", "collapsing", "diverging"};

// A collapse in one run of 3.6 is about the hardest for an interquartile mean.
static double draw(su_random *random, world w) {
    const double z = su_random_normal(random), u = su_random_uniform(random);
    switch (w) {
    case SKEWED:
        return -60 - 20 * exp(1.2 * z);
    case TIED:
        return round(z);
    case CEILING:
        return fmin(500, 540 + 80 * z);
    case COLLAPSING:
        return u < 0.28 ? -500 : -85 + 5 * z;
    default:
        return -85 + 5 * z;
    }
}

static double truth[WORLDS];

static int find_truths(void **state) {
    (void)state;
    enum { COUNT = 200000 };
    static double scores[COUNT];
    su_random random = su_random_seed(0);
    for (int w = 0; w < WORLDS; w++) {
        for (int i = 0; i < COUNT; i++)
            scores[i] = draw(&random, w);
        su_sort(scores, COUNT);
        truth[w] = su_describe(scores, COUNT).iqm;
    }
    return 0;
}

typedef struct {
    const char *name;
    int folders, experiments; // in each
    int columns;              // of a sweep over two settings; or 0
    int sweeps;               // among which the experiments are dealt, if more than one
    bool is_planned;          // it has a claim and a contest
    bool has_topics;          // it has a target and a range of robustness
    bool starts_differ;       // each folder has a test seed, whose starts are easier or harder
} design;

static const su_variation variations[] = {{"task.mass", "1"}, {"task.mass", "2"}};

static su_run_result make_run(su_arena *arena, su_random *random, world w, double ease) {
    enum { POINTS = 4, STEPS = 4000 };
    if (w == DIVERGING && su_random_uniform(random) < 0.15)
        return (su_run_result){.status = SU_RUN_DIVERGED, .cause = "", .steps = STEPS / 2};
    const double score = draw(random, w) + ease;
    su_curve_point points[POINTS];
    for (int i = 0; i < POINTS; i++)
        points[i] = (su_curve_point){STEPS / POINTS * (i + 1), i + 1, draw(random, w) + ease};
    const su_measure measures[] = {{SU_TEST, score},
                                   {"robustness/task.mass=1", score},
                                   {"robustness/task.mass=2", draw(random, w) + ease}};
    const su_curve curve = {SU_VALIDATION, su_arena_copy(arena, points, sizeof points), POINTS};
    return (su_run_result){.cause = "",
                           .steps = STEPS,
                           .measures = su_arena_copy(arena, measures, sizeof measures),
                           .measure_count = SU_COUNT_OF(measures),
                           .curves = su_arena_copy(arena, &curve, sizeof curve),
                           .curve_count = 1};
}

static su_results *make_folder(su_arena *arena, su_random *random, const design *d, int folder,
                               world w, int runs) {
    su_results *study = SU_SCRATCH(arena, su_results, 1);
    *study = (su_results){.folder = su_format(arena, "%d", folder),
                          .seed = (uint64_t)folder,
                          .experiments = SU_SCRATCH(arena, su_experiment_results, d->experiments),
                          .experiment_count = (size_t)d->experiments};
    const double ease = d->starts_differ ? 10 * su_random_normal(random) : 0;
    for (int i = 0; i < d->experiments; i++) {
        const char *name = su_format(arena, "e%d", i);
        const int columns = d->columns ? d->columns : 1;
        const su_pair swept[] = {{"x", su_format(arena, "%d", i / columns)},
                                 {"y", su_format(arena, "%d", i % columns)}};
        study->experiments[i] =
            (su_experiment_results){.name = name,
                                    .group = d->sweeps    ? su_format(arena, "s%d", i % d->sweeps)
                                             : d->columns ? "sweep"
                                                          : name,
                                    .method = name,
                                    .task = "task",
                                    .algorithm = "es",
                                    .task_build = "",
                                    .score_name = "return",
                                    .swept = su_arena_copy(arena, swept, sizeof swept),
                                    .swept_count = d->columns ? 2 : 0,
                                    .test = {d->starts_differ ? folder : 0, .episodes = 100},
                                    .reference_low = -500,
                                    .robustness = variations,
                                    .robustness_count = d->has_topics ? 2 : 0,
                                    .runs = SU_SCRATCH(arena, su_run_result, runs),
                                    .run_count = (size_t)runs};
        for (int run = 0; run < runs; run++)
            study->experiments[i].runs[run] = make_run(arena, random, w, ease);
    }
    return study;
}

typedef enum { HELD_OUT, EARLY, TARGET, ROBUSTNESS, VERDICTS } verdict;
static const char *const verdict_metrics[] = {SU_TEST, "validation_at", "steps_to_target",
                                              "robustness"};

typedef struct {
    double studies, winners[VERDICTS], judged[VERDICTS];
    double intervals, covered;
} tally;

static void count_winners(tally *t, const su_report *report) {
    bool named[VERDICTS] = {false}, judged[VERDICTS] = {false};
    for (const su_family *family = report->families; family; family = family->next)
        for (int v = 0; v < VERDICTS; v++) {
            if (!strstr(family->members[0]->metric, verdict_metrics[v]))
                continue;
            judged[v] = true;
            for (size_t i = 0; i < family->comparison_count; i++)
                named[v] |= su_winner(&family->comparisons[i].test) != 0;
        }
    t->studies++;
    for (int v = 0; v < VERDICTS; v++) {
        t->winners[v] += named[v];
        t->judged[v] += judged[v];
    }
    // The words claim no more than the tests.
    static const char *const boasts[] = {"did best",  "It beat",         "It lost",   "holds**",
                                         "matters**", "leader included", "first beat"};
    for (size_t i = 0; !named[HELD_OUT] && i < SU_COUNT_OF(boasts); i++)
        assert_int_equal(occurrences(report->page.bytes, boasts[i]), 0);
    assert_true(named[EARLY] || !strstr(report->page.bytes, "Early on"));
}

static void count_intervals(tally *t, su_report *report, world w) {
    for (size_t i = 0; i < report->all.count; i++) {
        const su_scores *scores = report->all.members[i]->test;
        if (!strchr(su_typical_text(&report->arena, scores), '['))
            continue;
        t->intervals++;
        t->covered += scores->interval.low <= truth[w] && truth[w] <= scores->interval.high;
    }
}

static void make_study(tally *t, su_random *random, const design *d, world w, int runs) {
    su_claim claim = {"Claim", .better = "e0", .worse = "e1", .metric = SU_TEST};
    su_contest contest = {"Contest", (const char *[]){"e1", "e2", "e3"}, .count = 3};
    su_measure target = {"task", truth[w]};
    su_report_settings asked[3] = {{.claims = &claim,
                                    .claim_count = d->is_planned,
                                    .contests = &contest,
                                    .contest_count = d->is_planned,
                                    .targets = &target,
                                    .target_count = d->has_topics}};
    su_results *studies[3];
    // A report that has failed writes no file.
    su_report report = {studies, asked, (size_t)d->folders, .shown = json_object(), .failed = true};
    for (int i = 0; i < d->folders; i++)
        studies[i] = make_folder(&report.arena, random, d, i, w, runs);
    su_gather_entries(&report);
    su_compare_entries(&report);
    su_write_sweeps(&report);
    if (d->has_topics) {
        su_write_targets(&report);
        su_write_robustness(&report);
    }
    su_text_free(&report.page);
    su_write_opening(&report);
    assert_false(report.arena.failed);
    count_winners(t, &report);
    if (!d->starts_differ)
        count_intervals(t, &report, w);
    json_decref(report.shown);
    su_text_free(&report.page);
    su_text_free(&report.findings);
    su_text_free(&report.cautions);
    su_arena_free(&report.arena);
}

static void add_up(tally *sum, const tally *part) {
    sum->studies += part->studies;
    sum->intervals += part->intervals;
    sum->covered += part->covered;
    for (int v = 0; v < VERDICTS; v++) {
        sum->winners[v] += part->winners[v];
        sum->judged[v] += part->judged[v];
    }
}

// Each bound leaves three standard errors for the simulation's own luck.
static void check_rates(const char *design_name, const char *part, const tally *t) {
    if (prints)
        printf("%-10s %-11s", design_name, part);
    for (int v = 0; v < VERDICTS; v++) {
        if (prints && t->judged[v])
            printf(" %s %.1f%%", verdict_metrics[v], 100 * t->winners[v] / t->studies);
        assert_true(t->winners[v] <= 0.05 * t->studies + 3 * sqrt(0.05 * 0.95 * t->studies));
    }
    if (prints)
        printf(t->intervals ? " covered %.1f%%\n" : "\n", 100 * t->covered / t->intervals);
    assert_true(t->covered >= 0.92 * t->intervals - 3 * sqrt(0.08 * 0.92 * t->intervals));
}

static tally calibrate(const design *d) {
    const su_random root = su_random_seed(1);
    su_random random = su_random_split_by_name(&root, d->name);
    tally all = {0}, by_world[WORLDS] = {{0}};
    for (size_t i = 0; i < SU_COUNT_OF(run_counts); i++) {
        tally by_runs = {0};
        for (int w = 0; w < WORLDS; w++) {
            tally t = {0};
            for (int study = 0; study < studies_a_case; study++)
                make_study(&t, &random, d, w, run_counts[i]);
            add_up(&by_runs, &t);
            add_up(&by_world[w], &t);
            add_up(&all, &t);
        }
        check_rates(d->name, su_counted(run_counts[i], "run").text, &by_runs);
    }
    for (int w = 0; w < WORLDS; w++)
        check_rates(d->name, world_names[w], &by_world[w]);
    check_rates(d->name, "all", &all);
    return all;
}

static void two_experiments_on_every_kind_of_verdict(void **state) {
    (void)state;
    const tally t = calibrate(&(design){"pair", 1, 2, .has_topics = true});
    // A report that never named a winner, or never gave an interval, would pass all else.
    for (int v = 0; v < VERDICTS; v++)
        assert_true(t.winners[v] > 0.005 * t.studies);
    assert_true(t.intervals > 0.8 * t.studies);
}

static void five_experiments_with_a_claim_and_a_contest(void **state) {
    (void)state;
    calibrate(&(design){"planned", 1, 5, .is_planned = true});
}

static void a_sweep_against_its_baseline(void **state) {
    (void)state;
    calibrate(&(design){"sweep", 1, 15, .columns = 5});
}

static void the_best_cells_of_two_sweeps(void **state) {
    (void)state;
    calibrate(&(design){"champions", 1, 14, .sweeps = 2});
}

static void one_config_under_three_seeds(void **state) {
    (void)state;
    assert_true(calibrate(&(design){"folders", 3, .experiments = 1}).winners[HELD_OUT] > 0);
}

static void scores_from_different_starts_never_meet(void **state) {
    (void)state;
    const tally t = calibrate(&(design){"starts", 3, 1, .starts_differ = true});
    assert_near(t.winners[HELD_OUT] + t.winners[EARLY], 0, 0);
}

int main(int argc, char **argv) {
    prints = argc > 1;
    if (prints)
        studies_a_case = (int)strtol(argv[1], NULL, 10);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_experiments_on_every_kind_of_verdict),
        cmocka_unit_test(five_experiments_with_a_claim_and_a_contest),
        cmocka_unit_test(a_sweep_against_its_baseline),
        cmocka_unit_test(the_best_cells_of_two_sweeps),
        cmocka_unit_test(one_config_under_three_seeds),
        cmocka_unit_test(scores_from_different_starts_never_meet),
    };
    return cmocka_run_group_tests(tests, find_truths, NULL);
}
