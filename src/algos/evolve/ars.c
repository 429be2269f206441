// Augmented random search, variant V2-t, of Mania, Guy and Recht (2018), arXiv:1803.07055: mirrored
// directions around a linear policy on standardised inputs, and a step along the best few that is
// divided by the deviation of their returns. Unlike theirs, the policy has biases, and tanh
// bounds its controls in place of a clip.
#include <string.h>

#include "algos/evolve/mirrored.h"
#include "algos/evolve/ranking.h"
#include "algos/evolve/settings.h"
#include "core/numeric.h"
#include "nn/descent.h"

typedef struct {
    su_evolution_settings evolution;
    int directions, top;
    double sigma, lr;
} ars_settings;

static const su_setting settings_table[] = {
    SU_EVOLUTION_SETTINGS_WITH("[]", "1", "true", "2"),
    SU_COUNT(ars_settings, directions, "8", 1, 5e5,
             "Directions in each generation, each tried both ways (N)", .search = "[8, 16, 32]",
             .known_as = "n_delta n_directions"),
    SU_COUNT(ars_settings, top, "4", 1, 5e5, "The best directions, which make the step (b)",
             .search = "[2, 4, 8]", .known_as = "n_top deltas_used"),
    SU_REAL(ars_settings, sigma, "0.2", 1e-12, 1e12,
            "Standard deviation of each gene of a direction (nu)", .search = "{log: [0.01, 1]}",
            .known_as = "delta_std"),
    SU_REAL(ars_settings, lr, "0.1", 0, 1e12, "Size of a step (alpha)",
            .search = "{log: [0.005, 0.5]}", .known_as = "learning_rate step_size"),
    {0},
};

typedef struct {
    const ars_settings *settings;
    size_t genes;
    su_random *random;
    float *centre;     // [genes]
    float *directions; // [directions][genes]
    float *step;       // [genes]: the last
    double *promise;   // [directions]: the better of each one's two returns
    int *order;
} ars;

static int population(const void *settings, size_t genes) {
    (void)genes;
    return 2 * ((const ars_settings *)settings)->directions;
}

static bool accepts(const su_plan *plan, su_error *error) {
    const ars_settings *s = plan->settings;
    if (s->top > s->directions)
        return su_fail_setting(error, "top", "%d is more than the %d directions", s->top,
                               s->directions);
    return su_evolution_accepts(plan, 2 * s->directions, error);
}

static void *create(su_arena *arena, const void *settings, size_t genes, su_random random) {
    ars self = {.settings = settings, .genes = genes};
    const size_t count = (size_t)self.settings->directions, floats = count * genes;
    self.random = SU_STATE(arena, su_random, 1);
    self.centre = SU_STATE(arena, float, genes);
    self.directions = SU_STATE(arena, float, floats);
    self.step = SU_SCRATCH(arena, float, genes);
    self.promise = SU_SCRATCH(arena, double, count);
    self.order = SU_SCRATCH(arena, int, 2 * count);
    if (arena->failed)
        return NULL;
    *self.random = random;
    return su_arena_copy(arena, &self, sizeof self);
}

static void ask(void *optimizer, float *candidates) {
    const ars *self = optimizer;
    su_draw_mirrored(candidates, self->directions, self->random, self->centre,
                     (float)self->settings->sigma, (size_t)self->settings->directions, self->genes);
}

// Fills `order`, and returns how many directions make the step. One with a return that is not
// finite is never among them.
static int choose_directions(const ars *self, const double *fitness) {
    int usable = 0;
    for (int k = 0; k < self->settings->directions; k++, fitness += 2) {
        const bool finite = isfinite(fitness[0] - fitness[1]);
        self->promise[k] = finite ? fmax(fitness[0], fitness[1]) : NAN;
        usable += finite;
    }
    su_rank(self->order, self->promise, self->settings->directions);
    return SU_MIN(usable, self->settings->top);
}

// σ_R: of both returns of the first `top` directions.
static double deviation_of_returns(const ars *self, const double *fitness, int top) {
    const double origin = fitness[2 * self->order[0]]; // so that equal returns give exactly 0
    double mean = 0, length = 0;
    for (int i = 0; i < 2 * top; i++)
        mean += (fitness[2 * self->order[i / 2] + i % 2] - origin) / (2 * top);
    for (int i = 0; i < 2 * top; i++)
        length = hypot(length, fitness[2 * self->order[i / 2] + i % 2] - origin - mean);
    return top > 0 ? length / sqrt(2 * top) : 0;
}

// M += α / (b·σ_R) · Σ (r₊ − r₋)·δ
static void tell(void *optimizer, const float *candidates, const double *fitness) {
    (void)candidates;
    const ars *self = optimizer;
    const int top = choose_directions(self, fitness);
    const double deviation = deviation_of_returns(self, fitness, top);
    memset(self->step, 0, self->genes * sizeof *self->step);
    for (int place = 0; deviation > 0 && place < top; place++) {
        const size_t k = (size_t)self->order[place];
        const double lead = (fitness[2 * k] - fitness[2 * k + 1]) / deviation;
        const float factor = (float)(self->settings->lr / top * lead);
        for (size_t i = 0; i < self->genes; i++)
            self->step[i] += factor * self->directions[k * self->genes + i];
    }
    for (size_t i = 0; i < self->genes; i++)
        self->centre[i] += self->step[i];
}

static void recommend(void *optimizer, float *genes) {
    const ars *self = optimizer;
    memcpy(genes, self->centre, self->genes * sizeof *genes);
}

static void diagnose(const void *optimizer, double *values) {
    const ars *self = optimizer;
    values[0] = sqrt(su_sum_of_squares(self->step, self->genes) / (double)self->genes);
}

const su_algorithm su_ars = {
    .name = "ars",
    .summary = "Augmented random search: a linear policy steps along its best mirrored directions",
    .settings = settings_table,
    .settings_size = sizeof(ars_settings),
    .budget = {SU_EPISODES, 10000},
    .budget_factor = su_evolution_starts,
    .accepts = accepts,
    .optimizer = &(const su_optimizer_methods){.population = population,
                                               .create = create,
                                               .ask = ask,
                                               .tell = tell,
                                               .recommend = recommend,
                                               .diagnostics = {"step_size"},
                                               .diagnose = diagnose,
                                               .has_centre = true},
};
