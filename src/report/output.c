#include "report/output.h"

#include <ctype.h>

enum { MAX_SUBJECT = 48 };

void su_write_table(su_report *report, const char *name, const su_text *contents) {
    if (!report->failed && !report->arena.failed)
        report->failed = !su_ledger_write(report->ledger, name, contents, &report->error);
}

static bool is_new(su_report *report, const char *text) {
    if (json_object_get(report->shown, text))
        return false;
    report->arena.failed |= json_object_set_new_nocheck(report->shown, text, json_null()) != 0;
    return true;
}

// The subject's ASCII letters and digits, in lower case, with a hyphen for all between them.
static const char *figure_name(su_report *report, const char *kind, const char *subject) {
    char slug[MAX_SUBJECT + 2] = "";
    size_t length = 0;
    for (const char *c = subject; *c && length < MAX_SUBJECT; c++) {
        if (!isalnum((unsigned char)*c))
            continue;
        if (c == subject || !isalnum((unsigned char)c[-1]))
            slug[length++] = '-';
        slug[length++] = (char)tolower((unsigned char)*c);
    }
    const char *name = su_format(&report->arena, "figures/%s%s.svg", kind, slug);
    for (int number = 2; !report->arena.failed && !is_new(report, name); number++)
        name = su_format(&report->arena, "figures/%s%s-%d.svg", kind, slug, number);
    return name;
}

void su_show_figure(su_report *report, su_figure *figure, const char *caption) {
    const char *name = figure_name(report, figure->kind, figure->subject);
    su_text file = {0};
    su_figure_finish(&file, figure);
    su_write_table(report, name, &file);
    su_text_free(&file);
    su_print(report, "![%s](%s)\n\n", su_markdown_text(&report->arena, figure->title), name);
    if (*caption && is_new(report, caption))
        su_print(report, "%s\n\n", caption);
}
