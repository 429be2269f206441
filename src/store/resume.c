#include "store/resume.h"

#include <string.h>

#include "core/numeric.h"
#include "core/words.h"
#include "store/description.h"
#include "store/difference.h"
#include "store/folder.h"
#include "store/listed.h"
#include "store/manifest.h"
#include "store/record.h"

typedef struct {
    su_holdings *held;
    json_t *manifest, *listed;
    json_t *places;             // of the study's experiments, by name
    json_t **stored;            // [experiment_count]: the description that has results, or NULL
    su_difference *differences; // [experiment_count]
    bool is_related;            // the folder and the config have an experiment in common
} meeting;

static size_t stored_runs(const su_holdings *held, uint64_t key, int below) {
    size_t count;
    su_journal_find(&count, held->journal, key, below);
    return count;
}

static bool has_checkpoint(const su_holdings *held, uint64_t key) {
    const su_run_id *checkpoints = (const su_run_id *)held->checkpoints.bytes;
    for (size_t i = 0; i < held->checkpoints.length / sizeof *checkpoints; i++)
        if (checkpoints[i].key == key)
            return true;
    return false;
}

// A table that was copied without its journal counts too.
static bool has_finished_runs(const meeting *m, const json_t *description) {
    return stored_runs(m->held, su_description_key(description), INT_MAX) > 0 ||
           su_listed_runs(m->listed, su_json_text(description, "name")) > 0;
}

// An experiment that has become a sweep, or the reverse, has new names.
static bool has_kin(const su_study *study, const json_t *description) {
    const char *task = json_string_value(su_training_of(description, "task"));
    const char *algorithm = json_string_value(su_training_of(description, "algorithm"));
    for (const su_experiment *e = study->experiments;
         e < study->experiments + study->experiment_count; e++)
        if (strcmp(e->group, su_json_text(description, "group")) == 0 &&
            strcmp(e->task->type->name, task) == 0 && strcmp(e->algorithm->name, algorithm) == 0)
            return true;
    return false;
}

// Those of them that the config asks for are trained again. The rest would drop out of the table.
static bool check_lost_runs(const meeting *m, const json_t *description, int planned,
                            su_error *error) {
    const char *name = su_json_text(description, "name");
    const uint64_t key = su_description_key(description);
    const int listed = su_listed_runs(m->listed, name), redone = SU_MIN(planned, listed);
    const size_t lost = (size_t)(listed - redone) -
                        (stored_runs(m->held, key, listed) - stored_runs(m->held, key, redone));
    return lost == 0 ||
           su_fail(
               error, SU_FAILED,
               "%s/" SU_JOURNAL_FILE
               " is missing or damaged: it has lost %s of '%.200s' that " SU_RUNS_TABLE
               " lists, and that this config would not train again. Nothing was changed. Restore "
               "the journal, run the config that made them, or move " SU_RUNS_TABLE " away",
               m->held->folder, su_counted((double)lost, "run").text, name);
}

static bool meet(meeting *m, json_t *before, su_error *error) {
    const su_study *study = m->held->study;
    const json_t *place = json_object_get(m->places, su_json_text(before, "name"));
    const size_t index = (size_t)json_integer_value(place);
    m->is_related = m->is_related || place || has_kin(study, before);
    if (!check_lost_runs(m, before, place ? study->experiments[index].runs : 0, error))
        return false;
    const bool finished_any = has_finished_runs(m, before);
    if (!finished_any && !has_checkpoint(m->held, su_description_key(before)))
        return true;
    if (!place)
        return json_array_append(json_object_get(m->manifest, "set_aside"), before) == 0 ||
               su_fail_memory(error);
    json_t *now = json_array_get(json_object_get(m->manifest, "experiments"), index);
    su_difference difference = su_difference_find(before, now, &study->experiments[index]);
    // The checkpoints of another revision are of no use.
    if (difference.outdated.text[0] && !finished_any) {
        su_difference_free(&difference);
        return true;
    }
    m->differences[index] = difference;
    m->stored[index] = before;
    return true;
}

static bool meet_all(meeting *m, const json_t *descriptions, su_error *error) {
    for (size_t i = 0; i < json_array_size(descriptions); i++)
        if (!meet(m, json_array_get(descriptions, i), error))
            return false;
    return true;
}

