// What a step does for every task: legal controls before the stepper, bookkeeping after it. And the
// stepper of the tasks that run in lanes.
#include "core/lanes.h"
#include "env/envs_parts.h"

enum { MAX_CONSTANTS = 32 };

static const su_physics *physics_of(const su_envs *envs) {
    return &envs->task->physics[BY_PRECISION(SU_FLOAT32, SU_FLOAT64)];
}

// A tie takes the lower level.
static lanes nearest_level(lanes control, real low, real high, int levels) {
    lanes nearest = splat(low);
    if (levels == 1)
        return nearest;
    const real spacing = (high - low) / (real)(levels - 1);
    for (int i = 1; i < levels; i++) {
        const real level = i == levels - 1 ? high : low + spacing * (real)i;
        nearest = choose(control > level - spacing / 2, splat(level), nearest);
    }
    return nearest;
}

static void make_controls_legal(su_envs *envs, int vectors) {
    const su_task_type *type = envs->task->type;
    lane_row *control = envs->control;
    for (int i = 0; i < type->control_size; i++) {
        const real low = type->control_low[i], high = type->control_high[i];
        const int levels = su_task_levels(type, i);
        for (int v = 0; v < vectors; v++)
            control[i][v] = levels ? nearest_level(control[i][v], low, high, levels)
                                   : lanes_clamp(control[i][v], low, high);
    }
}

// Takes the lanes in which some row is not finite out of `sound`.
SU_INLINE void inspect(uint64_t *sound, su_envs *envs, const void *rows, int count,
                       su_fault fault) {
    uint64_t spoiled = 0;
    for (int v = 0; v < vectors_for(envs->count); v++) {
        lane_bits taint = {0};
        for (int row = 0; row < count; row++)
            taint |= (lane_bits)(((const lanes *)rows)[row * ROW_VECTORS + v] * 0);
        spoiled |= mask_bits((lanes)taint != 0) << v * WIDTH;
    }
    if (spoiled & *sound && envs->health->fault == SU_SOUND && !su_envs_failed(envs))
        envs->health->fault = fault;
    *sound &= ~spoiled;
}

// A value that is not finite ends its episode with a reward of NaN, and is never stepped on.
static void step_foreign(su_envs *envs, uint64_t lane_set) {
    const su_task_type *type = envs->task->type;
    uint64_t sound = su_envs_failed(envs) ? 0 : lane_set;
    inspect(&sound, envs, envs->observation, type->observation_size, SU_BAD_STATE);
    inspect(&sound, envs, envs->control, type->control_size, SU_BAD_CONTROL);
    if (envs->playback)
        su_playback_note_step(envs, sound);
    if (sound)
        envs->stepper->step(envs, sound);
    inspect(&sound, envs, envs->observation, type->observation_size, SU_BAD_STATE);
    inspect(&sound, envs, envs->reward, 1, SU_BAD_REWARD);
    uint64_t spoiled = su_envs_failed(envs) ? lane_set : lane_set & ~sound;
    envs->terminated |= spoiled;
    while (spoiled)
        ((real *)envs->reward)[su_pop_lane(&spoiled)] = NAN;
}

static void step(su_envs *envs, uint64_t lane_set) {
    const int vectors = vectors_for(envs->count);
    make_controls_legal(envs, vectors);
    envs->terminated = envs->truncated = 0;
    if (envs->state) // in lanes, where leaving some out would save nothing
        physics_of(envs)->step(envs);
    else if (envs->plant == envs)
        step_foreign(envs, lane_set);
    else
        envs->stepper->step(envs, lane_set);

    const real max_steps = (real)((const su_episode_settings *)envs->task->settings)->max_steps;
    const lanes *reward = envs->reward;
    lanes *reward_sum = envs->reward_sum, *steps = envs->steps;
    uint64_t out_of_time = envs->truncated;
    for (int v = 0; v < vectors; v++) {
        reward_sum[v] += reward[v];
        steps[v] += 1;
        out_of_time |= mask_bits(steps[v] >= max_steps) << v * WIDTH;
    }
    envs->terminated &= lane_set;
    envs->truncated = out_of_time & lane_set & ~envs->terminated;
}

const struct su_envs_kernels SU_VARIANT(su_envs_kernels) = {step, WIDTH};

// A lane's first constant. The others follow it, WIDTH apart.
static real *constants_at(const su_envs *envs, int lane) {
    return (real *)envs->constants + lane / WIDTH * physics_of(envs)->constant_count * WIDTH +
           lane % WIDTH;
}

static void put_spaced(real *to, int stride, const double *values, int count) {
    for (int i = 0; i < count; i++)
        to[i * stride] = (real)values[i];
}

static void create_lanes(su_envs *envs, su_arena *arena) {
    const su_physics *physics = physics_of(envs);
    envs->state = su_envs_rows(arena, envs, envs->task->type->state_size);
    envs->constants = su_envs_rows(arena, envs, physics->constant_count);
    double constants[MAX_CONSTANTS];
    physics->derive(constants, envs->task->settings);
    for (int lane = 0; lane < SU_LANES && !arena->failed; lane++)
        put_spaced(constants_at(envs, lane), WIDTH, constants, physics->constant_count);
}

static void reset_lanes(su_envs *envs, uint64_t lane_set) {
    const su_physics *physics = physics_of(envs);
    for (uint64_t left = lane_set; left;) {
        const int lane = su_pop_lane(&left);
        const void *settings = su_envs_settings(envs, lane);
        double state[SU_MAX_STATE] = {0}, constants[MAX_CONSTANTS];
        physics->reset(state, settings, envs->phase, &envs->random[lane]);
        put_spaced((real *)envs->state + lane, SU_LANES, state, envs->task->type->state_size);
        if (envs->lane_settings) {
            physics->derive(constants, settings);
            put_spaced(constants_at(envs, lane), WIDTH, constants, physics->constant_count);
        }
    }
    while (lane_set) {
        const int vector = __builtin_ctzll(lane_set) / WIDTH;
        physics->observe(envs, vector);
        lane_set &= ~su_first_lanes((vector + 1) * WIDTH);
    }
}

static void move_lane(su_envs *envs, int to, int from) {
    su_envs_move_rows(envs, envs->state, envs->task->type->state_size, to, from);
    for (int i = 0; envs->lane_settings && i < physics_of(envs)->constant_count; i++)
        constants_at(envs, to)[i * WIDTH] = constants_at(envs, from)[i * WIDTH];
}

// The block takes their steps itself.
const su_stepper SU_VARIANT(su_lane_stepper) = {
    .create = create_lanes, .reset = reset_lanes, .move = move_lane};
