// The passes over one sample. The backward one is fused with the descent step.
#include "core/numeric.h"
#include "nn/across.h"
#include "nn/activation.h"
#include "nn/adam.h"
#include "nn/online.h"

// When a row's momentum has faded this far, it moves the weights by less than their rounding.
static const float FADED = 5e-8F;

static const float NORM_EPSILON = 1e-5F;

SU_INLINE void clear_padding(float *values, int width) {
    for (int unit = width; unit % SU_WIDEST_VECTOR; unit++)
        values[unit] = 0;
}

// Four rows, each times each sample. A row is read on into the next, where a sample has zeros.
SU_INLINE void dot_rows(lanes sums[2], const float *const row[4], const float *const in[2],
                        int inputs, int samples) {
    lanes parts[2][4][PARTS];
    EACH (s, samples)
        EACH (r, 4)
            EACH (p, PARTS)
                parts[s][r][p] = splat(0);
    for (int i = 0; i < inputs; i += SU_WIDEST_VECTOR)
        EACH (r, 4)
            EACH (p, PARTS)
                EACH (s, samples)
                    parts[s][r][p] = mul_add(load(row[r] + i + p * WIDTH),
                                             load(in[s] + i + p * WIDTH), parts[s][r][p]);
    EACH (s, samples) {
        lanes rows[4];
        EACH (r, 4)
            rows[r] = fold_parts(parts[s][r]);
        sums[s] = fold_four(rows);
    }
}

// The vector of units from `first` on, of which only `units` exist.
SU_INLINE void multiply_rows(su_online *online, int depth, int first, int units, int inputs,
                             int samples) {
    const su_layer *layer = &online->layers[depth];
    const float *weights = online->parameters + layer->weights + (ptrdiff_t)first * layer->inputs;
    const float *in[] = {online->samples[0].activation[depth],
                         online->samples[1].activation[depth]};
    lanes sums[2][QUARTER];
    EACH (q, QUARTER) {
        const float *row[4];
        EACH (r, 4)
            row[r] = weights + (ptrdiff_t)SU_MIN(q + r * QUARTER, units - 1) * layer->inputs;
        lanes four[2] = {0};
        if (q < units)
            dot_rows(four, row, in, inputs, samples);
        EACH (s, samples)
            sums[s][q] = four[s];
    }
    const lanes biases = load(online->parameters + layer->biases + first);
    EACH (s, samples)
        store(online->samples[s].activation[depth + 1] + first, fold_quarters(sums[s]) + biases);
}

// Whole vectors of units, and a first layer's few inputs, get code of their own.
SU_INLINE void multiply_layer(su_online *online, int depth, int samples) {
    const int inputs = online->layers[depth].inputs, outputs = online->layers[depth].outputs;
    int first = 0;
    for (; inputs <= SU_WIDEST_VECTOR && first + WIDTH <= outputs; first += WIDTH)
        multiply_rows(online, depth, first, WIDTH, SU_WIDEST_VECTOR, samples);
    for (; first + WIDTH <= outputs; first += WIDTH)
        multiply_rows(online, depth, first, WIDTH, inputs, samples);
    if (first < outputs)
        multiply_rows(online, depth, first, outputs - first, inputs, samples);
}

// y = (z − mean z)/deviation z
static void normalize(su_online_sample *sample, int depth, int width) {
    float *units = sample->activation[depth], means[2];
    fold_means(means, units, units, width);
    const float variance = SU_MAX(means[1] - means[0] * means[0], 0);
    const float scale = sample->scale[depth] = 1 / sqrtf(variance + NORM_EPSILON);
    for (int i = 0; i < width; i += WIDTH) {
        const lanes standard = (load(units + i) - means[0]) * scale;
        store(units + i, standard);
        store(sample->standard[depth] + i, standard);
    }
    clear_padding(units, width);
}

// dz = (dy − mean dy − y·mean(dy·y))/deviation z
static void normalize_backward(float *delta, const su_online_sample *sample, int depth, int width) {
    const float *standard = sample->standard[depth];
    float means[2];
    clear_padding(delta, width);
    fold_means(means, delta, standard, width);
    for (int i = 0; i < width; i += WIDTH)
        store(delta + i, mul_add(load(standard + i), splat(-means[1]), load(delta + i) - means[0]) *
                             sample->scale[depth]);
}

