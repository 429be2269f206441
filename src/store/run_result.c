#include "store/run_result.h"

#include <stdio.h>
#include <string.h>

const char *const su_run_status_names[] = {"ok", "diverged", "untrained", NULL};

su_line_of_text su_robustness_name(const char *setting, const char *value) {
    su_line_of_text name;
    snprintf(name.text, sizeof name.text, "robustness/%s=%s", setting, value);
    return name;
}

double su_run_measure(const su_run_result *run, const char *name) {
    return su_measure_find(run->measures, run->measure_count, name);
}

su_curve su_run_curve(const su_run_result *run, const char *name) {
    return su_curve_find(run->curves, run->curve_count, name);
}

bool su_is_robustness(const char *measure) {
    return strncmp(measure, "robustness/", strlen("robustness/")) == 0;
}

bool su_is_diagnostic(const char *curve) {
    return strcmp(curve, SU_TRAIN) != 0 && strcmp(curve, SU_VALIDATION) != 0 &&
           strcmp(curve, SU_SECONDS) != 0;
}

void su_run_output_free(su_run_output *output) {
    su_policy_destroy(output->policy);
    su_policy_destroy(output->best);
    su_arena_free(&output->arena);
    *output = (su_run_output){0};
}
