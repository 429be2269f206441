#include "run/pack.h"

#include <stdlib.h>
#include <string.h>

#include "algos/evolve/evolution.h"
#include "core/checksum.h"
#include "core/numeric.h"
#include "run/conclusion.h"

typedef struct {
    su_progress progress;
    double seconds;
    bool finished, inexact;
} member_state;

typedef struct {
    su_pack *pack;
    int run;
    su_arena arena, validation_arena; // their states are the checkpoint
    member_state *state;
    void *learner;
    su_policy *untrained;
    su_validation *validation; // or NULL
    su_watch watch;
} member;

struct su_pack {
    su_experiment experiment;
    bool is_trial;
    uint64_t seed;
    su_exam test;
    int count;
    member members[SU_MAX_PACK];
    su_evolution *evolutions[SU_MAX_PACK];
    su_evolution_pack *evolution;
    su_arena arena;

    su_validation_plan plan;
    su_validator *validator;
    su_arena validator_arena; // apart, so that its faults are not taken for training's
    double validating;        // seconds, of the present advance
    su_error failure;         // of validation
};

// The states of training and of validation follow it.
typedef struct {
    uint64_t training_size, validation_size;
    uint64_t plan; // a checksum
} checkpoint_head;

int su_pack_size(const su_experiment *experiment) {
    if (experiment->algorithm->learner)
        return 1;
    int size =
        su_evolution_pack_size(experiment->algorithm, experiment->settings, experiment->task);
    return SU_MIN(size, SU_MAX_PACK);
}

static const su_policy *present_policy(const member *m) {
    su_pack *pack = m->pack;
    const su_learner *learner = pack->experiment.algorithm->learner;
    return learner ? learner->policy(m->learner)
                   : su_evolution_policy(pack->evolutions[m - pack->members]);
}

// All trials of a search share their runs' streams, so that luck sets them less far apart.
static su_random training_stream(const su_pack *pack, int run) {
    su_random random = su_random_seed(pack->seed);
    random = su_random_split_by_name(&random, pack->is_trial ? "tuning" : "training");
    random = su_random_split_by_name(&random, pack->experiment.name);
    return su_random_split(&random, (uint64_t)run);
}

static void look(void *context) {
    member *m = context;
    su_pack *pack = m->pack;
    const double began = su_now();
    const int64_t due = m->watch.due;
    // After a failure the policy may be anything, and the pack is about to be dropped.
    const bool looked = su_pack_check(pack, NULL) &&
                        su_validation_look(m->validation, pack->validator, present_policy(m), due,
                                           m->state->progress.episodes, &pack->failure);
    m->watch.due = looked ? su_validation_due(m->validation, due + 1) : INT64_MAX;
    pack->validating += su_now() - began;
}

static void note_time(const member *m) {
    if (m->validation)
        su_validation_time(m->validation, m->state->progress.steps, m->state->seconds);
}

static bool create_member(su_pack *pack, int index, int run) {
    const su_experiment *experiment = &pack->experiment;
    member *m = &pack->members[index];
    *m = (member){.pack = pack, .run = run, .watch = {INT64_MAX, look, m}};
    m->state = SU_STATE(&m->arena, member_state, 1);
    if (!m->state)
        return false;
    m->state->progress.budget = experiment->budget;
    const su_training training = {.arena = &m->arena,
                                  .settings = experiment->settings,
                                  .task = experiment->task,
                                  .random = training_stream(pack, run),
                                  .progress = &m->state->progress,
                                  .worker = pack->test.worker,
                                  .start_from = experiment->start_from,
                                  .watch = pack->plan.count > 0 ? &m->watch : NULL};
    if (experiment->algorithm->learner)
        m->learner = experiment->algorithm->learner->create(&training);
    else
        pack->evolutions[index] = su_evolution_create(experiment->algorithm, &training);
    if (!m->learner && !pack->evolutions[index])
        return false;
    m->untrained = su_policy_copy(present_policy(m), NULL);
    if (!m->untrained || pack->plan.episodes == 0)
        return m->untrained;
    m->validation = su_validation_create(&m->validation_arena, pack->plan, m->untrained);
    if (m->validation)
        m->watch.due = su_validation_due(m->validation, 0);
    return m->validation;
}

static bool fill_pack(su_pack *pack, const int *runs) {
    for (int i = 0; i < pack->count; i++)
        if (pack->arena.failed || !create_member(pack, i, runs[i]))
            return false;
    if (pack->experiment.algorithm->optimizer &&
        !(pack->evolution = su_evolution_pack_create(&pack->arena, pack->evolutions, pack->count)))
        return false;
    if (pack->plan.episodes == 0)
        return true;
    const su_exam exam = {pack->test.seed, pack->plan.episodes, pack->test.worker};
    pack->validator = su_validator_create(&pack->validator_arena, pack->members[0].untrained,
                                          pack->experiment.task, exam);
    return pack->validator;
}

