#include "run/pack.h"

#include <stdlib.h>

#include "algos/evolve/evolution.h"
#include "core/numeric.h"
#include "eval/evaluate.h"

typedef struct {
    su_progress progress;
    double seconds;
    bool finished;
} member_state;

typedef struct {
    int run;
    su_arena arena; // its state is the checkpoint
    member_state *state;
    void *learner;
    su_policy *untrained;
} member;

struct su_pack {
    const su_experiment *experiment;
    uint64_t seed;
    su_worker *worker;
    int count;
    member members[SU_MAX_PACK];
    su_evolution *evolutions[SU_MAX_PACK];
    su_evolution_pack *evolution;
    su_arena arena;
};

int su_pack_size(const su_experiment *experiment) {
    if (experiment->algorithm->learner)
        return 1;
    int size =
        su_evolution_pack_size(experiment->algorithm, experiment->settings, experiment->task);
    return SU_MIN(size, SU_MAX_PACK);
}

static const su_policy *present_policy(su_pack *pack, int index) {
    const su_learner *learner = pack->experiment->algorithm->learner;
    return learner ? learner->policy(pack->members[index].learner)
                   : su_evolution_policy(pack->evolutions[index]);
}

static su_random training_stream(const su_pack *pack, int run) {
    su_random random = su_random_seed(pack->seed);
    random = su_random_split_by_name(&random, "training");
    random = su_random_split_by_name(&random, pack->experiment->name);
    return su_random_split(&random, (uint64_t)run);
}

static bool create_member(su_pack *pack, int index, int run) {
    const su_experiment *experiment = pack->experiment;
    member *m = &pack->members[index];
    m->run = run;
    m->state = SU_STATE(&m->arena, member_state, 1);
    if (!m->state)
        return false;
    m->state->progress.budget = experiment->budget;
    const su_training training = {.arena = &m->arena,
                                  .settings = experiment->settings,
                                  .task = experiment->task,
                                  .random = training_stream(pack, run),
                                  .progress = &m->state->progress,
                                  .worker = pack->worker};
    if (experiment->algorithm->learner)
        m->learner = experiment->algorithm->learner->create(&training);
    else
        pack->evolutions[index] = su_evolution_create(experiment->algorithm, &training);
    if (m->arena.failed)
        return false;
    m->untrained = su_policy_copy(present_policy(pack, index), NULL);
    return m->untrained;
}

su_pack *su_pack_create(const su_experiment *experiment, uint64_t seed, const int *runs, int count,
                        su_worker *worker, su_error *error) {
    su_pack *pack = malloc(sizeof *pack);
    bool created = pack;
    if (pack)
        *pack = (su_pack){.experiment = experiment, .seed = seed, .worker = worker, .count = count};
    for (int i = 0; created && i < count; i++)
        created = create_member(pack, i, runs[i]);
    if (created && experiment->algorithm->optimizer) {
        pack->evolution = su_evolution_pack_create(&pack->arena, pack->evolutions, count);
        created = pack->evolution;
    }
    if (created)
        return pack;
    su_pack_destroy(pack);
    su_fail_memory(error);
    return NULL;
}

void su_pack_destroy(su_pack *pack) {
    if (!pack)
        return;
    for (int i = 0; i < pack->count; i++) {
        su_policy_destroy(pack->members[i].untrained);
        su_arena_free(&pack->members[i].arena);
    }
    su_arena_free(&pack->arena);
    free(pack);
}

static bool advance_learners(su_pack *pack) {
    bool going = false;
    for (member *m = pack->members; m < pack->members + pack->count; m++) {
        if (!m->state->finished)
            m->state->finished = !pack->experiment->algorithm->learner->advance(m->learner);
        going |= !m->state->finished;
    }
    return going;
}

bool su_pack_advance(su_pack *pack) {
    const double began = su_now();
    const bool going =
        pack->evolution ? su_evolution_advance(pack->evolution) : advance_learners(pack);
    const double share = (su_now() - began) / pack->count;
    for (int i = 0; i < pack->count; i++)
        pack->members[i].state->seconds += share;
    return going;
}

const su_progress *su_pack_progress(const su_pack *pack, int index) {
    return &pack->members[index].state->progress;
}

size_t su_pack_checkpoint_size(const su_pack *pack, int index) {
    return su_arena_state_size(&pack->members[index].arena);
}

void su_pack_save(const su_pack *pack, int index, void *checkpoint) {
    su_arena_save(&pack->members[index].arena, checkpoint);
}

void su_pack_restore(su_pack *pack, int index, const void *checkpoint) {
    su_arena_restore(&pack->members[index].arena, checkpoint);
}

static bool record_trace(su_trace *trace, su_arena *arena, const su_pack *pack,
                         const su_policy *policy, su_error *error) {
    const su_task *task = pack->experiment->task;
    const su_phase phase = su_task_is_deterministic(task) ? SU_TRAINING : SU_HELD_OUT;
    return su_record_trace(trace, arena, policy, task, phase, pack->seed, SU_MAX_TRACE_STEPS,
                           error);
}

static bool keep_policy(su_run_output *output, const su_pack *pack, const su_policy *policy,
                        su_error *error) {
    const su_task *task = pack->experiment->task;
    size_t count;
    const su_pair *settings =
        su_settings_pairs(&count, &output->arena, task->type->settings, task->settings);
    if (!settings)
        return su_fail_memory(error);
    output->policy = su_policy_copy(policy, error);
    return output->policy &&
           su_policy_set_task(output->policy, task->type->name, settings, count, error) &&
           record_trace(&output->after, &output->arena, pack, policy, error);
}

static bool fill_output(su_run_output *output, su_pack *pack, int index, su_error *error) {
    const member *m = &pack->members[index];
    su_progress *progress = &m->state->progress;
    su_progress_close(progress);
    su_run_result *result = &output->result;
    *result = (su_run_result){.run = m->run,
                              .steps = progress->steps,
                              .episodes = progress->episodes,
                              .seconds = m->state->seconds,
                              .curve_points = progress->points};
    result->curve =
        su_arena_copy(&output->arena, progress->curve, progress->points * sizeof *result->curve);
    if (!record_trace(&output->before, &output->arena, pack, m->untrained, error))
        return false;

    const su_policy *policy = present_policy(pack, index);
    if (!progress->diverged &&
        su_all_finite(policy->parameters, su_shape_parameters(&policy->shape))) {
        result->score[SU_TRAIN_SCORE] = su_progress_score(progress);
        if (!su_score_policy(result->score, policy, pack->experiment->task, pack->seed,
                             pack->worker, error))
            return false;
        if (isfinite(result->score[SU_TEST_SCORE]))
            return keep_policy(output, pack, policy, error);
    }
    result->status = SU_RUN_DIVERGED;
    for (int metric = 0; metric < SU_METRIC_COUNT; metric++)
        result->score[metric] = NAN;
    return true;
}

bool su_pack_finish(su_pack *pack, int index, su_run_output *output, su_error *error) {
    *output = (su_run_output){0};
    if (fill_output(output, pack, index, error))
        return true;
    su_run_output_free(output);
    return false;
}
