// The points are round numbers of steps, so that methods with different budgets share them. Rounder
// and later ones are taken first: they lie close together near the end, where the best policy
// usually is, and still reach back far enough for a logarithmic axis.
#include "run/validation_plan.h"

#include <stdlib.h>

#include "core/numeric.h"
#include "run/cost.h"

// Of training's cost. A simulator is slow from this many nanoseconds a step.
static const double SHARE = 0.05, SLOW_STEP = 1000;

enum { USUAL_EPISODES = 16, FEWEST_POINTS = 16, MOST_POINTS = 30 };

// A fast simulator always affords a fair curve, on the same starts for every method.
static su_validation_settings decide(const su_experiment *experiment,
                                     su_validation_settings given) {
    const bool slow = experiment->task->type->step_cost >= SLOW_STEP;
    const double steps_per_step =
        slow ? 1 : su_training_step_cost(experiment) / su_greedy_step_cost(experiment);
    const double episodes = SHARE * steps_per_step * su_budget_steps(experiment) /
                            su_task_usual_steps(experiment->task);
    if (given.episodes == SU_AUTO) {
        const double affordable =
            given.points == SU_AUTO ? sqrt(episodes / 2) : episodes / given.points;
        given.episodes = slow ? (int)SU_CLAMP(affordable, 1, USUAL_EPISODES) : USUAL_EPISODES;
    }
    if (given.points == SU_AUTO)
        given.points =
            (int)SU_CLAMP(episodes / given.episodes, slow ? 1 : FEWEST_POINTS, MOST_POINTS);
    return given;
}

// How many numbers in a decade are at least as round as one with these first three digits.
static int rivals(int digits) {
    static const int ROUNDEST[][2] = {{100, 1},  {200, 3},  {500, 3},  {150, 7},
                                      {300, 7},  {400, 7},  {700, 7},  {120, 12},
                                      {250, 12}, {600, 12}, {800, 12}, {900, 12}};
    for (size_t i = 0; i < SU_COUNT_OF(ROUNDEST); i++)
        if (ROUNDEST[i][0] == digits)
            return ROUNDEST[i][1];
    return digits % 50 == 0 ? 24 : digits % 10 == 0 ? 90 : 900;
}

typedef struct {
    int64_t steps;
    double merit;
} candidate;

static int worthiest_first(const void *first, const void *second) {
    const candidate *a = first, *b = second;
    return a->merit != b->merit ? (a->merit < b->merit) - (a->merit > b->merit)
                                : (a->steps < b->steps) - (a->steps > b->steps);
}

static int earliest_first(const void *first, const void *second) {
    const int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
    return (a > b) - (a < b);
}

// Points before `begin` would show an untrained policy, unless there are very many.
static void list_candidates(su_text *list, double end, int wanted) {
    const bool many = wanted > 100;
    const double begin = many ? 1 : end / 2000;
    for (int64_t decade = 1; (double)decade < end; decade *= 10)
        for (int digits = 100; digits < 1000; digits += many ? 1 : 10) {
            const int64_t steps = decade < 100 ? decade * digits / 100 : decade / 100 * digits;
            const bool whole = decade >= 100 || decade * digits % 100 == 0;
            const candidate point = {steps, sqrt(sqrt((double)steps)) / rivals(digits)};
            if (whole && (double)steps >= begin && (double)steps < end)
                su_text_append(list, &point, sizeof point);
        }
}

su_validation_plan su_plan_validation(su_arena *arena, const su_experiment *experiment,
                                      su_validation_settings settings) {
    if (settings.points == 0)
        return (su_validation_plan){0};
    settings = decide(experiment, settings);
    su_text list = {0};
    if (settings.points > 1)
        list_candidates(&list, fmin(su_budget_steps(experiment), 1e18), settings.points);
    candidate *candidates = (candidate *)list.bytes;
    const size_t listed = list.length / sizeof *candidates;
    const size_t count = SU_MIN(listed, (size_t)settings.points - 1);
    int64_t *steps = SU_SCRATCH(arena, int64_t, count);
    arena->failed |= list.failed;
    if (!arena->failed && count > 0) {
        qsort(candidates, listed, sizeof *candidates, worthiest_first);
        for (size_t i = 0; i < count; i++)
            steps[i] = candidates[i].steps;
        // A head start is a policy too, and may stay the best.
        if (experiment->start_from && count < listed)
            steps[count - 1] = 1;
        qsort(steps, count, sizeof *steps, earliest_first);
    }
    su_text_free(&list);
    return (su_validation_plan){settings.episodes, (int)count, steps};
}
