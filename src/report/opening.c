// The verdict that opens a report. Every statement in it comes from a family's tests.
#include <string.h>

#include "core/numeric.h"
#include "report/claims.h"
#include "report/figures/bands.h"
#include "report/published.h"
#include "report/sections.h"
#include "report/verdict.h"

// With more tasks than the first, each gets one line; with more than the second, the rest get none.
enum { MAX_PARAGRAPHS = 2, MAX_LINES = 12, MAX_BEST_CELLS = 12 };

// Runs count as equally long within this ratio of steps.
static const double EQUAL_COST = 1.1;

static su_field test_field(su_report *report, const su_group *entries) {
    return su_field_of(&report->arena, su_test_family(report, entries), entries);
}

// A verdict on one line.
static void print_standing(su_report *report, const su_field *field) {
    const su_scores *leader = field->members[0];
    const char *name = su_name_in(field, leader);
    const su_word score = su_word_in(leader, leader->about.iqm);
    const size_t beaten = su_count_beaten(field);
    if (!leader->count)
        su_print(report, "**no run has a score**.");
    else if (field->count == 1)
        su_print(report, "%s reached %s.", name, score.text);
    else if (su_clear_winner(field))
        su_print(report, "**%s did best** (%s).", name, score.text);
    else if (beaten && !field->family->baseline)
        su_print(report, "%s ranks first (%s), and beat %zu of its %zu rivals.", name, score.text,
                 beaten, field->count - 1);
    else
        su_print(report, "%s ranks first (%s), but is not a clear winner.", name, score.text);
}

static void print_other_scores(su_report *report, const su_field *own, const su_group *entries) {
    const su_entry *first = own->members[0]->entry;
    for (const su_scores *s = first->scores + 1; s < first->scores + first->score_count; s++) {
        if (!s->is_score || strcmp(s->task, first->data->task) == 0)
            continue;
        const su_field field = su_field_of(&report->arena, su_family_of(report, s), entries);
        const su_scores *winner = su_clear_winner(&field);
        if (field.count > 1)
            su_print(report, " Tested on %s, %s.", su_markdown_text(&report->arena, s->task),
                     winner ? su_format(&report->arena, "%s did best", su_name_in(&field, winner))
                            : "there is no clear winner");
    }
}

static void print_contest_line(su_report *report, const su_field *field, const su_group *entries) {
    su_arena *arena = &report->arena;
    su_print(report, "- On %s, ", su_markdown_text(arena, entries->key));
    if (field->count < 2) {
        su_print(report,
                 "there is no contest, as fewer than two of its experiments have scores.\n");
        return;
    }
    if (report->tasks.count <= MAX_PARAGRAPHS) {
        su_print(report, "%s", su_verdict_on(arena, field, SU_WITH_COSTS));
        print_other_scores(report, field, entries);
        su_print(report, "\n");
        return;
    }
    double least = INFINITY, most = 0;
    for (size_t i = 0; i < field->count; i++) {
        least = fmin(least, field->members[i]->entry->seconds);
        most = fmax(most, field->members[i]->entry->seconds);
    }
    print_standing(report, field);
    su_print(report, " A run took %s to %s s.\n", su_amount_word(least).text,
             su_amount_word(most).text);
}

static bool print_contest(su_report *report, const su_results *study, const su_contest *contest) {
    size_t lines = 0;
    for (size_t i = 0; i < report->tasks.count && lines < MAX_LINES; i++) {
        const su_group entries =
            su_contestants(&report->arena, &report->tasks.items[i], study, contest);
        const su_field field = test_field(report, &entries);
        if (entries.count < 2)
            continue;
        if (lines++ == 0)
            su_print(report, "**%s**:\n\n", su_markdown_text(&report->arena, contest->name));
        print_contest_line(report, &field, &entries);
    }
    if (lines)
        su_print(report, "\n");
    return lines;
}

static const su_curve_point *point_at(const su_run_result *run, int64_t steps) {
    const su_curve_point *point = su_point_at(su_run_curve(run, SU_VALIDATION), (double)steps);
    return point && point->steps == steps ? point : NULL;
}

