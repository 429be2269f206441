// cmocka, and the assertions that it lacks.
#pragma once

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include <cmocka.h>

#include "core/error.h"

// cmocka's own assert_float_equal narrows to float, and passes on NaN.
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)

// `call` returns true or a pointer on success, and otherwise fills the su_error `error`.
#define assert_succeeds(call, error) check_succeeds(call, &(error), __FILE__, __LINE__)

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

static inline void check_near(double actual, double expected, double tolerance, const char *what,
                              const char *file, int line) {
    if (fabs(actual - expected) <= tolerance)
        return;
    print_error("%s is %.17g, not within %g of %.17g\n", what, actual, tolerance, expected);
    _fail(file, line);
}

static inline void check_succeeds(bool succeeded, const su_error *error, const char *file,
                                  int line) {
    if (succeeded)
        return;
    print_error("%s\n", error->message);
    _fail(file, line);
    __builtin_unreachable();
}

static inline void check_contains(const char *text, const char *part, const char *file, int line) {
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
    _fail(file, line);
}

static inline size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}
