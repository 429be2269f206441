// No algorithm allocates as it trains.
#include <stdlib.h>

#include "support/training.h"

// The linker sends the program's own calls here.
// NOLINTBEGIN(bugprone-reserved-identifier)
void *__real_malloc(size_t size), *__wrap_malloc(size_t size);
void *__real_calloc(size_t count, size_t size), *__wrap_calloc(size_t count, size_t size);
void *__real_realloc(void *block, size_t size), *__wrap_realloc(void *block, size_t size);

static _Atomic int allocations;

void *__wrap_malloc(size_t size) {
    allocations++;
    return __real_malloc(size);
}

void *__wrap_calloc(size_t count, size_t size) {
    allocations++;
    return __real_calloc(count, size);
}

void *__wrap_realloc(void *block, size_t size) {
    allocations++;
    return __real_realloc(block, size);
}
// NOLINTEND(bugprone-reserved-identifier)

static void check(const char *name, const char *settings) {
    su_experiment experiment = experiment_on(su_task_create("Acrobot-v1", NULL), name, settings);
    experiment.budget = (su_budget){SU_STEPS, experiment.algorithm->learner ? 1200 : 200000};
    allocations = 0;
    su_pack *pack = pack_of(&experiment, 0, (int[]){0}, 1, NULL);
    const int at_creation = allocations;
    assert_true(at_creation > 0);
    while (su_pack_advance(pack))
        continue;
    assert_int_equal(allocations, at_creation);
    assert_true(su_pack_progress(pack, 0)->updates > 0);
    su_pack_destroy(pack);
    su_task_destroy(experiment.task);
}

static void training_allocates_nothing(void **state) {
    (void)state;
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++)
        check((*algorithm)->name, "hidden=[6]");
    check("cma-es", "covariance=diagonal");
    check("actor-critic", "hidden=[40] engine=blas");
    check("ppo", "hidden=[6] envs=130 rollout=4 optimizer=soap engine=blas");
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(training_allocates_nothing)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
