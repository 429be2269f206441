#include "store/manifest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/config.h"
#include "core/checksum.h"
#include "core/file.h"
#include "store/folder.h"

enum { MAX_FILE_SIZE = 1 << 30, MAX_LISTED_DIFFERENCES = 5 };

static json_t *drop(json_t *value) {
    json_decref(value);
    return NULL;
}

static json_t *describe_pairs(const su_pair *pairs, size_t count) {
    json_t *object = json_object();
    for (size_t i = 0; i < count; i++)
        if (json_object_set_new(object, pairs[i].key, json_string(pairs[i].value)) != 0)
            return drop(object);
    return object;
}

static json_t *describe_settings(const su_setting *table, const void *values) {
    su_arena arena = {0};
    size_t count;
    const su_pair *pairs = su_settings_pairs(&count, &arena, table, values);
    json_t *object = pairs ? describe_pairs(pairs, count) : NULL;
    su_arena_free(&arena);
    return object;
}

// The cells of a sweep follow each other, so one remembered plug-in saves nearly all reading.
typedef struct {
    const char *path;
    su_word checksum;
} known_plugin;

static bool learn_plugin(known_plugin *known, const char *path, su_error *error) {
    if (!path || (known->path && strcmp(known->path, path) == 0))
        return true;
    su_text file = {0};
    const bool read = su_file_read(&file, path, MAX_FILE_SIZE, error);
    known->path = path;
    snprintf(known->checksum.text, sizeof known->checksum.text, "%016" PRIx64,
             su_checksum(file.bytes, file.length, 0));
    su_text_free(&file);
    return read;
}

static json_t *describe_experiment(const su_experiment *experiment, uint64_t seed,
                                   const known_plugin *plugin) {
    const su_task *task = experiment->task;
    json_t *training = json_pack(
        "{s:I, s:s, s:s*, s:o, s:s, s:o, s:{s:I}}", "seed", (json_int_t)seed, "task",
        task->type->name, "plugin_checksum", task->plugin ? plugin->checksum.text : NULL,
        "task_settings", describe_settings(task->type->settings, task->settings), "algorithm",
        experiment->algorithm->name, "settings",
        describe_settings(experiment->algorithm->settings, experiment->settings), "budget",
        su_budget_keys[experiment->budget.unit], (json_int_t)experiment->budget.amount);
    return json_pack("{s:s, s:s, s:o, s:i, s:s, s:b, s:o}", "name", experiment->name, "group",
                     experiment->group, "swept",
                     describe_pairs(experiment->swept, experiment->swept_count), "runs",
                     experiment->runs, "score_name", task->type->score_name, "evolved",
                     experiment->algorithm->optimizer != NULL, "training", training);
}

static json_t *describe_platform(const su_platform *platform) {
    su_pair facts[SU_PLATFORM_FACTS];
    for (int i = 0; i < SU_PLATFORM_FACTS; i++)
        facts[i] = (su_pair){su_platform_names[i], platform->fact[i]};
    return describe_pairs(facts, SU_PLATFORM_FACTS);
}

// A study is named after its file, and a file's name need not be UTF-8.
static json_t *describe_label(const char *text) {
    json_t *label = json_string(text);
    return label ? label : json_string("study");
}

// A sweep varies few settings, and thousands of copies of the rest would fill the memory.
static void share_settings(json_t *experiment, const json_t *previous) {
    static const char *const KEYS[] = {"task_settings", "settings"};
    json_t *training = json_object_get(experiment, "training");
    for (size_t i = 0; i < SU_COUNT_OF(KEYS); i++) {
        json_t *earlier = json_object_get(json_object_get(previous, "training"), KEYS[i]);
        if (json_equal(earlier, json_object_get(training, KEYS[i])))
            json_object_set(training, KEYS[i], earlier);
    }
}