// A long list goes to the listener, since an error has only so much room.
static void advise(su_text *advice, const meeting *m) {
    enum { ROOM = 2800 };
    su_text options = {0};
    su_difference_options(&options, m->differences, m->held->study);
    if (options.failed)
        return;
    const su_listener listener = m->held->listener;
    if (options.length > ROOM && listener.hear)
        listener.hear(listener.context, options.bytes + 1);
    if (options.length > ROOM)
        su_text_printf(advice, "\nTo continue the stored study, add the options above");
    else
        su_text_printf(advice, "\nTo continue the stored study, add:\n %s", options.bytes);
    su_text_free(&options);
}

static bool check_settings(const meeting *m, su_error *error) {
    const su_study *study = m->held->study;
    size_t first = study->experiment_count;
    bool is_undone = true;
    for (size_t i = study->experiment_count; i-- > 0;)
        if (m->differences[i].count > 0) {
            first = i;
            is_undone &= m->differences[i].is_undone;
        }
    if (first == study->experiment_count)
        return true;
    su_text advice = {0};
    if (is_undone)
        advise(&advice, m);
    const su_text *words = &m->differences[first].words;
    su_fail(error, SU_INVALID,
            "%.200s holds results of '%.100s' with other settings: %.500s. Nothing was changed. To "
            "proceed, restore the settings, choose another folder, add the experiment under "
            "a new name, or delete the folder%s%s",
            m->held->folder, study->experiments[first].name, words->bytes ? words->bytes : "",
            advice.bytes ? "." : "", advice.bytes ? advice.bytes : "");
    su_text_free(&advice);
    return false;
}

static bool check_outdated(const meeting *m, size_t index, su_error *error) {
    const su_experiment *experiment = &m->held->study->experiments[index];
    const uint64_t key = su_description_key(m->stored[index]);
    int whole = 0;
    while (whole < experiment->runs &&
           su_record_is_intact(m->held->journal, su_journal_find_run(m->held->journal, key, whole)))
        whole++;
    return whole == experiment->runs ||
           su_fail(
               error, SU_INVALID,
               "%.200s holds results of '%.100s' that were trained %s. New runs would not be "
               "like them, and the config asks for %d where %d are stored. Nothing was changed. "
               "To proceed, lower its `runs`, add the experiment under a new name, or choose "
               "another folder",
               m->held->folder, experiment->name, m->differences[index].outdated.text,
               experiment->runs, whole);
}

// An outdated experiment stays described as it was trained.
static bool take_over(const meeting *m, size_t index) {
    static const char *const KEYS[] = {"key", "training", "task_facts", "score_name", "robustness"};
    json_t *now = json_array_get(json_object_get(m->manifest, "experiments"), index);
    su_holding *holding = &m->held->of[index];
    holding->outdated = m->differences[index].outdated.text[0];
    holding->task_is_gone = m->differences[index].task_is_gone;
    const size_t count = holding->task_is_gone ? SU_COUNT_OF(KEYS) : holding->outdated ? 2 : 1;
    for (size_t i = 0; i < count; i++) {
        json_t *stored = json_object_get(m->stored[index], KEYS[i]);
        if (json_object_set_new(now, KEYS[i], stored ? json_incref(stored) : json_array()) != 0)
            return false;
    }
    return true;
}

static bool take_all_over(const meeting *m, su_error *error) {
    const su_study *study = m->held->study;
    size_t outdated = 0, example = 0;
    for (size_t i = study->experiment_count; i-- > 0;) {
        if (m->stored[i] && !take_over(m, i))
            return su_fail_memory(error);
        if (!m->held->of[i].outdated)
            continue;
        if (!check_outdated(m, i, error))
            return false;
        outdated++;
        example = i;
    }
    if (outdated > 0)
        su_notify(m->held->listener,
                  "'%.200s' was trained %s. It stays in the report as it is%s; to train anew, "
                  "choose another folder",
                  study->experiments[example].name, m->differences[example].outdated.text,
                  outdated > 1 ? su_format(&m->held->arena, ", like %zu more", outdated - 1) : "");
    return true;
}

