// One metric over an experiment's runs.
#include <math.h>
#include <string.h>

#include "report/entries.h"

const su_scores *su_scores_of(const su_entry *entry, const char *metric) {
    static const su_scores none = {.metric = "",
                                   .title = "",
                                   .task = "",
                                   .with = "",
                                   .key = "",
                                   .about = {NAN, NAN, NAN, NAN, NAN, NAN},
                                   .interval = {NAN, NAN, true}};
    for (size_t i = 0; i < entry->score_count; i++)
        if (strcmp(entry->scores[i].metric, metric) == 0)
            return &entry->scores[i];
    return &none;
}

// An experiment of which no run trained has nothing to rank, and neither has one that lacks the
// metric.
void su_collect_scores(su_scores *scores, su_arena *arena, su_value_of *value_of,
                       const void *context) {
    const su_experiment_results *data = scores->entry->data;
    double *ranked = SU_SCRATCH(arena, double, data->run_count);
    size_t count = 0, missing = 0, ok = 0, measured = 0;
    for (size_t i = 0; ranked && i < data->run_count; i++) {
        const bool is_ok = data->runs[i].status == SU_RUN_OK;
        double value =
            data->runs[i].status == SU_RUN_UNTRAINED ? NAN : value_of(&data->runs[i], context);
        value = !is_ok && isnan(value) ? -INFINITY : value;
        ok += is_ok;
        if (!(value < INFINITY))
            continue;
        measured += is_ok;
        missing += value == -INFINITY;
        ranked[count++] = value;
    }
    if (scores->entry->untrained == data->run_count || (ok && !measured))
        count = missing = 0;
    su_sort(ranked, count);
    scores->ranked = ranked;
    scores->ranked_count = count;
    scores->real = ranked ? ranked + missing : NULL;
    scores->count = count - missing;
    scores->about = su_describe(scores->real, scores->count);
    scores->interval = su_iqm_interval(scores->real, scores->count);
    scores->gap = scores->interval.high - scores->interval.low;
}

su_word su_word_in(const su_scores *scores, double score) {
    return su_fine_word(score, scores->gap);
}

const char *su_typical_text(su_arena *arena, const su_scores *scores) {
    const su_interval interval = scores->interval;
    const su_word iqm = su_word_in(scores, scores->about.iqm);
    if (isnan(interval.low))
        return su_format(arena, "%s", iqm.text);
    return su_format(arena, interval.is_range ? "%s (%s to %s)" : "%s [%s, %s]", iqm.text,
                     su_word_in(scores, interval.low).text, su_word_in(scores, interval.high).text);
}

const char *su_place_of(su_arena *arena, const su_scores *scores) {
    return *scores->with ? su_format(arena, "%s with %s", scores->task, scores->with)
                         : scores->task;
}
