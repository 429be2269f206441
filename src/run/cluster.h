// The processes that an MPI launcher started. The first runs the study as a lone process would.
// The others get the config from it, train what it hands them, and touch no file that it does not
// name.
#pragma once

#include "run/message.h"

typedef struct su_cluster su_cluster;

// Gives NULL, at no cost, unless a launcher started several processes. With `threads` 0, the
// processes that share cores divide them up.
bool su_cluster_join(su_cluster **cluster, int threads, su_error *error);

// Every process calls it last. The first sends home those that still wait for a study.
void su_cluster_leave(su_cluster *cluster);

bool su_cluster_is_first(const su_cluster *cluster);

// All that the other processes do. Their failures go to the first. Once `wants_stop` is true, the
// whole study stops.
void su_cluster_assist(su_cluster *cluster, bool (*wants_stop)(void));

// For the runner. From `share` until `await` has returned, a thread passes the others' requests to
// the channel.
void su_cluster_count_threads(const su_cluster *cluster, int *own, int *all);
bool su_cluster_share(su_cluster *cluster, const su_study *study, uint64_t fingerprint,
                      const su_channel *channel, su_error *error);
void su_cluster_await(su_cluster *cluster);
