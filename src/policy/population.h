// The forward pass of a block of policies, one a lane. They have one shape, scaling and head, and
// either their own parameters or all the same; a lane's controls have the same bits both ways.
#pragma once

#include "core/isa.h"
#include "policy/policy.h"

typedef struct su_population {
    const su_policy *policy; // its parameters serve every lane, unless the lanes have their own
    const struct su_population_kernels *kernels;
    int capacity;     // lanes
    size_t size;      // parameters a lane
    void *parameters; // [capacity / vector width][size] vectors, or NULL
    void *activations[2];
} su_population;

// `own_parameters` may lower the capacity, to keep the lanes' parameters in cache.
su_population *su_population_create(su_arena *arena, const su_policy *policy,
                                    su_precision precision, bool own_parameters);

struct su_population_kernels {
    void (*load)(su_population *population, int lane, const float *parameters);
    void (*move)(su_population *population, int to, int from);
    // From rows of observations to rows of controls, each SU_LANES wide in the population's
    // precision, for the first `count` lanes.
    void (*act)(su_population *population, void *control, const void *observation, int count);
    void (*act_once)(const su_policy *policy, double *control, const float *observation);
    int width; // lanes in a vector
};

SU_DECLARE_VARIANTS(struct su_population_kernels, su_population_kernels, f32);
SU_DECLARE_VARIANTS(struct su_population_kernels, su_population_kernels, f64);
