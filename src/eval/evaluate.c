#include "eval/evaluate.h"

#include <float.h>
#include <string.h>

#include "core/numeric.h"
#include "eval/episodes.h"
#include "policy/origin.h"

enum { EPISODES_AT_ONCE = 8192 };

// Training streams hang under "training", so these never meet them.
static su_random starts_named(const char *name, uint64_t seed) {
    const su_random root = su_random_seed(seed);
    return su_random_split_by_name(&root, name);
}

su_random su_test_start(uint64_t seed, int64_t episode) {
    const su_random starts = starts_named("held-out", seed);
    return su_random_split(&starts, (uint64_t)episode);
}

su_random su_validation_start(uint64_t seed, int64_t episode) {
    const su_random starts = starts_named("validation", seed);
    return su_random_split(&starts, (uint64_t)episode);
}

// Sums are taken from the first value, so that the variance does not cancel away, and in a unit
// near the largest, so that squares neither overflow nor vanish. The unit is a power of two, and so
// changes no bit.
typedef struct {
    double count, unit, first, sum, squares;
} moments;

static void add_value(moments *m, double value) {
    if (m->count == 0)
        m->unit = DBL_MIN;
    if (isfinite(value) && fabs(value) >= 2 * m->unit) {
        const double unit = exp2(logb(value)), ratio = m->unit / unit;
        *m =
            (moments){m->count, unit, m->first * ratio, m->sum * ratio, m->squares * ratio * ratio};
    }
    if (m->count++ == 0)
        m->first = value / m->unit;
    const double offset = value / m->unit - m->first;
    m->sum += offset;
    m->squares += offset * offset;
}

static double mean_of(const moments *m) {
    return (m->first * m->count + m->sum) / m->count * m->unit;
}

static double deviation_of(const moments *m) {
    const double n = m->count;
    return n > 1 ? sqrt(fmax(0, m->squares - m->sum * m->sum / n) / (n - 1)) * m->unit : 0;
}

// Some episodes of one task, and what they came to.
typedef struct {
    const su_task *task;
    int64_t episodes;
    bool has_one_start;
    bool watched;            // the task's metrics are wanted
    su_episode_result *each; // optional

    su_evaluation scores;
    moments score, metrics[SU_MAX_METRICS];
    su_fault fault;
} sitting;

static void note_metrics(su_episode *episode, const su_envs *envs, int lane) {
    double *values = episode->notes;
    for (int i = 0; i < envs->task->type->metric_count; i++)
        values[i] = su_envs_metric(envs, lane, i);
}

static void add_episode(sitting *s, const su_episode *episode) {
    su_evaluation *e = &s->scores;
    const int64_t index = e->episodes++;
    const double score = episode->score;
    const su_ending ending = !isfinite(score)      ? SU_EPISODE_FAILED
                             : episode->terminated ? SU_TERMINATED
                                                   : SU_TRUNCATED;
    const bool failed = ending == SU_EPISODE_FAILED;
    if (!e->failed && (failed || score < e->worst)) {
        e->worst = score;
        e->worst_episode = index;
    }
    if (!failed && score > e->best) {
        e->best = score;
        e->best_episode = index;
    }
    e->failed += failed;
    e->terminated += ending == SU_TERMINATED;
    add_value(&s->score, score);
    for (int i = 0; s->watched && i < s->task->type->metric_count; i++)
        add_value(&s->metrics[i], failed ? NAN : ((const double *)episode->notes)[i]);
    if (s->each)
        s->each[index] = (su_episode_result){failed ? NAN : score, episode->steps, ending};
}

static su_player *create_player(su_arena *arena, const sitting *s, const su_policy *policy,
                                su_worker *worker) {
    su_player *player =
        su_player_create(arena, policy, false, s->task, SU_FLOAT64, SU_HELD_OUT, worker);
    if (player && s->watched) {
        player->at_end = note_metrics;
        for (int i = 0; i < su_worker_threads(worker); i++)
            su_envs_watch(player->stages[i].envs, arena);
    }
    return player;
}

static bool sit(sitting *s, const su_policy *policy, su_exam exam, su_error *error) {
    if (s->episodes < 1)
        return su_fail(error, SU_INVALID, "an evaluation needs at least one episode");
    if (!su_policy_check_fit(policy, s->task, error))
        return false;
    su_arena arena = {0};
    const size_t room = (size_t)SU_MIN(s->episodes, EPISODES_AT_ONCE);
    const size_t metrics = (size_t)s->task->type->metric_count;
    su_episode *episodes = SU_SCRATCH(&arena, su_episode, room);
    double *notes = SU_SCRATCH(&arena, double, room *metrics);
    const su_player *player =
        create_player(&arena, s, policy, s->episodes > 1 ? exam.worker : NULL);
    const su_random starts = starts_named("held-out", exam.seed);
    su_evaluation *e = &s->scores;
    *e = (su_evaluation){
        .worst = INFINITY, .best = -INFINITY, .held_upright = NAN, .from_rest = NAN};
    bool sound;
    while ((sound = su_arena_check(&arena, error)) && e->episodes < s->episodes) {
        const size_t batch = (size_t)SU_MIN(s->episodes - e->episodes, EPISODES_AT_ONCE);
        for (size_t i = 0; i < batch; i++) {
            episodes[i].random =
                s->has_one_start ? starts : su_random_split(&starts, (uint64_t)e->episodes + i);
            episodes[i].notes = notes + i * metrics;
        }
        su_play(player, episodes, batch);
        for (size_t i = 0; i < batch; i++)
            add_episode(s, &episodes[i]);
    }
    e->mean = mean_of(&s->score);
    e->sd = deviation_of(&s->score);
    if (e->failed)
        e->mean = e->sd = e->worst = e->best = NAN;
    s->fault = su_envs_health_in(&arena).fault;
    su_arena_free(&arena);
    return sound;
}

