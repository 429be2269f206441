// A task of your own. Define `su_plugin_task`, compile it to a shared object, and name that in a
// config as `task: {plugin: my-task.so}`. There is nothing to link against.
//
// The functions are called from many threads, for many environments in turn. They must keep all
// that changes in `state` or in the environment's instance, and draw random numbers from `env`.
#ifndef SWINGUP_PLUGIN_H
#define SWINGUP_PLUGIN_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

// Changes whenever the layout of anything here does.
#define SU_PLUGIN_ABI 2

enum {
    SU_PLUGIN_MAX_STATE = 65536,
    SU_PLUGIN_MAX_OBSERVATIONS = 4096,
    SU_PLUGIN_MAX_CONTROLS = 256,
    SU_PLUGIN_MAX_SETTINGS = 32,
    SU_PLUGIN_MAX_TEXTS = 8,
    SU_PLUGIN_MAX_METRICS = 16,
    SU_PLUGIN_MAX_MARKS = 64
};

// What surrounds one environment, for the length of one call.
typedef struct {
    const double *settings; // in the order of their declaration
    bool training;          // false in held-out episodes
    void *stream;           // for the two functions below
    double (*uniform)(void *stream, double low, double high);
    double (*normal)(void *stream);
    const char *const *texts; // the text settings, in the order of their declaration
    void *instance;           // what `create` returned for this environment
    void *batch;              // for the function below
    void (*stop)(void *batch, const char *message);
} su_plugin_env;

static inline double su_plugin_uniform(const su_plugin_env *env, double low, double high) {
    return env->uniform(env->stream, low, high);
}

// Mean 0, standard deviation 1.
static inline double su_plugin_normal(const su_plugin_env *env) {
    return env->normal(env->stream);
}

// Stops the study with this message. Return soon after it: only `destroy` will follow.
static inline void su_plugin_fail(const su_plugin_env *env, const char *message) {
    env->stop(env->batch, message);
}

typedef struct {
    double reward;
    bool terminated; // by the task itself; the time limit is not the plug-in's concern
} su_plugin_outcome;

// Names of ranges, settings and metrics are lower-case letters, digits and '_', and begin with a
// letter. An observation whose range is unknown has 0 for both ends.
typedef struct {
    const char *name;
    double low, high;
} su_plugin_range;

typedef struct {
    const char *name;
    double initial, min, max;
    const char *help; // one line
} su_plugin_setting;

typedef struct {
    const char *name, *initial;
    const char *help; // one line
    bool is_path;     // of a file. It arrives absolute; `initial` is relative to the plug-in
} su_plugin_text;

// How the values of an episode's steps become one number.
typedef enum { SU_STEP_MEAN, SU_STEP_SUM, SU_STEP_MAX, SU_STEP_MIN, SU_STEP_LAST } su_over_steps;

// A further score, which is averaged over the test episodes.
typedef struct {
    const char *name;
    const char *title; // one line
    su_over_steps over;
} su_plugin_metric;

typedef enum {
    SU_MARK_LINE, // from (x, y) to (x2, y2), `size` thick
    SU_MARK_DISC, // around (x, y), with a radius of `size`
    SU_MARK_BOX,  // with opposite corners at (x, y) and (x2, y2)
} su_mark_kind;

typedef enum { SU_INK_BODY, SU_INK_ACCENT, SU_INK_GROUND, SU_INK_GOAL } su_ink;

// In any one unit of length, with y up. A size of 0 asks for a thin line or a dot.
typedef struct {
    su_mark_kind kind;
    su_ink ink;
    float x, y, x2, y2, size;
} su_mark;

// Later marks cover earlier ones.
typedef struct {
    int count;
    su_mark marks[SU_PLUGIN_MAX_MARKS];
} su_canvas;

static inline void su_canvas_add(su_canvas *canvas, su_mark_kind kind, su_ink ink, double x,
                                 double y, double x2, double y2, double size) {
    const su_mark mark = {kind, ink, (float)x, (float)y, (float)x2, (float)y2, (float)size};
    if (canvas->count < SU_PLUGIN_MAX_MARKS)
        canvas->marks[canvas->count++] = mark;
}

static inline void su_canvas_line(su_canvas *canvas, su_ink ink, double x, double y, double x2,
                                  double y2, double thickness) {
    su_canvas_add(canvas, SU_MARK_LINE, ink, x, y, x2, y2, thickness);
}

static inline void su_canvas_disc(su_canvas *canvas, su_ink ink, double x, double y,
                                  double radius) {
    su_canvas_add(canvas, SU_MARK_DISC, ink, x, y, x, y, radius);
}

static inline void su_canvas_box(su_canvas *canvas, su_ink ink, double x, double y, double x2,
                                 double y2) {
    su_canvas_add(canvas, SU_MARK_BOX, ink, x, y, x2, y2, 0);
}

// Each list ends at its first entry without a name. What is optional may be left zero.
typedef struct {
    int abi;             // SU_PLUGIN_ABI
    const char *name;    // letters, digits, '-', '_' and '.', such as "Puck-v0"
    const char *summary; // optional: one line
    int max_steps;       // the default length at which an episode is cut off
    int state_size, observation_size;

    // Optional: the names and usual ranges of the first observations. Reports plot the first eight.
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

    // All that follows is optional.

    // Without it, the observation is the start of the state.
    void (*observe)(double *observation, const double *state, const double *settings);

    su_plugin_text texts[SU_PLUGIN_MAX_TEXTS];
    // Names of settings that bear on training alone. Held-out episodes get their defaults.
    const char *training_only[SU_PLUGIN_MAX_SETTINGS];

    // The scores that count as 0 and as 1 in comparisons across tasks, at the default settings.
    double reference_low, reference_high;

    // `measure` gives each metric's value after a step.
    su_plugin_metric metrics[SU_PLUGIN_MAX_METRICS];
    void (*measure)(double *values, const double *state, const double *settings);

    // The same marks in the same order, whatever the state.
    void (*draw)(su_canvas *canvas, const double *state, const double *settings);
    double step_seconds; // of simulated time, for plots and the animation

    // A simulator of its own for each environment, which lasts over many episodes and is used by
    // one thread at a time. `create` draws no random numbers, and returns NULL if it fails.
    void *(*create)(const su_plugin_env *env);
    void (*destroy)(void *instance);
    // Copy the instance into `state` for a checkpoint, and back into a new instance. Without them,
    // a resumed run plays its open episodes again.
    void (*save)(double *state, const su_plugin_env *env);
    void (*restore)(const double *state, const su_plugin_env *env);
    // Roughly, in microseconds. Slow environments are spread over more threads. The default is 20
    // with `create`, and 0.05 without.
    double step_cost;
} su_plugin;

extern __attribute__((visibility("default"))) const su_plugin su_plugin_task;

#ifdef __cplusplus
}
#endif

#endif
