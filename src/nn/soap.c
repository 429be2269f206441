#include "nn/soap.h"

#include <cblas.h>
#include <string.h>

#include "core/numeric.h"
#include "nn/blas.h"
#include "nn/lapack.h"

// The second moments forget faster than Adam's, because their basis moves.
static const float COVARIANCE_DECAY = 0.99F;
static const double SQUARE_DECAY = 0.99;
enum { STEPS_A_BASIS = 32 };

typedef struct {
    int size;
    float *covariance, *basis; // [size][size]; the basis has an eigenvector in each row
} side;

typedef struct {
    su_layer at;
    side rows, columns;
} soap_layer;

struct su_soap {
    su_adam *adam; // its moments are in the rotated bases
    int64_t *steps;
    soap_layer *layers;
    int layer_count;
    float *change;        // [size]
    float *matrix, *half; // scratch, each as large as any layer
    float *eigenvalues, *work;
    blasint *integer_work, work_size, integer_work_size;
};

static side create_side(su_arena *arena, int size) {
    const size_t cells = (size_t)size * (size_t)size;
    side created = {size, SU_STATE(arena, float, cells), SU_STATE(arena, float, cells)};
    for (size_t i = 0; created.basis && i < cells; i += (size_t)size + 1)
        created.basis[i] = 1;
    return created;
}

su_soap *su_soap_create(su_arena *arena, size_t size, const su_layer *layers, int layer_count) {
    su_soap soap = {.adam = su_adam_create(arena, size), .layer_count = layer_count};
    soap.layers = SU_SCRATCH(arena, soap_layer, (size_t)layer_count);
    int widest = 0;
    for (int i = 0; i < layer_count && !arena->failed; i++) {
        soap.layers[i].at = layers[i];
        soap.layers[i].rows = create_side(arena, layers[i].outputs);
        soap.layers[i].columns = create_side(arena, layers[i].inputs + 1);
        widest = SU_MAX(widest, SU_MAX(layers[i].outputs, layers[i].inputs + 1));
    }
    const size_t cells = (size_t)widest * (size_t)widest;
    soap.steps = SU_STATE(arena, int64_t, 1);
    soap.change = SU_SCRATCH(arena, float, size);
    soap.matrix = SU_SCRATCH(arena, float, cells);
    soap.half = SU_SCRATCH(arena, float, cells);
    // The sizes that LAPACK documents for ssyevd.
    soap.work_size = 1 + 6 * widest + 2 * widest * widest;
    soap.integer_work_size = 3 + 5 * widest;
    soap.eigenvalues = SU_SCRATCH(arena, float, (size_t)widest);
    soap.work = SU_SCRATCH(arena, float, (size_t)soap.work_size);
    soap.integer_work = SU_SCRATCH(arena, blasint, (size_t)soap.integer_work_size);
    su_blas_reserve(arena);
    if (arena->failed)
        return NULL;
    soap.adam->square_decay = SQUARE_DECAY;
    return su_arena_copy(arena, &soap, sizeof soap);
}

// Between a layer's place in a flat vector and the matrix [weights | biases].
static void read_matrix(float *matrix, const float *flat, su_layer at) {
    for (int row = 0; row < at.outputs; row++, matrix += at.inputs + 1) {
        memcpy(matrix, flat + at.weights + row * at.inputs, (size_t)at.inputs * sizeof *matrix);
        matrix[at.inputs] = flat[at.biases + (size_t)row];
    }
}

static void write_matrix(float *flat, const float *matrix, su_layer at) {
    for (int row = 0; row < at.outputs; row++, matrix += at.inputs + 1) {
        memcpy(flat + at.weights + row * at.inputs, matrix, (size_t)at.inputs * sizeof *matrix);
        flat[at.biases + (size_t)row] = matrix[at.inputs];
    }
}

typedef enum { INTO_BASIS, OUT_OF_BASIS } direction;

static void rotate(su_soap *soap, float *flat, const soap_layer *layer, direction way) {
    const int rows = layer->rows.size, columns = layer->columns.size;
    read_matrix(soap->matrix, flat, layer->at);
    cblas_sgemm(CblasRowMajor, way == INTO_BASIS ? CblasNoTrans : CblasTrans, CblasNoTrans, rows,
                columns, rows, 1, layer->rows.basis, rows, soap->matrix, columns, 0, soap->half,
                columns);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, way == INTO_BASIS ? CblasTrans : CblasNoTrans, rows,
                columns, columns, 1, soap->half, columns, layer->columns.basis, columns, 0,
                soap->matrix, columns);
    write_matrix(flat, soap->matrix, layer->at);
}

static void track_covariances(su_soap *soap, const soap_layer *layer, const float *gradient) {
    const int rows = layer->rows.size, columns = layer->columns.size;
    read_matrix(soap->matrix, gradient, layer->at);
    cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, rows, columns, 1, soap->matrix, columns,
                COVARIANCE_DECAY, layer->rows.covariance, rows);
    cblas_ssyrk(CblasRowMajor, CblasLower, CblasTrans, columns, rows, 1, soap->matrix, columns,
                COVARIANCE_DECAY, layer->columns.covariance, columns);
}

// Eigenvalues come sorted, so each second moment stays with a direction of like size. If LAPACK
// fails, the old basis stays.
static void find_basis(su_soap *soap, const side *s) {
    const blasint size = s->size;
    const size_t bytes = (size_t)size * (size_t)size * sizeof(float);
    blasint failure;
    memcpy(soap->matrix, s->covariance, bytes);
    ssyevd_("V", "U", &size, soap->matrix, &size, soap->eigenvalues, soap->work, &soap->work_size,
            soap->integer_work, &soap->integer_work_size, &failure, 1, 1);
    if (!failure)
        memcpy(s->basis, soap->matrix, bytes);
}

static void renew_bases(su_soap *soap, const soap_layer *layer) {
    rotate(soap, soap->adam->mean, layer, OUT_OF_BASIS);
    find_basis(soap, &layer->rows);
    find_basis(soap, &layer->columns);
    rotate(soap, soap->adam->mean, layer, INTO_BASIS);
}

void su_soap_step(su_soap *soap, float *parameters, float *gradient, double rate) {
    const soap_layer *end = soap->layers + soap->layer_count;
    const bool renews = ++*soap->steps % STEPS_A_BASIS == 0;
    su_blas_enter();
    for (const soap_layer *layer = soap->layers; layer < end; layer++) {
        track_covariances(soap, layer, gradient);
        if (renews)
            renew_bases(soap, layer);
        rotate(soap, gradient, layer, INTO_BASIS);
    }
    memset(soap->change, 0, soap->adam->size * sizeof *soap->change);
    su_adam_step(soap->adam, soap->change, gradient, rate);
    for (const soap_layer *layer = soap->layers; layer < end; layer++)
        rotate(soap, soap->change, layer, OUT_OF_BASIS);
    su_blas_leave();
    for (size_t i = 0; i < soap->adam->size; i++)
        parameters[i] += soap->change[i];
}
