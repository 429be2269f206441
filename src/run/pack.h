// A pack is the unit that is scheduled: runs of one experiment that train side by side to fill
// the lanes. No result depends on which runs share a pack, on the threads, or on checkpoints.
#pragma once

#include "config/experiment.h"
#include "store/run_result.h"

enum { SU_MAX_PACK = 16 };

typedef struct su_pack su_pack;

// The most runs worth packing. Fewer are fine.
int su_pack_size(const su_experiment *experiment);

// `runs` holds the members' run numbers. Idle threads of the worker's pool will help it. The runs
// of a trial have streams of their own, and are scored once, on the validation starts.
su_pack *su_pack_open(const su_study *study, const su_experiment *experiment, bool is_trial,
                      const int *runs, int count, su_worker *worker, su_error *error);
void su_pack_destroy(su_pack *pack);

// Trains for a small fraction of a second, often for microseconds. False once all have finished, or
// the task has failed. The time is shared equally among the members, and validation's is left out.
bool su_pack_advance(su_pack *pack);

// False once the task has failed. Nothing of the pack may then be kept.
bool su_pack_check(const su_pack *pack, su_error *error);

const su_progress *su_pack_progress(const su_pack *pack, int index);

// A member's checkpoint, between advances. It restores into any new pack with the same seed,
// experiment and run, from the same version of the program, before that pack first advances. If the
// validation settings have changed, validation begins anew from there.
size_t su_pack_checkpoint_size(const su_pack *pack, int index);
void su_pack_save(const su_pack *pack, int index, void *checkpoint);
void su_pack_restore(su_pack *pack, int index, const void *checkpoint);

// Whether `size` bytes are a checkpoint that the member can take.
bool su_pack_fits(const su_pack *pack, int index, const void *checkpoint, size_t size);

// Scores a finished member. The caller frees the output.
bool su_pack_finish(su_pack *pack, int index, su_run_output *output, su_error *error);
