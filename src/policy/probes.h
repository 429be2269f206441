// What the library makes of a few observations, for an exported controller to test itself against.
#pragma once

#include "policy/policy.h"

enum { SU_PROBES = 4 };

typedef struct {
    float *observations; // [SU_PROBES][inputs]
    float *outputs;      // [SU_PROBES][outputs]: of the last layer, before the head
    float *controls;     // [SU_PROBES][control_size]: of the head, before any rounding
    float tolerance;     // how far float32 arithmetic may move an output
} su_probes;

// The same policy gives the same probes. False if the arena fails.
bool su_probe_policy(su_probes *probes, su_arena *arena, const su_policy *policy);