static void forward(su_online *online, int samples) {
    for (int depth = 1; depth <= online->shape.depth; depth++) {
        const int width = online->shape.width[depth];
        if (samples == 1)
            multiply_layer(online, depth - 1, 1);
        else
            multiply_layer(online, depth - 1, 2);
        for (int s = 0; s < samples && depth < online->shape.depth; s++) {
            float *units = online->samples[s].activation[depth];
            clear_padding(units, width);
            if (online->normalizes)
                normalize(&online->samples[s], depth, width);
            activate_vectors((lanes *)units, online->shape.activation, vectors_for(width));
        }
    }
}

// Of the SU_LANES units from `first` on, those that have a gradient. A set spares a branch for
// each.
SU_INLINE uint64_t moving_units(const float *delta, int first, int units) {
    uint64_t set = 0;
    for (int i = 0; i < SU_LANES && first + i < units; i += WIDTH)
        set |= mask_bits(load(delta + first + i) != 0) << i;
    return set;
}

// Adds a row's share to the delta of the layer's inputs. It needs the weights before they change.
SU_INLINE void carry_back(float *in_delta, const float *weights, float delta) {
    store(in_delta, mul_add(splat(delta), load(weights), load(in_delta)));
}

// For a layer whose rows are not whole vectors: carries its deltas back, and writes
// by_unit·by_inputᵀ to `gradient`. Each row overwrites the last one's excess.
static void write_ragged(su_online *online, int depth, const float *by_unit,
                         const float *by_input) {
    const su_layer layer = online->layers[depth];
    const float *delta = online->delta[depth + 1], *weights = online->parameters + layer.weights;
    float *gradient = online->gradient, *in_delta = online->delta[depth];
    if (depth == 0 && layer.inputs <= WIDTH) {
        const lanes inputs = load(by_input);
        for (int unit = 0; unit < layer.outputs; unit++, gradient += layer.inputs)
            store(gradient, by_unit[unit] * inputs);
        return;
    }
    for (int i = 0; i < layer.inputs; i += WIDTH)
        store(in_delta + i, splat(0));
    for (int unit = 0, row = 0; unit < layer.outputs; unit++, row += layer.inputs)
        for (int i = 0; i < layer.inputs; i += WIDTH) {
            store(gradient + row + i, by_unit[unit] * load(by_input + i));
            if (depth > 0)
                carry_back(in_delta + i, weights + row + i, delta[unit]);
        }
}

// Without a gradient both moments only decay, so each step is the one before it times a constant,
// but for epsilon's share. A row's moments are left alone until it has a gradient again. This is
// for the SU_LANES rows from `first` on, after those with a gradient have taken their steps.
SU_INLINE void coast(su_online *online, int depth, int first, su_adam_pace pace) {
    const su_layer layer = online->layers[depth];
    const su_rests rests = online->rests[depth];
    const float fading = pace.mean_decay / sqrtf(pace.square_decay);
    const int end = SU_MIN(first + SU_LANES, layer.outputs);
    uint64_t coasting = 0, beginning = 0;
    for (int i = first; i < end; i += WIDTH) {
        const lane_mask idle = load(online->delta[depth + 1] + i) == 0;
        const lane_mask begins = idle & (load(rests.momentum + i) == 0);
        const lanes momentum = choose(begins, splat(1), load(rests.momentum + i));
        const lane_mask coasts = idle & (momentum >= FADED);
        const lanes mean_left = load(rests.mean_left + i),
                    square_left = load(rests.square_left + i);
        store(rests.momentum + i,
              choose(coasts, momentum * fading, choose(idle, momentum, splat(0))));
        store(rests.mean_left + i,
              choose(coasts, mean_left * pace.mean_decay, choose(idle, mean_left, splat(1))));
        store(rests.square_left + i,
              choose(idle, lanes_max(square_left * pace.square_decay, splat(MOMENT_FLOOR)),
                     splat(1)));
        coasting |= mask_bits(coasts) << (i - first);
        beginning |= mask_bits(begins) << (i - first);
    }
    const uint64_t all = UINT64_MAX >> (first + SU_LANES - end);
    const size_t inputs = (size_t)layer.inputs;
    float *weights = online->parameters, *direction = online->direction;
    const float *means = online->adam->mean, *squares = online->adam->square;
    for (uint64_t left = beginning & all; left; left &= left - 1) {
        const size_t row = layer.weights + (size_t)(first + __builtin_ctzll(left)) * inputs;
        for (size_t i = row; i < row + inputs; i += WIDTH)
            store(direction + i, adam_direction(load(means + i), load(squares + i), pace));
    }
    for (uint64_t left = coasting & all; left; left &= left - 1) {
        const int unit = first + __builtin_ctzll(left);
        const size_t row = layer.weights + (size_t)unit * inputs;
        const lanes rate = splat(-pace.rate * rests.momentum[unit]);
        for (size_t i = row; i < row + inputs; i += WIDTH)
            store(weights + i, mul_add(rate, load(direction + i), load(weights + i)));
    }
}

