// A task of your own. Define `su_plugin_task`, compile it to a shared object, and name that in a
// config as `task: {plugin: my-task.so}`. There is nothing to link against.
//
// The functions are called from many threads, for many environments in turn. They must keep all
// that changes in `state`, and draw random numbers from `env` alone.
#ifndef SWINGUP_PLUGIN_H
#define SWINGUP_PLUGIN_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Changes whenever the layout of anything here does.
#define SU_PLUGIN_ABI 1

enum {
    SU_PLUGIN_MAX_STATE = 256,
    SU_PLUGIN_MAX_OBSERVATIONS = 256,
    SU_PLUGIN_MAX_CONTROLS = 16,
    SU_PLUGIN_MAX_SETTINGS = 32
};

// What surrounds one environment, for the length of one call.
typedef struct {
    const double *settings; // in the order of their declaration
    bool training;          // false in held-out episodes
    void *stream;           // for the two functions below
    double (*uniform)(void *stream, double low, double high);
    double (*normal)(void *stream);
} su_plugin_env;

static inline double su_plugin_uniform(const su_plugin_env *env, double low, double high) {
    return env->uniform(env->stream, low, high);
}

// Mean 0, standard deviation 1.
static inline double su_plugin_normal(const su_plugin_env *env) {
    return env->normal(env->stream);
}

typedef struct {
    double reward;
    bool terminated; // by the task itself; the time limit is not the plug-in's concern
} su_plugin_outcome;

// Names of ranges and settings are lower-case letters, digits and '_', and begin with a letter.
typedef struct {
    const char *name;
    double low, high;
} su_plugin_range;

typedef struct {
    const char *name;
    double initial, min, max;
    const char *help; // one line
} su_plugin_setting;

// Each list ends at its first entry without a name. What is optional may be left zero.
typedef struct {
    int abi;             // SU_PLUGIN_ABI
    const char *name;    // letters, digits, '-', '_' and '.', such as "Puck-v0"
    const char *summary; // optional: one line
    int max_steps;       // the default length at which an episode is cut off
    int state_size, observation_size;

    // Optional: the usual ranges of the first observations. An algorithm that scales its inputs
    // goes by them, and traces record the first eight.
    su_plugin_range observations[SU_PLUGIN_MAX_OBSERVATIONS];
    su_plugin_range controls[SU_PLUGIN_MAX_CONTROLS];
    int control_levels; // optional: each control takes only this many values, evenly spaced
    su_plugin_setting settings[SU_PLUGIN_MAX_SETTINGS]; // optional

    bool score_is_mean; // optional: an episode's score is its mean reward, not the sum
    bool deterministic; // optional: training draws no random numbers, so one episode tells all

    // Draws a start. `state` arrives zeroed.
    void (*reset)(double *state, const su_plugin_env *env);
    // Advances `state`, which is finite, under controls that are within their ranges.
    su_plugin_outcome (*step)(double *state, const double *control, const su_plugin_env *env);
    // Optional: without it, the observation is the start of the state.
    void (*observe)(double *observation, const double *state, const double *settings);
} su_plugin;

extern __attribute__((visibility("default"))) const su_plugin su_plugin_task;

#ifdef __cplusplus
}
#endif

#endif
