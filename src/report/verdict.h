// What a family's tests come to, in words. All text here is markdown.
#pragma once

#include "report/families.h"

// The members of a family that one verdict is about, best first.
typedef struct {
    const su_family *family;
    const su_scores **members;
    size_t count;
    bool crosses_tasks; // they trained on different tasks
} su_field;

// With `entries` NULL, the whole family. It has no members if the family is NULL.
su_field su_field_of(su_arena *arena, const su_family *family, const su_group *entries);

// As short as the field allows.
const char *su_name_in(const su_field *field, const su_scores *member);

// How many of the others the first member beat, and that member if it beat them all; or NULL.
size_t su_count_beaten(const su_field *field);
const su_scores *su_clear_winner(const su_field *field);

// What a verdict says beside each name.
typedef enum { SU_NAMES_ALONE, SU_WITH_SCORES, SU_WITH_COSTS } su_detail;

// "**`a` did best**. It beat `b` and `c`." The field has at least one member.
const char *su_verdict_on(su_arena *arena, const su_field *field, su_detail detail);

// A sentence, after a space, if no scores could have given this field a winner; otherwise "".
const char *su_too_few_runs(su_arena *arena, const su_field *field);

// The verdict on a whole family, by names alone.
const char *su_family_sentence(su_report *report, const su_family *family);

// Whether any outcome of these two sides' runs could have reached significance.
bool su_could_decide(const su_family *family, const su_test *test, su_side a, su_side b);

// The runs a side that might settle an undecided test, as "about 40 runs each".
su_word su_runs_to_settle(const su_family *family, const su_test *test, su_side a, su_side b);
