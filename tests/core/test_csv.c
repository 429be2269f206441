#include "core/csv.h"
#include "support/check.h"

static void check_field(const char *text, const char *expected) {
    su_text csv = {0};
    su_csv_field(&csv, text);
    assert_string_equal(csv.bytes, expected);
    su_text_free(&csv);
}

static void plain_text_is_left_alone(void **state) {
    (void)state;
    const char *const plain[] = {"", "no", "a|b", "../x", "<b>", "größe", "a=1", "-1.5", " a "};
    for (size_t i = 0; i < SU_COUNT_OF(plain); i++)
        check_field(plain[i], plain[i]);
}

static void separators_are_quoted(void **state) {
    (void)state;
    check_field("a,b", "\"a,b\"");
    check_field("a;=1", "\"a;=1\"");
    check_field("a\nb", "\"a\nb\"");
    check_field("\"a\" b\"", "\"\"\"a\"\" b\"\"\"");
}

static void formulas_stay_text(void **state) {
    (void)state;
    check_field("=1+1", "'=1+1");
    check_field("-1+1", "'-1+1");
    check_field(" @SUM(A1)", "' @SUM(A1)");
    check_field("\t+f(1,2)", "\"'\t+f(1,2)\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_text_is_left_alone),
        cmocka_unit_test(separators_are_quoted),
        cmocka_unit_test(formulas_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
