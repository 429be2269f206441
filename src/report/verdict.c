// The opening of a report. Every statement in it is derived from the runs.
#include <math.h>
#include <string.h>

#include "report/families.h"
#include "report/sections.h"

// The most that one list names, and the most paragraphs on one metric.
enum { MAX_NAMED = 4, MAX_PARAGRAPHS = 12 };

// Budgets in episodes, or on different tasks, count as equal within this ratio of steps.
static const double EQUAL_COST = 1.1;

static double typical(const su_entry *entry, const su_family *family) {
    return entry->scores[family->metric].about.iqm;
}

static const char *score_name(su_report *report, const su_family *family) {
    if (family->metric != SU_TEST_SCORE)
        return family->metric == SU_RETURN_100 ? "return" : "mean height";
    return su_markdown_text(&report->arena, family->entries.members[0]->data->score_name);
}

// The comparisons of one entry that came out one way for it.
typedef struct {
    const su_comparison *named[MAX_NAMED];
    size_t count;
    const su_comparison *clearest; // whose runs overlap the least
} outcomes;

static outcomes find_outcomes(const su_family *family, const su_entry *subject, int outcome) {
    outcomes found = {0};
    for (size_t i = 0; i < family->comparison_count; i++) {
        const su_comparison *c = &family->comparisons[i];
        const int side = (c->a == subject) - (c->b == subject);
        if (!side || side * su_winner(&c->test) != outcome)
            continue;
        if (!found.clearest ||
            fabs(c->test.improvement - 0.5) > fabs(found.clearest->test.improvement - 0.5))
            found.clearest = c;
        if (found.count++ < MAX_NAMED)
            found.named[found.count - 1] = c;
    }
    return found;
}

static const su_entry *rival_in(const su_comparison *c, const su_entry *subject) {
    return c->a == subject ? c->b : c->a;
}

// "`b` by 3.5" where the typical scores tell the story of the test, or else "`b` (-90.0)".
static void print_rival(su_report *report, const su_family *family, const su_entry *subject,
                        const su_entry *rival, int outcome) {
    const double lead = outcome * (typical(subject, family) - typical(rival, family));
    const su_word score = su_score_word(typical(rival, family));
    if (!rival->scores[family->metric].count)
        su_print(report, "%s (every run diverged)", su_name_in(family, rival));
    else if (rival->diverged)
        su_print(report, "%s (%s, with %s diverged)", su_name_in(family, rival), score.text,
                 su_counted(rival->diverged, "run").text);
    else if (lead > 0)
        su_print(report, "%s by %s", su_name_in(family, rival), su_score_word(lead).text);
    else
        su_print(report, "%s (%s)", su_name_in(family, rival), score.text);
}

static void print_rivals(su_report *report, const su_family *family, const su_entry *subject,
                         const outcomes *found, int outcome) {
    const size_t named = found->count > MAX_NAMED ? MAX_NAMED - 1 : found->count;
    for (size_t i = 0; i < named; i++) {
        su_print(report, "%s", su_list_joint(i, named + (named < found->count)));
        print_rival(report, family, subject, rival_in(found->named[i], subject), outcome);
    }
    if (named < found->count)
        su_print(report, ", and %s", su_counted(found->count - named, "other").text);
    su_print(report, ".");
}

static void print_runs_needed(su_report *report, const su_family *family, const outcomes *open) {
    const su_word runs = su_runs_to_settle_pair(family, open->clearest);
    if (open->clearest->test.improvement == 0.5)
        su_print(report, " Their runs rank alike, and give no sign of a gap.");
    else if (open->count == 1)
        su_print(report, " If that gap is real, showing it would take %s.", runs.text);
    else
        su_print(report, " If those gaps are real, showing even one would take %s.", runs.text);
}

