#include "store/search.h"

#include <math.h>

#include "core/checksum.h"

uint64_t su_trial_key(uint64_t experiment_key, int trial) {
    const int32_t number = trial;
    return su_checksum(&number, sizeof number, experiment_key) | 1;
}

static uint64_t summary_key(uint64_t experiment_key) {
    return su_trial_key(experiment_key, -1);
}

static int winner_in(const json_t *summary, size_t trial_count) {
    const json_t *winner = json_object_get(summary, "winner");
    return json_is_integer(winner) && (size_t)json_integer_value(winner) < trial_count &&
                   json_array_size(json_object_get(summary, "trials")) == trial_count
               ? (int)json_integer_value(winner)
               : SU_NO_WINNER_YET;
}

su_search *su_search_create(su_arena *arena, const su_journal *journal, uint64_t key,
                            int trial_count) {
    const size_t count = (size_t)trial_count, most = (size_t)su_halving_most_runs(trial_count);
    json_t *summary = su_journal_document(journal, summary_key(key));
    const su_search search = {.key = key,
                              .trial_count = trial_count,
                              .most_runs = (int)most,
                              .trials = SU_SCRATCH(arena, su_contender, count),
                              .states = SU_SCRATCH(arena, su_run_state, count * most),
                              .scores = SU_SCRATCH(arena, double, count *most),
                              .spent = SU_SCRATCH(arena, su_trial_results, count),
                              .order = SU_SCRATCH(arena, int, count),
                              .winner = winner_in(summary, count)};
    json_decref(summary);
    if (arena->failed)
        return NULL;
    for (size_t i = 0; i < count; i++)
        search.trials[i].scores = search.scores + i * most;
    return su_arena_copy(arena, &search, sizeof search);
}

su_run_state *su_search_states(const su_search *search, int trial) {
    return search->states + (size_t)trial * (size_t)search->most_runs;
}

su_trial_run su_trial_run_of(const su_run_result *run) {
    return (su_trial_run){su_run_measure(run, SU_FINAL_VALIDATION), run->steps, run->seconds};
}

void su_search_note(su_search *search, int trial, int run, su_trial_run outcome) {
    su_run_state *states = su_search_states(search, trial);
    states[run] = SU_FINISHED;
    search->scores[trial * search->most_runs + run] = outcome.score;
    search->spent[trial].steps += outcome.steps;
    search->spent[trial].seconds += outcome.seconds;
    search->finished++;
    int *in_a_row = &search->trials[trial].finished;
    while (*in_a_row < search->most_runs && states[*in_a_row] == SU_FINISHED)
        ++*in_a_row;
}

bool su_search_plan(su_search *search, su_journal *journal, su_error *error) {
    const int winner = su_halving_plan(search->trials, search->order, search->trial_count);
    if (winner == SU_NO_WINNER_YET)
        return true;
    json_t *trials = json_array();
    int status = 0;
    for (int i = 0; i < search->trial_count; i++)
        status |= json_array_append_new(
            trials,
            json_pack("{si sI sf so?}", "runs", search->trials[i].wanted, "steps",
                      (json_int_t)search->spent[i].steps, "seconds", search->spent[i].seconds,
                      "score", json_real(search->trials[i].score)));
    json_t *summary = json_pack("{si so}", "winner", winner, "trials", trials);
    const bool kept = (status == 0 || su_fail_memory(error)) &&
                      su_journal_add_document(journal, summary_key(search->key), summary, error);
    json_decref(summary);
    if (kept)
        search->winner = winner;
    return kept;
}

void su_search_read(su_experiment_results *experiment, su_arena *arena, const su_journal *journal,
                    uint64_t key) {
    su_tuning_results *tuning = &experiment->tuning;
    json_t *summary = tuning->trial_count ? su_journal_document(journal, summary_key(key)) : NULL;
    tuning->winner = winner_in(summary, tuning->trial_count);
    if (tuning->winner != SU_NO_WINNER_YET) {
        su_trial_results *trials =
            su_arena_copy(arena, tuning->trials, tuning->trial_count * sizeof *trials);
        su_pair *settings = su_arena_copy(arena, experiment->settings,
                                          experiment->setting_count * sizeof *settings);
        for (size_t i = 0; !arena->failed && i < tuning->trial_count; i++) {
            json_t *stored = json_array_get(json_object_get(summary, "trials"), i);
            json_int_t steps = 0;
            json_unpack(stored, "{si sI sF sF}", "runs", &trials[i].runs, "steps", &steps,
                        "seconds", &trials[i].seconds, "score", &trials[i].score);
            trials[i].steps = steps;
        }
        const su_trial_results *winner = &tuning->trials[tuning->winner];
        for (size_t i = 0; !arena->failed && i < experiment->setting_count; i++) {
            const char *won =
                su_pair_find(winner->settings, winner->setting_count, settings[i].key);
            settings[i].value = won ? won : settings[i].value;
        }
        tuning->trials = trials;
        experiment->settings = settings;
    }
    json_decref(summary);
}
