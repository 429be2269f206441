// What each of an entry's scores measures. Only scores that measure the same are ever compared.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "report/gather.h"

// Sets of roles: the settings that bear on another task of the same plant, on the task's own test,
// and on anything.
enum {
    OF_PLANT = 1 << SU_PHYSICS,
    OF_TEST = OF_PLANT | 1 << SU_TIME_LIMIT | 1 << SU_TEST_ONLY,
    OF_ALL = OF_TEST | 1 << SU_TRAINING_ONLY,
};

// What else can set two tests apart. A title names only those in which the report's tests differ.
enum { BUILD, REVISION, SEED, EPISODES, TRAITS };

static const char *join(su_arena *arena, const char *first, const char *second) {
    return !*first ? second : !*second ? first : su_format(arena, "%s, %s", first, second);
}

static bool is_default(const char *value, const char *initial) {
    double given, usual;
    if (initial && su_parse_real(&given, value) && su_parse_real(&usual, initial))
        return given == usual;
    return initial && strcmp(value, initial) == 0;
}

static const char *changed_settings(su_arena *arena, const su_experiment_results *data, int roles) {
    const char *text = "";
    for (size_t i = 0; i < data->task_setting_count; i++) {
        const su_pair *pair = &data->task_settings[i];
        const su_setting_facts *facts = &data->task_setting_facts[i];
        if (roles >> facts->role & 1 && !is_default(pair->value, facts->initial))
            text = join(arena, text, su_format(arena, "%s=%s", pair->key, pair->value));
    }
    return text;
}

static const char *trait_of(su_arena *arena, const su_entry *entry, const void *trait) {
    const su_experiment_results *data = entry->data;
    switch (*(const int *)trait) {
    case BUILD:
        return su_format(arena, "build %s", *data->task_build ? data->task_build : "of swingup");
    case REVISION:
        return su_format(arena, "revision %d", data->task_revision);
    case SEED:
        return su_format(arena, "test seed %" PRId64, data->test.seed);
    default:
        return su_format(arena, "%d test episodes", data->test.episodes);
    }
}

static double measure_of(const su_run_result *run, const void *name) {
    return su_run_measure(run, name);
}

// `scores` has its metric, title, task and settings. `kind` is the same for all metrics that may
// measure the same, and the first `traits` bear on it.
static void add_scores(su_arena *arena, su_entry *entry, su_scores scores, const char *kind,
                       int traits, const bool *telling) {
    scores.entry = entry;
    scores.key = su_format(arena, "%s\n%s\n%s", kind, scores.task, scores.with);
    for (int i = 0; i < traits; i++) {
        const char *trait = trait_of(arena, entry, &i);
        scores.key = su_format(arena, "%s\n%s", scores.key, trait);
        scores.with = join(arena, scores.with, telling[i] ? trait : "");
    }
    su_collect_scores(&scores, arena, measure_of, scores.metric);
    entry->scores[entry->score_count++] = scores;
}

// Another number of episodes is another set of starts.
static double validation_episodes(const su_experiment_results *data) {
    double most = 0;
    for (size_t i = 0; i < data->run_count; i++)
        most = fmax(most, su_run_measure(&data->runs[i], SU_VALIDATION_EPISODES));
    return most;
}

// Runs may have been added to some that were trained without validation. Those would look as if
// they had reached nothing.
static bool is_validated(const su_experiment_results *data) {
    bool any = false;
    for (const su_run_result *run = data->runs; run < data->runs + data->run_count; run++) {
        const bool has_curve = su_run_curve(run, SU_VALIDATION).count;
        if (!has_curve && run->status == SU_RUN_OK)
            return false;
        any |= has_curve;
    }
    return any;
}

// A best fitness and a mean of exploring episodes are different measures. Both depend on the
// training's own starts and conditions, as the validation does.
static void measure_entry(su_arena *arena, su_entry *entry, const bool *telling) {
    const su_experiment_results *data = entry->data;
    entry->test = entry->scores = SU_SCRATCH(arena, su_scores, 3 + data->metric_count);
    if (!entry->scores)
        return;
    entry->changed = changed_settings(arena, data, OF_ALL);
    const char *conditions =
        su_pairs_text(arena, data->test.conditions, data->test.condition_count);
    const char *tested = join(arena, changed_settings(arena, data, OF_TEST), conditions);
    const char *plant = join(arena, changed_settings(arena, data, OF_PLANT), conditions);
    const char *practice = su_pairs_text(arena, data->conditions, data->condition_count);

    const su_scores own = {.title = data->score_name, .task = data->task, .with = tested};
    su_scores test = own, train = own, best = own;
    test.metric = SU_TEST;
    test.is_score = true;
    train.metric = SU_TRAIN;
    train.title = data->evolved ? "best training fitness" : "last 100 training episodes, exploring";
    train.with = join(arena, entry->changed, practice);
    best.metric = SU_BEST;
    best.title = su_format(arena, "%s of the best policy", data->score_name);
    add_scores(arena, entry, test, SU_TEST, TRAITS, telling);
    add_scores(arena, entry, train, train.title, SEED, telling);
    add_scores(arena, entry, best, SU_BEST, TRAITS, telling);
    for (const su_metric_facts *m = data->metrics; m < data->metrics + data->metric_count; m++) {
        const su_scores scores = {.metric = m->name,
                                  .title = m->title,
                                  .task = m->task ? m->task : data->task,
                                  .with = m->task ? plant : tested,
                                  .is_score = m->is_score && !m->from_rest};
        add_scores(arena, entry, scores, scores.is_score ? SU_TEST : m->name,
                   m->from_rest ? SEED : TRAITS, telling);
    }
    entry->is_standard = !*tested;
    entry->test_key = entry->test->key;
    if (is_validated(data))
        entry->validation_key =
            su_format(arena, "%s\n%s\n%g", entry->test_key, practice, validation_episodes(data));
}

void su_measure_entries(su_report *report) {
    su_arena *arena = &report->arena;
    const su_groups tasks = su_by_task_name(report);
    for (const su_group *task = tasks.items; task < tasks.items + tasks.count; task++) {
        bool telling[TRAITS];
        for (int i = 0; i < TRAITS; i++)
            telling[i] = su_group_by(arena, task, trait_of, &i).count > 1;
        for (size_t i = 0; i < task->count; i++)
            measure_entry(arena, task->members[i], telling);
    }
}
