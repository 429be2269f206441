#include "algos/learn/replay.h"

#include "core/numeric.h"

su_replay *su_replay_create(su_arena *arena, int64_t capacity, int envs, int record_size) {
    su_replay replay = {
        .envs = envs, .record_size = record_size, .rows = SU_DIVIDE_UP(capacity, envs)};
    const size_t cells = (size_t)(replay.rows * envs);
    replay.written = SU_STATE(arena, int64_t, 1);
    replay.outcomes = SU_STATE(arena, su_outcome, cells);
    replay.records = SU_STATE(arena, float, cells *(size_t)record_size);
    return arena->failed ? NULL : su_arena_copy(arena, &replay, sizeof replay);
}

static int64_t newest_cell(const su_replay *replay, int env) {
    return *replay->written % replay->rows * replay->envs + env;
}

static float *record_in(const su_replay *replay, int64_t cell) {
    return replay->records + cell * replay->record_size;
}

su_outcome *su_replay_outcome(const su_replay *replay, int env) {
    return &replay->outcomes[newest_cell(replay, env)];
}

float *su_replay_record(const su_replay *replay, int env) {
    return record_in(replay, newest_cell(replay, env));
}

su_transition su_replay_draw(const su_replay *replay, su_random *random, int steps, float gamma) {
    const int64_t written = *replay->written, cells = replay->rows * replay->envs;
    const uint32_t held = (uint32_t)(SU_MIN(written, replay->rows) * replay->envs);
    const uint32_t age = su_random_below(random, held); // in cells, from the newest
    steps = SU_MIN(steps, (int)(age / (uint32_t)replay->envs) + 1);

    int64_t cell = (written * replay->envs - 1 - age) % cells;
    su_transition drawn = {.first = record_in(replay, cell), .discount = 1};
    for (;; cell += cell + replay->envs < cells ? replay->envs : replay->envs - cells) {
        const su_outcome *outcome = &replay->outcomes[cell];
        drawn.reward += drawn.discount * outcome->reward;
        drawn.discount *= outcome->terminated ? 0 : gamma;
        if (outcome->ended || --steps == 0)
            break;
    }
    drawn.last = record_in(replay, cell);
    return drawn;
}
