#include "algos/task_policy.h"

#include <math.h>

su_shape su_task_shape(const su_task *task, const su_network_settings *network, int outputs) {
    return su_shape_make(task->type->observation_size, &network->hidden, outputs,
                         network->activation);
}

su_policy *su_continuous_policy(su_arena *arena, const su_task *task,
                                const su_network_settings *network, su_head head) {
    const su_task_type *type = task->type;
    const su_shape shape = su_task_shape(task, network, type->control_size);
    su_policy *policy = su_policy_create_in(arena, &shape, head, type->control_size);
    for (int i = 0; policy && i < type->control_size; i++) {
        policy->control_low[i] = type->control_low[i];
        policy->control_high[i] = type->control_high[i];
    }
    return policy;
}

static int levels_on(const su_task *task, int control_levels) {
    return task->type->control_levels ? task->type->control_levels : control_levels;
}

static double count_actions(const su_task *task, int control_levels) {
    return pow(levels_on(task, control_levels), task->type->control_size);
}

bool su_check_discrete_policy(const su_task *task, const su_network_settings *network,
                              int control_levels, su_error *error) {
    const double actions = count_actions(task, control_levels);
    if (actions > SU_MAX_WIDTH)
        return su_fail_setting(error, "control_levels",
                               "%d levels in %d dimensions make %.6g actions; the limit "
                               "is %d",
                               levels_on(task, control_levels), task->type->control_size, actions,
                               SU_MAX_WIDTH);
    const su_shape shape = su_task_shape(task, network, (int)actions);
    su_error cause;
    return su_shape_check(&shape, &cause) || su_fail_setting(error, "hidden", "%s", cause.message);
}

su_policy *su_discrete_policy(su_arena *arena, const su_task *task,
                              const su_network_settings *network, int control_levels) {
    const su_task_type *type = task->type;
    const int levels = levels_on(task, control_levels);
    const int actions = (int)count_actions(task, control_levels);
    const su_shape shape = su_task_shape(task, network, actions);
    su_policy *policy = su_policy_create_in(arena, &shape, SU_HEAD_ARGMAX, type->control_size);
    // An action's digits, in base `levels`, are its level in each dimension.
    for (int action = 0; policy && action < actions; action++)
        for (int i = 0, digits = action; i < type->control_size; i++, digits /= levels) {
            const double low = type->control_low[i], high = type->control_high[i];
            policy->controls[action * type->control_size + i] =
                (float)(low + (high - low) * (digits % levels) / (levels - 1));
        }
    return policy;
}

static bool is_continuous(su_head head) {
    return head == SU_HEAD_TANH || head == SU_HEAD_CLIP;
}

static const char *what_it_does(su_head head) {
    return is_continuous(head) ? "gives continuous controls" : "chooses among actions";
}

bool su_check_start(const su_plan *plan, su_head head, int control_levels, su_error *error) {
    const su_policy *saved = plan->start_from;
    if (!saved)
        return true;
    if (is_continuous(saved->head) != is_continuous(head))
        return su_fail_setting(error, "start_from",
                               "the policy %s, but these settings train one that %s",
                               what_it_does(saved->head), what_it_does(head));
    const int outputs = su_shape_outputs(&saved->shape);
    const double actions = count_actions(plan->task, control_levels);
    return is_continuous(head) || outputs == actions ||
           su_fail_setting(error, "start_from",
                           "the policy has %d outputs, but %d control levels need %.6g", outputs,
                           levels_on(plan->task, control_levels), actions);
}

void su_scale_inputs(su_policy *policy, const su_task *task, double gain) {
    const su_task_type *type = task->type;
    for (int i = 0; i < type->observation_size; i++) {
        policy->obs_shift[i] = type->observation_shift ? type->observation_shift[i] : 0;
        policy->obs_scale[i] =
            (float)(type->observation_scale ? gain * type->observation_scale[i] : gain);
    }
}
