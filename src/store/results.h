// A results folder, read back. This needs no task or algorithm, and loads no plug-in.
#pragma once

#include "store/experiment_results.h"

typedef struct su_results {
    const char *folder, *name, *title;
    uint64_t seed;
    json_t *report;            // the config's `report` section, or NULL
    const su_pair *provenance; // the program's version, the CPU, the instruction set and so on
    size_t provenance_count;
    su_experiment_results *experiments; // in the config's order
    size_t experiment_count;
    struct su_results_source *source; // the reader's own
    su_arena arena;
} su_results;

// Runs that are unfinished or damaged are left out, but the loss of one that runs.csv lists is an
// error. A newer format is refused by name. It writes nothing, whatever the folder's format.
su_results *su_results_load(const char *folder, su_error *error);
void su_results_destroy(su_results *results);

// Traces stay on disk until they are asked for. `run` is one of the experiment's.
bool su_results_traces(su_trace *before, su_trace *after, su_arena *arena,
                       const su_results *results, const su_experiment_results *experiment,
                       const su_run_result *run, su_error *error);
