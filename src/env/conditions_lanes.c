// The stepper that puts conditions around any other. It owns a second block, of the plain task, and
// stands between that and the caller.
#include <string.h>

#include "core/lane_math.h"
#include "core/numeric.h"
#include "env/envs_parts.h"

typedef struct {
    su_task plain;
    int depth;         // of `past`
    lane_row *past;    // [depth][control_size]: the controls before this one, the latest first
    lanes *delay;      // of each lane's episode
    real_bits *noise;  // [2][SU_LANES]: each episode's counter and key, of 32 bits
    lane_row *present; // the rows of the caller's observation that are not history
} wrapper;

static void create(su_envs *envs, su_arena *arena) {
    const su_task *task = envs->task;
    const su_task_type *plant = task->plant;
    wrapper *w = envs->own = SU_SCRATCH(arena, wrapper, 1);
    if (!w)
        return;
    w->plain = *task;
    w->plain.type = plant;
    w->plain.conditions = (su_conditions){.history = 1};
    w->depth = SU_MAX(task->conditions.delay_high, 1);
    w->past = su_envs_rows(arena, envs, w->depth * plant->control_size);
    w->delay = su_envs_rows(arena, envs, 1);
    w->noise = SU_STATE(arena, real_bits, 2 * (size_t)SU_LANES);
    w->present =
        (lane_row *)envs->observation + task->type->observation_size - plant->observation_size;
    char *settings = task->conditions.randomized_count
                         ? su_arena_state(arena, (size_t)envs->capacity, plant->settings_size)
                         : NULL;
    su_envs *inner = su_envs_create(arena, &w->plain, envs->precision, envs->phase, envs->count);
    if (!inner)
        return;
    for (size_t lane = 0; settings && lane < (size_t)envs->capacity; lane++)
        memcpy(settings + lane * plant->settings_size, task->settings, plant->settings_size);
    inner->lane_settings = settings;
    inner->outer = envs;
    envs->plant = inner;
}

// A bijection of 32-bit words in which each bit reaches all others, with the constants of Wellons's
// "lowbias32". Philox in every lane would cost more than the physics.
SU_INLINE lane_bits scramble(lane_bits x) {
    x &= UINT32_MAX;
    x = (x ^ x >> 16) * 0x7feb352dU & UINT32_MAX;
    x = (x ^ x >> 15) * 0x846ca68bU & UINT32_MAX;
    return x ^ x >> 16;
}

// Two normal values from the halves of each word, by Box and Muller's transform.
SU_INLINE void make_normals(lanes normal[2][BUNDLE], const lane_bits *word, int n) {
    lanes radius[BUNDLE], half_turns[BUNDLE];
    EACH (v, n) {
        const lanes upper = __builtin_convertvector((lane_mask)(word[v] >> 16), lanes);
        radius[v] = lanes_log(mul_add(upper, splat((real)0x1p-16), splat((real)0x1p-17)));
    }
    EACH (v, n) {
        radius[v] = lanes_sqrt(-2 * radius[v]);
        half_turns[v] = __builtin_convertvector((lane_mask)(word[v] & 0xffff), lanes) / 32768;
    }
    bundle_sincos_pi(normal[0], normal[1], half_turns, n);
    EACH (i, 2)
        EACH (v, n)
            normal[i][v] *= radius[v];
}

// For `n` vectors. The noise depends on each lane's counter, so sensing again changes nothing.
SU_INLINE void sense_noisily(su_envs *envs, int first, int n) {
    const wrapper *w = envs->own;
    const su_conditions *c = &envs->task->conditions;
    const int size = w->plain.type->observation_size, spacing = c->sensor_noise_count > 1;
    lane_row *restrict truth = envs->plant->observation, *restrict present = w->present;
    const lane_bits *counter = (lane_bits *)w->noise + first, *key = counter + ROW_VECTORS;
    lane_bits seed[BUNDLE], word[BUNDLE];
    EACH (v, n)
        seed[v] = scramble(counter[v]) ^ key[v];
    for (int pair = 0; pair < size; pair += 2) {
        lanes normal[2][BUNDLE];
        EACH (v, n)
            word[v] = scramble(seed[v] + (real_bits)pair * 0x9e3779b9U);
        make_normals(normal, word, n);
        EACH (i, 2) {
            if (pair + i == size)
                break;
            const lanes deviation = splat((real)c->sensor_noise[(pair + i) * spacing]);
            EACH (v, n)
                present[pair + i][first + v] =
                    round_to_float32(mul_add(deviation, normal[i][v], truth[pair + i][first + v]));
        }
    }
}

static void sense(su_envs *envs, int first, int end) {
    const wrapper *w = envs->own;
    if (!envs->task->conditions.sensor_noise_count) {
        for (int i = 0; i < w->plain.type->observation_size; i++)
            for (int v = first; v < end; v++)
                w->present[i][v] = ((lane_row *)envs->plant->observation)[i][v];
        return;
    }
    for (; first + BUNDLE <= end; first += BUNDLE)
        sense_noisily(envs, first, BUNDLE);
    for (; first < end; first++)
        sense_noisily(envs, first, 1);
}

static real idle_control(const su_task_type *type, int i) {
    return su_clip(0, type->control_low[i], type->control_high[i]);
}

