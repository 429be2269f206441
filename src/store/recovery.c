#include "store/recovery.h"

#include <string.h>

#include "store/description.h"
#include "store/folder.h"
#include "store/listed.h"
#include "store/record.h"

// Things of one kind that earn one notice between them.
typedef struct {
    size_t count;
    const char *experiment; // of the first
    int run;
} tally;

typedef struct {
    su_holdings *held;
    json_t *listed;
    su_text bytes;
    tally damaged, lost, restored, surplus, foreign, useless, unvalidated, unscored, unscorable;
} recovery;

static void add(tally *things, const char *experiment, int run) {
    if (things->count++ == 0)
        *things = (tally){1, experiment, run};
}

static void announce(const recovery *r, const tally *things, const char *what) {
    if (things->count == 1)
        su_notify(r->held->listener, "run %d of '%.200s': %s", things->run, things->experiment,
                  what);
    if (things->count > 1)
        su_notify(r->held->listener, "run %d of '%.200s' and %zu more: %s", things->run,
                  things->experiment, things->count - 1, what);
}

bool su_write_policies(bool *changed, const su_holdings *held, size_t experiment,
                       const su_text *record, su_error *error) {
    su_frame frame;
    if (!su_frame_parse(&frame, record->bytes, record->length, record->length))
        return su_fail(error, SU_FAILED, "a run's record is damaged");
    const char *name = held->study->experiments[experiment].name;
    const su_part *parts[] = {su_frame_find(&frame, SU_FINAL_POLICY),
                              su_frame_find(&frame, SU_BEST_POLICY)};
    const su_word files[] = {su_policy_name(name, (int)frame.run),
                             su_best_policy_name(name, (int)frame.run)};
    for (size_t i = 0; i < SU_COUNT_OF(parts); i++) {
        bool written = false;
        if (parts[i] && parts[i]->size > 0 &&
            !su_folder_write_policy(&written, held->folder, files[i].text,
                                    record->bytes + parts[i]->offset, parts[i]->size,
                                    held->listener, error))
            return false;
        *changed |= written;
    }
    return true;
}

static bool same_fact(const su_platform *a, const su_platform *b, int fact) {
    return strcmp(a->fact[fact], b->fact[fact]) == 0;
}

static bool lacks_robustness(const su_run_result *run, const su_experiment *experiment) {
    for (size_t i = 0; run->status == SU_RUN_OK && i < experiment->robustness_count; i++) {
        const su_variation *v = &experiment->robustness[i];
        const su_line_of_text name = su_robustness_name(v->setting, v->value);
        size_t found = 0;
        while (found < run->measure_count && strcmp(run->measures[found].name, name.text) != 0)
            found++;
        if (found == run->measure_count)
            return true;
    }
    return false;
}

static void keep_run(recovery *r, size_t index, const su_run_result *run,
                     const su_platform *platform) {
    su_holdings *held = r->held;
    const su_experiment *experiment = &held->study->experiments[index];
    su_holding *holding = &held->of[index];
    if (!holding->outdated && (!same_fact(platform, &held->platform, SU_PLATFORM_VERSION) ||
                               !same_fact(platform, &held->platform, SU_PLATFORM_BLAS)))
        add(&r->foreign, experiment->name, run->run);
    if (held->study->validation.points != 0 && run->status == SU_RUN_OK &&
        su_run_curve(run, SU_VALIDATION).count == 0)
        add(&r->unvalidated, experiment->name, run->run);
    const bool unscored = lacks_robustness(run, experiment);
    if (unscored)
        add(holding->task_is_gone ? &r->unscorable : &r->unscored, experiment->name, run->run);
    holding->states[run->run] = unscored && !holding->task_is_gone ? SU_UNSCORED : SU_FINISHED;
    held->kept++;
    held->kept_diverged += run->status == SU_RUN_DIVERGED;
}

static bool recover_run(recovery *r, size_t index, const su_journal_entry *entry, su_error *error) {
    const char *name = r->held->study->experiments[index].name;
    su_arena arena = {0};
    su_run_result run;
    su_platform platform;
    bool changed = false, recovered = true;
    if (su_record_read_whole(&r->bytes, &run, &platform, &arena, r->held->journal, entry)) {
        keep_run(r, index, &run, &platform);
        recovered = su_write_policies(&changed, r->held, index, &r->bytes, error);
    } else {
        add(&r->damaged, name, entry->run);
    }
    if (changed)
        add(&r->restored, name, entry->run);
    recovered = recovered && su_arena_check(&arena, error);
    su_arena_free(&arena);
    return recovered;
}

static void recover_trial(recovery *r, su_search *search, int trial) {
    size_t count;
    const su_journal *journal = r->held->journal;
    const su_journal_entry *entries =
        su_journal_find(&count, journal, su_trial_key(search->key, trial), search->most_runs);
    for (size_t i = 0; i < count; i++) {
        su_arena arena = {0};
        su_run_result run;
        su_platform platform;
        if (su_record_read_whole(&r->bytes, &run, &platform, &arena, journal, &entries[i]))
            su_search_note(search, trial, run.run, su_trial_run_of(&run));
        su_arena_free(&arena);
    }
}

