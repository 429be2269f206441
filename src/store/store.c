#include "store/store.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "core/file.h"
#include "store/folder.h"
#include "store/manifest.h"
#include "store/resume.h"

void su_store_notify(const su_store *store, const char *format, ...) {
    if (!store->options->on_notice)
        return;
    char message[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    store->options->on_notice(store->options->context, message);
}

// Written in place: until its record follows, the file does not count.
bool su_store_write_policy(const su_store *store, size_t experiment, int run, const char *bytes,
                           size_t size, su_error *error) {
    const su_word name = su_policy_name(store->study->experiments[experiment].name, run);
    const su_path path = su_path_in(store->options->folder, name.text);
    remove(path.text); // it may be a link to someone else's file
    FILE *file = fopen(path.text, "wbe");
    const bool written = file && fwrite(bytes, size, 1, file) == 1;
    return (file && fclose(file) == 0 && written) ||
           su_fail_errno(error, "cannot write %s", path.text);
}

static bool plan(su_store *store, const json_t *manifest, su_error *error) {
    const size_t count = store->study->experiment_count;
    store->keys = su_manifest_keys(&store->arena, manifest);
    store->states = SU_SCRATCH(&store->arena, su_run_state *, count);
    for (size_t i = 0; store->states && i < count; i++)
        store->states[i] =
            SU_SCRATCH(&store->arena, su_run_state, (size_t)store->study->experiments[i].runs);
    return (store->keys && !store->arena.failed) || su_fail_memory(error);
}

// Leaves `stored` NULL where there is no sound manifest. Fails on a newer format.
static bool read_stored(json_t **stored, const char *folder, su_error *error) {
    su_error reason;
    *stored = su_manifest_read(folder, &reason);
    return *stored || reason.status != SU_INVALID ||
           su_fail(error, SU_FAILED, "%s", reason.message);
}

// Nothing is made in a folder before it is known to be ours, and nothing is believed before the
// lock is held.
static bool lock_folder(su_store *store, json_t **stored, su_error *error) {
    const char *folder = store->options->folder;
    json_t *glimpse = NULL;
    const bool claimed =
        (su_folder_holds(folder, SU_JOURNAL_FILE) || read_stored(&glimpse, folder, error)) &&
        su_folder_claim(folder, glimpse != NULL, error);
    json_decref(glimpse);
    if (!claimed)
        return false;
    store->journal = su_journal_open(folder, SU_JOURNAL_WRITE, error);
    return store->journal && read_stored(stored, folder, error);
}

static bool describe_study(const su_store *store, json_t *manifest, const json_t *stored,
                           su_error *error) {
    const char *folder = store->options->folder;
    // Running the folder's own config.yaml does not rename the study.
    if (stored && strcmp(store->study->name, "config") == 0)
        json_object_set(manifest, "name", json_object_get(stored, "name"));
    bool edited;
    if (!su_folder_write_config(&edited, folder, store->study, error))
        return false;
    if (edited)
        su_store_notify(store,
                        "%s/" SU_CONFIG_FILE " was edited, so it stays as it is; the resolved "
                        "config is " SU_RESOLVED_CONFIG_FILE,
                        folder);
    return su_manifest_write(manifest, folder, error);
}

static bool make_experiment_folders(const su_store *store, su_error *error) {
    for (size_t i = 0; i < store->study->experiment_count; i++) {
        const su_word name = su_experiment_folder(store->study->experiments[i].name);
        if (!su_make_folder(su_path_in(store->options->folder, name.text).text, error))
            return false;
    }
    return true;
}

bool su_store_open(su_store *store, const su_study *study, const su_run_options *options,
                   su_error *error) {
    *store = (su_store){.study = study, .options = options, .platform = su_platform_current()};
    json_t *manifest = su_manifest_create(study, &store->platform, error), *stored = NULL;
    const bool ready = manifest && plan(store, manifest, error) &&
                       lock_folder(store, &stored, error) &&
                       su_resume_check(store, manifest, stored, error) &&
                       describe_study(store, manifest, stored, error) &&
                       make_experiment_folders(store, error) && su_resume_recover(store, error);
    json_decref(manifest);
    json_decref(stored);
    if (ready)
        store->flusher = su_flusher_start(options->folder, store->journal, error);
    return store->flusher;
}

bool su_store_close(su_store *store, su_error *error) {
    const bool durable = !store->flusher || su_flusher_stop(store->flusher, error);
    su_journal_close(store->journal);
    su_text_free(&store->checkpoints);
    su_arena_free(&store->arena);
    return durable;
}

bool su_store_add(su_store *store, size_t experiment, const su_text *record, su_error *error) {
    su_record_header header;
    memcpy(&header, record->bytes, sizeof header);
    const char *policy = record->bytes + su_record_offset(&header, SU_PART_POLICY);
    const size_t size = header.parts[SU_PART_POLICY].size;
    return (size == 0 ||
            su_store_write_policy(store, experiment, (int)header.run, policy, size, error)) &&
           su_journal_append(store->journal, record, error) &&
           su_flusher_check(store->flusher, error);
}

bool su_store_complete(su_store *store, su_patience patience, su_error *error) {
    su_flusher_wind_up(store->flusher);
    return su_journal_scan(store->journal, false, error) &&
           su_tables_write(store->options->folder, store->study, store->keys, store->journal,
                           patience, error);
}
