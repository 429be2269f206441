// What a step does for every task: legal controls before the physics, bookkeeping after it.
#include "core/lanes.h"
#include "env/envs.h"

// A tie takes the lower level.
static lanes nearest_level(lanes control, real low, real high, int levels) {
    const real spacing = (high - low) / (real)(levels - 1);
    lanes nearest = splat(low);
    for (int i = 1; i < levels; i++) {
        real level = low + spacing * (real)i;
        nearest = choose(control > level - spacing / 2, splat(level), nearest);
    }
    return nearest;
}

static void make_controls_legal(su_envs *envs, int vectors) {
    const su_task_type *type = envs->task->type;
    lane_row *control = envs->control;
    for (int i = 0; i < type->control_size; i++) {
        const real low = type->control_low[i], high = type->control_high[i];
        for (int v = 0; v < vectors; v++)
            control[i][v] = type->control_levels
                                ? nearest_level(control[i][v], low, high, type->control_levels)
                                : lanes_clamp(control[i][v], low, high);
    }
}

static void step(su_envs *envs) {
    const int vectors = vectors_for(envs->count);
    make_controls_legal(envs, vectors);
    envs->terminated = envs->truncated = 0;
    envs->task->physics[BY_PRECISION(SU_FLOAT32, SU_FLOAT64)].step(envs);

    const real max_steps = (real)((const su_episode_settings *)envs->task->settings)->max_steps;
    const lanes *reward = envs->reward;
    lanes *reward_sum = envs->reward_sum, *steps = envs->steps;
    uint64_t out_of_time = envs->truncated;
    for (int v = 0; v < vectors; v++) {
        reward_sum[v] += reward[v];
        steps[v] += 1;
        out_of_time |= mask_bits(steps[v] >= max_steps) << v * WIDTH;
    }
    envs->terminated &= su_first_lanes(envs->count);
    envs->truncated = out_of_time & su_first_lanes(envs->count) & ~envs->terminated;
}

const struct su_envs_kernels SU_VARIANT(su_envs_kernels) = {step, WIDTH};
