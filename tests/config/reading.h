// Configs from text, for tests. None has a path, so none loads a plug-in.
#pragma once

#include "support/check.h"
#include "support/same_study.h"

// Lines 1 to 4. What follows it begins on line 5.
#define ES "experiments:\n  e:\n    task: Acrobot-v1\n    algorithm: es\n"

// A list that ends with NULL.
#define SET(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline su_study *try_text(const char *text, const char *const *overrides, su_error *error) {
    size_t count = 0;
    while (overrides && overrides[count])
        count++;
    return su_study_parse(text, strlen(text), NULL, overrides, count, error);
}

// Every study that a test reads must also survive being written.
static inline su_study *read_text(const char *text, const char *const *overrides) {
    su_error error;
    su_study *study = try_text(text, overrides, &error);
    assert_succeeds(study, error);
    assert_succeeds(survives_writing(study, &error), error);
    return study;
}

static inline void assert_refused(const char *text, const char *const *overrides,
                                  const char *message) {
    su_error error = {0};
    if (try_text(text, overrides, &error))
        fail_msg("accepted, where \"%s\" was due", message);
    assert_contains(error.message, message);
    assert_int_equal(error.status, SU_INVALID);
}

static inline void assert_same_as(const char *text, const char *const *overrides,
                                  const char *plain) {
    su_study *study = read_text(text, overrides), *expected = read_text(plain, NULL);
    if (!same_study(study, expected))
        fail_msg("\n%s\nis not the same as\n%s", text, plain);
    su_study_destroy(study);
    su_study_destroy(expected);
}

static inline su_line_of_text value_in(const su_setting *table, const void *values,
                                       const char *name) {
    su_error error;
    const su_setting *setting = su_setting_find(table, name, &error);
    assert_succeeds(setting, error);
    return su_setting_text(setting, values);
}

#define assert_setting(cell, name, expected)                                                       \
    assert_string_equal(value_in((cell)->algorithm->settings, (cell)->settings, name).text,        \
                        expected)
#define assert_task_setting(cell, name, expected)                                                  \
    assert_string_equal(value_in((cell)->task->type->settings, (cell)->task->settings, name).text, \
                        expected)

// The experiments' names, with a space after each.
static inline void assert_names(const char *text, const char *const *overrides,
                                const char *expected) {
    su_study *study = read_text(text, overrides);
    su_text names = {0};
    for (size_t i = 0; i < study->experiment_count; i++)
        su_text_printf(&names, "%s ", study->experiments[i].name);
    assert_string_equal(names.bytes, expected);
    su_text_free(&names);
    su_study_destroy(study);
}
