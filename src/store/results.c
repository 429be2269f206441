#include "store/results.h"

#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"
#include "core/words.h"
#include "store/description.h"
#include "store/folder.h"
#include "store/listed.h"
#include "store/manifest.h"
#include "store/record.h"
#include "store/search.h"

// A study that ran on more kinds of machine than this lists the first.
enum { MAX_LISTED_FACTS = 16 };

struct su_results_source {
    json_t *manifest; // owns the strings
    su_journal *journal;
    // The distinct values of each fact over all runs, in order.
    const char *facts[SU_PLATFORM_FACTS][MAX_LISTED_FACTS];
    size_t fact_counts[SU_PLATFORM_FACTS];
};

static json_t *description_of(const su_results *results, const su_experiment_results *experiment) {
    return json_array_get(json_object_get(results->source->manifest, "experiments"),
                          (size_t)(experiment - results->experiments));
}

static void note_fact(su_results *results, int fact, const char *value) {
    const char **values = results->source->facts[fact];
    size_t *count = &results->source->fact_counts[fact], place = 0;
    while (place < *count && strcmp(values[place], value) < 0)
        place++;
    if (*count == MAX_LISTED_FACTS || (place < *count && strcmp(values[place], value) == 0))
        return;
    const char *copy = su_arena_string(&results->arena, value);
    if (!copy)
        return;
    memmove(values + place + 1, values + place, ((*count)++ - place) * sizeof *values);
    values[place] = copy;
}

static bool read_run(su_run_result *run, su_results *results, const su_journal_entry *entry) {
    su_record record;
    su_platform platform;
    if (!su_record_open(&record, results->source->journal, entry) ||
        !su_record_result(run, &platform, &results->arena, &record))
        return false;
    for (int fact = 0; fact < SU_PLATFORM_FACTS; fact++)
        note_fact(results, fact, platform.fact[fact]);
    return true;
}

static bool read_experiment(su_experiment_results *e, su_results *results) {
    const struct su_results_source *source = results->source;
    json_t *description = description_of(results, e);
    const uint64_t key = su_description_key(description);
    su_arena *arena = &results->arena;
    if (!su_experiment_unpack(e, arena, description, json_object_get(source->manifest, "tasks")))
        return false;
    su_search_read(e, arena, source->journal, key);
    size_t count;
    const su_journal_entry *runs = su_journal_find(&count, source->journal, key, e->planned_runs);
    e->runs = SU_SCRATCH(arena, su_run_result, count);
    for (size_t i = 0; e->runs && i < count; i++)
        e->run_count += read_run(&e->runs[e->run_count], results, &runs[i]);
    return !arena->failed;
}

// From the runs themselves, since a study may have moved between machines.
static bool list_provenance(su_results *results) {
    const struct su_results_source *source = results->source;
    su_pair *pairs = SU_SCRATCH(&results->arena, su_pair, SU_PLATFORM_FACTS);
    results->provenance = pairs;
    su_text list = {0};
    for (int fact = 0; pairs && fact < SU_PLATFORM_FACTS; fact++) {
        list.length = 0;
        for (size_t i = 0; i < source->fact_counts[fact]; i++)
            su_text_printf(&list, "%s%s", i ? "; " : "", source->facts[fact][i]);
        if (list.length)
            pairs[results->provenance_count++] =
                (su_pair){su_platform_names[fact], su_arena_string(&results->arena, list.bytes)};
    }
    const bool listed = !list.failed && !results->arena.failed;
    su_text_free(&list);
    return listed;
}

static bool read_study(su_results *results, const char *folder) {
    json_t *manifest = results->source->manifest;
    json_t *experiments = json_object_get(manifest, "experiments");
    const size_t count = results->experiment_count = json_array_size(experiments);
    results->folder = su_arena_string(&results->arena, folder);
    results->name = json_string_value(json_object_get(manifest, "name"));
    results->title = json_string_value(json_object_get(manifest, "title"));
    results->seed = (uint64_t)json_integer_value(json_object_get(manifest, "seed"));
    results->report = json_object_get(manifest, "report");
    results->experiments = SU_SCRATCH(&results->arena, su_experiment_results, count);
    bool read = !results->arena.failed;
    for (size_t i = 0; read && i < count; i++)
        read = read_experiment(&results->experiments[i], results);
    return read && list_provenance(results);
}

// A report on what is left would take the place of one on the whole.
static bool check_nothing_lost(const su_results *results, const json_t *listed, su_error *error) {
    size_t lost = 0;
    const char *example = NULL;
    for (size_t i = 0; i < results->experiment_count; i++) {
        const su_experiment_results *e = &results->experiments[i];
        const int expected = SU_MIN(su_listed_runs(listed, e->name), e->planned_runs);
        lost += (size_t)expected;
        for (size_t run = 0; run < e->run_count; run++)
            lost -= e->runs[run].run < expected;
        example = example || !lost ? example : e->name;
    }
    return !lost ||
           su_fail(
               error, SU_FAILED,
               "%s/" SU_JOURNAL_FILE " is damaged or cut short: it has lost %s that " SU_RUNS_TABLE
               " lists, beginning with '%.200s'. Nothing was changed. Restore the journal, or run "
               "the study again to redo them; to go on without them, move " SU_RUNS_TABLE " away",
               results->folder, su_counted((double)lost, "run").text, example);
}

su_results *su_results_load(const char *folder, su_error *error) {
    su_arena arena = {0};
    su_results *results = SU_SCRATCH(&arena, su_results, 1);
    struct su_results_source *source = SU_SCRATCH(&arena, struct su_results_source, 1);
    if (arena.failed) {
        su_arena_free(&arena);
        su_fail_memory(error);
        return NULL;
    }
    *results = (su_results){.source = source, .arena = arena};
    // In this order, a study that is still going can only have added to what was read before.
    json_t *listed = su_listed_read(folder);
    source->manifest = su_manifest_read(folder, error);
    if (source->manifest)
        source->journal = su_journal_open_to_read(folder, error);
    const bool loaded = source->journal && su_journal_scan(source->journal, false, error) &&
                        (read_study(results, folder) || su_fail_memory(error)) &&
                        check_nothing_lost(results, listed, error);
    json_decref(listed);
    if (!loaded)
        su_results_destroy(results);
    return loaded ? results : NULL;
}

void su_results_destroy(su_results *results) {
    if (!results)
        return;
    json_decref(results->source->manifest);
    su_journal_close(results->source->journal);
    su_arena_free(&results->arena);
}

bool su_results_traces(su_trace *before, su_trace *after, su_arena *arena,
                       const su_results *results, const su_experiment_results *experiment,
                       const su_run_result *run, su_error *error) {
    const su_journal *journal = results->source->journal;
    const json_t *description = description_of(results, experiment);
    su_record record;
    bool undrawn;
    const bool read =
        su_record_open(&record, journal,
                       su_journal_find_run(journal, su_description_key(description), run->run)) &&
        su_record_traces(before, after, &undrawn, arena, &record);
    su_task *task = read && undrawn ? su_described_task(description) : NULL;
    if (task) {
        su_trace_draw(before, arena, task);
        su_trace_draw(after, arena, task);
    }
    su_task_destroy(task);
    if (arena->failed)
        return su_fail_memory(error);
    return read || su_fail(error, SU_FAILED,
                           "run %d of '%.200s' in %s is damaged; running the study again redoes it",
                           run->run, experiment->name, results->folder);
}
