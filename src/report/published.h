// Published figures beside ours.
#pragma once

#include "report/settings.h"

// The summaries of several runs that a publication may give.
enum { SU_SUMMARIES = 4 };
extern const char *const su_summary_names[SU_SUMMARIES];
double su_summary(const su_description *about, int index);

// The source's summaries of this experiment, or NULL.
const json_t *su_find_figure(const json_t *source, const su_entry *entry, su_metric metric);

// In our form where that loses no digit.
su_word su_published_word(double value);

// For the verdict: how many of the source's scores agree with ours.
void su_write_agreement(su_report *report, const su_results *study, const json_t *source);

// One of a source's `leaderboards`, with the study's experiments on its task.
void su_write_leaderboard(su_report *report, const su_results *study, const json_t *board);
