// What a config's values mean, and what is said when they are wrong.
#include <libgen.h>
#include <unistd.h>

#include "config/shipped.h"
#include "core/file.h"
#include "reading.h"

static void every_part_is_read(void **state) {
    (void)state;
    su_study *study = read_text("title: >\n  Two\n  lines\nseed: 9007199254740991\nruns: 3\n"
                                "experiments:\n"
                                "  td: {task: acrobot-v1, algorithm: Actor_Critic, hidden: 8,\n"
                                "       actor_lr: 1e-4, budget: {steps: 1e12}}\n"
                                "  es: {task: {name: AcrobotHeight-v0, mass2: '1.5'},\n"
                                "       algorithm: ES, runs: 5}\n",
                                NULL);
    assert_string_equal(study->title, "Two lines");
    assert_int_equal(study->seed, (UINT64_C(1) << 53) - 1);
    assert_int_equal(study->experiment_count, 2);
    const su_experiment *td = &study->experiments[0], *es = &study->experiments[1];
    assert_string_equal(td->task->type->name, "Acrobot-v1");
    assert_string_equal(td->algorithm->name, "actor-critic");
    assert_setting(td, "hidden", "[8]");
    assert_setting(td, "actor_lr", "0.0001");
    assert_int_equal(td->budget.unit, SU_STEPS);
    assert_int_equal(td->budget.amount, 1000000000000);
    assert_int_equal(td->runs, 3);
    assert_task_setting(es, "mass2", "1.5");
    assert_int_equal(es->budget.unit, es->algorithm->budget.unit);
    assert_int_equal(es->budget.amount, es->algorithm->budget.amount);
    assert_int_equal(es->runs, 5);
    su_study_destroy(study);
}

static void counts_may_be_spelt_in_many_ways(void **state) {
    (void)state;
    static const char *const spellings[] = {"1e6",       "1E+6",  "1_000_000", "!!float 1e6",
                                            "1000000.0", "'1e6'", "+1000000",  "!!str 1000000"};
    for (size_t i = 0; i < SU_COUNT_OF(spellings); i++) {
        su_text text = {0};
        su_text_printf(&text, ES "    budget:\n      steps: %s\n", spellings[i]);
        su_study *study = read_text(text.bytes, NULL);
        assert_int_equal(study->experiments->budget.amount, 1000000);
        su_study_destroy(study);
        su_text_free(&text);
    }
}

static void wrong_counts_are_refused_wherever_they_stand(void **state) {
    (void)state;
    static const char *const values[] = {
        "1.5", "10k", "-1",   "1e30",  ".nan",  ".inf",   "",        "~",     "''",
        "yes", "010", "0x10", "1,000", "1 000", "{a: 1}", "100.000", "1.000", "1.000.000"};
    static const char *const places[][2] = {
        {"seed: %s\n" ES, "config:1: seed: "},
        {"runs: %s\n" ES, "config:1: runs: "},
        {ES "    runs: %s\n", "config:5: runs: "},
        {ES "    offspring: %s\n", "config:5: offspring: "},
        {ES "    hidden: %s\n", "config:5: hidden: "},
        {ES "    hidden:\n    - 4\n    - %s\n", "config:7: hidden: "},
        {ES "    budget:\n      steps: %s\n", "config:6: steps: "},
        {ES "    sweep:\n      task.max_steps:\n      - %s\n", "config:7: max_steps: "},
    };
    for (size_t p = 0; p < SU_COUNT_OF(places); p++)
        for (size_t v = 0; v < SU_COUNT_OF(values); v++) {
            su_text text = {0};
            su_text_printf(&text, places[p][0], values[v]);
            assert_refused(text.bytes, NULL, places[p][1]);
            su_text_free(&text);
        }
}

