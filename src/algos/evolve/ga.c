// A generational, real-valued genetic algorithm: tournament selection, blend crossover (BLX-α;
// Eshelman and Schaffer, 1993), uniform mutation and elitism. The elites are scored again with
// their children, so no fitness outlives its generation and luck does not pile up.
#include <string.h>

#include "algos/evolve/ranking.h"
#include "algos/evolve/settings.h"
#include "core/numeric.h"

typedef struct {
    su_evolution_settings evolution;
    int population, elites, tournament;
    double blend, mutation_rate, step_size, gene_range;
} ga_settings;

static bool mutates(const void *values, const su_task *task) {
    (void)task;
    return ((const ga_settings *)values)->mutation_rate > 0;
}

static const su_proviso with_mutation = {mutates, "with a mutation_rate above 0"};

static const su_setting settings_table[] = {
    SU_EVOLUTION_SETTINGS("[8]", "4"),
    SU_COUNT(ga_settings, population, "50", 2, 1e6, "Candidates in each generation",
             .search = "[20, 50, 100]", .known_as = SU_POPULATION_ALIASES),
    SU_COUNT(ga_settings, elites, "2", 0, 1e6, "The fittest, who pass on unchanged"),
    SU_COUNT(ga_settings, tournament, "4", 1, 100, "A parent is the fittest of this many draws",
             .search = "[2, 4, 8]", .known_as = "tournsize tournament_size"),
    SU_REAL(ga_settings, blend, "0.5", 0, 10,
            "How far a child's gene may lie outside its parents', as a share of their gap (alpha)",
            .search = "{uniform: [0, 1]}", .known_as = "alpha"),
    SU_REAL(ga_settings, mutation_rate, "0.1", 0, 1, "Chance that a gene mutates",
            .search = "{log: [0.01, 0.5]}", .known_as = "indpb"),
    SU_REAL(ga_settings, step_size, "1", 0, 1e6, "Largest uniform change to a gene that mutates",
            .search = "{log: [0.1, 4]}", .known_as = "sigma", .applies = &with_mutation),
    SU_GENE_RANGE_SETTING(ga_settings),
    {0},
};

typedef struct {
    su_random random;
    bool has_parents;
} ga_state;

typedef struct {
    const ga_settings *settings;
    size_t genes;
    ga_state *state;
    float *parents;  // [population][genes]: the last generation
    double *fitness; // [population]
    float *draws;    // [population][2][genes]
    int *order;
} ga;

static int population(const void *settings, size_t genes) {
    (void)genes;
    return ((const ga_settings *)settings)->population;
}

static bool accepts(const su_plan *plan, su_error *error) {
    const ga_settings *s = plan->settings;
    if (s->elites >= s->population)
        return su_fail_setting(error, "elites",
                               "%d leave no room for children in a population of %d", s->elites,
                               s->population);
    return su_evolution_accepts(plan, s->population, error) &&
           su_check_floats("population", 2.0 * s->population * (double)plan->genes, error);
}

static void *create(su_arena *arena, const void *settings, size_t genes, su_random random) {
    ga self = {.settings = settings, .genes = genes};
    const size_t count = (size_t)self.settings->population, floats = count * genes;
    self.state = SU_STATE(arena, ga_state, 1);
    self.parents = SU_STATE(arena, float, floats);
    self.fitness = SU_STATE(arena, double, count);
    self.draws = SU_SCRATCH(arena, float, 2 * floats);
    self.order = SU_SCRATCH(arena, int, 2 * count);
    if (arena->failed)
        return NULL;
    self.state->random = random;
    return su_arena_copy(arena, &self, sizeof self);
}

// A tie goes to the earlier draw, which is as random as the later.
static const float *hold_tournament(const ga *self) {
    const uint32_t count = (uint32_t)self->settings->population;
    size_t winner = su_random_below(&self->state->random, count);
    for (int i = 1; i < self->settings->tournament; i++) {
        const size_t rival = su_random_below(&self->state->random, count);
        winner += su_is_fitter(self->fitness[rival], self->fitness[winner]) * (rival - winner);
    }
    return self->parents + winner * self->genes;
}

static void breed(const ga *self, float *restrict child, const float *draws) {
    const ga_settings *s = self->settings;
    const float blend = (float)s->blend, range = (float)s->gene_range;
    const float rate = (float)s->mutation_rate, step = (float)s->step_size;
    const float stretch = rate > 0 ? 2 * step / rate : 0;
    const float *mother = hold_tournament(self);
    const float *father = hold_tournament(self);
    const float *mix = draws, *chance = draws + self->genes;
    for (size_t i = 0; i < self->genes; i++) {
        const float share = (1 + 2 * blend) * mix[i] - blend;
        // A draw that is below the rate is uniform there, so it also gives the mutation's size.
        const float mutation = su_choose(chance[i] < rate, stretch * chance[i] - step, 0);
        child[i] = su_clip(mother[i] + share * (father[i] - mother[i]) + mutation, -range, range);
    }
}

static void ask(void *optimizer, float *candidates) {
    const ga *self = optimizer;
    const size_t genes = self->genes, count = (size_t)self->settings->population;
    if (!self->state->has_parents) {
        const float range = (float)self->settings->gene_range;
        su_random_fill_uniform(&self->state->random, candidates, count * genes, -range, range);
        return;
    }
    const size_t elites = (size_t)self->settings->elites;
    su_rank(self->order, self->fitness, (int)count);
    for (size_t i = 0; i < elites; i++)
        memcpy(candidates + i * genes, self->parents + (size_t)self->order[i] * genes,
               genes * sizeof *candidates);
    su_random_fill_uniform(&self->state->random, self->draws, 2 * count * genes, 0, 1);
    for (size_t i = elites; i < count; i++)
        breed(self, candidates + i * genes, self->draws + 2 * i * genes);
}

static void tell(void *optimizer, const float *candidates, const double *fitness) {
    const ga *self = optimizer;
    const size_t count = (size_t)self->settings->population;
    memcpy(self->parents, candidates, count * self->genes * sizeof *candidates);
    memcpy(self->fitness, fitness, count * sizeof *fitness);
    self->state->has_parents = true;
}

static void recommend(void *optimizer, float *genes) {
    const ga *self = optimizer;
    su_typical_leader(genes, self->parents, self->fitness, self->order, self->settings->population,
                      self->genes);
}

const su_algorithm su_ga = {
    .name = "ga",
    .summary = "Genetic algorithm: tournaments, blend crossover, uniform mutation and elitism",
    .settings = settings_table,
    .settings_size = sizeof(ga_settings),
    .budget = {SU_EPISODES, 5000},
    .budget_factor = su_evolution_starts,
    .accepts = accepts,
    .optimizer = &(const su_optimizer_methods){.population = population,
                                               .create = create,
                                               .ask = ask,
                                               .tell = tell,
                                               .recommend = recommend},
};
