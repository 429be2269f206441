// Text that grows, and numbers as text.
#pragma once

#include <locale.h>
#include <stddef.h>

#include "core/error.h"

// Starts zeroed. Holds any bytes, with a NUL after them. `failed` sticks: check it at the end.
typedef struct {
    char *bytes;
    size_t length, capacity;
    bool failed;
} su_text;

void su_text_append(su_text *text, const void *bytes, size_t length);
SU_PRINTF(2) void su_text_printf(su_text *text, const char *format, ...);
void su_text_free(su_text *text);

typedef struct {
    const char *key, *value;
} su_pair;

// The value under `key`, or NULL.
const char *su_pair_find(const su_pair *pairs, size_t count, const char *key);

// A short string that is returned by value: `printf("%s", su_real_text(x).text)`.
typedef struct {
    char text[96];
} su_word;

// The fewest digits that read back as `value`, in a form that YAML 1.1 also takes for a number.
su_word su_real_text(double value);

// Reads a finite decimal number that fills `text`. Underscores may group its digits.
bool su_parse_real(double *value, const char *text);

// Gives this thread decimal points, whatever the host's locale. Every public function that reads
// or writes numbers calls it, and afterwards passes the result to uselocale().
locale_t su_use_c_locale(void);
