// A plug-in in any units. A slider starts in [−1, 1], moves by up to 0.25 a step, and should be
// brought to 0.3. The best return is about −0.3, and a blind controller gets about −7.
#include "swingup/plugin.h"

enum { GAIN, UNIT, OFFSET, CONSTANT, SLOT, FLAG_AFTER }; // settings
enum { POSITION, STEPS_NEAR, STATE_SIZE };

static void reset(double *state, const su_plugin_env *env) {
    state[POSITION] = su_plugin_uniform(env, -1, 1);
}

static su_plugin_outcome step(double *state, const double *control, const su_plugin_env *env) {
    state[POSITION] += control[0] / 1.2;
    const double miss = state[POSITION] - 0.3, cost = miss * miss;
    state[STEPS_NEAR] += cost < 1e-3;
    return (su_plugin_outcome){.reward = -env->settings[GAIN] * (cost < 4 ? cost : 4)};
}

// The other observation is constant, unless the slider has been near its goal for long enough.
static void observe(double *observation, const double *state, const double *settings) {
    const int slot = (int)settings[SLOT];
    observation[slot] = settings[OFFSET] + settings[UNIT] * state[POSITION];
    observation[1 - slot] = settings[CONSTANT] + (state[STEPS_NEAR] > settings[FLAG_AFTER]);
}

const su_plugin su_plugin_task = {
    .abi = SU_PLUGIN_ABI,
    .name = "Slide-v0",
    .max_steps = 20,
    .state_size = STATE_SIZE,
    .observation_size = 2,
    .observations = {{"ranged", -1, 1}},
    .controls = {{"push", -0.3, 0.3}},
    .settings = {{"gain", 1, 0, 1e9, "Factor on rewards"},
                 {"unit", 1, 0, 1e9, "Factor on the observed position"},
                 {"offset", 0, -1e9, 1e9, "Added to the observed position"},
                 {"constant", 0, -1e9, 1e9, "The other observation"},
                 {"slot", 0, 0, 1, "1 puts the position where no range is declared"},
                 {"flag_after", 99, 0, 99, "Steps near the goal that raise the other observation"}},
    .reset = reset,
    .step = step,
    .observe = observe,
};
