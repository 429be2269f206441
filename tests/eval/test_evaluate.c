// Scores, validation and traces, against episodes that the tests play by themselves.
#include "support/random_policy.h"

#include <float.h>

#include "eval/trace.h"
#include "eval/validator.h"
#include "policy/origin.h"

static su_task *changed(su_task *task, const char *key, const char *value) {
    su_error error;
    assert_non_null(task);
    assert_succeeds(su_task_change(task, key, value, &error), error);
    return task;
}

static su_policy *policy_for(const su_task *task, su_head head) {
    const su_task_type *type = task->type;
    const int outputs = head == SU_HEAD_ARGMAX ? 2 : type->control_size;
    const su_shape shape =
        su_shape_make(type->observation_size, &(su_widths){1, {8}}, outputs, SU_TANH);
    su_policy *draft = su_policy_create(&shape, head, type->control_size, NULL);
    su_random random = su_random_seed(5);
    su_random_fill_uniform(&random, draft->parameters, su_shape_parameters(&shape), -1, 1);
    for (int i = 0; i < type->control_size; i++) {
        const bool has_table = head == SU_HEAD_ARGMAX;
        (has_table ? draft->controls : draft->control_low)[i] = type->control_low[i];
        (has_table ? draft->controls + type->control_size : draft->control_high)[i] =
            type->control_high[i];
    }
    su_policy *policy = su_policy_keep(draft, task, NULL);
    su_policy_destroy(draft);
    return policy;
}

// The controller sees only the latest observation, and must build the history as the task does.
static su_episode_result play_by_hand(const su_policy *policy, const su_task *task,
                                      su_controller *controller, su_random start) {
    const su_policy_info info = su_policy_describe(policy);
    su_arena arena = {0};
    su_envs *envs = su_envs_create(&arena, task, SU_FLOAT64, SU_HELD_OUT, 1);
    envs->random[0] = start;
    su_envs_reset(envs, 1);
    su_controller_reset(controller);
    while (!(envs->terminated | envs->truncated)) {
        static float reading[SU_MAX_OBSERVATIONS];
        double control[SU_MAX_CONTROLS];
        for (int i = 0, latest = info.observation_size - info.reading_size; i < info.reading_size;
             i++)
            reading[i] = (float)su_envs_get(envs, envs->observation, latest + i, 0);
        assert_true(su_controller_act(controller, control, reading, 1));
        for (int i = 0; i < info.control_size; i++)
            su_envs_put(envs, envs->control, i, 0, control[i]);
        su_envs_step(envs);
    }
    const su_episode_result result = {su_envs_score(envs, 0), su_envs_steps(envs, 0),
                                      envs->terminated ? SU_TERMINATED : SU_TRUNCATED};
    su_arena_free(&arena);
    return result;
}

enum { EPISODES = 70 };

static void assert_scored_as_by_hand(su_task *task, su_head head, int episodes) {
    su_policy *policy = policy_for(task, head);
    su_controller *controller = su_controller_create(policy, SU_FLOAT64, NULL);
    su_episode_result each[EPISODES];
    su_evaluation e;
    su_error error;
    assert_succeeds(su_policy_evaluate_each(&e, each, policy, task, 9, episodes, &error), error);
    double sum = 0, squares = 0;
    int terminated = 0;
    for (int i = 0; i < episodes; i++) {
        const su_episode_result r = play_by_hand(policy, task, controller, su_test_start(9, i));
        assert_near(each[i].score, r.score, 0);
        assert_int_equal(each[i].steps, r.steps);
        assert_int_equal(each[i].ending, r.ending);
        assert_true(e.worst <= r.score && r.score <= e.best);
        sum += r.score;
        squares += (r.score - e.mean) * (r.score - e.mean);
        terminated += r.ending == SU_TERMINATED;
    }
    assert_near(e.mean, sum / episodes, 1e-9);
    assert_near(e.sd, sqrt(squares / (episodes - 1)), 1e-9);
    assert_near(each[e.worst_episode].score, e.worst, 0);
    assert_near(each[e.best_episode].score, e.best, 0);
    assert_int_equal(e.terminated, terminated);
    su_controller_destroy(controller);
    su_policy_destroy(policy);
    su_task_destroy(task);
}

static su_task *gauge(void) {
    return su_task_load_plugin(GAUGE_PLUGIN, NULL);
}