SU_INLINE void step_row(su_online *online, int depth, int unit, su_adam_pace pace) {
    const size_t inputs = (size_t)online->layers[depth].inputs;
    const size_t first = online->layers[depth].weights + (size_t)unit * inputs;
    pace.mean_decay *= online->rests[depth].mean_left[unit];
    pace.square_decay *= online->rests[depth].square_left[unit];
    const float delta = online->delta[depth + 1][unit], *in = online->samples[0].activation[depth];
    float *weights = online->parameters + first, *in_delta = online->delta[depth];
    float *means = online->adam->mean + first, *squares = online->adam->square + first;
    for (size_t i = 0; i < inputs; i += WIDTH) {
        carry_back(in_delta + i, weights + i, delta);
        adam_vector(weights + i, means + i, squares + i, delta * load(in + i), pace);
    }
}

// Where rows are whole vectors, a row's gradient is the input times the unit's delta.
static void step_rows(su_online *online, int depth, su_adam_pace pace) {
    const su_layer layer = online->layers[depth];
    for (int i = 0; i < layer.inputs; i += WIDTH)
        store(online->delta[depth] + i, splat(0));
    for (int first = 0; first < layer.outputs; first += SU_LANES) {
        for (uint64_t left = moving_units(online->delta[depth + 1], first, layer.outputs); left;
             left &= left - 1)
            step_row(online, depth, first + __builtin_ctzll(left), pace);
        coast(online, depth, first, pace);
    }
}

static void step_with_adam(su_online *online, int depth, su_adam_pace pace) {
    const su_layer layer = online->layers[depth];
    const float *delta = online->delta[depth + 1];
    if (layer.inputs % SU_WIDEST_VECTOR == 0) {
        step_rows(online, depth, pace);
    } else {
        write_ragged(online, depth, delta, online->samples[0].activation[depth]);
        adam_range(online->adam, online->parameters, layer.weights, layer.biases - layer.weights,
                   online->gradient, pace);
    }
    adam_range(online->adam, online->parameters, layer.biases, (size_t)layer.outputs, delta, pace);
}

// centred = values − their running mean
SU_INLINE void centre(float *centred, float *means, const float *values, int count,
                      su_adam_pace pace) {
    for (int i = 0; i < count; i += WIDTH) {
        const lanes value = load(values + i);
        lanes mean = mul_add(splat(pace.square_decay), load(means + i), pace.square_gain * value);
        mean = choose(lanes_abs(mean) < 1e-10F, splat(0), mean); // before it is denormal
        store(means + i, mean);
        store(centred + i, value - mean);
    }
}

// factors = gain·values/(their running root mean square + epsilon)
SU_INLINE void find_factors(float *factors, float *squares, const float *values, int count,
                            float gain, float epsilon, su_adam_pace pace) {
    for (int i = 0; i < count; i += WIDTH) {
        const lanes value = load(values + i);
        const lanes square = mul_add(splat(pace.square_decay), load(squares + i),
                                     mul_add(pace.square_gain * value, value, splat(MOMENT_FLOOR)));
        store(squares + i, square);
        store(factors + i, gain * value / (lanes_sqrt(square) + epsilon));
    }
}

