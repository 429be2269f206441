// Runs a plug-in, which steps one environment, over a block. Each environment's state stays where
// it is, in float64.
#include <math.h>
#include <string.h>

#include "env/plugin_type.h"

typedef struct {
    const su_plugin *plugin;
    su_plugin_env env;
    const char *texts[SU_PLUGIN_MAX_TEXTS];
    size_t stride;
    double *records;  // [capacity][stride]: the state, and then the settings of its episode
    double *controls; // [capacity][control_size]
    double *seen;     // [capacity][observation_size]
    void *instances[SU_LANES];
} host;

static double draw_uniform(void *stream, double low, double high) {
    return su_random_between(stream, low, high);
}

static double draw_normal(void *stream) {
    return su_random_normal(stream);
}

static void fail(void *batch, const char *message) {
    su_envs *envs = batch;
    su_envs_fail(envs, "%s failed: %s", envs->task->type->name, message ? message : "no reason");
}

// So that no setting for training can make a test easier.
static bool takes_default(const su_envs *envs, const su_setting *setting) {
    return envs->phase == SU_HELD_OUT && setting->role == SU_TRAINING_ONLY;
}

static void create(su_envs *envs, su_arena *arena) {
    const su_plugin_type *t = su_plugin_type_of(envs->task);
    const su_plugin_settings *settings = envs->task->settings;
    const size_t lanes = (size_t)envs->capacity;
    host *h = envs->own = SU_SCRATCH(arena, host, 1);
    if (!h)
        return;
    h->plugin = t->plugin;
    h->env = (su_plugin_env){.training = envs->phase == SU_TRAINING,
                             .uniform = draw_uniform,
                             .normal = draw_normal,
                             .texts = h->texts,
                             .batch = envs,
                             .stop = fail};
    for (int i = 0; i < t->text_count; i++) {
        const su_setting *setting = &t->settings[1 + t->value_count + i];
        h->texts[i] = takes_default(envs, setting) ? setting->initial : settings->texts[i].text;
    }
    h->stride = (size_t)t->type.state_size + (size_t)t->value_count;
    h->records = su_arena_state(arena, lanes * h->stride, sizeof(double));
    h->controls = su_arena_scratch(arena, lanes * (size_t)t->type.control_size, sizeof(double));
    h->seen = su_arena_scratch(arena, lanes * (size_t)t->type.observation_size, sizeof(double));
}

static double *state_of(const host *h, int lane) {
    return h->records + (size_t)lane * h->stride;
}

static double *settings_of(const host *h, int lane) {
    return state_of(h, lane) + h->plugin->state_size;
}

static const su_plugin_env *env_of(su_envs *envs, int lane) {
    host *h = envs->own;
    h->env.settings = settings_of(h, lane);
    h->env.stream = &envs->random[lane];
    h->env.instance = h->instances[lane];
    return &h->env;
}

static void take_settings(su_envs *envs, int lane, const su_plugin_settings *settings) {
    const su_plugin_type *t = su_plugin_type_of(envs->task);
    double *values = settings_of(envs->own, lane);
    for (int i = 0; i < t->value_count; i++)
        values[i] = takes_default(envs, &t->settings[1 + i]) ? t->plugin->settings[i].initial
                                                             : settings->values[i];
}

// An instance outlives episodes, so it must not see what one of them has drawn.
static bool provide_instance(su_envs *envs, int lane) {
    host *h = envs->own;
    if (h->plugin->create && !h->instances[lane] && !su_envs_failed(envs)) {
        const su_random unused = envs->random[lane];
        take_settings(envs, lane, envs->task->settings);
        h->instances[lane] = h->plugin->create(env_of(envs, lane));
        envs->random[lane] = unused;
        if (!h->instances[lane])
            fail(envs, "create returned NULL");
    }
    take_settings(envs, lane, su_envs_settings(envs, lane));
    return !su_envs_failed(envs);
}

// The exponent's bits carry into the sign only if they are all set.
static bool all_finite(const double *values, size_t count) {
    const uint64_t exponent = UINT64_C(0x7ff) << 52;
    uint64_t carries = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        carries |= (bits & exponent) + (UINT64_C(1) << 52);
    }
    return !(carries >> 63);
}

// Of lanes side by side, whose values lie `stride` apart.
static void show(su_envs *envs, int first, int count, const double *seen, size_t stride) {
    float *restrict floats = (float *)envs->observation + first;
    double *restrict doubles = (double *)envs->observation + first;
    const int size = envs->task->type->observation_size;
    for (int i = 0; i < size; i++, floats += SU_LANES, doubles += SU_LANES)
        for (size_t lane = 0; lane < (size_t)count; lane++)
            if (envs->precision == SU_FLOAT32)
                floats[lane] = (float)seen[lane * stride + (size_t)i];
            else
                doubles[lane] = (float)seen[lane * stride + (size_t)i];
}

