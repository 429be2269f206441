// Loading plug-ins, refusing bad ones, and stepping good ones.
#include <stdlib.h>
#include <unistd.h>

#include "core/file.h"
#include "env/dial.h"
#include "env/plugin_type.h"
#include "env/solo.h"

static su_task *load(const char *path) {
    su_error error;
    su_task *task = su_task_load_plugin(path, &error);
    assert_succeeds(task, error);
    return task;
}

static void a_plugin_describes_its_task(void **state) {
    (void)state;
    su_task *task = load(DIAL_PLUGIN);
    const su_task_type *type = task->type;
    assert_string_equal(type->name, "Dial-v0");
    assert_int_equal(su_task_max_steps(task), 10);
    assert_int_equal(type->control_size, 2);
    assert_string_equal(type->control_names[1], "spare");
    assert_memory_equal(type->observation_shift, ((float[]){4, 0, 0}), 3 * sizeof(float));
    assert_memory_equal(type->observation_scale, ((float[]){0.25F, 1, 1}), 3 * sizeof(float));
    assert_int_equal(type->signal_count, 1);
    assert_string_equal(type->observation_names[2], "observation_2");
    double signal;
    su_envs *envs = solo_begin(task, SU_HELD_OUT);
    su_envs_signals(&signal, envs, 0);
    assert_near(signal, (float)(2.0 / 3), 0);
    solo_end(envs);
}

static void each_load_has_its_own_checked_settings(void **state) {
    (void)state;
    su_error error;
    su_task *tasks[300];
    for (int i = 0; i < 300; i++) {
        tasks[i] = load(PUCK_PLUGIN);
        assert_true(su_task_set(tasks[i], "gusts", "0", NULL));
        assert_true(su_task_set(tasks[i], "mass", su_real_text(1 + i / 100.0).text, NULL));
    }
    assert_false(su_task_set(tasks[0], "mass", "11", &error));
    assert_contains(error.message, "from 0.1 to 10");
    assert_false(su_task_set(tasks[0], "gust", "1", &error));
    assert_contains(error.message, "did you mean 'gusts'");
    for (int i = 0; i < 300; i++) {
        su_envs *envs = solo_begin(tasks[i], SU_TRAINING);
        solo_step(envs, 1);
        assert_near(solo_seen(envs, 3), (float)(0.1 / (1 + i / 100.0)), 0);
        solo_end(envs);
    }
}

static void a_plugin_steps_on_legal_controls(void **state) {
    (void)state;
    su_envs *envs = solo_begin(load(DIAL_PLUGIN), SU_HELD_OUT);
    su_random stream = su_random_seed(0);
    assert_near(solo_seen(envs, 0), (float)(2.0 / 3), 0);
    assert_near(solo_seen(envs, 1), (float)su_random_normal(&stream), 0);
    assert_near(solo_step(envs, 2.2), 2, 0);
    assert_near(su_envs_get(envs, envs->observation, 0, 0), (float)(4.0 / 3), 0);
    for (int i = 0; i < 5; i++) {
        assert_false(envs->terminated);
        assert_near(solo_step(envs, 99), 4, 0);
    }
    assert_true(envs->terminated);
    assert_near(su_envs_score(envs, 0), 22.0 / 6, 1e-15);
    solo_end(envs);
}

static void a_value_that_is_not_finite_ends_the_episode(void **state) {
    (void)state;
    for (int infinite = 0; infinite <= 1; infinite++)
        for (dial_fault fault = FAULT_IN_RESET; fault <= FAULT_IN_OBSERVATION; fault++) {
            su_envs *envs = solo_begin(load(DIAL_PLUGIN), SU_TRAINING);
            solo_set(envs, "fault", su_real_text(fault).text);
            solo_set(envs, "infinite", su_real_text(infinite).text);
            su_envs_reset(envs, 1);
            for (int step = 0; step < 2; step++)
                assert_true(isnan(solo_step(envs, 1)) && envs->terminated);
            assert_int_equal(su_envs_health_in(&envs->task->arena).fault,
                             fault == FAULT_IN_REWARD ? SU_BAD_REWARD : SU_BAD_STATE);
            solo_end(envs);
        }
    su_envs *envs = solo_begin(load(PUCK_PLUGIN), SU_TRAINING);
    const double x = solo_seen(envs, 0);
    assert_true(isnan(solo_step(envs, NAN)) && envs->terminated);
    assert_near(solo_seen(envs, 0), x, 0);
    assert_int_equal(su_envs_health_in(&envs->task->arena).fault, SU_BAD_CONTROL);
    solo_end(envs);
}

static void a_bare_file_name_means_the_present_folder(void **state) {
    (void)state;
    char folder[] = DIAL_PLUGIN, *file = strrchr(folder, '/');
    *file++ = '\0';
    assert_int_equal(chdir(folder), 0);
    su_task *task = load(file);
    assert_int_equal(task->plugin[0], '/');
    su_task_destroy(task);
}

static void a_bad_file_is_refused_by_name(void **state) {
    (void)state;
    static const su_pair cases[] = {
        {"no-such-plugin.so", "No such file"},
        {SOURCE_ROOT "/examples/puck.c", "cannot load it as a shared object"},
        {SOURCE_ROOT "/examples", "cannot load it as a shared object"},
        {DIAL_UNNAMED_PLUGIN, "does not define su_plugin_task"},
        {DIAL_FUTURE_PLUGIN, "ABI version 99, and this swingup needs 2"},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        su_error error;
        assert_null(su_task_load_plugin(cases[i].key, &error));
        assert_int_equal(error.status, SU_INVALID);
        assert_contains(error.message, cases[i].key);
        assert_contains(error.message, cases[i].value);
    }
}

