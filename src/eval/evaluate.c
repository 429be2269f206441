#include "eval/evaluate.h"

#include <string.h>

#include "core/numeric.h"
#include "eval/episodes.h"
#include "eval/trace.h"
#include "policy/origin.h"

static const char SWING_TASK[] = "Acrobot-v1", HEIGHT_TASK[] = "AcrobotHeight-v0";
static const double UPRIGHT_HEIGHT = 0.95;
enum { UPRIGHT_STEPS = 50, EPISODES_AT_ONCE = 8192 };

static bool is_task(const su_task *task, const char *name) {
    return !task->plugin && strcmp(task->type->name, name) == 0;
}

// Training streams hang under "training", so these never meet them.
static su_random held_out_starts(uint64_t seed) {
    const su_random root = su_random_seed(seed);
    return su_random_split_by_name(&root, "held-out");
}

su_random su_test_start(uint64_t seed, int64_t episode) {
    const su_random starts = held_out_starts(seed);
    return su_random_split(&starts, (uint64_t)episode);
}

su_random su_validation_start(uint64_t seed, int64_t episode) {
    const su_random root = su_random_seed(seed);
    const su_random starts = su_random_split_by_name(&root, "validation");
    return su_random_split(&starts, (uint64_t)episode);
}

// An episode in one lane, stepped by hand.
static su_stage *begin_solo(su_arena *arena, const su_policy *policy, const su_task *task,
                            su_phase phase) {
    su_player *player = su_player_create(arena, policy, false, task, SU_FLOAT64, phase, NULL);
    if (!player)
        return NULL;
    player->stages->envs->count = 1;
    return player->stages;
}

// False once the episode has ended.
static bool step_solo(su_stage *solo) {
    su_envs *envs = solo->envs;
    solo->population->kernels->act(solo->population, envs->control, envs->observation, 1);
    su_envs_step(envs);
    return !(envs->terminated | envs->truncated);
}

static bool play_from_rest(double *mean, double *peak, const su_policy *policy, const su_task *task,
                           uint64_t seed, su_error *error) {
    static const double rest[SU_MAX_STATE];
    su_arena arena = {0};
    su_stage *solo = begin_solo(&arena, policy, task, SU_HELD_OUT);
    if (solo) {
        solo->envs->random[0] = held_out_starts(seed);
        su_envs_place(solo->envs, 0, rest);
        *peak = 0;
        for (bool going = true; going;) {
            going = step_solo(solo);
            *peak = fmax(*peak, su_envs_get(solo->envs, solo->envs->reward, 0, 0));
        }
        *mean = su_envs_score(solo->envs, 0);
    }
    su_arena_free(&arena);
    return solo || su_fail_memory(error);
}

// Sums are taken from the first score, so that the variance does not cancel away.
typedef struct {
    int64_t count, held;
    double first, sum, squares, worst, best;
} tally;

static void add_episode(tally *t, const su_episode *episode) {
    if (t->count++ == 0)
        t->first = t->worst = t->best = episode->score;
    t->sum += episode->score - t->first;
    t->squares += (episode->score - t->first) * (episode->score - t->first);
    t->worst = fmin(t->worst, episode->score);
    t->best = fmax(t->best, episode->score);
    t->held += episode->streak >= SU_MIN(UPRIGHT_STEPS, episode->steps);
}

static su_evaluation summarize(const tally *t, bool is_height) {
    const double n = (double)t->count;
    return (su_evaluation){
        .episodes = t->count,
        .mean = (t->first * n + t->sum) / n,
        .sd = n > 1 ? sqrt(fmax(0, t->squares - t->sum * t->sum / n) / (n - 1)) : 0,
        .worst = t->worst,
        .best = t->best,
        .held_upright = is_height ? (double)t->held / n : NAN,
        .from_rest = NAN,
    };
}

