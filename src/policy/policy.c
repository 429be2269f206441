#include "policy/policy.h"

#include <math.h>
#include <string.h>

const char *const su_head_names[] = {"argmax", "tanh", "clip", "choices", NULL};

size_t su_policy_table_size(const su_policy *policy) {
    const size_t outputs = (size_t)su_shape_outputs(&policy->shape);
    return policy->head == SU_HEAD_ARGMAX    ? outputs * (size_t)policy->control_size
           : policy->head == SU_HEAD_CHOICES ? outputs
                                             : 0;
}

su_policy *su_policy_create_in(su_arena *arena, const su_shape *shape, su_head head,
                               int control_size) {
    const size_t inputs = (size_t)shape->width[0], controls = (size_t)control_size;
    su_policy policy = {.shape = *shape, .head = head, .control_size = control_size, .history = 1};
    policy.parameters = SU_STATE(arena, float, su_shape_parameters(shape));
    policy.obs_shift = SU_STATE(arena, float, inputs);
    policy.obs_scale = SU_STATE(arena, float, inputs);
    if (su_head_squashes(head)) {
        policy.control_low = SU_SCRATCH(arena, float, controls);
        policy.control_high = SU_SCRATCH(arena, float, controls);
    } else {
        policy.controls = SU_SCRATCH(arena, float, su_policy_table_size(&policy));
    }
    if (head == SU_HEAD_CHOICES)
        policy.choices = SU_SCRATCH(arena, int, controls);
    if (arena->failed)
        return NULL;
    for (size_t i = 0; i < inputs; i++)
        policy.obs_scale[i] = 1;
    return su_arena_copy(arena, &policy, sizeof policy);
}

su_policy *su_policy_create(const su_shape *shape, su_head head, int control_size,
                            su_error *error) {
    su_arena arena = {0};
    su_policy *policy = su_policy_create_in(&arena, shape, head, control_size);
    if (!policy) {
        su_arena_free(&arena);
        su_fail_memory(error);
        return NULL;
    }
    policy->arena = arena;
    return policy;
}

static void copy_floats(float *to, const float *from, size_t count) {
    if (to)
        memcpy(to, from, count * sizeof *to);
}

void su_policy_assign(su_policy *to, const su_policy *from) {
    const size_t inputs = (size_t)from->shape.width[0], controls = (size_t)from->control_size;
    to->head = from->head;
    copy_floats(to->parameters, from->parameters, su_shape_parameters(&from->shape));
    copy_floats(to->obs_shift, from->obs_shift, inputs);
    copy_floats(to->obs_scale, from->obs_scale, inputs);
    copy_floats(to->controls, from->controls, su_policy_table_size(from));
    copy_floats(to->control_low, from->control_low, controls);
    copy_floats(to->control_high, from->control_high, controls);
    if (to->choices)
        memcpy(to->choices, from->choices, controls * sizeof *to->choices);
}

su_policy *su_policy_copy(const su_policy *policy, su_error *error) {
    su_policy *copy = su_policy_create(&policy->shape, policy->head, policy->control_size, error);
    if (!copy)
        return NULL;
    su_policy_assign(copy, policy);
    if (su_policy_label(copy, policy, error))
        return copy;
    su_policy_destroy(copy);
    return NULL;
}

void su_policy_destroy(su_policy *policy) {
    if (policy)
        su_arena_free(&policy->arena);
}

static const char *copy_text(su_arena *arena, const char *text) {
    return text ? su_arena_string(arena, text) : NULL;
}

static const char *const *copy_names(su_arena *arena, const char *const *names, int count) {
    const char **copies = names ? SU_SCRATCH(arena, const char *, (size_t)count) : NULL;
    for (int i = 0; copies && i < count; i++)
        copies[i] = su_arena_string(arena, names[i]);
    return copies;
}

bool su_policy_set_task(su_policy *policy, const char *task, const su_pair *settings, size_t count,
                        su_error *error) {
    su_pair *copies = SU_SCRATCH(&policy->arena, su_pair, count);
    for (size_t i = 0; copies && i < count; i++) {
        copies[i].key = su_arena_string(&policy->arena, settings[i].key);
        copies[i].value = su_arena_string(&policy->arena, settings[i].value);
    }
    policy->task = copy_text(&policy->arena, task);
    policy->task_settings = copies;
    policy->task_setting_count = count;
    return !policy->arena.failed || su_fail_memory(error);
}

bool su_policy_label(su_policy *policy, const su_policy *from, su_error *error) {
    su_arena *arena = &policy->arena;
    const int controls = policy->control_size;
    policy->history = from->history;
    policy->source =
        (su_pair){copy_text(arena, from->source.key), copy_text(arena, from->source.value)};
    policy->build = copy_text(arena, from->build);
    policy->spaces = copy_text(arena, from->spaces);
    policy->observation_names =
        copy_names(arena, from->observation_names, su_policy_reading_size(policy));
    policy->control_names = copy_names(arena, from->control_names, controls);
    policy->levels =
        from->levels ? su_arena_copy(arena, from->levels, (size_t)controls * sizeof(int)) : NULL;
    return su_policy_set_task(policy, from->task, from->task_settings, from->task_setting_count,
                              error);
}

su_bounds su_policy_bounds(const su_policy *policy, int control) {
    if (su_head_squashes(policy->head))
        return (su_bounds){policy->control_low[control], policy->control_high[control]};
    const bool is_argmax = policy->head == SU_HEAD_ARGMAX;
    const int count = is_argmax ? su_shape_outputs(&policy->shape) : policy->choices[control];
    const float *value = policy->controls;
    for (int i = 0; i < control; i++)
        value += is_argmax ? 1 : policy->choices[i];
    su_bounds bounds = {*value, *value};
    for (int i = 1; i < count; i++) {
        value += is_argmax ? policy->control_size : 1;
        bounds = (su_bounds){fminf(bounds.low, *value), fmaxf(bounds.high, *value)};
    }
    return bounds;
}

void su_policy_round(const su_policy *policy, double *control) {
    for (int i = 0; i < policy->control_size; i++) {
        const su_bounds b = su_policy_bounds(policy, i);
        const int last = policy->levels[i] - 1;
        const double spacing = last ? ((double)b.high - b.low) / last : 0;
        int level = 0;
        while (level < last && control[i] > b.low + spacing * (level + 1) - spacing / 2)
            level++;
        control[i] = fmin(b.low + spacing * level, b.high);
    }
}

bool su_all_finite(const float *values, size_t count) {
    int finite = 1;
    for (size_t i = 0; i < count; i++)
        finite &= fabsf(values[i]) < INFINITY;
    return finite;
}
