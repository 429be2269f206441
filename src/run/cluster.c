#include "run/cluster.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "config/config.h"
#include "core/numeric.h"
#include "run/launcher.h"
#include "run/trainer.h"
#include "store/folder.h"
#include "store/store.h"

enum { FIRST = 0, ANYONE = -1, PIECE = 1 << 16 };

// A report costs a round trip, and one process answers them all.
static const double REPORT_SECONDS = 0.1;

struct su_cluster {
    const su_transport *transport;
    int rank, ranks, own_threads, all_threads;

    // Of the first process.
    int present;               // others that have not said farewell
    const su_channel *channel; // NULL while there is no study to share
    su_text config;
    uint64_t fingerprint;
    pthread_t server;

    // Of the others.
    pthread_mutex_t lock;
    bool (*wants_stop)(void);
};

typedef struct {
    su_message_head head;
    size_t body_size;
} envelope;

static void send_message(const su_cluster *cluster, int rank, const su_message *message) {
    const su_text *body = &message->body;
    const envelope outside = {message->head, body->length};
    cluster->transport->send(rank, &outside, sizeof outside);
    for (size_t sent = 0; sent < body->length; sent += PIECE)
        cluster->transport->send(rank, body->bytes + sent, (int)SU_MIN(PIECE, body->length - sent));
}

// Returns the sender.
static int receive_message(const su_cluster *cluster, int rank, su_message *message) {
    rank = cluster->transport->await(rank);
    envelope outside;
    cluster->transport->receive(rank, &outside, sizeof outside);
    message->head = outside.head;
    su_text_free(&message->body);
    char piece[PIECE];
    for (size_t received = 0; received < outside.body_size; received += PIECE) {
        const size_t size = SU_MIN(PIECE, outside.body_size - received);
        cluster->transport->receive(rank, piece, (int)size);
        su_text_append(&message->body, piece, size);
    }
    return rank;
}

bool su_cluster_join(su_cluster **cluster, int threads, su_error *error) {
    *cluster = NULL;
    const long launched = su_launched_processes();
    if (launched <= 1)
        return true;
    su_cluster joined = {.transport = su_transport_load(error), .lock = PTHREAD_MUTEX_INITIALIZER};
    if (!joined.transport)
        return false;
    if (!joined.transport->start(&joined.rank, &joined.ranks))
        return su_fail(error, SU_FAILED, "this MPI library lacks MPI_THREAD_SERIALIZED");
    if (joined.ranks == 1) {
        joined.transport->finish();
        return su_fail(
            error, SU_FAILED,
            "the launcher started %ld processes, but MPI sees this one alone: the launcher "
            "does not match the MPI library that swingup was built with. Use that "
            "library's mpirun, or srun with the --mpi plug-in that it supports",
            launched);
    }
    if (!su_agree_on_threads(&joined.own_threads, &joined.all_threads, joined.transport,
                             joined.ranks, threads, error))
        return false;
    joined.present = joined.rank == FIRST ? joined.ranks - 1 : 0;
    *cluster = malloc(sizeof joined);
    if (!*cluster)
        return su_fail_memory(error);
    **cluster = joined;
    return true;
}

bool su_cluster_is_first(const su_cluster *cluster) {
    return cluster->rank == FIRST;
}

void su_cluster_count_threads(const su_cluster *cluster, int *own, int *all) {
    *own = cluster->own_threads;
    *all = cluster->all_threads;
}

static void *serve(void *context) {
    su_cluster *cluster = context;
    const locale_t host_locale = su_use_c_locale();
    su_message message = {0};
    while (cluster->present > 0) {
        const int rank = receive_message(cluster, ANYONE, &message);
        if (message.head.request == SU_TELL_FAREWELL) {
            cluster->present--;
        } else if (message.head.request == SU_ASK_STUDY) {
            const su_message_head head = {.stop = !cluster->channel, .key = cluster->fingerprint};
            send_message(cluster, rank, &(su_message){head, cluster->config});
        } else if (cluster->channel) {
            cluster->channel->exchange(cluster->channel->context, &message);
            send_message(cluster, rank, &message);
        }
    }
    su_text_free(&message.body);
    uselocale(host_locale);
    return NULL;
}

bool su_cluster_share(su_cluster *cluster, const su_study *study, uint64_t fingerprint,
                      const su_channel *channel, su_error *error) {
    su_study_write(&cluster->config, study);
    if (cluster->config.failed)
        return su_fail_memory(error);
    cluster->fingerprint = fingerprint;
    cluster->channel = channel;
    errno = pthread_create(&cluster->server, NULL, serve, cluster);
    return errno == 0 || su_fail_errno(error, "cannot start a thread");
}

void su_cluster_await(su_cluster *cluster) {
    pthread_join(cluster->server, NULL);
}

void su_cluster_leave(su_cluster *cluster) {
    if (!cluster)
        return;
    cluster->channel = NULL;
    serve(cluster);
    cluster->transport->finish();
    su_text_free(&cluster->config);
    free(cluster);
}

static void ask_first(void *context, su_message *message) {
    su_cluster *cluster = context;
    message->head.stop |= cluster->wants_stop();
    // What is left of a body that ran out of memory must not pass for the whole.
    if (message->body.failed)
        su_text_free(&message->body);
    pthread_mutex_lock(&cluster->lock);
    send_message(cluster, FIRST, message);
    receive_message(cluster, FIRST, message);
    pthread_mutex_unlock(&cluster->lock);
}

static bool check_same_study(const su_study *study, uint64_t expected, su_error *error) {
    uint64_t fingerprint;
    return su_study_fingerprint(&fingerprint, study, error) &&
           (fingerprint == expected ||
            su_fail(error, SU_FAILED,
                    "its swingup, a plug-in or a `start_from` is not the same as that of rank 0"));
}

static void train_for_first(const su_cluster *cluster, const su_channel *channel,
                            const su_message *offer) {
    const su_platform platform = su_platform_current();
    su_error error;
    su_study *study = NULL;
    if (!offer->body.failed || su_fail_memory(&error))
        study =
            su_study_parse(offer->body.bytes, offer->body.length, SU_CONFIG_FILE, NULL, 0, &error);
    if (study && check_same_study(study, offer->head.key, &error)) {
        su_train_packs(study, &platform, channel, cluster->own_threads);
    } else {
        su_error_prefix(&error, "rank %d", cluster->rank);
        su_tell_failure(channel, &error);
    }
    su_study_destroy(study);
}

void su_cluster_assist(su_cluster *cluster, bool (*wants_stop)(void)) {
    cluster->wants_stop = wants_stop;
    const su_channel channel = {ask_first, cluster, REPORT_SECONDS};
    su_message offer = {.head.request = SU_ASK_STUDY};
    ask_first(cluster, &offer);
    if (!offer.head.stop)
        train_for_first(cluster, &channel, &offer);
    su_text_free(&offer.body);
    send_message(cluster, FIRST, &(su_message){.head.request = SU_TELL_FAREWELL});
}
