// Conclusions that a config states beforehand, and whether the runs bear them out.
#pragma once

#include "report/entries.h"

// A bullet for each, under `heading`, which is markdown. Both write nothing without claims.
void su_write_claim_verdicts(su_report *report, const su_results *study, const su_claim *claims,
                             size_t count, const char *heading);

// Their tests, as a folded table.
void su_write_claim_tests(su_report *report, const su_results *study, const su_claim *claims,
                          size_t count);