static bool check_set_aside(const meeting *m, const json_t *stored, bool force, su_error *error) {
    const json_t *set_aside = json_object_get(m->manifest, "set_aside");
    const char *example = su_json_text(json_array_get(set_aside, 0), "name");
    if (!example)
        return true;
    if (!m->is_related && !force)
        return su_fail(
            error, SU_INVALID,
            "%.200s holds another study, '%.200s': none of its experiments, such as "
            "'%.200s', is in this config. Nothing was changed. Choose another folder with "
            "-o, or give --force to replace its report",
            m->held->folder, su_json_text(stored, "title"), example);
    su_notify(m->held->listener,
              "%zu stored experiment(s), such as '%.200s', are not in the config: they are kept, "
              "and left out of the tables and the report",
              json_array_size(set_aside), example);
    return true;
}

// Only the facts that some description names are carried on.
static bool gather_tasks(json_t *manifest, const json_t *stored) {
    static const char *const LISTS[] = {"experiments", "set_aside"};
    json_t *tasks = json_object();
    for (size_t list = 0; list < SU_COUNT_OF(LISTS); list++) {
        const json_t *descriptions = json_object_get(manifest, LISTS[list]);
        for (size_t i = 0; i < json_array_size(descriptions); i++) {
            const char *name = su_json_text(json_array_get(descriptions, i), "task_facts");
            json_t *facts = json_object_get(json_object_get(manifest, "tasks"), name);
            json_object_set(tasks, name,
                            facts ? facts
                                  : json_object_get(json_object_get(stored, "tasks"), name));
        }
    }
    return json_object_set_new(manifest, "tasks", tasks) == 0;
}

static bool check_against_manifest(su_holdings *held, json_t *manifest, const json_t *stored,
                                   bool force, su_error *error) {
    const size_t count = held->study->experiment_count;
    su_arena arena = {0};
    meeting m = {.held = held,
                 .manifest = manifest,
                 .listed = su_listed_read(held->folder),
                 .places = json_object(),
                 .stored = SU_SCRATCH(&arena, json_t *, count),
                 .differences = SU_SCRATCH(&arena, su_difference, count)};
    for (size_t i = 0; i < count; i++)
        arena.failed |= json_object_set_new(m.places, held->study->experiments[i].name,
                                            json_integer((json_int_t)i)) != 0;
    const bool fits = su_arena_check(&arena, error) &&
                      meet_all(&m, json_object_get(stored, "experiments"), error) &&
                      meet_all(&m, json_object_get(stored, "set_aside"), error) &&
                      check_settings(&m, error) && take_all_over(&m, error) &&
                      check_set_aside(&m, stored, force, error) &&
                      (gather_tasks(manifest, stored) || su_fail_memory(error));
    for (size_t i = 0; m.differences && i < count; i++)
        su_difference_free(&m.differences[i]);
    json_decref(m.listed);
    json_decref(m.places);
    su_arena_free(&arena);
    return fits;
}

// With neither a manifest nor its copy, the records' keys still tell whether they are this study's.
static bool check_against_journal(const su_holdings *held, const json_t *manifest,
                                  su_error *error) {
    const json_t *experiments = json_object_get(manifest, "experiments");
    size_t unknown = held->journal->index.length / sizeof(su_journal_entry) -
                     stored_runs(held, SU_MANIFEST_KEY, 1);
    for (size_t i = 0; i < held->study->experiment_count; i++) {
        const uint64_t key = su_description_key(json_array_get(experiments, i));
        const su_tuning *tuning = held->study->experiments[i].tuning;
        unknown -= stored_runs(held, key, INT_MAX);
        for (int trial = -1; tuning && trial < tuning->trial_count; trial++)
            unknown -= stored_runs(held, su_trial_key(key, trial), INT_MAX);
    }
    return unknown == 0 ||
           su_fail(error, SU_FAILED,
                   "%s/" SU_PROVENANCE_FILE " is missing or damaged, and %zu stored runs are not "
                   "from this config. Nothing was changed. To proceed, restore that file, run the "
                   "config and the version of swingup that made them, or choose another folder",
                   held->folder, unknown);
}

bool su_resume_check(su_holdings *held, json_t *manifest, json_t *stored, bool force,
                     su_error *error) {
    return stored ? check_against_manifest(held, manifest, stored, force, error)
                  : check_against_journal(held, manifest, error);
}
