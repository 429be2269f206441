// What a run does around its search: it is watched, measures inputs, and starts from a policy.
#include "algos/evolve/bare_run.h"
#include "core/numeric.h"

static void assert_same_policy(const su_policy *a, const su_policy *b) {
    assert_memory_equal(a->parameters, b->parameters,
                        su_shape_parameters(&a->shape) * sizeof(float));
    assert_memory_equal(a->obs_scale, b->obs_scale, (size_t)a->shape.width[0] * sizeof(float));
}

static int64_t short_budget(const su_algorithm *algorithm) {
    return algorithm->optimizer ? 20000 : 1200;
}

typedef struct {
    su_watch watch;
    bare_run run;
    int looks;
} watcher;

static void look(void *context) {
    watcher *w = context;
    assert_in_range(w->run.training.progress->steps, 0, w->watch.due);
    policy_of(&w->run);
    w->looks++;
    w->watch.due += 77;
}

static void a_watch_sees_every_count_and_changes_nothing(void **state) {
    (void)state;
    su_task *task = slide_task("");
    for (const su_algorithm *const *a = su_algorithms(); *a; a++) {
        su_policy *alone =
            train((*a)->name, "hidden=[5]", short_budget(*a), 0, (su_training){.task = task});
        watcher w = {.watch = {0, look, &w}};
        begin_run(&w.run, (*a)->name, "hidden=[5]", short_budget(*a), 0,
                  (su_training){.task = task, .watch = &w.watch});
        while (advance_run(&w.run))
            continue;
        const su_progress *progress = w.run.training.progress;
        assert_int_equal(w.looks, SU_DIVIDE_UP(progress->steps, 77));
        assert_same_policy(policy_of(&w.run), alone);

        su_curve curves[SU_MAX_DIAGNOSTICS];
        assert_true(progress->updates > 0);
        assert_in_range(su_progress_diagnostics(curves, &w.run.arena, progress), 2,
                        SU_MAX_DIAGNOSTICS);
        su_arena_free(&w.run.arena);
        su_policy_destroy(alone);
    }
    su_task_destroy(task);
}

static void measuring_counts_against_the_budget(void **state) {
    (void)state;
    su_task *task = slide_task("");
    bare_run run;
    begin_run(&run, "ga", "population=10 starts=1", 20 * (48 + 25), 0, (su_training){.task = task});
    while (advance_run(&run))
        continue;
    assert_int_equal(run.training.progress->steps, 20 * (48 + 25));
    assert_int_equal(run.training.progress->episodes, 48 + 25);
    assert_int_equal(run.training.progress->scored, 25);
    assert_int_equal(run.training.progress->updates, 2);
    su_arena_free(&run.arena);
    su_task_destroy(task);
}

// Only a trained controller stays near the goal for long enough to raise the flag.
static void an_input_that_varies_late_is_seen_from_then_on(void **state) {
    (void)state;
    su_task *task = slide_task("flag_after=15");
    bare_run run;
    begin_run(&run, "cma-es", "", 200000, 0, (su_training){.task = task});
    while (run.training.progress->scored == 0)
        advance_run(&run);
    const float first_scale = policy_of(&run)->obs_scale[0];
    assert_near(policy_of(&run)->obs_scale[1], 0, 0);
    su_policy *policy = finish_run(&run);
    assert_near(policy->obs_scale[0], first_scale, 0);
    assert_true(policy->obs_scale[1] > 0.5F && policy->obs_scale[1] < 6);
    assert_true(last_score_of(policy, task) > -1);
    su_task_destroy(task);
}

// After an update or two, the centre of a wide search often never reaches the goal.
static void more_budget_does_not_save_a_worse_policy(void **state) {
    (void)state;
    su_task *task = su_task_create("Acrobot-v1", NULL);
    static const char *const names[] = {"openai-es", "cma-es"};
    for (size_t i = 0; i < SU_COUNT_OF(names); i++) {
        double earlier = -INFINITY;
        for (int64_t steps = 33000; steps <= 300000; steps *= 3) {
            double mean = 0;
            for (int seed = 0; seed < 20; seed++)
                mean += last_score_of(train(names[i], "", steps, seed, (su_training){.task = task}),
                                      task) /
                        20;
            print_message("# %s after %d steps: %.1f\n", names[i], (int)steps, mean);
            assert_true(mean > earlier);
            earlier = mean;
        }
    }
    su_task_destroy(task);
}

