// Gymnasium takes one step of a simple method, which suits its own physics. Settings that make a
// plant much faster than that, or the step much longer, get Runge-Kutta substeps instead. Each lane
// has its own number of them.
#pragma once

#include "core/lane_math.h"
#include "core/numeric.h"
#include "env/envs.h"

// One step is kept while its error would be within this factor of that at the default settings.
static const double TOLERATED_ERROR = 2;

// The row of a task whose `is_too_fast` says that one step will not do.
#define SU_SINGLE_STEP(owner)                                                                      \
    SU_FLAG(owner, single_step, "false",                                                           \
            "Take Gymnasium's one step, even where the physics needs substeps",                    \
            .applies = &substeps_matter, .earlier = "true")

static bool is_too_fast(const void *values);

static bool may_need_substeps(const void *settings, const su_task *task) {
    return is_too_fast(settings) || (task && task->conditions.randomized_count);
}

static const su_proviso substeps_matter = {may_need_substeps,
                                           "to physics that is too fast for one step"};

// From one vector's `count` constants to the next one's. Unless they differ, all read the first's,
// which spares the cache.
SU_INLINE int constants_stride(const su_envs *envs, int count) {
    return envs->lane_settings ? count : 0;
}

SU_INLINE bool rarely_any(lane_mask mask) {
    return __builtin_expect(mask_bits(mask) != 0, 0);
}

enum { MOST_VARIABLES = 4 };

// Of one vector.
typedef struct {
    int size;
    void (*rates)(lanes *rate, const lanes *x, const lanes *constants, lanes control);
    void (*limit)(lanes *x); // optional: keeps x within the plant's stops
} equations;

// Takes `count` steps of the classic Runge-Kutta method over `dt`. Lanes with none keep their x.
SU_INLINE void take_substeps(lanes *x, equations e, const lanes *constants, lanes control,
                             lanes count, lanes dt) {
    static const real reach[] = {0.5F, 0.5F, 1, 0}, weight[] = {1, 2, 2, 1};
    const lanes h = dt / lanes_max(count, splat(1));
    for (lanes left = count; mask_bits(left > 0); left -= 1) {
        lanes stage[MOST_VARIABLES], rate[MOST_VARIABLES], sum[MOST_VARIABLES] = {0};
        EACH (i, e.size)
            stage[i] = x[i];
        for (int k = 0; k < 4; k++) {
            e.rates(rate, stage, constants, control);
            EACH (i, e.size) {
                sum[i] += weight[k] * rate[i];
                stage[i] = x[i] + h * (k < 3 ? reach[k] * rate[i] : sum[i] / 6);
            }
            if (e.limit)
                e.limit(stage);
        }
        EACH (i, e.size)
            x[i] = choose(left > 0, stage[i], x[i]);
    }
}
