#include "core/words.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/numeric.h"

const char *su_format(su_arena *arena, const char *format, ...) {
    char *bytes;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&bytes, format, arguments);
    va_end(arguments);
    su_text text = {.failed = true};
    if (length >= 0)
        text = (su_text){.bytes = bytes, .length = (size_t)length};
    return su_keep_text(arena, &text);
}

const char *su_keep_text(su_arena *arena, su_text *text) {
    arena->failed |= text->failed;
    const char *kept = text->length ? su_arena_string(arena, text->bytes) : NULL;
    su_text_free(text);
    return kept ? kept : "";
}

const char *su_pairs_text(su_arena *arena, const su_pair *pairs, size_t count) {
    su_text text = {0};
    for (size_t i = 0; i < count; i++)
        su_text_printf(&text, "%s%s=%s", i ? ", " : "", pairs[i].key, pairs[i].value);
    return su_keep_text(arena, &text);
}

size_t su_text_width(const char *text) {
    size_t width = 0;
    for (; *text; text++)
        width += (*text & 0xC0) != 0x80;
    return width;
}

static su_word number_word(const char *format, int precision, double value) {
    su_word word = {"n/a"};
    if (!isnan(value))
        snprintf(word.text, sizeof word.text, format, precision, value + 0.0); // -0 becomes 0
    return word;
}

// The decimals at which this size has its first digit.
static int first_decimal(double size) {
    return -(int)floor(log10(size));
}

su_word su_fine_word(double score, double gap) {
    const double size = fabs(score);
    if (size == 0 || !isfinite(size))
        return number_word("%.*f", 0, score);
    const int first = first_decimal(size);
    int decimals = first + 2;
    if (size >= 100 && size < 1e7)
        decimals = size < 1e4;
    else if (size > 0.99 && size < 1) // a height just short of the top
        decimals = 4;
    // A smaller gap is rounding error.
    if (gap > 1e-13 * size && isfinite(gap))
        decimals = SU_MAX(decimals, first_decimal(gap / 2));
    if (size < 1e-4 || decimals < 0)
        return number_word("%.*e", decimals - first, score);
    return number_word("%.*f", decimals, score);
}

su_word su_score_word(double score) {
    return su_fine_word(score, 0);
}

su_word su_amount_word(double amount) {
    static const char *const formats[] = {"%.*g", "%.*gk", "%.*gM", "%.*gG", "%.*gT"};
    size_t thousands = 0;
    for (; fabs(amount) >= 999.5 && thousands + 1 < SU_COUNT_OF(formats); thousands++)
        amount /= 1000;
    return number_word(formats[thousands], 3, amount);
}

su_word su_grouped(double count) {
    if (!(count >= 0 && count < 1e18))
        return su_score_word(count);
    const su_word plain = number_word("%.*f", 0, count);
    su_word word = {""};
    char *to = word.text;
    for (size_t i = 0, length = strlen(plain.text); i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *to++ = ',';
        *to++ = plain.text[i];
    }
    return word;
}

su_word su_episode_word(double episode) {
    return isinf(episode) ? (su_word){"never"} : su_grouped(episode);
}

su_word su_counted(double count, const char *noun) {
    su_word word;
    snprintf(word.text, sizeof word.text, "%s %s%s", su_grouped(count).text, noun,
             count == 1 ? "" : "s");
    return word;
}

su_word su_percent_word(double share) {
    const bool near_end = (share > 0 && share < 0.01) || (share > 0.99 && share < 1);
    return number_word("%.*f%%", near_end, 100 * share);
}

const char *su_list_joint(size_t index, size_t count) {
    return index == 0 ? "" : index + 1 == count ? " and " : ", ";
}
