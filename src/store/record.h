// One finished run as a record's parts, and back. docs/results.md gives their layouts.
#pragma once

#include "store/journal.h"
#include "store/platform.h"
#include "store/run_result.h"

// The tags of the parts that are policy files. A run may have neither.
#define SU_FINAL_POLICY "policy"
#define SU_BEST_POLICY "best"

// The seven scores that format 1 had, which are also the first of runs.csv. Ends with NULL.
extern const char *const su_first_measures[];

// Replaces `record`.
void su_record_encode(su_text *record, uint64_t key, const su_run_output *output,
                      const su_platform *platform);

// All that follow are false if what they read is damaged, or if memory runs out.
bool su_record_result(su_run_result *result, su_platform *platform, su_arena *arena,
                      const su_record *record);

// `undrawn` is set for format 1, whose traces hold no drawing.
bool su_record_traces(su_trace *before, su_trace *after, bool *undrawn, su_arena *arena,
                      const su_record *record);

// Checks every part, reads the result, and replaces `bytes` by the record in today's frame.
bool su_record_read_whole(su_text *bytes, su_run_result *result, su_platform *platform,
                          su_arena *arena, const su_journal *journal,
                          const su_journal_entry *entry);

// `entry` may be NULL.
bool su_record_is_intact(const su_journal *journal, const su_journal_entry *entry);

// Replaces `amended` by the same record with these scores for robustness. Parts that this version
// does not know are carried over.
bool su_record_amend(su_text *amended, const su_record *record, const su_measure *robustness,
                     size_t count);
