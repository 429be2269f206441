#include "report/report.h"

#include "report/families.h"
#include "report/figures/figures.h"
#include "report/sections.h"

static bool load_studies(su_report *report, const char *const *folders, size_t count,
                         su_error *error) {
    if (count == 0)
        return su_fail(error, SU_INVALID, "a report needs at least one results folder");
    report->studies = SU_SCRATCH(&report->arena, su_results *, count);
    if (!report->studies)
        return su_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < i; j++)
            if (su_same_folder(folders[i], folders[j]))
                return su_fail(error, SU_INVALID, "the folder %s is named twice", folders[i]);
        report->studies[i] = su_results_load(folders[i], error);
        if (!report->studies[i])
            return false;
        report->study_count++;
    }
    return true;
}

static void write_title(su_report *report) {
    su_print(report, "# ");
    for (size_t i = 0; i < report->study_count; i++) {
        const su_results *study = report->studies[i];
        const char *title = study->title && *study->title ? study->title : study->name;
        su_print(report, "%s%s", i ? " / " : "", su_markdown_text(&report->arena, title));
    }
    su_print(report, "\n\n");
}

static void write_notes(su_report *report) {
    for (size_t i = 0; i < report->study_count; i++) {
        const su_results *study = report->studies[i];
        const json_t *notes = json_object_get(study->report, "notes");
        const json_t *claims = json_object_get(study->report, "claims");
        if (json_array_size(notes))
            su_print(report, "## Notes from the config\n\n");
        su_write_bullets(report, notes);
        if (json_array_size(claims))
            su_print(report, "## Planned comparisons\n\n");
        su_write_claims(report, study, claims, NULL);
    }
}

static void write_task(su_report *report, const su_group *task) {
    su_print(report, "## %s\n\n", su_markdown_text(&report->arena, task->key));
    if (!su_tested_alike(task))
        su_print(report, "These experiments differ in the task's settings, so some face an easier "
                         "task than others. They are shown together, but not ranked.\n\n");
    su_print(report, "### Scores\n\n");
    su_show_final_scores(report, task);
    su_write_score_tables(report, task);
    su_write_task_comparisons(report, task);
    su_show_learning_curves(report, task);
    su_show_single_runs(report, task);
    su_write_milestones(report, task);
    su_show_episode(report, task);
}

static bool write_report(su_report *report, su_text *summary, su_error *error) {
    su_gather_entries(report);
    if (!report->arena.failed)
        su_compare_entries(report);
    if (report->arena.failed)
        return su_fail_memory(error);
    // The verdict comes first, but quotes the sweeps.
    su_text findings = {0};
    su_write_sweeps(report, &findings);
    const char *sweeps = su_keep_text(&report->arena, &report->page);

    write_title(report);
    su_write_verdict(report, su_keep_text(&report->arena, &findings));
    su_write_cautions(report);
    su_write_headline(report, summary);
    write_notes(report);
    su_write_publications(report);
    su_print(report, "%s", sweeps);
    for (size_t i = 0; i < report->tasks.count; i++)
        write_task(report, &report->tasks.items[i]);
    su_write_cross_comparisons(report);
    su_write_setup(report);
    su_write_methods(report);
    return su_finish_output(report, error);
}

bool su_report_write(su_text *summary, const char *const *folders, size_t folder_count,
                     const char *output, su_error *error) {
    const locale_t host_locale = su_use_c_locale();
    su_report report = {.output = output, .figures = json_object()};
    const bool written = load_studies(&report, folders, folder_count, error) &&
                         su_prepare_output(&report, error) && write_report(&report, summary, error);
    for (size_t i = 0; i < report.study_count; i++)
        su_results_destroy(report.studies[i]);
    json_decref(report.figures);
    su_text_free(&report.page);
    su_arena_free(&report.arena);
    uselocale(host_locale);
    return written;
}