// The sittings that some metrics need, each played once. The first is the test itself.
typedef struct {
    sitting sittings[1 + SU_MAX_METRICS];
    su_task *owned[SU_MAX_METRICS];
    int sitting_count, owned_count;
    const sitting *of_metric[SU_MAX_METRICS];
} timetable;

// Takes the task, which is NULL after a failure.
static bool enter(timetable *t, int index, su_task *task, int64_t episodes) {
    if (!task)
        return false;
    t->owned[t->owned_count++] = task;
    const su_task_metric *metric = &task->type->metrics[index];
    const bool has_one_start = metric->fixed_start.key;
    const sitting wanted = {
        .task = task, .episodes = has_one_start ? 1 : episodes, .has_one_start = has_one_start};
    sitting *s = t->sittings, *end = s + t->sitting_count;
    while (s < end && !(s->episodes == wanted.episodes && s->has_one_start == has_one_start &&
                        su_task_equal(s->task, task)))
        s++;
    if (s == end)
        t->sittings[t->sitting_count++] = wanted;
    s->watched |= !metric->is_task_score;
    t->of_metric[index] = s;
    return true;
}

static bool sit_all(timetable *t, const su_policy *policy, su_exam exam, su_error *error) {
    for (int i = 0; i < t->sitting_count; i++)
        if (!sit(&t->sittings[i], policy, exam, error))
            return false;
    return true;
}

static double metric_value(const timetable *t, int index) {
    const sitting *s = t->of_metric[index];
    return s->task->type->metrics[index].is_task_score ? s->scores.mean
                                                       : mean_of(&s->metrics[index]);
}

static void clear(timetable *t) {
    for (int i = 0; i < t->owned_count; i++)
        su_task_destroy(t->owned[i]);
}

size_t su_measure_count(const su_task *task) {
    return 1 + (size_t)task->type->metric_count;
}

bool su_measure_policy(su_measure *measures, const su_policy *policy, const su_task *task,
                       su_exam exam, su_error *error) {
    const su_task_type *type = task->type;
    timetable t = {.sittings = {{.task = task, .episodes = exam.episodes}}, .sitting_count = 1};
    bool measured = true;
    for (int i = 0; measured && i < type->metric_count; i++)
        measured = enter(&t, i, su_task_for_metric(task, &type->metrics[i], error),
                         type->metrics[i].task ? SU_TEST_EPISODES : exam.episodes);
    measured = measured && sit_all(&t, policy, exam, error);
    measures[0] = (su_measure){"test_score", t.sittings->scores.mean};
    for (int i = 0; measured && i < type->metric_count; i++)
        measures[1 + i] = (su_measure){type->metrics[i].name, metric_value(&t, i)};
    clear(&t);
    return measured;
}

static su_task *changed_copy(const su_task *task, const char *key, const char *value,
                             su_error *error) {
    su_task *copy = su_task_copy(task, error);
    if (!copy || !key || (strchr(key, '.') ? su_task_change : su_task_set)(copy, key, value, error))
        return copy;
    su_task_destroy(copy);
    return NULL;
}

static bool is_about(const su_task_metric *metric, const su_task *task) {
    return !metric->task || (metric->eval_key && strcmp(metric->task, task->type->name) == 0);
}

bool su_assess(su_assessment *assessment, su_episode_result *each, const su_policy *policy,
               const su_task *task, su_exam exam, su_error *error) {
    const su_task_metric *metrics = task->type->metrics;
    const int count = task->type->metric_count;
    timetable t = {.sittings = {{.task = task, .episodes = exam.episodes, .each = each}},
                   .sitting_count = 1};
    bool assessed = true;
    for (int i = 0; assessed && i < count; i++) {
        const su_pair start = metrics[i].fixed_start;
        assessed = !is_about(&metrics[i], task) ||
                   enter(&t, i, changed_copy(task, start.key, start.value, error), exam.episodes);
    }
    assessed = assessed && sit_all(&t, policy, exam, error);
    su_assessment *a = assessment;
    *a = (su_assessment){.scores = t.sittings->scores, .fault = t.sittings->fault};
    for (int i = 0; assessed && i < count; i++) {
        if (!t.of_metric[i])
            continue;
        a->declared[a->metric_count] = &metrics[i];
        a->metrics[a->metric_count++] = (su_measure){
            metrics[i].eval_key ? metrics[i].eval_key : metrics[i].name, metric_value(&t, i)};
    }
    clear(&t);
    return assessed;
}

bool su_test_score(double *score, const su_policy *policy, const su_task *task, su_exam exam,
                   su_error *error) {
    sitting s = {.task = task, .episodes = exam.episodes};
    const bool scored = sit(&s, policy, exam, error);
    *score = s.scores.mean;
    return scored;
}

bool su_score_variation(double *score, const su_policy *policy, const su_task *task,
                        const char *setting, const char *value, su_exam exam, su_error *error) {
    su_task *changed = changed_copy(task, setting, value, error);
    const bool scored = changed && su_test_score(score, policy, changed, exam, error);
    su_task_destroy(changed);
    return scored;
}
