// Each step shows a target in [-1, 1] for each control, and costs the mean square of the misses. An
// episode scores 0 at best, and -6.7 times `gain` with a controller that is blind. The declared
// range is far too wide. With -DWIDE it has the size of MuJoCo's Humanoid, and claims to be as
// slow.
#include "swingup/plugin.h"

#ifdef WIDE
enum { CONTROLS = 17, OBSERVATIONS = 348, MICROSECONDS = 100 };
#else
enum { CONTROLS = 2, OBSERVATIONS = 3, MICROSECONDS = 0 };
#endif

enum { GAIN, UNIT, OFFSET, CONSTANT, NAN_RATE };

static void reset(double *state, const su_plugin_env *env) {
    for (int i = 0; i < CONTROLS; i++)
        state[i] = su_plugin_uniform(env, -1, 1);
}

static su_plugin_outcome step(double *state, const double *control, const su_plugin_env *env) {
    double cost = 0;
    for (int i = 0; i < CONTROLS; i++)
        cost += (control[i] - state[i]) * (control[i] - state[i]) / CONTROLS;
    reset(state, env);
    const bool fails = su_plugin_uniform(env, 0, 1) < env->settings[NAN_RATE];
    return (su_plugin_outcome){fails ? __builtin_nan("") : -env->settings[GAIN] * cost, false};
}

// The targets over and over, and last a constant.
static void observe(double *observation, const double *state, const double *settings) {
    for (int i = 0; i < OBSERVATIONS - 1; i++)
        observation[i] = settings[OFFSET] + settings[UNIT] * state[i % CONTROLS];
    observation[OBSERVATIONS - 1] = settings[CONSTANT];
}

#define CONTROL(name)                                                                              \
    { #name, -1, 1 }

const su_plugin su_plugin_task = {
    .abi = SU_PLUGIN_ABI,
    .name = "Aim-v0",
    .max_steps = 20,
    .state_size = CONTROLS,
    .observation_size = OBSERVATIONS,
    .observations = {{"x", -1e6, 1e6}},
#ifdef WIDE
    .controls = {CONTROL(a), CONTROL(b), CONTROL(c), CONTROL(d), CONTROL(e), CONTROL(f), CONTROL(g),
                 CONTROL(h), CONTROL(i), CONTROL(j), CONTROL(k), CONTROL(l), CONTROL(m), CONTROL(n),
                 CONTROL(o), CONTROL(p), CONTROL(q)},
#else
    .controls = {CONTROL(a), CONTROL(b)},
#endif
    .settings = {{"gain", 1, 0, 1e9, "Factor on rewards"},
                 {"unit", 1, 0, 1e9, "Factor on the observed targets"},
                 {"offset", 0, -1e9, 1e9, "Added to the observed targets"},
                 {"constant", 0, -1e9, 1e9, "The last observation"},
                 {"nan_rate", 0, 0, 1, "Chance of a reward of NaN"}},
    .reset = reset,
    .step = step,
    .observe = observe,
    .step_cost = MICROSECONDS,
};
