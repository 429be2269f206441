// A dense layer without packing: one product, tiled into registers, serves all three passes.
#include "core/numeric.h"
#include "nn/across.h"
#include "nn/activation.h"
#include "nn/network.h"

// What becomes of a sum before it is stored. Only rows that are added to may be shorter than whole
// vectors.
typedef enum { KEEP, ADD_TO_OUT, RECTIFY, TIMES_RELU_SLOPE, TIMES_TANH_SLOPE } finish;

// out[row][column] = Σ scalars[row·row_step + k·depth_step] · vectors[k][column], in order of k.
typedef struct {
    float *out;
    const float *scalars, *vectors;
    const float *biases, *column_biases; // where the sums start; with neither, at 0
    ptrdiff_t out_stride, row_step, depth_step, vector_stride;
    int rows, depth, columns;
    finish finish;
    const float *activations; // like `out`: what gives the slopes
} product;

// A tile's sums fill most of the registers: 12 of 16, or 24 of 32.
enum { TILE_ROWS = 6, TILE_VECTORS = WIDTH == 16 ? 4 : 2, MOST_ROWS = 8, MOST_VECTORS = 4 };

SU_INLINE void store_tile(const product *p, lanes sum[][MOST_VECTORS], ptrdiff_t first, int rows,
                          int vectors, finish how) {
    float *out = p->out;
    const float *activations = p->activations;
    const ptrdiff_t stride = p->out_stride;
    EACH (r, rows)
        EACH (v, vectors) {
            const ptrdiff_t at = first + r * stride + v * WIDTH;
            lanes x = sum[r][v];
            if (how == ADD_TO_OUT)
                x += load(out + at);
            else if (how == RECTIFY)
                activate_bundle(&x, SU_RELU, 1);
            else if (how != KEEP)
                x = times_slope(x, load(activations + at),
                                how == TIMES_RELU_SLOPE ? SU_RELU : SU_TANH);
            store(out + at, x);
        }
}

SU_INLINE void multiply_tile(const product *p, int row, int vector, int rows, int vectors) {
    lanes sum[MOST_ROWS][MOST_VECTORS];
    EACH (r, rows)
        EACH (v, vectors)
            sum[r][v] = p->column_biases ? load(p->column_biases + (vector + v) * WIDTH)
                                         : splat(p->biases ? p->biases[row + r] : 0);

    const float *scalar = p->scalars + row * p->row_step, *in = p->vectors + vector * WIDTH;
    for (int k = p->depth; k > 0; k--, scalar += p->depth_step, in += p->vector_stride)
        EACH (r, rows)
            EACH (v, vectors)
                sum[r][v] =
                    mul_add(splat(scalar[r * p->row_step]), load(in + v * WIDTH), sum[r][v]);

    // A test for the tile, and none for each vector.
    EACH (how, TIMES_TANH_SLOPE + 1)
        if (p->finish == (finish)how)
            store_tile(p, sum, row * p->out_stride + vector * WIDTH, rows, vectors, (finish)how);
}

// As many bands of this height as fit from `row` on. Returns the first row that is left.
SU_INLINE int multiply_bands(const product *p, int row, int rows, int vectors) {
    const int all_vectors = vectors_for(p->columns);
    for (; row + rows <= p->rows; row += rows) {
        int vector = 0;
        for (; vector + vectors <= all_vectors; vector += vectors)
            multiply_tile(p, row, vector, rows, vectors);
        for (; vectors > 2 && vector + 2 <= all_vectors; vector += 2)
            multiply_tile(p, row, vector, rows, 2);
        for (; vectors > 1 && vector < all_vectors; vector++)
            multiply_tile(p, row, vector, rows, 1);
    }
    return row;
}

SU_INLINE void multiply(const product *p) {
    int row = p->columns <= WIDTH ? multiply_bands(p, 0, MOST_ROWS, 1) : 0;
    if (TILE_VECTORS > 2 && p->columns <= 2 * WIDTH)
        row = multiply_bands(p, row, MOST_ROWS, 2);
    row = multiply_bands(p, row, TILE_ROWS, TILE_VECTORS);
    row = multiply_bands(p, row, 4, TILE_VECTORS);
    row = multiply_bands(p, row, 3, MOST_VECTORS);
    row = multiply_bands(p, row, 2, MOST_VECTORS);
    multiply_bands(p, row, 1, MOST_VECTORS);
}

