// A complete controller: input scaling, a network, and the mapping from its outputs to controls.
#pragma once

#include "nn/shape.h"
#include "swingup/policy.h"

// argmax picks a row of `controls`. choices gives each control a stretch of the outputs, and picks
// a value in each. The others squash each output into [−1, 1], and stretch that over
// [control_low, control_high]. The first of equal outputs wins.
typedef enum { SU_HEAD_ARGMAX, SU_HEAD_TANH, SU_HEAD_CLIP, SU_HEAD_CHOICES } su_head;
extern const char *const su_head_names[];

static inline bool su_head_squashes(su_head head) {
    return head == SU_HEAD_TANH || head == SU_HEAD_CLIP;
}

struct su_policy {
    su_shape shape;
    su_head head;
    int control_size;
    float *parameters;                 // in the shape's layout
    float *obs_shift, *obs_scale;      // [inputs]: the network sees (observation − shift)·scale
    float *controls;                   // [outputs][control_size] for argmax, [outputs] for choices
    int *choices;                      // [control_size], for choices: they add up to the outputs
    float *control_low, *control_high; // [control_size], for the heads that squash

    // What trained it, which policy/origin.h fills in. A saved policy has at least the task.
    const char *task;
    const su_pair *task_settings;
    size_t task_setting_count;
    // Of a task that is not built in: {"gymnasium", "Hopper-v5"}, or {"plugin", NULL}.
    su_pair source;
    const char *build;                    // a checksum of the task's code
    const char *spaces;                   // of a Python environment, as its bridge describes them
    const char *const *observation_names; // [su_policy_reading_size]
    const char *const *control_names;     // [control_size]
    const int *levels; // [control_size]: how many values a discrete task allows each control
    int history;       // the observations among the inputs, with the controls between them

    su_arena arena; // owns all of the above, where the policy stands alone
};

// Zeroed, with unit scales and a history of 1. Lives in the caller's arena.
su_policy *su_policy_create_in(su_arena *arena, const su_shape *shape, su_head head,
                               int control_size);

// The same, standing alone.
su_policy *su_policy_create(const su_shape *shape, su_head head, int control_size, su_error *error);
su_policy *su_policy_copy(const su_policy *policy, su_error *error);

// Copies the parameters, the scaling and the head, between policies whose arrays are of one size.
void su_policy_assign(su_policy *to, const su_policy *from);

// Copies all that says what trained `from`, which may be a draft, into a policy that stands alone.
bool su_policy_label(su_policy *policy, const su_policy *from, su_error *error);

// The same for a task's name and settings alone.
bool su_policy_set_task(su_policy *policy, const char *task, const su_pair *settings, size_t count,
                        su_error *error);

// The size of one observation, without its history.
static inline int su_policy_reading_size(const su_policy *policy) {
    return (policy->shape.width[0] + policy->control_size) / policy->history - policy->control_size;
}

// How many floats `controls` has.
size_t su_policy_table_size(const su_policy *policy);

// Whether a reader of swingup-policy/1 would misread it.
static inline bool su_policy_needs_format_2(const su_policy *policy) {
    return policy->history > 1 || policy->spaces ||
           (policy->head == SU_HEAD_CHOICES && policy->control_size > 1);
}

// Whether it ends by taking the nearest of its `levels`. One of format 1 leaves that to the task.
static inline bool su_policy_rounds(const su_policy *policy) {
    return policy->levels && su_head_squashes(policy->head) && su_policy_needs_format_2(policy);
}

// The least and the most that one of its controls can be.
typedef struct {
    float low, high;
} su_bounds;
su_bounds su_policy_bounds(const su_policy *policy, int control);

// For a policy that has levels: takes the nearest of them. A tie takes the lower.
void su_policy_round(const su_policy *policy, double *control);

bool su_all_finite(const float *values, size_t count);
