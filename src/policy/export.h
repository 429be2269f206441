// A policy in forms that run without swingup. Writing them to files is in swingup/policy.h.
#pragma once

#include "policy/policy.h"

typedef enum { SU_EXPORT_C, SU_EXPORT_ONNX } su_export_format;

// The one called `name`, or if that is NULL the one that the path's extension stands for.
bool su_export_format_of(su_export_format *format, const char *name, const char *path,
                         su_error *error);

// Appends a C99 header or an ONNX model. `name` is any text: it becomes the prefix of the header's
// identifiers, or the name of the model's graph.
bool su_export(su_text *out, const su_policy *policy, su_export_format format, const char *name,
               su_error *error);
