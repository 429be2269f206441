// Which experiments are tested against which. A Holm family is one task and one metric.
#pragma once

#include "report/entries.h"
#include "stats/rank_tests.h"

// A larger family tests each member against one baseline.
enum { SU_MAX_ALL_PAIRS = 10 };

typedef struct {
    const su_entry *a, *b;
    su_test test;
} su_comparison;

typedef struct su_family {
    su_metric metric;
    const char *task; // that measures the metric
    const char *with; // its changed settings, where they tell this family from another; or ""
    su_group entries; // by standing
    const su_entry *baseline; // NULL if all pairs are tested
    su_comparison *comparisons;
    size_t comparison_count;
    bool crosses_tasks; // its members trained on different tasks
} su_family;

void su_compare_entries(su_report *report);

// Whether the metric measures the same thing for both.
bool su_comparable(const su_entry *a, const su_entry *b, su_metric metric);

// The runs a side that might settle one undecided test of `tests`, as "about 40 runs each".
su_word su_runs_to_settle(const su_test *test, size_t tests, size_t runs);

su_word su_runs_to_settle_pair(const su_family *family, const su_comparison *c);

// Whether it sets the controllers of the Acrobot's two tasks against each other, held out.
bool su_is_shown_across(const su_family *family);

// As markdown, and as short as the family allows.
static inline const char *su_name_in(const su_family *family, const su_entry *entry) {
    return family->crosses_tasks ? entry->name : entry->short_name;
}

// The task and its settings, as markdown.
const char *su_family_place(su_arena *arena, const su_family *family);
