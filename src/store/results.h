// A results folder, read back. This needs no task or algorithm, and loads no plug-in.
#pragma once

#include <jansson.h>

#include "config/experiment.h"
#include "store/run_result.h"

// What a task declares about one of its settings.
typedef struct {
    su_role role;
    const char *initial; // the default
    const char *in_test; // the setting that does its job in held-out episodes, or NULL
} su_setting_facts;

// One of the task's own metrics.
typedef struct {
    const char *name, *title;
    const char *task; // on which it is measured, if not the experiment's own; or NULL
    bool is_score;    // of that task, on the test starts: what its test_score measures
    bool from_rest;   // one episode, whatever the test's seed
} su_metric_facts;

// One point of a tuned experiment's search.
typedef struct {
    const su_pair *settings; // those that were searched
    size_t setting_count;
    int runs;
    int64_t steps;  // of all its runs
    double seconds; // likewise
    double score;   // by validation; NaN if its runs failed
} su_trial_results;

// One setting that was searched.
typedef struct {
    const char *setting;
    double low, high; // NaN for a list of choices
    bool is_log;
    bool low_is_limit, high_is_limit; // the setting accepts nothing beyond
    const char *const *choices;
    size_t choice_count;
} su_searched_range;

typedef struct {
    const su_searched_range *space;
    size_t space_count;
    const su_trial_results *trials; // none unless the experiment is tuned
    size_t trial_count;
    int defaults; // the trial that is the experiment as it would be untuned, or −1
    int winner; // an index of `trials`, whose settings are the experiment's; −1 until it is known
} su_tuning_results;

typedef struct {
    const char *name, *group, *method;
    const char *task, *algorithm;
    const char *task_build; // a checksum of a plug-in's file, or "". Another build is another task
    int task_revision, algorithm_revision;
    const char *score_name; // of the task: "return", "mean height"
    bool evolved;           // train_score is a best fitness, not a mean of exploring episodes

    // A setting that is newer than the runs has the value that gave their behaviour.
    const su_pair *swept, *task_settings, *settings;
    size_t swept_count, task_setting_count, setting_count;
    const su_setting_facts *task_setting_facts; // [task_setting_count]
    const su_pair *conditions;                  // of training and validation
    size_t condition_count;
    const char *start_from; // the path of the policy that gave its runs a head start, or NULL

    su_test_settings test;
    const su_metric_facts *metrics;
    size_t metric_count;
    double reference_low, reference_high; // scores that normalise to 0 and 1; NaN if undeclared
    const su_variation *robustness;
    size_t robustness_count;
    su_tuning_results tuning;

    su_budget budget;
    int planned_runs;
    su_run_result *runs; // the finished ones, by number
    size_t run_count;
} su_experiment_results;

typedef struct su_results {
    const char *folder, *name, *title;
    uint64_t seed;
    json_t *report;            // the config's `report` section, or NULL
    const su_pair *provenance; // the program's version, the CPU, the instruction set and so on
    size_t provenance_count;
    su_experiment_results *experiments; // in the config's order
    size_t experiment_count;
    struct su_results_source *source; // the reader's own
    su_arena arena;
} su_results;

// Runs that are unfinished or damaged are left out, but the loss of one that runs.csv lists is an
// error. A newer format is refused by name. It writes nothing, whatever the folder's format.
su_results *su_results_load(const char *folder, su_error *error);
void su_results_destroy(su_results *results);

// Traces stay on disk until they are asked for. `run` is one of the experiment's.
bool su_results_traces(su_trace *before, su_trace *after, su_arena *arena,
                       const su_results *results, const su_experiment_results *experiment,
                       const su_run_result *run, su_error *error);
