#include "swingup/task.h"

#include <string.h>

#include "api/handle.h"
#include "api/rows.h"
#include "core/numeric.h"
#include "env/envs.h"

enum { MAX_ENVIRONMENTS = 1 << 24 };

typedef struct {
    su_envs *envs;
    size_t first;     // the index of its first environment
    uint64_t waiting; // lanes whose reset is deferred
} block;

struct su_simulator {
    su_arena arena;
    const su_rows *rows;
    block *blocks;
    size_t count, block_count;
    bool defers_resets;
    float *observations, *final_observations;
    double *rewards, *scores;
    bool *terminated, *truncated;
    su_timestep timestep; // the same arrays, read-only
};

su_task_info su_task_describe(const su_task *task) {
    const su_task_type *type = task->type;
    return (su_task_info){.name = type->name,
                          .observation_size = type->observation_size,
                          .control_size = type->control_size,
                          .control_low = type->control_low,
                          .control_high = type->control_high,
                          .control_levels = type->control_levels,
                          .max_steps = su_task_max_steps(task),
                          .observation_names = type->observation_names,
                          .control_names = type->control_names,
                          .each_levels = type->each_levels};
}

static void show_observations(su_simulator *simulator, block b) {
    const int size = b.envs->task->type->observation_size;
    simulator->rows->to_floats(simulator->observations + b.first * (size_t)size,
                               b.envs->observation, SU_LANES, size, b.envs->count);
}

static void begin_episodes(su_simulator *simulator, uint64_t seed) {
    // Under a name of their own, so that they never meet a study's held-out starts.
    const su_random root = su_random_seed(seed);
    const su_random starts = su_random_split_by_name(&root, "simulator");
    for (size_t i = 0; i < simulator->block_count; i++) {
        const block b = simulator->blocks[i];
        for (int lane = 0; lane < b.envs->count; lane++)
            b.envs->random[lane] = su_random_split(&starts, b.first + (size_t)lane);
        su_envs_reset(b.envs, su_first_lanes(b.envs->count));
        show_observations(simulator, b);
    }
}

su_simulator *su_simulator_create(const su_task *task, size_t count, su_precision precision,
                                  uint64_t seed, su_error *error) {
    if (count < 1 || count > MAX_ENVIRONMENTS) {
        su_fail(error, SU_INVALID, "a simulator holds 1 to %d environments, not %zu",
                MAX_ENVIRONMENTS, count);
        return NULL;
    }
    su_simulator draft = {.rows = SU_PICK_FOR(su_rows, precision),
                          .count = count,
                          .block_count = SU_DIVIDE_UP(count, SU_LANES)};
    su_arena *arena = &draft.arena;
    const size_t values = count * (size_t)task->type->observation_size;
    draft.timestep = (su_timestep){
        .observations = draft.observations = SU_SCRATCH(arena, float, values),
        .rewards = draft.rewards = SU_SCRATCH(arena, double, count),
        .terminated = draft.terminated = SU_SCRATCH(arena, bool, count),
        .truncated = draft.truncated = SU_SCRATCH(arena, bool, count),
        .final_observations = draft.final_observations = SU_SCRATCH(arena, float, values),
        .scores = draft.scores = SU_SCRATCH(arena, double, count),
    };
    draft.blocks = SU_SCRATCH(arena, block, draft.block_count);
    for (size_t first = 0; first < count && !arena->failed; first += SU_LANES) {
        const int lanes = (int)SU_MIN(count - first, SU_LANES);
        draft.blocks[first / SU_LANES] =
            (block){su_envs_create(arena, task, precision, SU_TRAINING, lanes), first, 0};
    }
    su_simulator *simulator = su_handle_adopt(arena, sizeof draft, error);
    if (!simulator)
        return NULL;
    begin_episodes(simulator, seed);
    if (su_simulator_check(simulator, error))
        return simulator;
    su_simulator_destroy(simulator);
    return NULL;
}

void su_simulator_defer_resets(su_simulator *simulator) {
    simulator->defers_resets = true;
}

bool su_simulator_check(const su_simulator *simulator, su_error *error) {
    return su_arena_check(&simulator->arena, error);
}

void su_simulator_destroy(su_simulator *simulator) {
    if (simulator)
        su_arena_free(&simulator->arena);
}

const su_timestep *su_simulator_timestep(const su_simulator *simulator) {
    return &simulator->timestep;
}

static void end_episodes(su_simulator *simulator, block b, uint64_t ended) {
    su_envs *envs = b.envs;
    const int size = envs->task->type->observation_size;
    for (uint64_t left = ended; left;) {
        const int lane = su_pop_lane(&left);
        const size_t index = b.first + (size_t)lane;
        simulator->terminated[index] = envs->terminated >> lane & 1;
        simulator->truncated[index] = envs->truncated >> lane & 1;
        simulator->scores[index] = su_envs_score(envs, lane);
        for (int i = 0; i < size; i++)
            simulator->final_observations[index * (size_t)size + (size_t)i] =
                (float)su_envs_get(envs, envs->observation, i, lane);
    }
}

void su_simulator_step(su_simulator *simulator, const double *controls) {
    memset(simulator->terminated, 0, simulator->count * sizeof(bool));
    memset(simulator->truncated, 0, simulator->count * sizeof(bool));
    for (size_t i = 0; i < simulator->block_count; i++) {
        const block b = simulator->blocks[i];
        su_envs *envs = b.envs;
        const int size = envs->task->type->control_size;
        simulator->rows->from_doubles(envs->control, SU_LANES, controls + b.first * (size_t)size,
                                      size, envs->count);
        su_envs_step_some(envs, su_first_lanes(envs->count) & ~b.waiting);
        simulator->rows->to_doubles(simulator->rewards + b.first, envs->reward, SU_LANES, 1,
                                    envs->count);
        for (uint64_t left = b.waiting; left;)
            simulator->rewards[b.first + (size_t)su_pop_lane(&left)] = 0;
        const uint64_t ended = envs->terminated | envs->truncated;
        if (ended | b.waiting) {
            end_episodes(simulator, b, ended);
            su_envs_reset(envs, simulator->defers_resets ? b.waiting : ended);
            simulator->blocks[i].waiting = simulator->defers_resets ? ended : 0;
        }
        show_observations(simulator, b);
    }
}
