// The sections that only some studies have. Each writes its heading or nothing, and may add
// findings and cautions for the opening.
#pragma once

#include "report/entries.h"

// The steps until runs reach the config's `targets`.
void su_write_targets(su_report *report);

// The task's validation score that is aimed for; NaN if it has none.
double su_target_of(const su_group *task);

// The episodes until training scores reach the config's `milestones`. It is folded, with no
// heading.
void su_write_milestones(su_report *report);

// The episode at which the run's training score first reaches this; INFINITY if none does.
double su_episodes_to_reach(const su_run_result *run, double score);

// Each method over its tasks, and aggregate.csv.
void su_write_aggregate(su_report *report);

// Updates or generations, and the algorithms' own curves.
void su_write_diagnostics(su_report *report);

// Scores as one setting of the test varies.
void su_write_robustness(su_report *report);

// The searches of tuned experiments, and tuning.csv.
void su_write_tuning(su_report *report);
