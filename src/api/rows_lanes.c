#include "api/rows.h"
#include "core/numeric.h"
#include "nn/quads.h"

typedef real real_quad __attribute__((vector_size(4 * sizeof(real)), aligned(sizeof(real))));

// One copy between the two layouts. The flags are constants wherever this is inlined.
typedef struct {
    real *rows;
    void *samples;
    int stride;
    bool to_rows, of_doubles;
} transfer;

// Four values of four samples, which are floats.
SU_INLINE void copy_tile(transfer t, int size, int sample, int value) {
    quad tile[4];
    real *rows = t.rows + value * t.stride + sample;
    float *samples = (float *)t.samples + sample * size + value;
    for (int i = 0; i < 4; i++)
        tile[i] = t.to_rows ? *(quad *)(samples + i * size)
                            : __builtin_convertvector(*(real_quad *)(rows + i * t.stride), quad);
    transpose_quads(tile);
    for (int i = 0; i < 4; i++)
        if (t.to_rows)
            *(real_quad *)(rows + i * t.stride) = __builtin_convertvector(tile[i], real_quad);
        else
            *(quad *)(samples + i * size) = tile[i];
}

SU_INLINE void copy_each(transfer t, int size, int first, int count) {
    real *restrict rows = t.rows;
    float *restrict floats = t.samples;
    double *restrict doubles = t.samples;
    for (ptrdiff_t sample = first; sample < count; sample++)
        for (ptrdiff_t value = 0; value < size; value++) {
            const ptrdiff_t in_rows = value * t.stride + sample, at = sample * size + value;
            if (t.to_rows)
                rows[in_rows] = t.of_doubles ? (real)doubles[at] : floats[at];
            else if (t.of_doubles)
                doubles[at] = rows[in_rows];
            else
                floats[at] = (float)rows[in_rows];
        }
}

SU_INLINE void copy(transfer t, int size, int count) {
    // Given a small size as a constant, the compiler moves whole vectors.
    if (size == 1) {
        copy_each(t, 1, 0, count);
    } else if (size == 2) {
        copy_each(t, 2, 0, count);
    } else if (size == 3) {
        copy_each(t, 3, 0, count);
    } else {
        const int tiled = t.of_doubles ? 0 : count - count % 4;
        for (int value = 0; value < size; value += 4) // the last tile may overlap the one before
            for (int sample = 0; sample < tiled; sample += 4)
                copy_tile(t, size, sample, SU_MIN(value, size - 4));
        copy_each(t, size, tiled, count);
    }
}

static void from_floats(void *rows, int stride, const float *samples, int size, int count) {
    copy((transfer){rows, (void *)samples, stride, .to_rows = true}, size, count);
}

static void to_floats(float *samples, const void *rows, int stride, int size, int count) {
    copy((transfer){(void *)rows, samples, stride, .to_rows = false}, size, count);
}

static void from_doubles(void *rows, int stride, const double *samples, int size, int count) {
    copy((transfer){rows, (void *)samples, stride, .to_rows = true, .of_doubles = true}, size,
         count);
}

static void to_doubles(double *samples, const void *rows, int stride, int size, int count) {
    copy((transfer){(void *)rows, samples, stride, .of_doubles = true}, size, count);
}

const su_rows SU_VARIANT(su_rows) = {from_floats, to_floats, from_doubles, to_doubles};
