#include "run/schedule.h"

#include <stdlib.h>

#include "algos/task_policy.h"
#include "core/numeric.h"

// Rough costs of a step, in a population's multiply-adds. They shape the order of the work and the
// estimate of the time left, and never a result.
static const double PHYSICS_COST = 200, LEARNER_STEP_COST = 5000, LEARNER_WEIGHT_COST = 3;

struct su_queue {
    size_t experiment;
    const su_run_state *states;
    int next, left, pack_size;
    double pack_cost;
};

static double run_cost(const su_experiment *experiment) {
    const su_task *task = experiment->task;
    const su_shape shape = su_task_shape(task, experiment->settings, task->type->control_size);
    const double weights = (double)su_shape_parameters(&shape);
    const double steps = (double)experiment->budget.amount *
                         (experiment->budget.unit == SU_STEPS ? 1 : su_task_max_steps(task));
    return steps * (experiment->algorithm->learner
                        ? LEARNER_STEP_COST + LEARNER_WEIGHT_COST * weights
                        : PHYSICS_COST + weights);
}

static int dearest_first(const void *first, const void *second) {
    const struct su_queue *a = first, *b = second;
    if (a->pack_cost != b->pack_cost)
        return a->pack_cost > b->pack_cost ? -1 : 1;
    return (a->experiment > b->experiment) - (a->experiment < b->experiment);
}

bool su_schedule_create(su_schedule *schedule, su_arena *arena, const su_study *study,
                        su_run_state *const *states) {
    const size_t count = study->experiment_count;
    *schedule = (su_schedule){.queues = SU_SCRATCH(arena, struct su_queue, count),
                              .queue_count = count,
                              .run_costs = SU_SCRATCH(arena, double, count)};
    if (arena->failed)
        return false;
    for (size_t i = 0; i < count; i++) {
        const su_experiment *experiment = &study->experiments[i];
        struct su_queue *queue = &schedule->queues[i];
        *queue = (struct su_queue){
            .experiment = i, .states = states[i], .pack_size = su_pack_size(experiment)};
        for (int run = 0; run < experiment->runs; run++)
            queue->left += states[i][run] != SU_FINISHED;
        schedule->run_costs[i] = run_cost(experiment);
        queue->pack_cost = schedule->run_costs[i] * SU_MIN(queue->pack_size, experiment->runs);
        schedule->total_cost += schedule->run_costs[i] * queue->left;
    }
    schedule->unfinished_cost = schedule->total_cost;
    qsort(schedule->queues, count, sizeof *schedule->queues, dearest_first);
    return true;
}

// Full packs fill the lanes best, but none may outlast a thread's fair share of all that is left.
static int next_pack_size(const su_schedule *schedule, const struct su_queue *queue, int threads) {
    const int even = SU_DIVIDE_UP(queue->left, SU_DIVIDE_UP(queue->left, queue->pack_size));
    const double fair =
        schedule->unfinished_cost / threads / schedule->run_costs[queue->experiment];
    return (int)SU_CLAMP(fair + 0.5, 1, even);
}

su_assignment su_schedule_take(su_schedule *schedule, int threads) {
    su_assignment pack = {0};
    while (schedule->current < schedule->queue_count &&
           schedule->queues[schedule->current].left == 0)
        schedule->current++;
    if (schedule->current == schedule->queue_count)
        return pack;
    struct su_queue *queue = &schedule->queues[schedule->current];
    pack.experiment = queue->experiment;
    for (const int size = next_pack_size(schedule, queue, threads); pack.count < size;
         queue->next++)
        if (queue->states[queue->next] != SU_FINISHED)
            pack.runs[pack.count++] = queue->next;
    queue->left -= pack.count;
    return pack;
}

void su_schedule_credit(su_schedule *schedule, size_t experiment, double trained,
                        double inherited) {
    schedule->total_cost -= inherited * schedule->run_costs[experiment];
    schedule->unfinished_cost -= (trained + inherited) * schedule->run_costs[experiment];
}
