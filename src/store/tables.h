// The journal as CSV, for people and their tools. docs/results.md gives the columns.
#pragma once

#include "store/ledger.h"
#include "store/results.h"

// Asked now and then, since the curves of a large study take a while. `go_on` may be NULL.
typedef struct {
    bool (*go_on)(void *context, su_error *error);
    void *context;
} su_patience;

// `ledger` is that of `folder`, which need not be the results' own.
bool su_tables_write(const char *folder, su_ledger *ledger, const su_results *results,
                     su_patience patience, su_error *error);
