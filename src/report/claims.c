// Conclusions that a config states beforehand, and whether the runs bear them out.
#include <string.h>

#include "core/numeric.h"
#include "report/families.h"
#include "report/published.h"
#include "report/sections.h"

// A claim is judged on its own metric, and again on the held-out score.
enum { AS_STATED, HELD_OUT, VIEWS };

typedef struct {
    bool tested;
    su_test test;
    double better_iqm, worse_iqm;
    size_t runs; // of the smaller side
} finding;

typedef struct {
    const json_t *json;
    su_group better, worse;
    su_metric metric;
    finding findings[VIEWS];
} claim;

typedef struct {
    claim *items;
    size_t count;
} claims;

static bool measure_the_same(const su_group *a, const su_group *b, su_metric metric) {
    for (size_t i = 0; i < a->count + b->count; i++) {
        const su_entry *entry = i < a->count ? a->members[i] : b->members[i - a->count];
        if (!su_comparable(a->members[0], entry, metric))
            return false;
    }
    return true;
}

static finding test_claim(su_arena *arena, const claim *c, su_metric metric) {
    finding f = {.test.p = 1};
    if (!c->better.count || c->better.count != c->worse.count ||
        !measure_the_same(&c->better, &c->worse, metric))
        return f;
    const su_scores a = su_pool_scores(arena, &c->better, metric);
    const su_scores b = su_pool_scores(arena, &c->worse, metric);
    f.tested = a.ranked_count && b.ranked_count;
    if (f.tested && !su_rank_sum(&f.test, a.ranked, a.ranked_count, b.ranked, b.ranked_count))
        arena->failed = true;
    f.better_iqm = a.about.iqm;
    f.worse_iqm = b.about.iqm;
    f.runs = SU_MIN(a.ranked_count, b.ranked_count);
    return f;
}

static claims test_claims(su_report *report, const su_results *study, const json_t *list) {
    su_arena *arena = &report->arena;
    claims all = {SU_SCRATCH(arena, claim, json_array_size(list)), json_array_size(list)};
    if (!all.items)
        return (claims){0};
    for (size_t i = 0; i < all.count; i++) {
        const json_t *json = json_array_get(list, i);
        const su_metric named = su_json_metric(json);
        all.items[i] = (claim){json, su_select(report, study, su_json_text(json, "better")),
                               su_select(report, study, su_json_text(json, "worse")),
                               .metric = named == SU_METRIC_COUNT ? SU_TEST_SCORE : named};
    }
    for (int view = 0; view < VIEWS; view++) {
        for (size_t i = 0; i < all.count; i++) {
            claim *c = &all.items[i];
            c->findings[view] = test_claim(arena, c, view == AS_STATED ? c->metric : SU_TEST_SCORE);
        }
        arena->failed |= !su_holm(&all.items->findings[view].test, all.count, sizeof(claim));
    }
    return all;
}

static const char *reading(const finding *f) {
    static const char *const readings[] = {"the opposite holds", "not confirmed", "holds"};
    return f->tested ? readings[1 + su_winner(&f->test)] : "cannot be tested";
}

static void print_verdict(su_report *report, const claim *c, size_t tests) {
    su_arena *arena = &report->arena;
    const finding *f = &c->findings[AS_STATED], *held_out = &c->findings[HELD_OUT];
    su_print(report, "- %s: **%s**", su_markdown_text(arena, su_json_text(c->json, "claim")),
             reading(f));
    if (f->tested)
        su_print(report, " (%s against %s%s)", su_score_word(f->better_iqm).text,
                 su_score_word(f->worse_iqm).text,
                 c->metric == SU_TRAIN_SCORE ? " in training" : "");
    if (f->tested && !su_winner(&f->test)) {
        if (f->test.improvement > 0.5)
            su_print(report, "; it would take %s to show a gap of this size",
                     su_runs_to_settle(&f->test, tests, f->runs).text);
        else
            su_print(report, "; the runs %s",
                     f->test.improvement < 0.5 ? "lean the other way" : "rank alike");
    }
    if (held_out->tested && strcmp(reading(f), reading(held_out)) != 0)
        su_print(report, ". On held-out starts: %s (%s against %s)", reading(held_out),
                 su_score_word(held_out->better_iqm).text, su_score_word(held_out->worse_iqm).text);
    su_print(report, ".\n");
}

static void print_verdicts(su_report *report, const su_results *study, const json_t *owner,
                           const char *heading) {
    const claims all = test_claims(report, study, json_object_get(owner, "claims"));
    if (all.count == 0)
        return;
    su_print(report, "%s\n\n", heading);
    for (size_t i = 0; i < all.count; i++)
        print_verdict(report, &all.items[i], all.count);
    su_print(report, "\n");
}

