// The sections beside an experiment's settings: the test, conditions, robustness and the report.
#include "config/report_settings.h"
#include "reading.h"

#define PENDULUM "experiments:\n  e:\n    task: Pendulum-v1\n    algorithm: ppo\n"
#define CARTPOLE "experiments:\n  e:\n    task: CartPole-v1\n    algorithm: ppo\n"

static void the_test_does_not_follow_the_seed(void **state) {
    (void)state;
    su_study *study = read_text("seed: 7\n" ES, NULL);
    assert_int_equal(study->test.seed, 0);
    assert_int_equal(study->test.episodes, 100);
    assert_int_equal(study->validation.points, SU_AUTO);
    su_study_destroy(study);
    study = read_text("test: {episodes: 2e3}\nvalidation: {points: 0}\n" ES, SET("test.seed=7"));
    assert_int_equal(study->test.seed, 7);
    assert_int_equal(study->test.episodes, 2000);
    assert_int_equal(study->validation.points, 0);
    assert_int_equal(study->validation.episodes, SU_AUTO);
    su_study_destroy(study);
}

static void the_config_of_a_format_1_folder_keeps_its_meaning(void **state) {
    (void)state;
    su_error error;
    su_study *study =
        su_study_load(SOURCE_ROOT "/tests/store/format-1/config.yaml", NULL, 0, &error);
    assert_succeeds(study, error);
    assert_int_equal(study->test.seed, 3);
    assert_setting(study->experiments, "optimizer", "adam");
    assert_setting(study->experiments, "normalize_rewards", "false");
    assert_int_equal(study->notice_count, 0);
    su_study_destroy(study);
}

static void a_method_is_a_name_without_its_task(void **state) {
    (void)state;
    su_study *study = read_text(
        "experiments:\n"
        "  all: {sweep: {algorithm: [es], task: [Acrobot-v1, {name: Pendulum-v1, mass: 2}]}}\n"
        "  each: {algorithm: es, sweep: {task.name: [Acrobot-v1]}}\n"
        "  own: {algorithm: es, task: Acrobot-v1, method: Okada's ES}\n",
        NULL);
    const su_experiment *cells = study->experiments;
    assert_string_equal(cells[1].name, "all[task=Pendulum-v1,algorithm=es]");
    assert_task_setting(&cells[1], "mass", "2");
    assert_string_equal(cells[0].method, "all[algorithm=es]");
    assert_string_equal(cells[1].method, "all[algorithm=es]");
    assert_string_equal(cells[2].name, "each[task=Acrobot-v1]");
    assert_string_equal(cells[2].method, "each");
    assert_string_equal(cells[3].method, "Okada's ES");
    su_study_destroy(study);
}

static void only_the_history_follows_a_policy_into_its_test(void **state) {
    (void)state;
    su_study *study = read_text("test: {conditions: {delay: 2}}\n" PENDULUM
                                "    conditions: {randomize: {mass: [0.7, 1.3]}, history: 3}\n"
                                "    robustness: {task.mass: [5e-1, 2], conditions.delay: [0]}\n"
                                "    sweep: {conditions.delay: [0, [0, 1]]}\n",
                                NULL);
    assert_string_equal(study->experiments[0].name, "e[conditions.delay=0]");
    const su_experiment *cell = &study->experiments[1];
    assert_int_equal(cell->task->conditions.randomized_count, 1);
    assert_int_equal(cell->task->conditions.delay_high, 1);
    assert_int_equal(cell->test_task->conditions.randomized_count, 0);
    assert_int_equal(cell->test_task->conditions.delay_low, 2);
    assert_int_equal(cell->test_task->conditions.history, 3);
    assert_int_equal(study->test.condition_count, 1);
    assert_int_equal(cell->robustness_count, 3);
    assert_string_equal(cell->robustness[0].setting, "task.mass");
    assert_string_equal(cell->robustness[0].value, "0.5");
    su_study_destroy(study);
}

static void a_setting_without_effect_is_noticed_or_refused(void **state) {
    (void)state;
    su_study *study = read_text(CARTPOLE "    initial_std: 0.37\n", NULL);
    assert_int_equal(study->notice_count, 1);
    assert_contains(study->notices[0], "config:5: initial_std: it has no effect in 'e'");
    su_study_destroy(study);
    study = read_text(
        CARTPOLE "    initial_std: 0.37\n    sweep: {task: [CartPole-v1, Pendulum-v1]}\n", NULL);
    assert_int_equal(study->notice_count, 0);
    su_study_destroy(study);
    assert_refused(CARTPOLE "    sweep: {initial_std: [0.1, 0.37]}\n", NULL,
                   "config:5: initial_std: sweeping it would change nothing");
    assert_refused(CARTPOLE "    tune: {space: {initial_std: [0.1, 0.37]}}\n", NULL,
                   "config:5: initial_std: tuning it would change nothing");
}

static void one_cell_can_be_set(void **state) {
    (void)state;
    const char *sweep = ES "    sweep: {step_size: [0.5, 2], parents: [3]}\n";
    su_study *study = read_text(sweep, SET("experiments.e[parents=3,step_size=0.5].task.mass2=2",
                                           "experiments.e[parents=3,step_size=0.5].hidden=[5]"));
    assert_string_equal(study->experiments[0].name, "e[parents=3,step_size=0.5]");
    assert_task_setting(&study->experiments[0], "mass2", "2");
    assert_setting(&study->experiments[0], "hidden", "[5]");
    assert_task_setting(&study->experiments[1], "mass2", "1");
    su_study_destroy(study);
    assert_refused(sweep, SET("experiments.e[parents=4].hidden=5"), "no such cell");
    assert_refused(sweep, SET("experiments.e[parents=3,step_size=2].parents=5"), "named after");
}

