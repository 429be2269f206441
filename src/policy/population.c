#include "policy/population.h"

#include "core/numeric.h"

// The lanes' own parameters are read on every step, so they should stay in the first-level cache.
// Fewer vectors than FEWEST_VECTORS would leave the physics waiting on itself.
enum { CACHED_BYTES = 20 << 10, FEWEST_VECTORS = 4 };

su_population *su_population_create(su_arena *arena, const su_policy *policy,
                                    su_precision precision, bool own_parameters) {
    const size_t real_size = precision == SU_FLOAT32 ? sizeof(float) : sizeof(double);
    su_population population = {.policy = policy,
                                .kernels = SU_PICK_FOR(su_population_kernels, precision),
                                .capacity = SU_LANES,
                                .size = su_shape_parameters(&policy->shape)};
    if (own_parameters) {
        const int width = population.kernels->width;
        const int fitting = (int)(CACHED_BYTES / (population.size * real_size * (size_t)width));
        population.capacity = SU_MIN(SU_LANES, SU_MAX(fitting, FEWEST_VECTORS) * width);
        population.parameters =
            su_arena_scratch(arena, population.size * (size_t)population.capacity, real_size);
    }
    for (int i = 0; i < 2; i++)
        population.activations[i] =
            su_arena_scratch(arena, (size_t)su_shape_widest(&policy->shape) * SU_LANES, real_size);
    return arena->failed ? NULL : su_arena_copy(arena, &population, sizeof population);
}
