#include "store/difference.h"

#include <stdio.h>
#include <string.h>

#include "store/description.h"
#include "store/journal.h"

enum { MAX_LISTED = 5 };

static void print_value(su_text *text, const json_t *value) {
    if (!value || json_is_string(value))
        su_text_printf(text, "%.64s", value ? json_string_value(value) : "not set");
    else
        su_dump_json(text, value, 0);
}

static bool same(const json_t *before, const json_t *now) {
    return json_equal(before, now) || (!before && !now);
}

static void list(su_difference *d, const char *label, const json_t *before, const json_t *now) {
    if (++d->count > MAX_LISTED)
        return;
    su_text_printf(&d->words, "%s%.64s was ", d->count > 1 ? "; " : "", label);
    print_value(&d->words, before);
    su_text_printf(&d->words, " and is now ");
    print_value(&d->words, now);
}

// One that no option undoes. True if there is none.
static bool compare(su_difference *d, const char *label, const json_t *before, const json_t *now) {
    if (same(before, now))
        return true;
    list(d, label, before, now);
    d->is_undone = false;
    return false;
}

static void add_option(su_difference *d, json_t *options, const char *prefix, const char *key,
                       const json_t *value, bool quoted) {
    su_text path = {0}, yaml = {0};
    su_text_printf(&path, "%s%s", prefix, key);
    if (json_is_string(value) && !quoted)
        su_text_printf(&yaml, "%s", json_string_value(value));
    else
        su_dump_json(&yaml, value, JSON_COMPACT);
    d->is_undone &= !path.failed && !yaml.failed &&
                    json_object_set_new(options, path.bytes, json_string(yaml.bytes)) == 0;
    su_text_free(&path);
    su_text_free(&yaml);
}

static void compare_for_study(su_difference *d, const char *key, const json_t *before,
                              const json_t *now) {
    if (same(before, now))
        return;
    list(d, key, before, now);
    add_option(d, d->study_options, "", key, before, false);
}

static void compare_budgets(su_difference *d, json_t *before, const json_t *now) {
    if (same(before, now))
        return;
    list(d, "budget", before, now);
    void *only = json_object_iter(before);
    add_option(d, d->own_options, "budget.", json_object_iter_key(only),
               json_object_iter_value(only), false);
}

// The stored settings as a struct, where a setting that they predate has its earlier value.
static void *recall(su_difference *d, su_arena *arena, const su_setting *table, size_t size,
                    json_t *stored) {
    void *values = su_settings_create(arena, table, size);
    const char *name;
    json_t *value;
    for (const su_setting *s = table; values && s->name; s++)
        if (s->earlier)
            su_setting_parse(values, s, s->earlier, NULL);
    json_object_foreach (stored, name, value) {
        if (values && !su_settings_set(values, table, name, json_string_value(value), NULL))
            snprintf(d->outdated.text, sizeof d->outdated.text,
                     "with %.24s: %.24s, which is no longer accepted", name,
                     json_string_value(value));
    }
    return values;
}

// `unseen` has a bit for each of the first rows that is not compared.
static void compare_settings(su_difference *d, const char *prefix, const su_setting *table,
                             size_t size, uint64_t unseen, json_t *before, const json_t *now,
                             const su_task *task) {
    su_arena arena = {0};
    const void *values = recall(d, &arena, table, size, before);
    for (const su_setting *s = table; values && s->name; s++, unseen >>= 1) {
        json_t *was = json_string(su_setting_text(s, values).text);
        const json_t *is = json_object_get(now, s->name);
        if (!(unseen & 1) && su_setting_applies(s, values, task) && !same(was, is)) {
            list(d, s->name, was, is);
            add_option(d, d->own_options, prefix, s->name, was, s->type == SU_SETTING_TEXT);
        }
        json_decref(was);
    }
    d->count += arena.failed;
    su_arena_free(&arena);
}

#define BOTH(key) su_training_of(before, key), su_training_of(now, key)

static void compare_tasks(su_difference *d, json_t *before, json_t *now, const su_task *task) {
    if (!compare(d, "task", BOTH("task")) || !compare(d, "the task's source", BOTH("source")))
        return;
    // A file may move, as long as it stays the same.
    const bool same_build = same(BOTH("plugin_checksum"));
    compare_settings(d, "task.", task->type->settings, task->type->settings_size,
                     same_build ? task->type->path_settings : 0, BOTH("task_settings"), task);
    if (!same_build)
        snprintf(d->outdated.text, sizeof d->outdated.text, "on another build of the %s",
                 task->plugin ? "plug-in" : "environment");
    else if (!same(BOTH("task_revision")))
        snprintf(d->outdated.text, sizeof d->outdated.text,
                 "on revision %d of %.40s, which is now at %d",
                 (int)json_integer_value(su_training_of(before, "task_revision")), task->type->name,
                 task->type->revision);
    d->task_is_gone = d->outdated.text[0];
}

