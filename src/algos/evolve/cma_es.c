// The covariance matrix adaptation evolution strategy with negative weights, in the terms of
// Hansen's tutorial (arXiv:1604.00772): a candidate is m + σ·y, where y = B·D·z for normal z, and
// the covariance is C = B·D²·Bᵀ. The diagonal form has B = I, and its own faster learning rates.
// It departs from the tutorial in that candidates that tie share their weights, B and D are
// refreshed more lazily, σ and D are held within limits in place of stopping, σ grows at most
// e-fold a generation, and two rates are pycma's: see choose_rates.
#include <cblas.h>
#include <string.h>

#include "algos/evolve/ranking.h"
#include "algos/evolve/settings.h"
#include "core/numeric.h"
#include "nn/blas.h"
#include "nn/descent.h"
#include "nn/lapack.h"

// A full covariance costs genes² a candidate, which past the first of these rivals its episodes.
// Past the second, one decomposition holds up a stop for seconds.
enum { MOST_GENES_AUTO_FULL = 256, MOST_GENES_FULL = 2000 };

// B and D are refreshed once this share of C has been replaced.
static const double STALE_SHARE = 0.1;

// The longest axis in D is 1, so these keep every step within float32's normal range.
static const double SHORTEST_AXIS = 1e-7, LEAST_SIGMA = 1e-20, MOST_SIGMA = 1e20;

typedef enum { AUTO, FULL, DIAGONAL } covariance_form;
static const char *const form_names[] = {"auto", "full", "diagonal", NULL};

typedef struct {
    su_evolution_settings evolution;
    int population;
    double sigma;
    covariance_form covariance;
} cma_settings;

static const su_setting settings_table[] = {
    SU_EVOLUTION_SETTINGS("[8]", "4"),
    SU_COUNT(cma_settings, population, "0", 0, 1e6,
             "Candidates in each generation (lambda); 0 for the usual 4 + 3 ln(genes)",
             .search = "[0, 8, 32, 64]", .known_as = SU_POPULATION_ALIASES),
    SU_REAL(cma_settings, sigma, "1", 1e-12, 1e12, "Standard deviation of the first generation",
            .search = "{log: [0.1, 5]}", .known_as = "sigma0 sigma_init"),
    SU_CHOICE(cma_settings, covariance, "auto", form_names,
              "Form of the covariance; auto is full for up to 256 genes",
              .known_as = "CMA_diagonal"),
    {0},
};

typedef struct {
    double sigma_path, damping; // c_σ, d_σ
    double path, one, mu;       // c_c, c_1, c_μ
} learning_rates;

typedef struct {
    su_random random;
    double sigma;
    double path_warmth; // the variance that p_σ has reached since it began at 0, up to 1
    double staleness;   // the share of C that B and D have not seen
} cma_state;

// Below, n is the number of genes.
typedef struct {
    int genes, population;
    bool full;
    learning_rates rate;
    double *shift_by_place, *shape_by_place; // [population]: weights for m, and for C

    cma_state *state;
    double *mean, *sigma_path, *path, *axes; // [n]: m, p_σ, p_c, D
    float *normals;                          // [population][n]: z
    double *covariance;                      // [n][n], the upper triangle; full form only
    double *basis;                           // [n][n], an eigenvector a row; full form only
    double *steps;                           // [population][n]: y; full form only

    int *order;
    double *shift_weights, *shape_weights; // [population], by candidate
    double *shift, *white_shift, *spare;   // [n]: the weighted mean of y, and of B·z
    double *rows;                          // [population + 1][n]; full form only
    double *work;
    blasint *integer_work, work_size, integer_work_size;
} cma;

static int population(const void *settings, size_t genes) {
    const int chosen = ((const cma_settings *)settings)->population;
    return chosen ? chosen : 4 + (int)(3 * log((double)genes));
}

static bool is_full(const cma_settings *settings, size_t genes) {
    return settings->covariance == AUTO ? genes <= MOST_GENES_AUTO_FULL
                                        : settings->covariance == FULL;
}

