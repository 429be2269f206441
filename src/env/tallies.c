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

void su_tallies_restart(su_envs *envs, int lane) {
    static const double initial[SU_STEP_LAST + 1] = {
        [SU_STEP_MAX] = -INFINITY, [SU_STEP_MIN] = INFINITY};
    const su_task_type *type = envs->task->type;
    for (int i = 0; i < type->metric_count; i++)
        envs->tallies->so_far[i][lane] = initial[type->metrics[i].over];
}

// A metric that must be held counts its steps in a row. The loops are apart to run in lanes.
static void add_values(double *restrict so_far, const su_task_metric *metric,
                       const double *restrict values, int count) {
    const double bar = metric->held_above;
    if (metric->held_steps)
        for (int i = 0; i < count; i++)
            so_far[i] = (so_far[i] + 1) * (values[i] > bar ? 1.0 : 0.0);
    else if (metric->over == SU_STEP_MAX)
        for (int i = 0; i < count; i++)
            so_far[i] = SU_MAX(values[i], so_far[i]);
    else if (metric->over == SU_STEP_MIN)
        for (int i = 0; i < count; i++)
            so_far[i] = SU_MIN(values[i], so_far[i]);
    else
        for (int i = 0; i < count; i++)
            so_far[i] = values[i] + (metric->over == SU_STEP_LAST ? 0 : so_far[i]);
}

static void add_measures(su_envs *envs, int lane) {
    const su_task_type *type = envs->task->type;
    double values[SU_MAX_METRICS];
    envs->plant->stepper->measure(values, envs->plant, lane);
    for (int i = 0; i < type->metric_count; i++) {
        double *so_far = &envs->tallies->so_far[i][lane];
        add_values(so_far, &type->metrics[i], &values[i], 1);
        if (isnan(values[i]))
            *so_far = NAN;
    }
}

void su_tallies_add_step(su_envs *envs, uint64_t lane_set) {
    const su_task_type *type = envs->task->type;
    const su_envs *plant = envs->plant;
    if (plant->stepper->measure) {
        while (lane_set) {
            const int lane = su_pop_lane(&lane_set);
            if (!isnan(su_envs_get(plant, plant->reward, 0, lane)))
                add_measures(envs, lane);
        }
        return;
    }
    double rewards[SU_LANES];
    for (int lane = 0; lane < envs->count; lane++)
        rewards[lane] = su_envs_get(plant, plant->reward, 0, lane);
    for (int i = 0; i < type->metric_count; i++)
        if (!type->metrics[i].is_task_score)
            add_values(envs->tallies->so_far[i], &type->metrics[i], rewards, envs->count);
}

void su_tallies_move(su_envs *envs, int to, int from) {
    for (int i = 0; i < envs->task->type->metric_count; i++)
        envs->tallies->so_far[i][to] = envs->tallies->so_far[i][from];
}

double su_envs_metric(const su_envs *envs, int lane, int metric) {
    const su_task_metric *declared = &envs->task->type->metrics[metric];
    const double so_far = envs->tallies->so_far[metric][lane], score = su_envs_score(envs, lane);
    const int steps = su_envs_steps(envs, lane);
    if (declared->is_task_score || isnan(score))
        return score;
    if (declared->held_steps)
        return so_far >= SU_MIN(declared->held_steps, steps);
    return declared->over == SU_STEP_MEAN ? so_far / steps : so_far;
}
