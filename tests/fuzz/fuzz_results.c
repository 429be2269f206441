// Makes a results folder in the working folder, reads it, reports on it and resumes it. The
// input is provenance.json, a NUL, and runs.journal, whose checksums and keys are put right. For a
// seed:
//   (cd tests/store/format-1 && cat provenance.json && printf '\0' && cat runs.journal)
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/config.h"
#include "core/checksum.h"
#include "core/file.h"
#include "report/report.h"
#include "store/folder.h"
#include "store/manifest.h"
#include "store/results.h"
#include "store/store.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// One of the seed's experiments; resuming sets the others aside.
static const char CONFIG[] =
    "seed: 3\nruns: 2\nexperiments: {td: {task: {name: Acrobot-v1, max_steps: 10}, algorithm: "
    "actor-critic, hidden: [2], budget: {episodes: 3}}}";

static void require(bool condition) {
    if (!condition)
        abort();
}

// A key of 0 stays, and leaves its record as it came.
static void reseal(su_text *journal, const uint64_t *keys, size_t key_count) {
    su_record_header header;
    char *end = journal->bytes + journal->length;
    for (char *at = journal->bytes; (size_t)(end - at) >= sizeof header; at++) {
        if (memcmp(at, SU_RECORD_MAGIC, sizeof header.magic) != 0)
            continue;
        memcpy(&header, at, sizeof header);
        if (header.key == 0)
            continue;
        size_t owner = 0;
        while (owner + 1 < key_count && keys[owner] != header.key)
            owner++;
        header.key = keys[owner];
        const char *part = at + sizeof header;
        for (int i = 0; i < SU_PART_COUNT && header.parts[i].size <= (size_t)(end - part); i++) {
            header.parts[i].checksum = su_checksum(part, header.parts[i].size, 0);
            part += header.parts[i].size;
        }
        su_record_seal(&header);
        memcpy(at, &header, sizeof header);
    }
}

static void write_folder(const char *folder, const char *data, size_t size) {
    const size_t split = strnlen(data, size);
    su_text file = {0};
    su_text_append(&file, data, split);
    require(su_file_write(su_path_in(folder, SU_PROVENANCE_FILE).text, &file, NULL));
    file.length = 0;
    su_text_append(&file, data + split + (split < size), size - split - (split < size));
    json_t *manifest = su_manifest_read(folder, NULL);
    su_arena arena = {0};
    if (manifest)
        reseal(&file, su_manifest_keys(&arena, manifest),
               json_array_size(json_object_get(manifest, "experiments")));
    require(su_file_write(su_path_in(folder, SU_JOURNAL_FILE).text, &file, NULL));
    su_arena_free(&arena);
    json_decref(manifest);
    su_text_free(&file);
}

// Touches all of it, so that the sanitizers see what it points to.
static void check_trace(const su_trace *trace) {
    su_text copy = {0};
    for (int i = 0; i < trace->columns; i++)
        su_text_printf(&copy, "%s", trace->names[i]);
    su_text_append(&copy, trace->values, sizeof(float) * (size_t)(trace->rows * trace->columns));
    su_text_free(&copy);
}

static void read_experiment(const su_results *results, const su_experiment_results *experiment) {
    const su_run_result *runs = experiment->runs;
    for (size_t i = 0; i < experiment->run_count; i++) {
        require(runs[i].run < experiment->planned_runs &&
                (i == 0 || runs[i].run > runs[i - 1].run));
        su_arena arena = {0};
        su_trace before, after;
        if (su_results_traces(&before, &after, &arena, results, experiment, &runs[i], NULL)) {
            check_trace(&before);
            check_trace(&after);
        }
        su_arena_free(&arena);
    }
}

static bool always(void *context, su_error *error) {
    (void)context, (void)error;
    return true;
}

static void resume(const char *folder, const su_study *study) {
    const su_run_options options = {.folder = folder};
    su_store store;
    su_error error = {0};
    if (su_store_open(&store, study, &options, &error))
        require(su_store_complete(&store, (su_patience){always, NULL}, &error) || error.message[0]);
    else
        require(error.message[0]);
    require(su_store_close(&store, NULL));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static char folder[] = "fuzz-results-XXXXXX";
    static su_study *study;
    if (!study) {
        study = su_study_parse(CONFIG, sizeof CONFIG - 1, "fuzz.yaml", NULL, 0, NULL);
        require(study && mkdtemp(folder));
    }
    write_folder(folder, (const char *)data, size);

    su_error error = {0};
    su_results *results = su_results_load(folder, &error);
    require(results || error.message[0]);
    for (size_t i = 0; results && i < results->experiment_count; i++)
        read_experiment(results, &results->experiments[i]);
    su_results_destroy(results);
    // These take many times as long as reading.
    const char *const folders[] = {folder};
    if (size % 8 == 4)
        require(su_report_write(NULL, folders, 1, folder, &error) || error.message[0]);
    if (size % 8 == 0)
        resume(folder, study);
    return 0;
}
