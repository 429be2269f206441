#include "core/checksum.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t su_checksum(const void *bytes, size_t size, uint64_t seed) {
    return XXH3_64bits_withSeed(size ? bytes : "", size, seed);
}
