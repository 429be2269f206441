#include "swingup/policy.h"

#include <string.h>

#include "api/handle.h"
#include "api/rows.h"
#include "core/numeric.h"
#include "eval/evaluate.h"
#include "policy/history.h"
#include "policy/population.h"

su_policy_info su_policy_describe(const su_policy *policy) {
    return (su_policy_info){.task = policy->task,
                            .observation_size = policy->shape.width[0],
                            .control_size = policy->control_size,
                            .history = policy->history,
                            .reading_size = su_policy_reading_size(policy),
                            .observation_names = policy->observation_names,
                            .control_names = policy->control_names,
                            .source = policy->source.key,
                            .id = policy->source.value,
                            .spaces = policy->spaces};
}

bool su_policy_evaluate_each(su_evaluation *evaluation, su_episode_result *each,
                             const su_policy *policy, const su_task *task, uint64_t seed,
                             int64_t episodes, su_error *error) {
    su_assessment a;
    if (!su_assess(&a, each, policy, task, (su_exam){seed, episodes, NULL}, error))
        return false;
    *evaluation = a.scores;
    evaluation->held_upright = su_measure_find(a.metrics, a.metric_count, "held_upright");
    evaluation->from_rest = su_measure_find(a.metrics, a.metric_count, "from_rest");
    return true;
}

bool su_policy_evaluate(su_evaluation *evaluation, const su_policy *policy, const su_task *task,
                        uint64_t seed, int64_t episodes, su_error *error) {
    return su_policy_evaluate_each(evaluation, NULL, policy, task, seed, episodes, error);
}

struct su_controller {
    su_arena arena;
    const su_rows *rows;
    su_population *population;
    void *observation_rows, *control_rows;
    // For a policy with a history:
    float *inputs; // [plants][inputs], each lacking its latest observation
    bool *started; // [plants]
    size_t plants;
};

static bool make_room(su_controller *c, size_t plants) {
    if (plants <= c->plants)
        return true;
    plants = SU_MAX(plants, 2 * c->plants);
    const size_t size = (size_t)c->population->policy->shape.width[0] * sizeof(float);
    float *inputs = su_arena_scratch(&c->arena, plants, size);
    bool *started = SU_SCRATCH(&c->arena, bool, plants);
    if (!inputs || !started)
        return false;
    if (c->plants) {
        memcpy(inputs, c->inputs, c->plants * size);
        memcpy(started, c->started, c->plants * sizeof *started);
    }
    c->inputs = inputs;
    c->started = started;
    c->plants = plants;
    return true;
}

su_controller *su_controller_create(const su_policy *policy, su_precision precision,
                                    su_error *error) {
    su_controller draft = {.rows = SU_PICK_FOR(su_rows, precision)};
    su_arena *arena = &draft.arena;
    draft.population = su_population_create(arena, policy, precision, false);
    const size_t row_size = SU_LANES * sizeof(double);
    draft.observation_rows = su_arena_scratch(arena, (size_t)policy->shape.width[0], row_size);
    draft.control_rows = su_arena_scratch(arena, (size_t)policy->control_size, row_size);
    if (draft.population && policy->history > 1)
        make_room(&draft, 1);
    return su_handle_adopt(arena, sizeof draft, error);
}

void su_controller_destroy(su_controller *controller) {
    if (controller)
        su_arena_free(&controller->arena);
}

static void act(su_controller *c, double *controls, const float *inputs, size_t count) {
    const su_policy *policy = c->population->policy;
    const int width = policy->shape.width[0], size = policy->control_size;
    for (size_t first = 0; first < count; first += SU_LANES) {
        const int lanes = (int)SU_MIN(count - first, SU_LANES);
        c->rows->from_floats(c->observation_rows, SU_LANES, inputs + first * (size_t)width, width,
                             lanes);
        c->population->kernels->act(c->population, c->control_rows, c->observation_rows, lanes);
        c->rows->to_doubles(controls + first * (size_t)size, c->control_rows, SU_LANES, size,
                            lanes);
    }
    const bool rounds = su_policy_rounds(policy);
    for (size_t i = 0; rounds && i < count; i++)
        su_policy_round(policy, controls + i * (size_t)size);
}

bool su_controller_act(su_controller *controller, double *controls, const float *observations,
                       size_t count) {
    const su_policy *policy = controller->population->policy;
    if (policy->history == 1) {
        act(controller, controls, observations, count);
        return true;
    }
    if (!make_room(controller, count))
        return false;
    const size_t width = (size_t)policy->shape.width[0], size = (size_t)policy->control_size;
    const size_t reading = (size_t)su_policy_reading_size(policy);
    for (size_t i = 0; i < count; i++) {
        su_history_observe(controller->inputs + i * width, policy, observations + i * reading,
                           !controller->started[i]);
        controller->started[i] = true;
    }
    act(controller, controls, controller->inputs, count);
    for (size_t i = 0; i < count; i++)
        su_history_advance(controller->inputs + i * width, policy, controls + i * size);
    return true;
}

void su_controller_reset(su_controller *controller) {
    for (size_t i = 0; i < controller->plants; i++)
        controller->started[i] = false;
}

void su_controller_reset_plant(su_controller *controller, size_t plant) {
    if (plant < controller->plants)
        controller->started[plant] = false;
}
