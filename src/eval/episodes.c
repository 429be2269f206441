#include "eval/episodes.h"

#include "core/numeric.h"

su_player *su_player_create(su_arena *arena, const su_policy *policy, bool own_genes,
                            const su_task *task, su_precision precision, su_phase phase,
                            su_worker *worker) {
    const int threads = su_worker_threads(worker);
    su_player player = {.worker = worker};
    player.stages = SU_SCRATCH(arena, su_stage, (size_t)threads);
    for (int i = 0; i < threads && !arena->failed; i++) {
        player.stages[i].envs = su_envs_create(arena, task, precision, phase, 0);
        player.stages[i].population = su_population_create(arena, policy, precision, own_genes);
    }
    return arena->failed ? NULL : su_arena_copy(arena, &player, sizeof player);
}

// The episodes of one thread: those in the lanes, and those that wait.
typedef struct {
    su_envs *envs;
    su_population *population;
    su_episode *playing[SU_LANES], *waiting, *end;
} cast;

// Returns the lanes that it could not fill.
static uint64_t fill_lanes(cast *c, uint64_t free_lanes) {
    uint64_t filled = 0;
    while (free_lanes && c->waiting < c->end) {
        const int lane = su_pop_lane(&free_lanes);
        su_episode *episode = c->playing[lane] = c->waiting++;
        c->envs->random[lane] = episode->random;
        if (c->population->parameters)
            c->population->kernels->load(c->population, lane, episode->genes);
        filled |= UINT64_C(1) << lane;
    }
    su_envs_reset(c->envs, filled);
    return free_lanes;
}

// Moves the last episodes into the gaps, so that fewer vectors have to be stepped.
static void close_gaps(cast *c, uint64_t gaps) {
    while (gaps) {
        const int last = --c->envs->count;
        if (gaps >> last & 1) {
            gaps &= ~(UINT64_C(1) << last);
            continue;
        }
        const int lane = su_pop_lane(&gaps);
        c->playing[lane] = c->playing[last];
        su_envs_move(c->envs, lane, last);
        if (c->population->parameters)
            c->population->kernels->move(c->population, lane, last);
    }
}

static void play_cast(cast *c, const su_player *player) {
    su_envs *envs = c->envs;
    envs->count = SU_MIN(c->population->capacity, su_task_block_lanes(envs->task));
    close_gaps(c, fill_lanes(c, su_first_lanes(envs->count)));
    while (envs->count > 0) {
        c->population->kernels->act(c->population, envs->control, envs->observation, envs->count);
        su_envs_step(envs);
        for (int lane = 0; player->after_step && lane < envs->count; lane++)
            player->after_step(c->playing[lane], envs, lane);
        const uint64_t ended = envs->terminated | envs->truncated;
        if (!ended)
            continue;
        for (uint64_t left = ended; left;) {
            const int lane = su_pop_lane(&left);
            c->playing[lane]->score = su_envs_score(envs, lane);
            c->playing[lane]->steps = su_envs_steps(envs, lane);
            c->playing[lane]->terminated = envs->terminated >> lane & 1;
            if (player->at_end)
                player->at_end(c->playing[lane], envs, lane);
        }
        close_gaps(c, fill_lanes(c, ended));
    }
}

typedef struct {
    const su_player *player;
    su_episode *episodes;
    size_t count, share;
} programme;

static void play_share(void *context, int index, int thread) {
    const programme *p = context;
    const su_stage *stage = &p->player->stages[thread];
    const size_t first = (size_t)index * p->share;
    cast c = {.envs = stage->envs,
              .population = stage->population,
              .waiting = p->episodes + first,
              .end = p->episodes + SU_MIN(first + p->share, p->count)};
    play_cast(&c, p->player);
}

// Lanes run empty at the end of a share, so there are no more shares than free threads. A slow task
// gains nothing from full lanes, and its small shares keep all threads busy to the end.
static size_t share_of(const su_player *player, size_t count) {
    const su_envs *envs = player->stages[0].envs;
    const size_t threads = (size_t)su_worker_free_threads(player->worker);
    const size_t even = SU_DIVIDE_UP(count, threads),
                 block = (size_t)su_task_block_lanes(envs->task);
    if (!envs->task->plant->stepper)
        return SU_ROUND_UP(even, 2 * (size_t)envs->kernels->width);
    return block < SU_LANES ? SU_MIN(even, block) : even;
}

void su_play(const su_player *player, su_episode *episodes, size_t count) {
    if (count == 0)
        return;
    const size_t share = share_of(player, count);
    programme p = {player, episodes, count, share};
    su_parallel_for(player->worker, (int)SU_DIVIDE_UP(count, share), play_share, &p);
}
