// The coordinator: it answers the training threads, of this process and of others.
#include "run/runner.h"

#include <stdatomic.h>
#include <string.h>

#include "core/numeric.h"
#include "core/system.h"
#include "core/words.h"
#include "run/cluster.h"
#include "run/trainer.h"
#include "store/store.h"

static const double CALLBACK_SECONDS = 0.1;

// Often enough that pack sizes near the end rest on fresh figures.
static const double REPORT_SECONDS = 0.002;

typedef struct {
    const su_run_options *options;
    su_store store;
    int threads; // of all processes
    double began;
    atomic_bool stopping;
    pthread_mutex_t callback_lock;

    pthread_mutex_t lock; // over all that follows, and the searches
    su_schedule schedule;
    long *awaited; // [experiment_count]: the runs that its search's present round still needs
    size_t open_searches, inexact, untrained;
    su_study_progress progress;
    double called_back; // when; infinite during a call
    su_error failure;   // the first
} coordinator;

static void pass_notice(void *context, const char *message) {
    coordinator *c = context;
    pthread_mutex_lock(&c->callback_lock);
    c->options->on_notice(c->options->context, message);
    pthread_mutex_unlock(&c->callback_lock);
}

static void note_failure(coordinator *c, const su_error *error) {
    pthread_mutex_lock(&c->lock);
    if (c->failure.status == SU_OK)
        c->failure = *error;
    pthread_mutex_unlock(&c->lock);
    c->stopping = true;
}

// Unless the last call began or ended within `pause` seconds.
static void call_back(coordinator *c, double pause) {
    const su_run_options *options = c->options;
    if (!options->on_progress)
        return;
    pthread_mutex_lock(&c->lock);
    const double now = su_now();
    const bool due = now - c->called_back >= (options->restless ? 0 : pause);
    if (due)
        c->called_back = INFINITY;
    su_study_progress progress = c->progress;
    const double left = c->schedule.unfinished_cost / c->schedule.total_cost;
    pthread_mutex_unlock(&c->lock);
    if (!due)
        return;
    progress.fraction = progress.finished == progress.runs ? 1 : fmin(fmax(1 - left, 0), 1);
    progress.seconds = now - c->began;
    pthread_mutex_lock(&c->callback_lock);
    if (!options->on_progress(options->context, &progress))
        c->stopping = true;
    pthread_mutex_unlock(&c->callback_lock);
    pthread_mutex_lock(&c->lock);
    c->called_back = su_now();
    pthread_mutex_unlock(&c->lock);
}

// Under the lock. Moves any search on, and queues what the experiment needs now.
static bool queue_work(coordinator *c, size_t experiment, su_error *error) {
    su_search *search = c->store.held.of[experiment].search;
    if (su_search_is_open(search)) {
        if (!su_search_plan(search, c->store.held.journal, error))
            return false;
        c->open_searches -= !su_search_is_open(search);
    }
    c->awaited[experiment] = su_schedule_add(&c->schedule, experiment);
    return !c->schedule.queues.failed || su_fail_memory(error);
}

static void assign_pack(coordinator *c, su_message_head *head) {
    pthread_mutex_lock(&c->lock);
    head->pack = su_schedule_take(&c->schedule, c->threads);
    const su_assignment *pack = &head->pack;
    const su_holding *holding = &c->store.held.of[pack->experiment];
    const bool is_trial = pack->duty == SU_TRY_SETTINGS;
    const su_run_state *states =
        is_trial ? su_search_states(holding->search, pack->trial) : holding->states;
    head->key = is_trial ? su_trial_key(holding->key, pack->trial) : holding->key;
    head->wait = pack->count == 0 && c->open_searches > 0;
    head->restless = c->options->restless;
    for (int i = 0; i < pack->count; i++)
        head->checkpointed[i] = states[pack->runs[i]] == SU_CHECKPOINTED;
    pthread_mutex_unlock(&c->lock);
}

static void count_progress(coordinator *c, const su_message_head *head) {
    pthread_mutex_lock(&c->lock);
    c->progress.steps += head->steps;
    su_schedule_credit(&c->schedule, head->pack.experiment, head->trained, head->inherited);
    pthread_mutex_unlock(&c->lock);
}

static su_run_id member_id(const su_message_head *head) {
    return (su_run_id){head->key, head->pack.runs[head->member]};
}

// Under the lock.
static bool count_run(coordinator *c, const su_message_head *head, su_error *error) {
    const su_assignment *pack = &head->pack;
    c->inexact += head->outcome.inexact;
    if (pack->duty == SU_TRY_SETTINGS) {
        su_search_note(c->store.held.of[pack->experiment].search, pack->trial,
                       pack->runs[head->member], head->outcome.as_trial);
        return --c->awaited[pack->experiment] > 0 || queue_work(c, pack->experiment, error);
    }
    c->progress.finished++;
    c->progress.diverged += head->outcome.status == SU_RUN_DIVERGED;
    c->untrained += head->outcome.status == SU_RUN_UNTRAINED;
    return true;
}

static bool accept_run(coordinator *c, const su_message *message, su_error *error) {
    const su_message_head *head = &message->head;
    if (!su_store_add(&c->store, head->pack.experiment, &message->body, error))
        return false;
    pthread_mutex_lock(&c->lock);
    const bool counted = count_run(c, head, error);
    pthread_mutex_unlock(&c->lock);
    return counted && (!head->checkpointed[head->member] ||
                       su_flusher_submit(c->store.flusher, member_id(head), &(su_text){0}, error));
}

