#include "core/lanes.h"
#include "peak.h"

// Enough chains to hide the latency of every unit, and few enough to stay in 16 registers.
enum { CHAINS = 12, ROUNDS = 10000 };

static void run(void *sink) {
    lanes chain[CHAINS], total = {0};
    for (int i = 0; i < CHAINS; i++)
        chain[i] = splat((float)i / CHAINS);
    for (int round = 0; round < ROUNDS; round++)
        EACH (i, CHAINS)
            chain[i] = mul_add(chain[i], splat(0.999F), splat(1));
    for (int i = 0; i < CHAINS; i++)
        total += chain[i];
    *(float *)sink = total[0];
}

const peak_loop SU_VARIANT(peak) = {run, 2.0 * (WIDTH * CHAINS * ROUNDS)};
