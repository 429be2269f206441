// A plug-in for tests: it is discrete, has an observe function, and can be made to misbehave. It
// traps if it is ever given what the header rules out.
#include <math.h>
#include <stddef.h>

#include "env/dial.h"

static void require(bool promised) {
    if (!promised)
        __builtin_trap();
}

static double spoiled(double value, const double *settings, dial_fault where) {
    if (settings[DIAL_FAULT] != where)
        return value;
    return settings[DIAL_INFINITE] ? INFINITY : NAN;
}

static void reset(double *state, const su_plugin_env *env) {
    require(state[0] == 0 && state[1] == 0);
    state[0] = spoiled(env->training ? 1 : 2, env->settings, FAULT_IN_RESET);
    state[1] = su_plugin_normal(env);
}

static su_plugin_outcome step(double *state, const double *control, const su_plugin_env *env) {
    require(isfinite(state[0]) && control[0] >= 0 && control[0] <= 4);
    require(control[1] >= -0.7 && control[1] <= 0.1);
    state[0] = spoiled(state[0] + control[0], env->settings, FAULT_IN_STATE);
    return (su_plugin_outcome){spoiled(control[0], env->settings, FAULT_IN_REWARD), state[0] > 20};
}

static void observe(double *observation, const double *state, const double *settings) {
    require(isfinite(state[0]));
    observation[0] = state[0] / 3;
    observation[1] = state[1];
    observation[2] = spoiled(7, settings, FAULT_IN_OBSERVATION);
}

const su_plugin su_plugin_task = {
    .abi = DIAL_ABI,
    .name = "Dial-v0",
    .max_steps = 10,
    .state_size = 2,
    .observation_size = 3,
    .observations = {{"third", 0, 8}},
    .controls = {{"turn", 0, 4}, {"spare", -0.7, 0.1}},
    .control_levels = 5,
    .settings = {{"fault", 0, 0, 4, NULL}, {"infinite", 0, 0, 1, NULL}},
    .score_is_mean = true,
    .reset = reset,
    .step = step,
    .observe = observe,
};
