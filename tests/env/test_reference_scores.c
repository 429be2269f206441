// Reference scores are what their rule says, and a simple controller does well on each example.
#include <stdlib.h>

#include "env/solo.h"

typedef void controller(double *control, const double *seen);

enum { MOST_VALUES = 6 };

// Pulls the trolley to the target, and moves it under the load to damp the sway.
static void steer_crane(double *control, const double *seen) {
    control[0] = -1.2 * seen[0] - 38 * seen[3] + 60 * seen[1] + 10 * seen[4];
    control[1] = -30 * seen[2];
}

// Makes up for the outflow and the cold inflow, and corrects in proportion to each error.
static void regulate_tank(double *control, const double *seen) {
    const double level = (seen[0] - 101325) / 9790, inflow = seen[3] / 3600;
    control[0] = 100 * 998 * seen[2] / 0.42 + 500 * (0.62 - level);
    const double needed = inflow * 4186 * (318.15 - 287.4);
    control[1] = needed + 12000 * (318.15 - seen[1]) + (needed - seen[4]);
}

// Over held-out episodes. Without a controller, each control is uniform over its legal values.
static void score(double *mean, double *error, su_task *task, controller *act, int episodes) {
    const su_task_type *type = task->type;
    su_envs *envs = su_envs_create(&task->arena, task, SU_FLOAT64, SU_HELD_OUT, SU_LANES);
    su_random random = su_random_seed(0);
    double sum = 0, squares = 0;
    for (int first = 0; first < episodes; first += SU_LANES) {
        for (int lane = 0; lane < SU_LANES; lane++)
            envs->random[lane] = su_random_split(&random, (uint64_t)first + (uint64_t)lane);
        su_envs_reset(envs, UINT64_MAX);
        for (uint64_t open = UINT64_MAX; open;) {
            for (uint64_t left = open; left;) {
                const int lane = su_pop_lane(&left);
                double seen[MOST_VALUES], control[MOST_VALUES] = {0};
                for (int i = 0; i < type->observation_size; i++)
                    seen[i] = su_envs_get(envs, envs->observation, i, lane);
                if (act)
                    act(control, seen);
                for (int i = 0; i < type->control_size; i++) {
                    const double low = type->control_low[i], high = type->control_high[i];
                    const double margin =
                        type->control_levels ? (high - low) / (type->control_levels - 1) / 2 : 0;
                    su_envs_put(envs, envs->control, i, lane,
                                act ? control[i]
                                    : su_random_between(&random, low - margin, high + margin));
                }
            }
            su_envs_step_some(envs, open);
            for (uint64_t ended = envs->terminated | envs->truncated; ended;) {
                const double own = su_envs_score(envs, su_pop_lane(&ended));
                sum += own;
                squares += own * own;
            }
            open &= ~(envs->terminated | envs->truncated);
        }
    }
    *mean = sum / episodes;
    *error = sqrt(fmax(squares / episodes - *mean * *mean, 0) / episodes);
}

static void check_reference(su_task *task, controller *act, int episodes) {
    double low, high, mean, error;
    assert_non_null(task);
    score(&mean, &error, task, act, episodes);
    print_message("# %s, %s: %.5g ± %.2g\n", task->type->name, act ? "controlled" : "random", mean,
                  error);
    assert_true(su_task_reference(task, &low, &high));
    assert_near(act ? high : low, mean, 4 * error + 1e-3 * (high - low));
    su_task_destroy(task);
}

static void the_low_reference_is_the_score_of_random_controls(void **episodes) {
    for (const su_task_type *const *type = su_task_types(); *type; type++)
        check_reference(su_task_create((*type)->name, NULL), NULL, *(int *)*episodes);
    check_reference(su_task_load_plugin(CRANE_PLUGIN, NULL), NULL, *(int *)*episodes);
    check_reference(su_task_load_plugin(TANK_PLUGIN, NULL), NULL, *(int *)*episodes);
}

static void the_examples_high_reference_is_a_linear_controllers(void **episodes) {
    check_reference(su_task_load_plugin(CRANE_PLUGIN, NULL), steer_crane, *(int *)*episodes);
    check_reference(su_task_load_plugin(TANK_PLUGIN, NULL), regulate_tank, *(int *)*episodes);
}

static void only_the_default_test_has_references(void **state) {
    (void)state;
    static const struct {
        su_pair change;
        bool holds;
    } cases[] = {{{"start_noise", "1"}, true},
                 {{"single_step", "true"}, true},
                 {{"test_noise", "1"}, false},
                 {{"max_steps", "100"}, false},
                 {{"mass2", "2"}, false}};
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        double low, high;
        su_task *task = su_task_create("Acrobot-v1", NULL);
        assert_true(su_task_adopt(task, &cases[i].change, 1, NULL));
        assert_int_equal(su_task_reference(task, &low, &high), cases[i].holds);
        su_task_destroy(task);
    }
}

// An argument gives another number of episodes, in blocks of 64.
int main(int argc, char **argv) {
    int episodes = SU_LANES * (argc > 1 ? (int)strtol(argv[1], NULL, 10) : 8);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_prestate(the_low_reference_is_the_score_of_random_controls, &episodes),
        cmocka_unit_test_prestate(the_examples_high_reference_is_a_linear_controllers, &episodes),
        cmocka_unit_test(only_the_default_test_has_references),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
