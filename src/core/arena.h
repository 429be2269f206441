// Memory that is allocated piece by piece and freed at once. Blocks marked as state make up a
// checkpoint, so they hold no pointers.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Starts zeroed. `failed` sticks, so one check can follow many allocations.
typedef struct {
    struct su_block *newest;
    bool failed;
} su_arena;

// Zeroed, aligned to a cache line, and followed by one more that a vector load may run into.
void *su_arena_scratch(su_arena *arena, size_t count, size_t size);
void *su_arena_state(su_arena *arena, size_t count, size_t size);
#define SU_SCRATCH(arena, type, count) ((type *)su_arena_scratch(arena, count, sizeof(type)))
#define SU_STATE(arena, type, count) ((type *)su_arena_state(arena, count, sizeof(type)))

void *su_arena_copy(su_arena *arena, const void *bytes, size_t size);
char *su_arena_string(su_arena *arena, const char *text);
void su_arena_free(su_arena *arena);

// Two arenas that were filled by the same calls can exchange their state through a buffer.
size_t su_arena_state_size(const su_arena *arena);
void su_arena_save(const su_arena *arena, void *buffer);
void su_arena_restore(su_arena *arena, const void *buffer);
