// The one evaluator: plays greedy episodes in lanes, of one policy or of many genomes. A lane
// that finishes takes the next episode, and no episode depends on its lane or its neighbours.
#pragma once

#include "core/pool.h"
#include "env/envs.h"
#include "policy/population.h"

typedef struct {
    const float *genes; // the policy's parameters in this episode, unless all share the policy's
    su_random random;   // gives the start and any noise
    void *notes;        // the caller's, for the player's hooks
    double score;
    int steps;
    bool terminated; // and not cut off
} su_episode;

typedef struct {
    su_envs *envs;
    su_population *population;
} su_stage;

typedef struct {
    su_worker *worker;
    su_stage *stages; // one a thread
    // Optional, and called on any thread: after each step of an episode, and after its last.
    void (*after_step)(su_episode *episode, const su_envs *envs, int lane);
    void (*at_end)(su_episode *episode, const su_envs *envs, int lane);
} su_player;

// NULL if the arena fails. It keeps nothing between calls, so give it an arena that is no
// checkpoint.
su_player *su_player_create(su_arena *arena, const su_policy *policy, bool own_genes,
                            const su_task *task, su_precision precision, su_phase phase,
                            su_worker *worker);

void su_play(const su_player *player, su_episode *episodes, size_t count);
