#include "store/flusher.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/system.h"
#include "store/folder.h"

typedef struct chore {
    su_run_id id;
    su_text state;
    struct chore *next;
} chore;

struct su_flusher {
    const char *folder;
    const su_journal *journal;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t woken;
    chore *waiting;
    atomic_bool winding_up, failed;
    su_error error; // written once, before `failed`
};

// Some file systems cannot sync a folder, and the journal can stand without the others.
static void sync_description(const char *folder) {
    static const char *const NAMES[] = {SU_PROVENANCE_FILE, SU_CONFIG_FILE, ".", ".."};
    for (size_t i = 0; i < SU_COUNT_OF(NAMES); i++) {
        const int file = open(su_path_in(folder, NAMES[i]).text, O_RDONLY | O_CLOEXEC);
        if (file < 0)
            continue;
        fsync(file);
        close(file);
    }
}

static chore *await_chores(su_flusher *flusher, bool *last) {
    struct timespec due;
    clock_gettime(CLOCK_REALTIME, &due);
    due.tv_sec++;
    pthread_mutex_lock(&flusher->lock);
    if (!flusher->waiting && !flusher->winding_up)
        pthread_cond_timedwait(&flusher->woken, &flusher->lock, &due);
    chore *chores = flusher->waiting;
    flusher->waiting = NULL;
    *last = flusher->winding_up;
    pthread_mutex_unlock(&flusher->lock);
    return chores;
}

static void keep_first_failure(su_flusher *flusher, const su_error *error) {
    if (flusher->failed)
        return;
    flusher->error = *error;
    flusher->failed = true;
}

static void do_chores(su_flusher *flusher, chore *chores) {
    su_error error;
    const bool synced = su_sync_data(flusher->journal->file) ||
                        su_fail_errno(&error, "cannot write %s", flusher->journal->path.bytes);
    if (!synced)
        keep_first_failure(flusher, &error);
    while (chores) {
        chore *first = chores;
        chores = first->next;
        if (first->state.length == 0 && synced)
            su_checkpoint_remove(flusher->folder, first->id);
        if (first->state.length > 0 &&
            !su_checkpoint_write(flusher->folder, first->id, &first->state, !flusher->winding_up,
                                 &error))
            keep_first_failure(flusher, &error);
        su_text_free(&first->state);
        free(first);
    }
}

static void *flush(void *context) {
    su_flusher *flusher = context;
    sync_description(flusher->folder);
    for (bool last = false; !last;)
        do_chores(flusher, await_chores(flusher, &last));
    return NULL;
}

su_flusher *su_flusher_start(const char *folder, const su_journal *journal, su_error *error) {
    su_flusher *flusher = malloc(sizeof *flusher);
    if (flusher) {
        *flusher = (su_flusher){.folder = folder,
                                .journal = journal,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .woken = PTHREAD_COND_INITIALIZER};
        errno = pthread_create(&flusher->thread, NULL, flush, flusher);
        if (errno == 0)
            return flusher;
    }
    su_fail_errno(error, "cannot start a thread");
    free(flusher);
    return NULL;
}

bool su_flusher_submit(su_flusher *flusher, su_run_id id, su_text *state, su_error *error) {
    pthread_mutex_lock(&flusher->lock);
    chore **place = &flusher->waiting;
    while (*place && ((*place)->id.key != id.key || (*place)->id.run != id.run))
        place = &(*place)->next;
    if (!*place)
        *place = calloc(1, sizeof **place);
    const bool queued = *place;
    if (queued) {
        su_text_free(&(*place)->state);
        (*place)->id = id;
        (*place)->state = *state;
        *state = (su_text){0};
        pthread_cond_signal(&flusher->woken);
    }
    pthread_mutex_unlock(&flusher->lock);
    return queued ? su_flusher_check(flusher, error) : su_fail_memory(error);
}

bool su_flusher_check(su_flusher *flusher, su_error *error) {
    return !flusher->failed || su_fail(error, flusher->error.status, "%s", flusher->error.message);
}

void su_flusher_wind_up(su_flusher *flusher) {
    pthread_mutex_lock(&flusher->lock);
    flusher->winding_up = true;
    pthread_cond_signal(&flusher->woken);
    pthread_mutex_unlock(&flusher->lock);
}

bool su_flusher_stop(su_flusher *flusher, su_error *error) {
    su_flusher_wind_up(flusher);
    pthread_join(flusher->thread, NULL);
    const bool sound = su_flusher_check(flusher, error);
    free(flusher);
    return sound;
}
