#include "core/words.h"

#include <ctype.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

// Whether the character would start a list, a heading or a rule at the start of a line.
static bool opens_block(const char *text, const char *at) {
    if (at == text)
        return strchr("-+=", *at);
    return strchr(".)", *at) && (at[1] == ' ' || !at[1]) && text + strspn(text, "0123456789") == at;
}

const char *su_markdown_text(su_arena *arena, const char *text) {
    su_text escaped = {0};
    text += strspn(text, " \t\r\n");
    for (const char *c = text; *c; c++) {
        const char *entity = *c == '<' ? "&lt;" : *c == '>' ? "&gt;" : *c == '&' ? "&amp;" : NULL;
        if (strchr("\\`*_[]|~$#", *c) || opens_block(text, c))
            su_text_append(&escaped, "\\", 1);
        if (entity)
            su_text_append(&escaped, entity, strlen(entity));
        else
            su_text_append(&escaped, iscntrl((unsigned char)*c) ? " " : c, 1);
    }
    return su_keep_text(arena, &escaped);
}

const char *su_markdown_name(su_arena *arena, const char *name) {
    bool is_safe = *name && !strstr(name, "](");
    for (const char *c = name; *c; c++)
        is_safe &= !strchr("`|\\<>&", *c) && !iscntrl((unsigned char)*c);
    return is_safe ? su_format(arena, "`%s`", name) : su_markdown_text(arena, name);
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

su_word su_score_word(double score) {
    const double size = fabs(score);
    if (size >= 1e7 || size < 1e-3)
        return number_word("%.*g", size < 1 ? 1 : 3, score);
    if (size > 0.99 && size < 1) // a height just short of the top
        return number_word("%.*f", 4, score);
    return number_word("%.*f", size >= 1e4 ? 0 : size >= 10 ? 1 : size >= 1 ? 2 : 3, score);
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

su_word su_p_word(double p) {
    if (p < 1e-300)
        return (su_word){"&lt; 1e-300"};
    // A third digit shows on which side of 0.05 it lies.
    return p < 1e-3 ? number_word("%.*e", 1, p)
                    : number_word("%.*g", 2 + (fabs(p - 0.05) < 1e-3), p);
}

su_word su_percent_word(double share) {
    const bool near_end = (share > 0 && share < 0.01) || (share > 0.99 && share < 1);
    return number_word("%.*f%%", near_end, 100 * share);
}

const char *su_list_joint(size_t index, size_t count) {
    return index == 0 ? "" : index + 1 == count ? " and " : ", ";
}

void su_table_head(su_text *page, const char *titles) {
    su_text rule = {0};
    for (const char *title = titles; *title;) {
        const bool right = *title == '>';
        const size_t length = strcspn(title, "|");
        su_text_printf(page, "| %.*s ", (int)length - right, title + right);
        su_text_printf(&rule, right ? "| --: " : "| --- ");
        title += length + (title[length] == '|');
    }
    page->failed |= rule.failed;
    su_text_printf(page, "|\n%s|\n", rule.bytes ? rule.bytes : "");
    su_text_free(&rule);
}

void su_fold_begin(su_text *page, bool folded, const char *summary) {
    if (folded)
        su_text_printf(page, "<details><summary>%s</summary>\n\n", summary);
}

void su_fold_end(su_text *page, bool folded) {
    if (folded)
        su_text_printf(page, "</details>\n\n");
}
