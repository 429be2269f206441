// A shared object, with the checksum of the file that its code really came from.
#pragma once

#include <stdint.h>

#include "core/arena.h"

typedef struct {
    su_resource resource;
    void *handle; // dlopen's
    uint64_t checksum;
} su_library;

// `file` is absolute. The arena closes it.
const su_library *su_library_open(su_arena *arena, const char *file, su_error *error);
