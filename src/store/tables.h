// runs.csv, and each experiment's curves.csv: the journal, for people and their tools.
#pragma once

#include "config/experiment.h"
#include "store/journal.h"

// Asked now and then, since the curves of a large study take a while.
typedef struct {
    bool (*go_on)(void *context, su_error *error);
    void *context;
} su_patience;

// `keys` is [experiment_count]. The journal's index must be up to date.
bool su_tables_write(const char *folder, const su_study *study, const uint64_t *keys,
                     const su_journal *journal, su_patience patience, su_error *error);
