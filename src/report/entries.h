// A report in the making, and the experiments that it is about.
#pragma once

#include "report/markdown.h"
#include "stats/statistics.h"
#include "store/results.h"

// One metric over an experiment's runs.
typedef struct {
    // Lowest first, after a -INFINITY for each diverged run: tests rank those last.
    double *ranked;
    size_t ranked_count;
    const double *real; // the rest of `ranked`
    size_t count;       // of them
    su_description about;
    su_interval interval; // of the IQM, for the metrics that tables show it for; else NaN
} su_scores;

typedef struct {
    size_t index; // in the configs' order
    const su_results *study;
    const su_experiment_results *data;
    const char *label;      // unique in the report
    const char *name;       // the label, as markdown
    const char *short_name; // the same, or the algorithm where a task's sweep varies only that
    const char *tag;        // for figures: the label without what all of its task's entries share
    // The task settings that are not at their defaults, as "mass2=2, dt=0.1": all of them; those
    // that bear on test_score; and those that bear on the Acrobot's own metrics.
    const char *changed, *tested_with, *physics;
    bool is_plugin; // its defaults are unknown, so all of its settings count as changed
    size_t diverged;
    su_scores scores[SU_METRIC_COUNT];
    double steps, episodes, seconds; // the mean of a run
} su_entry;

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
    size_t study_count;
    su_group all;
    su_groups tasks; // by name
    struct su_family *families;
    size_t family_count;

    su_text page;       // report.md
    const char *output; // the folder
    json_t *figures;    // has the file name of each that is written as a key
    su_arena arena;
    bool failed;
    su_error error;
} su_report;

#define su_print(report, ...) su_text_printf(&(report)->page, __VA_ARGS__)

// Fills `all` and `tasks` from the studies.
void su_gather_entries(su_report *report);
// Its last step: the labels, names and tags.
void su_name_entries(su_report *report);

// Groups and members keep their order. An entry whose key is NULL is left out.
typedef const char *su_key_of(su_arena *arena, const su_entry *entry, const void *context);
su_groups su_group_by(su_arena *arena, const su_group *entries, su_key_of *key_of,
                      const void *context);

// A key that takes the name of a swept setting.
const char *su_swept_value(su_arena *arena, const su_entry *entry, const void *key);

// The study's experiment of this name, or all cells of its sweep of this name.
su_group su_select(su_report *report, const su_results *study, const char *name);

// A copy, best first by interquartile mean. Those with over a quarter of their runs diverged, and
// so with a diverged run in their middle half, come after the rest.
su_group su_by_standing(su_arena *arena, const su_group *entries, su_metric metric);

// By held-out standing if they were tested alike, or else in the configs' order.
su_group su_in_order_shown(su_arena *arena, const su_group *task);

// The first that its own config names under this key of `report:`, or NULL.
const su_entry *su_named_in_config(const su_group *entries, const char *key);

// Of all the entries' runs together.
su_scores su_pool_scores(su_arena *arena, const su_group *entries, su_metric metric);

// Whether test_score means the same for all: one task, with the same settings in the test.
bool su_tested_alike(const su_group *entries);

bool su_is_acrobot(const su_entry *entry);

// The held-out score on the Acrobot's other task.
su_metric su_other_metric(const su_entry *entry);

// The task that measures one of the Acrobot's own metrics.
const char *su_task_of_metric(su_metric metric);
