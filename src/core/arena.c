#include "core/arena.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { CACHE_LINE = 64 };

struct su_block {
    struct su_block *older;
    char *bytes;
    size_t state_size; // 0 for scratch
};

void *su_arena_scratch(su_arena *arena, size_t count, size_t size) {
    // calloc, because pages that nobody touches then cost nothing.
    struct su_block *block = NULL;
    if (size == 0 || count < SIZE_MAX / 2 / size)
        block = calloc(1, sizeof *block + count * size + 2 * (size_t)CACHE_LINE);
    if (!block) {
        arena->failed = true;
        return NULL;
    }
    char *after_header = (char *)(block + 1);
    block->bytes = after_header + -(uintptr_t)after_header % CACHE_LINE;
    block->older = arena->newest;
    arena->newest = block;
    return block->bytes;
}

void *su_arena_state(su_arena *arena, size_t count, size_t size) {
    void *bytes = su_arena_scratch(arena, count, size);
    if (bytes)
        arena->newest->state_size = count * size;
    return bytes;
}

void *su_arena_copy(su_arena *arena, const void *bytes, size_t size) {
    void *copy = su_arena_scratch(arena, size, 1);
    return copy && size ? memcpy(copy, bytes, size) : copy;
}

char *su_arena_string(su_arena *arena, const char *text) {
    return su_arena_copy(arena, text, strlen(text) + 1);
}

void su_arena_own(su_arena *arena, su_resource *resource) {
    resource->older = arena->resources;
    arena->resources = resource;
}

void su_arena_free(su_arena *arena) {
    for (su_resource *resource = arena->resources; resource; resource = resource->older)
        if (resource->release)
            resource->release(resource);
    // The arena may live inside one of its own blocks.
    struct su_block *block = arena->newest;
    *arena = (su_arena){0};
    while (block) {
        struct su_block *older = block->older;
        free(block);
        block = older;
    }
}

bool su_arena_check(const su_arena *arena, su_error *error) {
    for (const su_resource *resource = arena->resources; resource; resource = resource->older)
        if (resource->error.status != SU_OK)
            return su_fail(error, resource->error.status, "%s", resource->error.message);
    return !arena->failed || su_fail_memory(error);
}

size_t su_arena_state_size(const su_arena *arena) {
    size_t size = 0;
    for (const struct su_block *block = arena->newest; block; block = block->older)
        size += block->state_size;
    return size;
}

void su_arena_save(const su_arena *arena, void *buffer) {
    for (su_resource *resource = arena->resources; resource; resource = resource->older)
        if (resource->save)
            resource->save(resource);
    char *at = buffer;
    for (const struct su_block *block = arena->newest; block; block = block->older) {
        memcpy(at, block->bytes, block->state_size);
        at += block->state_size;
    }
}

void su_arena_restore(su_arena *arena, const void *buffer) {
    const char *at = buffer;
    for (struct su_block *block = arena->newest; block; block = block->older) {
        memcpy(block->bytes, at, block->state_size);
        at += block->state_size;
    }
    for (su_resource *resource = arena->resources; resource; resource = resource->older)
        if (resource->restore)
            resource->restore(resource);
}
