// Each condition against the plain task, in lanes and on a plug-in.
#include <stdio.h>
#include <stdlib.h>

#include "core/words.h"
#include "env/solo.h"

// `name` is NULL for the puck, which then has no gusts.
static su_task *task_with(const char *name, const char *key, const char *value) {
    su_error error;
    su_task *task = name ? su_task_create(name, NULL) : su_task_load_plugin(PUCK_PLUGIN, NULL);
    assert_true(name || su_task_set(task, "gusts", "0", NULL));
    assert_succeeds(!key || su_task_change(task, key, value, &error), error);
    return task;
}

static su_envs *begin(const char *name, const char *key, const char *value) {
    return solo_begin(task_with(name, key, value), SU_HELD_OUT);
}

static const char *const TASKS[] = {"Pendulum-v1", "AcrobotHeight-v0", NULL};

static void a_delayed_control_acts_that_many_steps_later(void **state) {
    (void)state;
    for (size_t t = 0; t < SU_COUNT_OF(TASKS); t++) {
        su_envs *plain = begin(TASKS[t], NULL, NULL),
                *late = begin(TASKS[t], "conditions.delay", "3");
        for (int step = 0; step < 20; step++) {
            assert_near(solo_step(late, sin(step + 1)),
                        solo_step(plain, step < 3 ? 0 : sin(step - 2)), 0);
            assert_near(solo_seen(late, 2), solo_seen(plain, 2), 0);
        }
        solo_end(plain);
        solo_end(late);
    }
}

static void each_episode_draws_its_delay_from_the_range(void **state) {
    (void)state;
    su_envs *envs = begin(NULL, "conditions.delay", "[1, 3]");
    int counts[5] = {0};
    for (int episode = 0; episode < 900; episode++) {
        su_envs_reset(envs, 1);
        int idle = 0;
        for (int step = 0; step < 4; step++) {
            solo_step(envs, 1);
            idle += solo_seen(envs, 2) == 0;
        }
        counts[idle]++;
    }
    assert_int_equal(counts[0] + counts[4], 0);
    for (int delay = 1; delay <= 3; delay++)
        assert_near(counts[delay], 300, 4 * sqrt(900 * 2.0 / 9));
    solo_end(envs);
}

static void a_history_holds_the_oldest_first_with_legal_controls_between(void **state) {
    (void)state;
    su_envs *plain = begin("MountainCar-v0", NULL, NULL);
    su_envs *envs = begin("MountainCar-v0", "conditions.history", "3");
    const su_task_type *type = envs->task->type;
    assert_int_equal(type->observation_size, 8);
    assert_string_equal(type->observation_names[2], "throttle_2_ago");
    assert_string_equal(type->observation_names[7], "velocity");
    assert_near(type->observation_scale[4], plain->task->type->observation_scale[1], 0);

    const double start = solo_seen(plain, 0);
    double log[8 + 3 * 4] = {start, 0, 0, start, 0, 0, start, 0};
    for (int step = 0; step < 4; step++) {
        double *window = log + 3 * step;
        for (int i = 0; i < 8; i++)
            assert_near(solo_seen(envs, i), window[i], 0);
        solo_step(envs, step % 2 ? 0.7 : -5);
        solo_step(plain, window[8] = step % 2 ? 1 : -1);
        window[9] = solo_seen(plain, 0);
        window[10] = solo_seen(plain, 1);
    }
    su_envs_reset(envs, 1);
    assert_true(solo_seen(envs, 0) == solo_seen(envs, 6) && solo_seen(envs, 5) == 0);
    solo_end(plain);
    solo_end(envs);
}

static void a_change_of_control_costs_its_squared_share_of_the_range(void **state) {
    (void)state;
    su_envs *plain = begin("Pendulum-v1", NULL, NULL);
    su_envs *envs = begin("Pendulum-v1", "conditions.control_change_cost", "0.5");
    static const double controls[] = {1, 1, -9, 2}, shares[] = {0.25, 0, 0.75, 1};
    for (int i = 0; i < 4; i++)
        assert_near(solo_step(plain, controls[i]) - solo_step(envs, controls[i]),
                    0.5 * shares[i] * shares[i], 1e-14);
    solo_end(plain);
    solo_end(envs);
}

