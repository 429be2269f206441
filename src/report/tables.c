#include "report/tables.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/csv.h"
#include "report/families.h"
#include "report/output.h"

static void add_text(su_text *csv, const char *text) {
    su_csv_field(csv, text);
    su_text_append(csv, ",", 1);
}

static void add_number(su_text *csv, double value) {
    su_text_printf(csv, "%s,", isfinite(value) ? su_real_text(value).text : "");
}

static void add_summary(su_text *csv, const su_scores *scores) {
    const su_entry *entry = scores->entry;
    const su_description *about = &scores->about;
    add_text(csv, entry->label);
    add_text(csv, entry->data->task);
    add_text(csv, scores->metric);
    su_text_printf(csv, "%zu,", scores->count);
    const double numbers[] = {about->iqm,   scores->interval.low, scores->interval.high,
                              about->mean,  about->median,        about->sd,
                              about->worst, about->best};
    for (size_t i = 0; i < SU_COUNT_OF(numbers); i++)
        add_number(csv, numbers[i]);
    add_text(csv, scores->count < 2 ? "" : scores->interval.is_range ? "range" : "95%");
    add_text(csv, entry->method);
    add_text(csv, scores->with);
    su_text_printf(csv, "%zu,%zu,%zu,%zu\n", entry->diverged, entry->untrained, entry->failed,
                   entry->collapsed);
}

static void write_summary(su_report *report) {
    su_text csv = {0};
    su_text_printf(&csv, "experiment,task,metric,runs,iqm,low,high,mean,median,sd,worst,best,"
                         "interval,method,task_settings,diverged,untrained,failed,collapsed\n");
    for (size_t i = 0; i < report->all.count; i++) {
        const su_entry *entry = report->all.members[i];
        for (const su_scores *s = entry->scores; s < entry->scores + entry->score_count; s++)
            if (s->count || s == entry->test)
                add_summary(&csv, s);
    }
    su_write_table(report, "summary.csv", &csv);
    su_text_free(&csv);
}

static void add_side(su_text *csv, su_arena *arena, const su_comparison *c, su_side side) {
    add_text(csv, c->setting ? su_format(arena, "%s[%s=%s]", c->sweep, c->setting, side.label)
                  : side.count == 1 ? side.cells[0]->entry->label
                                    : side.label);
}

static size_t runs_of(su_side side) {
    size_t runs = 0;
    for (size_t i = 0; i < side.count; i++)
        runs += side.cells[i]->ranked_count;
    return runs;
}

static void add_comparison(su_text *csv, su_arena *arena, const su_comparison *c,
                           const su_scores *scores) {
    static const char *const kinds[SU_COMPARISON_KINDS] = {"planned", "best", "setting", "pair",
                                                           "guest"};
    add_text(csv, scores->metric);
    add_side(csv, arena, c, c->a);
    add_side(csv, arena, c, c->b);
    add_number(csv, c->test.p);
    add_number(csv, c->test.p_holm);
    add_number(csv, c->test.improvement);
    add_text(csv, scores->task);
    add_text(csv, scores->with);
    su_text_printf(csv, "%zu,%zu,%s,%s,%s\n", runs_of(c->a), runs_of(c->b),
                   c->test.exact ? "exact" : "normal", kinds[c->kind],
                   su_real_text(c->test.weight).text);
}

// Where two metrics measure the same for both sides, the one test has a row under each name.
static void write_comparisons(su_report *report) {
    su_text csv = {0};
    su_text_printf(&csv, "metric,a,b,p,p_holm,prob_improvement,task,task_settings,runs_a,runs_b,"
                         "method,kind,weight\n");
    for (const su_family *family = report->families; family; family = family->next)
        for (size_t i = 0; i < family->comparison_count; i++) {
            const su_comparison *c = &family->comparisons[i];
            const su_scores *first = c->a.cells[0];
            const su_entry *a = first->entry, *b = c->b.cells[0]->entry;
            const size_t before = csv.length;
            for (const su_scores *s = a->scores; s < a->scores + a->score_count; s++)
                if (strcmp(s->key, first->key) == 0 &&
                    strcmp(su_scores_of(b, s->metric)->key, first->key) == 0)
                    add_comparison(&csv, &report->arena, c, s);
            if (csv.length == before)
                add_comparison(&csv, &report->arena, c, first);
        }
    su_write_table(report, "comparisons.csv", &csv);
    su_text_free(&csv);
}