static void episodes_are_those_of_a_controller_on_the_test_starts(void **state) {
    (void)state;
    assert_scored_as_by_hand(gauge(), SU_HEAD_TANH, EPISODES);
    assert_scored_as_by_hand(su_task_load_plugin(GAUGE_WIDE_PLUGIN, NULL), SU_HEAD_CLIP, 2);
    for (su_head head = SU_HEAD_ARGMAX; head <= SU_HEAD_TANH; head++) {
        const char *const history = "conditions.history";
        assert_scored_as_by_hand(changed(gauge(), history, "3"), head, EPISODES);
        su_task *car = changed(su_task_create("MountainCar-v0", NULL), history, "2");
        assert_scored_as_by_hand(changed(car, "conditions.control_change_cost", "0.1"), head, 3);
        su_task *pendulum = changed(su_task_create("Pendulum-v1", NULL), history, "4");
        changed(pendulum, "conditions.sensor_noise", "0.05");
        assert_scored_as_by_hand(changed(pendulum, "conditions.delay", "[0, 2]"), head, 3);
    }
}

// The nearest float to 0.3 is above it, where the task's reward is NaN.
static void a_saturated_control_stays_within_the_declared_bound(void **state) {
    (void)state;
    su_task *task = gauge();
    for (su_head head = SU_HEAD_TANH; head <= SU_HEAD_CLIP; head++) {
        su_policy *policy = policy_for(task, head);
        policy->parameters[su_shape_parameters(&policy->shape) - 1] = 50;
        su_controller *single = su_controller_create(policy, SU_FLOAT32, NULL);
        const float observation[10] = {0};
        double control[2];
        su_policy_act(policy, control, observation);
        su_controller_act(single, control + 1, observation, 1);
        for (int i = 0; i < 2; i++)
            assert_true(control[i] <= 0.3 && control[i] > 0.3 - 1e-7);
        su_evaluation e;
        assert_true(su_policy_evaluate(&e, policy, task, 0, 10, NULL));
        assert_int_equal(e.failed, 0);
        su_controller_destroy(single);
        su_policy_destroy(policy);
    }
    su_task_destroy(task);
}

static void failed_episodes_are_counted_and_leave_no_spread(void **state) {
    (void)state;
    su_task *task = changed(gauge(), "task.nan_rate", "0.01");
    su_policy *policy = policy_for(task, SU_HEAD_TANH);
    su_episode_result each[EPISODES];
    su_assessment a;
    assert_true(su_assess(&a, each, policy, task, (su_exam){0, EPISODES, NULL}, NULL));
    int failed = 0;
    for (int i = 0; i < EPISODES; i++)
        if (each[i].ending == SU_EPISODE_FAILED && failed++ == 0)
            assert_int_equal(a.scores.worst_episode, i);
    assert_in_range(failed, 1, EPISODES / 2);
    assert_int_equal(a.scores.failed, failed);
    assert_int_equal(a.fault, SU_BAD_REWARD);
    assert_true(isnan(a.scores.mean) && isnan(a.scores.sd) && isnan(a.scores.worst));
    su_policy_destroy(policy);
    su_task_destroy(task);
}

static void huge_and_tiny_rewards_keep_their_mean_and_spread(void **state) {
    (void)state;
    su_task *task = gauge();
    su_policy *policy = policy_for(task, SU_HEAD_TANH);
    su_evaluation plain, scaled;
    assert_true(su_policy_evaluate(&plain, policy, task, 0, 1000, NULL));
    static const double gains[] = {1e306, 1e-200};
    for (size_t i = 0; i < SU_COUNT_OF(gains); i++) {
        changed(task, "task.gain", su_real_text(gains[i]).text);
        assert_true(su_policy_evaluate(&scaled, policy, task, 0, 1000, NULL));
        assert_near(scaled.mean / gains[i], plain.mean, 1e-9);
        assert_near(scaled.sd / gains[i], plain.sd, 1e-9);
    }
    su_policy_destroy(policy);
    su_task_destroy(task);
}

static void a_task_is_measured_by_what_it_declares(void **state) {
    (void)state;
    su_task *task = gauge();
    su_policy *policy = policy_for(task, SU_HEAD_TANH);
    const su_exam exam = {4, EPISODES, NULL};
    su_episode_result each[EPISODES];
    su_evaluation e;
    su_measure measures[2];
    assert_int_equal(su_measure_count(task), 2);
    assert_true(su_measure_policy(measures, policy, task, exam, NULL));
    assert_true(su_policy_evaluate_each(&e, each, policy, task, 4, EPISODES, NULL));
    double steps = 0, doubled;
    for (int i = 0; i < EPISODES; i++)
        steps += each[i].steps;
    assert_near(su_measure_find(measures, 2, "test_score"), e.mean, 0);
    assert_near(su_measure_find(measures, 2, "length"), steps / EPISODES, 1e-12);
    assert_true(su_score_variation(&doubled, policy, task, "task.gain", "2", exam, NULL));
    assert_near(doubled, 2 * e.mean, 0);
    su_policy_destroy(policy);
    su_task_destroy(task);
}

