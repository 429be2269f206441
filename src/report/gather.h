// From the results to a report's entries.
#pragma once

#include "report/entries.h"

// Fills `all` and `tasks`.
void su_gather_entries(su_report *report);

// Its stages, in order: the labels, names and tags; the scores, and the keys that say what each
// measures; and how the runs of one test's entries fared.
void su_name_entries(su_report *report);
void su_measure_entries(su_report *report);
void su_assess_entries(su_arena *arena, const su_group *task);
