#include "policy/population.h"

void su_policy_act(const su_policy *policy, double *control, const float *observation) {
    SU_PICK(su_population_kernels, f64)->act_once(policy, control, observation);
    if (su_policy_rounds(policy))
        su_policy_round(policy, control);
}
