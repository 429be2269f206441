#include "report/markdown.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// Whether the character would start a list, a heading or a rule at the start of a line.
static bool opens_block(const char *text, const char *at) {
    if (at == text)
        return strchr("-+=", *at);
    return strchr(".)", *at) && (at[1] == ' ' || !at[1]) && text + strspn(text, "0123456789") == at;
}

static void append_html(su_text *escaped, const char *c) {
    const char *entity = *c == '<' ? "&lt;" : *c == '>' ? "&gt;" : *c == '&' ? "&amp;" : NULL;
    if (entity)
        su_text_append(escaped, entity, strlen(entity));
    else
        su_text_append(escaped, iscntrl((unsigned char)*c) ? " " : c, 1);
}

// Of the web address that starts here, without the sentence's punctuation after it; or 0.
static size_t address_length(const char *at) {
    const size_t scheme = strncmp(at, "https://", 8) == 0 ? 8 : strncmp(at, "http://", 7) ? 0 : 7;
    size_t length = 0;
    int open = 0;
    for (size_t i = scheme; scheme && (unsigned char)at[i] > ' '; i++) {
        open += (at[i] == '(') - (at[i] == ')');
        if (open < 0 || strchr("<>|`\"\\\x7f", at[i]))
            break;
        if (!strchr(".,;:!?'", at[i]))
            length = i + 1;
    }
    return length;
}

const char *su_markdown_text(su_arena *arena, const char *text) {
    su_text escaped = {0};
    text += strspn(text, " \t\r\n");
    for (const char *c = text; *c;) {
        const size_t address = address_length(c);
        if (address) {
            su_text_printf(&escaped, "<%.*s>", (int)address, c);
            c += address;
            continue;
        }
        if (strchr("\\`*_[]|~$#", *c) || opens_block(text, c))
            su_text_append(&escaped, "\\", 1);
        append_html(&escaped, c++);
    }
    return su_keep_text(arena, &escaped);
}

const char *su_markdown_name(su_arena *arena, const char *name) {
    bool is_safe = *name && !strstr(name, "](");
    for (const char *c = name; *c; c++)
        is_safe &= !strchr("`|\\<>&", *c) && !iscntrl((unsigned char)*c);
    return is_safe ? su_format(arena, "`%s`", name) : su_markdown_text(arena, name);
}

const char *su_html_text(su_arena *arena, const char *text) {
    su_text escaped = {0};
    while (*text)
        append_html(&escaped, text++);
    return su_keep_text(arena, &escaped);
}

void su_bullets(su_text *page, su_arena *arena, const char *const *texts, size_t count) {
    for (size_t i = 0; i < count; i++)
        su_text_printf(page, "- %s\n%s", su_markdown_text(arena, texts[i]),
                       i + 1 < count ? "" : "\n");
}

su_word su_p_word(double p) {
    su_word word = {"n/a"};
    if (p < 1e-300)
        return (su_word){"&lt; 1e-300"};
    if (p < 1e-3)
        snprintf(word.text, sizeof word.text, "%.1e", p);
    else if (!isnan(p)) // a third digit shows on which side of 0.05 it lies
        snprintf(word.text, sizeof word.text, "%.*g", 2 + (fabs(p - 0.05) < 1e-3), p);
    return word;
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
