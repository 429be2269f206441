#include "core/error.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static void describe(su_error *error, const char *format, va_list arguments, const char *cause) {
    int length = vsnprintf(error->message, sizeof error->message, format, arguments);
    if (cause && length >= 0 && (size_t)length < sizeof error->message)
        snprintf(error->message + length, sizeof error->message - (size_t)length, ": %s", cause);
}

void su_error_set(su_error *error, su_status status, const char *format, ...) {
    if (!error)
        return;
    error->status = status;
    error->setting[0] = '\0';
    va_list arguments;
    va_start(arguments, format);
    describe(error, format, arguments, NULL);
    va_end(arguments);
}

void su_error_set_errno(su_error *error, const char *format, ...) {
    if (!error)
        return;
    error->status = SU_FAILED;
    error->setting[0] = '\0';
    va_list arguments;
    va_start(arguments, format);
    describe(error, format, arguments, strerror(errno));
    va_end(arguments);
}

void su_error_prefix(su_error *error, const char *format, ...) {
    if (!error)
        return;
    const su_error cause = *error;
    va_list arguments;
    va_start(arguments, format);
    describe(error, format, arguments, cause.message);
    va_end(arguments);
}

void su_error_blame(su_error *error, const char *setting, const char *format, ...) {
    if (!error)
        return;
    error->status = SU_INVALID;
    va_list arguments;
    va_start(arguments, format);
    describe(error, format, arguments, NULL);
    va_end(arguments);
    snprintf(error->setting, sizeof error->setting, "%s", setting);
    su_error_prefix(error, "%s", setting);
}

const char *su_error_cause(const su_error *error) {
    return error->message + (error->setting[0] ? strlen(error->setting) + strlen(": ") : 0);
}
