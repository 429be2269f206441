#include "policy/policy.h"

#include <math.h>
#include <string.h>

#include "policy/population.h"

const char *const su_head_names[] = {"argmax", "tanh", "clip", NULL};

su_policy *su_policy_create_in(su_arena *arena, const su_shape *shape, su_head head,
                               int control_size) {
    const size_t inputs = (size_t)shape->width[0], controls = (size_t)control_size;
    su_policy policy = {.shape = *shape, .head = head, .control_size = control_size};
    policy.parameters = SU_STATE(arena, float, su_shape_parameters(shape));
    policy.obs_shift = SU_STATE(arena, float, inputs);
    policy.obs_scale = SU_STATE(arena, float, inputs);
    if (head == SU_HEAD_ARGMAX) {
        policy.controls = SU_SCRATCH(arena, float, (size_t)su_shape_outputs(shape) * controls);
    } else {
        policy.control_low = SU_SCRATCH(arena, float, controls);
        policy.control_high = SU_SCRATCH(arena, float, controls);
    }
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

su_policy *su_policy_copy(const su_policy *policy, su_error *error) {
    const su_shape *shape = &policy->shape;
    su_policy *copy = su_policy_create(shape, policy->head, policy->control_size, error);
    if (!copy)
        return NULL;
    const size_t inputs = (size_t)shape->width[0], controls = (size_t)policy->control_size;
    copy_floats(copy->parameters, policy->parameters, su_shape_parameters(shape));
    copy_floats(copy->obs_shift, policy->obs_shift, inputs);
    copy_floats(copy->obs_scale, policy->obs_scale, inputs);
    copy_floats(copy->controls, policy->controls, (size_t)su_shape_outputs(shape) * controls);
    copy_floats(copy->control_low, policy->control_low, controls);
    copy_floats(copy->control_high, policy->control_high, controls);
    if (policy->task && !su_policy_set_task(copy, policy->task, policy->task_settings,
                                            policy->task_setting_count, error)) {
        su_policy_destroy(copy);
        return NULL;
    }
    return copy;
}

void su_policy_destroy(su_policy *policy) {
    if (policy)
        su_arena_free(&policy->arena);
}

bool su_policy_set_task(su_policy *policy, const char *task, const su_pair *settings, size_t count,
                        su_error *error) {
    su_pair *copies = SU_SCRATCH(&policy->arena, su_pair, count);
    for (size_t i = 0; copies && i < count; i++) {
        copies[i].key = su_arena_string(&policy->arena, settings[i].key);
        copies[i].value = su_arena_string(&policy->arena, settings[i].value);
    }
    policy->task = su_arena_string(&policy->arena, task);
    policy->task_settings = copies;
    policy->task_setting_count = count;
    return !policy->arena.failed || su_fail_memory(error);
}

void su_policy_act(const su_policy *policy, double *control, const float *observation) {
    SU_PICK(su_population_kernels, f64)->act_once(policy, control, observation);
}

bool su_all_finite(const float *values, size_t count) {
    int finite = 1;
    for (size_t i = 0; i < count; i++)
        finite &= fabsf(values[i]) < INFINITY;
    return finite;
}