static void compare_algorithms(su_difference *d, json_t *before, json_t *now,
                               const su_experiment *experiment) {
    const su_algorithm *algorithm = experiment->algorithm;
    if (!compare(d, "algorithm", BOTH("algorithm")))
        return;
    compare_settings(d, "", algorithm->settings, algorithm->settings_size, 0, BOTH("settings"),
                     experiment->task);
    if (!same(BOTH("algorithm_revision")))
        snprintf(d->outdated.text, sizeof d->outdated.text,
                 "by revision %d of %.40s, which is now at %d",
                 (int)json_integer_value(su_training_of(before, "algorithm_revision")),
                 algorithm->name, algorithm->revision);
    if (same(BOTH("tune")))
        return;
    su_text_printf(&d->words, "%s`tune` has changed", d->count++ ? "; " : "");
    d->is_undone = false;
}

su_difference su_difference_find(json_t *before, json_t *now, const su_experiment *experiment) {
    su_difference d = {.is_undone = true};
    if (same(json_object_get(before, "training"), json_object_get(now, "training")))
        return d;
    d.own_options = json_object();
    d.study_options = json_object();
    compare_for_study(&d, "seed", BOTH("seed"));
    compare_tasks(&d, before, now, experiment->task);
    compare_algorithms(&d, before, now, experiment);
    compare_budgets(&d, BOTH("budget"));
    compare(&d, "conditions", BOTH("conditions"));
    compare(&d, "the checksum of start_from", BOTH("start_from"));
    const json_t *tested = su_training_of(before, "test"), *test = su_training_of(now, "test");
    compare_for_study(&d, "test.seed", json_object_get(tested, "seed"),
                      json_object_get(test, "seed"));
    compare_for_study(&d, "test.episodes", json_object_get(tested, "episodes"),
                      json_object_get(test, "episodes"));
    compare(&d, "test.conditions", json_object_get(tested, "conditions"),
            json_object_get(test, "conditions"));
    if (d.count > MAX_LISTED)
        su_text_printf(&d.words, "; and %d more", d.count - MAX_LISTED);
    return d;
}

void su_difference_free(su_difference *difference) {
    su_text_free(&difference->words);
    json_decref(difference->own_options);
    json_decref(difference->study_options);
}

// Adds it to a set, which keeps their order. `owner` is NULL for the study.
static void note_option(json_t *options, const char *owner, const char *key, const json_t *value) {
    json_t *option =
        owner ? json_sprintf("experiments.%s.%s=%s", owner, key, json_string_value(value))
              : json_sprintf("%s=%s", key, json_string_value(value));
    json_object_set_new(options, json_string_value(option), option);
}

// The options that all these experiments need alike.
static json_t *shared_options(const su_difference *differences, size_t count) {
    const char *key;
    json_t *value, *shared = json_copy(differences[0].own_options);
    void *spare;
    for (size_t i = 1; i < count; i++)
        json_object_foreach_safe(shared, spare, key, value) {
            if (!json_equal(value, json_object_get(differences[i].own_options, key)))
                json_object_del(shared, key);
        }
    return shared;
}

static void note_group(json_t *options, const json_t *universal, const su_difference *differences,
                       const su_experiment *cells, size_t count) {
    const char *key;
    json_t *value, *shared = shared_options(differences, count);
    for (size_t i = 0; i < count; i++) {
        json_object_foreach (differences[i].study_options, key, value) {
            note_option(options, NULL, key, value);
        }
        json_object_foreach (differences[i].own_options, key, value) {
            const char *owner = json_object_get(shared, key) ? cells[i].group : cells[i].name;
            note_option(options, json_object_get(universal, key) ? "*" : owner, key, value);
        }
    }
    json_decref(shared);
}

static void print_for_shell(su_text *line, const char *word) {
    static const char PLAIN[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+.=,/";
    const bool quoted = word[strspn(word, PLAIN)];
    su_text_append(line, "'", quoted);
    for (; *word; word++)
        su_text_append(line, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    su_text_append(line, "'", quoted);
}

void su_difference_options(su_text *line, const su_difference *differences, const su_study *study) {
    const su_experiment *cells = study->experiments;
    json_t *options = json_object();
    const bool several = strcmp(cells[0].group, cells[study->experiment_count - 1].group) != 0;
    json_t *universal = several ? shared_options(differences, study->experiment_count) : NULL;
    for (size_t first = 0, next = 0; first < study->experiment_count; first = next) {
        while (next < study->experiment_count && strcmp(cells[next].group, cells[first].group) == 0)
            next++;
        note_group(options, universal, differences + first, cells + first, next - first);
    }
    for (void *at = json_object_iter(options); at; at = json_object_iter_next(options, at)) {
        su_text_printf(line, " --set ");
        print_for_shell(line, json_object_iter_key(at));
    }
    json_decref(universal);
    json_decref(options);
}
