// Tells whether an MPI launcher started this process, and only then loads MPI.
#pragma once

#include "core/error.h"
#include "run/transport.h"

// How many processes an MPI launcher says that it started; 0 without one.
long su_launched_processes(void);

// For su_store_options.if_in_use: the likely reason where Slurm started several processes without
// MPI, which is fine as long as each has a folder of its own. Otherwise NULL.
const char *su_launch_mismatch(void);

const su_transport *su_transport_load(su_error *error);

// The threads of this process and of all, where each asks for `threads`, or for 0 takes its share
// of the cores that it may use. Every process must call it.
bool su_agree_on_threads(int *own, int *all, const su_transport *transport, int ranks, int threads,
                         su_error *error);
