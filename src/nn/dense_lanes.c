// A dense layer without packing: one product, tiled into registers, serves all three passes.
#include "core/numeric.h"
#include "nn/kernels.h"
#include "nn/quads.h"

// out[row][column] = Σ scalars[row·row_step + k·depth_step] · vectors[k][column], in order of k.
typedef struct {
    float *out;
    const float *scalars, *vectors;
    const float *biases; // where the sums start, or NULL for 0
    ptrdiff_t out_stride, row_step, depth_step, vector_stride;
    int rows, depth, columns;
    bool adds; // to `out`, whose rows may then be shorter than whole vectors
} product;

// A tile's sums fill most of the registers: 12 of 16, or 24 of 32.
enum { TILE_ROWS = 6, TILE_VECTORS = WIDTH == 16 ? 4 : 2, MOST_ROWS = 8, MOST_VECTORS = 4 };

SU_INLINE void multiply_tile(const product *p, int row, int vector, int rows, int vectors) {
    lanes sum[MOST_ROWS][MOST_VECTORS];
    EACH (r, rows)
        EACH (v, vectors)
            sum[r][v] = splat(p->biases ? p->biases[row + r] : 0);

    const float *scalar = p->scalars + row * p->row_step, *in = p->vectors + vector * WIDTH;
    for (int k = p->depth; k > 0; k--, scalar += p->depth_step, in += p->vector_stride)
        EACH (r, rows)
            EACH (v, vectors)
                sum[r][v] =
                    mul_add(splat(scalar[r * p->row_step]), load(in + v * WIDTH), sum[r][v]);

    float *out = p->out + row * p->out_stride + vector * WIDTH;
    EACH (r, rows)
        EACH (v, vectors) {
            float *place = out + r * p->out_stride + v * WIDTH;
            store(place, p->adds ? load(place) + sum[r][v] : sum[r][v]);
        }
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
    row = multiply_bands(p, row, TILE_ROWS, TILE_VECTORS);
    row = multiply_bands(p, row, 4, TILE_VECTORS);
    row = multiply_bands(p, row, 3, MOST_VECTORS);
    row = multiply_bands(p, row, 2, MOST_VECTORS);
    multiply_bands(p, row, 1, MOST_VECTORS);
}

static void forward(su_batch *batch, float *out, const float *in, const float *parameters,
                    su_layer layer, int count) {
    (void)batch;
    multiply(&(product){.out = out,
                        .out_stride = SU_LANES,
                        .scalars = parameters + layer.weights,
                        .row_step = layer.inputs,
                        .depth_step = 1,
                        .vectors = in,
                        .vector_stride = SU_LANES,
                        .biases = parameters + layer.biases,
                        .rows = layer.outputs,
                        .depth = layer.inputs,
                        .columns = count});
}

static void propagate(su_batch *batch, float *in_delta, const float *delta, const float *parameters,
                      su_layer layer, int count) {
    (void)batch;
    multiply(&(product){.out = in_delta,
                        .out_stride = SU_LANES,
                        .scalars = parameters + layer.weights,
                        .row_step = 1,
                        .depth_step = layer.inputs,
                        .vectors = delta,
                        .vector_stride = SU_LANES,
                        .rows = layer.inputs,
                        .depth = layer.outputs,
                        .columns = count});
}

// From [units][SU_LANES] to [count][padded], with zeros after the units.
static void transpose(float *to, const float *from, int units, int padded, int count) {
    static const float zeros[SU_LANES];
    for (int unit = 0; unit < padded; unit += 4) {
        const float *row[4];
        for (int i = 0; i < 4; i++)
            row[i] = unit + i < units ? from + (unit + i) * SU_LANES : zeros;
        for (int sample = 0; sample < count; sample += 4) {
            quad q[4];
            for (int i = 0; i < 4; i++)
                q[i] = *(const quad *)(row[i] + sample);
            transpose_quads(q);
            for (int i = 0; i < 4; i++)
                *(quad *)(to + (sample + i) * padded + unit) = q[i];
        }
    }
}

// A row's last vector may overlap what follows it in the gradient, and adds zeros there.
static void accumulate(su_batch *batch, float *gradient, const float *delta, const float *in,
                       su_layer layer, int count) {
    const int padded = SU_ROUND_UP(layer.inputs, WIDTH);
    transpose(batch->transposed, in, layer.inputs, padded, count);
    multiply(&(product){.out = gradient + layer.weights,
                        .out_stride = layer.inputs,
                        .adds = true,
                        .scalars = delta,
                        .row_step = SU_LANES,
                        .depth_step = 1,
                        .vectors = batch->transposed,
                        .vector_stride = padded,
                        .rows = layer.outputs,
                        .depth = count,
                        .columns = layer.inputs});
}

const su_dense SU_VARIANT(su_dense_fused) = {forward, propagate, accumulate};
