// What a result's last bits may depend on, besides its config.
#pragma once

#include "core/text.h"

enum { SU_PLATFORM_VERSION, SU_PLATFORM_CPU, SU_PLATFORM_ISA, SU_PLATFORM_BLAS, SU_PLATFORM_FACTS };
extern const char *const su_platform_names[SU_PLATFORM_FACTS];

// Stored with each run as it is. Text is padded with NULs.
typedef struct {
    char fact[SU_PLATFORM_FACTS][64];
} su_platform;

su_platform su_platform_current(void);
