// Results folders and their reports, and controllers from elsewhere that are ranked in them.
#ifndef SWINGUP_RESULTS_H
#define SWINGUP_RESULTS_H

#include "common.h"

SU_BEGIN_DECLARATIONS

typedef struct su_results su_results;

// Reads a folder as it is now. It writes nothing, and runs no plug-in or Python.
SU_API su_results *su_results_open(const char *folder, su_error *error);
SU_API void su_results_close(su_results *results);

// The pointers last as long as the results.
typedef struct {
    const char *name, *method, *task, *algorithm;
    size_t runs; // the finished ones
    uint64_t test_seed;
    int64_t test_episodes;
} su_experiment_info;

// Experiments are in the config's order.
SU_API size_t su_results_count(const su_results *results);
SU_API su_experiment_info su_results_describe(const su_results *results, size_t experiment);

// `name` is "test_score", "best_score" or another score of runs.csv; NaN if the run has none.
// `run` counts the finished runs.
SU_API double su_results_score(const su_results *results, size_t experiment, size_t run,
                               const char *name);

typedef struct {
    const char *output; // the folder that gets report.md, its figures and its tables
    void (*on_notice)(void *context, const char *message); // optional
    void *context;
} su_report_options;

// One report on all the folders, as `swingup report` writes it.
SU_API bool su_results_report(const char *const *folders, size_t count,
                              const su_report_options *options, su_error *error);

// Plays a task's test episodes, one at a time, for a controller of your own.
typedef struct su_tester su_tester;

// `seed` is a config's `test.seed`. The task must outlive the tester.
SU_API su_tester *su_tester_create(const su_task *task, uint64_t seed, su_error *error);
SU_API void su_tester_destroy(su_tester *tester);

// Both write what to act on next, [observation_size].
SU_API bool su_tester_begin(su_tester *tester, float *observation, int64_t episode,
                            su_error *error);
SU_API bool su_tester_step(su_tester *tester, float *observation, const double *control,
                           su_error *error);

// False while the episode goes on. Otherwise it gives the score, which is NaN if the episode
// failed.
SU_API bool su_tester_ended(const su_tester *tester, double *score);

// Puts the task under the conditions in which the experiment was tested.
SU_API bool su_results_condition_task(su_task *task, const su_results *results, size_t experiment,
                                      su_error *error);

typedef struct {
    const char *name, *method; // the method may be NULL
    const su_task *task;       // under the test's conditions
    const double *test_scores; // [runs]: each the mean of the test's episodes
    size_t runs;
    int64_t steps; // that trained each run, or 0 if that is not known
} su_outside;

// Writes a results folder of scores that were made on the test of the experiment, so that a report
// on both folders ranks them together.
SU_API bool su_results_write_outside(const char *folder, const su_outside *entries, size_t count,
                                     const su_results *results, size_t experiment, su_error *error);

SU_END_DECLARATIONS

#endif
