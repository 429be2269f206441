// The safetensors container, for float32 tensors of one or two dimensions: the length of a JSON
// header in eight bytes, the header, and then the tensors' data with no gaps.
#pragma once

#include <jansson.h>

#include "core/text.h"

enum { SU_MAX_TENSOR_HEADER = 1 << 20 }; // bytes

typedef struct {
    char name[32];
    size_t rows, columns; // no columns: a vector of `rows` values
    float *values;
} su_tensor;

static inline size_t su_tensor_size(const su_tensor *tensor) {
    return tensor->rows * (tensor->columns ? tensor->columns : 1);
}

// `metadata` is an object of strings.
void su_safetensors_write(su_text *file, const json_t *metadata, const su_tensor *tensors,
                          size_t count);

// A view of a file's bytes, which must outlive it.
typedef struct {
    json_t *header;
    json_t *metadata; // an object of strings, or NULL
    const char *data;
    size_t data_size;
} su_safetensors;

// Reads the header alone, so that a caller can judge the metadata first. Close it either way.
bool su_safetensors_open(su_safetensors *file, const void *bytes, size_t size, su_error *error);
void su_safetensors_close(su_safetensors *file);

bool su_safetensors_has(const su_safetensors *file, const char *name);

// Fills in the rows and columns of the tensor that has this one's name. Its data are in the file.
bool su_safetensors_measure(su_tensor *tensor, const su_safetensors *file, su_error *error);

// Fills in the values. The file must hold these tensors, in these shapes, and nothing else.
bool su_safetensors_read(const su_tensor *tensors, size_t count, const su_safetensors *file,
                         su_error *error);
