#include "eval/validator.h"

#include <math.h>

#include "eval/episodes.h"

struct su_validator {
    su_policy policy; // a view of the one that is being scored
    su_exam exam;
    const su_arena *arena;
    su_player *player;
    su_episode *episodes;
};

su_validator *su_validator_create(su_arena *arena, const su_policy *like, const su_task *task,
                                  su_exam exam) {
    su_validator *v = SU_SCRATCH(arena, su_validator, 1);
    if (!v)
        return NULL;
    *v = (su_validator){.policy = *like, .exam = exam, .arena = arena};
    v->episodes = SU_SCRATCH(arena, su_episode, (size_t)exam.episodes);
    v->player =
        su_player_create(arena, &v->policy, false, task, SU_FLOAT64, SU_HELD_OUT, exam.worker);
    return arena->failed ? NULL : v;
}

bool su_validate(double *score, su_validator *v, const su_policy *policy, su_error *error) {
    v->policy = *policy;
    for (int64_t i = 0; i < v->exam.episodes; i++)
        v->episodes[i].random = su_validation_start(v->exam.seed, i);
    su_play(v->player, v->episodes, (size_t)v->exam.episodes);
    double sum = 0;
    for (int64_t i = 0; i < v->exam.episodes; i++)
        sum += v->episodes[i].score;
    *score = isfinite(sum) ? sum / (double)v->exam.episodes : NAN;
    return su_arena_check(v->arena, error);
}
