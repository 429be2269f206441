#pragma once

#include "policy/policy.h"

bool su_write_c_header(su_text *out, const su_policy *policy, const char *name, su_error *error);
void su_write_onnx(su_text *model, const su_policy *policy, const char *name);

// End a file with the checksum of what came before.
void su_seal_c_header(su_text *out, const char *checksum);
void su_seal_onnx(su_text *model, const char *checksum);
