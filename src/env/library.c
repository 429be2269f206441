#include "env/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdlib.h>

#include "core/checksum.h"
#include "core/file.h"

enum { MAX_FILE_SIZE = 1 << 30 };

// dlopen answers a path that is still open with the old code, whatever the file now holds. That is
// a fact about the whole process, and a library may stay open after its last dlclose, so these
// records last as long as the process does.
typedef struct record {
    void *handle;
    uint64_t checksum;
    struct record *older;
} record;

static record *records;
static pthread_mutex_t records_lock = PTHREAD_MUTEX_INITIALIZER;

static void close_library(su_resource *resource) {
    dlclose(((su_library *)resource)->handle);
}

static bool open_unless_stale(su_library *library, const char *file, su_error *error) {
    void *still_open = dlopen(file, RTLD_NOW | RTLD_LOCAL | RTLD_NOLOAD);
    library->handle = still_open ? still_open : dlopen(file, RTLD_NOW | RTLD_LOCAL);
    if (!library->handle)
        return su_fail(error, SU_INVALID, "cannot load it as a shared object: %s", dlerror());
    library->resource.release = close_library;

    record *known = records;
    while (known && known->handle != library->handle)
        known = known->older;
    if (known && still_open)
        return known->checksum == library->checksum ||
               su_fail(error, SU_INVALID,
                       "it has changed since this process loaded it, and the old code is still in "
                       "use; close the tasks and environments that were made from it, or restart");
    if (!known) {
        known = malloc(sizeof *known);
        if (!known)
            return su_fail_memory(error);
        *known = (record){.handle = library->handle, .older = records};
        records = known;
    }
    known->checksum = library->checksum;
    return true;
}

const su_library *su_library_open(su_arena *arena, const char *file, su_error *error) {
    su_library *library = SU_SCRATCH(arena, su_library, 1);
    if (!su_arena_check(arena, error))
        return NULL;
    su_arena_own(arena, &library->resource);
    su_text bytes = {0};
    su_error cause;
    const bool read = su_file_read(&bytes, file, MAX_FILE_SIZE, &cause);
    library->checksum = su_checksum(bytes.bytes, bytes.length, 0);
    su_text_free(&bytes);
    if (!read) {
        su_fail(error, SU_INVALID, "cannot load it as a shared object: %s", cause.message);
        return NULL;
    }
    pthread_mutex_lock(&records_lock);
    const bool opened = open_unless_stale(library, file, error);
    pthread_mutex_unlock(&records_lock);
    return opened ? library : NULL;
}
