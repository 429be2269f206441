// Steps worked out by hand, and what ties, NaN and endless running must not do.
#include "algos/evolve/search.h"

#include "algos/evolve/ranking.h"
#include "swingup/optimizer.h"

// The smallest populations, odd ones and large ones among them.
static const struct {
    const char *name, *settings;
} VARIANTS[] = {
    {"es", "offspring=7 parents=3"},
    {"es", "offspring=1 parents=1"},
    {"es", "offspring=3 parents=20"},
    {"ga", "population=7"},
    {"ga", "population=2 elites=1"},
    {"de", "population=7 weight=0.8"},
    {"pso", "population=7"},
    {"cma-es", "population=7"},
    {"cma-es", "population=2"},
    {"cma-es", "population=3 covariance=diagonal"},
    {"cma-es", "population=200"},
    {"cma-es", "population=200 covariance=diagonal"},
    {"openai-es", "population=7 lr=0.02"},
    {"openai-es", "population=2 lr=0.02"},
    {"ars", "directions=3 top=2"},
    {"ars", "directions=1 top=1"},
};

static const char *const FORMS[] = {"covariance=full", "covariance=diagonal"};

static void assert_finite(search *s) {
    assert_true(su_all_finite(s->candidates, (size_t)s->population * s->genes));
    assert_true(su_all_finite(recommendation(s), s->genes));
}

static void tell_all(search *s, double fitness) {
    for (int i = 0; i < s->population; i++)
        s->fitness[i] = fitness;
    next_generation(s);
}

static void ties_share_a_rank_and_nan_is_last(void **state) {
    (void)state;
    const double fitness[] = {NAN, -500, 3, -INFINITY, -500, NAN, -500};
    int order[14];
    su_rank(order, fitness, 7);
    assert_memory_equal(order, ((int[]){2, 1, 4, 6, 3, 0, 5}), 7 * sizeof *order);
    double ranks[7];
    su_weigh_ranks(ranks, (double[]){1, 2, 3, 4, 5, 6, 7}, order, fitness, 7);
    assert_memory_equal(ranks, ((double[]){6.5, 3, 1, 5, 3, 6.5, 3}), sizeof ranks);
    assert_int_equal(su_fittest(fitness, 7), 2);
    assert_int_equal(su_fittest(fitness, 2), 1);
}

static void the_typical_leader_is_no_outlier_and_no_failure(void **state) {
    (void)state;
    const float members[] = {9, 1, 2, 3, -5, -6, -7, -8};
    int order[16];
    float chosen;
    su_typical_leader(&chosen, members, (double[]){10, 9, 9, 9, 1, 1, 1, 1}, order, 8, 1);
    assert_near(chosen, 3, 0); // the leaders' mean is 3.75
    su_typical_leader(&chosen, members, (double[]){0, 0, 0, 0, NAN, 0, 7, 0}, order, 8, 1);
    assert_near(chosen, -7, 0);
    su_typical_leader(&chosen, members, (double[]){NAN, NAN, NAN, -1}, order, 4, 1);
    assert_near(chosen, 3, 0);
}

static void es_breeds_from_the_fittest_of_parents_and_offspring(void **state) {
    (void)state;
    search s = begin_search("es", "offspring=40 parents=1 step_size=0.25", 1, 0);
    const float parent = s.candidates[17];
    s.fitness[17] = 1;
    next_generation(&s);
    tell_all(&s, 0.5);
    for (int i = 0; i < 40; i++)
        assert_near(s.candidates[i], parent, 0.25);
    const float equal_child = s.candidates[0];
    tell_all(&s, 1);
    assert_near(*recommendation(&s), equal_child, 0);
    su_arena_free(&s.arena);
}

static void ga_passes_its_elites_on_unchanged(void **state) {
    (void)state;
    search s = begin_search("ga", "population=9 elites=2 mutation_rate=1", 1, 0);
    const float elites[] = {s.candidates[6], s.candidates[3]};
    s.fitness[0] = NAN;
    s.fitness[6] = 2;
    s.fitness[3] = 1;
    next_generation(&s);
    assert_memory_equal(s.candidates, elites, sizeof elites);
    su_arena_free(&s.arena);
}

// With four members, a trial is one of the six orders of the other three.
static void de_adds_a_difference_of_other_members(void **state) {
    (void)state;
    search s = begin_search("de", "population=4 weight=0.25", 1, 0);
    float x[4];
    memcpy(x, s.candidates, sizeof x);
    tell_all(&s, 0);
    for (int generation = 0; generation < 20; generation++, tell_all(&s, -1))
        for (int target = 0; target < 4; target++) {
            double nearest = INFINITY;
            for (int a = 0; a < 4; a++)
                for (int b = 0; b < 4; b++)
                    if (a != b && a != target && b != target) {
                        const double mutant = x[6 - target - a - b] + 0.25 * (x[a] - x[b]);
                        const double trial = fmin(fmax(mutant, -10), 10);
                        nearest = fmin(nearest, fabs(trial - s.candidates[target]));
                    }
            assert_near(nearest, 0, 1e-5);
        }
    su_arena_free(&s.arena);
}

