// Makes a results folder in the working folder, reads it, reports on it and resumes it. The
// input is provenance.json, a NUL, and runs.journal, whose checksums and keys are put right. For a
// seed:
//   (cd tests/store/format-2 && cat provenance.json && printf '\0' && cat runs.journal)
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "config/config.h"
#include "core/checksum.h"
#include "core/file.h"
#include "report/report.h"
#include "store/description.h"
#include "store/folder.h"
#include "store/manifest.h"
#include "store/results.h"
#include "store/store.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// One of the seed's experiments; resuming sets the others aside.
static const char CONFIG[] = "seed: 3\ntest: {seed: 3}\nruns: 2\nexperiments: {td: {task: {name: "
                             "Acrobot-v1, max_steps: 10}, algorithm: "
                             "actor-critic, hidden: [2], budget: {episodes: 3}}}";

static void require(bool condition) {
    if (!condition)
        abort();
}

// Sums whatever frames and parts lie in the bytes, of either format, and gives them known keys. A
// key of 0 stays, and leaves its record as it came.
static void reseal(su_text *journal, const json_t *experiments) {
    enum { KEY = 16, COUNT = 28, TABLE = 32, ROW = 32, FIRST_TABLE = 112, FIRST_ROW = 16 };
    char *end = journal->bytes + journal->length;
    for (char *at = journal->bytes; end - at >= TABLE; at++) {
        uint64_t key, owner = 0;
        uint32_t count;
        memcpy(&key, at + KEY, sizeof key);
        memcpy(&count, at + COUNT, sizeof count);
        const bool first = at[strlen(SU_FRAME_MARK)] == 'u';
        count = first ? 4 : count;
        const size_t row = first ? FIRST_ROW : ROW,
                     length = (first ? FIRST_TABLE : TABLE) + count * row;
        if (!su_begins_with(at, TABLE, SU_FRAME_MARK) || key == 0 || length > (size_t)(end - at))
            continue;
        for (size_t i = 0; owner != key && i < json_array_size(experiments); i++)
            owner = su_description_key(json_array_get(experiments, i));
        memcpy(at + KEY, key == SU_MANIFEST_KEY ? &key : &owner, sizeof key);
        const char *part = at + length;
        for (; count > 0; count--) {
            uint64_t size_and_sum[2];
            char *place = at + length - (count - 1) * row - sizeof size_and_sum;
            memcpy(size_and_sum, place, sizeof size_and_sum);
            if (size_and_sum[0] > (size_t)(end - part))
                break;
            size_and_sum[1] = su_checksum(part, size_and_sum[0], 0);
            memcpy(place, size_and_sum, sizeof size_and_sum);
            part += size_and_sum[0];
        }
        const uint64_t checksum = su_checksum(at + KEY, length - KEY, 0);
        memcpy(at + KEY - sizeof checksum, &checksum, sizeof checksum);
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
    if (manifest)
        reseal(&file, json_object_get(manifest, "experiments"));
    require(su_file_write(su_path_in(folder, SU_JOURNAL_FILE).text, &file, NULL));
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

static void resume(const char *folder, const su_study *study) {
    const su_store_options options = {.folder = folder};
    su_store store;
    su_error error = {0};
    if (su_store_open(&store, study, &options, &error))
        require(su_store_complete(&store, (su_patience){0}, &error) || error.message[0]);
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
        require(su_report_on(NULL, folders, 1, folder, (su_listener){0}, &error) ||
                error.message[0]);
    if (size % 8 == 0)
        resume(folder, study);
    return 0;
}
