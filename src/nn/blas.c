#include "nn/blas.h"

#include <cblas.h>
#include <dlfcn.h>
#include <pthread.h>
#include <sys/mman.h>

// OpenBLAS has a fixed number of work buffers, and overflows them with more callers than this.
enum { MOST_CALLERS = 48 };
enum { BUFFER_BYTES = 136 << 20 }; // each is 128 MiB; the rest is for what comes before the call

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t has_room = PTHREAD_COND_INITIALIZER;
static int callers, most_callers;

// The program's own thread counts, which it gets back. An OpenMP build obeys, and overwrites, the
// one that OpenMP keeps for each thread.
static int hosts_blas_threads;
static _Thread_local int hosts_openmp_threads;
static int (*get_openmp_threads)(void);
static void (*set_openmp_threads)(int);

static void prepare(void) {
    // The serial build has no locks, and gives wrong products to two callers at once.
    most_callers = openblas_get_parallel() == OPENBLAS_SEQUENTIAL ? 1 : MOST_CALLERS;
    if (openblas_get_parallel() == OPENBLAS_OPENMP) {
        *(void **)&get_openmp_threads = dlsym(RTLD_DEFAULT, "omp_get_max_threads");
        *(void **)&set_openmp_threads = dlsym(RTLD_DEFAULT, "omp_set_num_threads");
    }
}

void su_blas_reserve(su_arena *arena) {
    static _Thread_local bool had_room;
    if (had_room)
        return;
    void *buffer = mmap(NULL, BUFFER_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    had_room = buffer != MAP_FAILED;
    if (had_room)
        munmap(buffer, BUFFER_BYTES);
    arena->failed |= !had_room;
}

void su_blas_enter(void) {
    pthread_mutex_lock(&lock);
    if (most_callers == 0)
        prepare();
    while (callers == most_callers)
        pthread_cond_wait(&has_room, &lock);
    if (get_openmp_threads)
        hosts_openmp_threads = get_openmp_threads();
    if (callers++ == 0) {
        hosts_blas_threads = openblas_get_num_threads();
        if (hosts_blas_threads > 1)
            openblas_set_num_threads(1);
    }
    if (set_openmp_threads)
        set_openmp_threads(1);
    pthread_mutex_unlock(&lock);
}

void su_blas_leave(void) {
    pthread_mutex_lock(&lock);
    if (--callers == 0 && hosts_blas_threads > 1)
        openblas_set_num_threads(hosts_blas_threads);
    if (set_openmp_threads)
        set_openmp_threads(hosts_openmp_threads);
    pthread_cond_signal(&has_room);
    pthread_mutex_unlock(&lock);
}

const char *su_blas_core(void) {
    return openblas_get_corename();
}
