// The `report:` section of a config. Text that was not given is NULL, and a number NaN.
#pragma once

#include "config/yaml.h"
#include "core/series.h"

enum { SU_MAX_MILESTONES = 8 };

// Each keeps its node, so that a check against the study can say where it stood.
typedef struct {
    const char *claim, *reported;
    const char *better, *worse; // experiments, or sweeps
    const char *metric;         // by default, test_score
    bool on_summaries;          // the authors' signed-rank test is shown too
    const su_node *node;
} su_claim;

typedef struct {
    const char *experiment, *label;
    const char *metric; // a score, "seconds" or "milestone"
    double best, worst, mean, median;
    double value; // of a single run, instead of those four
    double score; // that a milestone reached
    const su_node *node;
} su_published_figure;

typedef struct {
    const char *name;
    double score, spread;
} su_standing;

typedef struct {
    const char *title, *task;
    const char **cautions;
    su_standing *entries;
    size_t caution_count, entry_count;
    const su_node *node;
} su_leaderboard;

typedef struct {
    const char *name, *citation, *url;
    double runs;
    const char **notes;
    su_published_figure *figures;
    su_claim *claims;
    su_leaderboard *leaderboards;
    size_t note_count, figure_count, claim_count, leaderboard_count;
} su_publication;

// Experiments, sweeps or methods that get a verdict among themselves, such as at equal steps.
typedef struct {
    const char *name;
    const char **between;
    size_t count;
    const su_node *node;
} su_contest;

typedef enum { SU_AXIS_AUTO, SU_AXIS_LINEAR, SU_AXIS_LOG } su_axis_choice;

typedef struct {
    const char **notes;
    const char *baseline, *showcase;
    su_axis_choice axis;
    double *milestones;
    su_measure *targets; // a validation score for each task, whose name su_same_name matches
    su_contest *contests;
    su_claim *claims;
    su_publication *published;
    size_t note_count, milestone_count, target_count, contest_count, claim_count, publication_count;
} su_report_settings;

// The result points into the tree and the arena. A NULL section is an empty one.
bool su_report_settings_read(su_report_settings *settings, su_arena *arena, const su_node *section,
                             su_error *error);

// The same from the section as a study or its results keep it.
bool su_report_settings_load(su_report_settings *settings, su_arena *arena, const json_t *section,
                             su_error *error);