static void forward(su_batch *batch, const float *parameters, int index, int count) {
    const su_layer layer = batch->layers[index];
    const bool is_hidden = index + 1 < batch->shape.depth,
               is_relu = batch->shape.activation == SU_RELU;
    float *out = batch->activation[index + 1];
    multiply(&(product){.out = out,
                        .out_stride = SU_LANES,
                        .finish = is_hidden && is_relu ? RECTIFY : KEEP,
                        .scalars = parameters + layer.weights,
                        .row_step = layer.inputs,
                        .depth_step = 1,
                        .vectors = batch->activation[index],
                        .vector_stride = SU_LANES,
                        .biases = parameters + layer.biases,
                        .rows = layer.outputs,
                        .depth = layer.inputs,
                        .columns = count});
    if (is_hidden && !is_relu) // tanh needs registers that a tile does not leave
        batch->kernels->activate(out, SU_TANH, layer.outputs, SU_LANES, count);
}

static void propagate(su_batch *batch, const float *parameters, int index, int count) {
    const su_layer layer = batch->layers[index];
    const finish slope = batch->shape.activation == SU_RELU ? TIMES_RELU_SLOPE : TIMES_TANH_SLOPE;
    multiply(&(product){.out = batch->delta[index],
                        .out_stride = SU_LANES,
                        .finish = index > 0 ? slope : KEEP,
                        .activations = batch->activation[index],
                        .scalars = parameters + layer.weights,
                        .row_step = 1,
                        .depth_step = layer.inputs,
                        .vectors = batch->delta[index + 1],
                        .vector_stride = SU_LANES,
                        .rows = layer.inputs,
                        .depth = layer.outputs,
                        .columns = count});
}

// From [units][stride] to [count][padded], with zeros after the units.
static void transpose(float *to, const float *from, int stride, int units, int padded, int count) {
    for (int unit = 0; unit < units; unit += WIDTH)
        for (int sample = 0; sample < count; sample += WIDTH) {
            lanes square[WIDTH];
            EACH (i, WIDTH)
                square[i] = unit + i < units ? load(from + (unit + i) * stride + sample) : splat(0);
            transpose_square(square);
            EACH (i, WIDTH)
                store(to + (sample + i) * padded + unit, square[i]);
        }
}

// Vectors run along the inputs, and a row's last one adds zeros to what follows it in the gradient.
// If the inputs would fill only half of one, vectors run along the units, and the result is turned.
static void accumulate(su_batch *batch, float *gradient, int index, int count) {
    const su_layer layer = batch->layers[index];
    const float *delta = batch->delta[index + 1], *in = batch->activation[index];
    const bool turns = 2 * layer.inputs <= WIDTH && layer.outputs > layer.inputs;
    const int columns = turns ? layer.outputs : layer.inputs, padded = SU_ROUND_UP(columns, WIDTH);
    float *weights = gradient + layer.weights, *turned = batch->transposed + padded * SU_LANES;
    transpose(batch->transposed, turns ? delta : in, SU_LANES, columns, padded, count);
    multiply(&(product){.out = turns ? turned : weights,
                        .out_stride = turns ? padded : columns,
                        .finish = turns ? KEEP : ADD_TO_OUT,
                        .scalars = turns ? in : delta,
                        .row_step = SU_LANES,
                        .depth_step = 1,
                        .vectors = batch->transposed,
                        .vector_stride = padded,
                        .rows = turns ? layer.inputs : layer.outputs,
                        .depth = count,
                        .columns = columns});
    for (int i = 0; turns && i < layer.inputs; i++)
        for (int unit = 0; unit < layer.outputs; unit++)
            weights[unit * layer.inputs + i] += turned[i * padded + unit];
}

// Vectors run along the units, and a row is a sample. The sums are those of `forward`.
static bool forward_few(su_batch *batch, const float *parameters, int count, bool is_first) {
    if (2 * count > WIDTH)
        return false;
    const int depth = batch->shape.depth;
    float *turned = batch->turned_weights;
    product p = {
        .scalars = batch->activation[0], .row_step = 1, .depth_step = SU_LANES, .rows = count};
    for (int i = 0; i < depth; i++) {
        const su_layer layer = batch->layers[i];
        const int padded = SU_ROUND_UP(layer.outputs, WIDTH);
        if (is_first)
            transpose(turned, parameters + layer.weights, layer.inputs, layer.outputs, padded,
                      layer.inputs);
        p.out = batch->delta[i + 1];
        p.out_stride = p.vector_stride = padded;
        p.vectors = turned;
        p.column_biases = parameters + layer.biases;
        p.depth = layer.inputs;
        p.columns = layer.outputs;
        multiply(&p);
        if (i + 1 < depth)
            activate_vectors((lanes *)p.out, batch->shape.activation, count * padded / WIDTH);
        p.scalars = p.out;
        p.row_step = padded;
        p.depth_step = 1;
        turned += SU_ROUND_UP(layer.inputs, WIDTH) * padded;
    }
    for (int unit = 0; unit < p.columns; unit++)
        for (int sample = 0; sample < count; sample++)
            batch->activation[depth][unit * SU_LANES + sample] =
                p.out[sample * p.out_stride + unit];
    return true;
}

const su_dense SU_VARIANT(su_dense_fused) = {forward, propagate, accumulate, forward_few};
