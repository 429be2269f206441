// Threads on two levels. Each takes whole runs while there are any, and then lends a hand inside
// the runs that are still going.
#pragma once

#include "core/system.h"

typedef struct su_worker su_worker;

// Calls `work` once on each of `threads` threads, the caller's among them, and returns when all
// calls have. A thread whose call has returned serves the others' su_parallel_for.
bool su_pool_run(int threads, void (*work)(void *context, su_worker *worker), void *context,
                 su_error *error);

// The size of the worker's pool. A NULL worker stands alone.
int su_worker_threads(const su_worker *worker);

// The worker, and the threads that have no run of their own just now.
int su_worker_free_threads(const su_worker *worker);

// Calls `part` for every index below `count`, in any order. `thread` is below su_worker_threads
// and picks scratch memory; no result may depend on it.
void su_parallel_for(su_worker *worker, int count,
                     void (*part)(void *context, int index, int thread), void *context);
