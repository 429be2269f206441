// What a folder holds of a study, as found on opening it.
#pragma once

#include "core/file.h"
#include "store/checkpoint.h"
#include "store/platform.h"
#include "store/search.h"

// Of one experiment.
typedef struct {
    uint64_t key;
    su_run_state *states; // [runs]
    su_search *search;    // NULL unless it is tuned
    bool outdated;        // its runs are of another revision or build, so none may be added
    bool task_is_gone;    // for the same reason, they cannot be scored anew either
} su_holding;

typedef struct {
    const su_study *study;
    const char *folder;
    su_listener listener;
    su_platform platform;
    su_journal *journal;
    su_text checkpoints; // su_run_id
    su_holding *of;      // [experiment_count]
    size_t kept, kept_diverged;
    su_arena arena;
} su_holdings;
