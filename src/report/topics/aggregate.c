// Each method over all of its tasks, on scores that are normalised so that tasks can be mixed.
#include "stats/aggregate.h"

#include <stdlib.h>
#include <string.h>

#include "core/csv.h"
#include "core/numeric.h"
#include "plot/strips.h"
#include "report/figures/cast.h"
#include "report/topics/topics.h"
#include "stats/rank_tests.h"

enum { PROFILE_LEVELS = 160, MAX_COMPARED = 8, MAX_PAIRS = MAX_COMPARED * (MAX_COMPARED - 1) / 2 };

// Profiles often run together, where more bands than this would turn to mud.
enum { MAX_BANDS = 3 };

// The scores that become 0 and 1.
typedef struct {
    double low, high;
    bool is_declared;
} yardstick;

typedef struct {
    const su_entry *first;
    const su_actor *actor; // NULL if no figure has it
    su_sample *tasks;      // by the report's; one that it has not run on is empty
    su_sample *own;        // the others
    size_t own_count, runs;
    su_estimate iqm;
} method;

typedef struct {
    su_report *report;
    yardstick *yardsticks; // by task
    method *methods;       // best first
    size_t count;
} league;

static yardstick yardstick_of(const su_group *task) {
    su_axis seen = {0};
    for (size_t i = 0; i < task->count; i++) {
        const su_experiment_results *data = task->members[i]->data;
        if (data->reference_low < data->reference_high)
            return (yardstick){data->reference_low, data->reference_high, true};
        su_axis_include(&seen, task->members[i]->test->about.worst);
        su_axis_include(&seen, task->members[i]->test->about.best);
    }
    return (yardstick){seen.low, seen.high, false};
}

// A run without a score counts as 0, or as the method's worst if that is lower. Where all runs
// score the same, each is as good as the best.
static su_sample normalised(su_arena *arena, const su_group *entries, yardstick y) {
    size_t runs = 0, count = 0;
    for (size_t i = 0; i < entries->count; i++)
        runs += entries->members[i]->test->ranked_count;
    double *scores = SU_SCRATCH(arena, double, runs), lowest = 0;
    if (!scores)
        return (su_sample){0};
    for (size_t i = 0; i < entries->count; i++)
        for (size_t run = 0; run < entries->members[i]->test->count; run++) {
            const double score = entries->members[i]->test->real[run];
            scores[count] = y.low < y.high ? (score / 2 - y.low / 2) / (y.high / 2 - y.low / 2) : 1;
            scores[count] = SU_CLAMP(scores[count], -1e300, 1e300);
            lowest = fmin(lowest, scores[count++]);
        }
    while (count < runs)
        scores[count++] = lowest;
    su_sort(scores, runs);
    return (su_sample){scores, runs};
}

static const char *method_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)arena, (void)context;
    return entry->test->ranked_count ? entry->method : NULL;
}

static method method_of(const league *l, const su_group *entries, const su_cast *casts) {
    su_arena *arena = &l->report->arena;
    const su_groups *tasks = &l->report->tasks,
                    own = su_group_by(arena, entries, su_test_key, NULL);
    method m = {entries->members[0], .tasks = SU_SCRATCH(arena, su_sample, tasks->count),
                .own = SU_SCRATCH(arena, su_sample, own.count)};
    for (size_t i = 0; i < own.count && !arena->failed; i++) {
        size_t t = 0;
        while (strcmp(tasks->items[t].members[0]->test_key, own.items[i].key) != 0)
            t++;
        m.tasks[t] = m.own[m.own_count++] = normalised(arena, &own.items[i], l->yardsticks[t]);
        m.runs += m.tasks[t].count;
        m.actor = m.actor ? m.actor : su_actor_for(&casts[t], own.items[i].members[0]);
    }
    if (arena->failed)
        return m;
    if (m.own_count > 1)
        m.iqm = su_aggregate_iqm(arena, m.own, m.own_count, SU_RESAMPLES, 0);
    else
        m.iqm = (su_estimate){su_describe(m.own->sorted, m.runs).iqm,
                              su_iqm_interval(m.own->sorted, m.runs)};
    return m;
}

// Those with the most tasks come first, since an IQM over other tasks is another measure.
static int best_first(const void *a, const void *b) {
    const method *x = a, *y = b;
    if (x->own_count != y->own_count)
        return x->own_count > y->own_count ? -1 : 1;
    if (x->iqm.value != y->iqm.value)
        return x->iqm.value > y->iqm.value ? -1 : 1;
    return (x->first->index > y->first->index) - (x->first->index < y->first->index);
}

