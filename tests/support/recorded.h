// The rows of numbers that tests/record/learners.py recorded from JAX and Optax.
#pragma once

#include <jansson.h>

#include "support/check.h"

// Fills `values`, and returns how many there are.
static inline size_t recorded(double *values, size_t room, const char *name, const char *part) {
    json_t *file = json_load_file(SOURCE_ROOT "/tests/algos/learn/reference.json", 0, NULL);
    const json_t *row = json_object_get(json_object_get(file, name), part);
    const size_t count = json_array_size(row);
    assert_in_range(count, 1, room);
    for (size_t i = 0; i < count; i++)
        values[i] = json_number_value(json_array_get(row, i));
    json_decref(file);
    return count;
}
