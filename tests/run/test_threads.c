// Threaded studies. CI runs this one under ThreadSanitizer too.
#include "store/studies.h"

static const char MIXED[] =
    "runs: 5\n"
    "templates: &short {task: {name: Acrobot-v1, max_steps: 50}, hidden: [8]}\n"
    "experiments:\n"
    "  wide: {<<: *short, algorithm: es, offspring: 600, runs: 1, budget: {episodes: 6000}}\n"
    "  td: {<<: *short, algorithm: actor-critic, budget: {steps: 2000}}\n"
    "  ppo: {<<: *short, algorithm: ppo, envs: 200, minibatches: 2, epochs: 1, runs: 1,\n"
    "        budget: {steps: 20000}, sweep: {engine: [fused, blas]}}\n"
    "  dqn: {<<: *short, algorithm: dqn, batch: 1100, train_every: 100, runs: 1,\n"
    "        budget: {steps: 2000}}\n"
    "  packed: " TINY_ES(", sweep: {hidden: [[4], [16]]}");

static void results_do_not_depend_on_the_threads(void **state) {
    (void)state;
    train("one", MIXED);
    static const int THREADS[] = {2, 3, 20};
    for (size_t i = 0; i < SU_COUNT_OF(THREADS); i++) {
        const char folder[] = {(char)('a' + i), '\0'};
        attempt many = {.threads = THREADS[i], .restless = true};
        assert_succeeds(try_training(&many, folder, MIXED), many.error);
        assert_same_results("one", folder);
        assert_false(su_folder_holds(folder, "checkpoints"));
    }
}

static void a_stop_saves_what_every_thread_has(void **state) {
    (void)state;
    static const char ENDLESS[] = "runs: 4\nexperiments: {a: {task: Acrobot-v1, algorithm: es, "
                                  "budget: {episodes: 1e9}}}";
    attempt stopped = {.threads = 4, .stop_with_checkpoints = 4};
    assert_false(try_training(&stopped, "out", ENDLESS));
    assert_int_equal(stopped.error.status, SU_INTERRUPTED);
    assert_contains(stopped.error.message, "0 of 4 runs");
    assert_true(stopped.progress.steps > 0 && stopped.progress.fraction > 0);
    assert_int_equal(count_files("out/checkpoints"), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(results_do_not_depend_on_the_threads),
        scratch_test(a_stop_saves_what_every_thread_has),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
