// The YAML that people and their tools write, and the YAML that must be refused.
#include "config/yaml.h"
#include "reading.h"

static void editors_change_nothing(void **state) {
    (void)state;
    const char *plain = ES "    offspring: 7\n";
    assert_same_as("\xEF\xBB\xBF" ES "    offspring: 7", NULL, plain);
    assert_same_as("experiments:\r\n  e:\r\n    task: Acrobot-v1\r\n    algorithm: es\r\n"
                   "    offspring: 7\t# few\r\n",
                   NULL, plain);
    assert_same_as("%YAML 1.1\n---\n" ES "    offspring: 7\n...\n---\n", NULL, plain);
    assert_same_as("{\"experiments\": {\"e\": {\"task\": \"Acrobot-v1\", \"algorithm\": \"es\", "
                   "\"offspring\": 7.0}}}",
                   NULL, plain);
    assert_same_as(ES "    hidden: !!python/tuple\n    - 3\n    - 4\n", NULL,
                   ES "    hidden: [3, 4]\n");
}

static void utf16_is_read_in_both_byte_orders(void **state) {
    (void)state;
    const char latin1[] = "title: gr\xF6\xDF"
                          "e\n" ES;
    for (size_t low = 0; low < 2; low++) {
        char wide[2 * sizeof latin1] = {0};
        wide[low] = '\xFF';
        wide[1 - low] = '\xFE';
        for (size_t i = 0; latin1[i]; i++)
            wide[2 + 2 * i + low] = latin1[i];
        su_error error;
        su_study *study = su_study_parse(wide, sizeof wide, NULL, NULL, 0, &error);
        assert_succeeds(study, error);
        assert_string_equal(study->title, "größe");
        su_study_destroy(study);
    }
    assert_refused(latin1, NULL, "config:1: invalid");
    assert_refused(ES "# caf\xE9\n\n\n", NULL,
                   "config:5: invalid trailing UTF-8 octet; save the file as plain text in UTF-8");
}

static void local_keys_win_over_merged_ones(void **state) {
    (void)state;
#define BASES "templates:\n  - &a {offspring: 3, parents: 2}\n  - &b {parents: 9, step_size: 5}\n"
    const char *plain = ES "    offspring: 7\n    parents: 2\n";
    assert_same_as(BASES ES "    offspring: 7\n    <<: *a\n", NULL, plain);
    assert_same_as(BASES ES "    <<: *a\n    offspring: 7\n", NULL, plain);
    assert_same_as(BASES ES "    <<: [*a, *b]\n", NULL,
                   ES "    offspring: 3\n    parents: 2\n    step_size: 5\n");
    assert_refused(BASES ES "    <<: *a\n    <<: *b\n", NULL, "on line 8 and on line 9");
    assert_refused(ES "    <<: 3\n", NULL, "config:5: <<: expected a map");
    assert_refused("templates: &a\n  parents: x\n" ES "    <<: *a\n", NULL, "config:2: parents:");
}

static void faults_are_named_with_their_line(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"", "config:1: the config is empty"},
        {"# nothing\n---\n", "the config is empty"},
        {"- a\n", "config:1: expected a map"},
        {ES "    parents: 1\n\n    parents: 1\n",
         "config:7: parents: given twice, on line 5 and on line 7"},
        {ES "  'e': {}\n", "config:5: e: given twice, on line 2 and on line 5"},
        {"experiments:\n\te: {}\n", "config:2: a tab"},
        {ES "\tparents: 3\n", "config:5: a tab"},
        {ES "    hidden: [1]\n  \tparents: 3\n", "config:6: a tab"},
        {ES "---\n" ES, "config:5: a second document"},
        {"title: \"a\\0b\"\n" ES, "config:1: title: text may not hold a NUL"},
        {"title:\u00A0a\n" ES, "config:1: a no-break space"},
        {ES "\u00A0\u00A0parents: 1\n", "config:5: a no-break space"},
        {"```yaml\n" ES, "config:1: unexpected '`'"},
        {"title: a: b\n" ES, "config:1: unexpected ':'"},
        {ES "    hidden: [1,\n    parents: 3\n", "that began on line 5"},
        {ES "    hidden: *none\n", "config:5: hidden: no anchor '&none'"},
        {ES "    hidden: !include h.yaml\n", "config:5: hidden: the tag '!include'"},
        {ES "    [a]: 1\n", "config:5: e: a key must be text"},
        {"templates: &a [*a]\n" ES, "config:1: templates: the alias '*a' contains itself"},
        {"templates: &a {<<: *a}\n" ES, "contains itself"},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++)
        assert_refused(cases[i][0], NULL, cases[i][1]);
}

static void assert_built_text_refused(su_text *text, const char *message) {
    assert_refused(text->bytes, NULL, message);
    su_text_free(text);
}

static void limits_stop_explosions(void **state) {
    (void)state;
    su_text text = {0};
    su_text_printf(&text, "a0: &a0 [x, x, x, x]\n");
    for (int i = 0; i < 25; i++)
        su_text_printf(&text, "a%d: &a%d [*a%d, *a%d, *a%d, *a%d]\n", i + 1, i + 1, i, i, i, i);
    assert_built_text_refused(&text, "past the limit of 1000000 values");

    su_text_printf(&text, "a0: &a0 [x]\n");
    for (int i = 0; i < 40; i++)
        su_text_printf(&text, "a%d: &a%d [*a%d]\n", i + 1, i + 1, i);
    assert_built_text_refused(&text, "deeper than the limit of 32");

    for (int i = 0; i < 500000; i++)
        su_text_append(&text, "[", 1);
    assert_built_text_refused(&text, "deeper than the limit of 32");

    su_text_printf(&text, "title: %0*d\n", SU_MAX_YAML_SCALAR + 1, 0);
    assert_built_text_refused(&text, "config:1: title: longer than the limit");

    su_text_printf(&text, "#%*s", SU_MAX_CONFIG_BYTES, "");
    assert_built_text_refused(&text, "larger than the limit");
}

// YAML 1.1, and so PyYAML, would read each of these as something else if it stood bare.
static void written_text_cannot_be_taken_for_another_type(void **state) {
    (void)state;
    json_t *tree = json_pack("{s[sssssssss] s[fffib]}", "no", "Off", "null", "~", "1e3", "1:30",
                             "2019-12-03", "<<", "", "plain", "numbers", 1e-4, 1e-5, 1e22, 7, 1);
    su_text yaml = {0};
    su_yaml_write(&yaml, tree);
    assert_string_equal(yaml.bytes, "\"no\": [\"Off\", \"null\", \"~\", \"1e3\", \"1:30\", "
                                    "\"2019-12-03\", \"<<\", \"\", plain]\n"
                                    "numbers: [0.0001, 1.0e-05, 1.0e+22, 7, true]\n");
    su_text_free(&yaml);
    json_decref(tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(editors_change_nothing),
        cmocka_unit_test(utf16_is_read_in_both_byte_orders),
        cmocka_unit_test(local_keys_win_over_merged_ones),
        cmocka_unit_test(faults_are_named_with_their_line),
        cmocka_unit_test(limits_stop_explosions),
        cmocka_unit_test(written_text_cannot_be_taken_for_another_type),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
