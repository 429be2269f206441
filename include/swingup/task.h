// Tasks, and many environments of one task stepped together.
#ifndef SWINGUP_TASK_H
#define SWINGUP_TASK_H

#include "common.h"

SU_BEGIN_DECLARATIONS

// A built-in task with its default settings. Case in the name does not matter.
SU_API su_task *su_task_create(const char *name, su_error *error);

// A task from a shared object, as plugin.h describes it. Loading the file runs its code.
SU_API su_task *su_task_load_plugin(const char *path, su_error *error);

SU_API void su_task_destroy(su_task *task);

// `value` is written as in a config. `swingup list TASK` shows the settings.
SU_API bool su_task_set(su_task *task, const char *name, const char *value, su_error *error);

// `key` is "task.mass", "conditions.delay" or "conditions.randomize.mass". A setting that is given
// a value in this way is no longer randomised.
SU_API bool su_task_change(su_task *task, const char *key, const char *value, su_error *error);

// The pointers last as long as the task.
typedef struct {
    const char *name;
    int observation_size, control_size;
    const float *control_low, *control_high; // [control_size]
    int control_levels; // of a discrete task, evenly spaced in each dimension; otherwise 0
    int max_steps;
    const char *const *observation_names, *const *control_names; // one for each
    const int *each_levels; // [control_size], where they differ by control; otherwise NULL
} su_task_info;

SU_API su_task_info su_task_describe(const su_task *task);

typedef struct su_simulator su_simulator;

// What a simulator's environments show. An episode that ends is reset in the same step.
typedef struct {
    const float *observations; // [count][observation_size]: what to act on next
    const double *rewards;     // [count]
    const bool *terminated;    // [count]: by the task, which wins if the limit comes with it
    const bool *truncated;     // [count]: by the time limit
    // Only where an episode has just ended:
    const float *final_observations; // [count][observation_size]
    const double *scores;            // [count]: the episode's return, or the task's own score
} su_timestep;

// `count` environments at the start of training episodes. Each depends on the seed, its index and
// its controls alone. The task must outlive the simulator.
SU_API su_simulator *su_simulator_create(const su_task *task, size_t count, su_precision precision,
                                         uint64_t seed, su_error *error);
SU_API void su_simulator_destroy(su_simulator *simulator);

// Gymnasium's default: an environment whose episode has ended shows its final observation, and the
// next step ignores its control and resets it, with a reward of 0.
SU_API void su_simulator_defer_resets(su_simulator *simulator);

// Fails once the task has, as a plug-in may. From then on every reward is NaN.
SU_API bool su_simulator_check(const su_simulator *simulator, su_error *error);

// Always the same arrays, which each step overwrites.
SU_API const su_timestep *su_simulator_timestep(const su_simulator *simulator);

// `controls` is [count][control_size]. One beyond its bounds is clipped, and a discrete task takes
// the nearest allowed one.
SU_API void su_simulator_step(su_simulator *simulator, const double *controls);

SU_END_DECLARATIONS

#endif
