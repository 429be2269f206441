// The text half of a policy file: its format, the kind of network, and what trained it.
#pragma once

#include <jansson.h>

#include "policy/policy.h"

// An object of strings. NULL if the policy has no task, or memory runs out.
json_t *su_metadata_write(const su_policy *policy);

// Checks the format, and reads what a policy needs to be created.
bool su_metadata_read_kind(su_activation *activation, su_head *head, const json_t *metadata,
                           su_error *error);

// Reads the rest, into a policy that has its sizes.
bool su_metadata_read_origin(su_policy *policy, json_t *metadata, su_error *error);

// Lists. NULL if memory runs out, or a name is not UTF-8.
json_t *su_json_names(const char *const *names, int count);
json_t *su_json_counts(const int *counts, int count);
