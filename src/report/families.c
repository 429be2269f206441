#include "report/families.h"

#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "report/sweeps.h"

// With more values than this, each value of a swept setting is tested against the first.
enum { MAX_ALL_PAIRS_VALUES = 5 };

// A family whose comparisons are being chosen. One that is picked by its scores pays for that.
typedef struct {
    su_report *report;
    su_family *family;
    size_t capacity, planned; // the latter includes the champions
} draft;

su_side su_side_of(su_arena *arena, const su_group *entries, const char *metric) {
    const su_scores **cells = SU_SCRATCH(arena, const su_scores *, entries->count);
    for (size_t i = 0; i < entries->count; i++) {
        if (cells)
            cells[i] = su_scores_of(entries->members[i], metric);
        if (!cells || !cells[i]->ranked_count || strcmp(cells[i]->key, cells[0]->key) != 0)
            return (su_side){.label = entries->key};
    }
    return (su_side){entries->key, cells, entries->count};
}

double su_typical_of(su_side side) {
    double mean = side.count ? 0 : NAN;
    for (size_t i = 0; i < side.count; i++)
        mean += side.cells[i]->about.iqm / (double)side.count;
    return mean;
}

static su_group name_contestants(su_arena *arena, const su_group *entries, const su_results *study,
                                 const su_contest *contest) {
    su_group all = {entries->key, SU_SCRATCH(arena, su_entry *, entries->count), 0};
    for (size_t i = 0; all.members && i < contest->count; i++) {
        const su_group named = su_select(arena, entries, study, contest->between[i]);
        for (size_t j = 0; j < named.count; j++) {
            size_t place = 0;
            while (place < all.count && all.members[place] != named.members[j])
                place++;
            all.members[place] = named.members[j];
            all.count += place == all.count;
        }
    }
    return all;
}

su_group su_contestants(su_arena *arena, const su_group *entries, const su_results *study,
                        const su_contest *contest) {
    const su_group all = name_contestants(arena, entries, study, contest);
    return all.count > SU_MAX_ALL_PAIRS ? su_shown(arena, &all, 0) : all;
}

const su_family *su_test_family(const su_report *report, const su_group *task) {
    return task->count ? su_family_of(report, task->members[0]->test) : NULL;
}

const su_family *su_family_of(const su_report *report, const su_scores *scores) {
    const su_family *family = report->families;
    while (family && strcmp(family->members[0]->key, scores->key) != 0)
        family = family->next;
    return family;
}

const su_scores *su_member_for(const su_family *family, const su_entry *entry) {
    for (size_t i = 0; family && i < family->count; i++)
        if (family->members[i]->entry == entry)
            return family->members[i];
    return NULL;
}

static bool same_side(su_side x, su_side y) {
    for (size_t i = 0; x.count == y.count && i < x.count; i++)
        if (x.cells[i]->entry != y.cells[i]->entry)
            return false;
    return x.count == y.count;
}

// 1 if it tests `a` against `b`, -1 if the other way round, and otherwise 0.
static int orientation(const su_comparison *c, su_side a, su_side b) {
    return same_side(c->a, a) && same_side(c->b, b) ? 1
                                                    : -(same_side(c->a, b) && same_side(c->b, a));
}

bool su_find_test(su_test *test, const su_family *family, su_side a, su_side b) {
    for (size_t i = 0; family && i < family->comparison_count; i++) {
        const int way = orientation(&family->comparisons[i], a, b);
        if (!way)
            continue;
        *test = family->comparisons[i].test;
        if (way < 0) {
            test->improvement = 1 - test->improvement;
            test->favours_a = test->improvement > 0.5;
        }
        return true;
    }
    return false;
}

bool su_find_pair(su_test *test, const su_family *family, const su_scores *a, const su_scores *b) {
    return su_find_test(test, family, (su_side){"", &a, 1}, (su_side){"", &b, 1});
}

double su_level_of(const su_family *family, const su_test *test) {
    return SU_SIGNIFICANCE * test->weight / family->weight / fmax(1, test->picks);
}

