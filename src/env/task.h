// A task is a type, which is fixed, and the settings and conditions that a user gave it.
#pragma once

#include "core/isa.h"
#include "core/random.h"
#include "core/settings.h"
#include "env/conditions.h"
#include "swingup/plugin.h"
#include "swingup/task.h"

enum {
    SU_MAX_OBSERVATIONS = SU_PLUGIN_MAX_OBSERVATIONS, // with any history
    SU_MAX_CONTROLS = SU_PLUGIN_MAX_CONTROLS,
    SU_MAX_METRICS = SU_PLUGIN_MAX_METRICS,
    SU_MAX_SIGNALS = 8,
    SU_MAX_STATE = 16, // of a task in lanes
};

typedef struct su_envs su_envs;

// Settings may make the starts of training episodes differ from those of held-out ones.
typedef enum { SU_TRAINING, SU_HELD_OUT } su_phase;

// Every task's settings struct begins with this, as a member called `episode`.
typedef struct {
    int max_steps;
} su_episode_settings;

#define SU_EPISODE_SETTINGS(initial)                                                               \
    SU_COUNT(su_episode_settings, max_steps, initial, 1, 1e6, "Steps until an episode is cut off", \
             .role = SU_TIME_LIMIT)

// A further score of a policy: one number for each test episode, and then their mean.
typedef struct {
    const char *name, *title;
    su_over_steps over;

    // All that follow are optional.
    // Makes an episode's number 1 if the value was above `held_above` on this many last steps, or
    // on all of a shorter episode, and 0 otherwise. The metric is then a share.
    int held_steps;
    double held_above;
    // The built-in task that is played, on the policy's plant but with its own starts and time
    // limit. It declares the same metrics. Otherwise the policy's task is played.
    const char *task;
    su_pair fixed_start;  // a setting that leaves one start, so that one episode is played
    bool is_task_score;   // it is the score of `task`, so it can rank policies from other tasks
    const char *eval_key; // `eval` shows it under this name, when it plays `task`
} su_task_metric;

// A task that runs in lanes. Its source is compiled for each precision and instruction set.
typedef struct {
    // Draws one start into `state`, [state_size], which arrives zeroed.
    void (*reset)(double *state, const void *settings, su_phase phase, su_random *random);
    // What a step needs of the settings, [constant_count]. Each lane has its own.
    void (*derive)(double *constants, const void *settings);
    int constant_count;
    // Advances the active lanes under controls that are already legal. Writes state, reward,
    // observation and the bits of `terminated`, and of `truncated` for a limit of its own.
    void (*step)(su_envs *envs);
    // Writes one vector's observations, and whatever else is derived from its state.
    void (*observe)(su_envs *envs, int vector);
} su_physics;

typedef struct {
    const char *name, *summary;
    int revision; // from 0, and raised by any fix that changes what the same settings train
    // How a config names it: {"plugin", "/a/b.so"}, {"gymnasium", "Hopper-v5"}. See su_task_source.
    su_pair source;
    const char *spaces;                   // of a Python environment, as JSON; otherwise NULL
    const char *score_name;               // what a score is, for an axis: "return", "mean height"
    bool score_is_mean;                   // of an episode's rewards; otherwise it is their sum
    double reference_low, reference_high; // at the default settings; equal if there are none
    const su_setting *settings;
    size_t settings_size;
    uint64_t path_settings; // the bits of those rows of `settings` that name files

    int state_size, observation_size, control_size;
    const char *const *observation_names, *const *control_names; // one for each
    // Where given, (observation − shift)·scale lies in about [−1, 1].
    const float *observation_shift, *observation_scale; // [observation_size]
    const float *control_low, *control_high;            // [control_size]
    int control_levels;     // of a discrete task, evenly spaced in each dimension; otherwise 0
    const int *each_levels; // optional, [control_size]: where they differ. See su_task_levels

    // Optional: true if all training episodes under one policy are the same.
    bool (*is_deterministic)(const su_task *task);
    const struct su_stepper *stepper; // what steps it; NULL for a task in lanes
    su_physics physics;               // of a task in lanes
    bool is_replayed;                 // its stepper cannot save an episode: see playback.c
    double step_cost;                 // roughly, in nanoseconds for one environment
    int usual_steps; // optional: an episode's length, where the default max_steps is only a guard
    int block_lanes; // optional: overrides su_task_block_lanes

    // Quantities worth plotting, the most telling first. Without `signals`, they are the first
    // observations.
    int signal_count;
    const char *const *signal_names;  // [signal_count]
    const char *const *signal_titles; // optional, [signal_count]: "angle (rad)"
    void (*signals)(double *values, const void *settings, const double *state);
    // Optional. A stepper may draw instead, from more than the signals.
    void (*draw)(su_canvas *canvas, const void *settings, const double *signals);
    double (*step_seconds)(const su_task *task); // optional

    // Their values are the rewards, unless the stepper measures others.
    const su_task_metric *metrics;
    int metric_count;
} su_task_type;

