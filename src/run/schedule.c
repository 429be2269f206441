#include "run/schedule.h"

#include <stdlib.h>

#include "core/numeric.h"
#include "run/cost.h"

typedef struct {
    size_t experiment;
    su_duty duty;
    int trial;
    const su_run_state *states;
    int next, left, pack_size;
    double pack_cost;
} queue;

su_experiment su_assigned_experiment(const su_study *study, size_t experiment, int trial) {
    su_experiment assigned = study->experiments[experiment];
    if (trial >= 0)
        assigned.settings = assigned.tuning->trials[trial].settings;
    return assigned;
}

static bool is_open(su_run_state state, su_duty duty) {
    return duty == SU_SCORE_ANEW ? state == SU_UNSCORED : state < SU_FINISHED;
}

static int count_open(const su_run_state *states, int runs, su_duty duty) {
    int open = 0;
    for (int run = 0; run < runs; run++)
        open += is_open(states[run], duty);
    return open;
}

// Scoring anew is too quick to count.
bool su_schedule_create(su_schedule *schedule, su_arena *arena, const su_study *study,
                        const su_holding *holdings) {
    *schedule = (su_schedule){.study = study,
                              .holdings = holdings,
                              .run_costs = SU_SCRATCH(arena, double, study->experiment_count)};
    for (size_t i = 0; schedule->run_costs && i < study->experiment_count; i++) {
        const su_experiment *experiment = &study->experiments[i];
        const su_search *search = holdings[i].search;
        long runs = count_open(holdings[i].states, experiment->runs, SU_TRAIN_RUNS);
        if (su_search_is_open(search))
            runs += su_halving_total_runs(search->trial_count) - search->finished;
        schedule->run_costs[i] = su_budget_steps(experiment) * su_training_step_cost(experiment);
        schedule->total_cost += schedule->run_costs[i] * (double)runs;
    }
    schedule->unfinished_cost = schedule->total_cost;
    return schedule->run_costs;
}

void su_schedule_free(su_schedule *schedule) {
    su_text_free(&schedule->queues);
}

static int add_queue(su_schedule *schedule, queue q, int runs) {
    const su_experiment experiment = su_assigned_experiment(schedule->study, q.experiment, q.trial);
    q.left = count_open(q.states, runs, q.duty);
    q.pack_size = q.duty == SU_SCORE_ANEW ? 1 : su_pack_size(&experiment);
    q.pack_cost = schedule->run_costs[q.experiment] * SU_MIN(q.pack_size, runs);
    if (q.left > 0)
        su_text_append(&schedule->queues, &q, sizeof q);
    schedule->unsorted = true;
    return q.left;
}

long su_schedule_add(su_schedule *schedule, size_t experiment) {
    const su_search *search = schedule->holdings[experiment].search;
    long added = 0;
    if (su_search_is_open(search)) {
        queue q = {.experiment = experiment, .duty = SU_TRY_SETTINGS};
        for (; q.trial < search->trial_count; q.trial++) {
            q.states = su_search_states(search, q.trial);
            added += add_queue(schedule, q, search->trials[q.trial].wanted);
        }
        return added;
    }
    const int runs = schedule->study->experiments[experiment].runs;
    queue q = {.experiment = experiment,
               .trial = search ? search->winner : -1,
               .states = schedule->holdings[experiment].states};
    added = add_queue(schedule, q, runs);
    q.duty = SU_SCORE_ANEW;
    return added + add_queue(schedule, q, runs);
}

// Trials come first, as other work waits for them, and then the dearest packs.
static int most_urgent_last(const void *first, const void *second) {
    const queue *a = first, *b = second;
    const int search = (a->duty == SU_TRY_SETTINGS) - (b->duty == SU_TRY_SETTINGS);
    if (search || a->pack_cost != b->pack_cost)
        return search ? search : a->pack_cost > b->pack_cost ? 1 : -1;
    if (a->experiment != b->experiment)
        return a->experiment < b->experiment ? 1 : -1;
    return (a->trial < b->trial) - (a->trial > b->trial);
}

// Full packs fill the lanes best, but none may outlast a thread's fair share of all that is left.
static int next_pack_size(const su_schedule *schedule, const queue *q, int threads) {
    const int even = SU_DIVIDE_UP(q->left, SU_DIVIDE_UP(q->left, q->pack_size));
    const double fair = schedule->unfinished_cost / threads / schedule->run_costs[q->experiment];
    return (int)SU_CLAMP(fair + 0.5, 1, even);
}

su_assignment su_schedule_take(su_schedule *schedule, int threads) {
    queue *queues = (queue *)schedule->queues.bytes;
    const size_t count = schedule->queues.length / sizeof *queues;
    if (count == 0)
        return (su_assignment){0};
    if (schedule->unsorted)
        qsort(queues, count, sizeof *queues, most_urgent_last);
    schedule->unsorted = false;
    queue *q = &queues[count - 1];
    su_assignment pack = {.experiment = q->experiment, .duty = q->duty, .trial = q->trial};
    for (const int size = next_pack_size(schedule, q, threads); pack.count < size; q->next++)
        if (is_open(q->states[q->next], q->duty))
            pack.runs[pack.count++] = q->next;
    q->left -= pack.count;
    if (q->left == 0)
        schedule->queues.length -= sizeof *q;
    return pack;
}

void su_schedule_credit(su_schedule *schedule, size_t experiment, double trained,
                        double inherited) {
    schedule->total_cost -= inherited * schedule->run_costs[experiment];
    schedule->unfinished_cost -= (trained + inherited) * schedule->run_costs[experiment];
}