static bool accepts(const su_plan *plan, su_error *error) {
    const size_t genes = plan->genes;
    const int count = population(plan->settings, genes);
    if (count < 2)
        return su_fail_setting(error, "population",
                               "one candidate cannot be ranked; use 2 or more");
    const bool full = is_full(plan->settings, genes);
    if (full && genes > MOST_GENES_FULL)
        return su_fail_setting(error, "covariance",
                               "full is for up to %d genes, and there are %zu; use diagonal",
                               MOST_GENES_FULL, genes);
    return (!full || su_check_floats("population", 2.0 * count * (double)genes, error)) &&
           su_evolution_accepts(plan, count, error);
}

// `mass` is the effective number of parents, μ_eff. As in pycma, c_σ divides by n + μ_eff + 3,
// where the tutorial has 5, and c_1 has the factor min(1, λ/6).
static learning_rates choose_rates(double n, double population, double mass, bool full) {
    learning_rates rate = {.sigma_path = (mass + 2) / (n + mass + 3)};
    rate.damping = 1 + rate.sigma_path + 2 * fmax(0, sqrt((mass - 1) / (n + 1)) - 1);
    const double evidence = 0.25 + mass + 1 / mass - 2;
    if (full) {
        rate.path = (4 + mass / n) / (n + 4 + 2 * mass / n);
        rate.one = 2 * fmin(1, population / 6) / ((n + 1.3) * (n + 1.3) + mass);
        rate.mu = 2 * evidence / ((n + 2) * (n + 2) + mass);
    } else {
        rate.path = (1 + (1 + mass) / n) / (sqrt(n) + (1 + 2 * mass) / n);
        rate.one = 1 / (n + 2 * sqrt(n) + mass / n);
        rate.mu = evidence / (n + 4 * sqrt(n) + mass / 2);
    }
    rate.mu = fmin(rate.mu, 1 - rate.one);
    return rate;
}

// The better half has positive weights that sum to 1. The worse half shapes C alone.
static void choose_weights_and_rates(cma *self) {
    double sum[2] = {0}, squares[2] = {0}; // of the positive weights, and of the negative
    for (int place = 0; place < self->population; place++) {
        const double weight = log((self->population + 1) / (2.0 * (place + 1)));
        self->shape_by_place[place] = weight;
        sum[weight < 0] += fabs(weight);
        squares[weight < 0] += weight * weight;
    }
    const double mass = sum[0] * sum[0] / squares[0], negative_mass = sum[1] * sum[1] / squares[1];
    const learning_rates rate = self->rate =
        choose_rates(self->genes, self->population, mass, self->full);
    double negative_sum = fmin(1 + rate.one / rate.mu, 1 + 2 * negative_mass / (mass + 2));
    if (self->full) // C must stay positive definite
        negative_sum = fmin(negative_sum, (1 - rate.one - rate.mu) / (self->genes * rate.mu));
    for (int place = 0; place < self->population; place++) {
        double *weight = &self->shape_by_place[place];
        *weight *= *weight < 0 ? negative_sum / sum[1] : 1 / sum[0];
        self->shift_by_place[place] = fmax(*weight, 0);
    }
}

static void allocate_matrices(cma *self, su_arena *arena) {
    const size_t n = (size_t)self->genes, cells = n * n;
    const size_t generation = (size_t)self->population * n;
    self->covariance = SU_STATE(arena, double, cells);
    self->basis = SU_STATE(arena, double, cells);
    self->steps = SU_STATE(arena, double, generation);
    self->rows = SU_SCRATCH(arena, double, generation + n);
    self->work_size = (blasint)(1 + 6 * n + 2 * cells);
    self->integer_work_size = (blasint)(3 + 5 * n);
    self->work = SU_SCRATCH(arena, double, (size_t)self->work_size);
    self->integer_work = SU_SCRATCH(arena, blasint, (size_t)self->integer_work_size);
}

