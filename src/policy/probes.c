#include "policy/probes.h"

#include <math.h>

#include "core/random.h"

// Rounding acts like a small change to each parameter. Changes over a hundred times as large as
// float32's show how much this network amplifies them.
static const float JITTER = 1e-5F;
enum { JITTERED_COPIES = 4 };

// A power of two, so that scaling by it is exact.
static const float OUTPUT_RANGE = 0x1p40F;

// The same network, with a head that hands its outputs on: shrunk, not clipped, and stretched back.
static su_policy *without_head(su_arena *arena, const su_policy *policy) {
    const su_shape *shape = &policy->shape;
    su_policy *bare = su_policy_create_in(arena, shape, SU_HEAD_CLIP, su_shape_outputs(shape));
    if (!bare)
        return NULL;
    bare->obs_shift = policy->obs_shift;
    bare->obs_scale = policy->obs_scale;
    const size_t last_layer = su_shape_layer(shape, shape->depth - 1).weights;
    for (size_t i = 0, count = su_shape_parameters(shape); i < count; i++)
        bare->parameters[i] = policy->parameters[i] / (i < last_layer ? 1 : OUTPUT_RANGE);
    for (int i = 0; i < bare->control_size; i++) {
        bare->control_low[i] = -OUTPUT_RANGE;
        bare->control_high[i] = OUTPUT_RANGE;
    }
    return bare;
}

// Observations that the policy scales into [−1, 1].
static void draw_observations(float *observations, const su_policy *policy, su_random *random) {
    const int inputs = policy->shape.width[0];
    for (int i = 0; i < SU_PROBES * inputs; i++) {
        const float scaled = (float)su_random_between(random, -1, 1);
        const float raw = policy->obs_shift[i % inputs] + scaled / policy->obs_scale[i % inputs];
        observations[i] = isfinite(raw) ? raw : scaled;
    }
}

static void act_on_all(float *controls, const su_policy *policy, const float *observations) {
    double control[SU_MAX_WIDTH];
    for (int probe = 0; probe < SU_PROBES; probe++) {
        su_policy_act(policy, control, observations + probe * policy->shape.width[0]);
        for (int i = 0; i < policy->control_size; i++)
            *controls++ = (float)control[i];
    }
}

bool su_probe_policy(su_probes *probes, su_arena *arena, const su_policy *policy) {
    const size_t parameters = su_shape_parameters(&policy->shape);
    const size_t inputs = SU_PROBES * (size_t)policy->shape.width[0];
    const size_t outputs = SU_PROBES * (size_t)su_shape_outputs(&policy->shape);
    const size_t controls = SU_PROBES * (size_t)policy->control_size;
    *probes = (su_probes){
        .observations = SU_SCRATCH(arena, float, inputs),
        .outputs = SU_SCRATCH(arena, float, outputs),
        .controls = SU_SCRATCH(arena, float, controls),
    };
    float *moved = SU_SCRATCH(arena, float, outputs);
    float *factors = SU_SCRATCH(arena, float, parameters);
    su_policy *bare = without_head(arena, policy);
    if (arena->failed)
        return false;
    su_random random = su_random_seed(0);
    draw_observations(probes->observations, policy, &random);
    su_policy unrounded = *policy;
    unrounded.levels = NULL;
    act_on_all(probes->controls, &unrounded, probes->observations);
    act_on_all(probes->outputs, bare, probes->observations);
    for (int copy = 0; copy < JITTERED_COPIES; copy++) {
        su_random_fill_uniform(&random, factors, parameters, 1 - JITTER, 1 + JITTER);
        for (size_t i = 0; i < parameters; i++)
            bare->parameters[i] *= factors[i];
        act_on_all(moved, bare, probes->observations);
        for (size_t i = 0; i < outputs; i++) {
            const float change = fabsf(moved[i] - probes->outputs[i]);
            probes->tolerance = fmaxf(probes->tolerance, change + JITTER * fabsf(moved[i]));
        }
    }
    return true;
}