static void check_continuation(const su_policy *saved, const su_task *task, const char *name,
                               const char *settings, int64_t steps) {
    bare_run run;
    begin_run(&run, name, settings, steps, 1, (su_training){.task = task, .start_from = saved});
    const double before = score_of(saved, task);
    assert_near(score_of(policy_of(&run), task), before, 0);
    su_policy *policy = finish_run(&run);
    assert_near(policy->obs_scale[0], saved->obs_scale[0], 0);
    const double after = last_score_of(policy, task);
    print_message("# %s: from %.3f to %.3f\n", name, before, after);
    assert_true(after > before - 0.1);
}

static void a_short_continuation_keeps_a_good_policy(void **state) {
    (void)state;
    su_task *task = slide_task("unit=300 offset=1000");
    static const char network[] = "hidden=[16] activation=tanh";
    su_policy *smooth = train("ppo", network, 100000, 0, (su_training){.task = task});
    su_policy *stepped = train("ppo", "hidden=[16] head=categorical control_levels=5", 100000, 0,
                               (su_training){.task = task});
    assert_true(score_of(smooth, task) > -1 && score_of(stepped, task) > -1);
    for (const su_algorithm *const *a = su_algorithms(); *a; a++)
        if ((*a)->optimizer) {
            check_continuation(smooth, task, (*a)->name, network, 12000);
            check_continuation(stepped, task, (*a)->name, network, 12000);
        }
    for (int64_t steps = 1500; steps <= 12000; steps *= 8) {
        check_continuation(smooth, task, "sac", network, steps);
        check_continuation(smooth, task, "td3", network, steps);
        check_continuation(stepped, task, "dqn", network, steps);
    }
    su_policy_destroy(smooth);
    su_policy_destroy(stepped);
    su_task_destroy(task);
}

static void assert_refused(const char *name, const char *settings, su_plan plan,
                           const char *reason) {
    su_arena arena = {0};
    su_error error;
    const su_algorithm *algorithm = su_algorithm_find(name, NULL);
    plan.settings = settings_from(&arena, algorithm, settings);
    assert_false(su_algorithm_accepts(algorithm, plan, &error));
    assert_contains(error.message, reason);
    su_arena_free(&arena);
}

static void a_policy_that_does_not_fit_is_refused(void **state) {
    (void)state;
    su_task *task = slide_task(""), *other = su_task_create("Pendulum-v1", NULL);
    su_policy *saved = train("es", "hidden=[3,2]", 6000, 0, (su_training){.task = task});
    su_plan plan = {.task = task, .budget = {SU_STEPS, 100000}, .start_from = saved};
    assert_refused("es", "", plan, "hidden: must be [3, 2]");
    assert_refused("sac", "hidden=[3,2]", plan, "activation: must be tanh");
    assert_refused("dqn", "hidden=[3,2] activation=tanh", plan, "start_from: the policy gives");
    plan.task = other;
    assert_refused("es", "hidden=[3,2]", plan, "start_from: the policy maps 2 observations");
    su_policy_destroy(saved);
    su_task_destroy(task);
    su_task_destroy(other);
}

static void a_budget_that_could_train_nothing_is_refused(void **state) {
    (void)state;
    su_task *task = su_task_create("CartPole-v1", NULL), *slide = slide_task("");
    assert_refused("dqn", "warmup=50000", (su_plan){.task = task, .budget = {SU_STEPS, 20000}},
                   "budget: 20000 steps would train nothing");
    assert_refused("dqn", "warmup=50000", (su_plan){.task = task, .budget = {SU_EPISODES, 30}},
                   "budget: 30 episodes");
    assert_refused("td3", "", (su_plan){.task = task, .budget = {SU_STEPS, 1001}}, "1002 steps");
    assert_refused("es", "", (su_plan){.task = task, .budget = {SU_EPISODES, 199}}, "needs 200");
    assert_refused("es", "", (su_plan){.task = slide, .budget = {SU_EPISODES, 247}}, "needs 248");
    assert_refused("es", "", (su_plan){.task = task, .budget = {SU_STEPS, 2000}},
                   "max_steps is 500");
    assert_refused("sac", "hidden=[]", (su_plan){.task = task, .budget = {SU_STEPS, 5000}},
                   "hidden: a critic needs");
    su_task_destroy(task);
    su_task_destroy(slide);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_watch_sees_every_count_and_changes_nothing),
        cmocka_unit_test(measuring_counts_against_the_budget),
        cmocka_unit_test(an_input_that_varies_late_is_seen_from_then_on),
        cmocka_unit_test(more_budget_does_not_save_a_worse_policy),
        cmocka_unit_test(a_short_continuation_keeps_a_good_policy),
        cmocka_unit_test(a_policy_that_does_not_fit_is_refused),
        cmocka_unit_test(a_budget_that_could_train_nothing_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
