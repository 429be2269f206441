// Validation during training, the best policy, and the scores of `robustness`.
#include <stdio.h>

#include "config/config.h"
#include "eval/validator.h"
#include "run/validation_plan.h"
#include "store/studies.h"

#define OFF "validation: {points: 0}\n"
#define SWAY "task: {name: Pendulum-v1, max_steps: 23}, hidden: [4]"
#define ONE_PPO(more)                                                                              \
    "runs: 2\nexperiments: {a: {" SWAY                                                             \
    ", algorithm: ppo, envs: 4, rollout: 32, lr: 0.03, budget: {steps: 5000}" more "}}"

static su_text every_algorithm(const char *head) {
    su_text config = {0};
    su_text_printf(&config, "%sruns: 1\nexperiments:\n", head);
    for (const su_algorithm *const *a = su_algorithms(); *a; a++)
        su_text_printf(&config, "  %s: {" SWAY ", algorithm: %s, budget: {steps: %d}}\n",
                       (*a)->name, (*a)->name, (*a)->learner ? 4500 : 60000);
    return config;
}

static void assert_same_file(const char *folder, const char *other, const char *name) {
    su_text first = read_file(su_path_in(folder, name).text),
            second = read_file(su_path_in(other, name).text);
    assert_true(su_is_all_of(first.bytes, first.length, &second));
    su_text_free(&first);
    su_text_free(&second);
}

static void it_changes_no_trained_bit_and_spends_no_budget(void **state) {
    (void)state;
    su_text off = every_algorithm(OFF),
            on = every_algorithm("validation: {points: 40, episodes: 3}\n");
    assert_near(train("on", on.bytes).progress.steps, train("off", off.bytes).progress.steps, 0);
    su_results *results = load("on");
    for (size_t i = 0; i < results->experiment_count; i++) {
        const su_experiment_results *e = &results->experiments[i];
        assert_int_equal(e->runs[0].status, SU_RUN_OK);
        assert_same_file("on", "off", su_policy_name(e->name, 0).text);
        assert_same_file("on", "off",
                         su_path_in(su_experiment_folder(e->name).text, "curves.csv").text);
        const su_curve curve = su_run_curve(e->runs, SU_VALIDATION);
        assert_in_range(curve.count, 38, 40);
        assert_int_equal(curve.points[curve.count - 1].steps, e->runs[0].steps);
    }
    assert_same_file("on", "off", SU_DIAGNOSTICS_TABLE);
    assert_false(su_folder_holds("off", "runs/es/best"));
    su_results_destroy(results);
    su_text_free(&off);
    su_text_free(&on);
}

// On the validation starts, or on the test's.
static double score_file(const char *folder, const char *name, bool validates) {
    su_error error;
    su_policy *policy = su_policy_load(su_path_in(folder, name).text, &error);
    assert_succeeds(policy, error);
    su_task *task = su_policy_create_task(policy, NULL);
    su_arena arena = {0};
    double score = NAN;
    if (validates)
        assert_true(su_validate(&score,
                                su_validator_create(&arena, policy, task, (su_exam){4, 9, NULL}),
                                policy, NULL));
    else
        assert_true(su_test_score(&score, policy, task, (su_exam){4, 30, NULL}, NULL));
    su_arena_free(&arena);
    su_task_destroy(task);
    su_policy_destroy(policy);
    return score;
}

#define EXAMS "seed: 11\ntest: {seed: 4, episodes: 30}\nvalidation: {points: 25, episodes: 9}\n"

