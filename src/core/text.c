#include "core/text.h"

#include <ctype.h>
#include <math.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool reserve(su_text *text, size_t more) {
    if (text->failed)
        return false;
    if (text->length + more < text->capacity)
        return true;
    size_t capacity = 2 * text->length + more + 256;
    char *bytes = realloc(text->bytes, capacity);
    text->failed = !bytes;
    if (!bytes)
        return false;
    text->bytes = bytes;
    text->capacity = capacity;
    return true;
}

void su_text_append(su_text *text, const void *bytes, size_t length) {
    if (!reserve(text, length))
        return;
    if (length)
        memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

void su_text_printf(su_text *text, const char *format, ...) {
    // Most pieces fit at the first try; a longer one has then told its length.
    for (size_t needed = 128; reserve(text, needed);) {
        size_t room = text->capacity - text->length;
        va_list arguments;
        va_start(arguments, format);
        int length = vsnprintf(text->bytes + text->length, room, format, arguments);
        va_end(arguments);
        text->failed = length < 0;
        needed = (size_t)length;
        if (needed < room) {
            text->length += needed;
            return;
        }
    }
}

void su_text_free(su_text *text) {
    free(text->bytes);
    *text = (su_text){0};
}

const char *su_pair_find(const su_pair *pairs, size_t count, const char *key) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(pairs[i].key, key) == 0)
            return pairs[i].value;
    return NULL;
}

su_word su_real_text(double value) {
    su_word word;
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(word.text, sizeof word.text, "%.*g", digits, value);
        if (strtod(word.text, NULL) == value)
            break;
    }
    // YAML 1.1 reads 1e-05 as a string, and 1.0e-05 as a number.
    char *exponent = strchr(word.text, 'e');
    if (exponent && !strchr(word.text, '.')) {
        memmove(exponent + 2, exponent, strlen(exponent) + 1);
        exponent[0] = '.';
        exponent[1] = '0';
    }
    return word;
}

bool su_parse_real(double *value, const char *text) {
    char plain[128];
    size_t length = 0;
    for (const char *c = text; *c; c++) {
        if (*c == '_' && c > text && isdigit((unsigned char)c[-1]) && isdigit((unsigned char)c[1]))
            continue;
        if (!strchr("0123456789+-.eE", *c) || length + 1 == sizeof plain)
            return false;
        plain[length++] = *c;
    }
    plain[length] = '\0';
    char *end;
    *value = strtod(plain, &end);
    return length > 0 && *end == '\0' && isfinite(*value);
}

static locale_t c_locale;

static void create_c_locale(void) {
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

locale_t su_use_c_locale(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_c_locale);
    return uselocale(c_locale);
}
