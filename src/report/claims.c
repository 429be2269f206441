#include "report/claims.h"

#include <string.h>

#include "report/verdict.h"

// What the family of one metric found for a claim.
typedef struct {
    su_side better, worse;
    const su_family *family; // NULL if it could not be tested
    su_test test;
} finding;

static finding look_up(su_report *report, const su_results *study, const su_claim *claim,
                       const char *metric) {
    su_arena *arena = &report->arena;
    const su_group better = su_select(arena, &report->all, study, claim->better);
    const su_group worse = su_select(arena, &report->all, study, claim->worse);
    finding f = {su_side_of(arena, &better, metric), .worse = su_side_of(arena, &worse, metric)};
    if (f.better.count && f.worse.count &&
        strcmp(f.better.cells[0]->key, f.worse.cells[0]->key) == 0)
        f.family = su_family_of(report, f.better.cells[0]);
    if (!su_find_test(&f.test, f.family, f.better, f.worse))
        f.family = NULL;
    return f;
}

static const char *reading(const finding *f) {
    static const char *const readings[] = {"the opposite holds", "not confirmed", "holds"};
    return f->family ? readings[1 + su_winner(&f->test)] : "cannot be tested";
}

static su_word typical_word(su_side side) {
    return su_word_in(side.cells[0], su_typical_of(side));
}

static void print_outlook(su_report *report, const finding *f) {
    const su_word runs = su_runs_to_settle(f->family, &f->test, f->better, f->worse);
    if (!su_could_decide(f->family, &f->test, f->better, f->worse))
        su_print(report, "; so few runs can never reach significance, which takes %s", runs.text);
    else if (f->test.improvement > 0.5)
        su_print(report, "; showing it would take %s", runs.text);
    else
        su_print(report, "; the runs %s",
                 f->test.improvement < 0.5 ? "lean the other way" : "rank alike");
}

static void print_verdict(su_report *report, const su_results *study, const su_claim *claim) {
    const finding f = look_up(report, study, claim, claim->metric);
    const finding held_out = look_up(report, study, claim, SU_TEST);
    su_print(report, "- %s: **%s**", su_markdown_text(&report->arena, claim->claim), reading(&f));
    if (f.family)
        su_print(report, " (%s against %s%s)", typical_word(f.better).text,
                 typical_word(f.worse).text,
                 strcmp(claim->metric, SU_TRAIN) == 0 ? " in training" : "");
    else
        su_print(report, f.better.count && f.worse.count ? ", as its sides were not measured alike"
                                                         : ", as a side has no such scores");
    if (f.family && !su_winner(&f.test))
        print_outlook(report, &f);
    if (held_out.family && strcmp(reading(&f), reading(&held_out)) != 0)
        su_print(report, ". On held-out starts: %s (%s against %s)", reading(&held_out),
                 typical_word(held_out.better).text, typical_word(held_out.worse).text);
    su_print(report, ".\n");
}

void su_write_claim_verdicts(su_report *report, const su_results *study, const su_claim *claims,
                             size_t count, const char *heading) {
    if (count == 0)
        return;
    su_print(report, "%s\n\n", heading);
    for (size_t i = 0; i < count; i++)
        print_verdict(report, study, &claims[i]);
    su_print(report, "\n");
}

static void print_test(su_report *report, const finding *f, const char *metric) {
    su_print(report, "| %s ", su_markdown_name(&report->arena, metric));
    if (f->family)
        su_print(report, "| %s, %s | %.2f | %s | %s ", typical_word(f->better).text,
                 typical_word(f->worse).text, f->test.improvement, su_p_word(f->test.p).text,
                 su_p_word(f->test.p_holm).text);
    else
        su_print(report, "| | | | ");
    su_print(report, "| **%s** |\n", reading(f));
}

void su_write_claim_tests(su_report *report, const su_results *study, const su_claim *claims,
                          size_t count) {
    su_arena *arena = &report->arena;
    if (count == 0)
        return;
    su_fold_begin(&report->page, true, "The tests of the claims");
    su_table_head(&report->page,
                  "Claim|Reported|Metric|>Our IQMs|>P(first beats second)|>p|>p, Holm|Here");
    for (const su_claim *claim = claims; claim < claims + count; claim++) {
        su_print(report, "| %s (%s over %s) | %s ", su_markdown_text(arena, claim->claim),
                 su_markdown_name(arena, claim->better), su_markdown_name(arena, claim->worse),
                 su_markdown_text(arena, claim->reported ? claim->reported : ""));
        finding f = look_up(report, study, claim, claim->metric);
        print_test(report, &f, claim->metric);
        if (strcmp(claim->metric, SU_TEST) == 0)
            continue;
        su_print(report, "| | ");
        f = look_up(report, study, claim, SU_TEST);
        print_test(report, &f, SU_TEST);
    }
    su_print(report, "\n");
    su_fold_end(&report->page, true);
}