static void *create(su_arena *arena, const void *settings, size_t n, su_random random) {
    cma self = {
        .genes = (int)n, .population = population(settings, n), .full = is_full(settings, n)};
    const size_t count = (size_t)self.population, floats = count * n;
    self.state = SU_STATE(arena, cma_state, 1);
    self.mean = SU_STATE(arena, double, n);
    self.sigma_path = SU_STATE(arena, double, n);
    self.path = SU_STATE(arena, double, n);
    self.axes = SU_STATE(arena, double, n);
    self.normals = SU_STATE(arena, float, floats);
    self.order = SU_SCRATCH(arena, int, 2 * count);
    self.shift_by_place = SU_SCRATCH(arena, double, count);
    self.shape_by_place = SU_SCRATCH(arena, double, count);
    self.shift_weights = SU_SCRATCH(arena, double, count);
    self.shape_weights = SU_SCRATCH(arena, double, count);
    self.shift = SU_SCRATCH(arena, double, n);
    self.white_shift = SU_SCRATCH(arena, double, n);
    self.spare = SU_SCRATCH(arena, double, n);
    if (self.full)
        allocate_matrices(&self, arena);
    if (arena->failed)
        return NULL;
    choose_weights_and_rates(&self);
    *self.state = (cma_state){.random = random, .sigma = ((const cma_settings *)settings)->sigma};
    for (size_t i = 0; i < n; i++) {
        self.axes[i] = 1;
        if (self.full)
            self.covariance[i * n + i] = self.basis[i * n + i] = 1;
    }
    return su_arena_copy(arena, &self, sizeof self);
}

static void ask(void *optimizer, float *candidates) {
    const cma *self = optimizer;
    const int n = self->genes;
    const size_t floats = (size_t)self->population * (size_t)n;
    const double sigma = self->state->sigma;
    su_random_fill_normal(&self->state->random, self->normals, floats);
    if (self->full) {
        for (size_t at = 0; at < floats; at += (size_t)n)
            for (int i = 0; i < n; i++)
                self->rows[at + i] = self->axes[i] * self->normals[at + i];
        su_blas_enter();
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, self->population, n, n, 1,
                    self->rows, n, self->basis, n, 0, self->steps, n);
        su_blas_leave();
    }
    for (size_t at = 0; at < floats; at += (size_t)n)
        for (int i = 0; i < n; i++) {
            const double step =
                self->full ? self->steps[at + i] : self->axes[i] * self->normals[at + i];
            candidates[at + i] = (float)(self->mean[i] + sigma * step);
        }
}

// Fills `shift` and `white_shift`. Returns μ_eff of these weights, which ties raise.
static double recombine(const cma *self) {
    const int n = self->genes;
    double *normal = self->full ? self->spare : self->white_shift, squares = 0;
    memset(normal, 0, (size_t)n * sizeof *normal);
    for (int place = 0; place < self->population; place++) {
        const double weight = self->shift_weights[self->order[place]];
        if (weight == 0)
            break;
        const float *z = self->normals + (size_t)self->order[place] * (size_t)n;
        for (int i = 0; i < n; i++)
            normal[i] += weight * z[i];
        squares += weight * weight;
    }
    double *stretched = self->full ? self->rows : self->shift;
    for (int i = 0; i < n; i++)
        stretched[i] = self->axes[i] * normal[i];
    if (self->full) {
        su_blas_enter();
        cblas_dgemv(CblasRowMajor, CblasTrans, n, n, 1, self->basis, n, normal, 1, 0,
                    self->white_shift, 1);
        cblas_dgemv(CblasRowMajor, CblasTrans, n, n, 1, self->basis, n, stretched, 1, 0,
                    self->shift, 1);
        su_blas_leave();
    }
    return 1 / squares;
}

