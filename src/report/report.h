// The markdown report, with its figures and tables. It reads results, and never trains.
#pragma once

#include "core/file.h"

// Writes one report on all the results folders into `output`. The same results give the same
// bytes. Appends the headline table, as aligned plain text, to `summary` unless that is NULL. The
// listener hears of edited files that are set aside.
bool su_report_on(su_text *summary, const char *const *folders, size_t folder_count,
                  const char *output, su_listener listener, su_error *error);
