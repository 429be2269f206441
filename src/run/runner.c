// The coordinator: it answers the training threads, of this process and of others.
#include "run/runner.h"

#include <stdatomic.h>
#include <string.h>

#include "core/numeric.h"
#include "run/cluster.h"
#include "run/trainer.h"

static const double CALLBACK_SECONDS = 0.1;

// Often enough that pack sizes near the end rest on fresh figures.
static const double REPORT_SECONDS = 0.002;

typedef struct {
    su_store store;
    int threads; // of all processes
    double began;
    atomic_bool stopping;

    pthread_mutex_t lock; // over all that follows
    su_schedule schedule;
    su_study_progress progress;
    double called_back; // when; infinite during a call
    su_error failure;   // the first
} coordinator;

static void note_failure(coordinator *c, const su_error *error) {
    pthread_mutex_lock(&c->lock);
    if (c->failure.status == SU_OK)
        c->failure = *error;
    pthread_mutex_unlock(&c->lock);
    c->stopping = true;
}

// Unless the last call began or ended within `pause` seconds.
static void call_back(coordinator *c, double pause) {
    const su_run_options *options = c->store.options;
    if (!options->on_progress)
        return;
    pthread_mutex_lock(&c->lock);
    const double now = su_now();
    const bool due = now - c->called_back >= pause;
    if (due)
        c->called_back = INFINITY;
    su_study_progress progress = c->progress;
    const double left = c->schedule.unfinished_cost / c->schedule.total_cost;
    pthread_mutex_unlock(&c->lock);
    if (!due)
        return;
    progress.fraction = progress.finished == progress.runs ? 1 : fmin(fmax(1 - left, 0), 1);
    progress.seconds = now - c->began;
    if (!options->on_progress(options->context, &progress))
        c->stopping = true;
    pthread_mutex_lock(&c->lock);
    c->called_back = su_now();
    pthread_mutex_unlock(&c->lock);
}

static void assign_pack(coordinator *c, su_message_head *head) {
    pthread_mutex_lock(&c->lock);
    head->pack = su_schedule_take(&c->schedule, c->threads);
    pthread_mutex_unlock(&c->lock);
    const su_assignment *pack = &head->pack;
    head->key = c->store.keys[pack->experiment];
    head->checkpoint_seconds = c->store.options->checkpoint_seconds;
    for (int i = 0; i < pack->count; i++)
        head->checkpointed[i] = c->store.states[pack->experiment][pack->runs[i]] == SU_CHECKPOINTED;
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

static bool accept_run(coordinator *c, const su_message *message, su_error *error) {
    const su_message_head *head = &message->head;
    if (!su_store_add(&c->store, head->pack.experiment, &message->body, error))
        return false;
    su_record_header record;
    memcpy(&record, message->body.bytes, sizeof record);
    pthread_mutex_lock(&c->lock);
    c->progress.finished++;
    c->progress.diverged += record.status == SU_RUN_DIVERGED;
    pthread_mutex_unlock(&c->lock);
    return !head->checkpointed[head->member] ||
           su_flusher_submit(c->store.flusher, member_id(head), &(su_text){0}, error);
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
        su_checkpoint_read(&message->body, c->store.options->folder, member_id(head));
        return true;
    case SU_TELL_PROGRESS:
        count_progress(c, head);
        return su_flusher_check(c->store.flusher, error);
    case SU_TELL_CHECKPOINT:
        return su_flusher_submit(c->store.flusher, member_id(head), &message->body, error);
    case SU_TELL_RUN:
        return accept_run(c, message, error);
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
    if (message->head.request != SU_ASK_CHECKPOINT)
        message->body.length = 0;
    call_back(c, CALLBACK_SECONDS);
    message->head.stop = c->stopping;
}

static bool train_what_is_left(coordinator *c, su_error *error) {
    const su_store *store = &c->store;
    su_cluster *cluster = store->options->cluster;
    int own_threads = store->options->threads > 0 ? store->options->threads : su_available_cores();
    c->threads = own_threads;
    const su_channel channel = {answer, c, REPORT_SECONDS};
    if (cluster) {
        su_cluster_count_threads(cluster, &own_threads, &c->threads);
        if (!su_cluster_share(cluster, store->study, store->keys, &channel, error))
            return false;
    }
    su_train_packs(store->study, &store->platform, &channel, own_threads);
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
                   c->progress.finished, c->progress.runs, c->store.options->folder);
}

static bool coordinate(coordinator *c, su_error *error) {
    su_store *store = &c->store;
    const su_run_options *options = store->options;
    if (!su_schedule_create(&c->schedule, &store->arena, store->study, store->states))
        return su_fail_memory(error);
    su_study_progress *progress = &c->progress;
    *progress = (su_study_progress){
        .finished = store->kept, .kept = store->kept, .diverged = store->kept_diverged};
    for (size_t i = 0; i < store->study->experiment_count; i++)
        progress->runs += (size_t)store->study->experiments[i].runs;

    call_back(c, 0);
    const bool trained = progress->finished == progress->runs || train_what_is_left(c, error);
    call_back(c, 0);
    if (!trained)
        return su_fail_within(error, "stopped with %zu of %zu runs saved", progress->finished,
                              progress->runs);
    return go_on(c, error) && su_store_complete(store, (su_patience){go_on, c}, error) &&
           (!options->on_complete ||
            options->on_complete(options->context, options->folder, error));
}

bool su_study_train(const su_study *study, const su_run_options *options, su_error *error) {
    coordinator c = {.began = su_now(), .lock = PTHREAD_MUTEX_INITIALIZER};
    su_error first = {0}, closing;
    const bool done = su_store_open(&c.store, study, options, &first) && coordinate(&c, &first);
    // A stop that could not be saved is a failure.
    if (!su_store_close(&c.store, &closing) && (done || first.status == SU_INTERRUPTED))
        return su_fail(error, closing.status, "%s", closing.message);
    return done || su_fail(error, first.status, "%s", first.message);
}