static void the_best_policy_is_chosen_by_validation_and_scored_on_the_test(void **state) {
    (void)state;
    train("out",
          EXAMS "runs: 6\nexperiments: {a: {" SWAY
                ", algorithm: es, offspring: 4, parents: 2, starts: 1, budget: {steps: 9000}}}");
    su_results *results = load("out");
    int earlier = 0;
    for (const su_run_result *run = results->experiments[0].runs;
         run < results->experiments[0].runs + 6; run++) {
        const su_curve curve = su_run_curve(run, SU_VALIDATION);
        const su_curve_point *best = curve.points;
        for (size_t i = 0; i < curve.count; i++)
            best = curve.points[i].score >= best->score ? &curve.points[i] : best;
        const su_curve times = su_run_curve(run, SU_SECONDS);
        for (size_t i = 1; i < times.count; i++)
            assert_true(times.points[i].score >= times.points[i - 1].score);
        assert_near(times.points[curve.count - 1].score, run->seconds, 1e-12);
        const su_word final_file = su_policy_name("a", run->run),
                      best_file = su_best_policy_name("a", run->run);
        assert_near(su_run_measure(run, SU_BEST_STEPS), (double)best->steps, 0);
        assert_near(score_file("out", best_file.text, true), best->score, 0);
        assert_near(score_file("out", best_file.text, false), su_run_measure(run, SU_BEST), 0);
        assert_near(score_file("out", final_file.text, true), curve.points[curve.count - 1].score,
                    0);
        assert_near(score_file("out", final_file.text, false), su_run_measure(run, SU_TEST), 0);
        earlier += best->steps < run->steps;
    }
    assert_true(earlier > 0);
    su_results_destroy(results);
}

// Nothing in this algorithm depends on the budget, so a shorter run is the start of a longer one.
static void a_point_holds_the_policy_that_a_run_of_that_budget_saves(void **state) {
    (void)state;
#define ES_OF(steps)                                                                               \
    EXAMS "runs: 1\nexperiments: {a: {" SWAY                                                       \
          ", algorithm: es, offspring: 4, parents: 2, starts: 1, budget: {steps: " #steps "}}}"
    train("long", ES_OF(9000));
    train("short", ES_OF(2000));
    su_results *results = load("long");
    const su_curve curve = su_run_curve(results->experiments[0].runs, SU_VALIDATION);
    size_t at = 0;
    while (at + 1 < curve.count && curve.points[at].steps != 2000)
        at++;
    assert_int_equal(curve.points[at].steps, 2000);
    assert_near(curve.points[at].score, score_file("short", "runs/a/0.safetensors", true), 0);
    su_results_destroy(results);
}

static su_validation_plan plan_for(su_arena *arena, su_experiment experiment, int64_t steps,
                                   su_validation_settings settings) {
    experiment.budget = (su_budget){SU_STEPS, steps};
    return su_plan_validation(arena, &experiment, settings);
}

static void budgets_share_their_points_and_a_slow_task_pays_a_twentieth(void **state) {
    (void)state;
    static const char CONFIG[] =
        "experiments: {fast: {task: Acrobot-v1, algorithm: ppo}, slow: {task: {plugin: "
        "'" BRITTLE_PLUGIN "', max_steps: 1000}, algorithm: ppo}}";
    su_study *study = su_study_parse(CONFIG, sizeof CONFIG - 1, "a.yaml", NULL, 0, NULL);
    su_arena arena = {0};
    for (int64_t steps = 20000; steps < 1e13; steps += steps / 3 + 1) {
        const su_validation_plan small =
            plan_for(&arena, study->experiments[0], steps, study->validation);
        const su_validation_plan large =
            plan_for(&arena, study->experiments[0], 10 * steps + 7, study->validation);
        int shared = 0;
        for (int i = 0; i < small.count; i++) {
            assert_true(small.steps[i] > (i ? small.steps[i - 1] : 0) && small.steps[i] < steps);
            for (int j = 0; j < large.count; j++)
                shared += small.steps[i] == large.steps[j];
        }
        assert_true(shared >= 3 && small.episodes == large.episodes);
        assert_true(small.steps[small.count - 1] >= steps / 4 * 3);

        const su_validation_plan slow =
            plan_for(&arena, study->experiments[1], steps, study->validation);
        assert_true((double)(slow.count + 1) * slow.episodes * 1000 <= 0.05 * (double)steps);
        const su_validation_plan asked =
            plan_for(&arena, study->experiments[1], steps, (su_validation_settings){200, 7});
        assert_true(asked.count == 199 && asked.episodes == 7);
    }
    su_arena_free(&arena);
    su_study_destroy(study);
}

