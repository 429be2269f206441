// What the actor-critic and PPO must do under their defaults, on any task.
#include "algos/task_policy.h"
#include "eval/evaluate.h"
#include "support/training.h"

static const char *const LEARNERS[] = {"actor-critic", "ppo"};

static su_task *with(su_task *task, const char *settings) {
    assert_non_null(task);
    assign(task->settings, task->type->settings, settings);
    return task;
}

static su_task *aim(const char *settings) {
    return with(su_task_load_plugin(AIM_PLUGIN, NULL), settings);
}

// It lives in its task's arena.
typedef struct {
    const su_policy *policy;
    const su_progress *progress;
} trained;

static trained train(su_task *task, const char *algorithm, const char *settings, int64_t steps,
                     uint64_t seed, const su_policy *start_from) {
    const su_experiment experiment = experiment_on(task, algorithm, settings);
    const su_plan plan = {experiment.settings, task, {SU_STEPS, steps}, .start_from = start_from};
    su_error error;
    assert_succeeds(su_algorithm_accepts(experiment.algorithm, plan, &error), error);
    const su_training training = {.arena = &task->arena,
                                  .settings = experiment.settings,
                                  .task = task,
                                  .random = su_random_seed(seed),
                                  .progress = SU_SCRATCH(&task->arena, su_progress, 1),
                                  .start_from = start_from};
    training.progress->budget = plan.budget;
    const su_learner *learner = experiment.algorithm->learner;
    void *self = learner->create(&training);
    while (learner->advance(self))
        continue;
    return (trained){learner->policy(self), training.progress};
}

static double score_of(const su_policy *policy, const su_task *task) {
    double score;
    su_error error;
    assert_succeeds(su_test_score(&score, policy, task, (su_exam){.episodes = 100}, &error), error);
    return score;
}

// A blind controller scores −6.7, and one with three levels −1.67 at best.
static void units_do_not_matter(void **state) {
    (void)state;
    static const struct {
        const char *settings;
        double gain;
    } cases[] = {{"", 1},         {"gain=1e-6", 1e-6}, {"gain=1e6", 1e6},     {"unit=1e-4", 1},
                 {"unit=1e4", 1}, {"offset=1e5", 1},   {"constant=101325", 1}};
    for (size_t k = 0; k < SU_COUNT_OF(LEARNERS); k++) {
        double plain = NAN;
        for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
            su_task *task = aim(cases[i].settings);
            const trained run = train(task, LEARNERS[k], "", 40000, 0, NULL);
            const double score = score_of(run.policy, task) / cases[i].gain;
            plain = i == 0 ? score : plain;
            assert_near(score, plain, 0.1);
            su_task_destroy(task);
        }
        assert_true(plain > (k == 0 ? -2 : -1));
    }
}

static void an_input_that_never_varied_is_ignored(void **state) {
    (void)state;
    for (size_t k = 0; k < SU_COUNT_OF(LEARNERS); k++) {
        su_task *task = aim("constant=1");
        const su_policy *policy = train(task, LEARNERS[k], "", 5000, 0, NULL).policy;
        const double score = score_of(policy, task);
        assert_near(score_of(policy, with(task, "constant=1.1")), score, 0);
        su_task_destroy(task);
    }
}

static void a_divergence_says_whose_fault_it_is(void **state) {
    (void)state;
    for (size_t k = 0; k < SU_COUNT_OF(LEARNERS); k++) {
        su_task *task = aim("");
        const char *wild = k == 0 ? "actor_lr=1e30" : "lr=1e30";
        assert_int_equal(train(task, LEARNERS[k], wild, 9000, 0, NULL).progress->diverged,
                         SU_NETWORK_DIVERGED);
        with(task, "nan_rate=0.005");
        assert_int_equal(train(task, LEARNERS[k], "", 9000, 0, NULL).progress->diverged,
                         SU_TASK_DIVERGED);
        su_task_destroy(task);
    }
}

// So few steps take it only a part of the way from −6.7.
static void a_task_of_humanoids_size_is_learned(void **state) {
    (void)state;
    for (size_t k = 0; k < SU_COUNT_OF(LEARNERS); k++) {
        su_task *task = with(su_task_load_plugin(WIDE_AIM_PLUGIN, NULL), "max_steps=2");
        assert_in_range(su_task_block_lanes(task), 1, SU_LANES / 2);
        const trained run = train(task, LEARNERS[k], "", 50000, 0, NULL);
        assert_true(score_of(run.policy, with(task, "max_steps=20")) > -5);
        su_task_destroy(task);
    }
}

