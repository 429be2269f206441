// Faults that are common in reinforcement learning, each with its right result.
#include "algos/learn/spied.h"
#include "config/config.h"
#include "eval/evaluate.h"
#include "store/studies.h"

static const char STILL[] = "mode=1 max_steps=5";

static void a_time_limit_does_not_end_the_world(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"actor-critic", "hidden=[4] activation=tanh gamma=0.9 critic_lr=0.01 critic_norm=false "
                         "normalize_rewards=false normalize_observations=false"},
        {"ppo", "hidden=[4] gamma=0.9 envs=4 rollout=8 minibatches=1 lr=0.05 "
                "normalize_rewards=false normalize_observations=false"},
        {"dqn", "hidden=[4] activation=tanh gamma=0.9 control_levels=2 reward_scale=1 batch=16 "
                "scale_inputs=false warmup=0 target_every=10 lr=0.03"},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        const spied_run run = spy_on(cases[i][0], cases[i][1], STILL, 10000);
        const su_shape *shape = run.critic_after ? &run.critic : &run.policy->shape;
        double parameters[PLAIN_SIZE], values[4];
        widen(parameters, run.critic_after ? run.critic_after : run.policy->parameters,
              su_shape_parameters(shape));
        plain_forward(values, shape, parameters, (const double[]){1, 1, 1});
        for (int action = 0; action < su_shape_outputs(shape); action++)
            assert_near(values[action], -10, 0.05);
        su_task_destroy(run.task);
    }
}

// The discounted returns of an episode run from −1 to −4.0951, with a deviation of 1.095.
static void rewards_are_divided_by_the_deviation_of_the_return(void **state) {
    (void)state;
    const spied_run run = spy_on("ppo",
                                 "hidden=[4] gamma=0.9 envs=4 rollout=10 minibatches=1 lr=0.05 "
                                 "normalize_rewards=true normalize_observations=false",
                                 STILL, 20000);
    double parameters[PLAIN_SIZE], value = NAN;
    widen(parameters, run.critic_after, run.critic_size);
    plain_forward(&value, &run.critic, parameters, (const double[]){1, 1, 1});
    assert_near(value, -10 / 1.095, 0.05);
    su_task_destroy(run.task);
}

static void a_lone_sample_and_identical_advantages_leave_finite_weights(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"ppo", "envs=1 rollout=1 minibatches=1"},
        {"ppo", "envs=1 rollout=1 minibatches=1 head=categorical optimizer=soap"},
        {"ppo", "envs=4 rollout=2 minibatches=8 gamma=0"},
        {"ppo", "envs=4 rollout=2 minibatches=1 gamma=0 head=categorical"},
        {"dqn", "envs=1 batch=1 buffer=1 warmup=0"},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        su_experiment experiment = experiment_on(spy_task(STILL), cases[i][0], cases[i][1]);
        assign(experiment.settings, experiment.algorithm->settings, "hidden=[8]");
        experiment.budget = (su_budget){SU_STEPS, 200};
        assert_int_equal(result_of(&experiment, 0).status, SU_RUN_OK);
        su_task_destroy(experiment.task);
    }
}

static void a_rate_of_1e30_is_counted_as_diverged_and_the_study_goes_on(void **state) {
    (void)state;
    write_file("study.yaml",
               "runs: 2\n"
               "templates: &small {task: Acrobot-v1, budget: {steps: 3000}, hidden: [8, 8]}\n"
               "experiments:\n"
               "  actor: {<<: *small, algorithm: actor-critic, actor_lr: 1e30}\n"
               "  critic: {<<: *small, algorithm: actor-critic, critic_lr: 1e30}\n"
               "  ppo: {<<: *small, algorithm: ppo, envs: 8, lr: 1e30}\n"
               "  soap: {<<: *small, algorithm: ppo, envs: 8, lr: 1e30, optimizer: soap}\n"
               "  dqn: {<<: *small, algorithm: dqn, lr: 1e30}\n"
               "  sound: {<<: *small, algorithm: actor-critic}\n");
    su_error error;
    su_study *study = su_study_load("study.yaml", NULL, 0, &error);
    assert_succeeds(study, error);
    assert_succeeds(su_study_run(study, &(su_study_options){.folder = "out"}, &error), error);
    su_text table = read_file("out/runs.csv"), report = read_file("out/report.md");
    assert_int_equal(occurrences(table.bytes, ",diverged,"), 10);
    assert_int_equal(occurrences(table.bytes, ",ok,"), 2);
    assert_contains(table.bytes, "runs/sound/1.safetensors");
    assert_contains(report.bytes, "diverged");
    su_text_free(&table);
    su_text_free(&report);
    su_study_destroy(study);
}

