// Every algorithm repeats to the bit and keeps to its budget.
#include <limits.h>
#include <stdlib.h>

#include "algos/evolve/bare_run.h"

static const char SWING[] = "Acrobot-v1", HEIGHT[] = "AcrobotHeight-v0";

typedef struct {
    const char *name, *settings;
    int64_t steps; // enough for several updates and episodes
    bool uses_blas;
} variant;

// The wide ones give several threads a share of one run.
static const variant VARIANTS[] = {
    {"es", "offspring=7 parents=3 starts=3", 60000, false},
    {"ga", "population=7 starts=3", 60000, false},
    {"de", "population=7 starts=3", 60000, false},
    {"pso", "population=7 starts=3", 60000, false},
    {"cma-es", "population=7 starts=3 hidden=[2] covariance=full", 60000, true},
    {"cma-es", "population=7 starts=3 covariance=diagonal", 60000, false},
    {"openai-es", "population=41 starts=3", 120000, false},
    {"ars", "directions=4 top=2 starts=3", 70000, false},
    {"actor-critic", "hidden=[16,5]", 9000, false},
    {"actor-critic", "hidden=[40] engine=blas", 8000, true},
    {"ppo", "hidden=[7,16] envs=5 rollout=50 epochs=2 minibatches=3", 3000, false},
    {"ppo", "hidden=[9] envs=200 rollout=16 epochs=2 minibatches=2", 9000, false},
    {"ppo", "hidden=[9] envs=130 rollout=16 epochs=1 minibatches=2 engine=blas", 7000, true},
    {"ppo", "hidden=[6] envs=4 epochs=1 head=categorical optimizer=soap", 1200, true},
    {"dqn", "hidden=[7] envs=2 buffer=300 batch=9 warmup=1000 target_every=5", 1200, false},
    {"dqn", "hidden=[9] envs=40 batch=1100 warmup=100 train_every=200", 2000, false},
    {"sac", "hidden=[7] envs=2 buffer=300 batch=9 warmup=900", 1200, false},
    {"td3", "hidden=[9] envs=40 batch=1100 warmup=100 train_every=200", 2000, false},
};

// Without a name, the task is a plug-in with short episodes, whose inputs have to be measured.
static su_experiment experiment_of(const char *name, const variant *v) {
    su_task *task = name ? su_task_create(name, NULL) : slide_task("flag_after=1");
    su_experiment experiment = experiment_on(task, v->name, v->settings);
    experiment.budget = (su_budget){SU_STEPS, name ? v->steps : v->steps / 20};
    return experiment;
}

// Frees `actual`.
static void assert_same_run(su_run_output actual, const su_run_output *expected) {
    const su_run_result *a = &actual.result, *b = &expected->result;
    assert_int_equal(a->status, SU_RUN_OK);
    assert_int_equal(a->steps, b->steps);
    assert_int_equal(a->measure_count, b->measure_count);
    for (size_t i = 0; i < a->measure_count; i++)
        assert_memory_equal(&a->measures[i].value, &b->measures[i].value, sizeof(double));
    assert_int_equal(a->curve_count, b->curve_count);
    for (size_t i = 0; i < a->curve_count; i++) {
        const su_curve *x = &a->curves[i], *y = &b->curves[i];
        assert_int_equal(x->count, y->count);
        assert_memory_equal(x->points, y->points, x->count * sizeof *x->points);
    }
    assert_memory_equal(actual.policy->parameters, expected->policy->parameters,
                        su_shape_parameters(&actual.policy->shape) * sizeof(float));
    su_run_output_free(&actual);
}

// Every advance is made by a new pack, from the last one's checkpoint.
static su_run_output train_through_checkpoints(const su_experiment *experiment) {
    su_pack *pack = pack_of(experiment, 0, (int[]){0}, 1, NULL);
    void *checkpoint = SU_SCRATCH(&experiment->task->arena, char, su_pack_checkpoint_size(pack, 0));
    for (bool going = true; going;) {
        going = su_pack_advance(pack);
        su_pack_save(pack, 0, checkpoint);
        su_pack *resumed = pack_of(experiment, 0, (int[]){0}, 1, NULL);
        su_pack_destroy(pack);
        pack = resumed;
        su_pack_restore(pack, 0, checkpoint);
    }
    return finish(pack, 0);
}

typedef struct {
    const su_experiment *experiment;
    _Atomic int arrived;
    su_run_output output;
} shared_run;

static void train_with_help(void *context, su_worker *worker) {
    shared_run *run = context;
    if (++run->arrived == su_worker_threads(worker))
        run->output = finish(pack_of(run->experiment, 0, (int[]){0}, 1, worker), 0);
}