json_t *su_manifest_create(const su_study *study, const su_platform *platform, su_error *error) {
    json_t *manifest =
        json_pack("{s:s, s:o, s:o, s:o, s:I, s:O*, s:[], s:[]}", "format", SU_RESULTS_FORMAT,
                  "platform", describe_platform(platform), "name", describe_label(study->name),
                  "title", describe_label(study->title), "seed", (json_int_t)study->seed, "report",
                  study->report, "experiments", "set_aside");
    json_t *experiments = json_object_get(manifest, "experiments");
    known_plugin plugin = {0};
    for (size_t i = 0; i < study->experiment_count; i++) {
        const su_experiment *experiment = &study->experiments[i];
        if (!learn_plugin(&plugin, experiment->task->plugin, error))
            return drop(manifest);
        if (json_array_append_new(experiments,
                                  describe_experiment(experiment, study->seed, &plugin)) != 0) {
            su_fail(error, SU_FAILED,
                    "cannot describe experiment '%.200s': out of memory, or a name is not UTF-8",
                    experiment->name);
            return drop(manifest);
        }
        if (i > 0)
            share_settings(json_array_get(experiments, i), json_array_get(experiments, i - 1));
    }
    return manifest;
}

static int collect(const char *bytes, size_t size, void *text) {
    su_text_append(text, bytes, size);
    return 0;
}

static void dump(su_text *text, const json_t *value, size_t flags) {
    text->failed |= json_dump_callback(value, collect, text, flags | JSON_ENCODE_ANY) != 0;
}

bool su_manifest_write(const json_t *manifest, const char *folder, su_error *error) {
    su_text file = {0};
    dump(&file, manifest, JSON_INDENT(2));
    su_text_append(&file, "\n", 1);
    const bool written = su_file_write(su_path_in(folder, SU_PROVENANCE_FILE).text, &file, error);
    su_text_free(&file);
    return written;
}

static bool holds_strings(json_t *object) {
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (!json_is_string(value))
            return false;
    }
    return json_is_object(object);
}

bool su_manifest_unpack(su_manifest_entry *entry, json_t *experiment) {
    json_t *budget;
    json_int_t runs;
    if (json_unpack(experiment, "{s:s, s:s, s:o, s:I, s:s, s:b, s:{s:s, s:o, s:s, s:o, s:o}}",
                    "name", &entry->name, "group", &entry->group, "swept", &entry->swept, "runs",
                    &runs, "score_name", &entry->score_name, "evolved", &entry->evolved, "training",
                    "task", &entry->task, "task_settings", &entry->task_settings, "algorithm",
                    &entry->algorithm, "settings", &entry->settings, "budget", &budget) != 0)
        return false;
    entry->runs = (int)runs;
    entry->budget.unit = json_object_get(budget, su_budget_keys[SU_STEPS]) ? SU_STEPS : SU_EPISODES;
    entry->budget.amount =
        json_integer_value(json_object_get(budget, su_budget_keys[entry->budget.unit]));
    return runs > 0 && runs <= INT_MAX && entry->budget.amount > 0 && holds_strings(entry->swept) &&
           holds_strings(entry->task_settings) && holds_strings(entry->settings);
}

// `names` collects them, as no two experiments may share one.
static bool all_unpack(json_t *experiments, json_t *names) {
    for (size_t i = 0; i < json_array_size(experiments); i++) {
        su_manifest_entry entry;
        if (!su_manifest_unpack(&entry, json_array_get(experiments, i)) ||
            json_object_get(names, entry.name) || json_object_set(names, entry.name, json_null()))
            return false;
    }
    return json_is_array(experiments);
}

static bool is_complete(json_t *manifest) {
    json_t *report = NULL, *experiments, *set_aside, *names = json_object();
    const char *name, *title;
    json_int_t seed;
    const bool complete = json_unpack(manifest, "{s:s, s:s, s:I, s?o, s:o, s:o}", "name", &name,
                                      "title", &title, "seed", &seed, "report", &report,
                                      "experiments", &experiments, "set_aside", &set_aside) == 0 &&
                          (!report || json_is_object(report)) && json_array_size(experiments) > 0 &&
                          all_unpack(experiments, names) && all_unpack(set_aside, names);
    json_decref(names);
    return complete;
}

