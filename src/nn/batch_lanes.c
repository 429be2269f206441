// What a batch needs besides its products, whichever engine does those.
#include "core/numeric.h"
#include "nn/across.h"
#include "nn/activation.h"
#include "nn/network.h"
#include "nn/quads.h"

// Four floats from each of the places, side by side.
SU_INLINE lanes load_fours(const float *const from[QUARTER], int at) {
    quad q[QUARTER];
    EACH (i, QUARTER)
        q[i] = *(const quad *)(from[i] + at);
#define JOIN(a, b) __builtin_shufflevector(a, b, 0, 1, 2, 3, 4, 5, 6, 7)
#if VECTOR_BYTES == 64
    return PICK(JOIN(q[0], q[1]), JOIN(q[2], q[3]), IN_ORDER, 0);
#elif VECTOR_BYTES == 32
    return JOIN(q[0], q[1]);
#else
    return q[0];
#endif
}

// Writes whole vectors of samples.
static void gather(const su_batch *batch, const float *const *samples, int offset, int count) {
    const int inputs = batch->shape.width[0], stride = batch->stride;
    for (int sample = 0; sample < count; sample += WIDTH) {
        const float *from[4][QUARTER];
        EACH (i, WIDTH)
            from[i % 4][i / 4] = samples[sample + i < count ? sample + i : 0] + offset;
        float *rows = su_batch_input(batch) + sample;
        for (int first = 0; first < inputs; first += 4) {
            lanes v[4];
            EACH (i, 4)
                v[i] = load_fours(from[i], first);
            transpose_fours(v);
            EACH (i, 4)
                if (first + i < inputs)
                    store(rows + (first + i) * stride, v[i]);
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

// Each four lanes hold what is left to add up of SU_WIDEST_VECTOR values from one of the rows.
SU_INLINE lanes fold_to_fours(const float *const row[QUARTER], int at) {
    lanes v[4];
    EACH (r, QUARTER) {
        lanes parts[PARTS];
        EACH (p, PARTS)
            parts[p] = load(row[r] + at + p * WIDTH);
        v[r] = fold_parts(parts);
    }
    return QUARTER == 1 ? v[0] : QUARTER == 2 ? FOLD(v[0], v[1], WIDTH / 2) : fold_four(v);
}

static void add_row_sums(float *sums, const float *rows, int count_of_rows, int stride, int count) {
    const int whole = count - count % SU_WIDEST_VECTOR;
    for (int first = 0; first < count_of_rows; first += WIDTH) {
        const int here = SU_MIN(WIDTH, count_of_rows - first);
        lanes fours[4] = {0};
        EACH (i, 4) {
            const float *row[QUARTER];
            EACH (r, QUARTER)
                row[r] = rows + (first + SU_MIN(4 * r + i, here - 1)) * stride;
            for (int at = 0; at < whole && i < here; at += SU_WIDEST_VECTOR)
                fours[i] += fold_to_fours(row, at);
        }
        const lanes even = FOLD(fours[0], fours[2], 2), odd = FOLD(fours[1], fours[3], 2);
        float totals[WIDTH];
        store(totals, FOLD(even, odd, 1));
        for (int at = whole; at < count; at++)
            for (int i = 0; i < here; i++)
                totals[i] += rows[(first + i) * stride + at];
        for (int i = 0; i < here; i++)
            sums[first + i] += totals[i];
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

const struct su_batch_kernels SU_VARIANT(su_batch_kernels) = {
    gather, activate, apply_slope, add_row_sums, softmax, exp_each, log_each,
};