static void turning_it_on_or_off_strands_nothing(void **state) {
    (void)state;
    train("whole", ONE_PPO(""));
    const char *const orders[][2] = {{ONE_PPO(""), OFF ONE_PPO("")},
                                     {OFF ONE_PPO(""), ONE_PPO("")},
                                     {"validation: {points: 5}\n" ONE_PPO(""), ONE_PPO("")}};
    for (size_t i = 0; i < SU_COUNT_OF(orders); i++) {
        const char folder[] = {(char)('a' + i), '\0'};
        attempt stopped = {.stop_at_call = 20};
        assert_false(try_training(&stopped, folder, orders[i][0]));
        assert_int_equal(count_checkpoints(folder), 1);
        assert_near(train(folder, orders[i][1]).progress.steps + stopped.progress.steps, 10000, 0);
        assert_same_file(folder, "whole", "runs/a/0.safetensors");
        assert_near(train(folder, orders[i][0]).progress.steps, 0, 0);
    }
    assert_contains(train("a", ONE_PPO("")).notices, "trained without validation");
}

#define VARIED ", robustness: {task.mass: [0.7, 1], conditions.delay: [2]}"

static void robustness_is_added_without_training(void **state) {
    (void)state;
    train("whole", ONE_PPO(VARIED));
    train("out", ONE_PPO(""));
    assert_false(su_folder_holds("out", SU_ROBUSTNESS_TABLE));
    assert_near(train("out", ONE_PPO(", robustness: {task.mass: [3]}")).progress.steps, 0, 0);
    assert_near(train("out", ONE_PPO(VARIED)).progress.steps, 0, 0);
    assert_same_results("out", "whole");
    const size_t size = file_size("out/runs.journal");
    train("out", ONE_PPO(VARIED));
    assert_int_equal(file_size("out/runs.journal"), size);

    su_results *results = load("out");
    const su_run_result *run = &results->experiments[0].runs[1];
    const double plain = su_run_measure(run, SU_TEST);
    assert_near(su_run_measure(run, "robustness/task.mass=1"), plain, 0);
    assert_true(fabs(su_run_measure(run, "robustness/task.mass=0.7") - plain) > 0);
    assert_file_holds("out/robustness.csv",
                      "experiment,run,setting,value,score\na,0,task.mass,0.7,");
    su_results_destroy(results);
    train("out", ONE_PPO(""));
    assert_false(su_folder_holds("out", SU_ROBUSTNESS_TABLE));
}

static void a_head_start_is_validated_and_recorded(void **state) {
    (void)state;
    train("first", EXAMS ONE_PPO(""));
    su_text policy = read_file("first/runs/a/0.safetensors");
    assert_true(su_file_write("start.safetensors", &policy, NULL));
    su_text_free(&policy);
    static const char CONFIG[] = EXAMS ONE_PPO(", start_from: start.safetensors");
    train("out", CONFIG);
    su_results *results = load("out");
    assert_contains(results->experiments[0].start_from, "start.safetensors");
    assert_near(su_run_curve(results->experiments[0].runs, SU_VALIDATION).points[0].score,
                score_file(".", "start.safetensors", true), 0);
    su_results_destroy(results);
    assert_int_equal(rename("first/runs/a/1.safetensors", "start.safetensors"), 0);
    attempt other = {0};
    assert_false(try_training(&other, "out", CONFIG));
    assert_contains(other.error.message, "start_from was");
}

static void the_test_starts_do_not_depend_on_the_seed(void **state) {
    (void)state;
    train("out",
          "seed: 8\nruns: 1\ntest: {seed: 4, episodes: 30}\nexperiments: {a: " TINY_ES("") "}");
    su_results *results = load("out");
    assert_near(su_run_measure(results->experiments[0].runs, SU_TEST),
                score_file("out", "runs/a/0.safetensors", false), 0);
    assert_int_equal(results->experiments[0].test.seed, 4);
    su_results_destroy(results);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(it_changes_no_trained_bit_and_spends_no_budget),
        scratch_test(the_best_policy_is_chosen_by_validation_and_scored_on_the_test),
        scratch_test(a_point_holds_the_policy_that_a_run_of_that_budget_saves),
        cmocka_unit_test(budgets_share_their_points_and_a_slow_task_pays_a_twentieth),
        scratch_test(turning_it_on_or_off_strands_nothing),
        scratch_test(robustness_is_added_without_training),
        scratch_test(a_head_start_is_validated_and_recorded),
        scratch_test(the_test_starts_do_not_depend_on_the_seed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