static void a_particle_is_pulled_to_the_best_and_keeps_its_speed(void **state) {
    (void)state;
    search s = begin_search("pso", "population=2 inertia=0.01 cognitive=0 social=0.5", 1, 0);
    const float start = s.candidates[0], best = s.candidates[1];
    s.fitness[1] = 1;
    next_generation(&s);
    const float moved = s.candidates[0];
    assert_near((moved - start) / (best - start), 0.25, 0.25);
    assert_true(moved != start);
    assert_near(s.candidates[1], best, 0);
    s.fitness[0] = 2; // it is now the best itself, so nothing pulls it
    next_generation(&s);
    assert_near(s.candidates[0], moved + 0.01 * (moved - start), 1e-6);
    su_arena_free(&s.arena);
}

// The paper's estimate and Adam, in float64, with ranks found by counting.
static void openai_es_follows_the_ranks_with_adam(void **state) {
    (void)state;
    enum { GENES = 3, PAIRED = 8, COUNT = 9 };
    search s = begin_search("openai-es", "population=9 sigma=0.5 lr=0.1 weight_decay=0.2", 3, 0);
    double centre[GENES] = {0}, mean[GENES] = {0}, square[GENES] = {0};
    for (int step = 1; step <= 10; step++) {
        for (int i = 0; i < COUNT; i++)
            s.fitness[i] = -round(sphere(s.candidates + i * GENES, GENES)); // so that some tie
        for (int gene = 0; gene < GENES; gene++) {
            assert_near(s.candidates[PAIRED * GENES + gene], centre[gene], 1e-5);
            double gradient = 0.2 * centre[gene];
            for (int i = 0; i < PAIRED; i++) {
                double rank = -0.5;
                for (int j = 0; j < COUNT; j++)
                    rank += (s.fitness[j] < s.fitness[i]) + 0.5 * (s.fitness[j] == s.fitness[i]);
                const double noise = (s.candidates[i * GENES + gene] - centre[gene]) / 0.5;
                gradient -= (rank / (COUNT - 1) - 0.5) * noise / (PAIRED * 0.5);
            }
            mean[gene] = 0.9 * mean[gene] + 0.1 * gradient;
            square[gene] = 0.999 * square[gene] + 0.001 * gradient * gradient;
            centre[gene] -= 0.1 * mean[gene] / (1 - pow(0.9, step)) /
                            (sqrt(square[gene] / (1 - pow(0.999, step))) + 1e-8);
        }
        next_generation(&s);
    }
    su_arena_free(&s.arena);
}

// Of six, the first three places weigh ln 3.5 − ln place: 0.637043, 0.284570 and 0.078387.
static void cma_es_moves_to_the_weighted_mean_and_ties_share(void **state) {
    (void)state;
    const double fitness[] = {1, NAN, 5, 1, 1, 0};
    const double shared = (0.284570 + 0.078387) / 3;
    const double weights[] = {shared, 0, 0.637043, shared, shared, 0};
    for (size_t form = 0; form < SU_COUNT_OF(FORMS); form++) {
        search s = begin_search("cma-es", FORMS[form], 2, 0);
        assert_int_equal(s.population, 6);
        for (int generation = 0; generation < 5; generation++) {
            double expected[2] = {0};
            for (int i = 0; i < 12; i++)
                expected[i % 2] += weights[i / 2] * s.candidates[i];
            memcpy(s.fitness, fitness, sizeof fitness);
            next_generation(&s);
            for (int gene = 0; gene < 2; gene++)
                assert_near(recommendation(&s)[gene], expected[gene], 1e-5);
        }
        su_arena_free(&s.arena);
    }
}

static void a_plateau_moves_no_centre(void **state) {
    (void)state;
    const char *const names[] = {"cma-es", "openai-es"};
    for (size_t i = 0; i < SU_COUNT_OF(names); i++) {
        search s = begin_search(names[i], "", 4, 0);
        for (int generation = 0; generation < 10; generation++)
            tell_all(&s, generation % 2 ? -500 : NAN);
        for (int gene = 0; gene < 4; gene++) // Adam keeps its moments just off 0
            assert_near(recommendation(&s)[gene], 0, 1e-15);
        su_arena_free(&s.arena);
    }
}

