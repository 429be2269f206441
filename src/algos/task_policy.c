#include "algos/task_policy.h"

#include "core/numeric.h"

su_shape su_task_shape(const su_task *task, const su_network_settings *network, int outputs) {
    return su_shape_make(task->type->observation_size, &network->hidden, outputs,
                         network->activation);
}

static int levels_of(const su_task *task, int control, int control_levels) {
    const int own = su_task_levels(task->type, control);
    return own ? own : control_levels;
}

static bool has_continuous_controls(const void *values, const su_task *task) {
    (void)values;
    bool found = false;
    for (int i = 0; i < task->type->control_size; i++)
        found |= levels_of(task, i, 0) == 0;
    return found;
}

const su_proviso su_on_continuous_controls = {has_continuous_controls,
                                              "to a task with continuous controls"};

static double count_outputs(const su_task *task, su_head head, int control_levels) {
    double sum = 0, product = 1;
    for (int i = 0; i < task->type->control_size; i++) {
        sum += levels_of(task, i, control_levels);
        product *= levels_of(task, i, control_levels);
    }
    return su_head_squashes(head)    ? task->type->control_size
           : head == SU_HEAD_CHOICES ? sum
                                     : product;
}

static float level_value(const su_task_type *type, int control, int level, int levels) {
    const double low = type->control_low[control], high = type->control_high[control];
    return (float)(low + (high - low) * level / SU_MAX(levels - 1, 1));
}

su_policy *su_task_policy(su_arena *arena, const su_task *task, const su_network_settings *network,
                          su_head head, int control_levels) {
    const su_task_type *type = task->type;
    const int outputs = (int)count_outputs(task, head, control_levels);
    const su_shape shape = su_task_shape(task, network, outputs);
    su_policy *policy = su_policy_create_in(arena, &shape, head, type->control_size);
    for (int i = 0, first = 0, place = 1; policy && i < type->control_size; i++) {
        const int levels = levels_of(task, i, control_levels);
        if (su_head_squashes(head)) {
            policy->control_low[i] = type->control_low[i];
            policy->control_high[i] = type->control_high[i];
        } else if (head == SU_HEAD_CHOICES) {
            policy->choices[i] = levels;
            for (int level = 0; level < levels; level++)
                policy->controls[first++] = level_value(type, i, level, levels);
        } else { // an action's digits are its controls' levels
            for (int action = 0; action < outputs; action++)
                policy->controls[action * type->control_size + i] =
                    level_value(type, i, action / place % levels, levels);
            place *= levels;
        }
    }
    return policy;
}

static const char *what_it_does(su_head head) {
    return su_head_squashes(head)    ? "gives continuous controls"
           : head == SU_HEAD_CHOICES ? "chooses a level for each control"
                                     : "chooses one of its actions";
}

static bool check_start(const su_plan *plan, su_head head, int outputs, su_error *error) {
    const su_policy *saved = plan->start_from;
    const int its_outputs = su_shape_outputs(&saved->shape);
    if (su_head_squashes(head) ? !su_head_squashes(saved->head) : saved->head != head)
        return su_fail_setting(error, "start_from",
                               "the policy %s, but these settings train one that %s",
                               what_it_does(saved->head), what_it_does(head));
    for (int levels = 2; its_outputs != outputs && levels <= its_outputs; levels++)
        if (count_outputs(plan->task, head, levels) == its_outputs)
            return su_fail_setting(error, "control_levels",
                                   "must be %d, as in the policy of start_from", levels);
    return its_outputs == outputs ||
           su_fail_setting(error, "start_from", "the policy has %d outputs, but this task needs %d",
                           its_outputs, outputs);
}

bool su_check_head(const su_plan *plan, su_head head, int control_levels, su_error *error) {
    const su_task *task = plan->task;
    const double outputs = count_outputs(task, head, control_levels);
    if (outputs > SU_MAX_WIDTH)
        return su_fail_setting(error, "control_levels",
                               "%d levels in %d dimensions make %.6g actions; the limit is %d",
                               levels_of(task, 0, control_levels), task->type->control_size,
                               outputs, SU_MAX_WIDTH);
    const su_shape shape = su_task_shape(task, plan->settings, (int)outputs);
    su_error cause;
    if (!su_shape_check(&shape, &cause))
        return su_fail_setting(error, "hidden", "%s", cause.message);
    return !plan->start_from || check_start(plan, head, (int)outputs, error);
}

void su_scale_inputs(su_policy *policy, const su_task *task, double gain) {
    const su_task_type *type = task->type;
    for (int i = 0; i < type->observation_size; i++) {
        policy->obs_shift[i] = type->observation_shift ? type->observation_shift[i] : 0;
        policy->obs_scale[i] =
            (float)(type->observation_scale ? gain * type->observation_scale[i] : gain);
    }
}
