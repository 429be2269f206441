// A plug-in for tests, of Humanoid's size or with -DWIDEST of the largest. Each control should be a
// quarter, plus half of one of the last observations. Idle controls score about −1.46.
#include "swingup/plugin.h"

#ifdef WIDEST
enum { OBSERVATIONS = 4096, CONTROLS = 256 };
#define CONTROL_NAMES SIXTY_FOUR("a"), SIXTY_FOUR("b"), SIXTY_FOUR("c"), SIXTY_FOUR("d")
#else
enum { OBSERVATIONS = 348, CONTROLS = 17 };
#define CONTROL_NAMES SIXTEEN("a"), ONE("b")
#endif

#define ONE(name)                                                                                  \
    { name, -1, 1 }
#define FOUR(name) ONE(name "0"), ONE(name "1"), ONE(name "2"), ONE(name "3")
#define SIXTEEN(name) FOUR(name "0"), FOUR(name "1"), FOUR(name "2"), FOUR(name "3")
#define SIXTY_FOUR(name) SIXTEEN(name "0"), SIXTEEN(name "1"), SIXTEEN(name "2"), SIXTEEN(name "3")

static void reset(double *state, const su_plugin_env *env) {
    const double lean = su_plugin_uniform(env, -1, 1);
    for (int i = OBSERVATIONS - CONTROLS; i < OBSERVATIONS; i++)
        state[i] = i % 2 ? lean : -lean;
}

static su_plugin_outcome step(double *state, const double *control, const su_plugin_env *env) {
    double squares = 0;
    for (int i = 0; i < CONTROLS; i++) {
        const double miss = control[i] - 0.25 - state[OBSERVATIONS - CONTROLS + i] / 2;
        squares += miss * miss;
    }
    reset(state, env);
    return (su_plugin_outcome){.reward = -squares / CONTROLS};
}

const su_plugin su_plugin_task = {
    .abi = SU_PLUGIN_ABI,
    .name = "Wide-v0",
    .max_steps = 10,
    .state_size = OBSERVATIONS,
    .observation_size = OBSERVATIONS,
    .controls = {CONTROL_NAMES},
    .reset = reset,
    .step = step,
};
