#include "store/description.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/config.h"
#include "core/checksum.h"
#include "core/words.h"
#include "policy/policy_file.h"
#include "store/journal.h"

// These two take `value` over, and give NULL once anything is missing.
static json_t *with_member(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static json_t *with_item(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

// Frees the text. The lowest bit is set, which keeps the keys 0 and 2 for other uses.
static json_t *checksum_of(su_text *text) {
    json_t *digits =
        text->failed ? NULL
                     : json_sprintf("%016" PRIx64, su_checksum(text->bytes, text->length, 0) | 1);
    su_text_free(text);
    return digits;
}

static json_t *describe_pairs(const su_pair *pairs, size_t count) {
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        object = with_member(object, pairs[i].key, json_string(pairs[i].value));
    return object;
}

static json_t *describe_settings(const su_setting *table, const void *values) {
    json_t *object = json_object();
    for (const su_setting *s = table; s->name; s++)
        object = with_member(object, s->name, json_string(su_setting_text(s, values).text));
    return object;
}

static json_t *describe_conditions(const su_task *task) {
    su_arena arena = {0};
    size_t count;
    const su_pair *pairs = su_task_conditions(&count, &arena, task);
    json_t *object = arena.failed ? NULL : describe_pairs(pairs, count);
    su_arena_free(&arena);
    return object;
}

// A setting that does not apply is as good as at its default, whatever its value.
static json_t *describe_roles(const su_task *task) {
    su_arena arena = {0};
    const su_task_type *type = task->type;
    const void *defaults = su_settings_create(&arena, type->settings, type->settings_size);
    json_t *roles = defaults ? json_object() : NULL;
    for (const su_setting *s = type->settings; roles && s->name; s++) {
        const bool applies = su_setting_applies(s, task->settings, task);
        roles = with_member(roles, s->name,
                            json_pack("{ss ss ss*}", "role", su_role_names[s->role], "default",
                                      su_setting_text(s, applies ? defaults : task->settings).text,
                                      "in_test", s->in_test));
    }
    su_arena_free(&arena);
    return roles;
}

static json_t *describe_task(const su_task *task) {
    json_t *metrics = json_array();
    for (int i = 0; i < task->type->metric_count; i++) {
        const su_task_metric *m = &task->type->metrics[i];
        metrics = with_item(metrics,
                            json_pack("{ss ss ss* sb sb}", "name", m->name, "title",
                                      m->title ? m->title : m->name, "task", m->task, "is_score",
                                      m->is_task_score, "from_rest", m->fixed_start.key != NULL));
    }
    double low, high;
    return json_pack("{so so so*}", "settings", describe_roles(task), "metrics", metrics,
                     "reference",
                     su_task_reference(task, &low, &high) ? json_pack("[ff]", low, high) : NULL);
}

// Takes the facts over, and returns the name under which `tasks` now has them.
static json_t *file_facts(json_t *tasks, json_t *facts) {
    su_text text = {0};
    su_dump_json(&text, facts, JSON_COMPACT);
    json_t *name = checksum_of(&text);
    if (json_object_set_new(tasks, json_string_value(name), facts) == 0)
        return name;
    json_decref(name);
    return NULL;
}

static json_t *describe_dimension(const su_dimension *d) {
    if (!d->choices)
        return json_pack("{ss sf sf sb sb sb}", "setting", d->setting->name, "low", d->low, "high",
                         d->high, "log", d->is_log, "low_is_limit", d->low <= d->setting->min,
                         "high_is_limit", d->high >= d->setting->max);
    json_t *choices = json_array();
    bool reaches_min = false, reaches_max = false;
    for (size_t i = 0; i < d->choice_count; i++) {
        choices = with_item(choices, json_string(d->choices[i]));
        double value;
        if (su_parse_real(&value, d->choices[i])) {
            reaches_min |= value <= d->setting->min;
            reaches_max |= value >= d->setting->max;
        }
    }
    return json_pack("{ss so sb sb}", "setting", d->setting->name, "choices", choices,
                     "low_is_limit", reaches_min, "high_is_limit", reaches_max);
}

static json_t *describe_tuning(const su_tuning *tuning) {
    json_t *space = json_array(), *trials = json_array();
    for (size_t i = 0; i < tuning->dimension_count; i++)
        space = with_item(space, describe_dimension(&tuning->space[i]));
    for (int i = 0; i < tuning->trial_count; i++)
        trials =
            with_item(trials, describe_pairs(tuning->trials[i].values, tuning->dimension_count));
    return json_pack("{so so sb}", "space", space, "trials", trials, "has_defaults",
                     tuning->has_defaults);
}

static json_t *describe_policy(const su_policy *policy) {
    su_text file = {0};
    su_policy_encode(&file, policy);
    return checksum_of(&file);
}

static json_t *describe_training(const su_study *study, const su_experiment *e) {
    const su_task *task = e->task;
    const su_test_settings *test = &study->test;
    json_t *training = json_pack(
        "{sI ss ss* si so so ss si so s{sI} s{sI si so}}", "seed", (json_int_t)study->seed, "task",
        task->type->name, "plugin_checksum", task->build.text[0] ? task->build.text : NULL,
        "task_revision", task->type->revision, "task_settings",
        describe_settings(task->type->settings, task->settings), "conditions",
        describe_conditions(task), "algorithm", e->algorithm->name, "algorithm_revision",
        e->algorithm->revision, "settings", describe_settings(e->algorithm->settings, e->settings),
        "budget", su_budget_keys[e->budget.unit], (json_int_t)e->budget.amount, "test", "seed",
        (json_int_t)test->seed, "episodes", test->episodes, "conditions",
        describe_pairs(test->conditions, test->condition_count));
    const su_pair source = su_task_source(task);
    if (!task->plugin && strcmp(source.key, "name") != 0)
        training = with_member(
            training, "source",
            json_sprintf("%s: %s", source.key, source.value ? source.value : task->type->name));
    if (e->start_from)
        training = with_member(training, "start_from", describe_policy(e->start_from));
    return e->tuning ? with_member(training, "tune", describe_tuning(e->tuning)) : training;
}

static json_t *with_key(json_t *description) {
    su_text text = {0};
    su_dump_json(&text, json_object_get(description, "name"), 0);
    su_dump_json(&text, json_object_get(description, "training"), JSON_COMPACT | JSON_SORT_KEYS);
    return with_member(description, "key", checksum_of(&text));
}

json_t *su_describe_experiment(json_t *tasks, const su_study *study, const su_experiment *e) {
    json_t *robustness = json_array();
    for (size_t i = 0; i < e->robustness_count; i++)
        robustness = with_item(robustness,
                               json_pack("[ss]", e->robustness[i].setting, e->robustness[i].value));
    return with_key(json_pack(
        "{ss ss ss so si ss sb so so so* so}", "name", e->name, "group", e->group, "method",
        e->method ? e->method : e->name, "swept", describe_pairs(e->swept, e->swept_count), "runs",
        e->runs, "score_name", e->task->type->score_name, "evolved",
        e->algorithm->optimizer != NULL, "task_facts",
        file_facts(tasks, describe_task(e->test_task ? e->test_task : e->task)), "robustness",
        robustness, "start_from", json_string(e->start_from_path), "training",
        describe_training(study, e)));
}

uint64_t su_description_key(const json_t *description) {
    const char *digits = su_json_text(description, "key");
    return digits ? strtoull(digits, NULL, 16) : 0;
}

su_task *su_described_task(const json_t *description) {
    const char *name = json_string_value(su_training_of(description, "task")), *key;
    if (!name || su_training_of(description, "plugin_checksum") ||
        su_training_of(description, "source"))
        return NULL;
    su_task *task = su_task_create(name, NULL);
    json_t *value;
    su_text pairs = {0};
    json_object_foreach (su_training_of(description, "task_settings"), key, value) {
        su_text_append(&pairs, &(su_pair){key, json_string_value(value)}, sizeof(su_pair));
    }
    if (task && (pairs.failed || !su_task_recall(task, (const su_pair *)pairs.bytes,
                                                 pairs.length / sizeof(su_pair), NULL))) {
        su_task_destroy(task);
        task = NULL;
    }
    su_text_free(&pairs);
    return task;
}

static void add_missing(json_t *stored, const su_setting *table, const void *values) {
    for (const su_setting *s = table; s->name; s++)
        if (!json_object_get(stored, s->name))
            json_object_set_new(stored, s->name, json_string(su_setting_text(s, values).text));
}

void su_complete_description(json_t *description) {
    su_task *task = su_described_task(description);
    if (task)
        add_missing(su_training_of(description, "task_settings"), task->type->settings,
                    task->settings);
    su_task_destroy(task);

    const char *name = json_string_value(su_training_of(description, "algorithm"));
    const su_algorithm *algorithm = name ? su_algorithm_find(name, NULL) : NULL;
    su_arena arena = {0};
    void *earlier = algorithm
                        ? su_settings_create(&arena, algorithm->settings, algorithm->settings_size)
                        : NULL;
    if (earlier) {
        for (const su_setting *s = algorithm->settings; s->name; s++)
            if (s->earlier)
                su_setting_parse(earlier, s, s->earlier, NULL);
        add_missing(su_training_of(description, "settings"), algorithm->settings, earlier);
    }
    su_arena_free(&arena);
}

// "all[task=CartPole-v1,algorithm=ppo]" gives "all[algorithm=ppo]".
static json_t *name_without_task(const json_t *description) {
    const char *name = su_json_text(description, "name");
    const char *task = su_json_text(json_object_get(description, "swept"), "task");
    su_arena arena = {0};
    const char *pair = su_format(&arena, "task=%s", task ? task : "");
    const char *from = name && task ? strstr(name, pair) : NULL,
               *to = from ? from + strlen(pair) : NULL;
    su_arena_free(&arena);
    if (!from || from == name)
        return json_string(name);
    // The comma after it goes too, or else the one before, or else both brackets.
    const bool is_last = *to != ',';
    from -= is_last;
    to += !is_last || (*from == '[' && *to);
    return json_sprintf("%.*s%s", (int)(from - name), name, to);
}

void su_upgrade_description(json_t *description, json_t *tasks) {
    json_t *training = json_object_get(description, "training");
    json_decref(with_key(json_incref(description)));
    json_object_set_new(description, "method", name_without_task(description));
    json_object_set_new(training, "task_revision", json_integer(0));
    json_object_set_new(training, "algorithm_revision", json_integer(0));
    json_object_set_new(training, "conditions", json_object());
    json_object_set_new(training, "test",
                        json_pack("{sO si s{}}", "seed", json_object_get(training, "seed"),
                                  "episodes", 100, "conditions"));
    // Of a plug-in, nothing is known but its settings' values.
    su_task *task = su_described_task(description);
    json_object_set_new(description, "task_facts",
                        file_facts(tasks, task ? describe_task(task) : json_object()));
    su_task_destroy(task);
}