static bool play_held_out(su_evaluation *evaluation, const su_policy *policy, const su_task *task,
                          uint64_t seed, int64_t count, su_worker *worker, su_error *error) {
    su_arena arena = {0};
    su_episode *episodes = SU_SCRATCH(&arena, su_episode, (size_t)SU_MIN(count, EPISODES_AT_ONCE));
    su_player *player =
        su_player_create(&arena, policy, false, task, SU_FLOAT64, SU_HELD_OUT, worker);
    if (player) {
        const bool is_height = is_task(task, HEIGHT_TASK);
        player->streak_above = is_height ? UPRIGHT_HEIGHT : NAN;
        const su_random starts = held_out_starts(seed);
        tally t = {0};
        while (t.count < count) {
            const size_t batch = (size_t)SU_MIN(count - t.count, EPISODES_AT_ONCE);
            for (size_t i = 0; i < batch; i++)
                episodes[i].random = su_random_split(&starts, (uint64_t)t.count + i);
            su_play(player, episodes, batch);
            for (size_t i = 0; i < batch; i++)
                add_episode(&t, &episodes[i]);
        }
        *evaluation = summarize(&t, is_height);
    }
    su_arena_free(&arena);
    return player || su_fail_memory(error);
}

bool su_evaluate(su_evaluation *evaluation, const su_policy *policy, const su_task *task,
                 uint64_t seed, int64_t episodes, su_worker *worker, su_error *error) {
    if (episodes < 1)
        return su_fail(error, SU_INVALID, "an evaluation needs at least one episode");
    double peak;
    return su_policy_check_fit(policy, task, error) &&
           play_held_out(evaluation, policy, task, seed, episodes, worker, error) &&
           (!is_task(task, HEIGHT_TASK) ||
            play_from_rest(&evaluation->from_rest, &peak, policy, task, seed, error));
}

static void add_trace_row(su_trace *trace, const su_envs *envs) {
    const su_task_type *type = envs->task->type;
    float *row = trace->values + (size_t)trace->rows++ * (size_t)trace->columns;
    for (int i = 0; i < type->control_size; i++)
        *row++ = (float)su_envs_get(envs, envs->control, i, 0);
    *row++ = (float)su_envs_get(envs, envs->reward, 0, 0);
    if (type->signal_count == 0)
        return;
    double signals[SU_MAX_SIGNALS];
    su_envs_signals(signals, envs, 0);
    for (int i = 0; i < type->signal_count; i++)
        *row++ = (float)signals[i];
}

bool su_record_trace(su_trace *trace, su_arena *arena, const su_policy *policy, const su_task *task,
                     su_phase phase, uint64_t seed, int max_steps, su_error *error) {
    if (!su_policy_check_fit(policy, task, error))
        return false;
    const su_task_type *type = task->type;
    const int steps = SU_MIN(max_steps, su_task_max_steps(task));
    *trace = (su_trace){.columns = type->control_size + 1 + type->signal_count};
    trace->names = SU_SCRATCH(arena, const char *, (size_t)trace->columns);
    trace->values = SU_SCRATCH(arena, float, ((size_t)steps + 1) * (size_t)trace->columns);
    su_arena stage_arena = {0};
    su_stage *solo = arena->failed ? NULL : begin_solo(&stage_arena, policy, task, phase);
    if (solo) {
        const char **name = trace->names;
        for (int i = 0; i < type->control_size; i++)
            *name++ = type->control_names[i];
        *name++ = "reward";
        for (int i = 0; i < type->signal_count; i++)
            *name++ = type->signal_names[i];

        const su_random starts = held_out_starts(seed);
        solo->envs->random[0] = su_random_split(&starts, 0);
        su_envs_reset(solo->envs, 1);
        add_trace_row(trace, solo->envs);
        for (bool going = true; going && trace->rows <= steps;) {
            going = step_solo(solo);
            add_trace_row(trace, solo->envs);
        }
    }
    su_arena_free(&stage_arena);
    return solo || su_fail_memory(error);
}