static size_t add_starts(double *starts, size_t count, const spy_log *log, bool training) {
    for (const spy_step *step = log->steps; step < log->steps + log->count; step++) {
        bool known = false;
        for (size_t i = 0; i < count; i++)
            known |= starts[i] == step->before[0];
        if (step->step == 0 && step->training == training && !known)
            starts[count++] = step->before[0];
    }
    return count;
}

static void no_two_seeds_runs_or_phases_share_a_start(void **state) {
    (void)state;
    static const char *const cases[][2] = {{"ppo", "envs=8 rollout=1 minibatches=1"},
                                           {"dqn", "envs=8 warmup=0 train_every=1"}};
    enum { SEEDS = 2, RUNS = 2, ENVS = 8 };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        su_experiment experiment = experiment_on(spy_task(""), cases[i][0], cases[i][1]);
        experiment.budget = (su_budget){SU_STEPS, 3 * ENVS};
        for (int n = 0; n < SEEDS * RUNS; n++) {
            su_run_output output =
                finish(pack_of(&experiment, n / RUNS, &(int){n % RUNS}, 1, NULL), 0);
            su_run_output_free(&output);
        }
        double starts[SPY_ROOM];
        const spy_log *log = log_of(experiment.task);
        size_t begun = 0;
        for (const spy_step *step = log->steps; step < log->steps + log->count; step++)
            begun += step->training && step->step == 0;
        const size_t trained = add_starts(starts, 0, log, true);
        assert_int_equal(trained, begun);
        assert_true(trained >= SEEDS * RUNS * ENVS);
        // The runs of one seed are all tested on the same starts.
        assert_int_equal(add_starts(starts, trained, log, false) - trained,
                         SEEDS * SU_TEST_EPISODES);
        su_task_destroy(experiment.task);
    }
}

static void a_generation_shares_its_starts_and_the_next_gets_others(void **state) {
    (void)state;
    enum { POPULATION = 6, STARTS = 3, GENERATIONS = 4 };
    su_experiment experiment =
        experiment_on(spy_task(""), "ga", "population=6 starts=3 measure_inputs=false");
    experiment.budget = (su_budget){SU_EPISODES, POPULATION * STARTS * GENERATIONS};
    assert_int_equal(result_of(&experiment, 0).episodes, experiment.budget.amount);
    const spy_log *log = log_of(experiment.task);
    double starts[SPY_ROOM];
    assert_int_equal(add_starts(starts, 0, log, true), STARTS * GENERATIONS);
    for (int i = 0; i < STARTS * GENERATIONS; i++) {
        int uses = 0;
        for (const spy_step *step = log->steps; step < log->steps + log->count; step++)
            uses += step->step == 0 && step->before[0] == starts[i];
        assert_int_equal(uses, POPULATION);
    }
    su_task_destroy(experiment.task);
}

// Episodes last 10 steps or 500, by the toss of a coin.
static void evaluation_does_not_favour_the_first_episodes_to_finish(void **state) {
    (void)state;
    su_task *task = spy_task("mode=2 max_steps=500");
    const su_policy *policy =
        su_continuous_policy(&task->arena, task, &(su_network_settings){0}, SU_HEAD_TANH);
    su_evaluation evaluation;
    double total = 0;
    for (int episodes = 1; episodes <= 2 * SU_LANES + 1; episodes++) {
        // One more episode leaves the others as they were.
        assert_true(su_policy_evaluate(&evaluation, policy, task, 0, episodes, NULL));
        assert_near(fabs(evaluation.mean * episodes - total - 255), 245, 1e-6);
        total = evaluation.mean * episodes;
    }
    assert_true(su_policy_evaluate(&evaluation, policy, task, 0, 2000, NULL));
    assert_near(evaluation.mean, 255, 4 * 245 / sqrt(2000));
    su_task_destroy(task);
}