static league league_of(su_report *report) {
    su_arena *arena = &report->arena;
    const su_groups methods = su_group_by(arena, &report->all, method_key, NULL);
    const su_cast *casts = su_cast_tasks(report);
    league l = {report, SU_SCRATCH(arena, yardstick, report->tasks.count),
                SU_SCRATCH(arena, method, methods.count), 0};
    for (size_t t = 0; !arena->failed && t < report->tasks.count; t++)
        l.yardsticks[t] = yardstick_of(&report->tasks.items[t]);
    for (; !arena->failed && l.count < methods.count; l.count++)
        l.methods[l.count] = method_of(&l, &methods.items[l.count], casts);
    if (arena->failed)
        l.count = 0;
    else
        qsort(l.methods, l.count, sizeof *l.methods, best_first);
    return l;
}

static const char *task_list(const league *l, const method *m, const char *joint) {
    su_text list = {0};
    for (size_t t = 0; t < l->report->tasks.count; t++)
        if (m->tasks[t].count)
            su_text_printf(&list, "%s%s", list.length ? joint : "", l->report->tasks.items[t].key);
    return su_keep_text(&l->report->arena, &list);
}

static void write_csv(const league *l) {
    su_text csv = {0};
    su_text_printf(&csv, "method,iqm,low,high,interval,tasks,runs,task_names\n");
    for (const method *m = l->methods; m < l->methods + l->count; m++) {
        const su_interval *limits = &m->iqm.interval;
        su_csv_field(&csv, m->first->method);
        su_text_printf(&csv, ",%s,", su_real_text(m->iqm.value).text);
        if (isnan(limits->low))
            su_text_printf(&csv, ",,");
        else
            su_text_printf(&csv, "%s,%s,%s", su_real_text(limits->low).text,
                           su_real_text(limits->high).text, limits->is_range ? "range" : "95%");
        su_text_printf(&csv, ",%zu,%zu,", m->own_count, m->runs);
        su_csv_field(&csv, task_list(l, m, "; "));
        su_text_printf(&csv, "\n");
    }
    su_write_table(l->report, "aggregate.csv", &csv);
    su_text_free(&csv);
}

static const char *plain_name(const method *m) {
    return m->actor && m->actor->name != m->actor->entry->label ? m->actor->name : m->first->method;
}

static const char *estimate_text(su_arena *arena, su_estimate e) {
    const double gap = e.interval.high - e.interval.low;
    const int decimals = gap > 0 && gap < 0.02 ? 3 : 2;
    if (isnan(gap))
        return su_format(arena, "%.2f", e.value);
    return su_format(arena, e.interval.is_range ? "%.*f (%.*f to %.*f)" : "%.*f [%.*f, %.*f]",
                     decimals, e.value, decimals, e.interval.low, decimals, e.interval.high);
}

static su_strip strip_of(su_arena *arena, const char *name, const method *m, su_estimate e) {
    return (su_strip){name,
                      m->actor ? m->actor->style : SU_BLACK,
                      .middle = e.value,
                      .low = e.interval.low,
                      .high = e.interval.high,
                      .remark = estimate_text(arena, e)};
}

static su_line profile_of(su_arena *arena, const method *m, const su_axis *levels, bool banded) {
    su_point *points = SU_SCRATCH(arena, su_point, PROFILE_LEVELS + 1);
    for (int i = 0; points && i <= PROFILE_LEVELS; i++) {
        const double level = levels->low + (levels->high - levels->low) * i / PROFILE_LEVELS;
        const su_estimate share = su_share_above(m->own, m->own_count, level);
        points[i] =
            (su_point){level, share.value, banded ? share.interval.low : NAN, share.interval.high};
    }
    return (su_line){plain_name(m), m->actor->style, SU_CURVE, points,
                     points ? PROFILE_LEVELS + 1 : 0};
}