// The named Acrobot task on the physics of `trained`, with its standard starts and length.
static su_task *standard_acrobot(const char *name, const su_task *trained, su_error *error) {
    su_task *task = su_task_create(name, error);
    for (const su_setting *s = trained->type->settings; task && s->name; s++)
        if (strcmp(s->name, "max_steps") != 0 && strcmp(s->name, "test_noise") != 0)
            su_task_set(task, s->name, su_setting_text(s, trained->settings).text, NULL);
    return task;
}

static bool same_task(const su_task *a, const su_task *b) {
    return a->type == b->type && memcmp(a->settings, b->settings, a->type->settings_size) == 0;
}

static bool score_acrobot(double *score, const su_policy *policy, const su_task *trained,
                          uint64_t seed, su_worker *worker, su_error *error) {
    su_task *swing = standard_acrobot(SWING_TASK, trained, error);
    su_task *height = standard_acrobot(HEIGHT_TASK, trained, error);
    su_evaluation swings, heights;
    const bool scored =
        swing && height &&
        play_held_out(&swings, policy, swing, seed, SU_TEST_EPISODES, worker, error) &&
        play_held_out(&heights, policy, height, seed, SU_TEST_EPISODES, worker, error) &&
        play_from_rest(&score[3], &score[4], policy, height, seed, error);
    if (scored) {
        score[1] = swings.mean;
        score[2] = heights.mean;
        score[5] = heights.held_upright;
        if (same_task(trained, swing) || same_task(trained, height))
            score[0] = trained->type == swing->type ? swings.mean : heights.mean;
    }
    su_task_destroy(swing);
    su_task_destroy(height);
    return scored;
}

bool su_test_score(double *score, const su_policy *policy, const su_task *task, su_exam exam,
                   su_error *error) {
    su_evaluation evaluation;
    if (!su_policy_check_fit(policy, task, error) ||
        !play_held_out(&evaluation, policy, task, exam.seed, exam.episodes, exam.worker, error))
        return false;
    *score = evaluation.mean;
    return true;
}

bool su_score_variation(double *score, const su_policy *policy, const su_task *task,
                        const char *setting, const char *value, su_exam exam, su_error *error) {
    su_arena arena = {0};
    su_task changed = *task;
    changed.settings = su_arena_copy(&arena, task->settings, task->type->settings_size);
    const char *dot = strchr(setting, '.');
    const bool scored = (changed.settings || su_fail_memory(error)) &&
                        su_task_set(&changed, dot ? dot + 1 : setting, value, error) &&
                        su_test_score(score, policy, &changed, exam, error);
    su_arena_free(&arena);
    return scored;
}

static const char *const MEASURES[] = {"test_score",  "return_100",  "height_100",
                                       "height_rest", "peak_height", "held_upright"};

size_t su_measure_count(const su_task *task) {
    return is_task(task, SWING_TASK) || is_task(task, HEIGHT_TASK) ? SU_COUNT_OF(MEASURES) : 1;
}

bool su_measure_policy(su_measure *measures, const su_policy *policy, const su_task *task,
                       su_exam exam, su_error *error) {
    double score[SU_COUNT_OF(MEASURES)] = {NAN};
    const size_t count = su_measure_count(task);
    if ((count > 1 && !score_acrobot(score, policy, task, exam.seed, exam.worker, error)) ||
        ((isnan(score[0]) || exam.episodes != SU_TEST_EPISODES) &&
         !su_test_score(score, policy, task, exam, error)))
        return false;
    for (size_t i = 0; i < count; i++)
        measures[i] = (su_measure){MEASURES[i], score[i]};
    return true;
}

bool su_score_policy(double *score, const su_policy *policy, const su_task *task, uint64_t seed,
                     su_worker *worker, su_error *error) {
    su_measure measures[SU_COUNT_OF(MEASURES)];
    if (!su_measure_policy(measures, policy, task, (su_exam){seed, SU_TEST_EPISODES, worker},
                           error))
        return false;
    for (size_t i = 0; i < SU_COUNT_OF(MEASURES); i++)
        score[1 + i] = su_measure_find(measures, su_measure_count(task), MEASURES[i]);
    return true;
}
