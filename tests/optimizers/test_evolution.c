// The optimisers as trainers: they learn, keep to their budgets and repeat to the bit.
#include "optimizers/search.h"

#include "study/pack.h"

static const char SWING[] = "Acrobot-v1", HEIGHT[] = "AcrobotHeight-v0";

typedef struct {
    const char *name, *settings;
    bool uses_blas;
} variant;

static const variant VARIANTS[] = {
    {"es", "offspring=7 parents=3 starts=3", false},
    {"ga", "population=7 starts=3", false},
    {"de", "population=7 starts=3", false},
    {"pso", "population=7 starts=3", false},
    {"cma-es", "population=7 starts=3 hidden=[2] covariance=full", true},
    {"cma-es", "population=7 starts=3 covariance=diagonal", false},
    {"openai-es", "population=41 starts=3", false},
};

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

// The experiment lives in its task's arena.
static su_experiment experiment_on(const char *task, const char *name, const char *settings) {
    su_experiment experiment = {.name = name, .task = su_task_create(task, NULL)};
    experiment.algorithm = su_algorithm_find(name, NULL);
    experiment.settings = settings_from(&experiment.task->arena, experiment.algorithm, settings);
    experiment.budget =
        su_default_budget(experiment.algorithm, experiment.settings, experiment.task);
    return experiment;
}

static su_pack *pack_of(const su_experiment *experiment, const int *runs, int count,
                        su_worker *worker) {
    su_error error;
    su_pack *pack = su_pack_create(experiment, 0, runs, count, worker, &error);
    assert_succeeds(pack, error);
    return pack;
}

static su_run_output finish(su_pack *pack, int index) {
    while (su_pack_advance(pack))
        continue;
    su_run_output output;
    su_error error;
    assert_succeeds(su_pack_finish(pack, index, &output, &error), error);
    assert_int_equal(output.result.status, SU_RUN_OK);
    return output;
}

static su_run_output train_alone(const su_experiment *experiment, int run, su_worker *worker) {
    su_pack *pack = pack_of(experiment, &run, 1, worker);
    const su_run_output output = finish(pack, 0);
    su_pack_destroy(pack);
    return output;
}

// Frees `actual`.
static void assert_same_run(su_run_output actual, const su_run_output *expected) {
    const su_run_result *a = &actual.result, *b = &expected->result;
    assert_int_equal(a->steps, b->steps);
    assert_memory_equal(a->score, b->score, sizeof a->score);
    assert_int_equal(a->curve_points, b->curve_points);
    assert_memory_equal(a->curve, b->curve, a->curve_points * sizeof *a->curve);
    assert_memory_equal(actual.policy->parameters, expected->policy->parameters,
                        su_shape_parameters(&actual.policy->shape) * sizeof(float));
    su_run_output_free(&actual);
}

static su_run_output train_in_company(const su_experiment *experiment) {
    su_pack *pack = pack_of(experiment, (int[]){5, 0, 2}, 3, NULL);
    const su_run_output output = finish(pack, 1);
    su_pack_destroy(pack);
    return output;
}

// Every advance is made by a new pack, from the last one's checkpoint.
static su_run_output train_through_checkpoints(const su_experiment *experiment) {
    su_pack *pack = pack_of(experiment, (int[]){0}, 1, NULL);
    void *checkpoint = SU_SCRATCH(&experiment->task->arena, char, su_pack_checkpoint_size(pack, 0));
    for (bool going = true; going;) {
        going = su_pack_advance(pack);
        su_pack_save(pack, 0, checkpoint);
        su_pack *resumed = pack_of(experiment, (int[]){0}, 1, NULL);
        su_pack_destroy(pack);
        pack = resumed;
        su_pack_restore(pack, 0, checkpoint);
    }
    const su_run_output output = finish(pack, 0);
    su_pack_destroy(pack);
    return output;
}

typedef struct {
    const su_experiment *experiment;
    _Atomic int arrived;
    su_run_output output;
} shared_run;

static void train_with_help(void *context, su_worker *worker) {
    shared_run *run = context;
    if (++run->arrived == su_worker_threads(worker))
        run->output = train_alone(run->experiment, 0, worker);
}

