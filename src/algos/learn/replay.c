#include "algos/learn/replay.h"

#include "core/numeric.h"

su_replay *su_replay_create(su_arena *arena, int64_t capacity, int envs, int observation_size) {
    su_replay replay = {
        .envs = envs, .observation_size = observation_size, .rows = SU_DIVIDE_UP(capacity, envs)};
    const size_t cells = (size_t)(replay.rows * envs);
    replay.written = SU_STATE(arena, int64_t, 1);
    replay.outcomes = SU_STATE(arena, su_outcome, cells);
    replay.observations = SU_STATE(arena, float, cells * 2 * (size_t)observation_size);
    return arena->failed ? NULL : su_arena_copy(arena, &replay, sizeof replay);
}

static int64_t newest_cell(const su_replay *replay, int env) {
    return *replay->written % replay->rows * replay->envs + env;
}

static float *observations_in(const su_replay *replay, int64_t cell) {
    return replay->observations + cell * 2 * replay->observation_size;
}

su_outcome *su_replay_outcome(const su_replay *replay, int env) {
    return &replay->outcomes[newest_cell(replay, env)];
}

float *su_replay_observations(const su_replay *replay, int env) {
    return observations_in(replay, newest_cell(replay, env));
}

su_transition su_replay_draw(const su_replay *replay, su_random *random, int steps, float gamma) {
    const int64_t written = *replay->written, cells = replay->rows * replay->envs;
    const uint32_t held = (uint32_t)(SU_MIN(written, replay->rows) * replay->envs);
    const uint32_t age = su_random_below(random, held); // in cells, from the newest
    steps = SU_MIN(steps, (int)(age / (uint32_t)replay->envs) + 1);

    int64_t cell = (written * replay->envs - 1 - age) % cells;
    su_transition drawn = {.before = observations_in(replay, cell),
                           .action = replay->outcomes[cell].action,
                           .discount = 1};
    for (;; cell += cell + replay->envs < cells ? replay->envs : replay->envs - cells) {
        const su_outcome *outcome = &replay->outcomes[cell];
        drawn.reward += drawn.discount * outcome->reward;
        drawn.discount *= outcome->terminated ? 0 : gamma;
        if (outcome->ended || --steps == 0)
            break;
    }
    drawn.after = observations_in(replay, cell) + replay->observation_size;
    return drawn;
}
