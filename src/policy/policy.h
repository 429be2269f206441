// A complete controller: input scaling, a network, and the mapping from its outputs to controls.
#pragma once

#include "nn/shape.h"
#include "swingup/policy.h"

// argmax picks a row of `controls`. The others squash each output into [−1, 1], and stretch that
// over [control_low, control_high].
typedef enum { SU_HEAD_ARGMAX, SU_HEAD_TANH, SU_HEAD_CLIP } su_head;
extern const char *const su_head_names[];

struct su_policy {
    su_shape shape;
    su_head head;
    int control_size;
    float *parameters;                 // in the shape's layout
    float *obs_shift, *obs_scale;      // [inputs]: the network sees (observation − shift)·scale
    float *controls;                   // [outputs][control_size], for argmax
    float *control_low, *control_high; // [control_size], for the other heads

    // What trained it. A saved policy has both.
    const char *task;
    const su_pair *task_settings;
    size_t task_setting_count;

    su_arena arena; // owns all of the above, where the policy stands alone
};

// Zeroed, with unit scales. Lives in the caller's arena.
su_policy *su_policy_create_in(su_arena *arena, const su_shape *shape, su_head head,
                               int control_size);

// The same, standing alone.
su_policy *su_policy_create(const su_shape *shape, su_head head, int control_size, su_error *error);
su_policy *su_policy_copy(const su_policy *policy, su_error *error);

// Copies the name and the settings into a policy that stands alone.
bool su_policy_set_task(su_policy *policy, const char *task, const su_pair *settings, size_t count,
                        su_error *error);

bool su_all_finite(const float *values, size_t count);
