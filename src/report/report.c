#include "report/report.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "report/families.h"
#include "report/figures/figures.h"
#include "report/gather.h"
#include "report/output.h"
#include "report/published.h"
#include "report/sections.h"
#include "report/tables.h"
#include "report/topics/topics.h"

static const char PAGE_MARK[] = "<!-- swingup report -->\n";

static bool same_folder(const char *a, const char *b) {
    struct stat x, y;
    return stat(a, &x) == 0 && stat(b, &y) == 0 && x.st_dev == y.st_dev && x.st_ino == y.st_ino;
}

static bool load_studies(su_report *report, const char *const *folders, size_t count,
                         su_error *error) {
    if (count == 0)
        return su_fail(error, SU_INVALID, "a report needs at least one results folder");
    report->studies = SU_SCRATCH(&report->arena, su_results *, count);
    report->asked = SU_SCRATCH(&report->arena, su_report_settings, count);
    if (!report->studies || !report->asked)
        return su_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++)
            if (same_folder(folders[i], folders[j]))
                return su_fail(error, SU_INVALID, "the folder %s is named twice", folders[i]);
        report->studies[i] = su_results_load(folders[i], error);
        if (!report->studies[i])
            return false;
        report->study_count++;
        if (!su_report_settings_load(&report->asked[i], &report->arena, report->studies[i]->report,
                                     error))
            return false;
    }
    return true;
}

static bool has_page_mark(const char *bytes, size_t size, const void *context) {
    (void)context;
    return size == 0 || memmem(bytes, size, PAGE_MARK, strlen(PAGE_MARK));
}

// Outside a results folder, a report.md that no report wrote is a sign of the wrong folder.
static bool open_output(su_report *report, const char *output, su_listener listener,
                        su_error *error) {
    bool is_results = false;
    for (size_t i = 0; i < report->study_count; i++)
        is_results |= same_folder(report->studies[i]->folder, output);
    const su_path page = su_path_in(output, "report.md");
    if (!is_results && access(su_path_in(output, SU_LEDGER_FILE).text, F_OK) != 0 &&
        access(page.text, F_OK) == 0 && !su_file_examine(page.text, has_page_mark, NULL))
        return su_fail(error, SU_INVALID,
                       "%s is not from a swingup report, and would be overwritten; move it, or "
                       "choose another folder",
                       page.text);
    report->ledger = su_ledger_open(output, listener, error);
    return report->ledger && su_make_folder(su_path_in(output, "figures").text, error);
}

static const char *title_of(const su_results *study) {
    return study->title && *study->title ? study->title : study->name;
}

static void write_title(su_report *report) {
    su_print(report, "# ");
    for (size_t i = 0; i < report->study_count; i++) {
        const char *title = title_of(report->studies[i]);
        if (i == 0 || strcmp(title, title_of(report->studies[i - 1])) != 0)
            su_print(report, "%s%s", i ? " / " : "", su_markdown_text(&report->arena, title));
    }
    su_print(report, "\n\n");
}

static void write_from_configs(su_report *report) {
    size_t notes = 0;
    for (size_t i = 0; i < report->study_count; i++) {
        const su_report_settings *asked = &report->asked[i];
        if (asked->note_count && notes++ == 0)
            su_print(report, "## Notes from the config\n\n");
        su_bullets(&report->page, &report->arena, asked->notes, asked->note_count);
    }
    for (size_t i = 0; i < report->study_count; i++)
        for (size_t j = 0; j < report->asked[i].publication_count; j++)
            su_write_publication(report, report->studies[i], &report->asked[i].published[j]);
}

static void write_details(su_report *report) {
    write_from_configs(report);
    su_write_aggregate(report);
    su_write_sweeps(report);
    su_write_scores(report);
    su_write_comparisons(report);
    su_write_learning(report);
    su_write_targets(report);
    su_write_robustness(report);
    su_write_tuning(report);
    su_write_episodes(report);
    su_write_diagnostics(report);
    su_write_setup(report);
}

// The opening quotes what the details find, so they are written before it. The main figure is
// drawn before them, so that its caption stays with it.
static void write_page(su_report *report, su_text *summary) {
    su_show_main_figure(report);
    const char *figure = su_keep_text(&report->arena, &report->page);
    write_details(report);
    const char *details = su_keep_text(&report->arena, &report->page);
    write_title(report);
    su_write_opening(report);
    su_print(report, "%s", figure);
    su_write_headline(report, summary);
    su_write_cautions(report);
    su_print(report, "%s%s", details, PAGE_MARK);
    report->arena.failed |= report->findings.failed || report->cautions.failed;
}

static bool write_report(su_report *report, su_text *summary, su_error *error) {
    su_gather_entries(report);
    if (!report->arena.failed)
        su_compare_entries(report);
    if (report->arena.failed)
        return su_fail_memory(error);
    write_page(report, summary);
    su_write_tables(report);
    su_write_table(report, "report.md", &report->page);
    if (report->failed)
        return su_fail(error, report->error.status, "%s", report->error.message);
    if (report->arena.failed)
        return su_fail_memory(error);
    su_ledger_sweep(report->ledger, "figures");
    su_ledger_retire(report->ledger, "aggregate.csv");
    su_ledger_retire(report->ledger, "tuning.csv");
    return true;
}

bool su_report_on(su_text *summary, const char *const *folders, size_t folder_count,
                  const char *output, su_listener listener, su_error *error) {
    const locale_t host_locale = su_use_c_locale();
    su_report report = {.shown = json_object()};
    const bool written = load_studies(&report, folders, folder_count, error) &&
                         open_output(&report, output, listener, error) &&
                         write_report(&report, summary, error);
    su_ledger_close(report.ledger);
    for (size_t i = 0; i < report.study_count; i++)
        su_results_destroy(report.studies[i]);
    json_decref(report.shown);
    su_text_free(&report.page);
    su_text_free(&report.findings);
    su_text_free(&report.cautions);
    su_arena_free(&report.arena);
    uselocale(host_locale);
    return written;
}
