#include "algos/algorithm.h"

#include <string.h>

#include "core/suggest.h"
#include "policy/origin.h"

// One line an algorithm.
// clang-format off
#define ALGORITHMS(X) \
    X(su_actor_critic) \
    X(su_ppo) \
    X(su_dqn) \
    X(su_sac) \
    X(su_td3) \
    X(su_es) \
    X(su_ga) \
    X(su_de) \
    X(su_pso) \
    X(su_cma_es) \
    X(su_openai_es) \
    X(su_ars)
// clang-format on

#define DECLARE(algorithm) extern const su_algorithm algorithm;
#define LIST(algorithm) &(algorithm),

ALGORITHMS(DECLARE)

static bool has_hidden_layers(const void *values, const su_task *task) {
    (void)task;
    return ((const su_network_settings *)values)->hidden.count > 0;
}

const su_proviso su_with_hidden_layers = {has_hidden_layers, "with hidden layers"};

const su_algorithm *const *su_algorithms(void) {
    static const su_algorithm *const algorithms[] = {ALGORITHMS(LIST) NULL};
    return algorithms;
}

const su_algorithm *su_algorithm_find(const char *name, su_error *error) {
    const su_algorithm *const *algorithms = su_algorithms();
    for (int i = 0; algorithms[i]; i++)
        if (su_same_name(name, algorithms[i]->name))
            return algorithms[i];
    su_suggestion suggestion = {.typed = name};
    for (int i = 0; algorithms[i]; i++)
        su_suggestion_offer(&suggestion, algorithms[i]->name);
    su_fail(error, SU_INVALID, "unknown algorithm '%.64s'%s", name,
            su_suggestion_advice(&suggestion).text);
    return NULL;
}

su_budget su_default_budget(const su_algorithm *algorithm, const void *settings,
                            const su_task *task) {
    su_budget budget = algorithm->budget;
    if (algorithm->budget_factor)
        budget.amount *= algorithm->budget_factor(settings, task);
    return budget;
}

bool su_check_floats(const char *setting, double floats, su_error *error) {
    const double gibibytes = floats * sizeof(float) / (1 << 30), limit = 4;
    return gibibytes <= limit ||
           su_fail_setting(error, setting, "a run would need a buffer of %.1f GiB; the limit is %g",
                           gibibytes, limit);
}

// All but the head, which only the algorithm can judge.
static bool check_start(const su_plan *plan, const su_shape *wanted, su_error *error) {
    const su_shape *shape = &plan->start_from->shape;
    su_error cause;
    if (!su_policy_check_fit(plan->start_from, plan->task, &cause))
        return su_fail_setting(error, "start_from", "%s", cause.message);
    if (shape->depth != wanted->depth ||
        memcmp(shape->width, wanted->width, (size_t)shape->depth * sizeof *shape->width) != 0) {
        static const su_setting network[] = {SU_NETWORK_SETTINGS("", "")};
        su_network_settings saved = {.hidden.count = shape->depth - 1};
        memcpy(saved.hidden.width, shape->width + 1, sizeof saved.hidden.width);
        return su_fail_setting(error, "hidden", "must be %.64s, as in the policy of start_from",
                               su_setting_text(network, &saved).text);
    }
    return shape->depth == 1 || shape->activation == wanted->activation ||
           su_fail_setting(error, "activation", "must be %s, as in the policy of start_from",
                           su_activation_names[shape->activation]);
}

bool su_algorithm_accepts(const su_algorithm *algorithm, su_plan plan, su_error *error) {
    const su_network_settings *network = plan.settings;
    const su_shape shape = su_shape_make(plan.task->type->observation_size, &network->hidden,
                                         plan.task->type->control_size, network->activation);
    su_error cause;
    if (!su_shape_check(&shape, &cause))
        return su_fail_setting(error, "hidden", "%s", cause.message);
    if (plan.start_from && !check_start(&plan, &shape, error))
        return false;
    plan.genes = su_shape_parameters(plan.start_from ? &plan.start_from->shape : &shape);
    return !algorithm->accepts || algorithm->accepts(&plan, error);
}
