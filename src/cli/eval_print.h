// What `eval` prints.
#pragma once

#include "cli/table.h"
#include "eval/evaluate.h"

// One policy's results: on the plain test, and then under each change.
typedef struct {
    const char *path;
    const su_task *task;
    const char *label; // of the task
    su_exam exam;
    const su_pair *changes;
    size_t change_count;
    su_assessment *results; // [1 + change_count]
} su_scored_policy;

bool su_eval_print_json(const su_scored_policy *scored, su_arena *arena, su_error *error);

// The plain test in full.
void su_eval_print_text(const su_scored_policy *scored);

// A row for each result, after the headings if they are the first.
void su_eval_add_rows(su_table *table, const su_scored_policy *scored);
void su_eval_print_table(su_table *table, su_exam exam);
