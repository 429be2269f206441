// Whole episodes: their starts, their ends and their scores.
#include "env/solo.h"

static su_envs *begin(const char *name) {
    return solo_begin(su_task_create(name, NULL), SU_TRAINING);
}

// Pushes with the Acrobot's lower joint, or not at all, until the episode ends.
static int pump(su_envs *envs, double strength) {
    do
        solo_step(envs, copysign(strength, solo_state(envs, 3)));
    while (!envs->terminated && !envs->truncated);
    return su_envs_steps(envs, 0);
}

static void a_resting_acrobot_is_truncated(void **state) {
    (void)state;
    su_envs *envs = begin("Acrobot-v1");
    solo_place(envs, 0);
    assert_int_equal(pump(envs, 0), 500);
    assert_near(su_envs_score(envs, 0), -500, 0);
    assert_true(envs->truncated && !envs->terminated);
    solo_end(envs);
}

static void the_goal_terminates_even_on_the_last_step(void **state) {
    (void)state;
    su_envs *envs = begin("Acrobot-v1");
    solo_place(envs, 0);
    const int steps = pump(envs, 1);
    assert_in_range(steps, 50, 200);
    assert_near(su_envs_score(envs, 0), -(steps - 1), 0);
    assert_true(envs->terminated && !envs->truncated);

    solo_set(envs, "max_steps", su_real_text(steps).text);
    solo_place(envs, 0);
    assert_int_equal(pump(envs, 1), steps);
    assert_true(envs->terminated && !envs->truncated);
    solo_end(envs);
}

static void a_spinning_acrobot_stays_wrapped_and_clipped(void **state) {
    (void)state;
    su_envs *envs = begin("AcrobotHeight-v0");
    solo_place(envs, 0, 3.1, 0, 28);
    for (int step = 0; step < 2000; step++) {
        assert_near(solo_step(envs, copysign(1, solo_state(envs, 3))), 0.5, 0.5);
        const double limits[] = {M_PI, M_PI, 4 * M_PI, 9 * M_PI};
        for (int i = 0; i < 4; i++)
            assert_near(solo_state(envs, i), 0, limits[i]);
    }
    solo_end(envs);
}

static void height_runs_from_0_to_1_for_any_links(void **state) {
    (void)state;
    su_envs *envs = begin("AcrobotHeight-v0");
    solo_set(envs, "length1", "0.5");
    solo_set(envs, "length2", "1.5");
    solo_place(envs, 0);
    assert_near(solo_step(envs, 0), 0, 1e-15);
    solo_place(envs, M_PI);
    assert_near(solo_step(envs, 0), 1, 1e-15);
    solo_place(envs, M_PI, M_PI); // the short link up, the long one down
    assert_near(solo_step(envs, 0), 0.25, 1e-15);
    solo_step(envs, 0);
    assert_near(su_envs_score(envs, 0), 0.25, 1e-15);
    solo_end(envs);
}

static void a_share_of_training_episodes_starts_upright_and_is_cut_short(void **state) {
    (void)state;
    su_envs *envs = begin("AcrobotHeight-v0");
    solo_set(envs, "max_steps", "5");
    solo_set(envs, "upright_starts", "0.25");
    solo_set(envs, "upright_steps", "2");
    int upright = 0;
    for (int episode = 0; episode < 1600; episode++) {
        su_envs_reset(envs, 1);
        const bool began_upright = solo_state(envs, 0) != 0;
        assert_true(!began_upright || fabs(solo_state(envs, 0)) > 1);
        assert_int_equal(pump(envs, 0), began_upright ? 2 : 5);
        assert_true(envs->truncated && !envs->terminated);
        upright += began_upright;
    }
    assert_near(upright, 400, 4 * sqrt(1600 * 0.25 * 0.75));
    solo_end(envs);
}

static void torque_noise_spans_its_range(void **state) {
    (void)state;
    su_envs *envs = begin("AcrobotHeight-v0");
    assert_true(su_task_is_deterministic(envs->task));
    solo_step(envs, 0.5);
    const double fastest = solo_state(envs, 3);
    solo_set(envs, "torque_noise", "0.5");
    assert_false(su_task_is_deterministic(envs->task));
    double low = 0, high = 0;
    for (int i = 0; i < 1000; i++) {
        solo_place(envs, 0);
        solo_step(envs, 0);
        low = fmin(low, solo_state(envs, 3) / fastest);
        high = fmax(high, solo_state(envs, 3) / fastest);
    }
    assert_near(low, -0.99, 0.01);
    assert_near(high, 0.99, 0.01);
    solo_end(envs);
}

static void the_pendulum_wraps_negative_angles(void **state) {
    (void)state;
    su_envs *envs = begin("Pendulum-v1");
    solo_place(envs, -4);
    assert_near(solo_step(envs, 0), -pow(2 * M_PI - 4, 2), 1e-12);
    solo_end(envs);
}

