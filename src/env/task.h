// A task is a type, which is fixed, and the settings that a user gave it.
#pragma once

#include "core/isa.h"
#include "core/random.h"
#include "core/settings.h"
#include "swingup/task.h"

enum { SU_MAX_STATE = 256, SU_MAX_OBSERVATIONS = 256, SU_MAX_CONTROLS = 16, SU_MAX_SIGNALS = 8 };

typedef struct su_envs su_envs;

// Settings may make the starts of training episodes differ from those of held-out ones.
typedef enum { SU_TRAINING, SU_HELD_OUT } su_phase;

// Every task's settings struct begins with this, as a member called `episode`.
typedef struct {
    int max_steps;
} su_episode_settings;

#define SU_EPISODE_SETTINGS(initial)                                                               \
    SU_COUNT(su_episode_settings, max_steps, initial, 1, 1e6, "Steps until an episode is cut off")

// The part of a task that runs in lanes. Its source is compiled for each precision and
// instruction set.
typedef struct {
    // Advances the active lanes under controls that are already legal. Writes state, reward,
    // observation and the bits of `terminated`, and of `truncated` for a limit of its own.
    void (*step)(su_envs *envs);
    // Writes one vector's observations, and whatever else is derived from its state.
    void (*observe)(su_envs *envs, int vector);
} su_physics;

typedef struct {
    const char *name, *summary;
    int revision; // from 0, and raised by any fix that changes what the same settings train
    const char *score_name; // what a score is, for an axis: "return", "mean height"
    bool score_is_mean;     // of an episode's rewards; otherwise it is their sum
    const su_setting *settings;
    size_t settings_size;

    int state_size, observation_size, control_size;
    // Where given, (observation − shift)·scale lies in about [−1, 1].
    const float *observation_shift, *observation_scale; // [observation_size]
    const float *control_low, *control_high;            // [control_size]
    int control_levels; // of a discrete task, evenly spaced in each dimension; otherwise 0

    // Draws one start into `state`, [state_size], which arrives zeroed.
    void (*reset)(double *state, const su_task *task, su_phase phase, su_random *random);
    // Optional: true if all training episodes under one policy are the same.
    bool (*is_deterministic)(const su_task *task);
    su_physics physics;

    // For traces: the controls' names, and quantities worth plotting, the most telling first.
    const char *const *control_names; // [control_size]
    const char *const *signal_names;  // [signal_count]
    int signal_count;
    void (*signals)(double *values, const su_task *task, const double *state);
} su_task_type;

struct su_task {
    const su_task_type *type;
    su_physics physics[2]; // by su_precision, for this CPU
    void *settings;        // the struct that type->settings describes
    const char *plugin;    // the shared object that it came from, or NULL
    void *library;         // dlopen's handle for that
    su_arena arena;
};

// The built-in types, in the order of `swingup list`. Ends with NULL.
const su_task_type *const *su_task_types(void);

// Takes those of the pairs that name one of the task's settings, and passes over the rest.
bool su_task_adopt(su_task *task, const su_pair *pairs, size_t count, su_error *error);

int su_task_max_steps(const su_task *task);
bool su_task_is_deterministic(const su_task *task);

// An episode's score, from the sum of its rewards and its length.
double su_task_score(const su_task *task, double reward_sum, int steps);
