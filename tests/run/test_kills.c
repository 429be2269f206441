// Studies that are killed or stopped end as if they never had been.
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>

#include "core/random.h"
#include "store/studies.h"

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

static void long_runs_survive_kills(void **state) {
    (void)state;
    su_text config = {0};
    su_text_printf(&config, "runs: 1\nexperiments:\n");
    for (const su_algorithm *const *a = su_algorithms(); *a; a++)
        su_text_printf(
            &config,
            "  %s: {task: {name: Acrobot-v1, max_steps: 77}, algorithm: %s, hidden: [8], "
            "budget: {steps: %d}}\n",
            (*a)->name, (*a)->name, (*a)->learner ? 30000 : 1000000);
    check_kills(config.bytes, 30);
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
        scratch_test(a_long_run_goes_on_from_its_checkpoint),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
