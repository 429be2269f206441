#include "swingup/results.h"

#include "store/outside.h"
#include "store/results.h"

su_results *su_results_open(const char *folder, su_error *error) {
    su_error own;
    const locale_t host = su_use_c_locale();
    su_results *results = su_results_load(folder, error ? error : &own);
    uselocale(host);
    return results;
}

void su_results_close(su_results *results) {
    su_results_destroy(results);
}

size_t su_results_count(const su_results *results) {
    return results->experiment_count;
}

su_experiment_info su_results_describe(const su_results *results, size_t experiment) {
    const su_experiment_results *e = &results->experiments[experiment];
    return (su_experiment_info){.name = e->name,
                                .method = e->method,
                                .task = e->task,
                                .algorithm = e->algorithm,
                                .runs = e->run_count,
                                .test_seed = (uint64_t)e->test.seed,
                                .test_episodes = e->test.episodes};
}

double su_results_score(const su_results *results, size_t experiment, size_t run,
                        const char *name) {
    return su_run_measure(&results->experiments[experiment].runs[run], name);
}

bool su_results_condition_task(su_task *task, const su_results *results, size_t experiment,
                               su_error *error) {
    const su_test_settings *test = &results->experiments[experiment].test;
    const locale_t host = su_use_c_locale();
    bool changed = true;
    for (size_t i = 0; changed && i < test->condition_count; i++) {
        su_line_of_text key;
        snprintf(key.text, sizeof key.text, "conditions.%s", test->conditions[i].key);
        changed = su_task_change(task, key.text, test->conditions[i].value, error);
    }
    uselocale(host);
    return changed;
}

bool su_results_write_outside(const char *folder, const su_outside *entries, size_t count,
                              const su_results *results, size_t experiment, su_error *error) {
    su_error own;
    const locale_t host = su_use_c_locale();
    const bool written = su_outside_write(
        folder, entries, count, results->experiments[experiment].test, error ? error : &own);
    uselocale(host);
    return written;
}
