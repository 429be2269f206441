#include "run/cost.h"

#include "algos/task_policy.h"

static const double MULTIPLY_ADD = 0.03, LEARNER_STEP = 150, LEARNER_PASSES = 3;

// Scoring is in float64, and its few episodes leave lanes idle.
static const double GREEDY_FACTOR = 3;

static double network_cost(const su_experiment *experiment) {
    const su_task *task = experiment->task;
    const su_shape shape = su_task_shape(task, experiment->settings, task->type->control_size);
    return MULTIPLY_ADD * (double)su_shape_parameters(&shape);
}

double su_budget_steps(const su_experiment *experiment) {
    const su_budget budget = experiment->budget;
    return (double)budget.amount *
           (budget.unit == SU_STEPS ? 1 : su_task_usual_steps(experiment->task));
}

double su_training_step_cost(const su_experiment *experiment) {
    const double network = network_cost(experiment);
    return experiment->task->type->step_cost +
           (experiment->algorithm->learner ? LEARNER_STEP + LEARNER_PASSES * network : network);
}

double su_greedy_step_cost(const su_experiment *experiment) {
    const su_task_type *type = experiment->task->type;
    return type->step_cost * (type->stepper ? 1 : GREEDY_FACTOR) +
           GREEDY_FACTOR * network_cost(experiment);
}