static double validation_at(const su_run_result *run, const void *steps) {
    const su_curve_point *point = point_at(run, *(const int64_t *)steps);
    return !point ? NAN : isfinite(point->score) ? point->score : -INFINITY;
}

// The step count that is nearest a quarter of the shortest run, of those at which every run was
// validated before its end; or 0. Like all that picks a test, it depends on no score.
static int64_t early_steps(const su_group *entries) {
    const su_run_result *shortest = NULL;
    for (size_t i = 0; i < entries->count; i++) {
        const su_experiment_results *data = entries->members[i]->data;
        for (const su_run_result *run = data->runs; run < data->runs + data->run_count; run++)
            if (run->status == SU_RUN_OK && (!shortest || run->steps < shortest->steps))
                shortest = run;
    }
    const su_curve curve = shortest ? su_run_curve(shortest, SU_VALIDATION) : (su_curve){0};
    int64_t early = 0;
    double nearest = INFINITY;
    for (size_t point = 0; point + 1 < curve.count; point++) {
        const int64_t steps = curve.points[point].steps;
        const double distance = fabs(log(4 * (double)steps / (double)shortest->steps));
        bool is_shared = distance < nearest;
        for (size_t i = 0; is_shared && i < entries->count; i++) {
            const su_experiment_results *data = entries->members[i]->data;
            for (size_t run = 0; run < data->run_count; run++)
                is_shared &=
                    data->runs[run].status != SU_RUN_OK || point_at(&data->runs[run], steps);
        }
        early = is_shared ? steps : early;
        nearest = is_shared ? distance : nearest;
    }
    return early;
}

static const char *validated_as(su_arena *arena, const su_entry *entry, const void *leader) {
    (void)arena;
    const char *key = ((const su_entry *)leader)->validation_key;
    return key && entry->validation_key && strcmp(entry->validation_key, key) == 0 ? key : NULL;
}

// Says so if another beat the final leader early on.
static void print_early_leader(su_report *report, const su_field *final, const su_group *task) {
    su_arena *arena = &report->arena;
    const su_entry *last = final->members[0]->entry;
    const su_groups alike = su_group_by(arena, task, validated_as, last);
    const int64_t steps = alike.count && alike.items->count > 1 ? early_steps(alike.items) : 0;
    const char *metric = su_format(arena, "validation_at_%lld", (long long)steps);
    const su_family *family =
        steps ? su_judge(report, alike.items, metric, validation_at, &steps) : NULL;
    const su_scores *late = su_member_for(family, last);
    su_test test;
    if (!family || !late || !su_find_pair(&test, family, family->members[0], late) ||
        su_winner(&test) <= 0)
        return;
    const su_scores *early = family->members[0];
    su_print(report,
             " **Early on, %s led**: after %s steps it beat %s, %s against %s in validation.",
             early->entry->short_name, su_amount_word((double)steps).text, last->short_name,
             su_word_in(early, early->about.iqm).text, su_word_in(late, late->about.iqm).text);
}

static void print_best_cells(su_report *report, const su_field *field, const su_group *task) {
    const su_group cells = su_shown(&report->arena, task, 0);
    const su_field best = su_field_of(&report->arena, field->family, &cells);
    if (best.count < 2 || best.count == field->count || best.count > MAX_BEST_CELLS)
        return;
    su_print(report, " Each method's best cell: ");
    for (size_t i = 0; i < best.count; i++)
        su_print(report, "%s%s (%s)", su_list_joint(i, best.count),
                 su_name_in(&best, best.members[i]),
                 su_word_in(best.members[i], best.members[i]->about.iqm).text);
    su_print(report, ".");
    if (su_clear_winner(&best) && !su_clear_winner(field))
        su_print(report, " **The first beat the other%s**, allowing for the luck of picking them.",
                 best.count > 2 ? "s" : "");
}

