// Studies that are killed or stopped end as if they never had been.
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "core/numeric.h"
#include "core/random.h"
#include "store/studies.h"
#include "study/config.h"
#include "study/pack.h"

// Kills at random moments until the study gets through. A life lasts a small share of `seconds`,
// the time of an undisturbed study, and grows, so that a slow machine gets there too.
static int kill_until_done(const char *folder, const char *config, double seconds,
                           su_random *random) {
    for (int kills = 0;; kills++) {
        const attempt a = {.threads = 1 + (int)su_random_below(random, 3),
                           .checkpoint_seconds = 1e-3};
        const pid_t child = start_training(a, folder, config);
        nap(su_random_uniform(random) * seconds / 25 * pow(1.05, kills));
        kill(child, SIGKILL);
        const int outcome = await_child(child);
        if (outcome == SU_OK)
            return kills;
        assert_int_equal(outcome, -SIGKILL);
    }
}

static void check_kills(const char *config, int least_kills) {
    const double seconds = train("whole", config).progress.seconds;
    su_random random = su_random_seed(0);
    for (int round = 0, kills = 0; kills < least_kills; round++) {
        char folder[16];
        snprintf(folder, sizeof folder, "%d", round);
        kills += kill_until_done(folder, config, seconds, &random);
        assert_same_results(folder, "whole");
        assert_false(su_folder_holds(folder, "checkpoints"));
    }
}

static void short_runs_survive_kills(void **state) {
    (void)state;
    check_kills("runs: 40\nexperiments: {a: " TINY_ES(", sweep: {hidden: [[4], [8]]}") "}", 100);
}

// Every algorithm, in one pack each.
static su_text every_algorithm(int learner_steps, int evolution_steps) {
    su_text config = {0};
    su_text_printf(&config, "runs: 1\nexperiments:\n");
    for (const su_algorithm *const *a = su_algorithms(); *a; a++)
        su_text_printf(
            &config,
            "  %s: {task: {name: Acrobot-v1, max_steps: 77}, algorithm: %s, hidden: [8], "
            "budget: {steps: %d}}\n",
            (*a)->name, (*a)->name, (*a)->learner ? learner_steps : evolution_steps);
    return config;
}

static void long_runs_survive_kills(void **state) {
    (void)state;
    su_text config = every_algorithm(30000, 1000000);
    check_kills(config.bytes, 30);
    su_text_free(&config);
}

static su_text final_state(const su_experiment *experiment, bool move_after_each_advance) {
    const int run = 0;
    su_pack *pack = su_pack_create(experiment, 0, &run, 1, NULL, NULL);
    su_arena arena = {0};
    const size_t size = su_pack_checkpoint_size(pack, 0);
    void *checkpoint = su_arena_scratch(&arena, size, 1);
    while (su_pack_advance(pack)) {
        if (!move_after_each_advance)
            continue;
        su_pack_save(pack, 0, checkpoint);
        su_pack *next = su_pack_create(experiment, 0, &run, 1, NULL, NULL);
        su_pack_destroy(pack);
        su_pack_restore(pack = next, 0, checkpoint);
    }
    su_run_output output;
    assert_true(su_pack_finish(pack, 0, &output, NULL));
    su_text all = {0};
    su_text_append(&all, output.result.curve, output.result.curve_points * sizeof(su_curve_point));
    su_text_append(&all, output.policy->parameters,
                   su_shape_parameters(&output.policy->shape) * sizeof(float));
    su_run_output_free(&output);
    su_pack_destroy(pack);
    su_arena_free(&arena);
    return all;
}

// Kills land by chance. This tries every moment at which a checkpoint can be taken.
static void every_checkpoint_is_complete(void **state) {
    (void)state;
    su_text config = every_algorithm(15000, 200000);
    su_study *study = su_study_parse(config.bytes, config.length, "all.yaml", NULL, 0, NULL);
    assert_non_null(study);
    for (size_t i = 0; i < study->experiment_count; i++) {
        su_text kept = final_state(&study->experiments[i], false);
        su_text moved = final_state(&study->experiments[i], true);
        if (kept.length != moved.length || memcmp(kept.bytes, moved.bytes, kept.length) != 0)
            fail_msg("a checkpoint changes the result of %s", study->experiments[i].name);
        su_text_free(&kept);
        su_text_free(&moved);
    }
    su_study_destroy(study);
    su_text_free(&config);
}

#define LONG_STUDY(more)                                                                           \
    more "experiments: {a: {task: Acrobot-v1, algorithm: es, runs: 1, budget: {episodes: 4e4}}}"

static void kill_after_a_checkpoint(const char *folder) {
    const pid_t child =
        start_training((attempt){.checkpoint_seconds = 1e-3}, folder, LONG_STUDY(""));
    glob_t found;
    while (glob(su_path_in(folder, "checkpoints/*.checkpoint").text, 0, NULL, &found) != 0) {
        assert_int_equal(waitpid(child, NULL, WNOHANG), 0);
        nap(1e-3);
    }
    globfree(&found);
    kill(child, SIGKILL);
    assert_int_equal(await_child(child), -SIGKILL);
}

static void a_long_run_goes_on_from_its_checkpoint(void **state) {
    (void)state;
    const double steps = train("whole", LONG_STUDY("")).progress.steps;
    kill_after_a_checkpoint("out");
    attempt changed = {0};
    assert_false(try_training(&changed, "out", LONG_STUDY("seed: 1\n")));
    assert_true(train("out", LONG_STUDY("")).progress.steps < steps);
    assert_same_results("out", "whole");

    kill_after_a_checkpoint("damaged");
    glob_t found;
    assert_int_equal(glob("damaged/checkpoints/*.checkpoint", 0, NULL, &found), 0);
    flip_byte(found.gl_pathv[0], 100);
    globfree(&found);
    const attempt afresh = train("damaged", LONG_STUDY(""));
    assert_contains(afresh.notices, "the checkpoint is damaged");
    assert_near(afresh.progress.steps, steps, 0);
    assert_same_results("damaged", "whole");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(short_runs_survive_kills),
        scratch_test(long_runs_survive_kills),
        cmocka_unit_test(every_checkpoint_is_complete),
        scratch_test(a_long_run_goes_on_from_its_checkpoint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
