// A report in the making, and the experiments that it is about.
#pragma once

#include "config/report_settings.h"
#include "report/markdown.h"
#include "stats/statistics.h"
#include "store/ledger.h"
#include "store/results.h"

typedef struct su_entry su_entry;

// One metric over an experiment's runs.
typedef struct {
    const su_entry *entry;
    const char *metric, *title; // "test_score", "held-out return"; plain text
    const char *task, *with;    // where it is measured, and that task's changed settings
    const char *key;            // scores measure the same thing if their keys are equal
    bool is_score;              // of a task on the test starts: its own, or another on its plant
    // Lowest first, after a -INFINITY for each run without a score: tests rank those last.
    const double *ranked;
    size_t ranked_count;
    const double *real; // the rest of `ranked`
    size_t count;       // of them
    su_description about;
    su_interval interval; // of the IQM
    double gap;           // the least difference that its digits must show
} su_scores;

struct su_entry {
    size_t index; // in the configs' order
    const su_results *study;
    const su_report_settings *asked; // its study's `report` section
    const su_experiment_results *data;
    const char *label;      // unique in the report
    const char *name;       // the label, as markdown
    const char *short_name; // the same, or its method or algorithm where that is enough on its task
    const char *tag;        // for figures: the label without what all of its task's entries share
    const char *method;     // plain text; with the folder in front where labels have it
    const char *changed;    // the task's settings that are not at their defaults: "mass2=2, dt=0.1"
    // Equal for entries that were tested alike, and for those that were validated alike. The latter
    // is NULL unless every run that finished was validated.
    const char *test_key, *validation_key;
    bool is_standard;  // its test has the task's default settings, and no conditions
    bool is_outside;   // it was scored here but trained elsewhere, so it has no curves or costs
    bool is_best_cell; // of those of its sweep with its algorithm and its test
    size_t cell_count; // of those, if it is

    su_scores *scores; // test_score, train_score, best_score and the task's own, in that order
    size_t score_count;
    const su_scores *test;           // the first of them
    double steps, episodes, seconds; // the mean of a run; NaN where unknown

    // What a policy scores before it has learned, and the best typical score on the same test. NaN
    // if unknown.
    double floor, top;
    size_t diverged, untrained;
    size_t failed;    // those, and the runs that end less than halfway from `floor` to `top`
    size_t collapsed; // the runs that end a quarter of that way below their own best policy
};

// Entries that share a key.
typedef struct {
    const char *key;
    su_entry **members;
    size_t count;
} su_group;

typedef struct {
    su_group *items;
    size_t count;
} su_groups;

// Nothing that writes a part of a report returns a failure. It sticks here, or in the arena.
typedef struct {
    su_results **studies;
    su_report_settings *asked; // [study_count]
    size_t study_count;
    su_group all;
    // By test_key, so the entries of each can be ranked. A group's key is its title, as plain text:
    // the task, and whatever tells it from other tests of that task.
    su_groups tasks;
    struct su_family *families;  // a list
    const struct su_cast *casts; // see figures/cast.h

    su_text page;               // report.md
    su_text findings, cautions; // bullets for the opening, which is written last
    su_ledger *ledger;          // of the output folder
    json_t *shown;              // has each figure's file name and each caption as a key
    su_arena arena;
    bool failed;
    su_error error;
} su_report;

#define su_print(report, ...) su_text_printf(&(report)->page, __VA_ARGS__)

// Without any runs if the entry has no such metric.
const su_scores *su_scores_of(const su_entry *entry, const char *metric);

// Higher is better, and -INFINITY ranks last. So does NaN if the run diverged; otherwise it is left
// out.
typedef double su_value_of(const su_run_result *run, const void *context);

// Fills in `ranked` and all that follows it, from the runs of `entry`.
void su_collect_scores(su_scores *scores, su_arena *arena, su_value_of *value_of,
                       const void *context);

// A score, with the digits that these scores need.
su_word su_word_in(const su_scores *scores, double score);

// "0.438 [0.431, 0.442]", or with a range, "0.438 (0.425 to 0.451)"
const char *su_typical_text(su_arena *arena, const su_scores *scores);

// "Acrobot-v1 with mass2=2", as plain text.
const char *su_place_of(su_arena *arena, const su_scores *scores);

// Groups and members keep their order. An entry whose key is NULL is left out.
typedef const char *su_key_of(su_arena *arena, const su_entry *entry, const void *context);
su_groups su_group_by(su_arena *arena, const su_group *entries, su_key_of *key_of,
                      const void *context);

// A key for entries that were tested alike.
const char *su_test_key(su_arena *arena, const su_entry *entry, const void *context);

// A key that takes the name of a swept setting.
const char *su_swept_value(su_arena *arena, const su_entry *entry, const void *key);

// All entries by their task's name, whatever its settings.
su_groups su_by_task_name(su_report *report);

// Those of the entries that are this study's experiment, sweep or method of this name.
su_group su_select(su_arena *arena, const su_group *entries, const su_results *study,
                   const char *name);

// "`a`, `b` and `c`", or of many, "12 experiments".
const char *su_names_of(su_arena *arena, const su_group *entries);

// For qsort, on pointers to scores: best first by interquartile mean. Those with no score for over
// a quarter of their runs, and so for one in their middle half, come after the rest.
int su_better_first(const void *a, const void *b);

// A copy, in that order by test_score.
su_group su_by_standing(su_arena *arena, const su_group *entries);

// The same, cut to `most`. Every best cell stays, even if that makes more.
su_group su_shown(su_arena *arena, const su_group *entries, size_t most);
