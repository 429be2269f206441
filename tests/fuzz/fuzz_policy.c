// Whatever opens must run, and must encode to bytes that open and encode to the same again.
#include <stdlib.h>
#include <string.h>

#include "policy/policy_file.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    su_error error = {0};
    su_policy *policy = su_policy_decode(data, size, &error);
    if (!policy) {
        if (error.status != SU_FAILED || !error.message[0])
            abort();
        return 0;
    }
    static const float observation[SU_MAX_WIDTH] = {1, -1};
    static double control[SU_MAX_WIDTH];
    su_policy_act(policy, control, observation);
    su_controller *controller = su_controller_create(policy, SU_FLOAT64, NULL);
    for (int step = 0; controller && step < 2; step++)
        su_controller_act(controller, control, observation, 1);
    su_controller_destroy(controller);

    su_text first = {0}, second = {0};
    su_policy_encode(&first, policy);
    su_policy *again = su_policy_decode(first.bytes, first.length, NULL);
    if (!again)
        abort();
    su_policy_encode(&second, again);
    if (first.length != second.length || memcmp(first.bytes, second.bytes, first.length) != 0)
        abort();
    su_text_free(&first);
    su_text_free(&second);
    su_policy_destroy(again);
    su_policy_destroy(policy);
    return 0;
}
