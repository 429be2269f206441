// Measures the scale of a task's inputs for evolution. Genes would change their meaning if that
// scale moved, so it is fixed beforehand, from the episodes of random policies called probes.
#pragma once

#include "algos/algorithm.h"
#include "eval/episodes.h"

// Probes play in rounds. The first are blind, and each later round sees by the last one's scale.
enum { SU_PROBES = 16, SU_SURVEY_ROUNDS = 3 };

typedef struct su_survey su_survey;

// It writes the scaling of `policy`, which then gives each input a deviation of `deviation`, or
// less where there are many. One
// that `never_settles` goes on measuring the candidates' episodes. With a policy to start from
// there are no probes. NULL if the arena fails.
su_survey *su_survey_create(const su_training *training, su_policy *policy, double deviation,
                            bool never_settles);

// The probes of this round that have not been scored; 0 after the last round.
int su_survey_waiting(const su_survey *survey);

// One of those, from 0.
su_episode su_survey_probe(const su_survey *survey, int index);

// Of the first that waits.
void su_survey_score(su_survey *survey, double score);

// The notes for one of a generation's `count` episodes; NULL if it is not to be measured.
void *su_survey_notes(const su_survey *survey, int64_t episode, int64_t count);

// The player's `after_step`.
void su_survey_note(su_episode *episode, const su_envs *envs, int lane);

// After a generation. An input that has varied for the first time gets its scale, and weights of 0
// in `champion`, which therefore acts as it did.
void su_survey_update(su_survey *survey, float *champion);