static void check_repeats(const char *task, const variant *v) {
    su_experiment experiment = experiment_of(task, v);
    su_run_output alone = train_alone(&experiment, 0);
    if (su_pack_size(&experiment) > 1)
        assert_same_run(finish(pack_of(&experiment, 0, (int[]){5, 0, 2}, 3, NULL), 1), &alone);
    assert_same_run(train_through_checkpoints(&experiment), &alone);

    shared_run threaded = {.experiment = &experiment};
    assert_true(su_pool_run(3, train_with_help, &threaded, NULL));
    assert_same_run(threaded.output, &alone);
    su_task_destroy(experiment.task);

    const su_isa widest = su_isa_current();
    for (su_isa isa = SU_FIRST_FUSED_ISA; isa < widest && !v->uses_blas; isa++) {
        su_isa_limit(isa);
        experiment = experiment_of(task, v); // a task picks its physics once
        assert_same_run(train_alone(&experiment, 0), &alone);
        su_task_destroy(experiment.task);
    }
    su_isa_limit(widest);
    su_run_output_free(&alone);
}

static void packing_checkpoints_threads_and_instruction_sets_change_nothing(void **state) {
    (void)state;
    for (const variant *v = VARIANTS; v < VARIANTS + SU_COUNT_OF(VARIANTS); v++) {
        print_message("# %s %s\n", v->name, v->settings);
        check_repeats(SWING, v);
        check_repeats(HEIGHT, v);
        if (su_algorithm_find(v->name, NULL)->optimizer)
            check_repeats(NULL, v);
    }
}

// The least that an algorithm can spend: three episodes for a candidate, or a step of every
// environment.
static void budgets_are_spent_but_never_exceeded(void **state) {
    (void)state;
    su_random random = su_random_seed(0);
    for (int trial = 0; trial < 6 * (int)SU_COUNT_OF(VARIANTS); trial++) {
        const variant *v = &VARIANTS[trial / 6];
        su_experiment experiment = experiment_of(SWING, v);
        const bool evolves = experiment.algorithm->optimizer;
        const su_budget_unit unit = evolves && trial % 2 ? SU_EPISODES : SU_STEPS;
        const char *envs = strstr(v->settings, "envs=");
        const int least = unit == SU_EPISODES ? 3
                          : evolves           ? 3 * 500
                          : envs              ? (int)strtol(envs + strlen("envs="), NULL, 10)
                                              : 1;
        experiment.budget = (su_budget){unit, least + su_random_below(&random, 60 * least)};
        su_pack *pack = pack_of(&experiment, 0, (int[]){trial}, 1, NULL);
        while (su_pack_advance(pack))
            continue;
        assert_in_range(su_progress_left(su_pack_progress(pack, 0)), 0, least - 1);
        su_pack_destroy(pack);
        su_task_destroy(experiment.task);
    }
}

// With the defaults, on a budget too small to learn much.
static void every_algorithm_trains_on_every_task(void **state) {
    (void)state;
    for (const su_task_type *const *type = su_task_types(); *type; type++)
        for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++) {
            su_experiment experiment =
                experiment_on(su_task_create((*type)->name, NULL), (*algorithm)->name, "hidden=4");
            experiment.budget = (su_budget){SU_STEPS, (*algorithm)->learner ? 1100 : 250000};
            const su_run_result result = result_of(&experiment, 0);
            assert_int_equal(result.status, SU_RUN_OK);
            assert_in_range(result.steps, experiment.budget.amount / 2, experiment.budget.amount);
            su_task_destroy(experiment.task);
        }
}

static void the_curve_of_the_longest_run_is_bounded_and_has_no_gap(void **state) {
    (void)state;
    su_progress *progress = test_calloc(1, sizeof *progress);
    while (progress->episodes < 10000000000000) {
        const int episodes = (int)fmin(1 + (double)progress->episodes / 1000, INT_MAX);
        progress->steps += episodes;
        su_progress_record(progress, (double)progress->scored, episodes);
    }
    su_progress_close(progress);
    assert_in_range(progress->points, 1000, SU_MAX_CURVE_POINTS);
    for (size_t i = 1; i < progress->points; i++)
        assert_in_range(progress->curve[i].episodes, progress->curve[i - 1].episodes + 1,
                        1 + progress->curve[i - 1].episodes * 103 / 100);
    assert_int_equal(progress->curve[progress->points - 1].episodes, progress->episodes);
    test_free(progress);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(packing_checkpoints_threads_and_instruction_sets_change_nothing),
        cmocka_unit_test(budgets_are_spent_but_never_exceeded),
        cmocka_unit_test(the_curve_of_the_longest_run_is_bounded_and_has_no_gap),
        cmocka_unit_test(every_algorithm_trains_on_every_task),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
