// Sweeps and overrides.
#include "reading.h"

#define SWEEP(axes) ES "    sweep: {" axes "}\n"

static void a_sweep_is_a_grid(void **state) {
    (void)state;
    su_study *study = read_text(ES "    hidden: 99\n    sweep: {task.mass2: [1, 2], hidden: [4, "
                                   "[128, 64]], budget.steps: [1e5]}\n",
                                NULL);
    assert_int_equal(study->experiment_count, 4);
    const su_experiment *cell = &study->experiments[1];
    assert_string_equal(cell->name, "e[hidden=128x64,budget.steps=100000,task.mass2=1]");
    assert_string_equal(cell->group, "e");
    assert_int_equal(cell->swept_count, 3);
    assert_string_equal(cell->swept[1].key, "hidden");
    assert_string_equal(cell->swept[1].value, "[128, 64]");
    assert_setting(cell, "hidden", "[128, 64]");
    assert_int_equal(cell->budget.unit, SU_STEPS);
    assert_int_equal(cell->budget.amount, 100000);
    assert_task_setting(cell, "mass2", "1");
    assert_task_setting(cell + 1, "mass2", "2");
    assert_setting(cell + 1, "hidden", "[4]");
    su_study_destroy(study);
}

static void swept_tasks_and_algorithms_keep_their_own_defaults(void **state) {
    (void)state;
    su_study *study = read_text("experiments:\n  e:\n    task: {mass2: 2}\n    sweep:\n"
                                "      algorithm: [ES, actor-critic]\n"
                                "      task: [acrobot-v1, AcrobotHeight-v0]\n",
                                NULL);
    const su_experiment *cells = study->experiments;
    assert_string_equal(cells[0].name, "e[task=Acrobot-v1,algorithm=es]");
    assert_task_setting(&cells[0], "max_steps", "500");
    assert_task_setting(&cells[1], "max_steps", "200");
    assert_task_setting(&cells[3], "mass2", "2");
    assert_setting(&cells[1], "activation", "tanh");
    assert_setting(&cells[2], "activation", "relu");
    su_study_destroy(study);
}

static void a_name_depends_on_its_own_values_alone(void **state) {
    (void)state;
    assert_names(SWEEP("step_size: [1e-4], parents: [5]"), NULL, "e[parents=5,step_size=0.0001] ");
    assert_names(SWEEP("parents: [5.0], step_size: [2, 0.00010]"), NULL,
                 "e[parents=5,step_size=2] e[parents=5,step_size=0.0001] ");
    assert_names(SWEEP("hidden: [[]], runs: [2]"), NULL, "e[hidden=none,runs=2] ");
}

static void a_list_of_grids_moves_settings_together(void **state) {
    (void)state;
    assert_names("templates: &es {task: Acrobot-v1, algorithm: es}\nexperiments:\n  e:\n"
                 "  - {<<: *es, sweep: {offspring: [10], parents: [5]}}\n"
                 "  - {<<: *es, sweep: {offspring: [50], parents: [25, 5]}}\n",
                 NULL,
                 "e[offspring=10,parents=5] e[offspring=50,parents=25] e[offspring=50,parents=5] ");
}

static void a_sweep_is_written_as_a_sweep(void **state) {
    (void)state;
    su_study *study = read_text(SWEEP("hidden: [4, 8], parents: [1, 2, 3]"), NULL);
    su_text yaml = {0};
    su_study_write(&yaml, study);
    assert_contains(yaml.bytes, "    sweep:\n      hidden: [[4], [8]]\n      parents: [1, 2, 3]\n");
    assert_contains(yaml.bytes, "    gene_range: 10\n");
    su_text_free(&yaml);
    su_study_destroy(study);
}

static void wrong_sweeps_are_refused(void **state) {
    (void)state;
#define TEN "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]"
    static const char *const cases[][2] = {
        {SWEEP("parents: 3"), "config:5: parents: expected a list"},
        {SWEEP("parents: []"), "at least one value"},
        {SWEEP("parents: [10, 1e1]"),
         "config:5: sweep: the experiment 'e[parents=10]' comes twice"},
        {SWEEP("parents: [1]") "  e[parents=1]: {task: Acrobot-v1, algorithm: es}\n",
         "comes twice"},
        {SWEEP("parent: [1]"), "did you mean 'parents'?"},
        {SWEEP("mass2: [1]"), "write 'task.mass2'"},
        {SWEEP("task: {mass2: [1]}"), "'task.mass2: [1, 2]'"},
        {SWEEP("budget: [{steps: 1}]"), "sweep 'budget.steps'"},
        {SWEEP("budget.steps: [1], budget.episodes: [1]"), "not both"},
        {SWEEP("budget.hours: [1]"), "in 'steps' or in 'episodes'"},
        {SWEEP("sweep: [1]"), "cannot be swept"},
        {SWEEP("a: " TEN ", b: " TEN ", c: " TEN ", d: " TEN ", e: [1, 2]"),
         "limit of 10000 experiments"},
        {"runs: 1e6\n" SWEEP("parents: [1, 2]"), "limit of 1000000 runs"},
        {"experiments:\n  e:\n  - sweep: {a: [1]}\n  - sweep: {b: [1]}\n",
         "config:4: e: the grids of a list must sweep the same keys"},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++)
        assert_refused(cases[i][0], NULL, cases[i][1]);
}

