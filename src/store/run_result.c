#include "store/run_result.h"

const char *const su_metric_names[] = {"train_score", "test_score",  "return_100",   "height_100",
                                       "height_rest", "peak_height", "held_upright", NULL};
const char *const su_run_status_names[] = {"ok", "diverged", NULL};

void su_run_output_free(su_run_output *output) {
    su_policy_destroy(output->policy);
    su_arena_free(&output->arena);
    *output = (su_run_output){0};
}
