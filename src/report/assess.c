// How the runs of one test's entries fared, on the scale from no learning to the best typical
// score.
#include "core/numeric.h"
#include "report/gather.h"

// The lower of the first training score and the lowest validation score.
static double starting_score(const su_run_result *run) {
    const su_curve training = su_run_curve(run, SU_TRAIN);
    const su_curve validation = su_run_curve(run, SU_VALIDATION);
    double lowest = training.count ? training.points[0].score : NAN;
    for (size_t i = 0; i < validation.count; i++)
        lowest = fmin(lowest, validation.points[i].score);
    return lowest;
}

// The task's own low reference holds only for its own settings. Otherwise it is where the median
// run started.
static double find_floor(su_arena *arena, const su_group *task) {
    const su_entry *first = task->members[0];
    if (isfinite(first->data->reference_low) && first->is_standard)
        return first->data->reference_low;
    size_t runs = 0, count = 0;
    for (size_t i = 0; i < task->count; i++)
        runs += task->members[i]->data->run_count;
    double *starts = SU_SCRATCH(arena, double, runs + 1);
    for (size_t i = 0; starts && i < task->count; i++) {
        const su_experiment_results *data = task->members[i]->data;
        for (size_t run = 0; !data->start_from && run < data->run_count; run++) {
            starts[count] = starting_score(&data->runs[run]);
            count += isfinite(starts[count]) != 0;
        }
    }
    return count ? su_quantile(starts, count, 0.5) : NAN;
}

static void count_failures(su_entry *entry) {
    const su_experiment_results *data = entry->data;
    const double span = entry->top > entry->floor ? entry->top - entry->floor : NAN;
    for (const su_run_result *run = data->runs; run < data->runs + data->run_count; run++) {
        const double score = su_run_measure(run, SU_TEST);
        entry->failed += run->status != SU_RUN_OK || score < entry->floor + span / 2;
        entry->collapsed += score < su_run_measure(run, SU_BEST) - span / 4;
    }
}

static const char *approach_key(su_arena *arena, const su_entry *entry, const void *context) {
    (void)context;
    return su_format(arena, "%s\n%s\n%s", entry->study->folder, entry->data->group,
                     entry->data->algorithm);
}

// Runs that all score the same give no hint of the digits to show, but the next experiment does.
static void tell_apart(su_scores *scores, const su_entry *neighbour) {
    const double gap = fabs(scores->about.iqm - neighbour->test->about.iqm);
    if (!(scores->interval.high > scores->interval.low) && gap > 0 &&
        !(scores->gap > 0 && scores->gap < gap))
        scores->gap = gap;
}

void su_assess_entries(su_arena *arena, const su_group *task) {
    const su_group order = su_by_standing(arena, task);
    const double floor = find_floor(arena, task);
    double top = NAN;
    for (size_t i = 0; i < order.count; i++)
        top = fmax(top, fmax(order.members[i]->test->about.iqm,
                             su_scores_of(order.members[i], SU_BEST)->about.iqm));
    for (size_t i = 0; i < order.count; i++) {
        su_entry *entry = order.members[i];
        entry->floor = floor;
        entry->top = top;
        count_failures(entry);
        tell_apart(entry->scores, order.members[i ? i - 1 : 0]);
        tell_apart(entry->scores, order.members[SU_MIN(i + 1, order.count - 1)]);
    }
    const su_groups approaches = su_group_by(arena, &order, approach_key, NULL);
    for (size_t i = 0; i < approaches.count; i++) {
        approaches.items[i].members[0]->is_best_cell = true;
        approaches.items[i].members[0]->cell_count = approaches.items[i].count;
    }
}
