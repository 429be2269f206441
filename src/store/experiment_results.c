#include "store/experiment_results.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "config/config.h"
#include "store/description.h"

// What makes no sense marks the arena as failed, so that one check follows all the reading.
static const char *read_text(su_arena *arena, const json_t *value) {
    arena->failed |= !json_is_string(value);
    return arena->failed ? "" : json_string_value(value);
}

static const su_pair *read_pairs(size_t *count, su_arena *arena, json_t *object) {
    su_pair *pairs = SU_SCRATCH(arena, su_pair, json_object_size(object));
    arena->failed |= !json_is_object(object);
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (pairs)
            pairs[(*count)++] = (su_pair){key, read_text(arena, value)};
    }
    return pairs;
}

static su_setting_facts read_setting_facts(const json_t *stored) {
    const char *role = su_json_text(stored, "role"), *initial = su_json_text(stored, "default");
    su_setting_facts facts = {SU_PHYSICS, initial ? initial : "", su_json_text(stored, "in_test")};
    for (int i = 0; role && su_role_names[i]; i++)
        if (strcmp(role, su_role_names[i]) == 0)
            facts.role = (su_role)i;
    return facts;
}

static void read_task_facts(su_experiment_results *e, su_arena *arena, const json_t *stored) {
    const json_t *metrics = json_object_get(stored, "metrics");
    e->metric_count = json_array_size(metrics);
    su_metric_facts *metric = SU_SCRATCH(arena, su_metric_facts, e->metric_count);
    su_setting_facts *settings = SU_SCRATCH(arena, su_setting_facts, e->task_setting_count);
    e->metrics = metric;
    e->task_setting_facts = settings;
    for (size_t i = 0; !arena->failed && i < e->metric_count; i++) {
        const json_t *m = json_array_get(metrics, i);
        metric[i] =
            (su_metric_facts){read_text(arena, json_object_get(m, "name")),
                              read_text(arena, json_object_get(m, "title")),
                              su_json_text(m, "task"), json_is_true(json_object_get(m, "is_score")),
                              json_is_true(json_object_get(m, "from_rest"))};
    }
    for (size_t i = 0; !arena->failed && i < e->task_setting_count; i++)
        settings[i] = read_setting_facts(
            json_object_get(json_object_get(stored, "settings"), e->task_settings[i].key));
    if (json_unpack(json_object_get(stored, "reference"), "[FF]", &e->reference_low,
                    &e->reference_high) != 0 ||
        e->reference_low >= e->reference_high)
        e->reference_low = e->reference_high = NAN;
}

static void read_robustness(su_experiment_results *e, su_arena *arena, const json_t *stored) {
    e->robustness_count = json_array_size(stored);
    su_variation *list = SU_SCRATCH(arena, su_variation, e->robustness_count);
    e->robustness = list;
    for (size_t i = 0; !arena->failed && i < e->robustness_count; i++)
        arena->failed =
            json_unpack(json_array_get(stored, i), "[ss]", &list[i].setting, &list[i].value) != 0;
}

static su_searched_range read_range(su_arena *arena, json_t *stored) {
    su_searched_range range = {.low = NAN, .high = NAN};
    int is_log = 0, low_is_limit = 0, high_is_limit = 0;
    json_t *listed = NULL;
    arena->failed |=
        json_unpack(stored, "{ss s?F s?F s?b s?b s?b s?o}", "setting", &range.setting, "low",
                    &range.low, "high", &range.high, "log", &is_log, "low_is_limit", &low_is_limit,
                    "high_is_limit", &high_is_limit, "choices", &listed) != 0;
    range.is_log = is_log;
    range.low_is_limit = low_is_limit;
    range.high_is_limit = high_is_limit;
    range.choice_count = json_array_size(listed);
    const char **choices = listed ? SU_SCRATCH(arena, const char *, range.choice_count) : NULL;
    for (size_t i = 0; choices && i < range.choice_count; i++)
        choices[i] = read_text(arena, json_array_get(listed, i));
    range.choices = choices;
    arena->failed |= !range.choice_count && !(range.low <= range.high);
    return range;
}

