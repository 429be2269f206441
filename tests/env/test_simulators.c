// Plug-ins that hold a simulator of their own: its life, its failures and its checkpoints.
#include <dlfcn.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "env/solo.h"

enum { LANES = 5 };

static su_task *load(const char *path) {
    su_error error;
    su_task *task = su_task_load_plugin(path, &error);
    assert_succeeds(task, error);
    return task;
}

static int alive(const su_task *task) {
    return *(atomic_int *)dlsym(task->library, "rigs_alive");
}

static su_envs *begin(su_arena *arena, const su_task *task) {
    su_envs *envs = su_envs_create(arena, task, SU_FLOAT32, SU_TRAINING, LANES);
    for (int lane = 0; lane < LANES; lane++)
        envs->random[lane] = su_random_seed((uint64_t)lane);
    su_envs_reset(envs, su_first_lanes(LANES));
    return envs;
}

// Under feedback, with episodes of many ages. Returns the sum of all rewards.
static double play(su_envs *envs, int steps) {
    double sum = 0;
    for (int step = 0; step < steps; step++) {
        for (int lane = 0; lane < LANES; lane++)
            su_envs_put(envs, envs->control, 0, lane,
                        -su_envs_get(envs, envs->observation, 0, lane));
        su_envs_step(envs);
        for (int lane = 0; lane < LANES; lane++)
            sum += su_envs_get(envs, envs->reward, 0, lane);
        su_envs_reset(envs, envs->truncated | envs->terminated | (step % 7 ? 0 : 1U << step % 4));
    }
    return sum;
}

static void the_arena_ends_the_instances_and_the_last_copy_the_library(void **state) {
    (void)state;
    su_task *first = load(RIG_PLUGIN), *task = su_task_copy(first, NULL);
    su_task_destroy(first);
    su_arena arena = {0};
    su_envs *envs = begin(&arena, task);
    play(envs, 100);
    assert_int_equal(alive(task), LANES);
    assert_int_equal(su_task_block_lanes(task), 1);
    su_arena_free(&arena);
    assert_int_equal(alive(task), 0);
    su_task_destroy(task);
    assert_null(dlopen(RIG_PLUGIN, RTLD_NOW | RTLD_NOLOAD));
}

static void a_failure_sticks_and_ends_every_episode(void **state) {
    (void)state;
    for (int delay = 0; delay <= 1; delay++) {
        su_error error;
        su_task *task = load(RIG_PLUGIN);
        assert_true(su_task_set(task, "fails_at", "3", NULL));
        assert_true(su_task_change(task, "conditions.delay", su_real_text(delay).text, NULL));
        su_arena arena = {0};
        su_envs *envs = begin(&arena, task);
        assert_true(isfinite(play(envs, 2)) && su_arena_check(&arena, NULL));
        for (int step = 0; step < 3; step++) {
            assert_true(isnan(play(envs, 1)));
            assert_int_equal(envs->terminated, su_first_lanes(LANES));
        }
        assert_false(su_arena_check(&arena, &error));
        assert_string_equal(error.message, "Rig-v0 failed: the belt broke");
        assert_int_equal(su_envs_health_in(&arena).fault, SU_SOUND);
        su_arena_free(&arena);
        assert_int_equal(alive(task), 0);
        su_task_destroy(task);
    }
}

// Whether a block that is restored into a new arena goes on as the first does. Ends the task.
static bool resumes_exactly(su_task *task) {
    su_arena first = {0}, second = {0};
    su_envs *going = begin(&first, task), *resumed = begin(&second, task);
    play(going, 50);
    void *checkpoint = malloc(su_arena_state_size(&first));
    su_arena_save(&first, checkpoint);
    su_arena_restore(&second, checkpoint);
    const bool inexact = su_envs_health_in(&second).inexact;
    assert_true(su_envs_steps(going, 0) > 2);
    assert_int_equal(su_envs_steps(resumed, 0), inexact ? 0 : su_envs_steps(going, 0));
    const double expected = play(going, 50), actual = play(resumed, 50);
    assert_true(isfinite(actual));
    assert_int_equal(actual != expected, inexact);
    free(checkpoint);
    su_arena_free(&first);
    su_arena_free(&second);
    su_task_destroy(task);
    return !inexact;
}

static su_task *changed(su_task *task, const char *key, const char *value) {
    su_error error;
    assert_succeeds(su_task_change(task, key, value, &error), error);
    return task;
}

static su_task *hardened(su_task *task) {
    changed(task, "conditions.randomize.fails_at", "[1000, 2000]");
    changed(task, "conditions.sensor_noise", "0.1");
    changed(task, "conditions.delay", "[0, 2]");
    return changed(task, "conditions.history", "2");
}

static void an_open_episode_is_restored_or_replayed_or_else_begun_anew(void **state) {
    (void)state;
    assert_true(resumes_exactly(load(RIG_SAVES_PLUGIN)));
    assert_true(resumes_exactly(load(RIG_PLUGIN)));
    assert_true(resumes_exactly(hardened(load(RIG_SAVES_PLUGIN))));
    assert_true(resumes_exactly(hardened(load(RIG_PLUGIN))));
    assert_false(resumes_exactly(changed(load(RIG_PLUGIN), "task.drift", "0.001")));
    assert_false(resumes_exactly(hardened(changed(load(RIG_PLUGIN), "task.drift", "0.001"))));
}

static void an_instance_moves_with_its_episode(void **state) {
    (void)state;
    su_task *task = load(RIG_PLUGIN);
    su_arena arena = {0};
    su_envs *still = begin(&arena, task), *moved = begin(&arena, task);
    su_envs_move(moved, 0, LANES - 1);
    moved->count--;
    su_envs_step(still);
    su_envs_step(moved);
    assert_near(solo_seen(moved, 0), su_envs_get(still, still->observation, 0, LANES - 1), 0);
    su_arena_free(&arena);
    su_task_destroy(task);
}

