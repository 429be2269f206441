#include "core/csv.h"

#include <string.h>

static bool is_formula(const char *text) {
    double number;
    const char first = text[strspn(text, " \t\r\n")];
    return first && strchr("=+-@", first) && !su_parse_real(&number, text);
}

void su_csv_field(su_text *csv, const char *text) {
    // Spreadsheets in many locales also split at semicolons and tabs.
    const bool quoted = strpbrk(text, "\",;\t\r\n");
    su_text_append(csv, "\"", quoted);
    su_text_append(csv, "'", is_formula(text));
    for (const char *quote; (quote = strchr(text, '"')); text = quote + 1) {
        su_text_append(csv, text, (size_t)(quote - text));
        su_text_append(csv, "\"\"", 2);
    }
    su_text_append(csv, text, strlen(text));
    su_text_append(csv, "\"", quoted);
}

void su_csv_fields(su_text *csv, const char *const *texts) {
    for (const char *const *text = texts; *text; text++) {
        su_text_append(csv, ",", text > texts);
        su_csv_field(csv, *text);
    }
}