static void print_outcomes(su_report *report, const su_family *family, const su_entry *subject) {
    static const char *const openings[][3] = {
        {" It lost to ", " The data cannot tell it apart from ", " It beat "},
        {" The baseline lost to ", " The data cannot tell the baseline apart from ",
         " The baseline beat "}};
    const bool is_baseline = family->baseline;
    const int first = is_baseline ? -1 : 1, order[] = {first, -first, 0};
    for (size_t i = 0; i < SU_COUNT_OF(order); i++) {
        const outcomes found = find_outcomes(family, subject, order[i]);
        if (!found.count)
            continue;
        su_print(report, "%s", openings[is_baseline][order[i] + 1]);
        print_rivals(report, family, subject, &found, order[i]);
        if (order[i] == 0)
            print_runs_needed(report, family, &found);
    }
}

static void print_other_pairs(su_report *report, const su_family *family, const su_entry *leader) {
    size_t pairs = 0, decided = 0;
    for (size_t i = 0; i < family->comparison_count; i++) {
        const su_comparison *c = &family->comparisons[i];
        pairs += c->a != leader;
        decided += c->a != leader && su_winner(&c->test);
    }
    const su_comparison *last = &family->comparisons[family->comparison_count - 1];
    const int winner = su_winner(&last->test);
    if (pairs > 1 && (decided == 0 || decided == pairs))
        su_print(report, " %s of the rest can be told apart.", decided ? "Any two" : "No two");
    else if (pairs > 1)
        su_print(report, " Among the rest, %zu of the %zu pairs can be told apart.", decided,
                 pairs);
    else if (pairs == 1 && winner) {
        const su_entry *better = winner > 0 ? last->a : last->b;
        su_print(report, " %s beat ", su_name_in(family, better));
        print_rival(report, family, better, rival_in(last, better), 1);
        su_print(report, ".");
    } else if (pairs == 1)
        su_print(report, " Of the other two, neither beat the other.");
}

static void print_budgets(su_report *report, const su_family *family) {
    const su_group *entries = &family->entries;
    const su_entry *least = entries->members[0], *most = least;
    bool same_budget = true;
    for (size_t i = 1; i < entries->count; i++) {
        const su_entry *entry = entries->members[i];
        const su_budget *budget = &entry->data->budget, *first = &entries->members[0]->data->budget;
        same_budget &= budget->unit == first->unit && budget->amount == first->amount;
        if (!entry->scores[SU_TEST_SCORE].count)
            continue; // it diverged early, and was not given less
        least = entry->steps < least->steps ? entry : least;
        most = entry->steps > most->steps ? entry : most;
    }
    if (same_budget &&
        (least->data->budget.unit == SU_STEPS || most->steps <= EQUAL_COST * least->steps))
        return;
    if (least == most) {
        su_print(report, " **The budgets differ**; see [Setup](#setup).");
        return;
    }
    su_print(report, " %s: a run of %s trained for %s steps, and one of %s for %s.",
             !same_budget ? "**The budgets differ**"
                          : "The budgets are equal in episodes, but differ in steps",
             su_name_in(family, least), su_amount_word(least->steps).text, su_name_in(family, most),
             su_amount_word(most->steps).text);
}

static void print_alone(su_report *report, const su_family *family) {
    const su_entry *entry = family->entries.members[0];
    const su_scores *scores = &entry->scores[family->metric];
    if (scores->count == 1) {
        su_print(report,
                 "%s reached a %s of **%s**. That is a single run, which says nothing of how much "
                 "the next would differ.",
                 su_name_in(family, entry), score_name(report, family),
                 su_score_word(scores->about.iqm).text);
        return;
    }
    su_print(report, "%s reached a typical %s of **%s** in testing. Its %s ",
             su_name_in(family, entry), score_name(report, family),
             su_score_word(scores->about.iqm).text,
             su_counted(scores->count, entry->diverged ? "surviving run" : "run").text);
    if (scores->about.worst == scores->about.best)
        su_print(report, "all scored the same.");
    else
        su_print(report, "scored from %s to %s.", su_score_word(scores->about.worst).text,
                 su_score_word(scores->about.best).text);
}