// For some vectors of inputs: carries the deltas back through the weights, and then steps those.
// What lies past the end of a row has zeros added.
SU_INLINE void step_columns(su_online *online, int depth, int first, int vectors) {
    const ptrdiff_t inputs = online->layers[depth].inputs;
    const float *delta = online->delta[depth + 1], *by_unit = online->by_unit;
    const int outputs = online->layers[depth].outputs;
    float *columns = online->parameters + online->layers[depth].weights + first;
    lanes by_input[BUNDLE], carried[BUNDLE];
    EACH (v, vectors) {
        by_input[v] = load(online->by_input + first + v * WIDTH);
        carried[v] = splat(0);
    }
    for (int group = 0; group < outputs; group += SU_LANES)
        for (uint64_t left = moving_units(delta, group, outputs); left; left &= left - 1) {
            const int unit = group + __builtin_ctzll(left);
            float *row = columns + unit * inputs;
            const lanes own_delta = splat(delta[unit]), own_factor = splat(by_unit[unit]);
            EACH (v, vectors) {
                const lanes weights = load(row + v * WIDTH);
                carried[v] = mul_add(own_delta, weights, carried[v]);
                store(row + v * WIDTH, mul_add(own_factor, by_input[v], weights));
            }
        }
    EACH (v, vectors)
        store(online->delta[depth] + first + v * WIDTH, carried[v]);
}

SU_INLINE void add_to(float *sums, const float *values, float gain, int count) {
    int i = 0;
    for (; i + WIDTH <= count; i += WIDTH)
        store(sums + i, load(sums + i) + gain * load(values + i));
    for (; i < count; i++)
        sums[i] += gain * values[i];
}

static void step_factored(su_online *online, int depth, su_adam_pace pace) {
    const su_layer layer = online->layers[depth];
    float *delta = online->delta[depth + 1], *biases = online->parameters + layer.biases;
    find_factors(online->by_unit, online->delta_square[depth], delta, layer.outputs, -pace.rate,
                 pace.epsilon, pace);
    centre(online->by_input, online->input_mean[depth], online->samples[0].activation[depth],
           layer.inputs, pace);
    find_factors(online->by_input, online->input_square[depth], online->by_input, layer.inputs, 1,
                 SU_FACTORED_INPUT_EPSILON, pace);
    float means[2];
    fold_means(means, online->input_mean[depth], online->by_input, layer.inputs);
    if (layer.inputs < SU_WIDEST_VECTOR) { // rows would overlap, and stall on each other's stores
        write_ragged(online, depth, online->by_unit, online->by_input);
        add_to(online->parameters + layer.weights, online->gradient, 1,
               layer.inputs * layer.outputs);
    } else {
        int first = 0;
        for (; first + BUNDLE * WIDTH <= layer.inputs; first += BUNDLE * WIDTH)
            step_columns(online, depth, first, BUNDLE);
        for (; first < layer.inputs; first += WIDTH)
            step_columns(online, depth, first, 1);
    }
    add_to(biases, online->by_unit, 1 - means[1] * (float)layer.inputs, layer.outputs);
}

static void learn(su_online *online, su_adam_pace pace) {
    const su_online_sample *sample = &online->samples[0];
    for (int depth = online->shape.depth - 1; depth >= 0; depth--) {
        clear_padding(online->delta[depth + 1], online->shape.width[depth + 1]);
        (online->adam ? step_with_adam : step_factored)(online, depth, pace);
        if (depth == 0)
            break;
        float *delta = online->delta[depth];
        const int width = online->shape.width[depth];
        for (int i = 0; i < width; i += WIDTH)
            store(delta + i, times_slope(load(delta + i), load(sample->activation[depth] + i),
                                         online->shape.activation));
        if (online->normalizes)
            normalize_backward(delta, sample, depth, width);
    }
}

const struct su_online_kernels SU_VARIANT(su_online_kernels) = {forward, learn};