static su_tuning_results read_tuning(su_arena *arena, const json_t *stored) {
    const json_t *ranges = json_object_get(stored, "space");
    const json_t *points = json_object_get(stored, "trials");
    su_searched_range *space = SU_SCRATCH(arena, su_searched_range, json_array_size(ranges));
    su_trial_results *trials = SU_SCRATCH(arena, su_trial_results, json_array_size(points));
    for (size_t i = 0; !arena->failed && i < json_array_size(ranges); i++)
        space[i] = read_range(arena, json_array_get(ranges, i));
    for (size_t i = 0; !arena->failed && i < json_array_size(points); i++) {
        su_trial_results *trial = &trials[i];
        trial->score = NAN;
        trial->settings = read_pairs(&trial->setting_count, arena, json_array_get(points, i));
        arena->failed |= trial->setting_count != json_array_size(ranges);
        for (size_t j = 0; !arena->failed && j < trial->setting_count; j++)
            arena->failed = strcmp(trial->settings[j].key, space[j].setting) != 0;
    }
    const bool has_defaults = json_is_true(json_object_get(stored, "has_defaults"));
    return (su_tuning_results){.space = space,
                               .space_count = json_array_size(ranges),
                               .trials = trials,
                               .trial_count = json_array_size(points),
                               .defaults = has_defaults && json_array_size(points) ? 0 : -1,
                               .winner = -1};
}

static bool read_training(su_experiment_results *e, su_arena *arena, json_t *training) {
    json_t *budget, *test_conditions;
    json_int_t test_seed;
    const char *source = "";
    if (json_unpack(training, "{ss s?s s?s si ss si so s{sI si so}}", "task", &e->task,
                    "plugin_checksum", &e->task_build, "source", &source, "task_revision",
                    &e->task_revision, "algorithm", &e->algorithm, "algorithm_revision",
                    &e->algorithm_revision, "budget", &budget, "test", "seed", &test_seed,
                    "episodes", &e->test.episodes, "conditions", &test_conditions) != 0)
        return false;
    // Two simulators may share an id.
    e->task_build = e->task_build ? e->task_build : source;
    e->test.seed = test_seed;
    e->test.conditions = read_pairs(&e->test.condition_count, arena, test_conditions);
    e->task_settings =
        read_pairs(&e->task_setting_count, arena, json_object_get(training, "task_settings"));
    e->settings = read_pairs(&e->setting_count, arena, json_object_get(training, "settings"));
    e->conditions = read_pairs(&e->condition_count, arena, json_object_get(training, "conditions"));
    e->tuning = read_tuning(arena, json_object_get(training, "tune"));
    e->budget.unit = json_object_get(budget, su_budget_keys[SU_STEPS]) ? SU_STEPS : SU_EPISODES;
    e->budget.amount = json_integer_value(json_object_get(budget, su_budget_keys[e->budget.unit]));
    return e->test.episodes > 0 && e->budget.amount >= (strcmp(e->algorithm, SU_OUTSIDE) != 0);
}

bool su_experiment_unpack(su_experiment_results *e, su_arena *arena, json_t *description,
                          const json_t *tasks) {
    *e = (su_experiment_results){0};
    const char *facts;
    json_t *swept, *training;
    json_int_t runs;
    int evolved;
    if (json_unpack(description, "{ss ss ss so sI ss sb ss s?s so}", "name", &e->name, "group",
                    &e->group, "method", &e->method, "swept", &swept, "runs", &runs, "score_name",
                    &e->score_name, "evolved", &evolved, "task_facts", &facts, "start_from",
                    &e->start_from, "training", &training) != 0 ||
        !read_training(e, arena, training))
        return false;
    e->planned_runs = (int)runs;
    e->evolved = evolved;
    e->swept = read_pairs(&e->swept_count, arena, swept);
    read_task_facts(e, arena, json_object_get(tasks, facts));
    read_robustness(e, arena, json_object_get(description, "robustness"));
    return !arena->failed && runs > 0 && runs < INT_MAX && su_description_key(description) % 2;
}