// Only those that were planned can come up twice.
static void add(draft *d, su_comparison c) {
    su_family *family = d->family;
    if (!c.a.count || c.a.count != c.b.count || same_side(c.a, c.b))
        return;
    for (su_comparison *old = family->comparisons; old < family->comparisons + d->planned; old++)
        if (orientation(old, c.a, c.b)) {
            if (c.kind == SU_EFFECT)
                *old = (su_comparison){.a = c.a, c.b, old->kind, .sweep = c.sweep, c.setting};
            return;
        }
    if (family->comparison_count == d->capacity) {
        su_comparison *more = SU_SCRATCH(&d->report->arena, su_comparison, 2 * d->capacity);
        if (!more)
            return;
        family->comparisons = memcpy(more, family->comparisons, d->capacity * sizeof *more);
        d->capacity *= 2;
    }
    family->comparisons[family->comparison_count++] = c;
    d->planned += c.kind <= SU_CHAMPIONS;
}

// `a` and `b` point into the family's members.
static void add_pair(draft *d, const su_scores *const *a, const su_scores *const *b,
                     su_comparison_kind kind) {
    add(d, (su_comparison){
               .a = {(*a)->entry->label, a, 1}, .b = {(*b)->entry->label, b, 1}, .kind = kind});
}

// A claim is judged on its own metric, and on the held-out score.
static void plan_claims(draft *d, const su_results *study, const su_claim *claims, size_t count) {
    su_arena *arena = &d->report->arena;
    const char *key = d->family->members[0]->key;
    for (const su_claim *claim = claims; claim < claims + count; claim++) {
        const su_group better = su_select(arena, &d->report->all, study, claim->better);
        const su_group worse = su_select(arena, &d->report->all, study, claim->worse);
        const char *const metrics[] = {claim->metric, SU_TEST};
        for (size_t i = 0; i < SU_COUNT_OF(metrics); i++) {
            const su_side a = su_side_of(arena, &better, metrics[i]);
            const su_side b = su_side_of(arena, &worse, metrics[i]);
            if (a.count && b.count && strcmp(a.cells[0]->key, key) == 0 &&
                strcmp(b.cells[0]->key, key) == 0)
                add(d, (su_comparison){.a = a, .b = b, .kind = SU_PLANNED});
        }
    }
}

// All pairs of those members of the family that are among the entries.
static void plan_among(draft *d, const su_group *entries, su_comparison_kind kind, bool is_picked) {
    const su_scores **met = SU_SCRATCH(&d->report->arena, const su_scores *, entries->count);
    const su_group order = su_by_standing(&d->report->arena, entries);
    for (size_t i = 0, count = 0; met && i < order.count; i++) {
        met[count] = su_member_for(d->family, order.members[i]);
        for (size_t j = 0; met[count] && j < count; j++)
            add(d, (su_comparison){.a = {met[j]->entry->label, &met[j], 1},
                                   .b = {met[count]->entry->label, &met[count], 1},
                                   .kind = kind,
                                   .is_picked = is_picked});
        count += met[count] != NULL;
    }
}

// A contest's experiments meet those that took the same test.
static void plan_contest(draft *d, const su_results *study, const su_contest *contest) {
    su_arena *arena = &d->report->arena;
    const su_groups *tasks = &d->report->tasks;
    for (const su_group *task = tasks->items; task < tasks->items + tasks->count; task++) {
        const su_group field = su_contestants(arena, task, study, contest);
        plan_among(d, &field, SU_PLANNED,
                   name_contestants(arena, task, study, contest).count > SU_MAX_ALL_PAIRS);
    }
}

static void plan_from_config(draft *d, const su_results *study, const su_report_settings *asked) {
    plan_claims(d, study, asked->claims, asked->claim_count);
    for (size_t i = 0; i < asked->publication_count; i++)
        plan_claims(d, study, asked->published[i].claims, asked->published[i].claim_count);
    for (size_t i = 0; i < asked->contest_count; i++)
        plan_contest(d, study, &asked->contests[i]);
}

