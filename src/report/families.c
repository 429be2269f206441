#include "report/families.h"

#include <stdio.h>
#include <string.h>

#include "core/numeric.h"

static const su_metric tested_metrics[] = {SU_TEST_SCORE, SU_TRAIN_SCORE, SU_RETURN_100,
                                           SU_HEIGHT_100, SU_HEIGHT_REST};

static bool is_of_own_task(su_metric metric) {
    return metric == SU_TEST_SCORE || metric == SU_TRAIN_SCORE;
}

static const char *family_key(su_arena *arena, const su_entry *entry, const void *context) {
    const su_metric metric = *(const su_metric *)context;
    if (!entry->scores[metric].ranked_count)
        return NULL;
    if (is_of_own_task(metric))
        return su_format(arena, "%s\n%s", entry->data->task, entry->tested_with);
    return su_is_acrobot(entry) ? entry->physics : NULL;
}

// A best fitness and a mean of exploring episodes are different measures, and so are training
// scores from different starts.
bool su_comparable(const su_entry *a, const su_entry *b, su_metric metric) {
    if (!is_of_own_task(metric))
        return su_is_acrobot(a) && su_is_acrobot(b) && strcmp(a->physics, b->physics) == 0;
    if (strcmp(a->data->task, b->data->task) != 0)
        return false;
    if (metric == SU_TEST_SCORE)
        return strcmp(a->tested_with, b->tested_with) == 0;
    return a->data->evolved == b->data->evolved && strcmp(a->changed, b->changed) == 0;
}

// The one that the config names, or else its first. One picked by its scores would bias the tests.
static const su_entry *choose_baseline(const su_group *entries) {
    const su_entry *named = su_named_in_config(entries, "baseline");
    return named ? named : entries->members[0];
}

static void add_comparison(su_arena *arena, su_family *family, const su_entry *a,
                           const su_entry *b) {
    if (a == b || !su_comparable(a, b, family->metric))
        return;
    su_comparison *comparison = &family->comparisons[family->comparison_count++];
    *comparison = (su_comparison){.a = a, .b = b};
    const su_scores *x = &a->scores[family->metric], *y = &b->scores[family->metric];
    if (!su_rank_sum(&comparison->test, x->ranked, x->ranked_count, y->ranked, y->ranked_count))
        arena->failed = true;
}

static void test_family(su_arena *arena, su_family *family) {
    su_entry *const *members = family->entries.members;
    const size_t count = family->entries.count;
    const size_t most = family->baseline ? count : count * (count - 1) / 2;
    family->comparisons = SU_SCRATCH(arena, su_comparison, most);
    if (!family->comparisons)
        return;
    for (size_t i = 0; i < count; i++) {
        if (family->baseline)
            add_comparison(arena, family, members[i], family->baseline);
        for (size_t j = i + 1; !family->baseline && j < count; j++)
            add_comparison(arena, family, members[i], members[j]);
    }
    arena->failed |=
        !su_holm(&family->comparisons->test, family->comparison_count, sizeof(su_comparison));
}

static bool task_has_variants(const su_report *report, const char *task) {
    for (size_t i = 0; i < report->tasks.count; i++)
        if (strcmp(report->tasks.items[i].key, task) == 0)
            return !su_tested_alike(&report->tasks.items[i]);
    return false;
}

static su_family make_family(su_report *report, const su_group *entries, su_metric metric) {
    const su_entry *first = entries->members[0];
    su_family family = {
        .metric = metric,
        .task = su_task_of_metric(metric),
        .with = first->physics,
        .entries = su_by_standing(&report->arena, entries, metric),
        .baseline = entries->count > SU_MAX_ALL_PAIRS ? choose_baseline(entries) : NULL,
    };
    if (is_of_own_task(metric)) {
        family.task = first->data->task;
        family.with = task_has_variants(report, family.task) ? first->tested_with : "";
    }
    for (size_t i = 1; i < entries->count; i++)
        family.crosses_tasks |= strcmp(entries->members[i]->data->task, first->data->task) != 0;
    test_family(&report->arena, &family);
    return family;
}

void su_compare_entries(su_report *report) {
    su_groups groups[SU_COUNT_OF(tested_metrics)];
    size_t count = 0;
    for (size_t i = 0; i < SU_COUNT_OF(groups); i++) {
        groups[i] = su_group_by(&report->arena, &report->all, family_key, &tested_metrics[i]);
        count += groups[i].count;
    }
    report->families = SU_SCRATCH(&report->arena, su_family, count);
    for (size_t i = 0; report->families && i < SU_COUNT_OF(groups); i++)
        for (size_t j = 0; j < groups[i].count; j++)
            report->families[report->family_count++] =
                make_family(report, &groups[i].items[j], tested_metrics[i]);
}

su_word su_runs_to_settle(const su_test *test, size_t tests, size_t runs) {
    const double needed =
        fmax(su_runs_needed(test, SU_SIGNIFICANCE / (double)tests), (double)runs + 1);
    if (needed > 1e4)
        return (su_word){"over 10,000 runs each"};
    // It is a rough estimate, so it gets two digits.
    const double unit = needed > 1000 ? 100 : needed > 100 ? 10 : 1;
    su_word word;
    snprintf(word.text, sizeof word.text, "%s %s runs each", runs < 4 ? "at least" : "about",
             su_grouped(ceil(needed / unit) * unit).text);
    return word;
}

su_word su_runs_to_settle_pair(const su_family *family, const su_comparison *c) {
    return su_runs_to_settle(&c->test, family->comparison_count,
                             SU_MIN(c->a->scores[family->metric].ranked_count,
                                    c->b->scores[family->metric].ranked_count));
}

bool su_is_shown_across(const su_family *family) {
    return family->crosses_tasks && family->metric != SU_HEIGHT_REST;
}

const char *su_family_place(su_arena *arena, const su_family *family) {
    const char *task = su_markdown_text(arena, family->task);
    return *family->with
               ? su_format(arena, "%s with %s", task, su_markdown_name(arena, family->with))
               : task;
}