// A state that is not finite shows as NaN, which ends the episode.
static void observe_together(su_envs *envs, int first, int count) {
    const host *h = envs->own;
    const su_plugin *plugin = h->plugin;
    const size_t size = (size_t)plugin->observation_size;
    const bool are_finite = all_finite(state_of(h, first), (size_t)count * h->stride);
    if (are_finite && !plugin->observe) {
        show(envs, first, count, state_of(h, first), h->stride);
        return;
    }
    memset(h->seen, 0, (size_t)count * size * sizeof *h->seen);
    double *seen = h->seen;
    for (int lane = first; lane < first + count; lane++, seen += size)
        if (!are_finite && !all_finite(state_of(h, lane), h->stride))
            *seen = NAN;
        else if (plugin->observe)
            plugin->observe(seen, state_of(h, lane), settings_of(h, lane));
        else
            memcpy(seen, state_of(h, lane), size * sizeof *seen);
    show(envs, first, count, h->seen, size);
}

static void observe(su_envs *envs, uint64_t lane_set) {
    while (lane_set) {
        const int first = __builtin_ctzll(lane_set);
        const uint64_t gaps = ~(lane_set >> first);
        const int count = gaps ? __builtin_ctzll(gaps) : SU_LANES;
        observe_together(envs, first, count);
        lane_set &= ~su_first_lanes(first + count);
    }
}

static void reset(su_envs *envs, uint64_t lane_set) {
    const host *h = envs->own;
    for (uint64_t left = lane_set; left;) {
        const int lane = su_pop_lane(&left);
        if (!provide_instance(envs, lane))
            return;
        memset(state_of(h, lane), 0, (size_t)h->plugin->state_size * sizeof(double));
        h->plugin->reset(state_of(h, lane), env_of(envs, lane));
    }
    if (!su_envs_failed(envs))
        observe(envs, lane_set);
}

// The plug-in's calls follow each other directly, so that they overlap in the CPU.
static void step(su_envs *envs, uint64_t lane_set) {
    const host *h = envs->own;
    const int size = envs->task->type->control_size;
    for (int i = 0; i < size; i++)
        for (int lane = 0; lane < envs->count; lane++)
            h->controls[lane * size + i] = su_envs_get(envs, envs->control, i, lane);
    uint64_t terminated = 0;
    for (uint64_t left = lane_set; left;) {
        const int lane = su_pop_lane(&left);
        const su_plugin_outcome outcome =
            h->plugin->step(state_of(h, lane), h->controls + lane * size, env_of(envs, lane));
        if (su_envs_failed(envs))
            return;
        su_envs_put(envs, envs->reward, 0, lane, outcome.reward);
        terminated |= (uint64_t)outcome.terminated << lane;
    }
    envs->terminated |= terminated;
    observe(envs, lane_set);
}

static void move(su_envs *envs, int to, int from) {
    host *h = envs->own;
    memcpy(state_of(h, to), state_of(h, from), h->stride * sizeof(double));
    void *spare = h->instances[to];
    h->instances[to] = h->instances[from];
    h->instances[from] = spare;
}

static void destroy(su_envs *envs) {
    const host *h = envs->own;
    for (int lane = 0; lane < SU_LANES; lane++)
        if (h->instances[lane])
            h->plugin->destroy(h->instances[lane]);
}

static void save(su_envs *envs) {
    const host *h = envs->own;
    for (int lane = 0; h->plugin->save && lane < envs->count && !su_envs_failed(envs); lane++)
        if (h->instances[lane])
            h->plugin->save(state_of(h, lane), env_of(envs, lane));
}

static uint64_t restore(su_envs *envs) {
    const host *h = envs->own;
    for (int lane = 0; h->plugin->restore && lane < envs->count; lane++)
        if (provide_instance(envs, lane))
            h->plugin->restore(state_of(h, lane), env_of(envs, lane));
    return 0;
}

static void draw(su_canvas *canvas, const su_envs *envs, int lane) {
    const host *h = envs->own;
    if (h->plugin->draw && !su_envs_failed(envs) &&
        all_finite(state_of(h, lane), (size_t)h->plugin->state_size))
        h->plugin->draw(canvas, state_of(h, lane), settings_of(h, lane));
}

static void measure(double *values, const su_envs *envs, int lane) {
    const host *h = envs->own;
    memset(values, 0, (size_t)envs->task->type->metric_count * sizeof *values);
    h->plugin->measure(values, state_of(h, lane), settings_of(h, lane));
}

const su_stepper su_plugin_stepper = {.create = create,
                                      .reset = reset,
                                      .step = step,
                                      .move = move,
                                      .destroy = destroy,
                                      .save = save,
                                      .restore = restore,
                                      .draw = draw,
                                      .measure = measure};
