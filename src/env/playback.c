// A stepper that cannot save its episodes is brought back to a checkpoint by playing them again,
// each from the stream that began it and under the controls that it has had.
#include <string.h>

#include "core/checksum.h"
#include "core/numeric.h"
#include "env/envs_parts.h"

// Controls kept for each lane. An episode that outgrows them is begun anew.
enum { MAX_KEPT = 1 << 16 };

typedef struct {
    su_random start;
    int steps;
} open_episode;

struct su_playback {
    int max_steps;
    open_episode *episodes; // [capacity]
    float *controls;        // [capacity][max_steps][control_size]; learners step in float32
};

struct su_playback *su_playback_create(su_arena *arena, const su_envs *envs) {
    const int size = envs->task->type->control_size;
    const size_t lanes = (size_t)envs->capacity;
    struct su_playback playback = {.max_steps =
                                       SU_MIN(su_task_max_steps(envs->task), MAX_KEPT / size)};
    playback.episodes = SU_STATE(arena, open_episode, lanes);
    playback.controls = SU_STATE(arena, float, (size_t)(playback.max_steps * size) * lanes);
    return su_arena_copy(arena, &playback, sizeof playback);
}

static float *controls_of(const su_envs *envs, int lane, int step) {
    return envs->playback->controls +
           (lane * envs->playback->max_steps + step) * envs->task->type->control_size;
}

void su_playback_note_reset(su_envs *envs, uint64_t lane_set) {
    while (lane_set) {
        const int lane = su_pop_lane(&lane_set);
        envs->playback->episodes[lane] = (open_episode){envs->random[lane], 0};
    }
}

void su_playback_note_step(su_envs *envs, uint64_t lane_set) {
    while (lane_set) {
        const int lane = su_pop_lane(&lane_set), step = envs->playback->episodes[lane].steps++;
        for (int i = 0; step < envs->playback->max_steps && i < envs->task->type->control_size; i++)
            controls_of(envs, lane, step)[i] = (float)su_envs_get(envs, envs->control, i, lane);
    }
}

void su_playback_move(su_envs *envs, int to, int from) {
    envs->playback->episodes[to] = envs->playback->episodes[from];
    memcpy(controls_of(envs, to, 0), controls_of(envs, from, 0),
           (size_t)(controls_of(envs, 1, 0) - controls_of(envs, 0, 0)) * sizeof(float));
}

// Of all that can be seen of a lane: its observation, and how far its stream has come.
static uint64_t fingerprint(const su_envs *envs, int lane) {
    uint64_t print = envs->random[lane].position;
    for (int i = 0; i < envs->task->type->observation_size; i++)
        print = su_checksum(&(double){su_envs_get(envs, envs->observation, i, lane)},
                            sizeof(double), print);
    return print;
}

// Returns the lanes whose episode ended, which an open one must not.
static uint64_t replay_step(su_envs *envs, uint64_t lane_set, int step) {
    for (uint64_t left = lane_set; left;) {
        const int lane = su_pop_lane(&left);
        for (int i = 0; i < envs->task->type->control_size; i++)
            su_envs_put(envs, envs->control, i, lane, controls_of(envs, lane, step)[i]);
    }
    envs->terminated = envs->truncated = 0;
    envs->stepper->step(envs, lane_set);
    return (envs->terminated | envs->truncated) & lane_set;
}

uint64_t su_playback_episodes(su_envs *envs) {
    const open_episode *episodes = envs->playback->episodes;
    su_random streams[SU_LANES];
    uint64_t prints[SU_LANES] = {0}, lost = 0;
    for (int lane = 0; lane < envs->count; lane++) {
        prints[lane] = fingerprint(envs, lane);
        streams[lane] = envs->random[lane];
        envs->random[lane] = episodes[lane].start;
        lost |= (uint64_t)(episodes[lane].steps > envs->playback->max_steps) << lane;
    }
    envs->stepper->reset(envs, su_first_lanes(envs->count));
    for (int step = 0; !su_envs_failed(envs); step++) {
        uint64_t open = 0;
        for (int lane = 0; lane < envs->count; lane++)
            open |= (uint64_t)(episodes[lane].steps > step) << lane;
        if (!(open & ~lost))
            break;
        lost |= replay_step(envs, open & ~lost, step);
    }
    for (int lane = 0; lane < envs->count; lane++) {
        lost |= (uint64_t)(fingerprint(envs, lane) != prints[lane]) << lane;
        envs->random[lane] = streams[lane];
    }
    envs->terminated = envs->truncated = 0;
    return lost;
}