su_pack *su_pack_open(const su_study *study, const su_experiment *experiment, bool is_trial,
                      const int *runs, int count, su_worker *worker, su_error *error) {
    su_pack *pack = calloc(1, sizeof *pack);
    if (!pack) {
        su_fail_memory(error);
        return NULL;
    }
    pack->experiment = *experiment;
    pack->is_trial = is_trial;
    pack->seed = study->seed;
    pack->test = (su_exam){(uint64_t)study->test.seed, study->test.episodes, worker};
    pack->count = count;
    const su_validation_settings once = {.points = 1, .episodes = study->test.episodes};
    pack->plan = su_plan_validation(&pack->arena, experiment, is_trial ? once : study->validation);
    const bool filled = fill_pack(pack, runs);
    if (su_pack_check(pack, error) && (filled || su_fail_memory(error)))
        return pack;
    su_pack_destroy(pack);
    return NULL;
}

void su_pack_destroy(su_pack *pack) {
    if (!pack)
        return;
    su_arena_free(&pack->validator_arena);
    su_arena_free(&pack->arena);
    for (member *m = pack->members; m < pack->members + pack->count; m++) {
        su_policy_destroy(m->untrained);
        su_arena_free(&m->validation_arena);
        su_arena_free(&m->arena);
    }
    free(pack);
}

bool su_pack_check(const su_pack *pack, su_error *error) {
    for (int i = 0; i < pack->count; i++)
        if (!su_arena_check(&pack->members[i].arena, error))
            return false;
    return su_arena_check(&pack->arena, error) && su_arena_check(&pack->validator_arena, error) &&
           (pack->failure.status == SU_OK ||
            su_fail(error, pack->failure.status, "%s", pack->failure.message));
}

static bool advance_learners(su_pack *pack) {
    bool going = false;
    for (member *m = pack->members; m < pack->members + pack->count; m++) {
        if (!m->state->finished)
            m->state->finished = !pack->experiment.algorithm->learner->advance(m->learner);
        going |= !m->state->finished;
    }
    return going;
}

bool su_pack_advance(su_pack *pack) {
    const double began = su_now();
    pack->validating = 0;
    const bool going =
        pack->evolution ? su_evolution_advance(pack->evolution) : advance_learners(pack);
    const double share = fmax(su_now() - began - pack->validating, 0) / pack->count;
    for (member *m = pack->members; m < pack->members + pack->count; m++) {
        m->state->seconds += share;
        note_time(m);
    }
    return going && su_pack_check(pack, NULL);
}

const su_progress *su_pack_progress(const su_pack *pack, int index) {
    return &pack->members[index].state->progress;
}

static checkpoint_head head_of(const member *m) {
    const su_validation_plan *plan = &m->pack->plan;
    return (checkpoint_head){su_arena_state_size(&m->arena),
                             su_arena_state_size(&m->validation_arena),
                             su_checksum(plan->steps, (size_t)plan->count * sizeof *plan->steps,
                                         (uint64_t)plan->episodes)};
}

size_t su_pack_checkpoint_size(const su_pack *pack, int index) {
    const checkpoint_head head = head_of(&pack->members[index]);
    return sizeof head + head.training_size + head.validation_size;
}

void su_pack_save(const su_pack *pack, int index, void *checkpoint) {
    const member *m = &pack->members[index];
    const checkpoint_head head = head_of(m);
    char *states = (char *)memcpy(checkpoint, &head, sizeof head) + sizeof head;
    su_arena_save(&m->arena, states);
    su_arena_save(&m->validation_arena, states + head.training_size);
}

bool su_pack_fits(const su_pack *pack, int index, const void *checkpoint, size_t size) {
    checkpoint_head saved;
    if (size < sizeof saved)
        return false;
    memcpy(&saved, checkpoint, sizeof saved);
    return saved.training_size == head_of(&pack->members[index]).training_size &&
           size == sizeof saved + saved.training_size + saved.validation_size;
}

void su_pack_restore(su_pack *pack, int index, const void *checkpoint) {
    member *m = &pack->members[index];
    const checkpoint_head own = head_of(m);
    const char *states = (const char *)checkpoint + sizeof own;
    su_arena_restore(&m->arena, states);
    m->state->inexact |= su_envs_health_in(&m->arena).inexact;
    if (!m->validation)
        return;
    if (memcmp(checkpoint, &own, sizeof own) == 0)
        su_arena_restore(&m->validation_arena, states + own.training_size);
    m->watch.due = su_validation_due(m->validation, m->state->progress.steps);
    note_time(m);
}

bool su_pack_finish(su_pack *pack, int index, su_run_output *output, su_error *error) {
    const member *m = &pack->members[index];
    su_progress *progress = &m->state->progress;
    if (!su_pack_check(pack, error))
        return false;
    su_trained_run trained = {.experiment = &pack->experiment,
                              .is_trial = pack->is_trial,
                              .test = pack->test,
                              .run = m->run,
                              .seconds = m->state->seconds,
                              .progress = progress,
                              .health = su_envs_health_in(&m->arena),
                              .untrained = m->untrained,
                              .policy = present_policy(m),
                              .validation = m->validation,
                              .validation_episodes = pack->plan.episodes};
    trained.health.inexact |= m->state->inexact;
    if (m->validation && !progress->diverged &&
        !su_validation_look(m->validation, pack->validator, trained.policy, progress->steps,
                            progress->episodes, error))
        return false;
    note_time(m);
    return su_conclude(output, &trained, error);
}
