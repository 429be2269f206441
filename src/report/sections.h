// The parts of report.md. Each appends to the page, and writes the figures that it shows.
#pragma once

#include "report/entries.h"

// What beat what, in plain words. `findings` are the sweeps'.
void su_write_verdict(su_report *report, const char *findings);

// One paragraph of it.
void su_write_family_verdict(su_report *report, const struct su_family *family);

void su_write_cautions(su_report *report);

// One table a task. `summary` gets the same as aligned plain text, unless it is NULL.
void su_write_headline(su_report *report, su_text *summary);

// The configs' claims, each as one line of the verdict.
void su_write_claim_verdicts(su_report *report);
// The tests of a list of claims; `source` is the publication that made them, or NULL.
void su_write_claims(su_report *report, const su_results *study, const json_t *list,
                     const json_t *source);
void su_write_publications(su_report *report);

// `findings` gets a bullet for each setting whose effect was tested.
void su_write_sweeps(su_report *report, su_text *findings);

// For the entries of one task.
void su_write_score_tables(su_report *report, const su_group *task);
void su_write_milestones(su_report *report, const su_group *task);
void su_write_task_comparisons(su_report *report, const su_group *task);

// On the Acrobot's own metrics, where experiments trained on both of its tasks.
void su_write_cross_comparisons(su_report *report);

void su_write_comparisons_csv(su_text *csv, const su_report *report);

// A bullet for each string of a JSON list.
void su_write_bullets(su_report *report, const json_t *texts);
void su_write_setup(su_report *report);
void su_write_methods(su_report *report);

// "0.438 [0.431, 0.442]"
const char *su_iqm_with_interval(su_report *report, const su_entry *entry, su_metric metric);

// "-84.9 sampled"
const char *su_training_iqm(su_report *report, const su_entry *entry);

// What a metric is for this entry, in a few words that say whether it is greedy or sampled.
const char *su_metric_title(su_arena *arena, const su_entry *entry, su_metric metric);

// The episode at which a run's training score first reached `score`, or INFINITY. Fills
// `episodes`, [runs], in ascending order, and returns how many reached it.
size_t su_episodes_to_reach(double *episodes, const su_entry *entry, double score);