// The values are those of release 0.1.0.
static void the_acrobots_metrics_keep_their_values(void **state) {
    (void)state;
    if (su_isa_current() < SU_FIRST_FUSED_ISA)
        skip(); // the Acrobot amplifies the other rounding
    su_policy *policy = su_policy_load(SOURCE_ROOT "/tests/policy/version-1.safetensors", NULL);
    su_task *task = su_policy_create_task(policy, NULL);
    su_measure m[1 + SU_MAX_METRICS];
    assert_true(su_measure_policy(m, policy, task, (su_exam){0, 7, NULL}, NULL));
    const su_measure expected[] = {{"return_100", -84.64},
                                   {"height_100", 0.37235975604173205},
                                   {"height_rest", 0.39399530018041068},
                                   {"held_upright", 0}};
    for (size_t i = 0; i < SU_COUNT_OF(expected); i++)
        assert_near(su_measure_find(m, su_measure_count(task), expected[i].name), expected[i].value,
                    1e-12);
    su_task_destroy(task);
    su_policy_destroy(policy);
}

static void validation_has_starts_of_its_own(void **state) {
    (void)state;
    su_task *task = gauge();
    su_policy *policy = policy_for(task, SU_HEAD_TANH);
    su_controller *controller = su_controller_create(policy, SU_FLOAT64, NULL);
    const su_exam exam = {9, EPISODES, NULL};
    su_arena arena = {0};
    su_validator *validator = su_validator_create(&arena, policy, task, exam);
    for (int round = 0; round < 2; round++) {
        policy->parameters[su_shape_parameters(&policy->shape) - 1] += 1;
        double score, test, sum = 0;
        for (int i = 0; i < EPISODES; i++)
            sum += play_by_hand(policy, task, controller, su_validation_start(9, i)).score;
        assert_true(su_validate(&score, validator, policy, NULL));
        assert_true(su_test_score(&test, policy, task, exam, NULL));
        assert_near(score, sum / EPISODES, 1e-12);
        assert_true(fabs(score - test) > 1e-3);
    }
    su_arena_free(&arena);
    su_controller_destroy(controller);
    su_policy_destroy(policy);
    su_task_destroy(task);
}

static void assert_same_trace(const su_trace *a, const su_trace *b) {
    assert_true(a->rows == b->rows && a->columns == b->columns && a->mark_count == b->mark_count);
    assert_near(a->step_seconds, b->step_seconds, 0);
    for (int i = 0; i < a->columns; i++) {
        assert_string_equal(a->names[i], b->names[i]);
        assert_string_equal(a->titles ? a->titles[i] : "", b->titles ? b->titles[i] : "");
    }
    for (int i = 0; i < a->rows * a->columns; i++)
        assert_near(a->values[i], b->values[i], 30 / 4094.0); // no range here is wider than 60
    for (int i = 0; i < a->rows * a->mark_count; i++) {
        const su_mark m = a->marks[i], n = b->marks[i];
        assert_true(m.kind == n.kind && m.ink == n.ink);
        assert_near(fabsf(m.x - n.x) + fabsf(m.y - n.y) + fabsf(m.x2 - n.x2) + fabsf(m.y2 - n.y2) +
                        fabsf(m.size - n.size),
                    0, 5e-3);
    }
}

static void a_stored_trace_with_its_drawing_is_smaller_than_its_floats(void **state) {
    (void)state;
    for (const su_task_type *const *type = su_task_types();; type++) {
        su_task *task = *type ? su_task_create((*type)->name, NULL) : gauge();
        su_policy *policy = policy_for(task, SU_HEAD_TANH);
        su_arena arena = {0};
        su_trace trace, back;
        su_text bytes = {0};
        assert_true(su_record_trace(&trace, &arena, policy, task, SU_HELD_OUT, 0, 200, NULL));
        assert_true(trace.mark_count > 0);
        su_trace_encode(&bytes, &trace);
        if (trace.rows > 200)
            assert_in_range(bytes.length, 1, sizeof(float) * (size_t)(trace.rows * trace.columns));
        for (size_t size = 0; size < bytes.length; size += 1 + size / 8)
            assert_false(su_trace_decode(&back, &arena, bytes.bytes, size));
        assert_true(su_trace_decode(&back, &arena, bytes.bytes, bytes.length));
        assert_same_trace(&trace, &back);

        back = (su_trace){.rows = trace.rows,
                          .columns = trace.columns,
                          .names = trace.names,
                          .values = trace.values};
        su_trace_draw(&back, &arena, task);
        if (*type)
            assert_same_trace(&trace, &back);
        su_text_free(&bytes);
        su_arena_free(&arena);
        su_policy_destroy(policy);
        su_task_destroy(task);
        if (!*type)
            break;
    }
}