static void openai_es_steps_away_from_a_lone_nan(void **state) {
    (void)state;
    search s = begin_search("openai-es", "lr=0.1", 4, 0);
    float failed[4];
    memcpy(failed, s.candidates + 5 * 4, sizeof failed);
    for (int i = 0; i < s.population; i++)
        s.fitness[i] = i == 5 ? NAN : -500;
    next_generation(&s);
    for (int gene = 0; gene < 4; gene++) // Adam's first step is as long as its rate
        assert_near(recommendation(&s)[gene], copysign(0.1, -failed[gene]), 1e-4);
    su_arena_free(&s.arena);
}

// The paper's Algorithm 2 in float64, on the candidates that were asked for.
static void ars_steps_along_its_best_directions(void **state) {
    (void)state;
    enum { GENES = 5, DIRECTIONS = 6, TOP = 3 };
    search s = begin_search("ars", "directions=6 top=3 sigma=0.25 lr=0.1", GENES, 0);
    double centre[GENES] = {0};
    for (int generation = 0; generation < 20; generation++) {
        double best[DIRECTIONS], step[GENES] = {0}, sum = 0, squares = 0;
        for (int i = 0; i < s.population; i++)
            s.fitness[i] = -rosenbrock(s.candidates + i * GENES, GENES);
        s.fitness[generation % s.population] = NAN;
        for (int k = 0; k < DIRECTIONS; k++) {
            const double *r = s.fitness + 2 * k;
            best[k] = isnan(r[0] + r[1]) ? -INFINITY : fmax(r[0], r[1]);
        }
        for (int k = 0; k < DIRECTIONS; k++) {
            int better = 0;
            for (int other = 0; other < DIRECTIONS; other++)
                better += best[other] > best[k];
            if (better >= TOP)
                continue;
            const double *r = s.fitness + 2 * k;
            const float *plus = s.candidates + 2 * k * GENES, *minus = plus + GENES;
            sum += r[0] + r[1];
            squares += r[0] * r[0] + r[1] * r[1];
            for (int i = 0; i < GENES; i++) {
                assert_near((plus[i] + minus[i]) / 2, centre[i], 1e-5);
                step[i] += (r[0] - r[1]) * (plus[i] - minus[i]) / (2 * 0.25);
            }
        }
        const double deviation = sqrt(squares / (2 * TOP) - pow(sum / (2 * TOP), 2));
        next_generation(&s);
        for (int i = 0; i < GENES; i++) {
            centre[i] += 0.1 / (TOP * deviation) * step[i];
            assert_near(recommendation(&s)[i], centre[i], 1e-5);
        }
    }
    su_arena_free(&s.arena);
}

static double sphere_or_nan(const float *x, int genes) {
    uint32_t bits;
    memcpy(&bits, x, sizeof bits);
    return bits % 7 == 3 ? NAN : sphere(x, genes);
}

static void every_variant_finds_the_minimum_among_nans(void **state) {
    (void)state;
    for (size_t i = 0; i < SU_COUNT_OF(VARIANTS); i++)
        for (int genes = 1; genes <= 2; genes++) {
            search s = begin_search(VARIANTS[i].name, VARIANTS[i].settings, genes, 0);
            tell_all(&s, NAN);
            double least = INFINITY;
            for (int generation = 0; generation < 3000 && least > 0.01; generation++)
                least = step_on(&s, sphere_or_nan);
            if (least > 0.01)
                fail_msg("%s with %s stays at %g", VARIANTS[i].name, VARIANTS[i].settings, least);
            assert_finite(&s);
            su_arena_free(&s.arena);
        }
}

static double bowl_at_zero(const float *x, int genes) {
    return ellipsoid_around(x, genes, 0);
}

static double endless_slope(const float *x, int genes) {
    return x[0] + x[genes - 1];
}

static double trough(const float *x, int genes) {
    return fabsf(x[0] - x[genes - 1]);
}

static void cma_es_keeps_the_minimum_long_past_convergence(void **state) {
    (void)state;
    cost_function *const costs[] = {sphere, ellipsoid, bowl_at_zero, trough};
    for (size_t form = 0; form < SU_COUNT_OF(FORMS); form++)
        for (size_t i = 0; i < SU_COUNT_OF(costs); i++) {
            search s = begin_search("cma-es", FORMS[form], 5, 0);
            for (int generation = 0; generation < 6000; generation++)
                step_on(&s, costs[i]);
            assert_finite(&s);
            assert_near(costs[i](recommendation(&s), 5), 0, 1e-6);
            su_arena_free(&s.arena);
        }
}

