// The two kinds of CSV file that `eval` writes.
#pragma once

#include "core/file.h"
#include "eval/trace.h"

su_guard su_trace_guard(bool force);
void su_trace_csv(su_text *csv, const su_trace *trace);

su_guard su_scores_guard(bool force);
// Appends rows, after the heading if they are the first. `change` is zeroed for the plain test.
void su_scores_csv(su_text *csv, const char *policy, su_pair change, const su_episode_result *each,
                   int64_t episodes);
