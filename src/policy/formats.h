#pragma once

#include "policy/policy.h"

// What each kind of file begins with, up to the version of swingup that wrote it.
#define SU_C_HEADER_MARK "/* A controller exported by swingup "
#define SU_ONNX_MARK "\x08\x07\x12\x07swingup\x1a\x05"

bool su_write_c_header(su_text *out, const su_policy *policy, const char *name, su_error *error);
void su_write_onnx(su_text *model, const su_policy *policy, const char *name);

// End a file with the checksum of what came before.
void su_seal_c_header(su_text *out, const char *checksum);
void su_seal_onnx(su_text *model, const char *checksum);
