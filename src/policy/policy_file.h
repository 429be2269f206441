// A policy as one safetensors file, in the format swingup-policy/1 or /2. Saving and loading are in
// swingup/policy.h.
#pragma once

#include "policy/policy.h"

// Appends the file's bytes. The same policy gives the same bytes.
void su_policy_encode(su_text *file, const su_policy *policy);
su_policy *su_policy_decode(const void *bytes, size_t size, su_error *error);