// Pairs the cells with these two values that agree in all other settings.
static void plan_effect(draft *d, const su_groups *rows, su_comparison c) {
    const su_scores **a = SU_SCRATCH(&d->report->arena, const su_scores *, 2 * rows->count);
    if (!a)
        return;
    const su_scores **b = a + rows->count;
    for (const su_group *row = rows->items; row < rows->items + rows->count; row++) {
        const su_entry *x = su_cell_at(row, c.setting, c.a.label);
        const su_entry *y = su_cell_at(row, c.setting, c.b.label);
        if (x && y && x->test->ranked_count && y->test->ranked_count) {
            a[c.a.count++] = x->test;
            b[c.b.count++] = y->test;
        }
    }
    c.a.cells = a;
    c.b.cells = b;
    if (c.a.count > 1)
        add(d, c);
}

static void plan_sweeps(draft *d, const su_group *task) {
    su_arena *arena = &d->report->arena;
    const su_group champions = su_shown(arena, task, 0);
    if (task->count > SU_MAX_ALL_PAIRS && champions.count <= SU_MAX_ALL_PAIRS)
        plan_among(d, &champions, SU_CHAMPIONS, true);
    const su_sweeps sweeps = su_find_sweeps(arena, task);
    for (const su_sweep *s = sweeps.items; s < sweeps.items + sweeps.count; s++)
        for (const char **key = s->keys; s->key_count > 1 && key < s->keys + s->key_count; key++) {
            const su_groups rows = su_sweep_rows(arena, s, *key);
            const su_groups values = su_group_by(arena, &s->cells, su_swept_value, *key);
            const size_t firsts = values.count > MAX_ALL_PAIRS_VALUES ? 1 : values.count;
            for (size_t i = 0; i < firsts; i++)
                for (size_t j = i + 1; j < values.count; j++)
                    plan_effect(d, &rows,
                                (su_comparison){.a.label = values.items[j].key,
                                                .b.label = values.items[i].key,
                                                .kind = SU_EFFECT,
                                                .sweep = s->cells.key,
                                                .setting = *key});
        }
}

static bool is_guest(const su_scores *scores) {
    return scores->is_score && scores != scores->entry->test;
}

// The one that the config names, or else its first. One picked by its scores would bias the tests.
static size_t baseline_rank(const su_scores *scores, size_t entries) {
    const su_entry *entry = scores->entry;
    const char *named = entry->asked->baseline;
    const bool is_named = named && strcmp(named, entry->data->name) == 0;
    return (2 * (size_t)is_guest(scores) + !is_named) * entries + entry->index;
}

static void plan_pairs(draft *d) {
    su_family *family = d->family;
    const su_scores **end = family->members + family->count, **baseline = family->members;
    size_t hosts = 0;
    for (const su_scores **m = family->members; m < end; m++) {
        hosts += !is_guest(*m);
        if (baseline_rank(*m, d->report->all.count) <
            baseline_rank(*baseline, d->report->all.count))
            baseline = m;
    }
    family->baseline = hosts > SU_MAX_ALL_PAIRS ? *baseline : NULL;
    for (const su_scores **a = family->members; a < end; a++) {
        const bool meets_all = (is_guest(*a) ? family->count : hosts) <= SU_MAX_ALL_PAIRS;
        if (!meets_all)
            add_pair(d, a, baseline, is_guest(*a) ? SU_GUEST : SU_PAIR);
        for (const su_scores **b = a + 1; meets_all && b < end; b++)
            if (!is_guest(*b) || family->count <= SU_MAX_ALL_PAIRS)
                add_pair(d, a, b, is_guest(*a) || is_guest(*b) ? SU_GUEST : SU_PAIR);
    }
}

static bool test_sides(su_comparison *c) {
    su_sample *samples = calloc(2 * c->a.count, sizeof *samples);
    for (size_t i = 0; samples && i < 2 * c->a.count; i++) {
        const su_scores *cell = i < c->a.count ? c->a.cells[i] : c->b.cells[i - c->a.count];
        samples[i] = (su_sample){cell->ranked, cell->ranked_count};
    }
    const bool tested =
        samples && su_stratified_rank_sum(&c->test, samples, samples + c->a.count, c->a.count);
    free(samples);
    return tested;
}

