// What the files of a block share.
#pragma once

#include "env/envs.h"

SU_DECLARE_VARIANTS(struct su_envs_kernels, su_envs_kernels, f32);
SU_DECLARE_VARIANTS(struct su_envs_kernels, su_envs_kernels, f64);
SU_DECLARE_VARIANTS(su_stepper, su_lane_stepper, f32);
SU_DECLARE_VARIANTS(su_stepper, su_lane_stepper, f64);
SU_DECLARE_VARIANTS(su_stepper, su_conditions_stepper, f32);
SU_DECLARE_VARIANTS(su_stepper, su_conditions_stepper, f64);

// playback.c
struct su_playback *su_playback_create(su_arena *arena, const su_envs *envs);
void su_playback_note_reset(su_envs *envs, uint64_t lane_set);
void su_playback_note_step(su_envs *envs, uint64_t lane_set);
void su_playback_move(su_envs *envs, int to, int from);
// Returns the lanes that did not come back to where they were.
uint64_t su_playback_episodes(su_envs *envs);

// tallies.c
void su_tallies_restart(su_envs *envs, int lane);
void su_tallies_add_step(su_envs *envs, uint64_t lane_set);
void su_tallies_move(su_envs *envs, int to, int from);