static void check_repeats(const char *task, const variant *v, su_budget budget) {
    su_experiment experiment = experiment_on(task, v->name, v->settings);
    experiment.budget = budget;
    su_run_output alone = train_alone(&experiment, 0, NULL);
    assert_same_run(train_in_company(&experiment), &alone);
    assert_same_run(train_through_checkpoints(&experiment), &alone);

    shared_run threaded = {.experiment = &experiment};
    assert_true(su_pool_run(3, train_with_help, &threaded, NULL));
    assert_same_run(threaded.output, &alone);
    su_task_destroy(experiment.task);

    for (su_isa isa = SU_BASELINE; isa < SU_AVX512 && !v->uses_blas; isa++) {
        su_isa_limit(isa);
        experiment = experiment_on(task, v->name, v->settings); // a task picks its physics once
        experiment.budget = budget;
        assert_same_run(train_alone(&experiment, 0, NULL), &alone);
        su_task_destroy(experiment.task);
    }
    su_isa_limit(SU_AVX512);
    su_run_output_free(&alone);
}

static void packing_checkpoints_threads_and_instruction_sets_change_nothing(void **state) {
    (void)state;
    for (size_t i = 0; i < SU_COUNT_OF(VARIANTS); i++) {
        check_repeats(SWING, &VARIANTS[i], (su_budget){SU_STEPS, 120000});
        check_repeats(HEIGHT, &VARIANTS[i], (su_budget){SU_EPISODES, 100});
    }
}

// A candidate takes three episodes, of up to 500 steps.
static void budgets_are_spent_but_never_exceeded(void **state) {
    (void)state;
    su_random random = su_random_seed(0);
    for (int trial = 0; trial < 70; trial++) {
        const variant *v = &VARIANTS[trial % SU_COUNT_OF(VARIANTS)];
        su_experiment experiment = experiment_on(SWING, v->name, v->settings);
        const su_budget_unit unit = trial % 2 ? SU_STEPS : SU_EPISODES;
        const int candidate = unit == SU_STEPS ? 1500 : 3;
        experiment.budget = (su_budget){unit, candidate + su_random_below(&random, 60 * candidate)};
        su_pack *pack = pack_of(&experiment, (int[]){trial}, 1, NULL);
        while (su_pack_advance(pack))
            continue;
        assert_in_range(su_progress_left(su_pack_progress(pack, 0)), 0, candidate - 1);
        su_pack_destroy(pack);
        su_task_destroy(experiment.task);
    }
}

static void training_allocates_nothing(void **state) {
    (void)state;
    for (size_t i = 0; i < SU_COUNT_OF(VARIANTS); i++) {
        su_experiment experiment = experiment_on(SWING, VARIANTS[i].name, VARIANTS[i].settings);
        experiment.budget = (su_budget){SU_EPISODES, 500};
        allocations = 0;
        su_pack *pack = pack_of(&experiment, (int[]){0, 1}, 2, NULL);
        const int at_creation = allocations;
        assert_true(at_creation > 0);
        while (su_pack_advance(pack))
            continue;
        assert_int_equal(allocations, at_creation);
        su_pack_destroy(pack);
        su_task_destroy(experiment.task);
    }
}

static void okadas_setting_b_reaches_his_fitness_and_replays_exactly(void **state) {
    (void)state;
    const su_experiment experiment = experiment_on(HEIGHT, "es", "");
    double mean = 0;
    for (int run = 0; run < 11; run++) {
        su_run_output output = train_alone(&experiment, run, NULL);
        const double *score = output.result.score;
        assert_int_equal(output.result.episodes, 5000);
        assert_near(score[SU_TRAIN_SCORE], score[SU_HEIGHT_REST], 0);
        mean += score[SU_TRAIN_SCORE] / 11;
        su_run_output_free(&output);
    }
    assert_near(mean, (0.43 + 0.455) / 2, (0.455 - 0.43) / 2);
    su_task_destroy(experiment.task);
}

static void assert_median_above(const su_experiment *experiment, int runs, double bar) {
    int above = 0;
    for (int run = 0; run < runs; run++) {
        su_run_output output = train_alone(experiment, run, NULL);
        above += output.result.score[SU_TEST_SCORE] > bar;
        su_run_output_free(&output);
    }
    if (2 * above <= runs)
        fail_msg("%s is above %g in only %d of %d runs", experiment->name, bar, above, runs);
    su_task_destroy(experiment->task);
}

static void the_defaults_learn_both_tasks(void **state) {
    (void)state;
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++)
        if ((*algorithm)->optimizer) {
            su_experiment swing = experiment_on(SWING, (*algorithm)->name, "");
            assert_median_above(&swing, 5, -90);
            su_experiment height = experiment_on(HEIGHT, (*algorithm)->name, "");
            assert_median_above(&height, 3, 0.3);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packing_checkpoints_threads_and_instruction_sets_change_nothing),
        cmocka_unit_test(budgets_are_spent_but_never_exceeded),
        cmocka_unit_test(training_allocates_nothing),
        cmocka_unit_test(okadas_setting_b_reaches_his_fitness_and_replays_exactly),
        cmocka_unit_test(the_defaults_learn_both_tasks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
