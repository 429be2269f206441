// The (μ+λ) evolution strategy of Okada (2023), doi:10.20944/preprints202308.0081.v1. The paper
// leaves ties open; here an offspring displaces an equal parent, so the search drifts on plateaus.
#include <string.h>

#include "algos/evolve/ranking.h"
#include "algos/evolve/settings.h"
#include "core/numeric.h"

typedef struct {
    su_evolution_settings evolution;
    int offspring, parents;
    double step_size, gene_range;
} es_settings;

static const su_setting settings_table[] = {
    SU_EVOLUTION_SETTINGS("[8]", "4"),
    SU_COUNT(es_settings, offspring, "50", 1, 1e6, "Candidates in each generation (lambda)",
             .search = "[10, 25, 50, 100]", .known_as = "population lambda " SU_POPULATION_ALIASES),
    SU_COUNT(es_settings, parents, "25", 1, 1e6, "Survivors among parents and offspring (mu)",
             .search = "[2, 5, 10, 25]", .known_as = "mu CMA_mu"),
    SU_REAL(es_settings, step_size, "1", 0, 1e6, "Largest uniform change to each gene",
            .search = "{log: [0.1, 4]}", .known_as = "sigma sigma0"),
    SU_GENE_RANGE_SETTING(es_settings),
    {0},
};

typedef struct {
    su_random random;
    int parents; // none before the first selection
} es_state;

typedef struct {
    const es_settings *settings;
    size_t genes;
    es_state *state;
    float *parent_genes;      // [parents][genes], fittest first
    double *parent_fitness;   // [parents]
    const float **contenders; // [offspring + parents]
    double *contender_fitness;
    float *survivor_genes;
    int *order;
} es;

static int population(const void *settings, size_t genes) {
    (void)genes;
    return ((const es_settings *)settings)->offspring;
}

static bool accepts(const su_plan *plan, su_error *error) {
    const es_settings *s = plan->settings;
    return su_check_floats("parents", s->parents * (double)plan->genes, error) &&
           su_evolution_accepts(plan, s->offspring, error);
}

static void *create(su_arena *arena, const void *settings, size_t genes, su_random random) {
    es self = {.settings = settings, .genes = genes};
    const size_t parents = (size_t)self.settings->parents, floats = parents * genes;
    const size_t contenders = parents + (size_t)self.settings->offspring;
    self.state = SU_STATE(arena, es_state, 1);
    self.parent_genes = SU_STATE(arena, float, floats);
    self.parent_fitness = SU_STATE(arena, double, parents);
    self.contenders = SU_SCRATCH(arena, const float *, contenders);
    self.survivor_genes = SU_SCRATCH(arena, float, floats);
    self.contender_fitness = SU_SCRATCH(arena, double, contenders);
    self.order = SU_SCRATCH(arena, int, 2 * contenders);
    if (arena->failed)
        return NULL;
    self.state->random = random;
    return su_arena_copy(arena, &self, sizeof self);
}

static void ask(void *optimizer, float *candidates) {
    es *self = optimizer;
    const size_t genes = self->genes, offspring = (size_t)self->settings->offspring;
    const float range = (float)self->settings->gene_range;
    const float spread = self->state->parents ? (float)self->settings->step_size : range;
    su_random_fill_uniform(&self->state->random, candidates, offspring * genes, -spread, spread);
    if (!self->state->parents)
        return;
    for (float *child = candidates; child < candidates + offspring * genes; child += genes) {
        size_t chosen = su_random_below(&self->state->random, (uint32_t)self->state->parents);
        const float *parent = self->parent_genes + chosen * genes;
        for (size_t i = 0; i < genes; i++)
            child[i] = su_clip(parent[i] + child[i], -range, range);
    }
}

// Lists the offspring that might survive, and then the parents. Late in a search that is few of
// them, and the ranking is short.
static int list_contenders(const es *self, const float *candidates, const double *fitness) {
    const int parents = self->state->parents;
    const double bar = parents == self->settings->parents ? self->parent_fitness[parents - 1] : NAN;
    int count = 0;
    for (int i = 0; i < self->settings->offspring; i++) {
        self->contenders[count] = candidates + (size_t)i * self->genes;
        self->contender_fitness[count] = fitness[i];
        count += !su_is_fitter(bar, fitness[i]);
    }
    for (int i = 0; i < parents; i++, count++) {
        self->contenders[count] = self->parent_genes + (size_t)i * self->genes;
        self->contender_fitness[count] = self->parent_fitness[i];
    }
    return count;
}

static void tell(void *optimizer, const float *candidates, const double *fitness) {
    es *self = optimizer;
    const size_t genes = self->genes;
    const int contenders = list_contenders(self, candidates, fitness);
    su_rank(self->order, self->contender_fitness, contenders);

    const size_t survivors = (size_t)SU_MIN(contenders, self->settings->parents);
    for (size_t i = 0; i < survivors; i++) {
        memcpy(self->survivor_genes + i * genes, self->contenders[self->order[i]],
               genes * sizeof(float));
        self->parent_fitness[i] = self->contender_fitness[self->order[i]];
    }
    memcpy(self->parent_genes, self->survivor_genes, survivors * genes * sizeof(float));
    self->state->parents = (int)survivors;
}

static void recommend(void *optimizer, float *genes) {
    const es *self = optimizer;
    su_typical_leader(genes, self->parent_genes, self->parent_fitness, self->order,
                      self->state->parents, self->genes);
}

const su_algorithm su_es = {
    .name = "es",
    .summary = "Okada's (mu+lambda) evolution strategy, with uniform mutation",
    .settings = settings_table,
    .settings_size = sizeof(es_settings),
    .budget = {SU_EPISODES, 5000},
    .budget_factor = su_evolution_starts,
    .accepts = accepts,
    .optimizer = &(const su_optimizer_methods){.population = population,
                                               .create = create,
                                               .ask = ask,
                                               .tell = tell,
                                               .recommend = recommend},
};