static void sensor_noise_is_normal_and_white_and_leaves_the_plant_alone(void **state) {
    (void)state;
    enum { DRAWS = 40000 };
    static const double deviation[] = {0.1, 0.3, 0};
    su_envs *plain = begin("Pendulum-v1", NULL, NULL);
    su_envs *envs = begin("Pendulum-v1", "conditions.sensor_noise", "[0.1, 0.3, 0]");
    double powers[2][5] = {{0}}, across = 0, along = 0, before = 0;
    for (int step = 0; step < DRAWS; step++) {
        assert_near(solo_step(envs, sin(step)), solo_step(plain, sin(step)), 0);
        assert_near(solo_seen(envs, 2), solo_seen(plain, 2), 0);
        double z[2];
        for (int i = 0; i < 2; i++) {
            z[i] = (solo_seen(envs, i) - solo_seen(plain, i)) / deviation[i];
            for (int power = 1; power <= 4; power++)
                powers[i][power] += pow(z[i], power) / DRAWS;
        }
        across += z[0] * z[1] / DRAWS;
        along += z[0] * before / DRAWS;
        before = z[0];
    }
    const double error = 4 / sqrt(DRAWS);
    for (int i = 0; i < 2; i++) {
        assert_near(powers[i][1], 0, error);
        assert_near(powers[i][2], 1, error * sqrt(2));
        assert_near(powers[i][3], 0, error * sqrt(15));
        assert_near(powers[i][4], 3, error * sqrt(96));
    }
    assert_near(across, 0, error);
    assert_near(along, 0, error);
    solo_end(plain);
    solo_end(envs);
}

// Every episode of the height task starts at rest, and draws nothing.
static void a_task_that_draws_nothing_still_gets_new_noise(void **state) {
    (void)state;
    su_envs *envs =
        solo_begin(task_with("AcrobotHeight-v0", "conditions.sensor_noise", "1"), SU_TRAINING);
    assert_false(su_task_is_deterministic(envs->task));
    const double first = solo_seen(envs, 0);
    su_envs_reset(envs, 1);
    assert_true(solo_seen(envs, 0) != first);
    solo_end(envs);
}

// The lightest pendulums need substeps.
static void a_randomised_episode_is_the_plain_one_at_the_value_drawn(void **state) {
    (void)state;
    static const char *const names[] = {"mass", "mass2", "mass"};
    for (size_t t = 0; t < SU_COUNT_OF(TASKS); t++) {
        char key[64];
        snprintf(key, sizeof key, "conditions.randomize.%s", names[t]);
        su_envs *envs = begin(TASKS[t], key, "[0.1, 0.5]");
        const su_setting *setting = envs->task->conditions.randomized[0].setting;
        double least = 1, most = 0;
        for (uint64_t seed = 0; seed < 100; seed++) {
            envs->random[0] = su_random_seed(seed);
            su_envs_reset(envs, 1);
            const su_line_of_text drawn =
                su_setting_text(setting, su_envs_settings(envs->plant, 0));
            su_envs *plain = begin(TASKS[t], NULL, NULL);
            plain->random[0] = su_random_seed(seed);
            solo_set(plain, names[t], drawn.text);
            for (int step = 0; step < 5; step++)
                assert_near(solo_step(envs, 1), solo_step(plain, 1), 0);
            least = fmin(least, strtod(drawn.text, NULL));
            most = fmax(most, strtod(drawn.text, NULL));
            solo_end(plain);
        }
        assert_near(least, 0.12, 0.02);
        assert_near(most, 0.48, 0.02);
        solo_end(envs);
    }
}

