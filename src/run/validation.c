#include "run/validation.h"

#include <math.h>
#include <string.h>

#include "core/checksum.h"
#include "core/numeric.h"

typedef struct {
    int next, points; // of the plan, and of the curves
    double latest, best;
    uint64_t latest_policy; // a checksum
    int64_t best_steps;
    int timed; // the points that have their seconds
    int64_t timed_steps;
    double timed_seconds;
} validation_state;

struct su_validation {
    su_validation_plan plan;
    validation_state *state;
    su_curve_point *scores, *seconds; // [plan.count + 1]
    float *best;                      // the stretches, one after the other
};

// What training changes of a policy.
typedef struct {
    float *values;
    size_t count;
} stretch;
enum { STRETCHES = 3 };

static void find_stretches(stretch stretches[STRETCHES], const su_policy *policy) {
    const size_t inputs = (size_t)policy->shape.width[0];
    stretches[0] = (stretch){policy->parameters, su_shape_parameters(&policy->shape)};
    stretches[1] = (stretch){policy->obs_shift, inputs};
    stretches[2] = (stretch){policy->obs_scale, inputs};
}

su_validation *su_validation_create(su_arena *arena, su_validation_plan plan,
                                    const su_policy *like) {
    stretch parts[STRETCHES];
    find_stretches(parts, like);
    su_validation validation = {.plan = plan};
    validation.state = SU_STATE(arena, validation_state, 1);
    validation.scores = SU_STATE(arena, su_curve_point, (size_t)plan.count + 1);
    validation.seconds = SU_STATE(arena, su_curve_point, (size_t)plan.count + 1);
    validation.best = SU_STATE(arena, float, parts[0].count + parts[1].count + parts[2].count);
    if (arena->failed)
        return NULL;
    *validation.state = (validation_state){.latest = NAN, .best = -INFINITY};
    return su_arena_copy(arena, &validation, sizeof validation);
}

int64_t su_validation_due(su_validation *validation, int64_t steps) {
    const su_validation_plan *plan = &validation->plan;
    int *next = &validation->state->next;
    while (*next < plan->count && plan->steps[*next] < steps)
        ++*next;
    return *next < plan->count ? plan->steps[*next] : INT64_MAX;
}

bool su_validation_look(su_validation *validation, su_validator *validator, const su_policy *policy,
                        int64_t steps, int64_t episodes, su_error *error) {
    validation_state *state = validation->state;
    stretch parts[STRETCHES];
    find_stretches(parts, policy);
    uint64_t checksum = 0;
    bool finite = true;
    for (const stretch *s = parts; s < parts + STRETCHES; s++) {
        checksum = su_checksum(s->values, s->count * sizeof *s->values, checksum);
        finite &= su_all_finite(s->values, s->count);
    }
    // Several points may fall between two updates.
    if (checksum != state->latest_policy) {
        state->latest = NAN;
        if (finite && !su_validate(&state->latest, validator, policy, error))
            return false;
        state->latest_policy = checksum;
    }
    if (!isfinite(state->latest)) {
        state->latest = NAN;
        return true;
    }
    // The end replaces a point that was due at or after it.
    while (state->points > 0 && validation->scores[state->points - 1].steps >= steps)
        state->points--;
    state->timed = SU_MIN(state->timed, state->points);
    validation->scores[state->points++] = (su_curve_point){steps, episodes, state->latest};
    if (state->latest < state->best)
        return true;
    state->best = state->latest;
    state->best_steps = steps;
    float *best = validation->best;
    for (const stretch *s = parts; s < parts + STRETCHES; best += s++->count)
        memcpy(best, s->values, s->count * sizeof *best);
    return true;
}

void su_validation_time(su_validation *validation, int64_t steps, double seconds) {
    validation_state *state = validation->state;
    for (; state->timed < state->points; state->timed++) {
        su_curve_point point = validation->scores[state->timed];
        const double share = point.steps >= steps ? 1
                                                  : (double)(point.steps - state->timed_steps) /
                                                        (double)(steps - state->timed_steps);
        point.score = state->timed_seconds + share * (seconds - state->timed_seconds);
        validation->seconds[state->timed] = point;
    }
    state->timed_steps = steps;
    state->timed_seconds = seconds;
}

double su_validation_score(const su_validation *validation) {
    return validation->state->latest;
}

void su_validation_curves(su_curve curves[2], su_arena *arena, const su_validation *validation) {
    const size_t count = (size_t)validation->state->points, size = count * sizeof(su_curve_point);
    curves[0] = (su_curve){SU_VALIDATION, su_arena_copy(arena, validation->scores, size), count};
    curves[1] = (su_curve){SU_SECONDS, su_arena_copy(arena, validation->seconds, size), count};
}

int64_t su_validation_best(su_policy *policy, const su_validation *validation) {
    stretch parts[STRETCHES];
    find_stretches(parts, policy);
    const float *best = validation->best;
    for (const stretch *s = parts; validation->state->best_steps && s < parts + STRETCHES;
         best += s++->count)
        memcpy(s->values, best, s->count * sizeof *best);
    return validation->state->best_steps;
}
