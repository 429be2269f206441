#include "swingup/policy.h"

#include "api/handle.h"
#include "api/rows.h"
#include "core/numeric.h"
#include "eval/evaluate.h"
#include "policy/population.h"

su_policy_info su_policy_describe(const su_policy *policy) {
    return (su_policy_info){.task = policy->task,
                            .observation_size = policy->shape.width[0],
                            .control_size = policy->control_size};
}

su_task *su_policy_create_task(const su_policy *policy, su_error *error) {
    su_task *task = su_task_create(policy->task, error);
    if (!task || su_task_adopt(task, policy->task_settings, policy->task_setting_count, error))
        return task;
    su_task_destroy(task);
    return NULL;
}

bool su_policy_evaluate(su_evaluation *evaluation, const su_policy *policy, const su_task *task,
                        uint64_t seed, int64_t episodes, su_error *error) {
    return su_evaluate(evaluation, policy, task, seed, episodes, NULL, error);
}

struct su_controller {
    su_arena arena;
    const su_rows *rows;
    su_population *population;
    void *observation_rows, *control_rows;
};

su_controller *su_controller_create(const su_policy *policy, su_precision precision,
                                    su_error *error) {
    su_controller draft = {.rows = SU_PICK_FOR(su_rows, precision)};
    su_arena *arena = &draft.arena;
    draft.population = su_population_create(arena, policy, precision, false);
    const size_t row_size = SU_LANES * sizeof(double);
    draft.observation_rows = su_arena_scratch(arena, (size_t)policy->shape.width[0], row_size);
    draft.control_rows = su_arena_scratch(arena, (size_t)policy->control_size, row_size);
    return su_handle_adopt(arena, sizeof draft, error);
}

void su_controller_destroy(su_controller *controller) {
    if (controller)
        su_arena_free(&controller->arena);
}

void su_controller_act(su_controller *controller, double *controls, const float *observations,
                       size_t count) {
    su_population *population = controller->population;
    const int inputs = population->policy->shape.width[0], size = population->policy->control_size;
    for (size_t first = 0; first < count; first += SU_LANES) {
        const int lanes = (int)SU_MIN(count - first, SU_LANES);
        controller->rows->from_floats(controller->observation_rows, SU_LANES,
                                      observations + first * (size_t)inputs, inputs, lanes);
        population->kernels->act(population, controller->control_rows, controller->observation_rows,
                                 lanes);
        controller->rows->to_doubles(controls + first * (size_t)size, controller->control_rows,
                                     SU_LANES, size, lanes);
    }
}
