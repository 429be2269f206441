#include "algos/scaling.h"

#include <float.h>
#include <string.h>

#include "core/numeric.h"

// A policy does not clip its inputs, so a rare large value limits the scale instead.
static const double FARTHEST = 10;

static su_moments no_values(double origin) {
    return (su_moments){.origin = origin, .low = INFINITY, .high = -INFINITY};
}

static su_moments guess(double mean, double deviation, double weight) {
    su_moments moments = no_values(mean);
    moments.count = weight;
    moments.squares = weight * deviation * deviation;
    moments.guessed = true;
    return moments;
}

static inline void add_values(su_moments *moments, const float *values, int count) {
    if (isnan(moments->origin))
        moments->origin = values[0];
    double sum = 0, squares = 0;
    float low = moments->low, high = moments->high;
    for (int i = 0; i < count; i++) {
        const double distance = values[i] - moments->origin;
        sum += distance;
        squares += distance * distance;
        low = SU_MIN(low, values[i]);
        high = SU_MAX(high, values[i]);
    }
    moments->count += count;
    moments->sum += sum;
    moments->squares += squares;
    moments->low = low;
    moments->high = high;
}

static void absorb(su_moments *whole, su_moments *part) {
    if (part->count > 0) {
        if (isnan(whole->origin))
            whole->origin = part->origin;
        const double apart = part->origin - whole->origin;
        whole->count += part->count;
        whole->sum += part->sum + part->count * apart;
        whole->squares += part->squares + (2 * part->sum + part->count * apart) * apart;
        whole->low = SU_MIN(whole->low, part->low);
        whole->high = SU_MAX(whole->high, part->high);
    }
    *part = no_values(whole->origin);
}

static double mean_of(const su_moments *moments) {
    return moments->count > 0 ? moments->origin + moments->sum / moments->count : 0;
}

// 0 if the values differ by no more than their rounding.
static double scale_of(const su_moments *moments) {
    const double offset = moments->sum / moments->count, mean = mean_of(moments);
    const double variance = SU_MAX(moments->squares / moments->count - offset * offset, 0);
    if (moments->guessed) // so the units are known, and with them what is negligible
        return 1 / sqrt(variance + 1e-8);
    if (moments->high - moments->low <= 2 * FLT_EPSILON * fabs(mean) + FLT_MIN)
        return 0;
    const double reach = SU_MAX(moments->high - mean, mean - moments->low) / FARTHEST;
    return 1 / sqrt(SU_MAX(variance, reach * reach));
}

su_scaling *su_scaling_create(su_arena *arena, int inputs) {
    su_scaling scaling = {inputs, SU_STATE(arena, su_moments, (size_t)inputs + 1),
                          SU_STATE(arena, float, SU_LANES)};
    if (arena->failed)
        return NULL;
    su_scaling_clear(&scaling);
    return su_arena_copy(arena, &scaling, sizeof scaling);
}

bool su_units_are_known(const su_task *task) {
    return strcmp(su_task_source(task).key, "name") == 0;
}

bool su_scaling_guess(su_scaling *scaling, const su_task *task, double weight) {
    if (!su_units_are_known(task))
        return false;
    const float *shift = task->type->observation_shift, *scale = task->type->observation_scale;
    for (int i = 0; i < scaling->inputs; i++)
        scaling->moments[i] = guess(shift ? shift[i] : 0, 0.5F / (scale ? scale[i] : 1), weight);
    scaling->moments[scaling->inputs] = guess(0, 1, 1);
    return true;
}

void su_take_over(su_policy *policy, su_scaling *scaling, const su_policy *saved) {
    const su_layer first = su_shape_layer(&saved->shape, 0);
    memcpy(policy->parameters, saved->parameters,
           su_shape_parameters(&saved->shape) * sizeof *saved->parameters);
    for (int i = 0; i < first.inputs; i++) {
        policy->obs_shift[i] = saved->obs_shift[i];
        policy->obs_scale[i] = saved->obs_scale[i];
        scaling->moments[i].settled = saved->obs_scale[i] != 0;
        for (int unit = 0; saved->obs_scale[i] == 0 && unit < first.outputs; unit++)
            policy->parameters[unit * first.inputs + i] = 0;
    }
}

void su_scaling_observe(su_scaling *scaling, const su_envs *envs) {
    const float *row = envs->observation;
    for (int i = 0; i < scaling->inputs; i++, row += SU_LANES)
        add_values(&scaling->moments[i], row, envs->count);
}

void su_scaling_observe_lane(su_scaling *scaling, const su_envs *envs, int lane) {
    for (int i = 0; i < scaling->inputs; i++) {
        const float value = (float)su_envs_get(envs, envs->observation, i, lane);
        if (isfinite(value))
            add_values(&scaling->moments[i], &value, 1);
    }
}

void su_scaling_clear(su_scaling *scaling) {
    for (su_moments *moments = scaling->moments; moments <= scaling->moments + scaling->inputs;
         moments++) {
        const bool settled = moments->settled;
        *moments = no_values(NAN);
        moments->settled = settled;
    }
}

void su_scaling_reward(su_scaling *scaling, const su_envs *envs, double gamma) {
    const float *reward = envs->reward;
    for (int lane = 0; lane < envs->count; lane++)
        scaling->returns[lane] = (float)gamma * scaling->returns[lane] + reward[lane];
    add_values(&scaling->moments[scaling->inputs], scaling->returns, envs->count);
    for (uint64_t ended = envs->terminated | envs->truncated; ended;)
        scaling->returns[su_pop_lane(&ended)] = 0;
}

void su_scaling_absorb(su_scaling *whole, su_scaling *part) {
    for (int i = 0; i <= whole->inputs; i++)
        absorb(&whole->moments[i], &part->moments[i]);
}

void su_scaling_apply(const su_scaling *scaling, su_policy *policy) {
    for (int i = 0; i < scaling->inputs; i++)
        if (!scaling->moments[i].settled) {
            policy->obs_shift[i] = (float)mean_of(&scaling->moments[i]);
            policy->obs_scale[i] = (float)scale_of(&scaling->moments[i]);
        }
}

double su_scaling_reward_factor(const su_scaling *scaling) {
    const su_moments *returns = &scaling->moments[scaling->inputs];
    const double scale = scale_of(returns), size = fabs(mean_of(returns));
    return scale > 0 ? scale : size > FLT_MIN ? 1 / size : 1;
}
