// A slow simulator that goes wrong on request. The environment's variables stand for what a config
// cannot know: BRITTLE_LIFE is the steps after which an instance fails, and BRITTLE_DRIFT moves all
// starts.
#include <math.h>
#include <stdlib.h>

#include "swingup/plugin.h"

enum { GAIN, NAN_IN_TRAINING, NAN_IN_TEST };

static double variable(const char *name, double otherwise) {
    const char *value = getenv(name);
    return value ? strtod(value, NULL) : otherwise;
}

static void *create(const su_plugin_env *env) {
    (void)env;
    double *life = malloc(sizeof *life);
    if (life)
        *life = variable("BRITTLE_LIFE", INFINITY);
    return life;
}

static void reset(double *state, const su_plugin_env *env) {
    state[0] = su_plugin_uniform(env, -0.37, 0.37) + variable("BRITTLE_DRIFT", 0);
}

static su_plugin_outcome step(double *state, const double *control, const su_plugin_env *env) {
    if (--*(double *)env->instance < 0)
        su_plugin_fail(env, "the bearing has seized");
    state[0] += 0.13 * control[0];
    const bool spoilt = env->settings[env->training ? NAN_IN_TRAINING : NAN_IN_TEST] > 0;
    return (su_plugin_outcome){spoilt ? NAN : env->settings[GAIN] * (1 - fabs(state[0])), false};
}

static void measure(double *values, const double *state, const double *settings) {
    (void)settings;
    values[0] = values[1] = fabs(state[0]);
}

const su_plugin su_plugin_task = {
    .abi = SU_PLUGIN_ABI,
    .name = "Brittle-v0",
    .max_steps = 7,
    .state_size = 1,
    .observation_size = 1,
    .observations = {{"offset", -1, 1}},
    .controls = {{"push", -1, 1}},
    .settings = {{"gain", 1, 0, 1e308, "Of the reward"},
                 {"nan_in_training", 0, 0, 1, "Spoils the rewards"},
                 {"nan_in_test", 0, 0, 1, "Spoils the rewards"}},
    .metrics = {{"miss", "Final offset", SU_STEP_LAST}, {"hidden", "Mean offset", SU_STEP_MEAN}},
    .measure = measure,
    .create = create,
    .destroy = free,
    .reset = reset,
    .step = step,
};
