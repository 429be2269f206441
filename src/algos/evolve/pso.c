// Particle swarm optimisation (Kennedy and Eberhart, 1995) with one best for the whole swarm, and
// by default the constriction coefficients of Clerc and Kennedy (2002). Particles start at rest,
// and a wall of the range absorbs the speed that would have crossed it.
#include <string.h>

#include "algos/evolve/ranking.h"
#include "algos/evolve/settings.h"
#include "core/numeric.h"

typedef struct {
    su_evolution_settings evolution;
    int population;
    double inertia, cognitive, social, gene_range;
} pso_settings;

static const su_setting settings_table[] = {
    SU_EVOLUTION_SETTINGS("[8]", "4"),
    SU_COUNT(pso_settings, population, "30", 2, 1e6, "Particles", .search = "[15, 30, 60]",
             .known_as = "n_particles " SU_POPULATION_ALIASES),
    SU_REAL(pso_settings, inertia, "0.7298", 0, 2, "Share of its velocity that a particle keeps",
            .search = "{uniform: [0.4, 0.9]}", .known_as = "w"),
    SU_REAL(pso_settings, cognitive, "1.49618", 0, 10, "Largest pull to the particle's own best",
            .search = "{uniform: [0.5, 2]}", .known_as = "c1"),
    SU_REAL(pso_settings, social, "1.49618", 0, 10, "Largest pull to the swarm's best",
            .search = "{uniform: [0.5, 2]}", .known_as = "c2"),
    SU_GENE_RANGE_SETTING(pso_settings),
    {0},
};

typedef struct {
    su_random random;
    bool has_bests;
} pso_state;

typedef struct {
    const pso_settings *settings;
    size_t genes;
    pso_state *state;
    float *positions, *velocities, *bests; // [population][genes]
    double *best_fitness;                  // [population]
    float *draws;                          // [population][2][genes]
    int *order;
} pso;

static int population(const void *settings, size_t genes) {
    (void)genes;
    return ((const pso_settings *)settings)->population;
}

static bool accepts(const su_plan *plan, su_error *error) {
    const pso_settings *s = plan->settings;
    return su_evolution_accepts(plan, s->population, error) &&
           su_check_floats("population", 2.0 * s->population * (double)plan->genes, error);
}

static void *create(su_arena *arena, const void *settings, size_t genes, su_random random) {
    pso self = {.settings = settings, .genes = genes};
    const size_t count = (size_t)self.settings->population, floats = count * genes;
    self.state = SU_STATE(arena, pso_state, 1);
    self.positions = SU_STATE(arena, float, floats);
    self.velocities = SU_STATE(arena, float, floats);
    self.bests = SU_STATE(arena, float, floats);
    self.best_fitness = SU_STATE(arena, double, count);
    self.draws = SU_SCRATCH(arena, float, 2 * floats);
    self.order = SU_SCRATCH(arena, int, 2 * count);
    if (arena->failed)
        return NULL;
    const float range = (float)self.settings->gene_range;
    su_random_fill_uniform(&random, self.positions, floats, -range, range);
    self.state->random = random;
    return su_arena_copy(arena, &self, sizeof self);
}

static void ask(void *optimizer, float *candidates) {
    const pso *self = optimizer;
    memcpy(candidates, self->positions,
           (size_t)self->settings->population * self->genes * sizeof *candidates);
}

static void fly(const pso *self, float *restrict position, float *restrict velocity,
                const float *own_best, const float *swarm_best, const float *draws) {
    const pso_settings *s = self->settings;
    const float inertia = (float)s->inertia, cognitive = (float)s->cognitive;
    const float social = (float)s->social, range = (float)s->gene_range;
    const float *own_pull = draws, *swarm_pull = draws + self->genes;
    for (size_t i = 0; i < self->genes; i++) {
        const float step = inertia * velocity[i] +
                           cognitive * own_pull[i] * (own_best[i] - position[i]) +
                           social * swarm_pull[i] * (swarm_best[i] - position[i]);
        const float reached = su_clip(position[i] + step, -range, range);
        velocity[i] = reached - position[i];
        position[i] = reached;
    }
}

// A position displaces an equal best, so the swarm drifts on plateaus.
static void tell(void *optimizer, const float *candidates, const double *fitness) {
    const pso *self = optimizer;
    const size_t genes = self->genes, count = (size_t)self->settings->population;
    if (!self->state->has_bests)
        memcpy(self->positions, candidates, count * genes * sizeof *candidates);
    for (size_t i = 0; i < count; i++)
        if (!self->state->has_bests || !su_is_fitter(self->best_fitness[i], fitness[i])) {
            memcpy(self->bests + i * genes, candidates + i * genes, genes * sizeof *candidates);
            self->best_fitness[i] = fitness[i];
        }
    self->state->has_bests = true;

    const float *best = self->bests + (size_t)su_fittest(self->best_fitness, (int)count) * genes;
    su_random_fill_uniform(&self->state->random, self->draws, 2 * count * genes, 0, 1);
    for (size_t at = 0; at < count * genes; at += genes)
        fly(self, self->positions + at, self->velocities + at, self->bests + at, best,
            self->draws + 2 * at);
}

static void recommend(void *optimizer, float *genes) {
    const pso *self = optimizer;
    su_typical_leader(genes, self->bests, self->best_fitness, self->order,
                      self->settings->population, self->genes);
}

const su_algorithm su_pso = {
    .name = "pso",
    .summary = "Particle swarm optimisation, with a global best and constriction",
    .settings = settings_table,
    .settings_size = sizeof(pso_settings),
    .budget = {SU_EPISODES, 5000},
    .budget_factor = su_evolution_starts,
    .accepts = accepts,
    .optimizer = &(const su_optimizer_methods){.population = population,
                                               .create = create,
                                               .ask = ask,
                                               .tell = tell,
                                               .recommend = recommend},
};
