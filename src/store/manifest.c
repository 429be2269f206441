#include "store/manifest.h"

#include <stdlib.h>
#include <string.h>

#include "store/description.h"
#include "store/experiment_results.h"
#include "store/folder.h"

enum { MAX_FILE_SIZE = 1 << 30 };

static const char FIRST_FORMAT[] = "swingup-results/1";

// The config's experiments, and those that have left it but have results.
static const char *const LISTS[] = {"experiments", "set_aside"};

static json_t *drop(json_t *value) {
    json_decref(value);
    return NULL;
}

static json_t *describe_platform(const su_platform *platform) {
    json_t *facts = json_object();
    for (int i = 0; i < SU_PLATFORM_FACTS; i++)
        json_object_set_new(facts, su_platform_names[i], json_string(platform->fact[i]));
    return facts;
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
        json_pack("{ss so so so sI sO* s[] s[] s{}}", "format", SU_RESULTS_FORMAT, "platform",
                  describe_platform(platform), "name", describe_label(study->name), "title",
                  describe_label(study->title), "seed", (json_int_t)study->seed, "report",
                  study->report, "experiments", "set_aside", "tasks");
    json_t *experiments = json_object_get(manifest, "experiments");
    for (size_t i = 0; i < study->experiment_count; i++) {
        const su_experiment *experiment = &study->experiments[i];
        json_t *description =
            su_describe_experiment(json_object_get(manifest, "tasks"), study, experiment);
        if (json_array_append_new(experiments, description) != 0) {
            su_fail(error, SU_FAILED,
                    "cannot describe experiment '%.200s': out of memory, or a name is not UTF-8",
                    experiment->name);
            return drop(manifest);
        }
        if (i > 0)
            share_settings(description, json_array_get(experiments, i - 1));
    }
    return manifest;
}

static bool has_format(const json_t *manifest, const char *format) {
    return su_json_text(manifest, "format") &&
           strcmp(su_json_text(manifest, "format"), format) == 0;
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

// `names` collects them, as no two experiments may share one.
static bool update_description(json_t *description, json_t *tasks, bool is_first, json_t *names) {
    if (!holds_strings(su_training_of(description, "task_settings")))
        return false;
    if (is_first)
        su_upgrade_description(description, tasks);
    su_complete_description(description);
    su_arena arena = {0};
    su_experiment_results unpacked;
    const bool sound = su_experiment_unpack(&unpacked, &arena, description, tasks) &&
                       !json_object_get(names, unpacked.name) &&
                       json_object_set(names, unpacked.name, json_null()) == 0;
    su_arena_free(&arena);
    return sound;
}

// Brings a stored manifest up to date. False if it is not a sound one.
static bool update(json_t *manifest) {
    const bool is_first = has_format(manifest, FIRST_FORMAT);
    if (is_first) {
        json_object_set_new(manifest, "format", json_string(SU_RESULTS_FORMAT));
        json_object_set_new(manifest, "tasks", json_object());
    }
    json_t *report = NULL, *tasks, *names = json_object();
    const char *name, *title;
    json_int_t seed;
    bool sound = has_format(manifest, SU_RESULTS_FORMAT) &&
                 json_unpack(manifest, "{ss ss sI s?o so}", "name", &name, "title", &title, "seed",
                             &seed, "report", &report, "tasks", &tasks) == 0 &&
                 (!report || json_is_object(report)) && json_is_object(tasks) &&
                 json_array_size(json_object_get(manifest, "experiments")) > 0;
    for (size_t list = 0; sound && list < SU_COUNT_OF(LISTS); list++) {
        const json_t *descriptions = json_object_get(manifest, LISTS[list]);
        sound = json_is_array(descriptions);
        for (size_t i = 0; sound && i < json_array_size(descriptions); i++)
            sound = update_description(json_array_get(descriptions, i), tasks, is_first, names);
    }
    json_decref(names);
    return sound;
}

static bool check_manifest(json_t *manifest, const char *folder, su_error *error) {
    if (update(manifest))
        return true;
    const char *format = su_json_text(manifest, "format");
    const size_t family = strcspn(SU_RESULTS_FORMAT, "/") + 1;
    if (format && strncmp(format, SU_RESULTS_FORMAT, family) == 0 &&
        strtod(format + family, NULL) > strtod(&SU_RESULTS_FORMAT[family], NULL))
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

json_t *su_manifest_recover(const su_journal *journal) {
    json_t *manifest = su_journal_document(journal, SU_MANIFEST_KEY);
    return update(manifest) ? manifest : drop(manifest);
}

// A file of format 1 has no copy, and all that it says is carried over.
static bool is_unedited(const char *bytes, size_t size, const void *copy) {
    json_t *manifest = json_loadb(bytes, size, JSON_REJECT_DUPLICATES, NULL);
    const bool unedited =
        copy && !has_format(manifest, FIRST_FORMAT) ? json_equal(manifest, copy) : update(manifest);
    json_decref(manifest);
    return unedited;
}

// Where there are runs, the file is synced: it may hold the only keys to those of format 1.
static bool replace_file(const char *path, const su_text *contents, bool sync, su_error *error) {
    su_draft draft;
    if (!su_draft_open(&draft, path, error))
        return false;
    fwrite(contents->bytes, contents->length, 1, draft.file);
    return su_draft_commit(&draft, sync, error);
}

bool su_manifest_write(const json_t *manifest, const char *folder, su_journal *journal,
                       su_listener listener, su_error *error) {
    const su_path path = su_path_in(folder, SU_PROVENANCE_FILE);
    json_t *copy = su_journal_document(journal, SU_MANIFEST_KEY);
    const su_guard guard = {
        .is_ours = is_unedited, .context = copy, .if_foreign = SU_SET_ASIDE, .listener = listener};
    su_text file = {0};
    su_dump_json(&file, manifest, JSON_INDENT(2));
    su_text_append(&file, "\n", 1);
    const bool written = (!file.failed || su_fail_memory(error)) &&
                         (su_file_examine(path.text, su_is_all_of, &file) ||
                          (su_file_claim(path.text, &guard, error) &&
                           replace_file(path.text, &file, journal->size > 0, error))) &&
                         (json_equal(manifest, copy) ||
                          su_journal_add_document(journal, SU_MANIFEST_KEY, manifest, error));
    su_text_free(&file);
    json_decref(copy);
    return written;
}