static void install(const char *built, const char *path) {
    su_text file = {0};
    assert_true(su_file_read(&file, built, SIZE_MAX, NULL) && su_file_write(path, &file, NULL));
    su_text_free(&file);
}

static void old_code_never_runs_under_a_new_build(void **state) {
    (void)state;
    su_error error;
    const char *path = DIAL_PLUGIN ".rebuilt";
    install(DIAL_PLUGIN, path);
    su_task *old = load(path);
    install(DIAL_PLUGIN, path);
    su_task_destroy(load(path));
    install(PUCK_PLUGIN, path);
    assert_null(su_task_load_plugin(path, &error));
    assert_contains(error.message, "has changed since this process loaded it");
    su_task_destroy(old);
    su_task *rebuilt = load(path);
    assert_string_equal(rebuilt->type->name, "Puck-v0");
    su_task_destroy(load(path));
    su_task_destroy(rebuilt);
    assert_int_equal(unlink(path), 0);
}

static void check_refusal(const su_plugin *plugin, const char *reason) {
    su_error error = {0};
    su_plugin_check(plugin, &error);
    assert_contains(error.message, reason);
}

#define REFUSES(field, value, reason)                                                              \
    do {                                                                                           \
        su_plugin changed = *su_plugin_of(task);                                                   \
        changed.field = (value);                                                                   \
        check_refusal(&changed, reason);                                                           \
    } while (0)

static void a_bad_declaration_is_refused_with_its_cause(void **state) {
    (void)state;
    su_task *task = load(PUCK_PLUGIN);
    REFUSES(abi, 0, "ABI version 0");
    REFUSES(name, NULL, "name must be");
    REFUSES(name, "", "name must be");
    REFUSES(name, "../x", "name must be");
    REFUSES(name, "A-name-that-is-longer-than-forty-letters-v0", "name must be");
    REFUSES(name, "acrobot_v1", "belongs to a built-in task");
    REFUSES(summary, "two\nlines", "summary must be one line");
    REFUSES(max_steps, 0, "max_steps must be from 1");
    REFUSES(state_size, 65537, "state_size must be from 1 to 65536, not 65537");
    REFUSES(observation_size, -1, "observation_size must be from 1");
    REFUSES(observation_size, 3, "observations lists 4, but observation_size is 3");
    REFUSES(observation_size, 5, "observe is needed");
    REFUSES(control_levels, 1, "control_levels must be from 2");
    REFUSES(controls[0].name, NULL, "controls[0] has no name");
    REFUSES(controls[1].name, NULL, "controls[1] has no name");
    REFUSES(controls[3].name, "late", "controls[2] has no name");
    REFUSES(controls[1].name, "a,b", "control 'a,b': a name is");
    REFUSES(controls[1].name, "reward", "reserved");
    REFUSES(controls[1].high, -1, "control 'thrust_y': low must be below high");
    REFUSES(controls[1].high, -1 + 1e-12, "low must be below high");
    REFUSES(controls[1].high, INFINITY, "low must be below high");
    REFUSES(observations[2].low, NAN, "observation 'vx': low must be below high");
    REFUSES(observations[2].name, "thrust_x", "used twice");
    REFUSES(settings[0].name, NULL, "settings[0] has no name");
    REFUSES(settings[1].name, "mass", "used twice");
    REFUSES(settings[1].name, "max_steps", "reserved");
    REFUSES(settings[1].name, "plugin", "reserved");
    REFUSES(settings[1].name, "a.b", "setting 'a.b': a name is");
    REFUSES(settings[0].initial, 11, "setting 'mass': the default, 11, must be");
    REFUSES(settings[0].max, NAN, "setting 'mass': the default");
    REFUSES(settings[0].help, "a\tb", "help must be one line");
    REFUSES(reset, NULL, "reset is missing");
    REFUSES(step, NULL, "step is missing");
    REFUSES(texts[0].name, "mass", "text 'mass': that name is used twice");
    REFUSES(training_only[0], "gust", "training_only names 'gust', which is no setting");
    REFUSES(metrics[0].name, "test_score", "metric 'test_score': that name is reserved");
    REFUSES(metrics[0].name, "effort", "metrics need measure");
    REFUSES(reference_high, -1e9, "reference_low must be below");
    REFUSES(step_cost, NAN, "step_cost must be finite");
    REFUSES(destroy, free, "create and destroy go together");

    su_plugin uncontrolled = *su_plugin_of(task);
    memset(uncontrolled.controls, 0, sizeof uncontrolled.controls);
    check_refusal(&uncontrolled, "at least one control");
    su_task_destroy(task);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plugin_describes_its_task),
        cmocka_unit_test(each_load_has_its_own_checked_settings),
        cmocka_unit_test(a_plugin_steps_on_legal_controls),
        cmocka_unit_test(a_value_that_is_not_finite_ends_the_episode),
        cmocka_unit_test(a_bare_file_name_means_the_present_folder),
        cmocka_unit_test(a_bad_file_is_refused_by_name),
        cmocka_unit_test(old_code_never_runs_under_a_new_build),
        cmocka_unit_test(a_bad_declaration_is_refused_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