static void an_override_means_what_it_would_in_the_file(void **state) {
    (void)state;
    assert_same_as(ES "    offspring: wrong\n",
                   SET("runs=2", "runs=1_000", "title='a: b=c'", "experiments.e.offspring=1e2",
                       "experiments.e.hidden=[3, 4]"),
                   "runs: 1000\ntitle: 'a: b=c'\n" ES "    offspring: 100\n    hidden: [3, 4]\n");
    assert_same_as(ES, SET("experiments.e.task.mass2=2"),
                   "experiments: {e: {task: {name: Acrobot-v1, mass2: 2}, algorithm: es}}");
    assert_same_as(ES "    budget: {episodes: 5}\n", SET("experiments.e.budget.steps=7e5"),
                   ES "    budget: {steps: 7e5}\n");
    assert_same_as("", SET("experiments.e={task: Acrobot-v1, algorithm: es}"), ES);
    assert_same_as(ES, SET("experiments.e.sweep.task.mass2=[1, 2]"), SWEEP("task.mass2: [1, 2]"));
}

static void an_override_reaches_only_what_it_names(void **state) {
    (void)state;
    const char *twins =
        "experiments:\n  v1: &e {task: {name: Acrobot-v1}, algorithm: es}\n  v1.5: *e\n";
    su_study *study =
        read_text(twins, SET("experiments.v1.5.task.mass2=2", "experiments.*.parents=3"));
    assert_task_setting(&study->experiments[0], "mass2", "1");
    assert_task_setting(&study->experiments[1], "mass2", "2");
    assert_setting(&study->experiments[0], "parents", "3");
    assert_setting(&study->experiments[1], "parents", "3");
    su_study_destroy(study);
}

static void an_override_narrows_a_sweep(void **state) {
    (void)state;
    const char *swept = SWEEP("hidden: [4, 8], budget.episodes: [1e3, 2e3]");
    assert_names(swept, SET("experiments.e.hidden=[2, 2]", "experiments.e.budget.episodes=900"),
                 "e[hidden=2x2,budget.episodes=900] ");
    assert_names(swept, SET("experiments.e.budget.steps=9e5"), "e[hidden=4] e[hidden=8] ");
    assert_names(swept, SET("experiments.e.sweep={}"), "e ");
}

static void wrong_overrides_are_refused(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"runs", "--set runs: expected KEY=VALUE"},
        {"=3", "expected KEY=VALUE"},
        {"runs=", "--set runs=: runs: expected a single value, got no value"},
        {"runs=1.5", "--set runs=1.5: runs: expected a whole number"},
        {"runs=[1", "--set runs=[1: "},
        {"run=2", "did you mean 'runs'?"},
        {"offspring=2", "'experiments.NAME.KEY'"},
        {"templates.a=2", "already expanded"},
        {"experiments.ee.parents=2", "no experiment 'ee'; did you mean 'e'?"},
        {"experiments.e.parent=2", "--set experiments.e.parent=2: parent: not a setting of es"},
        {"experiments.e.algorithm.x=2", "algorithm: expected a map"},
        {"experiments.\xFF=2", "UTF-8"},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++)
        assert_refused(ES, SET(cases[i][0]), cases[i][1]);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sweep_is_a_grid),
        cmocka_unit_test(swept_tasks_and_algorithms_keep_their_own_defaults),
        cmocka_unit_test(a_name_depends_on_its_own_values_alone),
        cmocka_unit_test(a_list_of_grids_moves_settings_together),
        cmocka_unit_test(a_sweep_is_written_as_a_sweep),
        cmocka_unit_test(wrong_sweeps_are_refused),
        cmocka_unit_test(an_override_means_what_it_would_in_the_file),
        cmocka_unit_test(an_override_reaches_only_what_it_names),
        cmocka_unit_test(an_override_narrows_a_sweep),
        cmocka_unit_test(wrong_overrides_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