// Moves m, both paths and σ. Returns the variance that p_c has been fed, which is 1 unless it
// was stalled.
static double follow_shift(const cma *self, double mass) {
    cma_state *state = self->state;
    const learning_rates *rate = &self->rate;
    const double n = self->genes, fresh = rate->sigma_path * (2 - rate->sigma_path);
    const double sigma_gain = sqrt(fresh * mass);
    double squares = 0;
    for (int i = 0; i < self->genes; i++) {
        self->mean[i] += state->sigma * self->shift[i];
        self->sigma_path[i] +=
            sigma_gain * self->white_shift[i] - rate->sigma_path * self->sigma_path[i];
        squares += self->sigma_path[i] * self->sigma_path[i];
    }
    // The path's length, against that of a random walk.
    const double length = sqrt(squares / n) / (1 - 1 / (4 * n) + 1 / (21 * n * n));
    state->sigma *= exp(fmin(1, rate->sigma_path / rate->damping * (length - 1)));

    // While σ is far too small, p_c would stretch C to do σ's work.
    state->path_warmth += fresh * (1 - state->path_warmth);
    const bool stalled = length / sqrt(state->path_warmth) >= 1.4 + 2 / (n + 1);
    const double path_fresh = rate->path * (2 - rate->path);
    const double gain = stalled ? 0 : sqrt(path_fresh * mass);
    for (int i = 0; i < self->genes; i++)
        self->path[i] += gain * self->shift[i] - rate->path * self->path[i];
    return stalled ? 1 - path_fresh : 1;
}

// A negative weight applies to a step of the usual length, or one long step could flatten C.
static double bounded_weight(const cma *self, int candidate) {
    const double weight = self->shape_weights[candidate];
    if (weight >= 0)
        return weight;
    const float *z = self->normals + (size_t)candidate * (size_t)self->genes;
    return weight * self->genes / (su_sum_of_squares(z, (size_t)self->genes) + 1e-30);
}

// Hands the scale of D over to σ, which changes no step, and returns it.
static double normalise_axes(const cma *self) {
    double longest = 0;
    for (int i = 0; i < self->genes; i++)
        longest = SU_MAX(longest, self->axes[i]);
    for (int i = 0; i < self->genes; i++) {
        self->axes[i] = SU_MAX(self->axes[i] / longest, SHORTEST_AXIS);
        self->path[i] /= longest;
    }
    self->state->sigma *= longest;
    return longest;
}

// The update is in the exponent, so no variance can turn negative.
static void adapt_diagonal(const cma *self, double decay) {
    const int n = self->genes;
    double *growth = self->spare;
    for (int i = 0; i < n; i++) {
        const double white_path = self->path[i] / self->axes[i];
        growth[i] = self->rate.one * white_path * white_path - decay;
    }
    for (int candidate = 0; candidate < self->population; candidate++) {
        const double weight = self->rate.mu * bounded_weight(self, candidate);
        const float *z = self->normals + (size_t)candidate * (size_t)n;
        for (int i = 0; i < n; i++)
            growth[i] += weight * (z[i] * z[i]);
    }
    for (int i = 0; i < n; i++)
        self->axes[i] *= exp(SU_MIN(growth[i], 2) / 2);
    normalise_axes(self);
}

static void decompose(const cma *self) {
    const blasint n = self->genes;
    const size_t cells = (size_t)n * (size_t)n;
    blasint failure;
    memcpy(self->basis, self->covariance, cells * sizeof *self->basis);
    su_blas_enter();
    // Fortran sees the transpose: our upper triangle is its lower, and its columns our rows.
    dsyevd_("V", "L", &n, self->basis, &n, self->axes, self->work, &self->work_size,
            self->integer_work, &self->integer_work_size, &failure, 1, 1);
    su_blas_leave();
    if (failure || !(self->axes[n - 1] > 0)) { // start again from a sphere
        memset(self->basis, 0, cells * sizeof *self->basis);
        for (int i = 0; i < n; i++)
            self->basis[i * n + i] = self->axes[i] = 1;
        memcpy(self->covariance, self->basis, cells * sizeof *self->basis);
    }
    // The eigenvalues ascend. Adding to C's diagonal raises them all, and keeps B.
    const double lift = fmax(0, SHORTEST_AXIS * SHORTEST_AXIS * self->axes[n - 1] - self->axes[0]);
    for (int i = 0; i < n; i++) {
        self->covariance[i * n + i] += lift;
        self->axes[i] = sqrt(self->axes[i] + lift);
    }
    const double scale = normalise_axes(self), shrink = 1 / (scale * scale);
    for (size_t i = 0; i < cells; i++)
        self->covariance[i] *= shrink;
}