static bool check_manifest(json_t *manifest, const char *folder, su_error *error) {
    const char *format = json_string_value(json_object_get(manifest, "format"));
    const size_t family = strcspn(SU_RESULTS_FORMAT, "/") + 1;
    if (format && strcmp(format, SU_RESULTS_FORMAT) == 0 && is_complete(manifest))
        return true;
    if (format && strncmp(format, SU_RESULTS_FORMAT, family) == 0 &&
        strtod(format + family, NULL) > 1)
        return su_fail(error, SU_INVALID,
                       "%s is in the format %.40s, which is newer than " SU_RESULTS_FORMAT
                       " that swingup " SU_VERSION " reads; it needs a newer swingup",
                       folder, format);
    return su_fail(error, SU_FAILED,
                   "%s/" SU_PROVENANCE_FILE " is damaged; running the study again rewrites it",
                   folder);
}

json_t *su_manifest_read(const char *folder, su_error *error) {
    su_text file = {0};
    json_t *manifest = NULL;
    if (su_file_read(&file, su_path_in(folder, SU_PROVENANCE_FILE).text, MAX_FILE_SIZE, error)) {
        manifest = json_loadb(file.bytes, file.length, JSON_REJECT_DUPLICATES, NULL);
        if (!check_manifest(manifest, folder, error))
            manifest = drop(manifest);
    } else {
        su_fail_within(error, "%s is not a results folder", folder);
    }
    su_text_free(&file);
    return manifest;
}

uint64_t su_manifest_key(const json_t *experiment) {
    su_text text = {0};
    dump(&text, json_object_get(experiment, "name"), 0);
    dump(&text, json_object_get(experiment, "training"), JSON_COMPACT | JSON_SORT_KEYS);
    const uint64_t key = text.failed ? 0 : su_checksum(text.bytes, text.length, 0) | 1;
    su_text_free(&text);
    return key;
}

uint64_t *su_manifest_keys(su_arena *arena, const json_t *manifest) {
    const json_t *experiments = json_object_get(manifest, "experiments");
    uint64_t *keys = SU_SCRATCH(arena, uint64_t, json_array_size(experiments));
    for (size_t i = 0; keys && i < json_array_size(experiments); i++) {
        keys[i] = su_manifest_key(json_array_get(experiments, i));
        if (!keys[i])
            return NULL;
    }
    return keys;
}

static void print_value(su_text *text, const json_t *value) {
    if (!value || json_is_string(value))
        su_text_printf(text, "%.64s", value ? json_string_value(value) : "not set");
    else
        dump(text, value, 0);
}

static void list_difference(su_text *text, int *count, const char *name, const json_t *before,
                            const json_t *now) {
    if (json_equal(before, now) || (!before && !now) || ++*count > MAX_LISTED_DIFFERENCES)
        return;
    su_text_printf(text, "%s%.64s was ", *count > 1 ? "; " : "", name);
    print_value(text, before);
    su_text_printf(text, " and is now ");
    print_value(text, now);
}

static void list_settings(su_text *text, int *count, json_t *before, json_t *now) {
    const char *name;
    json_t *value;
    json_object_foreach (now, name, value) {
        list_difference(text, count, name, json_object_get(before, name), value);
    }
    json_object_foreach (before, name, value) {
        if (!json_object_get(now, name))
            list_difference(text, count, name, value, NULL);
    }
}

void su_manifest_difference(su_text *text, json_t *before, json_t *now) {
    // Settings are only worth comparing where their owner is the same.
    static const struct {
        const char *key, *label, *settings;
    } PARTS[] = {{"seed", "seed", NULL},
                 {"task", "task", "task_settings"},
                 {"plugin_checksum", "the plug-in's checksum", NULL},
                 {"algorithm", "algorithm", "settings"},
                 {"budget", "budget", NULL}};
    before = json_object_get(before, "training");
    now = json_object_get(now, "training");
    int count = 0;
    for (size_t i = 0; i < SU_COUNT_OF(PARTS); i++) {
        const int earlier = count;
        list_difference(text, &count, PARTS[i].label, json_object_get(before, PARTS[i].key),
                        json_object_get(now, PARTS[i].key));
        if (count == earlier && PARTS[i].settings)
            list_settings(text, &count, json_object_get(before, PARTS[i].settings),
                          json_object_get(now, PARTS[i].settings));
    }
    if (count == 0)
        su_text_printf(text, SU_PROVENANCE_FILE " has entries that this version does not know");
    if (count > MAX_LISTED_DIFFERENCES)
        su_text_printf(text, "; and %d more", count - MAX_LISTED_DIFFERENCES);
}