// For methods that have the same tasks.
static void show_division(const league *l, const method *const *members, size_t count) {
    su_report *report = l->report;
    su_arena *arena = &report->arena;
    su_strip strips[SU_MAX_OPEN_ROWS];
    su_chart chart = {.x = {.title = "normalised score"},
                      .y = {"runs that score more", .scale = SU_SHARE}};
    su_axis levels = {.has_range = true, .low = 0, .high = 1};
    const size_t shown = SU_MIN(count, SU_MAX_OPEN_ROWS);
    bool has_range = false;
    for (size_t i = 0; i < shown; i++) {
        has_range |= members[i]->iqm.interval.is_range;
        strips[i] = strip_of(arena, plain_name(members[i]), members[i], members[i]->iqm);
        // A stray run far below 0 would squeeze all the rest.
        for (const su_sample *task = members[i]->own;
             task < members[i]->own + members[i]->own_count; task++) {
            su_axis_include(&levels, fmax(task->sorted[0] - 0.01, -1));
            su_axis_include(&levels, task->sorted[task->count - 1]);
        }
    }
    // Past a dozen methods, tasks reuse styles, and the better method keeps one here.
    bool taken[SU_STYLES] = {false};
    for (size_t i = 0; i < shown; i++)
        if (members[i]->actor && !taken[members[i]->actor->style]) {
            taken[members[i]->actor->style] = true;
            chart.lines[chart.line_count++] =
                profile_of(arena, members[i], &levels, shown <= MAX_BANDS);
        }
    su_print(report, "**Over %s**%s:\n\n", su_markdown_text(arena, task_list(l, members[0], ", ")),
             shown < count ? su_format(arena, ", the best %zu of %zu methods", shown, count) : "");
    su_figure iqms = {"aggregate", "", .title = "Normalised score across tasks"};
    su_draw_strips(&iqms, (su_axis){.title = "normalised held-out score"}, (su_rule){0}, strips,
                   shown);
    su_show_figure(report, &iqms,
                   has_range ? "The IQM of a method's runs on all of its tasks. Round brackets "
                               "span from each task's worst run to each task's best. With enough "
                               "runs, square ones hold a 95% interval."
                             : "The IQM of a method's runs on all of its tasks, with its 95% "
                               "interval by a bootstrap that is stratified by task.");
    if (chart.line_count == 0)
        return;
    su_figure profiles = {"profiles", "", .title = "Performance profiles"};
    su_draw_charts(&profiles, NULL, &chart, 1, (su_grid){.columns = 1, .height = 280});
    su_show_figure(report, &profiles,
                   su_format(arena,
                             "The share of runs that score more than each level, over all tasks%s. "
                             "A method whose line lies above another's is better by any summary.",
                             shown <= MAX_BANDS ? ", with its 95% interval" : ""));
}

static bool have_same_tasks(const league *l, const method *a, const method *b) {
    for (size_t t = 0; t < l->report->tasks.count; t++)
        if (!a->tasks[t].count != !b->tasks[t].count)
            return false;
    return true;
}

// A league has methods with several tasks only.
static void show_divisions(const league *l) {
    const method **members = SU_SCRATCH(&l->report->arena, const method *, l->count);
    bool *is_shown = SU_SCRATCH(&l->report->arena, bool, l->count);
    for (size_t first = 0; members && is_shown && first < l->count; first++) {
        size_t count = 0;
        if (is_shown[first])
            continue;
        for (size_t i = first; i < l->count; i++)
            if (have_same_tasks(l, &l->methods[first], &l->methods[i])) {
                members[count++] = &l->methods[i];
                is_shown[i] = true;
            }
        show_division(l, members, count);
    }
}

typedef struct {
    su_test test;
    const method *a, *b; // `a` is the more often higher
    size_t tasks;
    su_estimate improvement;
} duel;

// On the tasks that both have. False if those are fewer than two.
static bool hold_duel(duel *d, const league *l, const method *a, const method *b) {
    su_sample *of_a = SU_SCRATCH(&l->report->arena, su_sample, a->own_count);
    su_sample *of_b = SU_SCRATCH(&l->report->arena, su_sample, a->own_count);
    *d = (duel){{.weight = 1, .favours_a = true}, .a = a, .b = b};
    for (size_t t = 0; of_a && of_b && t < l->report->tasks.count; t++)
        if (a->tasks[t].count && b->tasks[t].count) {
            of_a[d->tasks] = a->tasks[t];
            of_b[d->tasks++] = b->tasks[t];
        }
    if (d->tasks < 2)
        return false;
    d->improvement = su_improvement(&d->test.p, of_a, of_b, d->tasks);
    if (d->improvement.value < 0.5)
        *d = (duel){d->test, b, a, d->tasks, su_improvement(&d->test.p, of_b, of_a, d->tasks)};
    return true;
}

// Where only the best few methods meet, they were picked by their scores, so the correction is
// Bonferroni's over all pairs that could have met.
static size_t hold_duels(duel *duels, const league *l) {
    size_t count = 0;
    for (size_t i = 0; i < SU_MIN(l->count, MAX_COMPARED); i++)
        for (size_t j = i + 1; j < SU_MIN(l->count, MAX_COMPARED); j++)
            count += hold_duel(&duels[count], l, &l->methods[i], &l->methods[j]);
    if (count && l->count <= MAX_COMPARED)
        l->report->arena.failed |= !su_holm(&duels->test, count, sizeof *duels);
    for (size_t i = 0; l->count > MAX_COMPARED && i < count; i++)
        duels[i].test.p_holm = fmin(1, duels[i].test.p * (double)(l->count * (l->count - 1)) / 2);
    return count;
}

