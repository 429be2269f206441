// On a clock that moves only when the policy is validated, training takes no time.
#include <time.h>

#include "config/config.h"
#include "run/pack.h"
#include "support/check.h"

static time_t seconds;

// The linker sends the library's calls here.
// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
struct su_validator;
int __wrap_clock_gettime(clockid_t clock, struct timespec *now);
bool __wrap_su_validate(double *score, struct su_validator *, const su_policy *, su_error *);
bool __real_su_validate(double *score, struct su_validator *, const su_policy *, su_error *);

int __wrap_clock_gettime(clockid_t clock, struct timespec *now) {
    (void)clock;
    *now = (struct timespec){.tv_sec = seconds};
    return 0;
}

bool __wrap_su_validate(double *score, struct su_validator *validator, const su_policy *policy,
                        su_error *error) {
    seconds++;
    return __real_su_validate(score, validator, policy, error);
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

static void validation_is_left_out_of_the_seconds(void **state) {
    (void)state;
    static const char CONFIG[] =
        "experiments: {a: {task: {name: Pendulum-v1, max_steps: 9}, hidden: [4], "
        "budget: {steps: 9000}, sweep: {algorithm: [es, actor-critic]}}}";
    su_study *study = su_study_parse(CONFIG, sizeof CONFIG - 1, "a.yaml", NULL, 0, NULL);
    for (size_t i = 0; i < study->experiment_count; i++) {
        seconds = 0;
        su_pack *pack =
            su_pack_open(study, &study->experiments[i], false, (int[]){0, 1}, 2, NULL, NULL);
        while (su_pack_advance(pack))
            continue;
        assert_true(seconds > 4);
        su_run_output output;
        assert_true(su_pack_finish(pack, 1, &output, NULL));
        assert_near(output.result.seconds, 0, 0);
        const su_curve times = su_run_curve(&output.result, SU_SECONDS);
        assert_true(times.count > 4);
        for (size_t point = 0; point < times.count; point++)
            assert_near(times.points[point].score, 0, 0);
        su_run_output_free(&output);
        su_pack_destroy(pack);
    }
    su_study_destroy(study);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(validation_is_left_out_of_the_seconds)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
