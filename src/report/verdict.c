#include "report/verdict.h"

#include <stdio.h>
#include <string.h>

#include "core/numeric.h"

enum { MAX_NAMED = 4 };

su_field su_field_of(su_arena *arena, const su_family *family, const su_group *entries) {
    su_field field = {family,
                      .members = SU_SCRATCH(arena, const su_scores *, family ? family->count : 0)};
    for (size_t i = 0; field.members && family && i < family->count; i++) {
        const su_entry *entry = family->members[i]->entry;
        bool is_in = !entries;
        for (size_t j = 0; !is_in && j < entries->count; j++)
            is_in = entries->members[j] == entry;
        if (!is_in)
            continue;
        field.members[field.count++] = family->members[i];
        field.crosses_tasks |= strcmp(entry->data->task, field.members[0]->entry->data->task) != 0;
    }
    return field;
}

const char *su_name_in(const su_field *field, const su_scores *member) {
    return field->crosses_tasks ? member->entry->name : member->entry->short_name;
}

bool su_could_decide(const su_family *family, const su_test *test, su_side a, su_side b) {
    return a.count > 1 || su_least_p(a.cells[0]->ranked_count, b.cells[0]->ranked_count) <
                              su_level_of(family, test);
}

su_word su_runs_to_settle(const su_family *family, const su_test *test, su_side a, su_side b) {
    const double level = su_level_of(family, test);
    su_word word = {"over 10,000 runs each"};
    if (!su_could_decide(family, test, a, b)) {
        size_t runs = 2;
        while (su_least_p(runs, runs) >= level)
            runs++;
        snprintf(word.text, sizeof word.text, "at least %zu runs each", runs);
        return word;
    }
    const size_t runs = SU_MIN(a.cells[0]->ranked_count, b.cells[0]->ranked_count);
    const double needed = fmax(su_runs_needed(test, level) / (double)a.count, (double)runs + 1);
    // It is a rough estimate, so it gets two digits.
    const double unit = needed > 1000 ? 100 : needed > 100 ? 10 : 1;
    if (needed <= 1e4)
        snprintf(word.text, sizeof word.text, "about %s runs each",
                 su_grouped(ceil(needed / unit) * unit).text);
    return word;
}

// The members against which one came out one way.
typedef struct {
    const su_scores *named[MAX_NAMED];
    size_t count, hopeless;    // the tests that had too few runs to decide anything
    su_side subject, clearest; // the rival whose runs overlap its own the least
    su_test test;              // against that one
} outcomes;

static outcomes find_outcomes(const su_field *field, size_t subject, int outcome) {
    outcomes found = {.subject = {"", &field->members[subject], 1}};
    for (size_t i = 0; i < field->count; i++) {
        const su_side rival = {"", &field->members[i], 1};
        su_test test;
        if (!su_find_test(&test, field->family, found.subject, rival) ||
            su_winner(&test) != outcome)
            continue;
        found.hopeless += !su_could_decide(field->family, &test, found.subject, rival);
        if (!found.count || fabs(test.improvement - 0.5) > fabs(found.test.improvement - 0.5)) {
            found.clearest = rival;
            found.test = test;
        }
        if (found.count++ < MAX_NAMED)
            found.named[found.count - 1] = field->members[i];
    }
    return found;
}

size_t su_count_beaten(const su_field *field) {
    return field->count ? find_outcomes(field, 0, 1).count : 0;
}

const su_scores *su_clear_winner(const su_field *field) {
    return field->count > 1 && su_count_beaten(field) + 1 == field->count ? field->members[0]
                                                                          : NULL;
}

// A verdict being written.
typedef struct {
    su_text text;
    const su_field *field;
    su_detail detail;
} speech;

#define say(speech, ...) su_text_printf(&(speech)->text, __VA_ARGS__)

// " (-90.0, with 2 runs diverged; 200k steps in 0.7 s)"
static void say_score(speech *s, const su_scores *scores) {
    const su_entry *entry = scores->entry;
    if (s->detail == SU_NAMES_ALONE)
        return;
    if (!scores->count) {
        say(s, " (no run has a score)");
        return;
    }
    say(s, " (%s", su_word_in(scores, scores->about.iqm).text);
    if (entry->diverged)
        say(s, ", with %s diverged", su_counted(entry->diverged, "run").text);
    if (s->detail == SU_WITH_COSTS && !entry->is_outside)
        say(s, "; %s steps in %s s", su_amount_word(entry->steps).text,
            su_amount_word(entry->seconds).text);
    say(s, ")");
}

// "`b` by 3.5" where the typical scores tell the story of the test, or else "`b` (-90.0)".
static void say_rivals(speech *s, const outcomes *found, int outcome) {
    const size_t named = found->count > MAX_NAMED ? MAX_NAMED - 1 : found->count;
    for (size_t i = 0; i < named; i++) {
        const su_scores *rival = found->named[i];
        const double lead = outcome * (found->subject.cells[0]->about.iqm - rival->about.iqm);
        say(s, "%s%s", su_list_joint(i, named + (named < found->count)),
            su_name_in(s->field, rival));
        if (s->detail == SU_WITH_SCORES && lead > 0 && rival->count == rival->ranked_count)
            say(s, " by %s", su_score_word(lead).text);
        else
            say_score(s, rival);
    }
    if (named < found->count)
        say(s, " and %s", su_counted(found->count - named, "other").text);
    say(s, ".");
}