// The plant gets the caller's stream, so that a test has the same starts under any conditions. They
// draw from a child of it, which then serves the lane's next episode.
static void draw_episode(su_envs *envs, int lane) {
    const wrapper *w = envs->own;
    const su_conditions *c = &envs->task->conditions;
    su_random *random = &envs->random[lane];
    envs->plant->random[lane] = *random;
    *random = su_random_split(random, UINT64_MAX);
    w->noise[lane] = su_random_word(random);
    w->noise[SU_LANES + lane] = su_random_word(random);
    const uint32_t later = su_random_below(random, (uint32_t)(c->delay_high - c->delay_low) + 1);
    ((real *)w->delay)[lane] = (real)(c->delay_low + (int)later);
    char *settings = (char *)su_envs_settings(envs->plant, lane);
    for (const su_randomized *r = c->randomized; r < c->randomized + c->randomized_count; r++)
        *(double *)(settings + r->setting->offset) = su_random_between(random, r->low, r->high);
}

static void begin_past(su_envs *envs, int lane) {
    const wrapper *w = envs->own;
    const su_task_type *plant = w->plain.type;
    real *past = (real *)w->past + lane, *seen = (real *)envs->observation + lane;
    const real *present = (real *)w->present + lane;
    for (int age = 0; age < w->depth; age++)
        for (int i = 0; i < plant->control_size; i++, past += SU_LANES)
            *past = idle_control(plant, i);
    while (seen < present) {
        for (int i = 0; i < plant->observation_size; i++, seen += SU_LANES)
            *seen = present[i * SU_LANES];
        for (int i = 0; i < plant->control_size; i++, seen += SU_LANES)
            *seen = idle_control(plant, i);
    }
}

static su_envs *plant_of(const su_envs *envs) {
    envs->plant->count = envs->count;
    envs->plant->worker = envs->worker;
    return envs->plant;
}

static void reset(su_envs *envs, uint64_t lane_set) {
    for (uint64_t left = lane_set; left;)
        draw_episode(envs, su_pop_lane(&left));
    su_envs_reset(plant_of(envs), lane_set);
    for (int v = 0; v < ROW_VECTORS; v++)
        if (lane_set >> v * WIDTH & su_first_lanes(WIDTH))
            sense(envs, v, v + 1);
    for (uint64_t left = lane_set; left;)
        begin_past(envs, su_pop_lane(&left));
}

// Hands the plant the control that is due, and adds the cost of the new one to the reward.
static void pass_control(su_envs *envs, int i, int vectors) {
    const wrapper *w = envs->own;
    const su_task_type *type = w->plain.type;
    const double range = (double)type->control_high[i] - type->control_low[i];
    const real per_range = range > 0 ? (real)(1 / range) : 0;
    const real cost = (real)envs->task->conditions.control_change_cost;
    const int depth = w->depth, size = type->control_size;
    const lanes *control = ((lane_row *)envs->control)[i], *delay = w->delay;
    lanes *reward = envs->reward, *passed = ((lane_row *)envs->plant->control)[i];
    lane_row *past = w->past + i;
    for (int v = 0; v < vectors; v++) {
        lanes newer = control[v], due = newer, left = delay[v];
        const lanes share = (newer - past[0][v]) * per_range;
        reward[v] = (i ? reward[v] : splat(0)) - cost * share * share;
        for (int age = 0; age < depth; age++, left -= 1) {
            const lanes older = past[age * size][v];
            due = choose(left > 0, older, due);
            past[age * size][v] = newer;
            newer = older;
        }
        passed[v] = due;
    }
}

static void push_history(su_envs *envs, int vectors) {
    const wrapper *w = envs->own;
    const int controls = w->plain.type->control_size;
    const int period = w->plain.type->observation_size + controls;
    lane_row *latest_controls = w->present - controls, *control = envs->control;
    for (int v = 0; v < vectors; v++)
        for (lane_row *row = envs->observation; row < latest_controls; row++)
            row[0][v] = row[period][v];
    for (int i = 0; i < controls; i++)
        for (int v = 0; v < vectors; v++)
            latest_controls[i][v] = round_to_float32(control[i][v]);
}

static void step(su_envs *envs, uint64_t lane_set) {
    const wrapper *w = envs->own;
    const su_conditions *c = &envs->task->conditions;
    const int vectors = vectors_for(envs->count);
    su_envs *plant = plant_of(envs);
    lanes *reward = envs->reward;
    for (int i = 0; i < w->plain.type->control_size; i++)
        pass_control(envs, i, vectors);
    su_envs_step_some(plant, lane_set);
    for (int v = 0; v < vectors; v++) {
        reward[v] += ((lanes *)plant->reward)[v];
        ((lane_bits *)w->noise)[v] += 1;
    }
    envs->terminated = plant->terminated;
    envs->truncated = plant->truncated;
    if (c->history > 1)
        push_history(envs, vectors);
    sense(envs, 0, vectors);
}

static void move(su_envs *envs, int to, int from) {
    const wrapper *w = envs->own;
    su_envs *plant = plant_of(envs);
    su_envs_move_rows(envs, w->past, w->depth * w->plain.type->control_size, to, from);
    su_envs_move_rows(envs, w->delay, 1, to, from);
    w->noise[to] = w->noise[from];
    w->noise[SU_LANES + to] = w->noise[SU_LANES + from];
    if (plant->lane_settings)
        memcpy((char *)su_envs_settings(plant, to), su_envs_settings(plant, from),
               w->plain.type->settings_size);
    su_envs_move(plant, to, from);
}

const su_stepper SU_VARIANT(su_conditions_stepper) = {
    .create = create, .reset = reset, .step = step, .move = move};
