#include "policy/history.h"

#include <string.h>

#include "core/numeric.h"

float su_history_rest(const su_policy *policy, int control) {
    const su_bounds bounds = su_policy_bounds(policy, control);
    return su_clip(0, bounds.low, bounds.high);
}

void su_history_observe(float *inputs, const su_policy *policy, const float *observation,
                        bool is_first) {
    const int width = policy->shape.width[0], reading = su_policy_reading_size(policy);
    const int period = reading + policy->control_size;
    for (int i = is_first ? 0 : width - reading; i < width; i++) {
        const int k = i % period;
        inputs[i] = k < reading ? observation[k] : su_history_rest(policy, k - reading);
    }
}

void su_history_advance(float *inputs, const su_policy *policy, const double *control) {
    const int kept = policy->shape.width[0] - su_policy_reading_size(policy) - policy->control_size;
    memmove(inputs, inputs + policy->shape.width[0] - kept, (size_t)kept * sizeof *inputs);
    for (int i = 0; i < policy->control_size; i++)
        inputs[kept + i] = (float)control[i];
}
