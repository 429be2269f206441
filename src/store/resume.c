#include "store/resume.h"

#include <string.h>

#include "core/file.h"
#include "store/folder.h"
#include "store/manifest.h"

// Things of one kind that earn one notice between them.
typedef struct {
    size_t count;
    const char *experiment; // of the first
    int run;
} tally;

static void add(tally *things, const char *experiment, int run) {
    if (things->count++ == 0)
        *things = (tally){1, experiment, run};
}

static void announce(const su_store *store, const tally *things, const char *what) {
    if (things->count == 1)
        su_store_notify(store, "run %d of '%.200s': %s", things->run, things->experiment, what);
    if (things->count > 1)
        su_store_notify(store, "run %d of '%.200s' and %zu more: %s", things->run,
                        things->experiment, things->count - 1, what);
}

static size_t stored_runs(const su_store *store, uint64_t key) {
    size_t count;
    su_journal_find(&count, store->journal, key, INT_MAX);
    return count;
}

static bool has_results(const su_store *store, uint64_t key) {
    const su_run_id *checkpoints = (const su_run_id *)store->checkpoints.bytes;
    for (size_t i = 0; i < store->checkpoints.length / sizeof *checkpoints; i++)
        if (checkpoints[i].key == key)
            return true;
    // Tables that were copied without their journal are results too.
    return stored_runs(store, key) > 0 ||
           (store->journal->size == 0 && su_folder_holds(store->options->folder, SU_RUNS_TABLE));
}

static const char *name_of(const json_t *experiment) {
    return json_string_value(json_object_get(experiment, "name"));
}

static bool refuse_change(const su_store *store, json_t *before, json_t *now, su_error *error) {
    su_text difference = {0};
    su_manifest_difference(&difference, before, now);
    su_fail(error, SU_INVALID,
            "%.200s holds results of '%.100s' with other settings: %.500s. Nothing was changed. To "
            "proceed, restore the settings, choose another folder with -o, give the experiment a "
            "new name, or delete the folder",
            store->options->folder, name_of(now), difference.failed ? "" : difference.bytes);
    su_text_free(&difference);
    return false;
}

// `wanted` holds the study's experiments by name.
static bool check_stored(const su_store *store, json_t *set_aside, const json_t *wanted,
                         const json_t *stored, su_error *error) {
    for (size_t i = 0; i < json_array_size(stored); i++) {
        json_t *before = json_array_get(stored, i), *now = json_object_get(wanted, name_of(before));
        if (json_equal(json_object_get(before, "training"), json_object_get(now, "training")))
            continue;
        const uint64_t key = su_manifest_key(before);
        if (key && !has_results(store, key))
            continue;
        if (now)
            return refuse_change(store, before, now, error);
        if (json_array_append(set_aside, before) != 0)
            return su_fail_memory(error);
    }
    return true;
}

static bool check_against_manifest(const su_store *store, json_t *manifest, const json_t *stored,
                                   su_error *error) {
    json_t *experiments = json_object_get(manifest, "experiments"), *wanted = json_object();
    json_t *set_aside = json_object_get(manifest, "set_aside");
    bool fits = true;
    for (size_t i = 0; fits && i < json_array_size(experiments); i++) {
        json_t *experiment = json_array_get(experiments, i);
        fits =
            json_object_set(wanted, name_of(experiment), experiment) == 0 || su_fail_memory(error);
    }
    fits = fits &&
           check_stored(store, set_aside, wanted, json_object_get(stored, "experiments"), error) &&
           check_stored(store, set_aside, wanted, json_object_get(stored, "set_aside"), error);
    json_decref(wanted);
    if (fits && json_array_size(set_aside) > 0)
        su_store_notify(store,
                        "%zu stored experiment(s), such as '%.200s', are not in the config: they "
                        "are kept, and left out of the tables and the report",
                        json_array_size(set_aside), name_of(json_array_get(set_aside, 0)));
    return fits;
}

// Without a manifest, the records' keys still tell whether they belong to this study.
static bool check_against_journal(const su_store *store, su_error *error) {
    const size_t stored = store->journal->index.length / sizeof(su_journal_entry);
    size_t recognised = 0;
    for (size_t i = 0; i < store->study->experiment_count; i++)
        recognised += stored_runs(store, store->keys[i]);
    if (recognised < stored)
        return su_fail(error, SU_FAILED,
                       "%s/" SU_PROVENANCE_FILE " is missing or damaged, and %zu stored runs are "
                       "not from this config. Nothing was changed. To proceed, run a config with "
                       "all the experiments that made them, or choose another folder with -o",
                       store->options->folder, stored - recognised);
    if (stored > 0)
        su_store_notify(store, SU_PROVENANCE_FILE " was missing or damaged, and is written anew");
    return true;
}

bool su_resume_check(su_store *store, json_t *manifest, json_t *stored, su_error *error) {
    su_checkpoint_list(&store->checkpoints, store->options->folder);
    if (store->checkpoints.failed)
        return su_fail_memory(error);
    return su_journal_scan(store->journal, false, error) &&
           (stored ? check_against_manifest(store, manifest, stored, error)
                   : check_against_journal(store, error));
}

