// What a batch needs besides its products, whichever engine does those.
#include "core/numeric.h"
#include "nn/activation.h"
#include "nn/adam.h"
#include "nn/kernels.h"
#include "nn/quads.h"

// Writes whole fours of inputs and of samples.
static void gather(const su_batch *batch, const float *const *samples, int offset, int count) {
    const int count_of_rows = batch->shape.width[0], stride = batch->stride;
    float *rows = su_batch_input(batch);
    for (int sample = 0; sample < count; sample += 4) {
        const float *from[4];
        EACH (i, 4)
            from[i] = samples[SU_MIN(sample + i, count - 1)] + offset;
        for (int row = 0; row < count_of_rows; row += 4) {
            quad q[4];
            EACH (i, 4)
                q[i] = *(const quad *)(from[i] + row);
            transpose_quads(q);
            EACH (i, 4)
                *(quad *)(rows + (row + i) * stride + sample) = q[i];
        }
    }
}

static void activate(float *rows, su_activation activation, int count_of_rows, int stride,
                     int count) {
    if (vectors_for(count) * WIDTH == stride) { // full rows are one long one
        activate_vectors((lanes *)rows, activation, count_of_rows * stride / WIDTH);
        return;
    }
    // Short rows are bundled with the rows below them.
    for (int i = 0; i < count; i += WIDTH)
        for (int row = 0; row < count_of_rows; row += BUNDLE) {
            lanes *place[BUNDLE], x[BUNDLE];
            EACH (v, BUNDLE) {
                place[v] = (lanes *)(rows + SU_MIN(row + v, count_of_rows - 1) * stride + i);
                x[v] = *place[v];
            }
            activate_bundle(x, activation, BUNDLE);
            EACH (v, BUNDLE)
                *place[v] = x[v];
        }
}

static void apply_slope(float *delta, const float *rows, su_activation activation,
                        int count_of_rows, int stride, int count) {
    for (int row = 0; row < count_of_rows; row++, delta += stride, rows += stride)
        for (int i = 0; i < count; i += WIDTH)
            store(delta + i, times_slope(load(delta + i), load(rows + i), activation));
}

static void add_row_sums(float *sums, const float *rows, int count_of_rows, int stride, int count) {
    for (int row = 0; row < count_of_rows; row++, rows += stride) {
        const quad *quads = (const quad *)rows;
        quad parts = {0};
        int done = 0;
        for (; done + 16 <= count; done += 16, quads += 4)
            parts += (quads[0] + quads[2]) + (quads[1] + quads[3]);
        float sum = (parts[0] + parts[2]) + (parts[1] + parts[3]);
        for (; done < count; done++)
            sum += rows[done];
        sums[row] += sum;
    }
}

static void softmax(float *probability, float *log_probability, const float *logits, int rows,
                    int stride, int count) {
    for (int first = 0; first < count; first += WIDTH) {
        const int end = first + rows * stride;
        lanes largest = load(logits + first), total = {0};
        for (int at = first + stride; at < end; at += stride)
            largest = lanes_max(load(logits + at), largest);
        for (int at = first; at < end; at += stride) {
            // What is this unlikely becomes 0, before it can make a gradient denormal.
            const lanes lead = load(logits + at) - largest;
            const lanes weight = choose(lead < -40, splat(0), lanes_exp(lead));
            store(log_probability + at, lead);
            store(probability + at, weight);
            total += weight;
        }
        const lanes share = 1 / total, log_total = lanes_log(total);
        for (int at = first; at < end; at += stride) {
            store(probability + at, load(probability + at) * share);
            store(log_probability + at, load(log_probability + at) - log_total);
        }
    }
}

static void exp_each(float *values, int count) {
    for (int i = 0; i < count; i += WIDTH)
        store(values + i, lanes_exp(load(values + i)));
}

static void log_each(float *values, int count) {
    for (int i = 0; i < count; i += WIDTH)
        store(values + i, lanes_log(load(values + i)));
}

static void adam_step(su_adam *adam, float *parameters, const float *gradient, su_adam_pace pace) {
    adam_range(adam, parameters, 0, adam->size, gradient, pace);
}

const struct su_batch_kernels SU_VARIANT(su_batch_kernels) = {
    gather, activate, apply_slope, add_row_sums, softmax, exp_each, log_each, adam_step,
};
