// A pack is the unit that is scheduled: runs of one experiment that train side by side to fill
// the lanes. No result depends on which runs share a pack, on the threads, or on checkpoints.
#pragma once

#include "config/experiment.h"
#include "store/run_result.h"

enum { SU_MAX_PACK = 16 };

typedef struct su_pack su_pack;

// The most runs worth packing. Fewer are fine.
int su_pack_size(const su_experiment *experiment);

// `runs` holds the members' run numbers. Idle threads of the worker's pool will help it.
su_pack *su_pack_create(const su_experiment *experiment, uint64_t seed, const int *runs, int count,
                        su_worker *worker, su_error *error);
void su_pack_destroy(su_pack *pack);

// Trains for a small fraction of a second, often for microseconds. False once all have finished.
// The time is shared equally among the members.
bool su_pack_advance(su_pack *pack);

const su_progress *su_pack_progress(const su_pack *pack, int index);

// A member's checkpoint, between advances. It restores into any new pack with the same seed,
// experiment and run, from the same version of the program, before that pack first advances.
size_t su_pack_checkpoint_size(const su_pack *pack, int index);
void su_pack_save(const su_pack *pack, int index, void *checkpoint);
void su_pack_restore(su_pack *pack, int index, const void *checkpoint);

// Scores a finished member on the held-out starts. The caller frees the output.
bool su_pack_finish(su_pack *pack, int index, su_run_output *output, su_error *error);
