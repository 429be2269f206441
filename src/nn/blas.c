#include "nn/blas.h"

#include <cblas.h>
#include <pthread.h>
#include <semaphore.h>

// OpenBLAS has a fixed number of work buffers, and overflows them with more callers than this.
enum { MOST_CALLERS = 48 };

// Only the threaded builds have it.
int blas_thread_shutdown_(void) __attribute__((weak));

static sem_t free_places;

static void prepare(void) {
    openblas_set_num_threads(1);
    // The serial build has no locks, and gives wrong products to two callers at once.
    sem_init(&free_places, 0, openblas_get_parallel() == OPENBLAS_SEQUENTIAL ? 1 : MOST_CALLERS);
}

void su_blas_enter(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare);
    while (sem_wait(&free_places) != 0)
        continue; // a signal woke it
    // The OpenMP build keeps its thread count per caller.
    if (openblas_get_parallel() == OPENBLAS_OPENMP)
        openblas_set_num_threads(1);
}

void su_blas_leave(void) {
    sem_post(&free_places);
}

const char *su_blas_core(void) {
    return openblas_get_corename();
}

void su_blas_stop_threads(void) {
    su_blas_enter();
    if (blas_thread_shutdown_)
        blas_thread_shutdown_();
    su_blas_leave();
}
