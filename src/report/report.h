// The markdown report, with its figures and comparisons.csv. It reads results, and never trains.
#pragma once

#include "core/text.h"

// Writes one report on all the results folders into `output`. The same results give the same
// bytes. Appends the headline table, as aligned plain text, to `summary` unless that is NULL.
bool su_report_write(su_text *summary, const char *const *folders, size_t folder_count,
                     const char *output, su_error *error);
