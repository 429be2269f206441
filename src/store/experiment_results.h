// One experiment of a results folder: what it was, and what its runs came to.
#pragma once

#include "config/experiment.h"
#include "store/run_result.h"

// The algorithm of runs that were trained elsewhere, and only scored here.
#define SU_OUTSIDE "outside"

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

// All but the runs and the search's outcome, from a description and the manifest's `tasks`, whose
// strings it borrows. False if they make no sense, or the arena fails.
bool su_experiment_unpack(su_experiment_results *experiment, su_arena *arena, json_t *description,
                          const json_t *tasks);
