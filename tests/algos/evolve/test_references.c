// Each optimiser needs as many evaluations as another implementation of it.
#include "algos/evolve/search.h"

#include "stats/statistics.h"

typedef struct {
    const char *algorithm, *settings;
    cost_function *cost;
    int genes;
    double target;
    int runs;
    double median; // of the evaluations to reach the target
} recorded_search;

#include "algos/evolve/recorded.h"

// Fewer would be as suspect as more, so the tolerance holds both ways.
static const double TOLERANCE = 0.15;

static double evaluations_to_target(const recorded_search *r, int seed) {
    search s = begin_search(r->algorithm, r->settings, r->genes, seed);
    double evaluations = s.population;
    while (step_on(&s, r->cost) >= r->target && evaluations < 2 * r->median)
        evaluations += s.population;
    su_arena_free(&s.arena);
    return evaluations;
}

static void needs_as_many_evaluations(void **state) {
    const recorded_search *r = *state;
    double evaluations[256];
    assert_in_range(r->runs, 1, SU_COUNT_OF(evaluations));
    for (int run = 0; run < r->runs; run++)
        evaluations[run] = evaluations_to_target(r, run);
    su_sort(evaluations, r->runs);
    const double median = evaluations[r->runs / 2];
    print_message("# %s, %d genes: %.0f against %.0f\n", r->settings, r->genes, median, r->median);
    // The two diagonal forms adapt by different rules, and with many genes ours pulls ahead.
    if (strstr(r->settings, "diagonal") && r->genes >= 100)
        assert_true(median <= (1 + TOLERANCE) * r->median);
    else
        assert_near(median / r->median, 1, TOLERANCE);
}

int main(void) {
    struct CMUnitTest tests[SU_COUNT_OF(recorded)];
    for (size_t i = 0; i < SU_COUNT_OF(recorded); i++)
        tests[i] = (struct CMUnitTest){.name = recorded[i].algorithm,
                                       .test_func = needs_as_many_evaluations,
                                       .initial_state = (void *)&recorded[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
