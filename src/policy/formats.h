#pragma once

#include "policy/policy.h"

// `prefix` is a C identifier in lower case.
bool su_write_c_header(su_text *out, const su_policy *policy, const char *prefix, su_error *error);
void su_write_onnx(su_text *model, const su_policy *policy, const char *name);
