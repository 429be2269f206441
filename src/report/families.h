// Every test between experiments. A family holds all the tests on one measure, under one
// correction, so one pair has one verdict wherever the report speaks of it.
#pragma once

#include "report/entries.h"
#include "stats/rank_tests.h"

// One experiment, or several cells that each meet the cell in the same place on the other side.
typedef struct {
    const char *label; // plain text
    const su_scores *const *cells;
    size_t count;
} su_side;

// Why a comparison is made. Each kind gets an equal share of the family's level, as long as that
// gives none of its tests more than one of an earlier kind.
typedef enum {
    SU_PLANNED,   // by a claim or a contest of the config
    SU_CHAMPIONS, // the best cells of two sweeps, where not all pairs are tested
    SU_EFFECT,    // two values of a swept setting
    SU_PAIR,
    SU_GUEST, // a pair of which one trained on another task
    SU_COMPARISON_KINDS,
} su_comparison_kind;

typedef struct {
    su_test test;
    su_side a, b;
    su_comparison_kind kind;
    bool is_picked;              // its sides were picked as their sweeps' best
    const char *sweep, *setting; // of an effect, whose sides' labels are the setting's values
} su_comparison;

typedef struct su_family {
    const su_scores **members; // best first
    size_t count;
    const su_scores *baseline; // NULL if all pairs that trained on its task are tested
    su_comparison *comparisons;
    size_t comparison_count;
    double weight; // of all its tests
    struct su_family *next;
} su_family;

// A larger family tests each member against one baseline.
enum { SU_MAX_ALL_PAIRS = 12 };

// Makes the families of all the entries' own scores.
void su_compare_entries(su_report *report);

// Makes a family of any other number, for entries whose numbers mean the same. `metric` names it
// in comparisons.csv. NULL if no entry has such a number.
const su_family *su_judge(su_report *report, const su_group *entries, const char *metric,
                          su_value_of *value_of, const void *context);

// NULL if no run has a score with this key.
const su_family *su_family_of(const su_report *report, const su_scores *scores);

// That of test_score, for entries that were tested alike. NULL if none has a score.
const su_family *su_test_family(const su_report *report, const su_group *task);

// The entry's scores in the family, or NULL.
const su_scores *su_member_for(const su_family *family, const su_entry *entry);

// The family's test of these two, turned so that `a` is the first. False if it has none.
bool su_find_test(su_test *test, const su_family *family, su_side a, su_side b);
bool su_find_pair(su_test *test, const su_family *family, const su_scores *a, const su_scores *b);

// The p that this test has to reach if it is the family's strongest.
double su_level_of(const su_family *family, const su_test *test);

// The entries' scores on one metric. It has no cells unless they all have runs and one key.
su_side su_side_of(su_arena *arena, const su_group *entries, const char *metric);

// The mean of its cells' interquartile means.
double su_typical_of(su_side side);

// Those of one test's entries that take part in this study's contest. Of more than
// SU_MAX_ALL_PAIRS, only the best cells do.
su_group su_contestants(su_arena *arena, const su_group *entries, const su_results *study,
                        const su_contest *contest);