// The file is a document of its own, and can also be \input into one. It needs no package. Under
// pdfLaTeX, a character that it cannot set becomes a question mark.
static const char TEX_HEAD[] =
    "% Written by swingup. Compile it, or \\input it.\n"
    "\\expandafter\\ifx\\csname @notprerr\\endcsname\\documentclass\\def\\swingupend{}\\else\n"
    "\\documentclass{article}\\def\\swingupend{\\end{document}}\\begin{document}\\fi\n"
    "\\def\\swingupchar#1{\\ifdefined\\Umathchar#1\\else\\ifcsname u8:\\detokenize{#1}\\endcsname\n"
    "  {\\fontencoding{T1}\\selectfont#1}\\else?\\fi\\fi}\n";

// Rows that fit on a page.
enum { TEX_ROWS = 40 };

// In typewriter type, which has every ASCII character in its own place.
static void add_tex_name(su_text *tex, const char *name) {
    su_text_printf(tex, "\\texttt{");
    for (const unsigned char *c = (const unsigned char *)name; *c; c++) {
        if (*c >= 0x80)
            su_text_printf(tex, "%s%c%s", *c >= 0xC0 ? "\\swingupchar{" : "", *c,
                           (c[1] & 0xC0) == 0x80 ? "" : "}");
        else if (strchr("\\{}$&#^_%~\"`'<>", *c) || (strchr("-,", *c) && c[1] == *c))
            su_text_printf(tex, "\\symbol{%d}{}", *c);
        else
            su_text_printf(tex, "%c", iscntrl(*c) ? ' ' : *c);
    }
    su_text_printf(tex, "}");
}

static void add_tex_number(su_text *tex, const char *before, const su_scores *scores,
                           double value) {
    su_word word = su_word_in(scores, value);
    char *exponent = strchr(word.text, 'e');
    if (exponent)
        *exponent++ = '\0';
    su_text_printf(tex, "%s%s", before, word.text);
    if (exponent)
        su_text_printf(tex, "\\cdot 10^{%ld}", strtol(exponent, NULL, 10));
}

static void add_tex_row(su_text *tex, const su_scores *scores) {
    const bool is_range = scores->interval.is_range;
    add_tex_name(tex, scores->entry->label);
    su_text_printf(tex, " & %zu", scores->count);
    if (scores->count < scores->entry->data->run_count)
        su_text_printf(tex, " of %zu", scores->entry->data->run_count);
    add_tex_number(tex, " & $", scores, scores->about.iqm);
    su_text_printf(tex, "$ &");
    if (scores->count > 1) {
        add_tex_number(tex, is_range ? " $" : " $[", scores, scores->interval.low);
        add_tex_number(tex, is_range ? "$ to $" : ", ", scores, scores->interval.high);
        su_text_printf(tex, is_range ? "$" : "]$");
    }
    add_tex_number(tex, " & $", scores, scores->about.mean);
    add_tex_number(tex, "$ & $", scores, scores->about.median);
    su_text_printf(tex, "$ \\\\\n");
}

// One table for each task and metric.
static void add_tex_tables(su_text *tex, const su_group *task, const char *metric) {
    static const char *const spreads[] = {"", "95\\% interval", "Range", "[95\\%], or range"};
    static const char end[] = "\\hline\n\\end{tabular}\n\n\\bigskip\n";
    size_t kinds = 0, rows = 0;
    for (size_t i = 0; i < task->count; i++) {
        const su_scores *scores = su_scores_of(task->members[i], metric);
        kinds |= scores->count < 2 ? 0 : 1 + scores->interval.is_range;
    }
    for (size_t i = 0; i < task->count; i++) {
        const su_scores *scores = su_scores_of(task->members[i], metric);
        if (scores->count && rows++ % TEX_ROWS == 0) {
            su_text_printf(tex, "%s\n\\noindent\\begin{tabular}{lrrrrr}\n\\multicolumn{6}{l}{",
                           rows > 1 ? end : "");
            add_tex_name(tex, metric);
            su_text_printf(tex, ", trained on ");
            add_tex_name(tex, task->key);
            su_text_printf(tex,
                           "} \\\\\n\\hline\nExperiment & Runs & IQM & %s & Mean & Median \\\\\n"
                           "\\hline\n",
                           spreads[kinds]);
        }
        if (scores->count)
            add_tex_row(tex, scores);
    }
    if (rows)
        su_text_printf(tex, "%s", end);
}

static void write_tex(su_report *report) {
    su_text tex = {0};
    su_text_printf(&tex, "%s", TEX_HEAD);
    for (size_t i = 0; i < report->tasks.count; i++) {
        const su_group order = su_by_standing(&report->arena, &report->tasks.items[i]);
        for (size_t j = 0; j < order.members[0]->score_count; j++)
            add_tex_tables(&tex, &order, order.members[0]->scores[j].metric);
    }
    su_text_printf(&tex, "\\swingupend\n");
    su_write_table(report, "summary.tex", &tex);
    su_text_free(&tex);
}

void su_write_tables(su_report *report) {
    write_summary(report);
    write_tex(report);
    write_comparisons(report);
}