static bool recover_experiment(recovery *r, size_t index, su_error *error) {
    su_holdings *held = r->held;
    const su_experiment *experiment = &held->study->experiments[index];
    su_holding *holding = &held->of[index];
    holding->states = SU_SCRATCH(&held->arena, su_run_state, (size_t)experiment->runs);
    if (experiment->tuning && !holding->outdated)
        holding->search = su_search_create(&held->arena, held->journal, holding->key,
                                           experiment->tuning->trial_count);
    if (!su_arena_check(&held->arena, error))
        return false;
    su_search *search = holding->search;
    for (int i = 0; su_search_is_open(search) && i < search->trial_count; i++)
        recover_trial(r, search, i);

    size_t count;
    const su_journal_entry *entries = su_journal_find(&count, held->journal, holding->key, INT_MAX);
    for (size_t i = 0; i < count; i++)
        if (entries[i].run >= experiment->runs)
            add(&r->surplus, experiment->name, entries[i].run);
        else if (!recover_run(r, index, &entries[i], error))
            return false;
    const int listed = su_listed_runs(r->listed, experiment->name);
    for (int run = 0; run < listed && run < experiment->runs; run++)
        if (!su_journal_find_run(held->journal, holding->key, run))
            add(&r->lost, experiment->name, run);
    return true;
}

// NULL for a run that the study does not ask for. `index` stays past the last experiment if none of
// them has the key.
static su_run_state *state_of(size_t *index, const su_holdings *held, su_run_id id) {
    for (*index = 0; *index < held->study->experiment_count; ++*index) {
        const su_holding *holding = &held->of[*index];
        const su_search *search = holding->search;
        if (holding->key == id.key)
            return id.run < held->study->experiments[*index].runs ? &holding->states[id.run] : NULL;
        for (int i = 0; su_search_is_open(search) && i < search->trial_count; i++)
            if (su_trial_key(holding->key, i) == id.key && id.run < search->most_runs)
                return &su_search_states(search, i)[id.run];
    }
    return NULL;
}

static bool is_set_aside(const json_t *manifest, uint64_t key) {
    const json_t *descriptions = json_object_get(manifest, "set_aside");
    for (size_t i = 0; i < json_array_size(descriptions); i++)
        if (su_description_key(json_array_get(descriptions, i)) == key)
            return true;
    return false;
}

static void recover_checkpoint(recovery *r, const json_t *manifest, su_run_id id) {
    const su_holdings *held = r->held;
    size_t index;
    su_run_state *state = state_of(&index, held, id);
    if (!state && (index < held->study->experiment_count || is_set_aside(manifest, id.key)))
        return; // it waits for its run to return to the config
    if (state && *state == SU_NOT_BEGUN) {
        if (su_checkpoint_read(&r->bytes, held->folder, id)) {
            *state = SU_CHECKPOINTED;
            return;
        }
        add(&r->useless, held->study->experiments[index].name, id.run);
    }
    su_checkpoint_remove(held->folder, id);
}

static void announce_all(const recovery *r) {
    announce(r, &r->damaged, "damaged, and will be redone");
    announce(r, &r->lost,
             "in " SU_RUNS_TABLE ", but lost from " SU_JOURNAL_FILE ", and will be redone");
    announce(r, &r->restored, "the policy file was missing or changed, and is restored");
    announce(r, &r->surplus, "beyond `runs`, so kept but left out of the tables and the report");
    announce(r, &r->foreign,
             "kept from another version of swingup or another OpenBLAS core type, so new runs may "
             "differ from what those would have given");
    announce(r, &r->unvalidated,
             "trained without validation, so it has no validation curve and no best policy");
    announce(r, &r->unscored, "will be scored for the new `robustness` values, without training");
    announce(r, &r->unscorable,
             "the task has changed since, so new `robustness` values are left out");
    announce(r, &r->useless,
             "the checkpoint is damaged or from another version, so training starts over");
}

bool su_recover(su_holdings *held, const json_t *manifest, su_error *error) {
    if (held->journal->damaged_places > 0) {
        su_notify(held->listener,
                  SU_JOURNAL_FILE " is cut short or damaged in %zu place(s); the runs that stood "
                                  "there are redone",
                  held->journal->damaged_places);
        if (!su_journal_scan(held->journal, true, error))
            return false;
    }
    recovery r = {.held = held, .listed = su_listed_read(held->folder)};
    bool recovered = true;
    for (size_t i = 0; recovered && i < held->study->experiment_count; i++)
        recovered = recover_experiment(&r, i, error);
    const su_run_id *checkpoints = (const su_run_id *)held->checkpoints.bytes;
    for (size_t i = 0; recovered && i < held->checkpoints.length / sizeof *checkpoints; i++)
        recover_checkpoint(&r, manifest, checkpoints[i]);
    su_text_free(&r.bytes);
    json_decref(r.listed);
    if (recovered)
        announce_all(&r);
    return recovered;
}
