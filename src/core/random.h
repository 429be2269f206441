// Counter-based random streams on Philox4x32-10 (Salmon et al., 2011). A stream is a plain value:
// copy it to replay it, and split it to get streams that never meet.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint32_t key[2], stream[2];
    uint64_t position;  // blocks of four words used so far
    uint32_t buffer[4]; // the latest block
    uint32_t buffered;  // how many of its words are unused
} su_random;

su_random su_random_seed(uint64_t seed);

// A child stream. It does not depend on how much the parent has drawn.
su_random su_random_split(const su_random *parent, uint64_t index);
su_random su_random_split_by_name(const su_random *parent, const char *name);

uint32_t su_random_word(su_random *random);
uint32_t su_random_below(su_random *random, uint32_t bound); // unbiased
double su_random_uniform(su_random *random);                 // in (0, 1)
double su_random_between(su_random *random, double low, double high);
double su_random_normal(su_random *random);

// In lanes, and much faster for more than a few dozen values.
void su_random_fill_uniform(su_random *random, float *values, size_t count, float low, float high);
void su_random_fill_normal(su_random *random, float *values, size_t count);
