#include <string.h>

#include "core/lane_math.h"
#include "core/numeric.h"
#include "core/philox.h"

// The same for every instruction set, so that all draw the same numbers in the same order.
enum { BLOCKS = 16, BATCH = 4 * BLOCKS };

// Uniform in (0, 1), from one Philox block in each 64-bit lane.
SU_INLINE void draw_batch(float *restrict units, su_random *restrict random) {
    enum {
        WORDS = sizeof(lane_words) / sizeof(uint64_t),
        TOGETHER = SU_MIN(BUNDLE, BLOCKS / WORDS)
    };
    const lane_words zero = {0};
    lane_words counter, drawn[4][BLOCKS / WORDS];
    random->position = SU_ROUND_UP(random->position, BLOCKS); // so the low word cannot carry
    for (int i = 0; i < WORDS; i++)
        counter[i] = (uint64_t)i;
    counter += random->position;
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

// Box and Muller's transform, in place.
SU_INLINE void make_normal(float *batch) {
    enum { HALF = BATCH / 2 };
    for (float *first = batch; first < batch + HALF; first += WIDTH)
        store(first, lanes_sqrt(-2 * lanes_log(load(first))));
    for (float *first = batch; first < batch + HALF; first += WIDTH) {
        const lanes radius = load(first), half_turns = 2 * load(first + HALF);
        lanes sine, cosine;
        bundle_sincos_pi(&sine, &cosine, &half_turns, 1);
        store(first, radius * cosine);
        store(first + HALF, radius * sine);
    }
}

SU_INLINE void fill(su_random *random, float *values, size_t count, bool normal, float low,
                    float high) {
    su_random own = *random; // so that the rounds' keys are worked out once
    for (size_t done = 0; done < count; done += BATCH) {
        float spare[BATCH], *batch = count - done < BATCH ? spare : values + done;
        draw_batch(batch, &own);
        if (normal)
            make_normal(batch);
        else
            for (int i = 0; i < BATCH; i++)
                batch[i] = low + (high - low) * batch[i];
        if (batch == spare)
            memcpy(values + done, spare, (count - done) * sizeof *values);
    }
    random->position = own.position;
}

static void fill_uniform(su_random *random, float *values, size_t count, float low, float high) {
    fill(random, values, count, false, low, high);
}

static void fill_normal(su_random *random, float *values, size_t count) {
    fill(random, values, count, true, 0, 0);
}

const su_random_kernels SU_VARIANT(su_random_kernels) = {fill_uniform, fill_normal};
