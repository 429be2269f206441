#include "algos/learn/minibatch.h"

#include <string.h>

#include "core/numeric.h"
#include "nn/network.h"

const char *const su_descent_names[] = {"adam", "soap", NULL};

// Each shard adds a pass over the parameters, so their number grows as the root of the samples.
static int count_shards(int samples) {
    int shards = 1;
    while (shards < 64 && 4 * shards * shards * SU_LANES <= samples)
        shards *= 2;
    return shards;
}

static su_soap *create_soap(su_arena *arena, size_t size, const su_term *terms, int term_count) {
    su_layer layers[SU_MAX_TERMS * SU_MAX_LAYERS];
    int count = 0;
    for (const su_term *term = terms; term < terms + term_count; term++)
        for (int i = 0; i < term->shape->depth; i++, count++) {
            layers[count] = su_shape_layer(term->shape, i);
            layers[count].weights += term->offset;
            layers[count].biases += term->offset;
        }
    return su_soap_create(arena, size, layers, count);
}

su_minibatcher *su_minibatcher_create(const su_training *training, su_descent descent,
                                      const su_term *terms, int term_count, int samples) {
    su_minibatcher self = {.worker = training->worker, .shards = count_shards(samples)};
    self.size = terms[term_count - 1].offset + su_shape_parameters(terms[term_count - 1].shape);
    if (descent == SU_SOAP)
        self.soap = create_soap(training->arena, self.size, terms, term_count);
    else
        self.adam = su_adam_create(training->arena, self.size);
    self.spacing = SU_ROUND_UP(self.size, SU_GRADIENT_GAP) + SU_GRADIENT_GAP;
    const size_t floats = (size_t)self.shards * self.spacing;
    self.gradients = SU_SCRATCH(training->arena, float, floats);
    return training->arena->failed ? NULL : su_arena_copy(training->arena, &self, sizeof self);
}

typedef struct {
    const su_minibatcher *minibatcher;
    const su_loss *loss;
    int samples, share;
} minibatch;

static void add_shard(void *context, int index, int thread) {
    const minibatch *batch = context;
    const su_loss *loss = batch->loss;
    const int shard = index / loss->terms, term = index % loss->terms;
    float *gradient = batch->minibatcher->gradients + (size_t)shard * batch->minibatcher->spacing;
    const int end = SU_MIN((shard + 1) * batch->share, batch->samples);
    for (int first = shard * batch->share; first < end; first += loss->samples_a_pass)
        loss->add_gradient(loss->context, gradient, term, first,
                           SU_MIN(loss->samples_a_pass, end - first), thread);
}

bool su_minibatch_step(su_minibatcher *minibatcher, float *parameters, const su_loss *loss,
                       int samples, double rate, double max_norm) {
    const int share = SU_ROUND_UP(SU_DIVIDE_UP(samples, minibatcher->shards), SU_LANES);
    const int shards = SU_DIVIDE_UP(samples, share);
    minibatch batch = {minibatcher, loss, samples, share};
    su_parallel_for(minibatcher->worker, shards * loss->terms, add_shard, &batch);

    const size_t size = minibatcher->size;
    float *total = minibatcher->gradients;
    for (size_t shard = 1; shard < (size_t)shards; shard++)
        su_drain_gradient(total, total + shard * minibatcher->spacing, size);
    const bool finite = isfinite(su_limit_norm(total, size, max_norm));
    if (finite && minibatcher->soap)
        su_soap_step(minibatcher->soap, parameters, total, rate);
    else if (finite)
        su_adam_step(minibatcher->adam, parameters, total, rate);
    memset(total, 0, size * sizeof *total);
    return finite;
}
