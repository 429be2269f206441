// A task for the tests of scoring: open a valve, which has no meaning beyond 0.3, while a level
// wanders and may spill. -DBONUS=1 makes another build, and -DWIDE one of the largest size.
#include <math.h>
#include <signal.h>
#include <unistd.h>

#include <swingup/plugin.h>

#ifndef BONUS
#define BONUS 0
#endif

enum { LEVEL, AGE };
enum { GAIN, NAN_RATE, SIGNAL };

static void reset(double *state, const su_plugin_env *env) {
    state[LEVEL] = su_plugin_uniform(env, -1, 1);
}

static su_plugin_outcome step(double *state, const double *valve, const su_plugin_env *env) {
    static _Atomic int steps;
    if (env->settings[SIGNAL] > 0 && ++steps == 1000)
        kill(getpid(), (int)env->settings[SIGNAL]);
    state[LEVEL] += su_plugin_uniform(env, -0.2, 0.2);
    state[AGE]++;
    if (su_plugin_uniform(env, 0, 1) < env->settings[NAN_RATE])
        return (su_plugin_outcome){.reward = NAN};
    return (su_plugin_outcome){env->settings[GAIN] * (asin(*valve / 0.3) + state[LEVEL]) + BONUS,
                               state[LEVEL] > 1};
}

static void observe(double *observation, const double *state, const double *settings) {
    (void)settings;
    for (int i = 0; i < su_plugin_task.observation_size; i++)
        observation[i] = state[LEVEL] + i;
}

static void measure(double *values, const double *state, const double *settings) {
    (void)settings;
    values[0] = state[AGE];
}

static void draw(su_canvas *canvas, const double *state, const double *settings) {
    (void)settings;
    su_canvas_box(canvas, state[LEVEL] > 0 ? SU_INK_GOAL : SU_INK_BODY, -0.5, -3, 0.5,
                  state[LEVEL]);
}

#define VALVES_4(name)                                                                             \
    {name "a", 0, 0.3}, {name "b", 0, 0.3}, {name "c", 0, 0.3}, {                                  \
        name "d", 0, 0.3                                                                           \
    }
#define VALVES_16(name)                                                                            \
    VALVES_4(name "a"), VALVES_4(name "b"), VALVES_4(name "c"), VALVES_4(name "d")
#define VALVES_64(name)                                                                            \
    VALVES_16(name "a"), VALVES_16(name "b"), VALVES_16(name "c"), VALVES_16(name "d")

const su_plugin su_plugin_task = {
    .abi = SU_PLUGIN_ABI,
    .name = "Gauge",
    .max_steps = 10,
    .state_size = 2,
#ifdef WIDE
    .observation_size = SU_PLUGIN_MAX_OBSERVATIONS,
    .controls = {VALVES_64("a"), VALVES_64("b"), VALVES_64("c"), VALVES_64("d")},
#else
    .observation_size = 10,
    .controls = {{"valve", 0, 0.3}},
#endif
    .observations = {{"level", -1, 1}},
    .settings = {{"gain", 1, 0, 1e306, "Factor on the rewards"},
                 {"nan_rate", 0, 0, 1, "Chance of a reward of NaN"},
                 {"signal", 0, 0, 64, "What the process gets at its thousandth step"}},
    .metrics = {{"length", "Steps", SU_STEP_MAX}},
    .reset = reset,
    .step = step,
    .observe = observe,
    .measure = measure,
    .draw = draw,
};
