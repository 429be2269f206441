// The configs in configs/, built into the library so that they run by name wherever it is.
#pragma once

typedef struct {
    const char *name, *file; // "compare", "compare.yaml"
    const char *text;
} su_shipped_config;

// Ends with a row that has no name.
extern const su_shipped_config su_shipped_configs[];

// By name or by file name. NULL if there is none.
const su_shipped_config *su_shipped_config_find(const char *name);