static void print_budgets(su_report *report, const su_field *field) {
    const su_scores *least = NULL, *most = NULL;
    bool same_budget = true;
    for (const su_scores **m = field->members; m < field->members + field->count; m++) {
        const su_entry *entry = (*m)->entry;
        if (entry->is_outside || !(*m)->count) // one that diverged early was not given less
            continue;
        least = !least || entry->steps < least->entry->steps ? *m : least;
        most = !most || entry->steps > most->entry->steps ? *m : most;
        const su_budget *x = &least->entry->data->budget, *y = &most->entry->data->budget;
        same_budget = x->unit == y->unit && x->amount == y->amount;
    }
    if (least == most || most->entry->steps <= EQUAL_COST * least->entry->steps ||
        (same_budget && least->entry->data->budget.unit == SU_STEPS))
        return;
    su_print(report, " %s: a run of %s trained for %s steps in %s s, and one of %s for %s in %s s.",
             same_budget ? "The budgets are equal in episodes, but differ in steps"
                         : "**The budgets differ**",
             su_name_in(field, least), su_amount_word(least->entry->steps).text,
             su_amount_word(least->entry->seconds).text, su_name_in(field, most),
             su_amount_word(most->entry->steps).text, su_amount_word(most->entry->seconds).text);
}

static void print_task(su_report *report, const su_group *task, su_field own, bool is_brief) {
    su_arena *arena = &report->arena;
    su_print(report, "%sOn %s, ", is_brief ? "- " : "", su_markdown_text(arena, task->key));
    if (own.count == 0) {
        su_print(report, "**no run has a score**.\n%s", is_brief ? "" : "\n");
        return;
    }
    // An experiment that is alone on its task may still meet those of another.
    const su_field field = own.count > 1 ? own : su_field_of(arena, own.family, NULL);
    if (is_brief)
        print_standing(report, &field);
    else
        su_print(report, "%s%s", field.crosses_tasks ? "whichever task trained them, " : "",
                 su_verdict_on(arena, &field, SU_WITH_SCORES));
    print_early_leader(report, &own, task);
    if (!is_brief)
        print_best_cells(report, &own, task);
    if (!task->members[0]->asked->contest_count)
        print_budgets(report, &field);
    su_print(report, is_brief ? "\n" : "\n\n");
}

void su_write_opening(su_report *report) {
    size_t runs = 0;
    for (size_t i = 0; i < report->all.count; i++)
        runs += report->all.members[i]->data->run_count;
    if (runs == 0) {
        su_print(report, "No run has finished, so there is nothing to report yet.\n\n");
        return;
    }
    bool has_contests = false;
    for (size_t i = 0; i < report->study_count; i++)
        for (size_t j = 0; j < report->asked[i].contest_count; j++)
            has_contests |=
                print_contest(report, report->studies[i], &report->asked[i].contests[j]);
    if (has_contests)
        su_print(report, "**Of all experiments**, whatever their budgets:\n\n");
    const size_t tasks = report->tasks.count;
    const bool is_brief = has_contests || tasks > MAX_PARAGRAPHS;
    const char *too_few = "";
    for (size_t i = 0; i < SU_MIN(tasks, MAX_LINES); i++) {
        const su_field field = test_field(report, &report->tasks.items[i]);
        print_task(report, &report->tasks.items[i], field, is_brief);
        if (is_brief && !*too_few && field.count)
            too_few = su_too_few_runs(&report->arena, &field);
    }
    if (*too_few)
        su_print(report, "-%s\n", too_few);
    if (tasks > MAX_LINES)
        su_print(report, "- [Scores](#scores) has the other %zu tasks.\n", tasks - MAX_LINES);
    if (report->findings.length)
        su_print(report, "%s\n", report->findings.bytes);
    else if (is_brief)
        su_print(report, "\n");
    for (size_t i = 0; i < report->study_count; i++) {
        const su_report_settings *asked = &report->asked[i];
        for (size_t j = 0; j < asked->publication_count; j++)
            su_write_agreement(report, report->studies[i], &asked->published[j]);
        su_write_claim_verdicts(report, report->studies[i], asked->claims, asked->claim_count,
                                "The comparisons that the config planned:");
    }
}
