// Drives an optimiser on the standard test functions.
#pragma once

#include "support/training.h"

// The functions are costs, and each is 0 where all genes are 1.
typedef double cost_function(const float *x, int genes);

static inline double sphere(const float *x, int genes) {
    double sum = 0;
    for (int i = 0; i < genes; i++)
        sum += (x[i] - 1.0) * (x[i] - 1.0);
    return sum;
}

// Its curvatures span six decades.
static inline double ellipsoid_around(const float *x, int genes, double centre) {
    const double ratio = pow(1e6, 1.0 / (genes - 1));
    double sum = 0;
    for (int i = genes - 1; i >= 0; i--)
        sum = sum * ratio + (x[i] - centre) * (x[i] - centre);
    return sum;
}

static inline double ellipsoid(const float *x, int genes) {
    return ellipsoid_around(x, genes, 1);
}

// Reflected in the plane across (1, 1, ...), so that its axes are not the genes'.
static inline double tilted_ellipsoid(const float *x, int genes) {
    double offset = 0;
    for (int i = 0; i < genes; i++)
        offset += (x[i] - 1.0) / genes;
    return ellipsoid_around(x, genes, 1 + 2 * offset);
}

static inline double rosenbrock(const float *x, int genes) {
    double sum = 0;
    for (int i = 0; i + 1 < genes; i++) {
        const double valley = x[i + 1] - (double)x[i] * x[i];
        sum += 100 * valley * valley + (1.0 - x[i]) * (1.0 - x[i]);
    }
    return sum;
}

typedef struct {
    su_arena arena;
    const su_optimizer_methods *methods;
    void *optimizer;
    int genes, population;
    float *candidates, *recommended;
    double *fitness;
} search;

static inline search begin_search(const char *name, const char *assignments, int genes, int seed) {
    su_error error;
    const su_algorithm *algorithm = su_algorithm_find(name, &error);
    assert_succeeds(algorithm, error);
    search s = {.methods = algorithm->optimizer, .genes = genes};
    const void *settings = settings_from(&s.arena, algorithm, assignments);
    assert_succeeds(algorithm->accepts(&(su_plan){.settings = settings, .genes = genes}, &error),
                    error);
    s.population = s.methods->population(settings, genes);
    s.optimizer = s.methods->create(&s.arena, settings, genes, su_random_seed(seed));
    s.candidates = SU_SCRATCH(&s.arena, float, (size_t)s.population *genes);
    s.recommended = SU_SCRATCH(&s.arena, float, genes);
    s.fitness = SU_SCRATCH(&s.arena, double, s.population);
    assert_false(s.arena.failed);
    s.methods->ask(s.optimizer, s.candidates);
    return s;
}

// Tells `fitness`, and asks again.
static inline void next_generation(search *s) {
    s->methods->tell(s->optimizer, s->candidates, s->fitness);
    s->methods->ask(s->optimizer, s->candidates);
}

// One generation. Returns its least cost.
static inline double step_on(search *s, cost_function *cost) {
    double least = INFINITY;
    for (int i = 0; i < s->population; i++) {
        s->fitness[i] = -cost(s->candidates + i * s->genes, s->genes);
        least = fmin(least, -s->fitness[i]);
    }
    next_generation(s);
    return least;
}

static inline const float *recommendation(search *s) {
    s->methods->recommend(s->optimizer, s->recommended);
    return s->recommended;
}