static void run_tests(su_arena *arena, su_family *family) {
    su_comparison *first = family->comparisons, *end = first + family->comparison_count;
    size_t shares[SU_COMPARISON_KINDS] = {0}, fewest = SIZE_MAX;
    for (const su_comparison *c = first; c < end; c++)
        shares[c->kind]++;
    for (int kind = 0; kind < SU_COMPARISON_KINDS; kind++) {
        shares[kind] = SU_MAX(shares[kind], kind ? shares[kind - 1] : 0);
        fewest = shares[kind] ? SU_MIN(fewest, shares[kind]) : fewest;
    }
    for (su_comparison *c = first; c < end; c++) {
        arena->failed |= !test_sides(c);
        c->test.weight = (double)fewest / (double)shares[c->kind];
        if (c->is_picked)
            c->test.picks =
                (double)(c->a.cells[0]->entry->cell_count * c->b.cells[0]->entry->cell_count);
        family->weight += c->test.weight;
    }
    arena->failed |= !su_holm(&first->test, family->comparison_count, sizeof *first);
}

static const su_family *add_family(su_report *report, const su_scores **members, size_t count) {
    enum { FIRST_CAPACITY = 16 };
    su_family *family = count ? SU_SCRATCH(&report->arena, su_family, 1) : NULL;
    su_comparison *first =
        family ? SU_SCRATCH(&report->arena, su_comparison, FIRST_CAPACITY) : NULL;
    if (!first)
        return NULL;
    qsort((void *)members, count, sizeof(const su_scores *), su_better_first);
    *family = (su_family){members, count, .comparisons = first};
    draft d = {report, family, FIRST_CAPACITY, 0};
    for (size_t i = 0; i < report->study_count; i++)
        plan_from_config(&d, report->studies[i], &report->asked[i]);
    for (size_t i = 0; i < report->tasks.count; i++)
        if (strcmp(report->tasks.items[i].members[0]->test_key, members[0]->key) == 0)
            plan_sweeps(&d, &report->tasks.items[i]);
    plan_pairs(&d);
    run_tests(&report->arena, family);
    su_family **last = &report->families;
    while (*last)
        last = &(*last)->next;
    return *last = family;
}

// Each entry's first scores with this key: a metric of the task may repeat test_score.
static void compare_on(su_report *report, const char *key) {
    const su_scores **members = SU_SCRATCH(&report->arena, const su_scores *, report->all.count);
    size_t count = 0;
    for (size_t i = 0; members && i < report->all.count; i++) {
        const su_entry *entry = report->all.members[i];
        const su_scores *scores = entry->scores, *end = scores + entry->score_count;
        while (scores < end && !(scores->ranked_count && strcmp(scores->key, key) == 0))
            scores++;
        if (scores < end)
            members[count++] = scores;
    }
    add_family(report, members, count);
}

void su_compare_entries(su_report *report) {
    for (size_t i = 0; i < report->all.count; i++) {
        const su_entry *entry = report->all.members[i];
        for (const su_scores *s = entry->scores; s < entry->scores + entry->score_count; s++)
            if (s->count && !su_family_of(report, s))
                compare_on(report, s->key);
    }
}

const su_family *su_judge(su_report *report, const su_group *entries, const char *metric,
                          su_value_of *value_of, const void *context) {
    su_arena *arena = &report->arena;
    su_scores *scores = SU_SCRATCH(arena, su_scores, entries->count);
    const su_scores **members = SU_SCRATCH(arena, const su_scores *, entries->count);
    const char *key = su_format(arena, "judged %p", (void *)scores);
    metric = su_format(arena, "%s", metric);
    size_t count = 0;
    for (size_t i = 0; scores && members && i < entries->count; i++) {
        const su_scores *test = entries->members[i]->test;
        scores[i] = (su_scores){test->entry, metric, metric, test->task, test->with, .key = key};
        su_collect_scores(&scores[i], arena, value_of, context);
        if (scores[i].ranked_count)
            members[count++] = &scores[i];
    }
    return add_family(report, members, count);
}