void su_write_claim_verdicts(su_report *report) {
    for (size_t i = 0; i < report->study_count; i++) {
        const su_results *study = report->studies[i];
        size_t index;
        const json_t *source;
        json_array_foreach (json_object_get(study->report, "published"), index, source) {
            su_write_agreement(report, study, source);
            print_verdicts(
                report, study, source,
                su_format(&report->arena, "The conclusions of %s, tested on these runs:",
                          su_markdown_text(&report->arena, su_json_text(source, "name"))));
        }
        print_verdicts(report, study, study->report, "The comparisons that the config planned:");
    }
}

static void print_finding(su_report *report, const claim *c, int view) {
    su_arena *arena = &report->arena;
    const finding *f = &c->findings[view];
    if (view == AS_STATED)
        su_print(report, "| %s (%s over %s) | %s ",
                 su_markdown_text(arena, su_json_text(c->json, "claim")),
                 su_markdown_name(arena, c->better.key), su_markdown_name(arena, c->worse.key),
                 su_markdown_text(arena, su_json_text(c->json, "reported")));
    else
        su_print(report, "| | ");
    su_print(report, "| `%s` ", su_metric_names[view == AS_STATED ? c->metric : SU_TEST_SCORE]);
    if (f->tested)
        su_print(report, "| %s, %s | %.2f | %s | %s ", su_score_word(f->better_iqm).text,
                 su_score_word(f->worse_iqm).text, f->test.improvement, su_p_word(f->test.p).text,
                 su_p_word(f->test.p_holm).text);
    else
        su_print(report, "| | | | ");
    su_print(report, "| **%s** |\n", reading(f));
}

// Each cell's best, worst, mean and median, from the source's figures or else from our runs.
static void list_summaries(double *values, const su_group *cells, su_metric metric,
                           const json_t *source) {
    for (size_t i = 0; i < cells->count; i++, values += SU_SUMMARIES) {
        const su_entry *cell = cells->members[i];
        const json_t *figure = su_find_figure(source, cell, metric);
        for (int j = 0; j < SU_SUMMARIES; j++)
            values[j] = source ? su_json_number(figure, su_summary_names[j])
                               : su_summary(&cell->scores[metric].about, j);
    }
}

static su_word test_summaries(su_arena *arena, const claim *c, const json_t *source) {
    const size_t count = SU_SUMMARIES * c->better.count;
    double *a = SU_SCRATCH(arena, double, count), *b = SU_SCRATCH(arena, double, count);
    if (!a || !b)
        return su_p_word(NAN);
    list_summaries(a, &c->better, c->metric, source);
    list_summaries(b, &c->worse, c->metric, source);
    for (size_t i = 0; i < count; i++)
        if (!isfinite(a[i] - b[i]))
            return su_p_word(NAN);
    su_test test = {0};
    arena->failed |= !su_signed_rank(&test, a, b, count);
    return su_p_word(test.p);
}

static void print_authors_test(su_report *report, const claim *c, const json_t *source) {
    su_arena *arena = &report->arena;
    if (!source || !c->findings[AS_STATED].tested ||
        strcmp(su_json_text(c->json, "test"), "signed-rank-on-summaries") != 0)
        return;
    su_print(
        report,
        "**The test of %s, not ours.** A signed-rank test that pairs the best, worst, mean and "
        "median of %s with those of %s, %zu pairs in all, gives p = %s on the published figures "
        "and p = %s on ours. Summaries of the same runs are not independent, so neither p can be "
        "taken at face value. The rank-sum test above takes each run once.\n\n",
        su_markdown_text(arena, su_json_text(source, "name")),
        su_markdown_name(arena, c->better.key), su_markdown_name(arena, c->worse.key),
        SU_SUMMARIES * c->better.count, test_summaries(arena, c, source).text,
        test_summaries(arena, c, NULL).text);
}

void su_write_claims(su_report *report, const su_results *study, const json_t *list,
                     const json_t *source) {
    const claims all = test_claims(report, study, list);
    if (all.count == 0)
        return;
    su_table_head(&report->page,
                  "Claim|Reported|Metric|>Our IQMs|>P(first beats second)|>p|>p, Holm|Here");
    bool pools = false;
    for (const claim *c = all.items; c < all.items + all.count; c++) {
        print_finding(report, c, AS_STATED);
        if (c->metric != SU_TEST_SCORE)
            print_finding(report, c, HELD_OUT);
        pools |= c->better.count > 1;
    }
    su_print(report,
             "\nRank-sum tests on our runs.%s The config fixes these claims, so Holm's correction "
             "runs over them alone, and is milder than over all pairs. *Not confirmed* does not "
             "mean false.\n\n",
             pools ? " Where a side is a sweep, the runs of its cells are pooled." : "");
    for (const claim *c = all.items; c < all.items + all.count; c++)
        print_authors_test(report, c, source);
}