static void the_report_section_comes_back_from_json(void **state) {
    (void)state;
    su_study *study = read_text(ES "report:\n  notes: '1.10'\n  targets: {acrobot-v1: -1e2}\n"
                                   "  log_axis: no\n  milestones: [-100, -0.25]\n",
                                NULL);
    su_error error;
    su_report_settings settings;
    assert_succeeds(su_report_settings_load(&settings, &study->arena, study->report, &error),
                    error);
    assert_int_equal(settings.note_count, 1);
    assert_string_equal(settings.notes[0], "1.10");
    assert_true(settings.target_count == 1 && settings.targets[0].value == -100);
    assert_true(settings.milestone_count == 2 && settings.milestones[1] == -0.25);
    assert_int_equal(settings.axis, SU_AXIS_LINEAR);
    su_study_destroy(study);
}

#define TWO_SWEEPS                                                                                 \
    "experiments:\n  a: {algorithm: es, sweep: &s {task: [Acrobot-v1, AcrobotHeight-v0]}}\n"       \
    "  b: {algorithm: ga, sweep: *s}\n"
#define PAIR(a, b)                                                                                 \
    "experiments:\n  a: {algorithm: es, task: {name: Acrobot-v1, " a "}}\n"                        \
    "  b: {algorithm: es, task: {name: Acrobot-v1, " b "}}\n"
#define CLAIM(more) "report: {claims: {claim: c, better: a, worse: b" more "}}\n"

static void a_claim_must_be_testable(void **state) {
    (void)state;
    assert_refused(TWO_SWEEPS CLAIM(""), NULL, "config:4: claims: it cannot be tested");
    assert_refused(PAIR("mass2: 2", "mass2: 3") CLAIM(""), NULL, "differ in mass2");
    assert_refused(PAIR("start_noise: 0.2", "") CLAIM(", metric: train_score"), NULL,
                   "start_noise");
    assert_refused(TWO_SWEEPS CLAIM(", metric: retrun_100"), NULL, "did you mean 'return_100'?");
    su_study_destroy(read_text(TWO_SWEEPS CLAIM(", metric: return_100"), NULL));
    su_study_destroy(read_text(PAIR("start_noise: 0.2", "") CLAIM(""), NULL));
}

static void wrong_sections_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"test: {sed: 1}\n" ES, "config:1: sed: unknown key; did you mean 'seed'?"},
        {"validation: off\n" ES, "{points: 0} turns validation off"},
        {"test: {conditions: {history: 2}}\n" ES,
         "config:1: history: a history is part of the policy"},
        {PENDULUM "    conditions: {dealy: 1}\n", "did you mean 'delay'?"},
        {PENDULUM "    conditions: {randomize: {mas: [1, 2]}}\n", "config:5: mas: "},
        {PENDULUM "    robustness: {mass: [1]}\n", "such as 'task.mass'"},
        {PENDULUM "    robustness: {task.mass: [1, 1.0]}\n", "comes twice"},
        {PENDULUM "    robustness: {task.mass: [-1]}\n",
         "config:5: task.mass: expected a value from"},
        {ES "    robustness: {task.start_noise: [1]}\n", "vary 'task.test_noise'"},
        {ES "    start_from: a.safetensors\n", "only a config that has a path"},
        {ES "report: {targets: {Pendulum-v1: 1}}\n", "no experiment trains on 'Pendulum-v1'"},
        {ES "report: {contests: {name: n, between: e}}\n", "at least two"},
        {PENDULUM "    learning_rate: 1\n", "see 'lr'"},
        {PENDULUM "    n_timesteps: 1\n", "'budget: {steps: N}'"},
        {"experiments: {e: {task: CartPole-v1, algorithm: dqn, learning_starts: 1}}",
         "see 'warmup'"},
        {"experiments: {e: {task: CartPole-v1, algorithm: dqn, minibatch_size: 1}}", "see 'batch'"},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++)
        assert_refused(cases[i][0], NULL, cases[i][1]);
}

static void plugins_of_one_name_are_swept_by_their_files(void **state) {
    (void)state;
    static const char *const keys[] = {"task", "task.plugin"};
    for (size_t i = 0; i < SU_COUNT_OF(keys); i++) {
        su_text yaml = {0};
        su_text_printf(&yaml, "experiments: {e: {algorithm: es, sweep: {%s: ['%s', '%s']}}}",
                       keys[i], PUCK_PLUGIN, PUCK_AGAIN_PLUGIN);
        for (int pass = 0; pass < 2; pass++) { // as typed, and as written back
            su_error error;
            su_study *study = su_study_parse(yaml.bytes, yaml.length, "x.yaml", NULL, 0, &error);
            assert_succeeds(study, error);
            assert_contains(study->experiments[0].name, "puck.so]");
            assert_contains(study->experiments[1].name, "puck_again.so]");
            yaml.length = 0;
            su_study_write(&yaml, study);
            su_study_destroy(study);
        }
        su_text_free(&yaml);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_test_does_not_follow_the_seed),
        cmocka_unit_test(the_config_of_a_format_1_folder_keeps_its_meaning),
        cmocka_unit_test(a_method_is_a_name_without_its_task),
        cmocka_unit_test(only_the_history_follows_a_policy_into_its_test),
        cmocka_unit_test(a_setting_without_effect_is_noticed_or_refused),
        cmocka_unit_test(one_cell_can_be_set),
        cmocka_unit_test(the_report_section_comes_back_from_json),
        cmocka_unit_test(a_claim_must_be_testable),
        cmocka_unit_test(wrong_sections_are_refused),
        cmocka_unit_test(plugins_of_one_name_are_swept_by_their_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
