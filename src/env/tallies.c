// A task's metrics, followed through each lane's episode.
#include <math.h>

#include "core/numeric.h"
#include "env/envs_parts.h"

struct su_tallies {
    double so_far[SU_MAX_METRICS][SU_LANES];
};

void su_envs_watch(su_envs *envs, su_arena *arena) {
    if (envs->task->type->metric_count)
        envs->tallies = SU_STATE(arena, struct su_tallies, 1);
}

// NaN sticks.
static double combine(const su_task_metric *metric, double so_far, double value, bool is_first) {
    if (isnan(value))
        return NAN;
    if (metric->held_steps) // the steps in a row
        return value > metric->held_above ? 1 + (is_first ? 0 : so_far) : 0;
    if (is_first || metric->over == SU_STEP_LAST)
        return value;
    if (metric->over == SU_STEP_MAX)
        return value > so_far ? value : so_far;
    if (metric->over == SU_STEP_MIN)
        return value < so_far ? value : so_far;
    return so_far + value;
}

void su_tallies_add_step(su_envs *envs, uint64_t lane_set) {
    const su_task_type *type = envs->task->type;
    const su_envs *plant = envs->plant;
    while (lane_set) {
        const int lane = su_pop_lane(&lane_set);
        const double reward = su_envs_get(envs, envs->reward, 0, lane);
        const double plain_reward = su_envs_get(plant, plant->reward, 0, lane);
        const bool is_first = su_envs_steps(envs, lane) == 1;
        const bool is_measured = plant->engine->measure && !isnan(reward);
        double values[SU_MAX_METRICS];
        if (is_measured)
            plant->engine->measure(values, plant, lane);
        for (int i = 0; i < type->metric_count; i++) {
            const su_task_metric *metric = &type->metrics[i];
            const double paid = metric->is_task_score ? reward : plain_reward;
            double *so_far = &envs->tallies->so_far[i][lane];
            *so_far = combine(metric, *so_far, is_measured ? values[i] : paid, is_first);
        }
    }
}

void su_tallies_move(su_envs *envs, int to, int from) {
    for (int i = 0; i < envs->task->type->metric_count; i++)
        envs->tallies->so_far[i][to] = envs->tallies->so_far[i][from];
}

double su_envs_metric(const su_envs *envs, int lane, int metric) {
    const su_task_metric *declared = &envs->task->type->metrics[metric];
    const double so_far = envs->tallies->so_far[metric][lane];
    const int steps = su_envs_steps(envs, lane);
    if (declared->held_steps)
        return isnan(so_far) ? NAN : (double)(so_far >= SU_MIN(declared->held_steps, steps));
    return declared->over == SU_STEP_MEAN ? so_far / steps : so_far;
}
