// Differential evolution (Storn and Price, 1997), with one difference vector and binomial
// crossover. All trials of a generation are built before any is scored. A gene that leaves the
// range is clipped to it.
#include <string.h>

#include "algos/evolve/ranking.h"
#include "algos/evolve/settings.h"
#include "core/numeric.h"

typedef enum { RAND, BEST, CURRENT_TO_BEST } de_strategy;
static const char *const strategy_names[] = {"rand", "best", "current-to-best", NULL};

typedef struct {
    su_evolution_settings evolution;
    int population;
    de_strategy strategy;
    double weight, crossover_rate, gene_range;
} de_settings;

static const su_setting settings_table[] = {
    SU_EVOLUTION_SETTINGS("[8]", "4"),
    SU_COUNT(de_settings, population, "25", 4, 1e6, "Members, each with one trial a generation",
             .search = "[10, 25, 50]", .known_as = SU_POPULATION_ALIASES),
    SU_CHOICE(de_settings, strategy, "rand", strategy_names,
              "What the difference of two members is added to",
              .search = "[rand, best, current-to-best]"),
    SU_REAL(de_settings, weight, "0.5", 0, 2, "Factor on the difference (F)",
            .search = "{uniform: [0.3, 1]}", .known_as = "mutation F"),
    SU_REAL(de_settings, crossover_rate, "0.9", 0, 1,
            "Chance that a trial takes a gene from the mutant (CR)",
            .search = "{uniform: [0.1, 1]}", .known_as = "recombination CR"),
    SU_GENE_RANGE_SETTING(de_settings),
    {0},
};

typedef struct {
    su_random random;
    bool has_members;
} de_state;

typedef struct {
    const de_settings *settings;
    size_t genes;
    de_state *state;
    float *members;  // [population][genes]
    double *fitness; // [population]
    int *order;
} de;

static int population(const void *settings, size_t genes) {
    (void)genes;
    return ((const de_settings *)settings)->population;
}

static bool accepts(const su_plan *plan, su_error *error) {
    return su_evolution_accepts(plan, population(plan->settings, plan->genes), error);
}

static void *create(su_arena *arena, const void *settings, size_t genes, su_random random) {
    de self = {.settings = settings, .genes = genes};
    const size_t count = (size_t)self.settings->population, floats = count * genes;
    self.state = SU_STATE(arena, de_state, 1);
    self.members = SU_STATE(arena, float, floats);
    self.fitness = SU_STATE(arena, double, count);
    self.order = SU_SCRATCH(arena, int, 2 * count);
    if (arena->failed)
        return NULL;
    self.state->random = random;
    return su_arena_copy(arena, &self, sizeof self);
}

// Three members that differ from each other and from the target.
static void draw_others(const de *self, const float *others[3], const float *target) {
    const uint32_t count = (uint32_t)self->settings->population;
    others[0] = others[1] = target;
    for (int found = 0; found < 3;) {
        const float *drawn =
            self->members + su_random_below(&self->state->random, count) * self->genes;
        if (drawn != target && drawn != others[0] && drawn != others[1])
            others[found++] = drawn;
    }
}

// `trial` arrives as uniform draws in (0, 1), which decide the crossover.
static void build_trial(const de *self, float *restrict trial, const float *target,
                        const float *best) {
    const de_settings *s = self->settings;
    const float weight = (float)s->weight, rate = (float)s->crossover_rate;
    const float range = (float)s->gene_range;
    const float *others[3];
    draw_others(self, others, target);
    const float *base = s->strategy == RAND ? others[2] : s->strategy == BEST ? best : target;
    const float pull = s->strategy == CURRENT_TO_BEST ? weight : 0;
    // One gene is the mutant's at any rate.
    trial[su_random_below(&self->state->random, (uint32_t)self->genes)] = -1;
    for (size_t i = 0; i < self->genes; i++) {
        const float mutant =
            base[i] + pull * (best[i] - base[i]) + weight * (others[0][i] - others[1][i]);
        trial[i] = su_clip(su_choose(trial[i] < rate, mutant, target[i]), -range, range);
    }
}

static void ask(void *optimizer, float *candidates) {
    const de *self = optimizer;
    const size_t genes = self->genes, count = (size_t)self->settings->population;
    if (!self->state->has_members) {
        const float range = (float)self->settings->gene_range;
        su_random_fill_uniform(&self->state->random, candidates, count * genes, -range, range);
        return;
    }
    const float *best = self->members + (size_t)su_fittest(self->fitness, (int)count) * genes;
    su_random_fill_uniform(&self->state->random, candidates, count * genes, 0, 1);
    for (size_t i = 0; i < count; i++)
        build_trial(self, candidates + i * genes, self->members + i * genes, best);
}

// A trial displaces an equal target, so the search drifts on plateaus.
static void tell(void *optimizer, const float *candidates, const double *fitness) {
    const de *self = optimizer;
    const size_t genes = self->genes;
    for (size_t i = 0; i < (size_t)self->settings->population; i++)
        if (!self->state->has_members || !su_is_fitter(self->fitness[i], fitness[i])) {
            memcpy(self->members + i * genes, candidates + i * genes, genes * sizeof *candidates);
            self->fitness[i] = fitness[i];
        }
    self->state->has_members = true;
}

static void recommend(void *optimizer, float *genes) {
    const de *self = optimizer;
    su_typical_leader(genes, self->members, self->fitness, self->order, self->settings->population,
                      self->genes);
}

const su_algorithm su_de = {
    .name = "de",
    .summary = "Differential evolution, with binomial crossover",
    .settings = settings_table,
    .settings_size = sizeof(de_settings),
    .budget = {SU_EPISODES, 5000},
    .budget_factor = su_evolution_starts,
    .accepts = accepts,
    .optimizer = &(const su_optimizer_methods){.population = population,
                                               .create = create,
                                               .ask = ask,
                                               .tell = tell,
                                               .recommend = recommend},
};