static void a_long_trace_keeps_its_extremes_and_its_gaps(void **state) {
    (void)state;
    enum { ROWS = SU_MAX_TRACE_STEPS + 1 };
    float values[ROWS][3];
    for (int row = 0; row < ROWS; row++) {
        values[row][0] = row % 2 ? FLT_MAX : -FLT_MAX;
        values[row][1] = row % 7 ? 1e6F + (float)row : INFINITY;
        values[row][2] = NAN;
    }
    su_trace back, trace = {.rows = ROWS,
                            .columns = 3,
                            .names = (const char *[]){"a", "b", "c"},
                            .values = *values};
    su_arena arena = {0};
    su_text bytes = {0};
    su_trace_encode(&bytes, &trace);
    assert_true(su_trace_decode(&back, &arena, bytes.bytes, bytes.length));
    for (int row = 0; row < ROWS; row++) {
        const float *value = back.values + 3 * row;
        assert_near(value[0], values[row][0], 0);
        assert_true(row % 7 ? fabsf(value[1] - values[row][1]) < 0.2F : isnan(value[1]));
        assert_true(isnan(value[2]));
    }
    su_text_free(&bytes);
    su_arena_free(&arena);
}

static void a_plugin_takes_the_settings_and_history_that_trained_a_policy(void **state) {
    (void)state;
    su_task *trained = changed(changed(gauge(), "task.gain", "3"), "conditions.history", "2");
    su_task *same = gauge(), *other = su_task_load_plugin(GAUGE_BONUS_PLUGIN, NULL);
    su_policy *policy = policy_for(trained, SU_HEAD_TANH);
    su_evaluation e;
    su_error error;
    assert_false(su_policy_evaluate(&e, policy, same, 0, 1, &error));
    assert_contains(error.message, "a history of 2");
    assert_null(su_policy_create_task(policy, &error));
    assert_succeeds(su_policy_configure_task(policy, same, &error), error);
    su_evaluation expected;
    assert_true(su_policy_evaluate(&expected, policy, trained, 0, 5, NULL));
    assert_true(su_policy_evaluate(&e, policy, same, 0, 5, NULL));
    assert_near(e.mean, expected.mean, 0);
    assert_false(su_policy_is_of_another_build(policy, same));
    assert_true(su_policy_is_of_another_build(policy, other));
    su_policy_destroy(policy);
    su_task_destroy(trained);
    su_task_destroy(same);
    su_task_destroy(other);
}

static void a_policy_from_before_a_setting_gets_its_earlier_value(void **state) {
    (void)state;
    su_task *task = changed(su_task_create("Acrobot-v1", NULL), "task.dt", "0.5");
    su_policy *policy = policy_for(task, SU_HEAD_TANH);
    su_task *now = su_policy_create_task(policy, NULL);
    assert_true(su_policy_set_task(policy, "Acrobot-v1", &(su_pair){"dt", "0.5"}, 1, NULL));
    su_task *then = su_policy_create_task(policy, NULL);
    assert_true(su_task_equal(now, task));
    assert_false(su_task_equal(then, task));
    assert_true(su_task_equal(then, changed(task, "task.single_step", "true")));
    su_policy_destroy(policy);
    su_task_destroy(task);
    su_task_destroy(now);
    su_task_destroy(then);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(episodes_are_those_of_a_controller_on_the_test_starts),
        cmocka_unit_test(a_saturated_control_stays_within_the_declared_bound),
        cmocka_unit_test(failed_episodes_are_counted_and_leave_no_spread),
        cmocka_unit_test(huge_and_tiny_rewards_keep_their_mean_and_spread),
        cmocka_unit_test(a_task_is_measured_by_what_it_declares),
        cmocka_unit_test(the_acrobots_metrics_keep_their_values),
        cmocka_unit_test(validation_has_starts_of_its_own),
        cmocka_unit_test(a_stored_trace_with_its_drawing_is_smaller_than_its_floats),
        cmocka_unit_test(a_long_trace_keeps_its_extremes_and_its_gaps),
        cmocka_unit_test(a_plugin_takes_the_settings_and_history_that_trained_a_policy),
        cmocka_unit_test(a_policy_from_before_a_setting_gets_its_earlier_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
