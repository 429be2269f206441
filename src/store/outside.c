#include "store/outside.h"

#include <math.h>
#include <string.h>

#include "store/description.h"
#include "store/folder.h"
#include "store/manifest.h"
#include "store/record.h"
#include "store/tables.h"

static const su_setting NO_SETTINGS[] = {{0}};
static const su_algorithm OUTSIDE = {.name = SU_OUTSIDE, .settings = NO_SETTINGS};

static json_t *describe(const su_outside *entries, size_t count, su_test_settings test,
                        su_error *error) {
    su_arena arena = {0};
    su_experiment *experiments = SU_SCRATCH(&arena, su_experiment, count);
    for (size_t i = 0; experiments && i < count; i++)
        experiments[i] =
            (su_experiment){.name = entries[i].name,
                            .group = entries[i].name,
                            .method = entries[i].method ? entries[i].method : entries[i].name,
                            .task = (su_task *)entries[i].task,
                            .test_task = (su_task *)entries[i].task,
                            .algorithm = &OUTSIDE,
                            .budget = {SU_STEPS, entries[i].steps},
                            .runs = (int)entries[i].runs};
    const su_study study = {.name = SU_OUTSIDE,
                            .title = "Trained elsewhere",
                            .test = test,
                            .experiments = experiments,
                            .experiment_count = count};
    const su_platform platform = su_platform_current();
    json_t *manifest =
        su_arena_check(&arena, error) ? su_manifest_create(&study, &platform, error) : NULL;
    su_arena_free(&arena);
    return manifest;
}

static bool check_entries(const su_outside *entries, size_t count, su_error *error) {
    for (size_t i = 0; i < count; i++) {
        if (entries[i].runs == 0 || entries[i].runs >= INT_MAX || entries[i].steps < 0)
            return su_fail(error, SU_INVALID,
                           "'%.200s' needs at least one run, and steps that are not negative",
                           entries[i].name);
        for (size_t j = 0; j < i; j++)
            if (strcmp(entries[i].name, entries[j].name) == 0)
                return su_fail(error, SU_INVALID, "'%.200s' comes twice", entries[i].name);
    }
    return count > 0 || su_fail(error, SU_INVALID, "there are no outside scores");
}

static bool holds_only_outside_scores(const char *folder) {
    json_t *manifest = su_manifest_read(folder, NULL);
    const json_t *experiments = json_object_get(manifest, "experiments");
    bool only = manifest && json_array_size(json_object_get(manifest, "set_aside")) == 0;
    for (size_t i = 0; only && i < json_array_size(experiments); i++)
        only =
            strcmp(json_string_value(su_training_of(json_array_get(experiments, i), "algorithm")),
                   SU_OUTSIDE) == 0;
    json_decref(manifest);
    return only;
}

static bool add_runs(su_journal *journal, uint64_t key, const su_outside *entry, su_error *error) {
    const su_platform platform = su_platform_current();
    su_text record = {0};
    bool added = true;
    for (size_t i = 0; added && i < entry->runs; i++) {
        const su_measure score = {SU_TEST, entry->test_scores[i]};
        const bool ok = isfinite(score.value);
        const su_run_output output = {.result = {.run = (int)i,
                                                 .status = ok ? SU_RUN_OK : SU_RUN_DIVERGED,
                                                 .cause = ok ? "" : "a test episode failed",
                                                 .steps = entry->steps,
                                                 .measures = &score,
                                                 .measure_count = ok}};
        su_record_encode(&record, key, &output, &platform);
        added = su_journal_append(journal, &record, error);
    }
    su_text_free(&record);
    return added;
}

static bool write_tables(const char *folder, su_error *error) {
    su_results *results = su_results_load(folder, error);
    su_ledger *ledger = results ? su_ledger_open(folder, (su_listener){0}, error) : NULL;
    const bool written =
        ledger && su_tables_write(folder, ledger, results, (su_patience){0}, error);
    su_ledger_close(ledger);
    su_results_destroy(results);
    return written;
}

// A run's last record counts, so new scores need only be added.
bool su_outside_write(const char *folder, const su_outside *entries, size_t count,
                      su_test_settings test, su_error *error) {
    const bool known = holds_only_outside_scores(folder);
    if (!known && su_folder_holds(folder, SU_PROVENANCE_FILE))
        return su_fail(error, SU_INVALID,
                       "%s holds a study; outside scores need a folder of their own", folder);
    json_t *manifest =
        check_entries(entries, count, error) ? describe(entries, count, test, error) : NULL;
    su_journal *journal = manifest && su_folder_claim(folder, known, (su_listener){0}, error)
                              ? su_journal_open_to_write(folder, NULL, error)
                              : NULL;
    bool written = journal && su_journal_scan(journal, true, error) &&
                   su_manifest_write(manifest, folder, journal, (su_listener){0}, error);
    for (size_t i = 0; written && i < count; i++)
        written = add_runs(
            journal,
            su_description_key(json_array_get(json_object_get(manifest, "experiments"), i)),
            &entries[i], error);
    written = written && write_tables(folder, error);
    su_journal_close(journal);
    json_decref(manifest);
    return written;
}
