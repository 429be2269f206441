// A plug-in for tests with a simulator of its own, which hides a position and a clock. It can fail,
// and with -DSAVES it can be saved. It traps if it is ever given what the header rules out.
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#include "swingup/plugin.h"

enum { POSITION, SHOWN_HINT, SHOWN_GAIN, CLOCK, HIDDEN_POSITION, STATE_SIZE };
enum { FAILS_AT, DRIFT, HINT };
enum { MODEL };

typedef struct {
    double position, gain;
    int serial;
    bool has_failed;
} rig;

__attribute__((visibility("default"))) atomic_int rigs_alive;
static atomic_int rigs_made;

static void *create(const su_plugin_env *env) {
    char line[32] = "1";
    FILE *model = env->texts[MODEL][0] ? fopen(env->texts[MODEL], "r") : NULL;
    if (model && !fgets(line, sizeof line, model))
        line[0] = '\0';
    if (model)
        fclose(model);
    const double gain = strtod(line, NULL);
    rig *made = gain != 0 ? malloc(sizeof *made) : NULL;
    if (!made) {
        su_plugin_fail(env, "the model has no gain");
        return NULL;
    }
    *made = (rig){.gain = gain, .serial = rigs_made++};
    rigs_alive++;
    return made;
}

static void destroy(void *instance) {
    rigs_alive--;
    free(instance);
}

static rig *sound_rig(const su_plugin_env *env) {
    rig *own = env->instance;
    if (own->has_failed)
        __builtin_trap();
    return own;
}

static void reset(double *state, const su_plugin_env *env) {
    rig *own = sound_rig(env);
    state[POSITION] = own->position = su_plugin_uniform(env, -1, 1);
    state[SHOWN_HINT] = env->settings[HINT];
    state[SHOWN_GAIN] = own->gain;
    state[CLOCK] = 1e6;
}

// With drift, no two instances move alike.
static su_plugin_outcome step(double *state, const double *valve, const su_plugin_env *env) {
    rig *own = sound_rig(env);
    if (valve[0] < -0.3 || valve[0] > 0.3)
        __builtin_trap();
    state[CLOCK] += 0.01;
    own->position +=
        own->gain * valve[0] + 0.01 * su_plugin_normal(env) + env->settings[DRIFT] * own->serial;
    state[POSITION] = own->position;
    own->has_failed = state[CLOCK] - 1e6 > 0.01 * (env->settings[FAILS_AT] - 0.5);
    if (own->has_failed)
        su_plugin_fail(env, "the belt broke");
    return (su_plugin_outcome){.reward = -own->position * own->position};
}

static void measure(double *values, const double *state, const double *settings) {
    (void)settings;
    for (int i = 0; i < 5; i++)
        values[i] = state[CLOCK] - 1e6;
}

#ifdef SAVES
static void save(double *state, const su_plugin_env *env) {
    state[HIDDEN_POSITION] = sound_rig(env)->position;
}

static void restore(const double *state, const su_plugin_env *env) {
    sound_rig(env)->position = state[HIDDEN_POSITION];
}
#endif

const su_plugin su_plugin_task = {
    .abi = SU_PLUGIN_ABI,
    .name = "Rig-v0",
    .max_steps = 30,
    .state_size = STATE_SIZE,
    .observation_size = 3,
    .controls = {{"valve", -0.3, 0.3}},
    .settings = {{"fails_at", 1e9, 1, 1e9, NULL},
                 {"drift", 0, 0, 1, NULL},
                 {"hint", 0, 0, 9, NULL}},
    .texts = {{"model", "", "A file that holds the gain", .is_path = true}},
    .training_only = {"hint"},
    .metrics = {{"mean", NULL, SU_STEP_MEAN},
                {"sum", NULL, SU_STEP_SUM},
                {"max", NULL, SU_STEP_MAX},
                {"min", NULL, SU_STEP_MIN},
                {"last", NULL, SU_STEP_LAST}},
    .measure = measure,
    .reset = reset,
    .step = step,
    .create = create,
    .destroy = destroy,
#ifdef SAVES
    .save = save,
    .restore = restore,
#endif
};