// Each term of the update is a row times itself. p_c and the fitter steps add; the rest subtract.
static void adapt_full(const cma *self, double decay) {
    const int n = self->genes;
    int adding = 1;
    for (int i = 0; i < n; i++)
        self->rows[i] = sqrt(self->rate.one) * self->path[i];
    for (int place = 0; place < self->population; place++) {
        const double weight = self->rate.mu * bounded_weight(self, self->order[place]);
        const double root = sqrt(fabs(weight));
        const double *step = self->steps + (size_t)self->order[place] * (size_t)n;
        double *row = self->rows + (size_t)(place + 1) * (size_t)n;
        for (int i = 0; i < n; i++)
            row[i] = root * step[i];
        adding += weight > 0;
    }
    su_blas_enter();
    cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, n, adding, 1, self->rows, n, 1 - decay,
                self->covariance, n);
    cblas_dsyrk(CblasRowMajor, CblasUpper, CblasTrans, n, self->population + 1 - adding, -1,
                self->rows + (size_t)adding * (size_t)n, n, 1, self->covariance, n);
    su_blas_leave();

    self->state->staleness += self->rate.one + self->rate.mu;
    if (self->state->staleness >= STALE_SHARE) {
        decompose(self);
        self->state->staleness = 0;
    }
}

static void tell(void *optimizer, const float *candidates, const double *fitness) {
    (void)candidates;
    const cma *self = optimizer;
    const int count = self->population;
    su_rank(self->order, fitness, count);
    if (!su_is_fitter(fitness[self->order[0]], fitness[self->order[count - 1]]))
        return; // all tie, so there is nothing to learn
    su_weigh_ranks(self->shift_weights, self->shift_by_place, self->order, fitness, count);
    su_weigh_ranks(self->shape_weights, self->shape_by_place, self->order, fitness, count);

    // C gives up the share that the update, on average, puts back.
    double decay = self->rate.one * follow_shift(self, recombine(self));
    for (int i = 0; i < count; i++)
        decay += self->rate.mu * self->shape_weights[i];
    (self->full ? adapt_full : adapt_diagonal)(self, decay);
    self->state->sigma = SU_CLAMP(self->state->sigma, LEAST_SIGMA, MOST_SIGMA);
}

static void recommend(void *optimizer, float *genes) {
    const cma *self = optimizer;
    for (int i = 0; i < self->genes; i++)
        genes[i] = (float)self->mean[i];
}

// The longest axis is 1.
static void diagnose(const void *optimizer, double *values) {
    const cma *self = optimizer;
    double shortest = 1;
    for (int i = 0; i < self->genes; i++)
        shortest = SU_MIN(shortest, self->axes[i]);
    values[0] = self->state->sigma;
    values[1] = 1 / shortest;
}

const su_algorithm su_cma_es = {
    .name = "cma-es",
    .summary = "Covariance matrix adaptation, full or diagonal",
    .revision = 1,
    .settings = settings_table,
    .settings_size = sizeof(cma_settings),
    .budget = {SU_EPISODES, 5000},
    .budget_factor = su_evolution_starts,
    .accepts = accepts,
    .optimizer = &(const su_optimizer_methods){.population = population,
                                               .create = create,
                                               .ask = ask,
                                               .tell = tell,
                                               .recommend = recommend,
                                               .diagnostics = {"step_size", "axis_ratio"},
                                               .diagnose = diagnose,
                                               .has_centre = true},
};
