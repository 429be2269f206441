#include "core/random.h"

#include <math.h>

#include "core/philox.h"

su_random su_random_seed(uint64_t seed) {
    return (su_random){.key = {(uint32_t)seed, (uint32_t)(seed >> 32)}};
}

su_random su_random_split(const su_random *parent, uint64_t index) {
    // The inverted stream keeps these blocks apart from those that the parent draws.
    uint32_t block[4] = {(uint32_t)index, (uint32_t)(index >> 32), ~parent->stream[0],
                         ~parent->stream[1]};
    su_philox(block, parent->key);
    return (su_random){.key = {block[0], block[1]}, .stream = {block[2], block[3]}};
}

su_random su_random_split_by_name(const su_random *parent, const char *name) {
    su_random child = *parent;
    do
        child = su_random_split(&child, (unsigned char)*name);
    while (*name++);
    return child;
}

uint32_t su_random_word(su_random *random) {
    if (!random->buffered) {
        random->buffer[0] = (uint32_t)random->position;
        random->buffer[1] = (uint32_t)(random->position++ >> 32);
        random->buffer[2] = random->stream[0];
        random->buffer[3] = random->stream[1];
        su_philox(random->buffer, random->key);
        random->buffered = 4;
    }
    return random->buffer[4 - random->buffered--];
}

// Lemire's method (2019).
uint32_t su_random_below(su_random *random, uint32_t bound) {
    for (;;) {
        uint64_t scaled = (uint64_t)su_random_word(random) * bound;
        if ((uint32_t)scaled >= bound || (uint32_t)scaled >= -bound % bound)
            return (uint32_t)(scaled >> 32);
    }
}

double su_random_uniform(su_random *random) {
    return (su_random_word(random) + 0.5) * 0x1p-32;
}

double su_random_between(su_random *random, double low, double high) {
    return low + (high - low) * su_random_uniform(random);
}

double su_random_normal(su_random *random) {
    double radius = sqrt(-2 * log(su_random_uniform(random)));
    return radius * cos(2 * M_PI * su_random_uniform(random));
}

void su_random_fill_uniform(su_random *random, float *values, size_t count, float low, float high) {
    SU_PICK(su_random_kernels, f32)->fill_uniform(random, values, count, low, high);
}

void su_random_fill_normal(su_random *random, float *values, size_t count) {
    SU_PICK(su_random_kernels, f32)->fill_normal(random, values, count);
}
