#include "report/output.h"

#include <ctype.h>
#include <dirent.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/file.h"
#include "report/sections.h"

// A figure's first line has its own file name, so a copy that a user keeps is not taken for ours.
static const char FIGURE_MARK[] = "<!-- swingup figure %s -->\n";
static const char PAGE_MARK[] = "<!-- swingup report -->\n";
static const char CSV_MARK[] = "metric,a,b,p,p_holm,";

enum { MAX_SUBJECT = 48, MAX_PAGE_BYTES = 1 << 30 };

static bool begins_with(const char *path, const char *mark) {
    struct stat status;
    FILE *file = lstat(path, &status) == 0 && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    while (*mark && getc(file) == (unsigned char)*mark)
        mark++;
    fclose(file);
    return !*mark;
}

static bool has_page_mark(const char *path) {
    su_text page = {0};
    const bool has =
        su_file_read(&page, path, MAX_PAGE_BYTES, NULL) && strstr(page.bytes, PAGE_MARK);
    su_text_free(&page);
    return has;
}

bool su_same_folder(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

static bool refuse_foreign(const char *path, su_error *error) {
    return su_fail(error, SU_INVALID,
                   "%s is not from a swingup report, and would be overwritten; move it, or choose "
                   "another folder with -o",
                   path);
}

bool su_prepare_output(su_report *report, su_error *error) {
    bool owns_output = false;
    for (size_t i = 0; i < report->study_count; i++)
        owns_output |= su_same_folder(report->studies[i]->folder, report->output);
    const char *page = su_format(&report->arena, "%s/report.md", report->output);
    const char *csv = su_format(&report->arena, "%s/comparisons.csv", report->output);
    if (!owns_output && access(page, F_OK) == 0 && !has_page_mark(page))
        return refuse_foreign(page, error);
    if (!owns_output && access(csv, F_OK) == 0 && !begins_with(csv, CSV_MARK))
        return refuse_foreign(csv, error);
    return su_make_folder(su_format(&report->arena, "%s/figures", report->output), error);
}

static const char *figure_path(su_report *report, const char *name) {
    return su_format(&report->arena, "%s/figures/%s", report->output, name);
}

static bool is_our_figure(su_report *report, const char *name) {
    return begins_with(figure_path(report, name), su_format(&report->arena, FIGURE_MARK, name));
}

// A name is taken by another figure of this report, or by a file that is not ours. An empty file
// is what a power cut leaves of one of ours.
static bool is_taken(su_report *report, const char *name) {
    struct stat status;
    return json_object_get(report->figures, name) ||
           (lstat(figure_path(report, name), &status) == 0 && status.st_size > 0 &&
            !is_our_figure(report, name));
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
    const char *name = su_format(&report->arena, "%s%s.svg", kind, slug);
    for (int number = 2; !report->arena.failed && is_taken(report, name); number++)
        name = su_format(&report->arena, "%s%s-%d.svg", kind, slug, number);
    report->arena.failed |= json_object_set_new(report->figures, name, json_null()) != 0;
    return name;
}

void su_show_figure(su_report *report, su_figure *figure, const char *caption) {
    const char *name = figure_name(report, figure->kind, figure->subject);
    su_text file = {0};
    su_text_printf(&file, FIGURE_MARK, name);
    su_figure_finish(&file, figure);
    if (!report->failed && !report->arena.failed)
        report->failed = !su_file_write(figure_path(report, name), &file, &report->error);
    su_text_free(&file);
    su_print(report, "![%s](figures/%s)\n\n%s\n\n", su_markdown_text(&report->arena, figure->title),
             name, caption);
}

static void remove_stale_figures(su_report *report) {
    DIR *folder = opendir(figure_path(report, ""));
    if (!folder)
        return;
    for (const struct dirent *file; (file = readdir(folder));)
        if (!json_object_get(report->figures, file->d_name) && is_our_figure(report, file->d_name))
            unlink(figure_path(report, file->d_name));
    closedir(folder);
}

bool su_finish_output(su_report *report, su_error *error) {
    const char *page_path = su_format(&report->arena, "%s/report.md", report->output);
    const char *csv_path = su_format(&report->arena, "%s/comparisons.csv", report->output);
    if (report->failed)
        return su_fail(error, report->error.status, "%s", report->error.message);
    if (report->arena.failed)
        return su_fail_memory(error);
    su_print(report, "\n%s", PAGE_MARK);
    su_text csv = {0};
    su_write_comparisons_csv(&csv, report);
    const bool written =
        su_file_write(csv_path, &csv, error) && su_file_write(page_path, &report->page, error);
    su_text_free(&csv);
    if (written)
        remove_stale_figures(report);
    return written;
}
