// A plug-in for tests whose model holds only within its bounds, and which pays most at the upper
// one. The nearest float32 to 0.3 lies above it.
#include <math.h>

#include "swingup/plugin.h"

static void reset(double *state, const su_plugin_env *env) {
    state[0] = su_plugin_uniform(env, -1, 1);
}

static su_plugin_outcome step(double *state, const double *control, const su_plugin_env *env) {
    reset(state, env);
    return (su_plugin_outcome){.reward = asin(control[0] / 0.3)};
}

const su_plugin su_plugin_task = {
    .abi = SU_PLUGIN_ABI,
    .name = "Valve-v0",
    .max_steps = 10,
    .state_size = 1,
    .observation_size = 1,
    .controls = {{"valve", 0, 0.3}},
    .reset = reset,
    .step = step,
};
