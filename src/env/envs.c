#include "env/envs.h"

#include <stdarg.h>
#include <stdio.h>

#include "env/envs_parts.h"

void *su_envs_rows(su_arena *arena, const su_envs *envs, int count) {
    const size_t size = envs->precision == SU_FLOAT32 ? sizeof(float) : sizeof(double);
    return su_arena_state(arena, (size_t)count * SU_LANES, size);
}

static void save(su_resource *resource) {
    su_envs *envs = (su_envs *)resource;
    if (envs->stepper->save && !su_envs_failed(envs))
        envs->stepper->save(envs);
}

static void restore(su_resource *resource) {
    su_envs *envs = (su_envs *)resource;
    if (su_envs_failed(envs))
        return;
    const uint64_t lost = envs->playback           ? su_playback_episodes(envs)
                          : envs->stepper->restore ? envs->stepper->restore(envs)
                                                   : 0;
    envs->health->inexact |= lost != 0;
    su_envs_reset(envs->outer, lost);
}

static void release(su_resource *resource) {
    su_envs *envs = (su_envs *)resource;
    if (envs->stepper->destroy && envs->own)
        envs->stepper->destroy(envs);
}

static const su_stepper *stepper_for(const su_task *task, su_precision precision) {
    if (su_conditions_any(&task->conditions))
        return SU_PICK_FOR(su_conditions_stepper, precision);
    return task->type->stepper ? task->type->stepper : SU_PICK_FOR(su_lane_stepper, precision);
}

su_envs *su_envs_create(su_arena *arena, const su_task *task, su_precision precision,
                        su_phase phase, int count) {
    su_envs *envs = SU_SCRATCH(arena, su_envs, 1);
    if (!envs)
        return NULL;
    *envs = (su_envs){.resource = {.save = save, .restore = restore, .release = release},
                      .task = task,
                      .precision = precision,
                      .phase = phase,
                      .kernels = SU_PICK_FOR(su_envs_kernels, precision),
                      .count = count,
                      .stepper = stepper_for(task, precision),
                      .capacity = count ? count : SU_LANES,
                      .plant = envs,
                      .outer = envs};
    envs->observation = su_envs_rows(arena, envs, task->type->observation_size);
    envs->control = su_envs_rows(arena, envs, task->type->control_size);
    envs->reward = su_envs_rows(arena, envs, 1);
    envs->reward_sum = su_envs_rows(arena, envs, 1);
    envs->steps = su_envs_rows(arena, envs, 1);
    envs->random = SU_STATE(arena, su_random, SU_LANES);
    envs->health = SU_STATE(arena, su_envs_health, 1);
    if (task->type->is_replayed && envs->stepper == task->type->stepper && count > 0)
        envs->playback = su_playback_create(arena, envs);
    su_arena_own(arena, &envs->resource);
    if (!arena->failed)
        envs->stepper->create(envs, arena);
    return arena->failed ? NULL : envs;
}

void su_envs_reset(su_envs *envs, uint64_t lane_set) {
    if (!lane_set)
        return;
    for (uint64_t left = lane_set; left;) {
        const int lane = su_pop_lane(&left);
        su_envs_put(envs, envs->reward_sum, 0, lane, 0);
        su_envs_put(envs, envs->steps, 0, lane, 0);
        if (envs->tallies)
            su_tallies_restart(envs, lane);
    }
    if (envs->playback)
        su_playback_note_reset(envs, lane_set);
    if (!su_envs_failed(envs))
        envs->stepper->reset(envs, lane_set);
}

void su_envs_step_some(su_envs *envs, uint64_t lane_set) {
    envs->kernels->step(envs, lane_set);
    if (envs->tallies)
        su_tallies_add_step(envs, lane_set);
}

void su_envs_step(su_envs *envs) {
    su_envs_step_some(envs, su_first_lanes(envs->count));
}

void su_envs_move_rows(const su_envs *envs, void *rows, int count, int to, int from) {
    for (int row = 0; row < count; row++)
        su_envs_put(envs, rows, row, to, su_envs_get(envs, rows, row, from));
}

void su_envs_move(su_envs *envs, int to, int from) {
    su_envs_move_rows(envs, envs->observation, envs->task->type->observation_size, to, from);
    su_envs_move_rows(envs, envs->reward_sum, 1, to, from);
    su_envs_move_rows(envs, envs->steps, 1, to, from);
    envs->random[to] = envs->random[from];
    if (envs->playback)
        su_playback_move(envs, to, from);
    if (envs->tallies)
        su_tallies_move(envs, to, from);
    if (!su_envs_failed(envs))
        envs->stepper->move(envs, to, from);
}

void su_envs_signals(double *values, const su_envs *envs, int lane) {
    const su_envs *plant = envs->plant;
    const su_task_type *type = plant->task->type;
    if (!type->signals) {
        for (int i = 0; i < type->signal_count; i++)
            values[i] = su_envs_get(plant, plant->observation, i, lane);
        return;
    }
    double state[SU_MAX_STATE];
    for (int i = 0; i < type->state_size; i++)
        state[i] = su_envs_get(plant, plant->state, i, lane);
    type->signals(values, su_envs_settings(plant, lane), state);
}

void su_envs_draw(su_canvas *canvas, const su_envs *envs, int lane) {
    const su_envs *plant = envs->plant;
    canvas->count = 0;
    if (plant->stepper->draw) {
        plant->stepper->draw(canvas, plant, lane);
    } else if (plant->task->type->draw) {
        double signals[SU_MAX_SIGNALS];
        su_envs_signals(signals, plant, lane);
        plant->task->type->draw(canvas, su_envs_settings(plant, lane), signals);
    }
}

su_envs_health su_envs_health_in(const su_arena *arena) {
    su_envs_health all = {SU_SOUND, false};
    for (const su_resource *resource = arena->resources; resource; resource = resource->older) {
        if (resource->release != release)
            continue;
        // A task's fault goes first: it soon spoils a learner's controls in every other block.
        const su_envs_health *own = ((const su_envs *)resource)->health;
        if (own && own->fault > all.fault)
            all.fault = own->fault;
        all.inexact |= own && own->inexact;
    }
    return all;
}

const char *su_fault_words(su_fault fault) {
    static const char *const words[] = {
        [SU_BAD_CONTROL] = "the network gave a control that is not finite",
        [SU_BAD_STATE] = "the task gave a state or an observation that is not finite",
        [SU_BAD_REWARD] = "the task gave a reward that is not finite",
    };
    return words[fault];
}

void su_envs_fail(su_envs *envs, const char *format, ...) {
    if (su_envs_failed(envs))
        return;
    su_error *error = &envs->outer->resource.error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = SU_FAILED;
}
