// With its defaults, every algorithm scores the same in any units.
#include "algos/evolve/bare_run.h"

// Each is met with its declared range far too wide, far too narrow, or missing.
static const struct {
    const char *settings;
    double gain;
} UNITS[] = {
    {"", 1},
    {"gain=1e-6 unit=1e-4 constant=1", 1e-6},
    {"gain=1e6 unit=1e4 constant=-3e7 slot=1", 1e6},
    {"offset=1e5", 1},
};

// On the plain task the best controller gets about −0.3 and a blind one about −7.
static const double LEAST = -1.5, NOISE = 0.5;

static int64_t steps_for(const su_algorithm *algorithm) {
    return algorithm->optimizer                           ? 200000
           : strcmp(algorithm->name, "ppo") == 0          ? 30000
           : strcmp(algorithm->name, "actor-critic") == 0 ? 15000
                                                          : 2500;
}

static void units_do_not_matter(void **state) {
    (void)state;
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++) {
        double plain = NAN;
        for (size_t i = 0; i < SU_COUNT_OF(UNITS); i++) {
            su_task *task = slide_task(UNITS[i].settings);
            su_policy *policy = train((*algorithm)->name, "", steps_for(*algorithm), 0,
                                      (su_training){.task = task});
            const double score = score_of(policy, task) / UNITS[i].gain;
            print_message("# %s %s: %.3f\n", (*algorithm)->name, UNITS[i].settings, score);
            plain = i == 0 ? score : plain;
            assert_true(score > LEAST);
            assert_near(score, plain, NOISE);

            // An input that never varied is not amplified.
            assign(task->settings, task->type->settings, "constant=1.1");
            assert_near(last_score_of(policy, task) / UNITS[i].gain, score, 0);
            su_task_destroy(task);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(units_do_not_matter)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
