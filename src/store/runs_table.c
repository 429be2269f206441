#include "store/runs_table.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "config/config.h"
#include "core/csv.h"
#include "core/suggest.h"
#include "store/folder.h"
#include "store/record.h"

static const char FIXED_COLUMNS[] =
    "experiment,task,algorithm,run,status,steps,episodes,seconds,train_score,test_score,return_100,"
    "height_100,height_rest,peak_height,held_upright,policy,seed,updates,best_score,best_policy,"
    "best_steps,validation_score,method,cause,resumed_inexactly";

// The keys of these objects, in the order in which they were first met.
typedef struct {
    json_t *metrics, *settings;
} further_columns;

static bool is_fixed(const char *name) {
    const size_t length = strlen(name);
    for (const char *at = FIXED_COLUMNS; length && (at = strstr(at, name)); at++)
        if ((at == FIXED_COLUMNS || at[-1] == ',') && (at[length] == ',' || !at[length]))
            return true;
    return false;
}

static bool is_first_measure(const char *name) {
    const char *const *first = su_first_measures;
    while (*first && strcmp(*first, name) != 0)
        first++;
    return *first;
}

static further_columns find_columns(const su_results *results) {
    const further_columns columns = {json_object(), json_object()};
    for (size_t i = 0; i < results->experiment_count; i++) {
        const su_experiment_results *e = &results->experiments[i];
        for (size_t j = 0; j < e->metric_count; j++)
            if (!is_first_measure(e->metrics[j].name))
                json_object_set(columns.metrics, e->metrics[j].name, json_null());
        for (size_t j = 0; j < e->swept_count; j++)
            json_object_set(columns.settings, e->swept[j].key, json_null());
        for (size_t j = 0; j < e->tuning.space_count; j++)
            json_object_set(columns.settings, e->tuning.space[j].setting, json_null());
    }
    json_object_del(columns.settings, "task");
    json_object_del(columns.settings, "algorithm");
    return columns;
}

static void print_heads(su_text *csv, json_t *names, const char *prefix, const json_t *taken) {
    su_text head = {0};
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at)) {
        const char *name = json_object_iter_key(at);
        head.length = 0;
        su_text_printf(&head, "%s%s", is_fixed(name) || json_object_get(taken, name) ? prefix : "",
                       name);
        su_text_append(csv, ",", 1);
        su_csv_field(csv, head.failed ? name : head.bytes);
    }
    su_text_free(&head);
}

// An experiment has a value also for a setting that only others sweep.
static void print_setting(su_text *csv, const su_experiment_results *e, const char *key) {
    const char *value = su_pair_find(e->swept, e->swept_count, key), *rest;
    const su_word budget = su_real_text((double)e->budget.amount);
    if (!value && (rest = su_after_prefix(key, "task.")))
        value = su_pair_find(e->task_settings, e->task_setting_count, rest);
    if (!value && (rest = su_after_prefix(key, "conditions.")))
        value = su_pair_find(e->conditions, e->condition_count, rest);
    if (!value && (rest = su_after_prefix(key, "budget.")))
        value = strcmp(rest, su_budget_keys[e->budget.unit]) == 0 ? budget.text : NULL;
    if (!value)
        value = su_pair_find(e->settings, e->setting_count, key);
    su_text_append(csv, ",", 1);
    su_csv_field(csv, value ? value : "");
}

static void print_measure(su_text *csv, const su_run_result *run, const char *name) {
    const double value = su_run_measure(run, name);
    su_text_printf(csv, ",%s", isnan(value) ? "" : su_real_text(value).text);
}

static void print_run(su_text *csv, const su_results *results, const su_experiment_results *e,
                      const su_run_result *run, further_columns columns) {
    su_csv_fields(csv, (const char *[]){e->name, e->task, e->algorithm, NULL});
    su_text_printf(csv, ",%d,%s,%" PRId64 ",%" PRId64 ",%s", run->run,
                   su_run_status_names[run->status], run->steps, run->episodes,
                   su_real_text(run->seconds).text);
    for (const char *const *name = su_first_measures; *name; name++)
        print_measure(csv, run, *name);
    const bool has_policy = run->status == SU_RUN_OK && strcmp(e->algorithm, SU_OUTSIDE) != 0;
    su_text_printf(csv, ",%s,%" PRIu64, has_policy ? su_policy_name(e->name, run->run).text : "",
                   results->seed);
    print_measure(csv, run, SU_UPDATES);
    print_measure(csv, run, SU_BEST);
    const bool has_best = !isnan(su_run_measure(run, SU_BEST_STEPS));
    su_text_printf(csv, ",%s", has_best ? su_best_policy_name(e->name, run->run).text : "");
    print_measure(csv, run, SU_BEST_STEPS);
    print_measure(csv, run, SU_FINAL_VALIDATION);
    su_text_append(csv, ",", 1);
    su_csv_fields(csv,
                  (const char *[]){e->method, run->cause, run->inexact ? "true" : "false", NULL});
    for (void *at = json_object_iter(columns.metrics); at;
         at = json_object_iter_next(columns.metrics, at))
        print_measure(csv, run, json_object_iter_key(at));
    for (void *at = json_object_iter(columns.settings); at;
         at = json_object_iter_next(columns.settings, at))
        print_setting(csv, e, json_object_iter_key(at));
    su_text_append(csv, "\n", 1);
}

void su_print_runs_table(su_text *csv, const su_results *results) {
    const further_columns columns = find_columns(results);
    csv->failed |= !columns.metrics || !columns.settings;
    su_text_printf(csv, "%s", FIXED_COLUMNS);
    print_heads(csv, columns.metrics, "metric.", NULL);
    print_heads(csv, columns.settings, "setting.", columns.metrics);
    su_text_append(csv, "\n", 1);
    for (size_t i = 0; i < results->experiment_count; i++)
        for (size_t run = 0; run < results->experiments[i].run_count; run++)
            print_run(csv, results, &results->experiments[i], &results->experiments[i].runs[run],
                      columns);
    json_decref(columns.metrics);
    json_decref(columns.settings);
}