// The metrics are of a clock that starts at 1e6, and so would stand still in float32.
static void the_state_stays_in_float64_and_metrics_follow_it(void **state) {
    (void)state;
    static const double expected[] = {0.025, 0.1, 0.04, 0.01, 0.04};
    su_task *task = load(RIG_PLUGIN);
    su_envs *envs = su_envs_create(&task->arena, task, SU_FLOAT32, SU_TRAINING, 1);
    su_envs_watch(envs, &task->arena);
    for (int episode = 0; episode < 2; episode++) {
        su_envs_reset(envs, 1);
        for (int step = 0; step < 4; step++)
            solo_step(envs, step % 2 ? 9 : -9); // the rig traps beyond ±0.3
        for (int i = 0; i < 5; i++)
            assert_near(su_envs_metric(envs, 0, i), expected[i], 1e-8);
    }
    solo_end(envs);
}

static void a_setting_for_training_does_not_reach_a_test(void **state) {
    (void)state;
    for (su_phase phase = SU_TRAINING; phase <= SU_HELD_OUT; phase++) {
        su_envs *envs = solo_begin(changed(load(RIG_PLUGIN), "task.hint", "7"), phase);
        assert_near(solo_seen(envs, 1), phase == SU_TRAINING ? 7 : 0, 0);
        solo_end(envs);
    }
}

static void write_model(const char *gain) {
    FILE *file = fopen("model.txt", "w");
    assert_true(file && fputs(gain, file) >= 0 && fclose(file) == 0);
}

static void a_path_is_made_absolute_and_its_file_is_part_of_the_build(void **state) {
    (void)state;
    su_error error;
    char folder[] = "/tmp/swingup-rig-XXXXXX";
    assert_true(mkdtemp(folder) && chdir(folder) == 0);
    su_task *task = load(RIG_PLUGIN);
    assert_false(su_task_set(task, "model", "model.txt", &error));
    assert_string_equal(error.setting, "model");
    assert_contains(error.message, "cannot find model.txt");
    assert_true(su_task_find_files(task, NULL, NULL)); // it has kept its default

    write_model("none");
    const su_word broken = changed(task, "task.model", "model.txt")->build;
    assert_null(su_simulator_create(task, 2, SU_FLOAT32, 0, &error));
    assert_contains(error.message, "the model has no gain");

    write_model("2.5");
    assert_int_equal(chdir("/"), 0);
    assert_true(su_settings_set(task->settings, task->type->settings, "model", "model.txt", NULL));
    assert_succeeds(su_task_find_files(task, folder, &error), error);
    assert_string_not_equal(task->build.text, broken.text);
    su_envs *envs = solo_begin(task, SU_TRAINING);
    assert_near(solo_seen(envs, 2), 2.5, 0);
    solo_end(envs);
    assert_true(chdir(folder) == 0 && unlink("model.txt") == 0 && rmdir(folder) == 0);
}

static void a_deferred_reset_takes_the_step_after_the_end(void **state) {
    (void)state;
    su_task *task = changed(load(RIG_PLUGIN), "task.max_steps", "2");
    su_simulator *prompt = su_simulator_create(task, 1, SU_FLOAT64, 0, NULL);
    su_simulator *deferred = su_simulator_create(task, 1, SU_FLOAT64, 0, NULL);
    const su_timestep *a = su_simulator_timestep(prompt), *b = su_simulator_timestep(deferred);
    su_simulator_defer_resets(deferred);
    for (int episode = 0; episode < 2; episode++) {
        for (int step = 0; step < 2; step++) {
            su_simulator_step(prompt, &(double){0.1});
            su_simulator_step(deferred, &(double){0.1});
        }
        assert_true(b->truncated[0] && b->scores[0] == a->scores[0]);
        assert_near(b->observations[0], a->final_observations[0], 0);
        su_simulator_step(deferred, &(double){NAN});
        assert_true(b->rewards[0] == 0 && !b->truncated[0] && !b->terminated[0]);
        assert_near(b->observations[0], a->observations[0], 0);
    }
    su_simulator_destroy(prompt);
    su_simulator_destroy(deferred);
    su_task_destroy(task);
}

static void the_largest_plugin_steps(void **state) {
    (void)state;
    su_envs *envs = solo_begin(load(WIDEST_PLUGIN), SU_TRAINING);
    for (int i = 0; i < 256; i++)
        su_envs_put(envs, envs->control, i, 0, 0.25 + solo_seen(envs, 4096 - 256 + i) / 2);
    su_envs_step(envs);
    assert_near(su_envs_score(envs, 0), 0, 1e-14);
    assert_true(solo_step(envs, -1) < -1);
    solo_end(envs);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_arena_ends_the_instances_and_the_last_copy_the_library),
        cmocka_unit_test(a_failure_sticks_and_ends_every_episode),
        cmocka_unit_test(an_open_episode_is_restored_or_replayed_or_else_begun_anew),
        cmocka_unit_test(an_instance_moves_with_its_episode),
        cmocka_unit_test(the_state_stays_in_float64_and_metrics_follow_it),
        cmocka_unit_test(a_setting_for_training_does_not_reach_a_test),
        cmocka_unit_test(a_path_is_made_absolute_and_its_file_is_part_of_the_build),
        cmocka_unit_test(a_deferred_reset_takes_the_step_after_the_end),
        cmocka_unit_test(the_largest_plugin_steps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
