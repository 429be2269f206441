// The runs that a folder's runs.csv lists. They were all in the journal once, so this shows a loss
// that the journal cannot: one that was cut between two records, or is gone.
#pragma once

#include <jansson.h>

// Never fails: a table that cannot be read lists nothing.
json_t *su_listed_read(const char *folder);

// They are numbered from 0, with no gaps.
int su_listed_runs(const json_t *listed, const char *experiment);
