#include "store/tables.h"

#include <inttypes.h>
#include <math.h>

#include "core/csv.h"
#include "store/folder.h"

static void print_run(FILE *table, const char *experiment, const su_record_header *run) {
    fprintf(table, ",%" PRIu32 ",%s,%" PRId64 ",%" PRId64 ",%s", run->run,
            su_run_status_names[run->status], run->steps, run->episodes,
            su_real_text(run->seconds).text);
    for (int metric = 0; metric < SU_METRIC_COUNT; metric++)
        fprintf(table, ",%s",
                isnan(run->score[metric]) ? "" : su_real_text(run->score[metric]).text);
    fprintf(table, ",%s\n",
            run->status == SU_RUN_OK ? su_policy_name(experiment, (int)run->run).text : "");
}

static bool print_runs(FILE *table, const su_experiment *experiment, const su_journal_entry *runs,
                       size_t count, su_error *error) {
    su_text labels = {0};
    su_csv_field(&labels, experiment->name);
    su_text_append(&labels, ",", 1);
    su_csv_field(&labels, experiment->task->type->name);
    su_text_printf(&labels, ",%s", experiment->algorithm->name);
    const bool labelled = !labels.failed;
    for (size_t i = 0; labelled && i < count; i++) {
        fputs(labels.bytes, table);
        print_run(table, experiment->name, &runs[i].header);
    }
    su_text_free(&labels);
    return labelled || su_fail_memory(error);
}

static bool print_curve(FILE *table, const su_journal *journal, const su_journal_entry *entry,
                        su_error *error) {
    su_text part = {0};
    su_arena arena = {0};
    su_run_result run = su_record_result(&entry->header);
    const bool read = su_journal_read(&part, journal, entry, SU_PART_CURVE) &&
                      su_decode_curve(&run, &arena, &part);
    su_word score = {0};
    for (size_t i = 0; i < run.curve_points; i++) {
        // Curves have hundreds of points a run, too many to search for the fewest digits.
        const su_curve_point *point = &run.curve[i];
        if (i == 0 || point->score != point[-1].score)
            snprintf(score.text, sizeof score.text, "%.17g", point->score);
        fprintf(table, "%d,%" PRId64 ",%" PRId64 ",%s\n", run.run, point->steps, point->episodes,
                score.text);
    }
    su_text_free(&part);
    su_arena_free(&arena);
    return read ||
           su_fail(error, SU_FAILED, "a run does not read back from %s", journal->path.bytes);
}

static bool write_curves(const char *folder, const char *experiment, const su_journal *journal,
                         const su_journal_entry *runs, size_t count, su_patience patience,
                         su_error *error) {
    const su_path own_folder = su_path_in(folder, su_experiment_folder(experiment).text);
    su_draft table;
    if (!su_draft_open(&table, su_path_in(own_folder.text, "curves.csv").text, error))
        return false;
    fputs("run,steps,episodes,train_score\n", table.file);
    for (size_t i = 0; i < count; i++)
        if (!patience.go_on(patience.context, error) ||
            !print_curve(table.file, journal, &runs[i], error)) {
            su_draft_discard(&table);
            return false;
        }
    return su_draft_commit(&table, false, error);
}

bool su_tables_write(const char *folder, const su_study *study, const uint64_t *keys,
                     const su_journal *journal, su_patience patience, su_error *error) {
    su_draft table;
    if (!su_draft_open(&table, su_path_in(folder, SU_RUNS_TABLE).text, error))
        return false;
    fputs("experiment,task,algorithm,run,status,steps,episodes,seconds", table.file);
    for (int metric = 0; metric < SU_METRIC_COUNT; metric++)
        fprintf(table.file, ",%s", su_metric_names[metric]);
    fputs(",policy\n", table.file);

    for (size_t i = 0; i < study->experiment_count; i++) {
        const su_experiment *experiment = &study->experiments[i];
        size_t count;
        const su_journal_entry *runs = su_journal_find(&count, journal, keys[i], experiment->runs);
        if (!print_runs(table.file, experiment, runs, count, error) ||
            !write_curves(folder, experiment->name, journal, runs, count, patience, error)) {
            su_draft_discard(&table);
            return false;
        }
    }
    return su_draft_commit(&table, false, error);
}
