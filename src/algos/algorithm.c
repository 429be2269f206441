#include "algos/algorithm.h"

#include "algos/evolve/evolution.h"
#include "core/suggest.h"

// One line an algorithm.
// clang-format off
#define ALGORITHMS(X) \
    X(su_actor_critic) \
    X(su_ppo) \
    X(su_dqn) \
    X(su_es) \
    X(su_ga) \
    X(su_de) \
    X(su_pso) \
    X(su_cma_es) \
    X(su_openai_es)
// clang-format on

#define DECLARE(algorithm) extern const su_algorithm algorithm;
#define LIST(algorithm) &(algorithm),

ALGORITHMS(DECLARE)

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
    if (algorithm->optimizer)
        budget.amount *= su_evolution_starts(task, settings);
    return budget;
}

bool su_check_floats(const char *setting, double floats, su_error *error) {
    const double gibibytes = floats * sizeof(float) / (1 << 30), limit = 4;
    return gibibytes <= limit ||
           su_fail_setting(error, setting, "a run would need a buffer of %.1f GiB; the limit is %g",
                           gibibytes, limit);
}

bool su_algorithm_check(const su_algorithm *algorithm, const void *settings, const su_task *task,
                        su_error *error) {
    const su_network_settings *network = settings;
    const su_shape shape = su_shape_make(task->type->observation_size, &network->hidden,
                                         task->type->control_size, network->activation);
    su_error cause;
    if (!su_shape_check(&shape, &cause))
        return su_fail_setting(error, "hidden", "%s", cause.message);
    const size_t genes = su_shape_parameters(&shape);
    if (algorithm->check && !algorithm->check(settings, task, genes, error))
        return false;
    if (!algorithm->optimizer)
        return true;
    const int population = algorithm->optimizer->population(settings, genes);
    return su_check_floats("hidden", population * (double)genes, &cause) ||
           su_fail_setting(error, "hidden", "%d candidates of %zu genes: %s", population, genes,
                           su_error_cause(&cause));
}
