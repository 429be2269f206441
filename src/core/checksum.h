#pragma once

#include <stddef.h>
#include <stdint.h>

// XXH3 with 64 bits. Results folders hold its values, so it is part of their format.
uint64_t su_checksum(const void *bytes, size_t size, uint64_t seed);
