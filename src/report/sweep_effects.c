// The effect of one swept setting. The design pairs the cells that agree in all the others.
#include <math.h>

#include "report/families.h"
#include "report/sweeps.h"

// With more values than this, each is tested against the first. Fewer pairs than this cannot reach
// p < 0.05.
enum { MAX_ALL_PAIRS_VALUES = 5, LEAST_PAIRS = 6 };

typedef struct {
    const char *a, *b; // values of the setting
    size_t pairs;
    double difference; // the median one
    su_test test;
} paired_test;

// `rows` groups the cells by the other settings. `scratch` is [2 · rows].
static bool test_values(paired_test *t, su_arena *arena, const su_groups *rows, const char *key,
                        double *scratch) {
    double *a = scratch, *b = scratch + rows->count;
    for (const su_group *row = rows->items; row < rows->items + rows->count; row++) {
        a[t->pairs] = su_cell_score(su_cell_at(row, key, t->a));
        b[t->pairs] = su_cell_score(su_cell_at(row, key, t->b));
        t->pairs += isfinite(a[t->pairs] - b[t->pairs]) != 0;
    }
    if (t->pairs < LEAST_PAIRS)
        return false;
    arena->failed |= !su_signed_rank(&t->test, a, b, t->pairs);
    for (size_t i = 0; i < t->pairs; i++)
        a[i] -= b[i];
    t->difference = su_quantile(a, t->pairs, 0.5);
    return true;
}

// The largest of the differences that are significant.
static void state_finding(su_text *findings, su_arena *arena, const su_others *rest,
                          const paired_test *tests, size_t count) {
    const paired_test *largest = NULL;
    for (const paired_test *t = tests; t < tests + count; t++)
        if (su_winner(&t->test) && (!largest || fabs(t->difference) > fabs(largest->difference)))
            largest = t;
    su_text_printf(findings, "- In %s, ", rest->of->title);
    if (!largest) {
        su_text_printf(findings, "the data shows no effect of %s.\n",
                       su_markdown_name(arena, rest->key));
        return;
    }
    const bool a_won = largest->test.favours_a;
    su_text_printf(
        findings, "**%s matters**: %s beat %s, by a median of %s over %zu pairs of cells.\n",
        su_markdown_name(arena, rest->key),
        su_markdown_name(arena, a_won ? largest->a : largest->b),
        su_markdown_name(arena, a_won ? largest->b : largest->a),
        su_score_word(a_won ? largest->difference : -largest->difference).text, largest->pairs);
}

static void print_paired_tests(su_report *report, const su_others *rest, const paired_test *tests,
                               size_t count) {
    su_arena *arena = &report->arena;
    size_t decided = 0;
    for (size_t i = 0; i < count; i++)
        decided += su_winner(&tests[i].test) != 0;
    su_print(report,
             "**The effect of %s**: %zu of %s significant. The signed-rank test pairs the cells "
             "that agree in %s, and takes each cell's held-out IQM. Holm's correction runs over "
             "this table.\n\n",
             su_markdown_name(arena, rest->key), decided, su_counted(count, "comparison").text,
             su_markdown_name(arena, su_other_values(arena, NULL, rest)));
    su_fold_begin(&report->page, count > SU_MAX_OPEN_TESTS, "Every comparison");
    su_table_head(&report->page, "A|B|>Pairs|>Median of A minus B|>p|>p, Holm|Reading");
    for (const paired_test *t = tests; t < tests + count; t++) {
        static const char *const readings[] = {"**B is better**", "cannot tell", "**A is better**"};
        su_print(report, "| %s | %s | %zu | %s | %s | %s | %s |\n", su_markdown_name(arena, t->a),
                 su_markdown_name(arena, t->b), t->pairs, su_score_word(t->difference).text,
                 su_p_word(t->test.p).text, su_p_word(t->test.p_holm).text,
                 readings[1 + su_winner(&t->test)]);
    }
    su_print(report, "\n");
    su_fold_end(&report->page, count > SU_MAX_OPEN_TESTS);
}

void su_write_effect(su_report *report, su_text *findings, const su_sweep *s, const char *key) {
    su_arena *arena = &report->arena;
    const su_others rest = {s, key};
    const su_groups rows = su_group_by(arena, s->cells, su_other_values, &rest);
    const su_groups values = su_group_by(arena, s->cells, su_swept_value, key);
    for (size_t i = 0; i < rows.count; i++)
        if (!su_tested_alike(&rows.items[i]))
            return;
    const size_t firsts = values.count > MAX_ALL_PAIRS_VALUES ? 1 : values.count;
    paired_test *tests = SU_SCRATCH(arena, paired_test, (firsts * values.count));
    double *scratch = SU_SCRATCH(arena, double, 2 * rows.count);
    if (!tests || !scratch || rows.count < LEAST_PAIRS)
        return;
    size_t count = 0;
    for (size_t i = 0; i < firsts; i++)
        for (size_t j = i + 1; j < values.count; j++) {
            tests[count] = (paired_test){.a = values.items[j].key, .b = values.items[i].key};
            count += test_values(&tests[count], arena, &rows, key, scratch);
        }
    if (count == 0)
        return;
    arena->failed |= !su_holm(&tests->test, count, sizeof *tests);
    state_finding(findings, arena, &rest, tests, count);
    print_paired_tests(report, &rest, tests, count);
}
