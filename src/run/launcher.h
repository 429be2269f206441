// Tells whether an MPI launcher started this process, and only then loads MPI.
#pragma once

#include "core/error.h"
#include "run/transport.h"

// Whether it is one of several processes.
bool su_launched_with_others(void);

const su_transport *su_transport_load(su_error *error);

// The threads of this process and of all, where each asks for `threads`, or for 0 takes its share
// of the cores that it may use. Every process must call it.
bool su_agree_on_threads(int *own, int *all, const su_transport *transport, int ranks, int threads,
                         su_error *error);