typedef struct {
    su_store *store;
    su_text part, file;
    tally damaged, restored, surplus, foreign, useless;
} recovery;

// Leaves the policy in `part`.
static bool is_intact(recovery *r, su_platform *platform, const su_journal_entry *entry) {
    const su_journal *journal = r->store->journal;
    su_arena arena = {0};
    su_run_result result;
    su_trace before, after;
    const bool intact = su_journal_read(&r->part, journal, entry, SU_PART_PLATFORM) &&
                        su_decode_platform(platform, &r->part) &&
                        su_journal_read(&r->part, journal, entry, SU_PART_CURVE) &&
                        su_decode_curve(&result, &arena, &r->part) &&
                        su_journal_read(&r->part, journal, entry, SU_PART_TRACES) &&
                        su_decode_traces(&before, &after, &arena, &r->part) &&
                        su_journal_read(&r->part, journal, entry, SU_PART_POLICY);
    su_arena_free(&arena);
    return intact;
}

static bool restore_policy(recovery *r, size_t experiment, int run, su_error *error) {
    const char *name = r->store->study->experiments[experiment].name;
    const su_path path = su_path_in(r->store->options->folder, su_policy_name(name, run).text);
    const su_text *policy = &r->part;
    r->file.length = 0;
    if (policy->length == 0 || (su_file_read(&r->file, path.text, policy->length, NULL) &&
                                r->file.length == policy->length &&
                                memcmp(r->file.bytes, policy->bytes, policy->length) == 0))
        return true;
    add(&r->restored, name, run);
    return su_store_write_policy(r->store, experiment, run, policy->bytes, policy->length, error);
}

static bool same_fact(const su_platform *a, const su_platform *b, int fact) {
    return strcmp(a->fact[fact], b->fact[fact]) == 0;
}

static bool recover_runs(recovery *r, size_t index, su_error *error) {
    su_store *store = r->store;
    const su_experiment *experiment = &store->study->experiments[index];
    size_t count;
    const su_journal_entry *entries =
        su_journal_find(&count, store->journal, store->keys[index], INT_MAX);
    for (size_t i = 0; i < count; i++) {
        const int run = (int)entries[i].header.run;
        su_platform platform;
        if (run >= experiment->runs) {
            add(&r->surplus, experiment->name, run);
            continue;
        }
        if (!is_intact(r, &platform, &entries[i])) {
            add(&r->damaged, experiment->name, run);
            continue;
        }
        if (!restore_policy(r, index, run, error))
            return false;
        if (!same_fact(&platform, &store->platform, SU_PLATFORM_VERSION) ||
            !same_fact(&platform, &store->platform, SU_PLATFORM_BLAS))
            add(&r->foreign, experiment->name, run);
        store->states[index][run] = SU_FINISHED;
        store->kept++;
        store->kept_diverged += entries[i].header.status == SU_RUN_DIVERGED;
    }
    return true;
}

static void recover_checkpoint(recovery *r, su_run_id id) {
    const su_store *store = r->store;
    const su_study *study = store->study;
    size_t index = 0;
    while (index < study->experiment_count && store->keys[index] != id.key)
        index++;
    if (index == study->experiment_count || id.run >= study->experiments[index].runs)
        return; // it waits for its run to return to the config
    su_run_state *state = &store->states[index][id.run];
    if (*state != SU_FINISHED && su_checkpoint_read(&r->file, store->options->folder, id)) {
        *state = SU_CHECKPOINTED;
        return;
    }
    if (*state != SU_FINISHED)
        add(&r->useless, study->experiments[index].name, id.run);
    su_checkpoint_remove(store->options->folder, id);
}

bool su_resume_recover(su_store *store, su_error *error) {
    if (store->journal->damaged_places > 0) {
        su_store_notify(store,
                        SU_JOURNAL_FILE " is cut short or damaged in %zu place(s); the runs that "
                                        "stood there are redone",
                        store->journal->damaged_places);
        if (!su_journal_scan(store->journal, true, error))
            return false;
    }
    recovery r = {.store = store};
    bool recovered = true;
    for (size_t i = 0; recovered && i < store->study->experiment_count; i++)
        recovered = recover_runs(&r, i, error);
    const su_run_id *checkpoints = (const su_run_id *)store->checkpoints.bytes;
    for (size_t i = 0; recovered && i < store->checkpoints.length / sizeof *checkpoints; i++)
        recover_checkpoint(&r, checkpoints[i]);
    su_text_free(&r.part);
    su_text_free(&r.file);
    if (!recovered)
        return false;
    announce(store, &r.damaged, "damaged, and will be redone");
    announce(store, &r.restored, "the policy file was missing or damaged, and is restored");
    announce(store, &r.surplus, "beyond `runs`, so kept but left out of the tables and the report");
    announce(store, &r.foreign,
             "kept from another version of swingup or another OpenBLAS core type, so new runs may "
             "differ from what those would have given");
    announce(store, &r.useless,
             "the checkpoint is damaged or from another version, so training starts over");
    return true;
}