// Those that the leader beat, or with `won` false lost to. Returns how many.
static size_t name_rivals(const league *l, const duel *duels, size_t count, bool won) {
    const char *names[MAX_COMPARED];
    size_t found = 0;
    for (const duel *d = duels; d < duels + count; d++)
        if ((won ? d->a : d->b) == l->methods && su_winner(&d->test))
            names[found++] = su_markdown_name(&l->report->arena, plain_name(won ? d->b : d->a));
    for (size_t i = 0; i < found; i++)
        su_text_printf(&l->report->findings, "%s%s%s",
                       i     ? su_list_joint(i, found)
                       : won ? " It beat "
                             : " Run for run, it lost to ",
                       names[i], i + 1 < found ? "" : ".");
    return found;
}

// Only if another method has the leader's tasks.
static void state_finding(const league *l, const duel *duels, size_t count) {
    su_arena *arena = &l->report->arena;
    su_text *findings = &l->report->findings;
    const method *leader = l->methods, *second = leader + 1;
    if (l->count < 2 || !have_same_tasks(l, leader, second))
        return;
    su_text_printf(findings, "- Across %zu tasks, %s %s the highest normalised score, %s.",
                   leader->own_count, su_markdown_name(arena, plain_name(leader)),
                   second->iqm.value == leader->iqm.value ? "ties for" : "has",
                   estimate_text(arena, leader->iqm));
    const size_t beaten = name_rivals(l, duels, count, true);
    if (name_rivals(l, duels, count, false) + beaten == 0)
        su_text_printf(findings, " The data cannot tell it apart from %s.",
                       l->count == 2 ? su_markdown_name(arena, plain_name(second))
                                     : "the next best");
    su_text_printf(findings, "\n");
}

static void write_duels(const league *l) {
    su_report *report = l->report;
    su_arena *arena = &report->arena;
    duel duels[MAX_PAIRS];
    su_strip strips[MAX_PAIRS];
    const size_t count = hold_duels(duels, l);
    if (count == 0)
        return;
    state_finding(l, duels, count);
    su_fold_begin(&report->page, count > SU_MAX_OPEN_TESTS, "The probability of improvement");
    for (size_t i = 0; i < count; i++)
        strips[i] = strip_of(
            arena, su_format(arena, "%s over %s", plain_name(duels[i].a), plain_name(duels[i].b)),
            duels[i].a, duels[i].improvement);
    su_figure figure = {"improvement", "", .title = "Probability of improvement"};
    su_draw_strips(&figure, (su_axis){"probability of improvement", .has_range = true, .high = 1},
                   (su_rule){"even", 0.5}, strips, count);
    su_show_figure(report, &figure,
                   "How often a run of one method outscores a run of the other on a task that both "
                   "have, ties counting half, with its 95% interval. The readings allow for the "
                   "number of pairs.");
    su_table_head(&report->page, "A|B|>Tasks|>p|>p, corrected|Reading");
    for (const duel *d = duels; d < duels + count; d++)
        su_print(report, "| %s | %s | %zu | %s | %s | %s |\n",
                 su_markdown_name(arena, plain_name(d->a)),
                 su_markdown_name(arena, plain_name(d->b)), d->tasks, su_p_word(d->test.p).text,
                 su_p_word(d->test.p_holm).text,
                 su_winner(&d->test) ? "**A is better**" : "cannot tell");
    su_print(report, "\n");
    su_fold_end(&report->page, count > SU_MAX_OPEN_TESTS);
}

static void write_yardsticks(const league *l) {
    su_report *report = l->report;
    su_fold_begin(&report->page, true, "How scores are normalised");
    su_print(report, "Each task weighs the same. A run without a score counts as 0, or as its "
                     "method's worst run on that task if that is lower.\n\n");
    su_table_head(&report->page, "Task|>Becomes 0|>Becomes 1|From");
    for (size_t t = 0; t < report->tasks.count; t++) {
        const yardstick *y = &l->yardsticks[t];
        su_print(report, "| %s | %s | %s | %s |\n",
                 su_markdown_text(&report->arena, report->tasks.items[t].key),
                 su_fine_word(y->low, y->high - y->low).text,
                 su_fine_word(y->high, y->high - y->low).text,
                 y->is_declared ? "the task's reference scores"
                                : "the worst and the best run in this report");
    }
    su_print(report, "\n");
    su_fold_end(&report->page, true);
}

void su_write_aggregate(su_report *report) {
    league l = league_of(report);
    write_csv(&l);
    while (l.count && l.methods[l.count - 1].own_count < 2)
        l.count--;
    if (l.count == 0)
        return;
    su_print(report, "## Across tasks\n\n");
    show_divisions(&l);
    write_duels(&l);
    write_yardsticks(&l);
}
