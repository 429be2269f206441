#include "core/pool.h"

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "core/numeric.h"
#include "core/text.h"

// Loops follow each other closely, and waking a sleeping thread takes longer than the gap.
static const double SPIN_SECONDS = 200e-6;

struct loop {
    void (*part)(void *context, int index, int thread);
    void *context;
    int count;
    atomic_int next, helpers;
    struct loop *older;
};

struct pool {
    void (*work)(void *context, su_worker *worker);
    void *context;
    int threads;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    atomic_uint changes;
    atomic_int working; // threads that are still inside `work`
    struct loop *open;
};

struct su_worker {
    struct pool *pool;
    int index;
    pthread_t thread;
};

int su_worker_threads(const su_worker *worker) {
    return worker ? worker->pool->threads : 1;
}

int su_worker_free_threads(const su_worker *worker) {
    return worker ? 1 + worker->pool->threads - worker->pool->working : 1;
}

static void take_parts(struct loop *loop, int thread) {
    for (int index = loop->next++; index < loop->count; index = loop->next++)
        loop->part(loop->context, index, thread);
}

// These two are called with the lock held.
static void announce_change(struct pool *pool) {
    pool->changes++;
    pthread_cond_broadcast(&pool->changed);
}

static void await_change(struct pool *pool) {
    const unsigned seen = pool->changes;
    pthread_mutex_unlock(&pool->lock);
    for (double until = su_now() + SPIN_SECONDS; pool->changes == seen && su_now() < until;)
        sched_yield();
    pthread_mutex_lock(&pool->lock);
    while (pool->changes == seen)
        pthread_cond_wait(&pool->changed, &pool->lock);
}

static void help_until_all_finish(struct pool *pool, int thread) {
    pthread_mutex_lock(&pool->lock);
    pool->working--;
    announce_change(pool);
    while (pool->working > 0) {
        struct loop *unfinished = pool->open;
        while (unfinished && unfinished->next >= unfinished->count)
            unfinished = unfinished->older;
        if (!unfinished) {
            await_change(pool);
            continue;
        }
        unfinished->helpers++;
        pthread_mutex_unlock(&pool->lock);
        take_parts(unfinished, thread);
        unfinished->helpers--;
        pthread_mutex_lock(&pool->lock);
    }
    pthread_mutex_unlock(&pool->lock);
}

void su_parallel_for(su_worker *worker, int count,
                     void (*part)(void *context, int index, int thread), void *context) {
    struct loop own = {.part = part, .context = context, .count = count};
    if (!worker || count < 2 || su_worker_free_threads(worker) == 1) {
        take_parts(&own, worker ? worker->index : 0);
        return;
    }
    struct pool *pool = worker->pool;
    pthread_mutex_lock(&pool->lock);
    own.older = pool->open;
    pool->open = &own;
    announce_change(pool);
    pthread_mutex_unlock(&pool->lock);

    take_parts(&own, worker->index);

    pthread_mutex_lock(&pool->lock);
    struct loop **link = &pool->open;
    while (*link != &own)
        link = &(*link)->older;
    *link = own.older;
    pthread_mutex_unlock(&pool->lock);
    while (own.helpers > 0)
        sched_yield();
}

static void *serve(void *argument) {
    su_worker *worker = argument;
    locale_t host_locale = su_use_c_locale();
    worker->pool->work(worker->pool->context, worker);
    help_until_all_finish(worker->pool, worker->index);
    uselocale(host_locale);
    return NULL;
}

bool su_pool_run(int threads, void (*work)(void *context, su_worker *worker), void *context,
                 su_error *error) {
    threads = SU_MAX(threads, 1);
    su_worker *workers = calloc((size_t)threads, sizeof *workers);
    if (!workers)
        return su_fail_memory(error);
    struct pool pool = {.work = work,
                        .context = context,
                        .threads = threads,
                        .lock = PTHREAD_MUTEX_INITIALIZER,
                        .changed = PTHREAD_COND_INITIALIZER,
                        .working = threads};
    for (int i = 0; i < threads; i++)
        workers[i] = (su_worker){.pool = &pool, .index = i};
    int started = 1, refusal = 0;
    while (started < threads && !refusal) {
        refusal = pthread_create(&workers[started].thread, NULL, serve, &workers[started]);
        started += !refusal;
    }
    pool.working -= threads - started;
    serve(&workers[0]);
    for (int i = 1; i < started; i++)
        pthread_join(workers[i].thread, NULL);
    free(workers);
    errno = refusal;
    return !refusal || su_fail_errno(error, "cannot start %d threads", threads);
}
