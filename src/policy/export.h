// A policy in forms that run without swingup.
#pragma once

#include "policy/policy.h"

typedef enum { SU_EXPORT_C, SU_EXPORT_ONNX } su_export_format;

// "c" and "onnx". Ends with NULL.
extern const char *const su_export_format_names[];

// Appends a C99 header or an ONNX model. `name` is any text: it becomes the prefix of the header's
// identifiers, or the name of the model's graph.
bool su_export(su_text *out, const su_policy *policy, su_export_format format, const char *name,
               su_error *error);
