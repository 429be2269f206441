// Memory that is allocated piece by piece and freed at once. Blocks marked as state make up a
// checkpoint, so they hold no pointers.
#pragma once

#include <stddef.h>

#include "core/error.h"

// Something more than memory, such as a simulator or an open library, that lives and ends with an
// arena. It is the first member of its owner's struct. Each function is optional.
typedef struct su_resource {
    void (*save)(struct su_resource *self);    // brings the state blocks up to date
    void (*restore)(struct su_resource *self); // follows them, once they have been overwritten
    void (*release)(struct su_resource *self);
    su_error error; // its first failure, which sticks
    struct su_resource *older;
} su_resource;

// Starts zeroed. `failed` sticks, so one check can follow many allocations.
typedef struct {
    struct su_block *newest;
    su_resource *resources;
    bool failed;
} su_arena;

// Zeroed, aligned to a cache line, and followed by one more that a vector load may run into.
void *su_arena_scratch(su_arena *arena, size_t count, size_t size);
void *su_arena_state(su_arena *arena, size_t count, size_t size);
#define SU_SCRATCH(arena, type, count) ((type *)su_arena_scratch(arena, count, sizeof(type)))
#define SU_STATE(arena, type, count) ((type *)su_arena_state(arena, count, sizeof(type)))

void *su_arena_copy(su_arena *arena, const void *bytes, size_t size);
char *su_arena_string(su_arena *arena, const char *text);

// `resource` lies in the arena. The newest is released first.
void su_arena_own(su_arena *arena, su_resource *resource);
void su_arena_free(su_arena *arena);

// Fails if any of the arena's resources has, or else if an allocation has.
bool su_arena_check(const su_arena *arena, su_error *error);

// Two arenas that were filled by the same calls can exchange their state through a buffer.
size_t su_arena_state_size(const su_arena *arena);
void su_arena_save(const su_arena *arena, void *buffer);
void su_arena_restore(su_arena *arena, const void *buffer);
