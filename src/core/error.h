#pragma once

#include <stdbool.h>

#include "swingup/error.h"

#define SU_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#define SU_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

// `error` may be NULL.
SU_PRINTF(3) void su_error_set(su_error *error, su_status status, const char *format, ...);
// Ends the message with ": " and the description of errno.
SU_PRINTF(2) void su_error_set_errno(su_error *error, const char *format, ...);
// Puts context, such as a file and line, before the message of an earlier failure.
SU_PRINTF(2) void su_error_prefix(su_error *error, const char *format, ...);

// SU_INVALID, with the setting at fault in its field and before the message.
SU_PRINTF(3) void su_error_blame(su_error *error, const char *setting, const char *format, ...);

// The message of such an error without the setting, for a caller that names it in its own way.
const char *su_error_cause(const su_error *error);

static inline bool su_failure(void) {
    return false;
}

// The same with the value false, so that a failure is one line: `return su_fail(...)`. They are
// macros so that the compiler and the linter see that value.
#define su_fail(...) (su_error_set(__VA_ARGS__), su_failure())
#define su_fail_errno(...) (su_error_set_errno(__VA_ARGS__), su_failure())
#define su_fail_within(...) (su_error_prefix(__VA_ARGS__), su_failure())
#define su_fail_setting(...) (su_error_blame(__VA_ARGS__), su_failure())
#define su_fail_memory(error) su_fail(error, SU_FAILED, "out of memory")