static void a_short_continuation_keeps_the_policy_and_its_scaling(void **state) {
    (void)state;
    for (size_t from = 0; from < SU_COUNT_OF(LEARNERS); from++) {
        su_task *task = su_task_create("Acrobot-v1", NULL);
        const trained first = train(task, LEARNERS[from], "activation=relu", 100000, 0, NULL);
        const double score = score_of(first.policy, task);
        assert_near(score, -80, 20);
        for (size_t to = 0; to < SU_COUNT_OF(LEARNERS); to++) {
            const su_policy *next =
                train(task, LEARNERS[to], "activation=relu", 10000, 1, first.policy).policy;
            assert_memory_equal(next->obs_scale, first.policy->obs_scale, 6 * sizeof(float));
            assert_memory_not_equal(next->parameters, first.policy->parameters, 64 * sizeof(float));
            assert_true(score_of(next, task) > score - 8);
        }
        su_task_destroy(task);
    }
}

static void a_policy_with_another_head_is_refused_with_the_cure(void **state) {
    (void)state;
    static const char *const cases[][3] = {
        {"ppo", "activation=relu", "control_levels: must be 3"},
        {"ppo", "activation=relu head=gaussian", "start_from: the policy chooses a level for each"},
        {"actor-critic", "head=grid", "train one that chooses one of its actions"}};
    su_task *task = aim("");
    const su_policy *saved = train(task, "actor-critic", "", 1, 0, NULL).policy;
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        const su_experiment experiment = experiment_on(task, cases[i][0], cases[i][1]);
        const su_plan plan = {experiment.settings, task, experiment.budget, .start_from = saved};
        su_error error;
        assert_false(su_algorithm_accepts(experiment.algorithm, plan, &error));
        assert_contains(error.message, cases[i][2]);
    }
    su_task_destroy(task);
}

static void a_continuation_adapts_to_a_changed_task(void **state) {
    (void)state;
    for (size_t k = 0; k < SU_COUNT_OF(LEARNERS); k++) {
        su_task *task = aim("");
        const su_policy *first = train(task, LEARNERS[k], "", 40000, 0, NULL).policy;
        const double score = score_of(first, task);
        assert_true(score_of(first, with(task, "offset=0.5")) < score - 2);
        const su_policy *next = train(task, LEARNERS[k], "", 100000, 1, first).policy;
        assert_true(score_of(next, task) > score - 0.4);
        su_task_destroy(task);
    }
}

// Some of these episodes last 500 steps and others 100, and a rate of 0 changes nothing.
static void the_episodes_that_end_first_do_not_stand_for_all(void **state) {
    (void)state;
    su_task *task = with(su_task_create("Acrobot-v1", NULL), "torque_limit=3");
    static const char *const cases[] = {"envs=8", "envs=64", "envs=1024"};
    double usual = NAN;
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        char settings[64];
        snprintf(settings, sizeof settings, "lr=0 hidden=[4] epochs=1 %s", cases[i]);
        const su_progress *progress =
            train(task, "ppo", settings, i < 2 ? 200000 : 600000, 0, NULL).progress;
        usual = i == 0 ? su_progress_score(progress) : usual;
        assert_near(su_progress_score(progress), usual, 35);
        for (size_t point = 0; i > 0 && point < progress->points; point++)
            assert_near(progress->curve[point].score, usual, 35);
    }
    su_task_destroy(task);
}

// Of three runs, on seeds that played no part in choosing the defaults.
static void the_actor_critic_solves_the_six_tasks(void **state) {
    (void)state;
    static const struct {
        const char *task;
        double median;
    } bars[] = {{"Acrobot-v1", -84},      {"AcrobotHeight-v0", 0.41},
                {"CartPole-v1", 500},     {"Pendulum-v1", -170},
                {"MountainCar-v0", -130}, {"MountainCarContinuous-v0", 90}};
    for (size_t i = 0; i < SU_COUNT_OF(bars); i++) {
        su_task *task = su_task_create(bars[i].task, NULL);
        int above = 0;
        for (uint64_t seed = 0; seed < 3 && above < 2; seed++) {
            const double score =
                score_of(train(task, "actor-critic", "", 200000, seed, NULL).policy, task);
            print_message("# %s: %.4g\n", bars[i].task, score);
            above += score >= bars[i].median;
        }
        assert_int_equal(above, 2);
        su_task_destroy(task);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(units_do_not_matter),
        cmocka_unit_test(an_input_that_never_varied_is_ignored),
        cmocka_unit_test(a_divergence_says_whose_fault_it_is),
        cmocka_unit_test(a_task_of_humanoids_size_is_learned),
        cmocka_unit_test(a_short_continuation_keeps_the_policy_and_its_scaling),
        cmocka_unit_test(a_policy_with_another_head_is_refused_with_the_cure),
        cmocka_unit_test(a_continuation_adapts_to_a_changed_task),
        cmocka_unit_test(the_episodes_that_end_first_do_not_stand_for_all),
        cmocka_unit_test(the_actor_critic_solves_the_six_tasks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
