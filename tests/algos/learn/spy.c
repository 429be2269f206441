#include "algos/learn/spy.h"

#include "swingup/plugin.h"

enum { MODE, TOLL };                                   // settings
enum { EPISODE = SPY_OBSERVATIONS, STEP, STATE_SIZE }; // the state, after the observations

spy_log spy_record;

static void reset(double *state, const su_plugin_env *env) {
    for (int i = 0; i < SPY_OBSERVATIONS; i++)
        state[i] = env->settings[MODE] == SPY_STILL ? 1 : su_plugin_normal(env);
    if (env->settings[MODE] != SPY_UNEVEN)
        state[EPISODE] = spy_record.episodes++;
}

static su_plugin_outcome wander(double *state, const double *control, const su_plugin_env *env) {
    const double reward = state[0] * control[0] - control[1];
    for (int i = 0; i < SPY_OBSERVATIONS; i++)
        state[i] = state[i] / 2 + 0.3 * control[i % SPY_CONTROLS] + su_plugin_normal(env);
    return (su_plugin_outcome){reward, su_plugin_uniform(env, 0, 1) < 0.25};
}

static su_plugin_outcome step(double *state, const double *control, const su_plugin_env *env) {
    const int steps = (int)state[STEP]++;
    if (env->settings[MODE] == SPY_UNEVEN)
        return (su_plugin_outcome){1, steps == 9 && state[0] > 0};
    spy_step entry = {.episode = (int)state[EPISODE],
                      .step = steps,
                      .training = env->training,
                      .control = {control[0], control[1]}};
    for (int i = 0; i < SPY_OBSERVATIONS; i++)
        entry.before[i] = (float)state[i];
    const su_plugin_outcome outcome =
        env->settings[MODE] == SPY_WANDER
            ? wander(state, control, env)
            : (su_plugin_outcome){-1 - env->settings[TOLL] * control[0], false};
    for (int i = 0; i < SPY_OBSERVATIONS; i++)
        entry.after[i] = (float)state[i];
    entry.reward = outcome.reward;
    entry.terminated = outcome.terminated;
    if (spy_record.count < SPY_ROOM)
        spy_record.steps[spy_record.count++] = entry;
    return outcome;
}

const su_plugin su_plugin_task = {
    .abi = SU_PLUGIN_ABI,
    .name = "Spy-v0",
    .max_steps = 3,
    .state_size = STATE_SIZE,
    .observation_size = SPY_OBSERVATIONS,
    .controls = {{"first", -1, 3}, {"second", 0, 2}},
    .settings = {{"mode", SPY_WANDER, SPY_WANDER, SPY_UNEVEN, ""}, {"toll", 0, 0, 1, ""}},
    .reset = reset,
    .step = step,
};