static void say_runs_needed(speech *s, const outcomes *open) {
    const su_scores *subject = open->subject.cells[0], *rival = open->clearest.cells[0];
    const su_word runs =
        su_runs_to_settle(s->field->family, &open->test, open->subject, open->clearest);
    if (open->hopeless == open->count)
        say(s, " With %s, a pair can never reach significance, whatever the scores: that takes %s.",
            su_counted(SU_MIN(subject->ranked_count, rival->ranked_count), "run").text, runs.text);
    else if (open->test.improvement == 0.5)
        say(s, " Their runs rank alike.");
    else if (subject->about.iqm == rival->about.iqm)
        say(s, " Showing that their runs differ would take %s.", runs.text);
    else if (open->count == 1)
        say(s, " If that gap is real, showing it would take %s.", runs.text);
    else
        say(s, " If those gaps are real, showing even one would take %s.", runs.text);
}

static void say_outcomes(speech *s) {
    for (int outcome = 1; outcome >= -1; outcome -= 2) {
        const outcomes found = find_outcomes(s->field, 0, outcome);
        if (!found.count)
            continue;
        say(s, outcome > 0 ? " It beat " : " It lost to ");
        say_rivals(s, &found, outcome);
    }
    const outcomes open = find_outcomes(s->field, 0, 0);
    if (!open.count)
        return;
    say(s, open.hopeless == open.count ? " Behind it: " : " The data cannot tell it apart from ");
    say_rivals(s, &open, 0);
    if (s->detail != SU_NAMES_ALONE || open.hopeless == open.count)
        say_runs_needed(s, &open);
}

static void say_against_baseline(speech *s, size_t place) {
    const su_scores *baseline = s->field->members[place];
    const outcomes above = find_outcomes(s->field, place, -1);
    const outcomes open = find_outcomes(s->field, place, 0);
    say(s, " The %s are too many to test in all pairs, so each meets the baseline, %s",
        su_counted(s->field->count, "experiment").text, su_name_in(s->field, baseline));
    say_score(s, baseline);
    if (open.hopeless + 1 == s->field->count) {
        say(s, ".");
        say_runs_needed(s, &open);
        return;
    }
    if (open.count + 1 == s->field->count) {
        say(s, ", and the data cannot tell any apart from it.");
        return;
    }
    say(s, ": %zu beat it%s, and %zu lost to it.", above.count,
        above.named[0] == s->field->members[0] ? ", the leader included"
        : above.count                          ? ", though not the leader"
                                               : "",
        find_outcomes(s->field, place, 1).count);
}

static void say_alone(speech *s, const char *title) {
    const su_scores *scores = s->field->members[0];
    const su_description *about = &scores->about;
    say(s, "%s reached a %s%s of **%s**. ", su_name_in(s->field, scores),
        scores->count > 1 ? "typical " : "", title, su_word_in(scores, about->iqm).text);
    const char *noun = scores->count < scores->ranked_count ? "surviving run" : "run";
    if (scores->count == 1)
        say(s, "That is a single run, which says nothing of how much the next would differ.");
    else if (about->worst == about->best)
        say(s, "Its %s all scored the same.", su_counted(scores->count, noun).text);
    else
        say(s, "Its %s scored from %s to %s.", su_counted(scores->count, noun).text,
            su_word_in(scores, about->worst).text, su_word_in(scores, about->best).text);
}

// Where the leader has not met all the others, the baseline's place; or else 0.
static size_t place_of_subject(const su_field *field) {
    size_t place = 0;
    while (place < field->count && field->members[place] != field->family->baseline)
        place++;
    su_test test;
    for (size_t i = 1; place < field->count && i < field->count; i++)
        if (!su_find_pair(&test, field->family, field->members[0], field->members[i]))
            return place;
    return 0;
}

static void say_contest(speech *s, const char *title) {
    const su_field *field = s->field;
    const su_scores *leader = field->members[0];
    const size_t subject = place_of_subject(field);
    const char *standing = "ranks first, but is not a clear winner";
    if (su_clear_winner(field))
        standing = "did best";
    else if (s->detail != SU_NAMES_ALONE && field->members[1]->about.iqm == leader->about.iqm)
        standing = "ties for first";
    say(s, "**%s %s**", su_name_in(field, leader), standing);
    if (s->detail == SU_WITH_SCORES)
        say(s, ", with a typical %s of %s", title, su_word_in(leader, leader->about.iqm).text);
    else
        say_score(s, leader);
    say(s, ".");
    if (subject)
        say_against_baseline(s, subject);
    else
        say_outcomes(s);
}

const char *su_verdict_on(su_arena *arena, const su_field *field, su_detail detail) {
    speech s = {.field = field, .detail = detail};
    const su_scores *leader = field->members[0], *titled = leader;
    for (size_t i = 0; i < field->count; i++)
        titled = field->members[i] == field->members[i]->entry->test ? field->members[i] : titled;
    const char *title = su_markdown_text(arena, titled->title);
    if (!leader->count)
        say(&s, "**no run has a score**.");
    else if (field->count > 1)
        say_contest(&s, title);
    else if (detail == SU_NAMES_ALONE)
        say(&s, "%s has no rival.", su_name_in(field, leader));
    else
        say_alone(&s, title);
    return su_keep_text(arena, &s.text);
}

const char *su_too_few_runs(su_arena *arena, const su_field *field) {
    speech s = {.field = field};
    const outcomes open = find_outcomes(field, place_of_subject(field), 0);
    if (open.count && open.hopeless + 1 == field->count)
        say_runs_needed(&s, &open);
    return su_keep_text(arena, &s.text);
}

const char *su_family_sentence(su_report *report, const su_family *family) {
    const su_field field = su_field_of(&report->arena, family, NULL);
    return field.count ? su_verdict_on(&report->arena, &field, SU_NAMES_ALONE) : "";
}