static const char *leader_standing(const su_family *family) {
    const su_entry *leader = family->entries.members[0];
    if (find_outcomes(family, leader, 1).count + 1 == family->entries.count)
        return "did best";
    if (typical(family->entries.members[1], family) == typical(leader, family))
        return "tied for the highest score";
    return family->baseline ? "scored highest" : "scored highest, but is not a clear winner";
}

static void print_contest(su_report *report, const su_family *family) {
    const su_entry *leader = family->entries.members[0], *baseline = family->baseline;
    su_print(report, "**%s %s**. Its typical %s in testing is %s%s.", su_name_in(family, leader),
             leader_standing(family), score_name(report, family),
             su_score_word(typical(leader, family)).text,
             family == report->families ? ", and higher is better" : "");
    // Across tasks, the baseline is no natural rival, and the tables say the rest.
    if (baseline && family->crosses_tasks)
        return;
    if (baseline)
        su_print(report, " With %s, each is tested only against the baseline, %s (%s).",
                 su_counted(family->entries.count, "experiment").text, su_name_in(family, baseline),
                 su_score_word(typical(baseline, family)).text);
    print_outcomes(report, family, baseline ? baseline : leader);
    if (!baseline && !family->crosses_tasks)
        print_other_pairs(report, family, leader);
    print_budgets(report, family);
}

static void print_balance(su_report *report, const su_family *family) {
    const su_entry *leader = family->entries.members[0];
    const su_description *held = &leader->scores[SU_HELD_UPRIGHT].about;
    if (family->metric == SU_TEST_SCORE && held->best > 0 &&
        strcmp(family->task, su_task_of_metric(SU_HELD_UPRIGHT)) == 0)
        su_print(report,
                 " The median run of %s ended %s of its test episodes balanced upright, and the "
                 "best run %s.",
                 su_name_in(family, leader), su_percent_word(held->median).text,
                 su_percent_word(held->best).text);
}

void su_write_family_verdict(su_report *report, const su_family *family) {
    const char *place = su_family_place(&report->arena, family);
    if (family->crosses_tasks)
        su_print(report, "With the controllers of both Acrobot tasks tested on %s, ", place);
    else
        su_print(report, "On %s, ", place);
    if (!family->entries.members[0]->scores[family->metric].count)
        su_print(report, "**every run diverged**, so there is no score to report.");
    else if (family->entries.count == 1)
        print_alone(report, family);
    else
        print_contest(report, family);
    print_balance(report, family);
    su_print(report, "\n\n");
}

static void print_families(su_report *report) {
    // With one experiment on each of two tasks, only a test across them compares anything.
    const bool only_across = report->all.count == 2 && report->tasks.count == 2;
    size_t count = 0;
    for (size_t i = 0; i < report->family_count; i++) {
        const su_family *family = &report->families[i];
        const bool is_stated =
            family->metric == SU_TEST_SCORE || (su_is_shown_across(family) && only_across);
        if (is_stated && count++ < MAX_PARAGRAPHS)
            su_write_family_verdict(report, family);
    }
    if (count == 0)
        su_print(report, "No run has finished, so there is nothing to report yet.\n\n");
    if (count > MAX_PARAGRAPHS)
        su_print(report, "The tables below have the other %zu cases.\n\n", count - MAX_PARAGRAPHS);
}

void su_write_verdict(su_report *report, const char *findings) {
    print_families(report);
    if (*findings)
        su_print(report, "Across the cells of a sweep:\n\n%s\n", findings);
    su_write_claim_verdicts(report);
    bool has_tests = false;
    for (size_t i = 0; i < report->family_count; i++)
        has_tests |= report->families[i].comparison_count > 0;
    su_print(report,
             "A *run* trains one controller from scratch. Its score is the average of 100 test "
             "episodes that training never saw (*held out*). *Typical* is the mean of the middle "
             "half of the runs (the interquartile mean, IQM).%s\n\n",
             has_tests
                 ? " *Beat* means that luck is an unlikely explanation (p &lt; 0.05, allowing "
                   "for the number of comparisons)."
                 : "");
}