static void errors_say_where_and_what_to_do(void **state) {
    (void)state;
#define TD "experiments:\n  e:\n    task: Acrobot-v1\n    algorithm: actor-critic\n"
#define ONE(entry) "experiments:\n  e: " entry "\n"
    static const char *const cases[][2] = {
        {TD "    gama: 0.9\n",
         "config:5: gama: not a setting of actor-critic; did you mean 'gamma'?"},
        {TD "    gamma: 0,99\n",
         "config:5: gamma: expected a finite number, got '0,99'; write a decimal point"},
        {TD "    gamma: .nan\n", "config:5: gamma: expected a finite number"},
        {TD "    gamma: 1.5\n", "config:5: gamma: expected a value from 0 to 1"},
        {TD "    gamma:\n", "config:5: gamma: expected a single value, got no value"},
        {TD "    gamma: [0.9, 0.99]\n", "config:5: gamma: expected a single value, got a list"},
        {ES "    hidden: [1,024]\n", "config:5: hidden: '024' is ambiguous"},
        {ES "    hidden: [1, 1, 1, 1, 1, 1, 1, 1, 1]\n", "at most 8 layers"},
        {ES "    hidden: [4096, 4096, 4096]\n", "config:5: hidden: "},
        {ES "    hidden: [2048, 2048]\n    parents: 1e6\n", "config:6: parents: a run would need"},
        {ES "    hidden: [64, 64]\n    offspring: 1e6\n", "1000000 candidates of 4673 genes"},
        {ES "    activation: tahn\n", "did you mean 'tanh'?"},
        {ES "    swep: {}\n", "did you mean 'sweep'?"},
        {ES "    mass2: 2\n", "config:5: mass2: a setting of the task; put it inside 'task'"},
        {ES "    episodes: 2\n", "put it inside 'budget'"},
        {ES "    seed: 2\n", "config:5: seed: a study has one seed"},
        {ES "    budget: 100\n", "config:5: budget: expected one unit and amount"},
        {ES "    budget: {steps: 1, episodes: 1}\n", "config:5: budget: expected one unit"},
        {ES "    budget: {episode: 1}\n", "did you mean 'episodes'?"},
        {"seed: 9007199254740993\n" ES, "config:1: seed: expected a value from 0"},
        {"run: 3\n" ES, "config:1: run: unknown key; did you mean 'runs'?"},
        {"base: {}\n" ES, "expected one of title, seed, runs, templates"},
        {"title: x\n", "'experiments' is missing"},
        {"experiments: {}\n", "at least one experiment"},
        {"experiments: [a]\n", "config:1: experiments: expected a map"},
        {"experiments: {\"a\\nb\": {}}\n", "a name must be one line"},
        {"experiments: {'': {}}\n", "a name must have from 1"},
        {ONE("[]"), "config:2: e: expected a map"},
        {ONE("{task: Acrobot-v1}"), "config:2: e: 'algorithm' is missing"},
        {ONE("{task: Acrobot-v1, algoritm: es}"), "did you mean 'algorithm'?"},
        {ONE("{task: Acrobot, algorithm: es}"),
         "config:2: task: unknown task 'Acrobot'; did you mean 'Acrobot-v1'?"},
        {ONE("{task: Acrobot-v1, algorithm: cmaes}"), "did you mean 'cma-es'?"},
        {ONE("{task: Acrobot-v1, algorithm: a2c}"), "'a2c'; expected one of actor-critic, ppo, "},
        {ONE("{task: Tank, algorithm: es}"), "'Tank'; expected one of Acrobot-v1, "},
        {ES "    colour: 20\n", "expected one of hidden, activation, "},
        {ONE("{task: {name: Acrobot-v1, mas2: 1}, algorithm: es}"),
         "mas2: not a setting of Acrobot-v1; did you mean 'mass2'?"},
        {ONE("{task: {name: a, plugin: b}, algorithm: es}"), "not both"},
        {ONE("{task: x.so, algorithm: es}"), "only a config that has a path may load"},
        {ONE("{task: {plugin: x}, algorithm: es}"), "only a config that has a path may load"},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++)
        assert_refused(cases[i][0], NULL, cases[i][1]);
}

static void names_stay_text(void **state) {
    (void)state;
    assert_names(
        "templates: &e {task: Acrobot-v1, algorithm: es}\n"
        "experiments: {no: *e, null: *e, a|b: *e, ../x: *e, =1+1: *e, <b>: *e, größe: *e,\n"
        "  1e3: *e, '<<': *e, 'a: #b': *e}\n",
        NULL, "no null a|b ../x =1+1 <b> größe 1e3 << a: #b ");
}

static void a_study_is_named_after_its_file(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"a.b/c.d.yaml", "c.d"}, {"plain", "plain"}, {"x/...yaml", "yaml"}, {"\xFF.yaml", "study"}};
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        su_error error;
        su_study *study = su_study_parse(ES, strlen(ES), cases[i][0], NULL, 0, &error);
        assert_succeeds(study, error);
        assert_string_equal(study->name, cases[i][1]);
        assert_string_equal(study->title, cases[i][1]);
        su_study_destroy(study);
    }
}

static void shipped_configs_are_their_files(void **state) {
    (void)state;
    assert_non_null(su_shipped_config_find("compare"));
    assert_int_equal(chdir(dirname((char[]){CRANE_PLUGIN})),
                     0); // where `defaults` finds its plants
    for (const su_shipped_config *config = su_shipped_configs; config->name; config++) {
        su_error error;
        su_text path = {0}, file = {0};
        su_text_printf(&path, SOURCE_ROOT "/configs/%s", config->file);
        assert_succeeds(su_file_read(&file, path.bytes, SU_MAX_CONFIG_BYTES, &error), error);
        assert_string_equal(config->text, file.bytes);
        su_text_free(&path);
        su_text_free(&file);
        if (strcmp(config->name, "gymnasium") == 0)
            continue; // it needs Python
        su_study *study = su_study_load(config->name, NULL, 0, &error);
        assert_succeeds(study, error);
        assert_string_equal(study->name, config->name);
        assert_succeeds(survives_writing(study, &error), error);
        su_study_destroy(study);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_part_is_read),
        cmocka_unit_test(counts_may_be_spelt_in_many_ways),
        cmocka_unit_test(wrong_counts_are_refused_wherever_they_stand),
        cmocka_unit_test(errors_say_where_and_what_to_do),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_study_is_named_after_its_file),
        cmocka_unit_test(shipped_configs_are_their_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
