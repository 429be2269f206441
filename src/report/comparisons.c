// The tests on held-out scores, as tables. comparisons.csv has those on all other metrics too.
#include "report/claims.h"
#include "report/sections.h"
#include "report/verdict.h"

static const char *side_name(su_arena *arena, const su_field *field, const su_comparison *c,
                             su_side side) {
    if (c->setting)
        return su_markdown_name(arena,
                                su_format(arena, "%s[%s=%s]", c->sweep, c->setting, side.label));
    return side.count > 1 ? su_markdown_name(arena, side.label) : su_name_in(field, side.cells[0]);
}

static void print_comparison(su_report *report, const su_field *field, const su_comparison *c) {
    su_print(report, "| %s | %s | %s | %.2f | %s | %s | ",
             side_name(&report->arena, field, c, c->a), side_name(&report->arena, field, c, c->b),
             su_score_word(su_typical_of(c->a) - su_typical_of(c->b)).text, c->test.improvement,
             su_p_word(c->test.p).text, su_p_word(c->test.p_holm).text);
    const int winner = su_winner(&c->test);
    if (winner)
        su_print(report, "**%s is better** |\n", winner > 0 ? "A" : "B");
    else if (c->test.improvement == 0.5)
        su_print(report, "they rank alike |\n");
    else
        su_print(report, "needs %s |\n",
                 su_runs_to_settle(field->family, &c->test, c->a, c->b).text);
}

static void print_matrix(su_report *report, const su_field *field) {
    su_text titles = {0};
    su_text_printf(&titles, "Experiment");
    for (size_t i = 0; i < field->count; i++)
        su_text_printf(&titles, "|>%zu", i + 1);
    su_table_head(&report->page, su_keep_text(&report->arena, &titles));
    for (size_t i = 0; i < field->count; i++) {
        su_print(report, "| %zu. %s |", i + 1, su_name_in(field, field->members[i]));
        for (size_t j = 0; j < field->count; j++) {
            su_test test;
            if (su_find_pair(&test, field->family, field->members[i], field->members[j]))
                su_print(report, su_winner(&test) ? " **%.2f**" : " %.2f", test.improvement);
            su_print(report, " |");
        }
        su_print(report, "\n");
    }
    su_print(report, "\n");
}

// A matrix holds many pairs in little room, and the table then has only the rest. A large family
// leaves its undecided pairs to comparisons.csv.
static void print_family(su_report *report, const su_family *family, const char *title) {
    su_arena *arena = &report->arena;
    const su_field field = su_field_of(arena, family, NULL);
    const su_comparison *first = family->comparisons, *end = first + family->comparison_count;
    const bool has_matrix = family->count > 5 && family->count <= SU_MAX_ALL_PAIRS;
    size_t decided = 0, rows = 0;
    for (const su_comparison *c = first; c < end; c++)
        decided += su_winner(&c->test) != 0;
    su_fold_begin(&report->page, true,
                  su_format(arena, "On %s, %zu of %s significant", su_html_text(arena, title),
                            decided, su_counted(family->comparison_count, "comparison").text));
    if (has_matrix)
        print_matrix(report, &field);
    for (const su_comparison *c = first; c < end; c++) {
        const bool is_minor = family->count > SU_MAX_OPEN_ROWS && !su_winner(&c->test);
        if (c->kind > SU_EFFECT && (has_matrix || is_minor))
            continue;
        if (rows++ == 0)
            su_table_head(&report->page, "A|B|>IQM of A minus B|>P(A beats B)|>p|>p, Holm|Reading");
        print_comparison(report, &field, c);
    }
    if (rows)
        su_print(report, "\n");
    su_fold_end(&report->page, true);
}

void su_write_comparisons(su_report *report) {
    size_t count = 0;
    for (size_t i = 0; i < report->tasks.count; i++) {
        const su_family *family = su_test_family(report, &report->tasks.items[i]);
        if (!family || !family->comparison_count)
            continue;
        if (count++ == 0)
            su_print(report,
                     "## Comparisons\n\nP(A beats B) is how often a run of A outscores a run of B. "
                     "A matrix gives it for the row against the column, in bold where the "
                     "difference is significant. [comparisons.csv](comparisons.csv) has every "
                     "test, on every metric.\n\n");
        print_family(report, family, report->tasks.items[i].key);
    }
    for (size_t i = 0; i < report->study_count; i++)
        su_write_claim_tests(report, report->studies[i], report->asked[i].claims,
                             report->asked[i].claim_count);
}