// With no learning the logits stay near (0, 0, 0, 0). An episode costs 0 or 20, by its action.
static void training_scores_are_sampled_and_test_scores_greedy(void **state) {
    (void)state;
    su_experiment experiment = experiment_on(spy_task("mode=1 max_steps=5 toll=1"), "ppo",
                                             "lr=0 head=categorical control_levels=2 hidden=[4]");
    experiment.budget = (su_budget){SU_EPISODES, 200};
    su_run_output output = train_alone(&experiment, 0);
    assert_near(su_run_measure(&output.result, SU_TRAIN), -10, 2);
    assert_near(fabs(su_run_measure(&output.result, SU_TEST) + 10), 10, 0);
    su_run_output_free(&output);
    su_task_destroy(experiment.task);
}

static void the_learned_input_scaling_is_saved_with_the_policy(void **state) {
    (void)state;
    su_experiment experiment = experiment_on(spy_task(""), "ppo", "envs=8 hidden=[4] lr=0");
    experiment.budget = (su_budget){SU_STEPS, SPY_ROOM};
    su_run_output output = train_alone(&experiment, 0);
    su_error error;
    assert_succeeds(su_policy_save(output.policy, "policy", &error), error);
    su_policy *loaded = su_policy_load("policy", &error);
    assert_succeeds(loaded, error);

    const spy_log *log = log_of(experiment.task);
    for (int i = 0; i < SPY_OBSERVATIONS; i++) {
        double mean = 0, square = 0;
        for (const spy_step *step = log->steps; step < log->steps + SPY_ROOM; step++) {
            const double scaled = (step->before[i] - loaded->obs_shift[i]) * loaded->obs_scale[i];
            mean += scaled / SPY_ROOM;
            square += scaled * scaled / SPY_ROOM;
        }
        assert_near(mean, 0, 0.02);
        assert_near(square, 1, 0.02);
    }
    su_evaluation evaluation;
    assert_true(su_policy_evaluate(&evaluation, loaded, experiment.task, 0, 100, NULL));
    assert_near(evaluation.mean, su_run_measure(&output.result, SU_TEST), 0);
    su_policy_destroy(loaded);
    su_run_output_free(&output);
    su_task_destroy(experiment.task);
}

static void an_oversized_grid_of_controls_is_refused(void **state) {
    (void)state;
    su_task *task = spy_task("");
    static const char *const cases[][2] = {{"actor-critic", "control_levels=65 head=grid"},
                                           {"ppo", "control_levels=65 head=categorical"},
                                           {"dqn", "control_levels=65"}};
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        const su_algorithm *algorithm = su_algorithm_find(cases[i][0], NULL);
        su_error error;
        const void *settings = settings_from(&task->arena, algorithm, cases[i][1]);
        const su_plan plan = {.settings = settings, .task = task, .budget = algorithm->budget};
        assert_false(su_algorithm_accepts(algorithm, plan, &error));
        assert_contains(error.message, "control_levels: 65 levels in 2 dimensions make 4225");
    }
    su_task_destroy(task);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_time_limit_does_not_end_the_world),
        cmocka_unit_test(rewards_are_divided_by_the_deviation_of_the_return),
        cmocka_unit_test(a_lone_sample_and_identical_advantages_leave_finite_weights),
        scratch_test(a_rate_of_1e30_is_counted_as_diverged_and_the_study_goes_on),
        cmocka_unit_test(no_two_seeds_runs_or_phases_share_a_start),
        cmocka_unit_test(a_generation_shares_its_starts_and_the_next_gets_others),
        cmocka_unit_test(evaluation_does_not_favour_the_first_episodes_to_finish),
        cmocka_unit_test(training_scores_are_sampled_and_test_scores_greedy),
        scratch_test(the_learned_input_scaling_is_saved_with_the_policy),
        cmocka_unit_test(an_oversized_grid_of_controls_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