static bool handle(coordinator *c, su_message *message, su_error *error) {
    su_message_head *head = &message->head;
    const bool needs_body = head->request >= SU_TELL_CHECKPOINT;
    if (needs_body && (message->body.failed || message->body.length == 0))
        return su_fail_memory(error);
    switch (head->request) {
    case SU_ASK_PACK:
        assign_pack(c, head);
        return true;
    case SU_ASK_CHECKPOINT:
        su_checkpoint_read(&message->body, c->options->folder, member_id(head));
        return true;
    case SU_ASK_POLICY:
        return su_store_policy(&message->body, &c->store, head->pack.experiment,
                               member_id(head).run, error);
    case SU_TELL_PROGRESS:
        count_progress(c, head);
        return su_flusher_check(c->store.flusher, error);
    case SU_TELL_CHECKPOINT:
        return su_flusher_submit(c->store.flusher, member_id(head), &message->body, error);
    case SU_TELL_RUN:
        return accept_run(c, message, error);
    case SU_TELL_SCORES:
        return su_store_amend(&c->store, head->pack.experiment, member_id(head).run,
                              (const double *)message->body.bytes, error);
    default:
        memcpy(error, message->body.bytes, sizeof *error);
        return false;
    }
}

static void answer(void *context, su_message *message) {
    coordinator *c = context;
    su_error error;
    if (message->head.stop)
        c->stopping = true;
    if (!handle(c, message, &error))
        note_failure(c, &error);
    if (message->head.request >= SU_TELL_PROGRESS)
        message->body.length = 0;
    call_back(c, CALLBACK_SECONDS);
    message->head.stop = c->stopping;
}

static bool train_what_is_left(coordinator *c, su_error *error) {
    const su_holdings *held = &c->store.held;
    su_cluster *cluster = c->options->cluster;
    int own_threads = c->options->threads > 0 ? c->options->threads : su_available_cores();
    c->threads = own_threads;
    const su_channel channel = {answer, c, REPORT_SECONDS};
    if (cluster) {
        su_cluster_count_threads(cluster, &own_threads, &c->threads);
        if (!su_cluster_share(cluster, held->study, c->store.fingerprint, &channel, error))
            return false;
    }
    su_train_packs(held->study, &held->platform, &channel, own_threads);
    if (cluster)
        su_cluster_await(cluster);
    return c->failure.status == SU_OK ||
           su_fail(error, c->failure.status, "%s", c->failure.message);
}

// For after the training, when this thread is alone.
static bool go_on(void *context, su_error *error) {
    coordinator *c = context;
    call_back(c, CALLBACK_SECONDS);
    return !c->stopping ||
           su_fail(error, SU_INTERRUPTED, "stopped with %zu of %zu runs finished and saved in %s",
                   c->progress.finished, c->progress.runs, c->options->folder);
}

static bool plan_work(coordinator *c, su_error *error) {
    su_holdings *held = &c->store.held;
    const su_study *study = held->study;
    c->progress = (su_study_progress){
        .finished = held->kept, .kept = held->kept, .diverged = held->kept_diverged};
    c->awaited = SU_SCRATCH(&held->arena, long, study->experiment_count);
    if (!c->awaited || !su_schedule_create(&c->schedule, &held->arena, study, held->of))
        return su_fail_memory(error);
    for (size_t i = 0; i < study->experiment_count; i++) {
        c->progress.runs += (size_t)study->experiments[i].runs;
        c->open_searches += su_search_is_open(held->of[i].search);
        if (!queue_work(c, i, error))
            return false;
    }
    return true;
}

static void announce_outcomes(const coordinator *c) {
    if (c->inexact > 0)
        su_notify(c->store.held.listener,
                  "%s did not resume exactly, as the task does not repeat under its seed: the "
                  "episodes that were open at the stop began anew",
                  su_counted((double)c->inexact, "run").text);
    if (c->untrained > 0)
        su_notify(c->store.held.listener,
                  "%s made no update within the budget, and %s the status `untrained`",
                  su_counted((double)c->untrained, "run").text, c->untrained > 1 ? "have" : "has");
}

static bool coordinate(coordinator *c, su_error *error) {
    const su_run_options *options = c->options;
    if (!plan_work(c, error))
        return false;
    call_back(c, 0);
    const bool trained = c->schedule.queues.length == 0 || train_what_is_left(c, error);
    call_back(c, 0);
    announce_outcomes(c);
    if (!trained)
        return su_fail_within(error, "stopped with %zu of %zu runs saved", c->progress.finished,
                              c->progress.runs);
    return go_on(c, error) && su_store_complete(&c->store, (su_patience){go_on, c}, error) &&
           (!options->on_complete ||
            options->on_complete(options->context, options->folder, error));
}

bool su_study_train(const su_study *study, const su_run_options *options, su_error *error) {
    coordinator c = {.options = options,
                     .began = su_now(),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .callback_lock = PTHREAD_MUTEX_INITIALIZER};
    const su_store_options opening = {.folder = options->folder,
                                      .listener = {options->on_notice ? pass_notice : NULL, &c},
                                      .force = options->force,
                                      .if_in_use = options->if_in_use};
    for (size_t i = 0; i < study->notice_count; i++)
        su_notify(opening.listener, "%s", study->notices[i]);
    su_error first = {0}, closing;
    const bool done = su_store_open(&c.store, study, &opening, &first) && coordinate(&c, &first);
    su_schedule_free(&c.schedule);
    // A stop that could not be saved is a failure.
    if (!su_store_close(&c.store, &closing) && (done || first.status == SU_INTERRUPTED))
        return su_fail(error, closing.status, "%s", closing.message);
    return done || su_fail(error, first.status, "%s", first.message);
}
