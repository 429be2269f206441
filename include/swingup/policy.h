// Trained controllers: load, run, score and export them.
#ifndef SWINGUP_POLICY_H
#define SWINGUP_POLICY_H

#include "common.h"

SU_BEGIN_DECLARATIONS

SU_API su_policy *su_policy_load(const char *path, su_error *error);
SU_API bool su_policy_save(const su_policy *policy, const char *path, su_error *error);
SU_API void su_policy_destroy(su_policy *policy);

// The pointers last as long as the policy.
typedef struct {
    const char *task;     // the one that trained it
    int observation_size; // with any history: history·reading_size + (history − 1)·control_size
    int control_size;
    int history;      // how many observations it sees, with its controls between them; at least 1
    int reading_size; // of one of those

    // Each is NULL where the file does not say.
    const char *const *observation_names; // [reading_size]
    const char *const *control_names;     // [control_size]
    const char *source; // of a task that is not built in: "plugin", "gymnasium" or "envpool"
    const char *id;     // of an environment of those last two
    const char *spaces; // of a Python environment, as JSON
} su_policy_info;

SU_API su_policy_info su_policy_describe(const su_policy *policy);

// The built-in task that trained the policy, with the settings and the history that it had. Never
// loads a plug-in, or starts Python.
SU_API su_task *su_policy_create_task(const su_policy *policy, su_error *error);

// Gives any task, such as a plug-in that you loaded, those settings and that history. A task of
// another name takes the settings that it shares, but keeps its own time limit.
SU_API bool su_policy_configure_task(const su_policy *policy, su_task *task, su_error *error);

// True if the policy records another plug-in, or other files of its settings, than the task has.
SU_API bool su_policy_is_of_another_build(const su_policy *policy, const su_task *task);

// One raw observation, [observation_size], to one control, [control_size], in the float64
// arithmetic of every evaluation. It keeps no state, and is safe from several threads. A history is
// stacked oldest first: observation, control, observation.
SU_API void su_policy_act(const su_policy *policy, double *control, const float *observation);

// Runs one policy on one plant or on many at once, which is much faster than one by one, and keeps
// each plant's history. In float64 it gives the bits of su_policy_act. The policy must outlive it.
typedef struct su_controller su_controller;

SU_API su_controller *su_controller_create(const su_policy *policy, su_precision precision,
                                           su_error *error);
SU_API void su_controller_destroy(su_controller *controller);

// From [count][reading_size] to [count][control_size]. With a history, row i is plant i in every
// call. Only a call with more plants than any before allocates; it is false if that fails.
SU_API bool su_controller_act(su_controller *controller, double *controls,
                              const float *observations, size_t count);

// Forget the history of every plant, or of one, as at the start of an episode.
SU_API void su_controller_reset(su_controller *controller);
SU_API void su_controller_reset_plant(su_controller *controller, size_t plant);

typedef struct {
    int64_t episodes;
    // Of the episodes' scores, and all NaN if any failed. sd divides by n − 1, and is 0 for one.
    double mean, sd, worst, best;
    // Where the task has these metrics, as AcrobotHeight-v0 does, and otherwise NaN:
    double held_upright; // the share of episodes above a height of 0.95 for their last 50 steps
    double from_rest;    // the mean height of one episode from rest

    int64_t terminated, failed;          // the rest were truncated
    int64_t worst_episode, best_episode; // from 0; the first of equals, and a failed one is worst
} su_evaluation;

typedef enum {
    SU_TRUNCATED,      // by the time limit
    SU_TERMINATED,     // by the task
    SU_EPISODE_FAILED, // a control, a state or a reward was not finite
} su_ending;

typedef struct {
    double score;
    int steps;
    su_ending ending;
} su_episode_result;

// Greedy episodes from the test starts. A study's `test.seed` and `test.episodes` give its
// `test_score`.
SU_API bool su_policy_evaluate(su_evaluation *evaluation, const su_policy *policy,
                               const su_task *task, uint64_t seed, int64_t episodes,
                               su_error *error);

// The same, with each episode's result in `each`, [episodes].
SU_API bool su_policy_evaluate_each(su_evaluation *evaluation, su_episode_result *each,
                                    const su_policy *policy, const su_task *task, uint64_t seed,
                                    int64_t episodes, su_error *error);

// `format` is "c" or "onnx", or NULL to go by the extension, .h or .onnx. `name` is the prefix of
// the C identifiers, or NULL for the file's name. Without `force`, only an unedited export of the
// same format is replaced.
SU_API bool su_policy_export(const su_policy *policy, const char *path, const char *format,
                             const char *name, bool force, su_error *error);

SU_END_DECLARATIONS

#endif
