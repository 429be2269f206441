// A handle of the public API is a struct whose first member is the arena that owns it.
#pragma once

#include "core/arena.h"
#include "core/error.h"

// Moves a draft that was filled from its own arena into that arena. If the arena has failed, frees
// it and returns NULL.
static inline void *su_handle_adopt(su_arena *draft, size_t size, su_error *error) {
    su_arena *handle = su_arena_copy(draft, draft, size);
    if (draft->failed) {
        su_arena_free(draft);
        su_fail_memory(error);
        return NULL;
    }
    *handle = *draft;
    return handle;
}
