// The tests of each family, as tables and as comparisons.csv.
#include <string.h>

#include "core/csv.h"
#include "report/families.h"
#include "report/sections.h"

static void print_pair(su_report *report, const su_family *family, const su_comparison *c) {
    const su_scores *a = &c->a->scores[family->metric], *b = &c->b->scores[family->metric];
    su_print(report, "| %s | %s | %s | %.2f | %s | %s | ", su_name_in(family, c->a),
             su_name_in(family, c->b), su_score_word(a->about.iqm - b->about.iqm).text,
             c->test.improvement, su_p_word(c->test.p).text, su_p_word(c->test.p_holm).text);
    const int winner = su_winner(&c->test);
    if (winner)
        su_print(report, "**%s is better** |\n", winner > 0 ? "A" : "B");
    else
        su_print(report, "cannot tell; needs %s |\n", su_runs_to_settle_pair(family, c).text);
}

static void print_matrix_cell(su_report *report, const su_family *family, const su_entry *row,
                              const su_entry *column) {
    for (size_t i = 0; i < family->comparison_count; i++) {
        const su_comparison *c = &family->comparisons[i];
        if ((c->a == row && c->b == column) || (c->a == column && c->b == row)) {
            const char *bold = su_winner(&c->test) ? "**" : "";
            su_print(report, " %s%.2f%s", bold,
                     c->a == row ? c->test.improvement : 1 - c->test.improvement, bold);
        }
    }
    su_print(report, " |");
}

static void print_matrix(su_report *report, const su_family *family) {
    const su_group *entries = &family->entries;
    su_print(report, "How often a run of the row outscores a run of the column. Bold: the "
                     "difference is significant after Holm's correction.\n\n");
    su_text titles = {0};
    su_text_printf(&titles, "Experiment");
    for (size_t i = 0; i < entries->count; i++)
        su_text_printf(&titles, "|>%zu", i + 1);
    su_table_head(&report->page, su_keep_text(&report->arena, &titles));
    for (size_t i = 0; i < entries->count; i++) {
        su_print(report, "| %zu. %s |", i + 1, su_name_in(family, entries->members[i]));
        for (size_t j = 0; j < entries->count; j++)
            print_matrix_cell(report, family, entries->members[i], entries->members[j]);
        su_print(report, "\n");
    }
    su_print(report, "\n");
}

static void print_family(su_report *report, const su_family *family) {
    su_arena *arena = &report->arena;
    const bool is_training = family->metric == SU_TRAIN_SCORE;
    const bool is_long = family->comparison_count > SU_MAX_OPEN_TESTS;
    size_t decided = 0;
    for (size_t i = 0; i < family->comparison_count; i++)
        decided += su_winner(&family->comparisons[i].test) != 0;
    su_print(report, "**`%s` on %s** (%s): %zu of %s%s significant.\n\n",
             su_metric_names[family->metric], su_family_place(arena, family),
             is_training ? "compared only where it is measured alike"
                         : su_metric_title(arena, family->entries.members[0], family->metric),
             decided, su_counted(family->comparison_count, "comparison").text,
             family->baseline ? " with the baseline" : "");
    if (is_long && !family->baseline && !is_training)
        print_matrix(report, family);
    su_fold_begin(&report->page, is_long || is_training, "Every comparison");
    su_table_head(&report->page, "A|B|>IQM of A minus B|>P(A beats B)|>p|>p, Holm|Reading");
    for (size_t i = 0; i < family->comparison_count; i++)
        print_pair(report, family, &family->comparisons[i]);
    su_print(report, "\n");
    su_fold_end(&report->page, is_long || is_training);
}

void su_write_task_comparisons(su_report *report, const su_group *task) {
    size_t count = 0;
    for (size_t i = 0; i < report->family_count; i++) {
        const su_family *family = &report->families[i];
        if (family->metric > SU_TEST_SCORE || !family->comparison_count ||
            strcmp(family->task, task->key) != 0)
            continue;
        if (count++ == 0)
            su_print(report, "### Comparisons\n\n");
        print_family(report, family);
    }
}

void su_write_cross_comparisons(su_report *report) {
    size_t count = 0;
    for (size_t i = 0; i < report->family_count; i++) {
        const su_family *family = &report->families[i];
        if (!su_is_shown_across(family))
            continue;
        if (count++ == 0)
            su_print(report, "## Across the Acrobot's two tasks\n\nEvery controller on each "
                             "metric, whichever task trained it.\n\n");
        su_write_family_verdict(report, family);
        print_family(report, family);
    }
}

static void write_csv_row(su_text *csv, const su_family *family, const su_comparison *c) {
    su_text_printf(csv, "%s,", su_metric_names[family->metric]);
    su_csv_field(csv, c->a->label);
    su_text_append(csv, ",", 1);
    su_csv_field(csv, c->b->label);
    su_text_printf(csv, ",%s,%s,%s,", su_real_text(c->test.p).text,
                   su_real_text(c->test.p_holm).text, su_real_text(c->test.improvement).text);
    su_csv_field(csv, family->task);
    su_text_append(csv, ",", 1);
    su_csv_field(csv, family->with);
    su_text_printf(csv, ",%zu,%zu,%s\n", c->a->scores[family->metric].ranked_count,
                   c->b->scores[family->metric].ranked_count, c->test.exact ? "exact" : "normal");
}

void su_write_comparisons_csv(su_text *csv, const su_report *report) {
    su_text_printf(csv, "metric,a,b,p,p_holm,prob_improvement,task,task_settings,runs_a,runs_b,"
                        "method\n");
    for (size_t i = 0; i < report->family_count; i++)
        for (size_t j = 0; j < report->families[i].comparison_count; j++)
            write_csv_row(csv, &report->families[i], &report->families[i].comparisons[j]);
}
