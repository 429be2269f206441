#include "eval/trace.h"

#include <limits.h>
#include <string.h>

#include "core/numeric.h"
#include "core/words.h"
#include "eval/episodes.h"
#include "policy/origin.h"

typedef struct {
    su_trace *trace;
    su_arena *arena;
    size_t room; // rows
    bool draws;
    int *observed; // the rows of the block's observation that follow the signals
    int observed_count;
} recorder;

static int first_signal(const su_task_type *type) {
    return type->control_size + 1;
}

static bool is_among(const char *name, const char *const *names, int count) {
    for (int i = 0; i < count; i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

static void name_columns(recorder *r, const su_task *task, bool with_observations) {
    const su_task_type *plant = task->plant;
    const int signals = first_signal(plant), own = signals + plant->signal_count;
    const int observations = with_observations ? plant->observation_size : 0;
    const char **names = SU_SCRATCH(r->arena, const char *, (size_t)(own + observations));
    r->observed = SU_SCRATCH(r->arena, int, (size_t)observations);
    if (r->arena->failed)
        return;
    for (int i = 0; i < own; i++)
        names[i] = i < plant->control_size ? plant->control_names[i]
                   : i < signals           ? "reward"
                                           : plant->signal_names[i - signals];
    const int latest = task->type->observation_size - plant->observation_size;
    for (int i = 0; i < observations; i++) {
        const char *name = plant->observation_names[i];
        if (!task->conditions.sensor_noise_count &&
            is_among(name, names + signals, plant->signal_count))
            continue;
        names[own + r->observed_count] =
            is_among(name, names, own) ? su_format(r->arena, "observed_%s", name) : name;
        r->observed[r->observed_count++] = latest + i;
    }
    *r->trace = (su_trace){.columns = own + r->observed_count, .names = names};
}

static void add_titles(su_trace *trace, su_arena *arena, const su_task *task) {
    const su_task_type *plant = task->plant;
    trace->step_seconds = su_task_step_seconds(task);
    trace->titles =
        plant->signal_titles ? SU_SCRATCH(arena, const char *, (size_t)trace->columns) : NULL;
    for (int i = 0; trace->titles && i < trace->columns; i++) {
        const int signal = i - first_signal(plant);
        trace->titles[i] =
            signal >= 0 && signal < plant->signal_count ? plant->signal_titles[signal] : "";
    }
}

// The first frame decides how many marks there are. One that a later frame lacks stays as it was,
// and so does one of no known kind.
static void add_frame(su_trace *trace, su_arena *arena, size_t room, int row,
                      const su_canvas *canvas) {
    if (row == 0 && canvas->count > 0) {
        trace->mark_count = SU_MIN(canvas->count, SU_PLUGIN_MAX_MARKS);
        trace->marks = SU_SCRATCH(arena, su_mark, room * (size_t)trace->mark_count);
    }
    for (int i = 0; trace->marks && i < trace->mark_count; i++) {
        su_mark *mark = &trace->marks[row * trace->mark_count + i];
        const su_mark *drawn = &canvas->marks[i];
        if (i < canvas->count && drawn->kind <= SU_MARK_BOX && drawn->ink <= SU_INK_GOAL)
            *mark = *drawn;
        else if (row > 0)
            *mark = mark[-trace->mark_count];
    }
}

static void add_row(recorder *r, const su_envs *envs) {
    const su_task_type *plant = envs->task->plant;
    su_trace *trace = r->trace;
    const int row = trace->rows++;
    float *value = trace->values + (size_t)row * (size_t)trace->columns;
    for (int i = 0; i < plant->control_size; i++)
        *value++ = row ? (float)su_envs_get(envs, envs->control, i, 0) : 0;
    *value++ = row ? (float)su_envs_get(envs, envs->reward, 0, 0) : 0;
    double signals[SU_MAX_SIGNALS];
    su_envs_signals(signals, envs, 0);
    for (int i = 0; i < plant->signal_count; i++)
        *value++ = (float)signals[i];
    for (int i = 0; i < r->observed_count; i++)
        *value++ = (float)su_envs_get(envs, envs->observation, r->observed[i], 0);
    if (r->draws) {
        su_canvas canvas;
        canvas.count = 0;
        su_envs_draw(&canvas, envs, 0);
        add_frame(trace, r->arena, r->room, row, &canvas);
    }
}

static bool record(recorder *r, const su_policy *policy, const su_task *task, su_phase phase,
                   su_random start, int max_steps, su_error *error) {
    if (!su_policy_check_fit(policy, task, error))
        return false;
    su_trace *trace = r->trace;
    *trace = (su_trace){0};
    r->room = (size_t)SU_MIN(max_steps, su_task_max_steps(task)) + 1;
    name_columns(r, task, !r->draws);
    add_titles(trace, r->arena, task);
    trace->values = SU_SCRATCH(r->arena, float, r->room *(size_t)trace->columns);
    su_arena arena = {0};
    const su_player *player =
        su_player_create(&arena, policy, false, task, SU_FLOAT64, phase, NULL);
    if (player && !r->arena->failed) {
        su_envs *envs = player->stages->envs;
        su_population *population = player->stages->population;
        envs->count = 1;
        envs->random[0] = start;
        su_envs_reset(envs, 1);
        add_row(r, envs);
        while ((size_t)trace->rows < r->room && !(envs->terminated | envs->truncated)) {
            population->kernels->act(population, envs->control, envs->observation, 1);
            su_envs_step(envs);
            add_row(r, envs);
        }
    }
    const bool recorded = su_arena_check(&arena, error) && su_arena_check(r->arena, error);
    su_arena_free(&arena);
    return recorded;
}

bool su_record_trace(su_trace *trace, su_arena *arena, const su_policy *policy, const su_task *task,
                     su_phase phase, uint64_t seed, int max_steps, su_error *error) {
    recorder r = {.trace = trace, .arena = arena, .draws = true};
    return record(&r, policy, task, phase, su_test_start(seed, 0), max_steps, error);
}

bool su_inspect_episode(su_trace *trace, su_arena *arena, const su_policy *policy,
                        const su_task *task, uint64_t seed, int64_t episode, su_error *error) {
    recorder r = {.trace = trace, .arena = arena};
    return record(&r, policy, task, SU_HELD_OUT, su_test_start(seed, episode), INT_MAX, error);
}

void su_trace_draw(su_trace *trace, su_arena *arena, const su_task *task) {
    const su_task_type *plant = task->plant;
    if (trace->columns != first_signal(plant) + plant->signal_count)
        return;
    add_titles(trace, arena, task);
    for (int row = 0; plant->draw && row < trace->rows; row++) {
        double signals[SU_MAX_SIGNALS];
        for (int i = 0; i < plant->signal_count; i++)
            signals[i] = trace->values[row * trace->columns + first_signal(plant) + i];
        su_canvas canvas;
        canvas.count = 0;
        plant->draw(&canvas, task->settings, signals);
        add_frame(trace, arena, (size_t)trace->rows, row, &canvas);
    }
}
