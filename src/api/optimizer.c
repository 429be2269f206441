#include "swingup/optimizer.h"

#include <stdio.h>
#include <string.h>

#include "algos/evolve/ranking.h"
#include "algos/evolve/settings.h"
#include "api/handle.h"

struct su_optimizer {
    su_arena arena;
    const su_optimizer_methods *methods;
    void *search;
    size_t genes, population;
    float *offsets, *candidates; // [population][genes]: as the search sees them, and plus `origin`
    float *origin, *best;        // [genes]
    bool told;
    double best_fitness;
};

static bool apply_setting(void *values, const su_setting *table, const char *assignment,
                          su_error *error) {
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return su_fail(error, SU_INVALID, "expected name=value, got '%.64s'", assignment);
    su_word name;
    snprintf(name.text, sizeof name.text, "%.*s", (int)(equals - assignment), assignment);
    const su_setting *setting = su_setting_find(table, name.text, error);
    if (setting && setting->offset < sizeof(su_evolution_settings))
        return su_fail(error, SU_INVALID, "%s: this applies only to training on a task", name.text);
    return setting && su_settings_set(values, table, name.text, equals + 1, error);
}

static void add_origin(const su_optimizer *optimizer, float *sums, const float *offsets,
                       size_t rows) {
    for (size_t at = 0; at < rows * optimizer->genes; at += optimizer->genes)
        for (size_t i = 0; i < optimizer->genes; i++)
            sums[at + i] = optimizer->origin[i] + offsets[at + i];
}

static void begin_generation(su_optimizer *optimizer) {
    optimizer->methods->ask(optimizer->search, optimizer->offsets);
    add_origin(optimizer, optimizer->candidates, optimizer->offsets, optimizer->population);
}

// Fills the draft, up to the first generation.
static bool prepare(su_optimizer *draft, const su_algorithm *algorithm, const char *const *settings,
                    size_t setting_count, uint64_t seed, su_error *error) {
    const size_t genes = draft->genes;
    if (!algorithm->optimizer)
        return su_fail(error, SU_INVALID, "%s learns from a task's steps, and has no ask and tell",
                       algorithm->name);
    if (genes < 1 || genes > SU_MAX_PARAMETERS)
        return su_fail(error, SU_INVALID, "a candidate has 1 to %d genes, not %zu",
                       SU_MAX_PARAMETERS, genes);
    su_arena *arena = &draft->arena;
    void *values = su_settings_create(arena, algorithm->settings, algorithm->settings_size);
    if (!values)
        return su_fail_memory(error);
    for (size_t i = 0; i < setting_count; i++)
        if (!apply_setting(values, algorithm->settings, settings[i], error))
            return false;
    if (!algorithm->accepts(&(su_plan){.settings = values, .genes = genes}, error))
        return false;
    draft->methods = algorithm->optimizer;
    draft->population = (size_t)draft->methods->population(values, genes);
    const size_t floats = draft->population * genes;
    draft->candidates = SU_SCRATCH(arena, float, floats);
    draft->offsets = SU_SCRATCH(arena, float, floats);
    draft->origin = SU_SCRATCH(arena, float, genes);
    draft->best = SU_SCRATCH(arena, float, genes);
    draft->search = draft->methods->create(arena, values, genes, su_random_seed(seed));
    if (arena->failed)
        return su_fail_memory(error);
    begin_generation(draft);
    return true;
}

su_optimizer *su_optimizer_create(const char *algorithm, size_t genes, const char *const *settings,
                                  size_t setting_count, uint64_t seed, su_error *error) {
    su_optimizer draft = {.genes = genes, .best_fitness = NAN};
    const locale_t host = su_use_c_locale();
    const su_algorithm *found = su_algorithm_find(algorithm, error);
    const bool prepared = found && prepare(&draft, found, settings, setting_count, seed, error);
    uselocale(host);
    if (prepared)
        return su_handle_adopt(&draft.arena, sizeof draft, error);
    su_arena_free(&draft.arena);
    return NULL;
}

void su_optimizer_destroy(su_optimizer *optimizer) {
    if (optimizer)
        su_arena_free(&optimizer->arena);
}

bool su_optimizer_start_at(su_optimizer *optimizer, const float *genes, su_error *error) {
    if (optimizer->told)
        return su_fail(error, SU_INVALID,
                       "the search has begun; set its start before the first tell");
    if (!su_all_finite(genes, optimizer->genes))
        return su_fail(error, SU_INVALID, "a search must start at finite numbers");
    memcpy(optimizer->origin, genes, optimizer->genes * sizeof *genes);
    add_origin(optimizer, optimizer->candidates, optimizer->offsets, optimizer->population);
    return true;
}

size_t su_optimizer_population(const su_optimizer *optimizer) {
    return optimizer->population;
}

const float *su_optimizer_ask(const su_optimizer *optimizer) {
    return optimizer->candidates;
}

void su_optimizer_tell(su_optimizer *optimizer, const double *fitness) {
    const size_t genes = optimizer->genes;
    const size_t fittest = (size_t)su_fittest(fitness, (int)optimizer->population);
    if (su_is_fitter(fitness[fittest], optimizer->best_fitness)) {
        optimizer->best_fitness = fitness[fittest];
        memcpy(optimizer->best, optimizer->candidates + fittest * genes, genes * sizeof(float));
    }
    optimizer->methods->tell(optimizer->search, optimizer->offsets, fitness);
    optimizer->told = true;
    begin_generation(optimizer);
}

double su_optimizer_best(const su_optimizer *optimizer, float *genes) {
    memcpy(genes, optimizer->best, optimizer->genes * sizeof *genes);
    return optimizer->best_fitness;
}

void su_optimizer_recommend(su_optimizer *optimizer, float *genes) {
    memset(genes, 0, optimizer->genes * sizeof *genes);
    if (optimizer->told)
        optimizer->methods->recommend(optimizer->search, genes);
    add_origin(optimizer, genes, genes, 1);
}
