#include <string.h>

#include "core/lane_math.h"
#include "core/numeric.h"
#include "core/philox.h"

// The same for every instruction set, so that all draw the same numbers in the same order.
enum { BLOCKS = 16, BATCH = 4 * BLOCKS };

// Uniform in (0, 1). The compiler puts one Philox block in each lane.
static void draw_batch(float *restrict units, su_random *restrict random) {
    random->position = SU_ROUND_UP(random->position, BLOCKS); // so the low word cannot carry
    const uint32_t low = (uint32_t)random->position, high = (uint32_t)(random->position >> 32);
    for (uint32_t i = 0; i < BLOCKS; i++) {
        uint32_t block[4] = {low + i, high, random->stream[0], random->stream[1]};
        su_philox(block, random->key);
        for (int word = 0; word < 4; word++)
            (units + word * BLOCKS)[i] = (float)(int32_t)(block[word] >> 8 | 1) * 0x1p-24F;
    }
    random->position += BLOCKS;
}

static void fill_uniform(su_random *random, float *values, size_t count, float low, float high) {
    for (size_t done = 0; done < count; done += BATCH) {
        float units[BATCH];
        draw_batch(units, random);
        for (size_t i = 0; i < SU_MIN(count - done, BATCH); i++)
            values[done + i] = low + (high - low) * units[i];
    }
}

// Box and Muller's transform.
static void fill_normal(su_random *random, float *values, size_t count) {
    for (size_t done = 0; done < count; done += BATCH) {
        float batch[BATCH];
        draw_batch(batch, random);
        for (int i = 0; i < BATCH / 2; i += WIDTH) {
            float *first = batch + i, *second = first + BATCH / 2;
            lanes radius = lanes_sqrt(-2 * lanes_log(load(first))), sine, cosine;
            const lanes half_turns = 2 * load(second);
            bundle_sincos_pi(&sine, &cosine, &half_turns, 1);
            store(first, radius * cosine);
            store(second, radius * sine);
        }
        memcpy(values + done, batch, SU_MIN(count - done, BATCH) * sizeof *values);
    }
}

const su_random_kernels SU_VARIANT(su_random_kernels) = {fill_uniform, fill_normal};
