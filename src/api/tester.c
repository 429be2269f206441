#include "swingup/results.h"

#include "api/handle.h"
#include "env/envs.h"
#include "eval/evaluate.h"

struct su_tester {
    su_arena arena;
    su_envs *envs;
    uint64_t seed;
    bool playing;
};

su_tester *su_tester_create(const su_task *task, uint64_t seed, su_error *error) {
    su_tester draft = {.seed = seed};
    draft.envs = su_envs_create(&draft.arena, task, SU_FLOAT64, SU_HELD_OUT, 1);
    return su_handle_adopt(&draft.arena, sizeof draft, error);
}

void su_tester_destroy(su_tester *tester) {
    if (tester)
        su_arena_free(&tester->arena);
}

static bool show(const su_tester *tester, float *observation, su_error *error) {
    const su_envs *envs = tester->envs;
    for (int i = 0; i < envs->task->type->observation_size; i++)
        observation[i] = (float)su_envs_get(envs, envs->observation, i, 0);
    return su_arena_check(&tester->arena, error);
}

bool su_tester_begin(su_tester *tester, float *observation, int64_t episode, su_error *error) {
    tester->envs->random[0] = su_test_start(tester->seed, episode);
    su_envs_reset(tester->envs, 1);
    tester->playing = true;
    return show(tester, observation, error);
}

bool su_tester_step(su_tester *tester, float *observation, const double *control, su_error *error) {
    su_envs *envs = tester->envs;
    if (!tester->playing)
        return su_fail(error, SU_INVALID, "no episode is going on; begin one first");
    for (int i = 0; i < envs->task->type->control_size; i++)
        su_envs_put(envs, envs->control, i, 0, control[i]);
    su_envs_step(envs);
    tester->playing = !(envs->terminated | envs->truncated);
    return show(tester, observation, error);
}

bool su_tester_ended(const su_tester *tester, double *score) {
    if (!tester->playing)
        *score = su_envs_score(tester->envs, 0);
    return !tester->playing;
}