static void nothing_overflows_on_a_slope_or_on_noise(void **state) {
    (void)state;
    su_random random = su_random_seed(1);
    for (size_t i = 0; i < SU_COUNT_OF(VARIANTS); i++) {
        search s = begin_search(VARIANTS[i].name, VARIANTS[i].settings, 3, 0);
        for (int generation = 0; generation < 1000; generation++)
            step_on(&s, endless_slope);
        assert_finite(&s);
        for (int generation = 0; generation < 2000; generation++) {
            for (int j = 0; j < s.population; j++)
                s.fitness[j] =
                    (double[]){NAN, -INFINITY, 0, 1, INFINITY}[su_random_below(&random, 5)];
            next_generation(&s);
        }
        assert_finite(&s);
        su_arena_free(&s.arena);
    }
}

static void assert_refused(const char *name, const char *assignments, size_t genes,
                           const char *reason) {
    su_arena arena = {0};
    su_error error;
    const su_algorithm *algorithm = su_algorithm_find(name, NULL);
    assert_false(algorithm->accepts(
        &(su_plan){.settings = settings_from(&arena, algorithm, assignments), .genes = genes},
        &error));
    assert_contains(error.message, reason);
    su_arena_free(&arena);
}

static void impossible_settings_are_refused_by_name(void **state) {
    (void)state;
    assert_refused("ga", "population=2", 5, "elites: ");
    assert_refused("cma-es", "population=1", 5, "population: ");
    assert_refused("cma-es", "covariance=full", 2001, "covariance: ");
    assert_refused("cma-es", "covariance=full population=1e6", 1000, "population: ");
    assert_refused("es", "parents=1e6", 10000, "parents: ");
    assert_refused("ga", "population=1e6", 1000, "population: a run would need");
    assert_refused("pso", "population=1e6", 1000, "population: a run would need");
    assert_refused("ars", "directions=2", 5, "top: ");
}

static void cma_es_needs_no_matrix_for_many_genes(void **state) {
    (void)state;
    search s = begin_search("cma-es", "", 10000, 0);
    assert_in_range(su_arena_state_size(&s.arena), 1, 200 * 10000);
    su_arena_free(&s.arena);
}

static void a_callers_search_starts_where_it_is_told(void **state) {
    (void)state;
    const float start[] = {1000, -50};
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++) {
        if (!(*algorithm)->optimizer)
            continue;
        su_error error;
        su_optimizer *optimizer = su_optimizer_create((*algorithm)->name, 2, NULL, 0, 0, &error);
        assert_succeeds(optimizer, error);
        assert_false(su_optimizer_start_at(optimizer, (float[]){0, NAN}, NULL));
        assert_succeeds(su_optimizer_start_at(optimizer, start, &error), error);
        float best[2], guess[2];
        su_optimizer_recommend(optimizer, guess);
        assert_memory_equal(guess, start, sizeof start);

        double fitness[64];
        const size_t population = su_optimizer_population(optimizer);
        assert_in_range(population, 1, SU_COUNT_OF(fitness));
        for (int generation = 0; generation < 200; generation++) {
            const float *x = su_optimizer_ask(optimizer);
            for (size_t i = 0; i < population; i++, x += 2)
                fitness[i] = -hypotf(x[0] - 1003, x[1] + 52);
            su_optimizer_tell(optimizer, fitness);
        }
        su_optimizer_best(optimizer, best);
        su_optimizer_recommend(optimizer, guess);
        assert_near(hypotf(best[0] - 1003, best[1] + 52), 0, 0.1);
        assert_near(hypotf(guess[0] - 1003, guess[1] + 52), 0, 0.1);
        assert_false(su_optimizer_start_at(optimizer, start, NULL));
        su_optimizer_destroy(optimizer);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ties_share_a_rank_and_nan_is_last),
        cmocka_unit_test(the_typical_leader_is_no_outlier_and_no_failure),
        cmocka_unit_test(es_breeds_from_the_fittest_of_parents_and_offspring),
        cmocka_unit_test(ga_passes_its_elites_on_unchanged),
        cmocka_unit_test(de_adds_a_difference_of_other_members),
        cmocka_unit_test(a_particle_is_pulled_to_the_best_and_keeps_its_speed),
        cmocka_unit_test(openai_es_follows_the_ranks_with_adam),
        cmocka_unit_test(cma_es_moves_to_the_weighted_mean_and_ties_share),
        cmocka_unit_test(a_plateau_moves_no_centre),
        cmocka_unit_test(openai_es_steps_away_from_a_lone_nan),
        cmocka_unit_test(ars_steps_along_its_best_directions),
        cmocka_unit_test(every_variant_finds_the_minimum_among_nans),
        cmocka_unit_test(cma_es_keeps_the_minimum_long_past_convergence),
        cmocka_unit_test(nothing_overflows_on_a_slope_or_on_noise),
        cmocka_unit_test(impossible_settings_are_refused_by_name),
        cmocka_unit_test(cma_es_needs_no_matrix_for_many_genes),
        cmocka_unit_test(a_callers_search_starts_where_it_is_told),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