struct su_task {
    const su_task_type *type;  // what a policy faces: the plant, widened by any history
    const su_task_type *plant; // as it was declared
    su_physics physics[2];     // by su_precision, for this CPU
    void *settings;            // the struct that type->settings describes
    su_conditions conditions;
    // A checksum of a plug-in's file and of the files that its settings name; otherwise empty.
    su_word build;
    uint64_t plugin_checksum;
    const char *plugin; // the shared object that it came from, or NULL
    void *library;      // dlopen's handle for that
    struct su_shared_type *shared;
    su_arena arena;
};

// The built-in types, in the order of `swingup list`. Ends with NULL.
const su_task_type *const *su_task_types(void);

// A task with default settings, of a type that lives in `owner`. It takes that arena over, even if
// it fails, and frees it with the last of the task's copies.
su_task *su_task_of_type(su_arena *owner, const su_task_type *type, su_error *error);

su_task *su_task_copy(const su_task *task, su_error *error);

// The copy keeps only the history of the conditions, which is part of a policy.
su_task *su_task_copy_plain(const su_task *task, su_error *error);

// The task that a metric of `task` is measured on, with the same conditions.
su_task *su_task_for_metric(const su_task *task, const su_task_metric *metric, su_error *error);

// In plant, settings and conditions.
bool su_task_equal(const su_task *a, const su_task *b);

// Call it after writing to `settings` directly. Makes the paths among them absolute, from `folder`
// or if that is NULL from the present one, and brings `build` up to date.
bool su_task_find_files(su_task *task, const char *folder, su_error *error);

// Takes those of the pairs that name one of the task's settings, and passes over the rest.
bool su_task_adopt(su_task *task, const su_pair *pairs, size_t count, su_error *error);

// The same for all the settings of a stored run or policy. One that it predates gets its `earlier`
// value, where that has any effect.
bool su_task_recall(su_task *task, const su_pair *pairs, size_t count, su_error *error);

// The conditions that are on, with keys such as "delay" and "randomize.mass".
su_pair *su_task_conditions(size_t *count, su_arena *arena, const su_task *task);

// The key and the value that name the task in a config.
su_pair su_task_source(const su_task *task);

// False if the task declares none, or if its settings make the test another one.
bool su_task_reference(const su_task *task, double *low, double *high);

int su_task_max_steps(const su_task *task);

// The length of an episode to plan with: max_steps, unless that is only a guard.
int su_task_usual_steps(const su_task *task);

bool su_task_is_deterministic(const su_task *task);

// 0 if it is not known.
double su_task_step_seconds(const su_task *task);

// How many of a learner's environments belong in one block: SU_LANES, or fewer of a slow task, so
// that threads can share them. It depends on the type alone.
int su_task_block_lanes(const su_task *task);

// Of one control: 0 if it is continuous, and 1 if it has only its lower bound.
static inline int su_task_levels(const su_task_type *type, int control) {
    return type->each_levels ? type->each_levels[control] : type->control_levels;
}

// An episode's score, from the sum of its rewards and its length.
double su_task_score(const su_task *task, double reward_sum, int steps);
