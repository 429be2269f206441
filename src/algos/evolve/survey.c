#include "algos/evolve/survey.h"

#include "algos/evolve/ranking.h"
#include "algos/scaling.h"
#include "core/numeric.h"

// Only the fitter probes count: the others may let the plant run far from where it should be.
enum { KEPT_PROBES = 6 };

// More inputs than this share the variance of so many, or every unit would saturate.
enum { FULL_SIZE_INPUTS = 8 };

typedef struct {
    int rounds_left, scored;
    double scores[SU_PROBES];
} survey_state;

struct su_survey {
    su_policy *policy;
    float deviation;
    bool never_settles;
    su_random random;
    survey_state *state;
    size_t genes;
    float *probes; // [SU_PROBES][genes]
    su_scaling *whole;
    su_scaling *parts[SU_PROBES]; // one an episode, so that no sum depends on lanes or threads
};

static su_random round_stream(const su_survey *survey, int index) {
    const int number = survey->state->rounds_left * (SU_PROBES + 1) + index;
    return su_random_split(&survey->random, (uint64_t)number);
}

static void begin_round(su_survey *survey) {
    su_random random = round_stream(survey, SU_PROBES);
    su_random_fill_uniform(&random, survey->probes, SU_PROBES * survey->genes, -1, 1);
    survey->state->scored = 0;
}

su_survey *su_survey_create(const su_training *training, su_policy *policy, double deviation,
                            bool never_settles) {
    su_arena *arena = training->arena;
    const int inputs = policy->shape.width[0];
    su_survey survey = {.policy = policy,
                        .deviation =
                            (float)(deviation * sqrt(fmin(1, (double)FULL_SIZE_INPUTS / inputs))),
                        .never_settles = never_settles && !training->start_from,
                        .random = su_random_split_by_name(&training->random, "survey"),
                        .genes = su_shape_parameters(&policy->shape)};
    survey.state = SU_STATE(arena, survey_state, 1);
    survey.probes = SU_STATE(arena, float, training->start_from ? 0 : SU_PROBES *survey.genes);
    survey.whole = su_scaling_create(arena, inputs);
    for (int i = 0; i < SU_PROBES; i++)
        survey.parts[i] = su_scaling_create(arena, inputs);
    if (arena->failed)
        return NULL;
    if (training->start_from) {
        su_take_over(policy, survey.whole, training->start_from);
    } else {
        su_scaling_apply(survey.whole, policy);
        survey.state->rounds_left = SU_SURVEY_ROUNDS;
        begin_round(&survey);
    }
    return su_arena_copy(arena, &survey, sizeof survey);
}

int su_survey_waiting(const su_survey *survey) {
    return survey->state->rounds_left ? SU_PROBES - survey->state->scored : 0;
}

su_episode su_survey_probe(const su_survey *survey, int index) {
    const int probe = survey->state->scored + index;
    return (su_episode){.genes = survey->probes + (size_t)probe * survey->genes,
                        .random = round_stream(survey, probe),
                        .notes = survey->parts[probe]};
}

static void rescale(su_survey *survey) {
    su_scaling_apply(survey->whole, survey->policy);
    for (int i = 0; i < survey->whole->inputs; i++)
        if (!survey->whole->moments[i].settled)
            survey->policy->obs_scale[i] *= survey->deviation;
}

static bool is_ready_to_settle(const su_survey *survey, int input) {
    return !survey->never_settles && !survey->whole->moments[input].settled &&
           survey->policy->obs_scale[input] != 0;
}

static void end_round(su_survey *survey) {
    int order[2 * SU_PROBES];
    su_rank(order, survey->state->scores, SU_PROBES);
    su_scaling_clear(survey->whole);
    for (int place = 0; place < SU_PROBES; place++)
        if (place < KEPT_PROBES)
            su_scaling_absorb(survey->whole, survey->parts[order[place]]);
        else
            su_scaling_clear(survey->parts[order[place]]);
    rescale(survey);
    if (--survey->state->rounds_left > 0)
        begin_round(survey);
    else
        for (int i = 0; i < survey->whole->inputs; i++)
            survey->whole->moments[i].settled = is_ready_to_settle(survey, i);
}

void su_survey_score(su_survey *survey, double score) {
    survey->state->scores[survey->state->scored++] = score;
    if (survey->state->scored == SU_PROBES)
        end_round(survey);
}

void *su_survey_notes(const su_survey *survey, int64_t episode, int64_t count) {
    const int64_t apart = SU_DIVIDE_UP(count, SU_PROBES);
    for (int i = 0; episode % apart == 0 && i < survey->whole->inputs; i++)
        if (!survey->whole->moments[i].settled)
            return survey->parts[episode / apart];
    return NULL;
}

void su_survey_note(su_episode *episode, const su_envs *envs, int lane) {
    if (episode->notes)
        su_scaling_observe_lane(episode->notes, envs, lane);
}

void su_survey_update(su_survey *survey, float *champion) {
    for (int i = 0; i < SU_PROBES; i++)
        su_scaling_absorb(survey->whole, survey->parts[i]);
    rescale(survey);
    const su_layer first = su_shape_layer(&survey->policy->shape, 0);
    for (int i = 0; i < first.inputs; i++)
        if (is_ready_to_settle(survey, i)) {
            survey->whole->moments[i].settled = true;
            for (int unit = 0; unit < first.outputs; unit++)
                champion[unit * first.inputs + i] = 0;
        }
}
