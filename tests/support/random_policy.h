// Policies of every kind, for property tests.
#pragma once

#include "core/random.h"
#include "policy/policy.h"
#include "support/check.h"

// Weights are scaled so that most outputs are short of saturation.
static inline su_policy *random_policy(su_random *random, su_head head, su_activation activation,
                                       int control_size) {
    su_widths hidden = {.count = (int)su_random_below(random, 4)};
    for (int i = 0; i < hidden.count; i++)
        hidden.width[i] = 3 + (int)su_random_below(random, 17);
    const int inputs = 1 + (int)su_random_below(random, 7);
    const int outputs = head == SU_HEAD_ARGMAX ? 2 + (int)su_random_below(random, 8) : control_size;
    const su_shape shape = su_shape_make(inputs, &hidden, outputs, activation);
    su_error error;
    su_policy *policy = su_policy_create(&shape, head, control_size, &error);
    assert_succeeds(policy, error);
    su_random_fill_uniform(random, policy->parameters, su_shape_parameters(&shape), -0.7F, 0.7F);
    su_random_fill_uniform(random, policy->obs_shift, (size_t)inputs, -1, 1);
    su_random_fill_uniform(random, policy->obs_scale, (size_t)inputs, 0.2F, 2);
    if (head == SU_HEAD_ARGMAX) {
        su_random_fill_uniform(random, policy->controls, (size_t)outputs * control_size, -2, 2);
    } else {
        su_random_fill_uniform(random, policy->control_low, (size_t)control_size, -3, 0);
        su_random_fill_uniform(random, policy->control_high, (size_t)control_size, 0.5F, 2);
    }
    assert_succeeds(su_policy_set_task(policy, "Random-v0", NULL, 0, &error), error);
    return policy;
}

// Every head, activation and control size from 1 to 3 comes up once in each 18.
static inline su_policy *nth_random_policy(int n) {
    su_random random = su_random_seed((uint64_t)n);
    return random_policy(&random, (su_head)(n % 3), (su_activation)(n / 3 % 2), 1 + n / 6 % 3);
}

// A policy of format 2, on 7 inputs: 3 observations of 1 value with 2 controls between them, or 2
// of 2 values with 3. Odd numbers give it levels, and every third has a choice for each control.
static inline su_policy *nth_policy_with_history(int n) {
    su_random random = su_random_seed((uint64_t)n);
    const su_head head = n % 3 == 0 ? SU_HEAD_CHOICES : n % 3 == 1 ? SU_HEAD_TANH : SU_HEAD_CLIP;
    const int controls = n < 3 ? 2 : 3, levels[] = {4, 1, 3};
    const int outputs = head != SU_HEAD_CHOICES ? controls : controls == 2 ? 5 : 8;
    const su_shape shape = su_shape_make(7, &(su_widths){1, {9}}, outputs, SU_TANH);
    su_policy *policy = su_policy_create(&shape, head, controls, NULL);
    su_random_fill_uniform(&random, policy->parameters, su_shape_parameters(&shape), -0.7F, 0.7F);
    if (head == SU_HEAD_CHOICES) {
        memcpy(policy->choices, levels, (size_t)controls * sizeof *levels);
        su_random_fill_uniform(&random, policy->controls, (size_t)outputs, -1, 2);
    } else {
        su_random_fill_uniform(&random, policy->control_low, (size_t)controls, -1, 0.5F);
        su_random_fill_uniform(&random, policy->control_high, (size_t)controls, 1, 2);
    }
    const su_policy origin = {.task = "Random-v0",
                              .history = 5 - controls,
                              .source = {"gymnasium", "my:Random-v0"},
                              .spaces = "{}",
                              .observation_names = (const char *[]){"pole.x", "*/ pole x"},
                              .control_names = (const char *[]){"a", "b", "c"},
                              .levels = n % 2 ? levels : NULL};
    assert_true(su_policy_label(policy, &origin, NULL));
    return policy;
}