static void controls_are_made_legal(void **state) {
    (void)state;
    static const struct {
        const char *task;
        double asked, taken;
    } cases[] = {
        {"Acrobot-v1", 0.49, 0},    {"Acrobot-v1", 0.5, 0},      {"Acrobot-v1", 0.51, 1},
        {"Acrobot-v1", -0.5, -1},   {"Acrobot-v1", -50, -1},     {"AcrobotHeight-v0", 0.3, 0.3},
        {"AcrobotHeight-v0", 9, 1}, {"CartPole-v1", 0, -1},      {"CartPole-v1", 1e-9, 1},
        {"Pendulum-v1", -3, -2},    {"MountainCar-v0", -0.2, 0}, {"MountainCarContinuous-v0", 2, 1},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        su_envs *envs = begin(cases[i].task);
        solo_step(envs, cases[i].asked);
        assert_near(su_envs_get(envs, envs->control, 0, 0), cases[i].taken, 0);
        solo_end(envs);
    }
}

static void check_starts(su_envs *envs, int row, double centre, double reach) {
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < 2000; i++) {
        su_envs_reset(envs, 1);
        low = fmin(low, solo_state(envs, row));
        high = fmax(high, solo_state(envs, row));
    }
    assert_near(low, centre - 0.995 * reach, 0.005 * reach);
    assert_near(high, centre + 0.995 * reach, 0.005 * reach);
}

static void held_out_episodes_start_and_end_as_in_gymnasium(void **state) {
    (void)state;
    static const struct {
        const char *task;
        int max_steps, rows;
        double centre[4], reach[4];
    } cases[] = {
        {"Acrobot-v1", 500, 4, {0}, {0.1, 0.1, 0.1, 0.1}},
        {"AcrobotHeight-v0", 200, 4, {0}, {0.1, 0.1, 0.1, 0.1}},
        {"CartPole-v1", 500, 4, {0}, {0.05, 0.05, 0.05, 0.05}},
        {"Pendulum-v1", 200, 2, {0}, {M_PI, 1}},
        {"MountainCar-v0", 200, 2, {-0.5}, {0.1, 0}},
        {"MountainCarContinuous-v0", 999, 2, {-0.5}, {0.1, 0}},
    };
    // Settings for training must not reach held-out starts.
    static const su_pair training[] = {{"upright_starts", "1"}, {"start_noise", "2"}};
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        su_task *task = su_task_create(cases[i].task, NULL);
        su_envs *envs = solo_begin(task, SU_HELD_OUT);
        assert_true(su_task_adopt(task, training, SU_COUNT_OF(training), NULL));
        assert_int_equal(su_task_max_steps(task), cases[i].max_steps);
        for (int row = 0; row < cases[i].rows; row++)
            check_starts(envs, row, cases[i].centre[row], cases[i].reach[row]);
        solo_end(envs);
    }
}

static void every_task_draws_the_same_marks_as_it_moves(void **state) {
    (void)state;
    for (const su_task_type *const *type = su_task_types(); *type; type++) {
        su_envs *envs = begin((*type)->name);
        su_canvas first, later;
        su_envs_draw(&first, envs, 0);
        solo_step(envs, 1);
        su_envs_draw(&later, envs, 0);
        assert_in_range(first.count, 2, SU_PLUGIN_MAX_MARKS - 1);
        assert_int_equal(later.count, first.count);
        double moved = 0;
        for (int i = 0; i < first.count; i++) {
            assert_int_equal(later.marks[i].kind, first.marks[i].kind);
            moved += fabsf(later.marks[i].x2 - first.marks[i].x2);
        }
        assert_true(moved > 0 && moved < 1);
        solo_end(envs);
    }
}

static void an_unknown_task_gets_a_suggestion(void **state) {
    (void)state;
    su_error error;
    assert_null(su_task_create("Pendulum-v0", &error));
    assert_contains(error.message, "did you mean 'Pendulum-v1'");
    solo_end(begin("cartpole-V1"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_resting_acrobot_is_truncated),
        cmocka_unit_test(the_goal_terminates_even_on_the_last_step),
        cmocka_unit_test(a_spinning_acrobot_stays_wrapped_and_clipped),
        cmocka_unit_test(height_runs_from_0_to_1_for_any_links),
        cmocka_unit_test(a_share_of_training_episodes_starts_upright_and_is_cut_short),
        cmocka_unit_test(torque_noise_spans_its_range),
        cmocka_unit_test(the_pendulum_wraps_negative_angles),
        cmocka_unit_test(controls_are_made_legal),
        cmocka_unit_test(held_out_episodes_start_and_end_as_in_gymnasium),
        cmocka_unit_test(every_task_draws_the_same_marks_as_it_moves),
        cmocka_unit_test(an_unknown_task_gets_a_suggestion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
