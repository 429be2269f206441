// Seeded: random studies survive being written, and damaged configs are refused cleanly.
#include "reading.h"

#define PICK(random, array) ((array)[su_random_below(random, SU_COUNT_OF(array))])

static void every_default_is_valid_on_every_task(void **state) {
    (void)state;
    for (const su_algorithm *const *algorithm = su_algorithms(); *algorithm; algorithm++)
        for (const su_task_type *const *task = su_task_types(); *task; task++) {
            su_text text = {0};
            su_text_printf(&text, "experiments: {e: {task: %s, algorithm: %s}}", (*task)->name,
                           (*algorithm)->name);
            su_study_destroy(read_text(text.bytes, NULL));
            su_text_free(&text);
        }
}

static void append_random_name(su_text *text, su_random *random, int number) {
    static const char *const pieces[] = {"a",  "no", " ",  ": ", " #",     "''", "\"",
                                         "\\", "[",  "*",  "&",  "ö",      "😀",  "-",
                                         "1",  ".",  "<<", "%",  "\u00A0", ","};
    su_text_printf(text, "'");
    for (uint32_t i = su_random_below(random, 5); i > 0; i--)
        su_text_printf(text, "%s", PICK(random, pieces));
    su_text_printf(text, "%d%s'", number, PICK(random, pieces));
}

// Returns its cells. Each grid of a list sweeps `parents` over other values.
static size_t append_random_grid(su_text *text, su_random *random, uint32_t axes, int number) {
    static const char *const sweeps[][4] = {
        {"task", "Acrobot-v1", "AcrobotHeight-v0", "Pendulum-v1"},
        {"hidden", "4", "[8, 2]", "[]"},
        {"task.max_steps", "5", "1e2", "1_000"},
        {"budget.steps", "1e8", "1e13", "77_000_001"},
        {"runs", "1", "10", "2"},
    };
    su_text_printf(text, "  - {task: CartPole-v1, algorithm: es, step_size: %.17g, sweep: {",
                   su_random_below(random, 2) ? 1 : exp(su_random_between(random, -30, 10)));
    size_t cells = 1;
    for (size_t axis = 0; axis < SU_COUNT_OF(sweeps); axis++) {
        if (axis == 2)
            su_text_printf(text, "parents: [%d], ", number + 1);
        if (!(axes >> axis & 1))
            continue;
        const uint32_t count = 1 + su_random_below(random, 3), first = su_random_below(random, 3);
        su_text_printf(text, "%s: [", sweeps[axis][0]);
        for (uint32_t i = 0; i < count; i++)
            su_text_printf(text, "%s, ", sweeps[axis][1 + (first + i) % 3]);
        su_text_printf(text, "], ");
        cells *= count;
    }
    su_text_printf(text, "}}\n");
    return cells;
}

static size_t append_random_config(su_text *text, su_random *random) {
    su_text_printf(text, "title: ");
    append_random_name(text, random, 0);
    su_text_printf(text, "\nexperiments:\n");
    size_t cells = 0;
    for (int entry = (int)su_random_below(random, 2); entry < 2; entry++) {
        su_text_printf(text, "  ");
        append_random_name(text, random, 2 + entry);
        su_text_printf(text, ":\n");
        const uint32_t axes = su_random_word(random);
        for (int grid = (int)su_random_below(random, 3); grid < 3; grid++)
            cells += append_random_grid(text, random, axes, grid);
    }
    return cells;
}

static void random_studies_survive_writing(void **state) {
    (void)state;
    su_random random = su_random_seed(1);
    for (int trial = 0; trial < 200; trial++) {
        su_text text = {0};
        const size_t cells = append_random_config(&text, &random);
        su_study *study = read_text(text.bytes, NULL);
        assert_int_equal(study->experiment_count, cells);
        su_study_destroy(study);
        su_text_free(&text);
    }
}

static void damage_gives_a_study_or_a_place(void **state) {
    (void)state;
    static const char marks[] = " \t\n:,-[]{}&*!|>'\"#%0e.\xC3";
    su_random random = su_random_seed(2);
    int refused = 0, accepted = 0;
    for (int trial = 0; trial < 2000; trial++) {
        su_text text = {0};
        append_random_config(&text, &random);
        text.bytes[su_random_below(&random, (uint32_t)text.length)] = PICK(&random, marks);
        su_error error;
        su_study *study = su_study_parse(text.bytes, text.length, NULL, NULL, 0, &error);
        if (study) {
            assert_succeeds(survives_writing(study, &error), error);
        } else {
            assert_int_equal(error.status, SU_INVALID);
            assert_memory_equal(error.message, "config:", strlen("config:"));
            assert_in_range(error.message[strlen("config:")], '1', '9');
        }
        ++*(study ? &accepted : &refused);
        su_study_destroy(study);
        su_text_free(&text);
    }
    assert_true(accepted > 20 && refused > 1000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_default_is_valid_on_every_task),
        cmocka_unit_test(random_studies_survive_writing),
        cmocka_unit_test(damage_gives_a_study_or_a_place),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
