// Runs a plug-in, which steps one environment, over the lanes. Many lanes are transposed at once,
// so that the plug-in's calls follow each other directly and overlap in the CPU.
#include <string.h>

#include "core/lanes.h"
#include "core/numeric.h"
#include "env/envs.h"
#include "env/plugin_type.h"

// The lanes that are transposed at once. Their state takes up to 64 KiB of stack.
enum { BATCH = 32, BATCH_VECTORS = BATCH / WIDTH };

// From `count` rows to an array of `count` values for each lane.
SU_INLINE void unpack(double *restrict arrays, lane_row *rows, int count, int v) {
    for (int row = 0; row < count; row++) {
        const real *values = (const real *)&rows[row][v];
#pragma GCC unroll 16
        for (int i = 0; i < WIDTH; i++)
            arrays[i * count + row] = values[i];
    }
}

// One row of the way back.
SU_INLINE lanes pack(const double *arrays, int count, int row) {
    double column __attribute__((vector_size(WIDTH * sizeof(double)))) = {0};
#pragma GCC unroll 16
    for (int i = 0; i < WIDTH; i++)
        column[i] = arrays[i * count + row];
    return __builtin_convertvector(column, lanes);
}

// 0 in the lanes where all of the rows are finite, and NaN in the others.
SU_INLINE lanes taint(lane_row *rows, int count, int v) {
    lanes sum = splat(0);
    for (int row = 0; row < count; row++)
        sum += rows[row][v] * 0;
    return sum;
}

// Which of a vector's lanes are active and untainted.
SU_INLINE uint64_t sound_lanes(const su_envs *envs, lanes tainted, int v) {
    return mask_bits(tainted == 0) & su_first_lanes(envs->count) >> v * WIDTH;
}

// Reads the state as it is stored, so that an observation does not depend on whether a step or a
// neighbour's reset asked for it.
static void observe(su_envs *envs, int v) {
    const su_plugin *plugin = su_plugin_of(envs->task);
    const int size = plugin->observation_size;
    lane_row *state = envs->state, *observation = envs->observation;
    if (!plugin->observe) {
        for (int row = 0; row < size; row++)
            observation[row][v] = round_to_float32(state[row][v]);
        return;
    }
    const su_plugin_settings *settings = envs->task->settings;
    double states[WIDTH * SU_MAX_STATE], seen[WIDTH * SU_MAX_OBSERVATIONS];
    unpack(states, state, plugin->state_size, v);
    memset(seen, 0, (size_t)size * WIDTH * sizeof *seen);
    for (uint64_t left = sound_lanes(envs, taint(state, plugin->state_size, v), v); left;) {
        const int i = su_pop_lane(&left);
        plugin->observe(seen + i * size, states + i * plugin->state_size, settings->values);
    }
    for (int row = 0; row < size; row++)
        observation[row][v] = round_to_float32(pack(seen, size, row));
}

SU_INLINE lanes taint_of_state(const su_envs *envs, int v) {
    const su_task_type *type = envs->task->type;
    return taint(envs->state, type->state_size, v) +
           taint(envs->observation, type->observation_size, v);
}

// The lanes of a vector that may be stepped.
SU_INLINE uint64_t prepare(su_envs *envs, int v) {
    const su_task_type *type = envs->task->type;
    lane_row *control = envs->control;
    // Rounding can leave a discrete task's top level just above its bound.
    for (int i = 0; i < type->control_size; i++)
        control[i][v] = lanes_min(splat(type->control_high[i]), control[i][v]);
    return sound_lanes(envs, taint_of_state(envs, v) + taint(control, type->control_size, v), v);
}

// The reward of a lane that may not be stepped is NaN.
static void step_batch(su_envs *envs, int first, int vectors) {
    const su_plugin *plugin = su_plugin_of(envs->task);
    const int state_size = plugin->state_size, control_size = envs->task->type->control_size;
    lane_row *state = envs->state;
    double states[BATCH * SU_MAX_STATE], controls[BATCH * SU_MAX_CONTROLS], rewards[BATCH];
    uint64_t sound = 0, terminated = 0;
    for (int v = 0; v < vectors; v++) {
        sound |= prepare(envs, first + v) << v * WIDTH;
        unpack(states + v * WIDTH * state_size, state, state_size, first + v);
        unpack(controls + v * WIDTH * control_size, envs->control, control_size, first + v);
    }
    for (int i = 0; i < BATCH; i++)
        rewards[i] = NAN;

    su_plugin_env env = su_plugin_env_of(envs->task, envs->phase, NULL);
    while (sound) {
        const int i = su_pop_lane(&sound);
        env.stream = &envs->random[first * WIDTH + i];
        const su_plugin_outcome outcome =
            plugin->step(states + i * state_size, controls + i * control_size, &env);
        rewards[i] = outcome.reward;
        terminated |= (uint64_t)outcome.terminated << i;
    }

    envs->terminated |= terminated << first * WIDTH;
    for (int v = 0; v < vectors; v++) {
        ((lanes *)envs->reward)[first + v] = pack(rewards + v * WIDTH, 1, 0);
        for (int row = 0; row < state_size; row++)
            state[row][first + v] = pack(states + v * WIDTH * state_size, state_size, row);
    }
}

// Any value that is not finite ends its episode with a reward of NaN, and is never stepped on.
static void step(su_envs *envs) {
    const int vectors = vectors_for(envs->count);
    for (int first = 0; first < vectors; first += BATCH_VECTORS)
        step_batch(envs, first, SU_MIN(BATCH_VECTORS, vectors - first));
    lanes *reward = envs->reward;
    for (int v = 0; v < vectors; v++) {
        observe(envs, v);
        const lanes tainted = taint_of_state(envs, v) + reward[v] * 0;
        reward[v] += tainted;
        envs->terminated |= mask_bits(tainted != 0) << v * WIDTH;
    }
}

const su_physics SU_VARIANT(su_plugin_physics) = {step, observe};