static void conditions_are_listed_copied_and_dropped(void **state) {
    (void)state;
    static const su_pair given[] = {{"randomize.mass", "[0.5, 2]"},
                                    {"randomize.dt", "[0.01, 0.02]"},
                                    {"sensor_noise", "[0.1, 0, 0.3]"},
                                    {"delay", "[0, 2]"},
                                    {"history", "2"},
                                    {"control_change_cost", "0.1"}};
    su_task *task = task_with("Pendulum-v1", NULL, NULL);
    for (size_t i = SU_COUNT_OF(given); i-- > 0;)
        assert_true(su_task_change(task, su_format(&task->arena, "conditions.%s", given[i].key),
                                   given[i].value, NULL));
    su_task *copy = su_task_copy(task, NULL), *plain = su_task_copy_plain(task, NULL);
    assert_true(su_task_equal(task, copy) && !su_task_equal(task, plain));
    su_task_destroy(task);
    size_t count;
    const su_pair *pairs = su_task_conditions(&count, &copy->arena, copy);
    assert_int_equal(count, SU_COUNT_OF(given));
    for (size_t i = 0; i < count; i++) {
        assert_string_equal(pairs[i].key, given[i].key);
        assert_string_equal(pairs[i].value, given[i].value);
    }
    assert_string_equal(su_task_conditions(&count, &plain->arena, plain)->key, "history");
    assert_int_equal(count, 1);
    assert_true(su_task_change(copy, "task.mass", "3", NULL));
    assert_string_equal(su_task_conditions(&count, &copy->arena, copy)->key, "randomize.dt");
    su_task_destroy(copy);
    su_task_destroy(plain);
}

static void a_bad_condition_is_refused_with_its_cause(void **state) {
    (void)state;
    static const char *const cases[][4] = {
        {NULL, "randomize.mass", "[1, 2]", "has no physical settings to randomise"},
        {NULL, "history", "12", "4363 inputs; the limit is 4096"},
        {"Acrobot-v1", "randomize.mas1", "[1, 2]", "did you mean 'mass1'"},
        {"Acrobot-v1", "randomize.test_noise", "[1, 2]", "not a number in this task's physics"},
        {"Acrobot-v1", "randomize.mass1", "[2, 1]", "expected a range"},
        {"Acrobot-v1", "randomize.mass1", "2", "expected a range"},
        {"Acrobot-v1", "randomize.mass1", "[0, 1]", "from 0.01 to 100"},
        {"Acrobot-v1", "randomize", "mass1", "expected settings with ranges"},
        {"Acrobot-v1", "sensor_noise", "[1, 2]", "each of the 6 observations; got 2"},
        {"Acrobot-v1", "sensor_noise", "0,1", "decimal point"},
        {"Acrobot-v1", "delay", "1.5", "whole number"},
        {"Acrobot-v1", "delay", "[]", "expected a number"},
        {"Acrobot-v1", "history", "[1, 2]", "expected one number"},
        {"Acrobot-v1", "history", "0", "from 1 to 64"},
        {"Acrobot-v1", "dealy", "1", "did you mean 'delay'"},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        su_error error;
        const char *const *c = cases[i];
        su_task *task = c[0] ? su_task_create(c[0], NULL) : su_task_load_plugin(WIDE_PLUGIN, NULL);
        assert_false(
            su_task_change(task, su_format(&task->arena, "conditions.%s", c[1]), c[2], &error));
        assert_contains(error.message, c[3]);
        assert_false(su_conditions_any(&task->conditions));
        su_task_destroy(task);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_delayed_control_acts_that_many_steps_later),
        cmocka_unit_test(each_episode_draws_its_delay_from_the_range),
        cmocka_unit_test(a_history_holds_the_oldest_first_with_legal_controls_between),
        cmocka_unit_test(a_change_of_control_costs_its_squared_share_of_the_range),
        cmocka_unit_test(sensor_noise_is_normal_and_white_and_leaves_the_plant_alone),
        cmocka_unit_test(a_task_that_draws_nothing_still_gets_new_noise),
        cmocka_unit_test(a_randomised_episode_is_the_plain_one_at_the_value_drawn),
        cmocka_unit_test(conditions_are_listed_copied_and_dropped),
        cmocka_unit_test(a_bad_condition_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
