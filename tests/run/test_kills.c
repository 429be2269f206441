// Studies that are killed or stopped end as if they never had been.
#include <glob.h>
#include <signal.h>
#include <stdio.h>

#include "core/random.h"
#include "store/studies.h"

// Kills at random calls until the study gets through. A life lasts a small share of `calls`, those
// of an undisturbed study, and grows, since a kill can come before the disk has a checkpoint.
static int kill_until_done(const char *folder, const char *config, int calls, su_random *random) {
    for (int kills = 0;; kills++) {
        const double life = su_random_uniform(random) * calls / 12 * pow(1.05, kills);
        const attempt a = {.threads = 1 + (int)su_random_below(random, 3),
                           .kill_at_call = 1 + (int)life};
        const int outcome = await_child(start_training(a, folder, config));
        if (outcome == SU_OK)
            return kills;
        assert_int_equal(outcome, -SIGKILL);
    }
}

static void check_kills(const char *config, int least_kills) {
    attempt whole = {.restless = true};
    assert_succeeds(try_training(&whole, "whole", config), whole.error);
    su_random random = su_random_seed(0);
    for (int round = 0, kills = 0; kills < least_kills; round++) {
        char folder[16];
        snprintf(folder, sizeof folder, "%d", round);
        kills += kill_until_done(folder, config, whole.calls, &random);
        assert_same_results(folder, "whole");
        assert_false(su_folder_holds(folder, "checkpoints"));
    }
}

static void short_runs_survive_kills(void **state) {
    (void)state;
    check_kills("runs: 20\nexperiments: {a: " TINY_ES(", sweep: {hidden: [[4], [8]]}") "}", 40);
}

static void long_runs_survive_kills(void **state) {
    (void)state;
    su_text config = {0};
    su_text_printf(&config, "runs: 1\nexperiments:\n");
    for (const su_algorithm *const *a = su_algorithms(); *a; a++)
        su_text_printf(
            &config,
            "  %s: {task: {name: Pendulum-v1, max_steps: 37}, algorithm: %s, hidden: [8], "
            "budget: {steps: %d}}\n",
            (*a)->name, (*a)->name, (*a)->learner ? 6000 : 150000);
    check_kills(config.bytes, 15);
    su_text_free(&config);
}

#define LONG_STUDY(more)                                                                           \
    more "experiments: {a: {task: Acrobot-v1, algorithm: es, runs: 1, budget: {episodes: 6000}}}"

static void stop_with_a_checkpoint(const char *folder) {
    attempt stopped = {.stop_at_call = 20};
    assert_false(try_training(&stopped, folder, LONG_STUDY("")));
    assert_int_equal(count_checkpoints(folder), 1);
}

static void a_long_run_goes_on_from_its_checkpoint(void **state) {
    (void)state;
    const double steps = train("whole", LONG_STUDY("")).progress.steps;
    stop_with_a_checkpoint("out");
    attempt changed = {0};
    assert_false(try_training(&changed, "out", LONG_STUDY("seed: 1\n")));
    assert_true(train("out", LONG_STUDY("")).progress.steps < steps);
    assert_same_results("out", "whole");

    stop_with_a_checkpoint("damaged");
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
