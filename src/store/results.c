#include "store/results.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "store/journal.h"
#include "store/manifest.h"

// A study that ran on more kinds of machine than this lists the first.
enum { MAX_LISTED_FACTS = 16 };

struct su_results_source {
    json_t *manifest; // owns the strings
    su_journal *journal;
    uint64_t *keys; // [experiment_count]
    su_text part;
    // The distinct values of each fact over all runs, in order.
    const char *facts[SU_PLATFORM_FACTS][MAX_LISTED_FACTS];
    size_t fact_counts[SU_PLATFORM_FACTS];
};

static const su_pair *read_pairs(size_t *count, su_arena *arena, json_t *object) {
    su_pair *pairs = SU_SCRATCH(arena, su_pair, json_object_size(object));
    const char *key;
    json_t *value;
    json_object_foreach (object, key, value) {
        if (pairs)
            pairs[(*count)++] = (su_pair){key, json_string_value(value)};
    }
    return pairs;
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
    const su_journal *journal = results->source->journal;
    su_text *part = &results->source->part;
    su_platform platform;
    *run = su_record_result(&entry->header);
    if (!su_journal_read(part, journal, entry, SU_PART_PLATFORM) ||
        !su_decode_platform(&platform, part) ||
        !su_journal_read(part, journal, entry, SU_PART_CURVE) ||
        !su_decode_curve(run, &results->arena, part))
        return false;
    su_measure *measures = SU_SCRATCH(&results->arena, su_measure, SU_METRIC_COUNT);
    for (int i = 0; measures && i < SU_METRIC_COUNT; i++)
        if (!isnan(run->score[i]))
            measures[run->measure_count++] = (su_measure){su_metric_names[i], run->score[i]};
    const su_curve curve = {SU_TRAIN, run->curve, run->curve_points};
    run->measures = measures;
    run->curves = su_arena_copy(&results->arena, &curve, sizeof curve);
    run->curve_count = 1;
    run->cause = "";
    for (int fact = 0; fact < SU_PLATFORM_FACTS; fact++)
        note_fact(results, fact, platform.fact[fact]);
    return true;
}

static bool read_experiment(su_results *results, size_t index, json_t *description) {
    su_arena *arena = &results->arena;
    su_manifest_entry entry;
    const uint64_t key = results->source->keys[index];
    if (!su_manifest_unpack(&entry, description))
        return false;
    su_experiment_results *e = &results->experiments[index];
    *e = (su_experiment_results){.name = entry.name,
                                 .group = entry.group,
                                 .task = entry.task,
                                 .algorithm = entry.algorithm,
                                 .score_name = entry.score_name,
                                 .evolved = entry.evolved,
                                 .budget = entry.budget,
                                 .planned_runs = entry.runs};
    e->swept = read_pairs(&e->swept_count, arena, entry.swept);
    e->task_settings = read_pairs(&e->task_setting_count, arena, entry.task_settings);
    e->settings = read_pairs(&e->setting_count, arena, entry.settings);
    e->method = e->name;
    e->task_build = "";
    e->test = (su_test_settings){.seed = (int64_t)results->seed, .episodes = 100};
    e->reference_low = e->reference_high = NAN;
    e->tuning.winner = e->tuning.defaults = -1;
    su_setting_facts *facts = SU_SCRATCH(arena, su_setting_facts, e->task_setting_count);
    e->task_setting_facts = facts;
    su_task *task = su_task_create(e->task, NULL);
    for (size_t i = 0; !arena->failed && i < e->task_setting_count; i++) {
        const su_setting *row =
            task ? su_setting_find(task->type->settings, e->task_settings[i].key, NULL) : NULL;
        facts[i] = row ? (su_setting_facts){row->role, row->initial, row->in_test}
                       : (su_setting_facts){.initial = e->task_settings[i].value};
    }
    su_task_destroy(task);

    size_t count;
    const su_journal_entry *runs =
        su_journal_find(&count, results->source->journal, key, entry.runs);
    e->runs = SU_SCRATCH(arena, su_run_result, count);
    for (size_t i = 0; e->runs && i < count; i++)
        e->run_count += read_run(&e->runs[e->run_count], results, &runs[i]);
    return !arena->failed && !results->source->part.failed;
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
    results->source->keys = su_manifest_keys(&results->arena, manifest);
    bool read = results->source->keys && !results->arena.failed;
    for (size_t i = 0; read && i < count; i++)
        read = read_experiment(results, i, json_array_get(experiments, i));
    return read && list_provenance(results);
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
    source->manifest = su_manifest_read(folder, error);
    if (source->manifest)
        source->journal = su_journal_open(folder, SU_JOURNAL_READ, error);
    if (source->journal && su_journal_scan(source->journal, false, error) &&
        (read_study(results, folder) || su_fail_memory(error)))
        return results;
    su_results_destroy(results);
    return NULL;
}

void su_results_destroy(su_results *results) {
    if (!results)
        return;
    json_decref(results->source->manifest);
    su_journal_close(results->source->journal);
    su_text_free(&results->source->part);
    su_arena_free(&results->arena);
}

bool su_results_traces(su_trace *before, su_trace *after, su_arena *arena,
                       const su_results *results, const su_experiment_results *experiment,
                       const su_run_result *run, su_error *error) {
    const struct su_results_source *source = results->source;
    const uint64_t key = source->keys[experiment - results->experiments];
    size_t count;
    const su_journal_entry *entries = su_journal_find(&count, source->journal, key, run->run + 1);
    su_text part = {0};
    const bool read =
        su_journal_read(&part, source->journal, &entries[count - 1], SU_PART_TRACES) &&
        su_decode_traces(before, after, arena, &part);
    const bool starved = part.failed || arena->failed;
    su_text_free(&part);
    if (starved)
        return su_fail_memory(error);
    return read || su_fail(error, SU_FAILED,
                           "run %d of '%.200s' in %s is damaged; running the study again redoes it",
                           run->run, experiment->name, results->folder);
}
