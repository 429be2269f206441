#include <string.h>

#include "core/lane_math.h"
#include "core/numeric.h"
#include "core/philox.h"

// The same for every instruction set, so that all draw the same numbers in the same order.
enum { BLOCKS = 16, BATCH = 4 * BLOCKS };

// Uniform in (0, 1), from one Philox block in each 64-bit lane.
static void draw_batch(float *restrict units, su_random *restrict random) {
    enum { WORDS = sizeof(lane_words) / sizeof(uint64_t), TOGETHER = 2 };
    const lane_words zero = {0};
    lane_words counter, drawn[4][BLOCKS / WORDS];
    random->position = SU_ROUND_UP(random->position, BLOCKS); // so the low word cannot carry
    for (int i = 0; i < WORDS; i++)
        counter[i] = random->position + (uint64_t)i;
    for (int first = 0; first < BLOCKS / WORDS; first += TOGETHER) {
        lane_words block[TOGETHER][4];
        EACH (v, TOGETHER) {
            block[v][0] = counter + (uint64_t)(first + v) * WORDS;
            block[v][1] = counter >> 32;
            block[v][2] = zero + random->stream[0];
            block[v][3] = zero + random->stream[1];
        }
        EACH (round, SU_PHILOX_ROUNDS)
            EACH (v, TOGETHER)
                SU_PHILOX_ROUND(block[v], random->key, round, multiply_words);
        EACH (word, 4)
            EACH (v, TOGETHER)
                drawn[word][first + v] = block[v][word];
    }
    uint64_t words[BATCH];
    memcpy(words, drawn, sizeof words);
    for (int i = 0; i < BATCH; i++)
        units[i] = (float)(int32_t)((uint32_t)words[i] >> 8 | 1) * 0x1p-24F;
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
