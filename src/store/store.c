#include "store/store.h"

#include <string.h>

#include "config/config.h"
#include "core/checksum.h"
#include "store/description.h"
#include "store/folder.h"
#include "store/manifest.h"
#include "store/record.h"
#include "store/recovery.h"
#include "store/resume.h"

static uint64_t key_of(const json_t *manifest, size_t experiment) {
    return su_description_key(json_array_get(json_object_get(manifest, "experiments"), experiment));
}

static uint64_t fingerprint_of(const json_t *manifest, const su_study *study) {
    uint64_t sum = su_checksum(SU_VERSION, sizeof SU_VERSION, 0);
    for (size_t i = 0; i < study->experiment_count; i++)
        sum = su_checksum(&sum, sizeof sum, key_of(manifest, i));
    return sum;
}

bool su_study_fingerprint(uint64_t *fingerprint, const su_study *study, su_error *error) {
    json_t *manifest = su_manifest_create(study, &(su_platform){0}, error);
    if (!manifest)
        return false;
    *fingerprint = fingerprint_of(manifest, study);
    json_decref(manifest);
    return true;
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
static bool lock_folder(su_holdings *held, json_t **stored, const su_store_options *options,
                        su_error *error) {
    const char *folder = held->folder;
    json_t *glimpse = NULL;
    const bool claimed =
        (su_file_examine(su_path_in(folder, SU_JOURNAL_FILE).text, su_is_journal, NULL) ||
         read_stored(&glimpse, folder, error)) &&
        su_folder_claim(folder, glimpse || options->force, held->listener, error);
    json_decref(glimpse);
    if (!claimed)
        return false;
    held->journal = su_journal_open_to_write(folder, options->if_in_use, error);
    if (!held->journal || !read_stored(stored, folder, error) ||
        !su_journal_scan(held->journal, false, error))
        return false;
    if (!*stored && (*stored = su_manifest_recover(held->journal)))
        su_notify(held->listener, SU_PROVENANCE_FILE
                  " is missing or damaged; its copy in " SU_JOURNAL_FILE " is used");
    su_checkpoint_list(&held->checkpoints, folder);
    return !held->checkpoints.failed || su_fail_memory(error);
}

static bool describe_study(su_holdings *held, json_t *manifest, const json_t *stored,
                           su_error *error) {
    // Running the folder's own config.yaml does not rename the study.
    if (stored && strcmp(held->study->name, "config") == 0)
        json_object_set(manifest, "name", json_object_get(stored, "name"));
    for (size_t i = 0; i < held->study->experiment_count; i++)
        held->of[i].key = key_of(manifest, i);
    return su_manifest_write(manifest, held->folder, held->journal, held->listener, error) &&
           su_folder_write_config(held->folder, held->study, held->listener, error);
}

bool su_store_open(su_store *store, const su_study *study, const su_store_options *options,
                   su_error *error) {
    *store = (su_store){.held = {.study = study,
                                 .folder = options->folder,
                                 .listener = options->listener,
                                 .platform = su_platform_current()}};
    su_holdings *held = &store->held;
    held->of = SU_SCRATCH(&held->arena, su_holding, study->experiment_count);
    json_t *manifest = su_manifest_create(study, &held->platform, error), *stored = NULL;
    store->fingerprint = fingerprint_of(manifest, study);
    const bool ready = manifest && su_arena_check(&held->arena, error) &&
                       lock_folder(held, &stored, options, error) &&
                       su_resume_check(held, manifest, stored, options->force, error) &&
                       describe_study(held, manifest, stored, error) &&
                       su_recover(held, manifest, error);
    json_decref(manifest);
    json_decref(stored);
    if (ready)
        store->flusher = su_flusher_start(options->folder, held->journal, error);
    return store->flusher;
}

bool su_store_close(su_store *store, su_error *error) {
    const bool durable = !store->flusher || su_flusher_stop(store->flusher, error);
    su_journal_close(store->held.journal);
    su_text_free(&store->held.checkpoints);
    su_arena_free(&store->held.arena);
    return durable;
}

bool su_store_add(su_store *store, size_t experiment, const su_text *record, su_error *error) {
    bool changed = false;
    return su_write_policies(&changed, &store->held, experiment, record, error) &&
           su_journal_append(store->held.journal, record, error) &&
           su_flusher_check(store->flusher, error);
}

static bool open_run(su_record *record, const su_holdings *held, size_t experiment, int run) {
    return su_record_open(record, held->journal,
                          su_journal_find_run(held->journal, held->of[experiment].key, run));
}

static bool fail_to_read(const su_store *store, su_error *error) {
    return su_fail(error, SU_FAILED, "a run does not read back from %s",
                   store->held.journal->path.bytes);
}

bool su_store_policy(su_text *file, const su_store *store, size_t experiment, int run,
                     su_error *error) {
    su_record record;
    return (open_run(&record, &store->held, experiment, run) &&
            su_record_part(file, &record, SU_FINAL_POLICY)) ||
           fail_to_read(store, error);
}

bool su_store_amend(su_store *store, size_t experiment, int run, const double *scores,
                    su_error *error) {
    const su_experiment *e = &store->held.study->experiments[experiment];
    su_arena arena = {0};
    su_measure *measures = SU_SCRATCH(&arena, su_measure, e->robustness_count);
    for (size_t i = 0; measures && i < e->robustness_count; i++) {
        const su_line_of_text name =
            su_robustness_name(e->robustness[i].setting, e->robustness[i].value);
        measures[i] = (su_measure){su_arena_string(&arena, name.text), scores[i]};
    }
    su_record record;
    su_text amended = {0};
    const bool added = su_arena_check(&arena, error) &&
                       ((open_run(&record, &store->held, experiment, run) &&
                         su_record_amend(&amended, &record, measures, e->robustness_count)) ||
                        fail_to_read(store, error)) &&
                       su_journal_append(store->held.journal, &amended, error);
    su_text_free(&amended);
    su_arena_free(&arena);
    return added;
}

// The study with each search's winner in place of its `tune`.
static bool write_tuned_config(const su_holdings *held, su_ledger *ledger,
                               const su_results *results, su_error *error) {
    su_arena arena = {0};
    su_study study = *held->study;
    study.experiments = su_arena_copy(&arena, study.experiments,
                                      study.experiment_count * sizeof *study.experiments);
    bool any = false;
    for (size_t i = 0; study.experiments && i < study.experiment_count; i++) {
        su_experiment *e = &study.experiments[i];
        const int winner = results->experiments[i].tuning.winner;
        if (!e->tuning || winner < 0 || winner >= e->tuning->trial_count)
            continue;
        e->settings = e->tuning->trials[winner].settings;
        e->tuning = NULL;
        any = true;
    }
    su_text yaml = {.failed = arena.failed};
    if (any)
        su_study_write(&yaml, &study);
    const bool written =
        (!any && !yaml.failed) || su_ledger_write(ledger, SU_TUNED_CONFIG_FILE, &yaml, error);
    su_ledger_retire(ledger, SU_TUNED_CONFIG_FILE);
    su_text_free(&yaml);
    su_arena_free(&arena);
    return written;
}

bool su_store_complete(su_store *store, su_patience patience, su_error *error) {
    const su_holdings *held = &store->held;
    su_flusher_wind_up(store->flusher);
    su_results *results = su_results_load(held->folder, error);
    su_ledger *ledger = results ? su_ledger_open(held->folder, held->listener, error) : NULL;
    const bool written = ledger &&
                         su_tables_write(held->folder, ledger, results, patience, error) &&
                         write_tuned_config(held, ledger, results, error);
    su_ledger_close(ledger);
    su_results_destroy(results);
    return written;
}
