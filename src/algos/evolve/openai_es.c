// The evolution strategy of Salimans et al. (2017), arXiv:1703.03864: mirrored normal samples
// around one centre estimate a gradient from their ranks, and Adam follows it. Candidates that tie
// share a rank, so a pair that ties adds nothing. In an odd population the last is the centre.
#include <string.h>

#include "algos/evolve/mirrored.h"
#include "algos/evolve/ranking.h"
#include "algos/evolve/settings.h"
#include "nn/descent.h"

typedef struct {
    su_evolution_settings evolution;
    int population;
    double sigma, lr, weight_decay;
} openai_settings;

static const su_setting settings_table[] = {
    SU_EVOLUTION_SETTINGS("[8]", "2"),
    SU_COUNT(openai_settings, population, "64", 2, 1e6,
             "Candidates in each generation, in mirrored pairs", .search = "[16, 32, 64, 128]",
             .known_as = SU_POPULATION_ALIASES),
    SU_REAL(openai_settings, sigma, "1", 1e-12, 1e12,
            "Standard deviation of the samples around the centre", .search = "{log: [0.05, 5]}",
            .known_as = "sigma0 sigma_init noise_stdev"),
    SU_REAL(openai_settings, lr, "0.3", 0, 1e12, "Adam's learning rate",
            .search = "{log: [0.01, 2]}", .known_as = "learning_rate lrate_init"),
    SU_REAL(openai_settings, weight_decay, "0", 0, 1e6,
            "Pull of the centre towards 0, as a factor that is added to the gradient",
            .known_as = "l2coeff"),
    {0},
};

typedef struct {
    const openai_settings *settings;
    size_t genes;
    su_random *random;
    su_adam *adam;
    float *centre;              // [genes]
    float *noise;               // [population / 2][genes]
    float *gradient;            // [genes], of the loss, which is minus the mean rank
    double *by_place, *weights; // [population]: ranks, from 0.5 for the fittest down to −0.5
    int *order;
} openai_es;

static int population(const void *settings, size_t genes) {
    (void)genes;
    return ((const openai_settings *)settings)->population;
}

static bool accepts(const su_plan *plan, su_error *error) {
    return su_evolution_accepts(plan, population(plan->settings, plan->genes), error);
}

static void *create(su_arena *arena, const void *settings, size_t genes, su_random random) {
    openai_es self = {.settings = settings, .genes = genes};
    const size_t count = (size_t)self.settings->population;
    self.random = SU_STATE(arena, su_random, 1);
    self.adam = su_adam_create(arena, genes);
    self.centre = SU_STATE(arena, float, genes);
    self.noise = SU_STATE(arena, float, count / 2 * genes);
    self.gradient = SU_SCRATCH(arena, float, genes);
    self.by_place = SU_SCRATCH(arena, double, count);
    self.weights = SU_SCRATCH(arena, double, count);
    self.order = SU_SCRATCH(arena, int, 2 * count);
    if (arena->failed)
        return NULL;
    *self.random = random;
    for (size_t place = 0; place < count; place++)
        self.by_place[place] = 0.5 - (double)place / (double)(count - 1);
    return su_arena_copy(arena, &self, sizeof self);
}

static void recommend(void *optimizer, float *genes) {
    const openai_es *self = optimizer;
    memcpy(genes, self->centre, self->genes * sizeof *genes);
}

static void ask(void *optimizer, float *candidates) {
    const openai_es *self = optimizer;
    const size_t genes = self->genes, pairs = (size_t)self->settings->population / 2;
    su_draw_mirrored(candidates, self->noise, self->random, self->centre,
                     (float)self->settings->sigma, pairs, genes);
    if (self->settings->population % 2)
        recommend(optimizer, candidates + 2 * pairs * genes);
}

static void tell(void *optimizer, const float *candidates, const double *fitness) {
    (void)candidates;
    const openai_es *self = optimizer;
    const openai_settings *s = self->settings;
    const size_t genes = self->genes, pairs = (size_t)s->population / 2;
    su_rank(self->order, fitness, s->population);
    su_weigh_ranks(self->weights, self->by_place, self->order, fitness, s->population);

    for (size_t i = 0; i < genes; i++)
        self->gradient[i] = (float)s->weight_decay * self->centre[i];
    for (size_t pair = 0; pair < pairs; pair++) {
        const double lead = self->weights[2 * pair] - self->weights[2 * pair + 1];
        const float factor = (float)(lead / (2 * (double)pairs * s->sigma));
        for (size_t i = 0; i < genes; i++)
            self->gradient[i] -= factor * self->noise[pair * genes + i];
    }
    su_adam_step(self->adam, self->centre, self->gradient, s->lr);
}

static void diagnose(const void *optimizer, double *values) {
    const openai_es *self = optimizer;
    values[0] = sqrt(su_sum_of_squares(self->gradient, self->genes));
}

const su_algorithm su_openai_es = {
    .name = "openai-es",
    .summary = "Mirrored samples estimate a gradient from their ranks, and Adam follows it",
    .revision = 1,
    .settings = settings_table,
    .settings_size = sizeof(openai_settings),
    .budget = {SU_EPISODES, 10000},
    .budget_factor = su_evolution_starts,
    .accepts = accepts,
    .optimizer = &(const su_optimizer_methods){.population = population,
                                               .create = create,
                                               .ask = ask,
                                               .tell = tell,
                                               .recommend = recommend,
                                               .diagnostics = {"gradient_norm"},
                                               .diagnose = diagnose,
                                               .has_centre = true},
};
