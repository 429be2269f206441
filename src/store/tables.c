#include "store/tables.h"

#include <inttypes.h>
#include <math.h>

#include "core/csv.h"
#include "store/folder.h"
#include "store/runs_table.h"

typedef struct {
    const char *folder;
    su_ledger *ledger;
    su_patience patience;
    su_error *error;
} writer;

// Appends one run's rows. Each begins with `label`, which is its experiment and its number.
typedef void print_rows(su_text *csv, const char *label, const su_experiment_results *experiment,
                        const su_run_result *run);

static void print_training(su_text *csv, const char *label, const su_experiment_results *experiment,
                           const su_run_result *run) {
    (void)label, (void)experiment;
    const su_curve curve = su_run_curve(run, SU_TRAIN);
    su_word score = {0};
    for (size_t i = 0; i < curve.count; i++) {
        // Curves have hundreds of points a run, too many to search for the fewest digits.
        const su_curve_point *point = &curve.points[i];
        if (i == 0 || point->score != point[-1].score)
            snprintf(score.text, sizeof score.text, "%.17g", point->score);
        su_text_printf(csv, "%d,%" PRId64 ",%" PRId64 ",%s\n", run->run, point->steps,
                       point->episodes, score.text);
    }
}

static void print_validation(su_text *csv, const char *label,
                             const su_experiment_results *experiment, const su_run_result *run) {
    const su_curve scores = su_run_curve(run, SU_VALIDATION),
                   seconds = su_run_curve(run, SU_SECONDS);
    for (size_t i = 0; i < scores.count && i < seconds.count; i++) {
        su_text_printf(csv, "%s,%" PRId64 ",%s,%.6g,", label, scores.points[i].steps,
                       su_real_text(scores.points[i].score).text, seconds.points[i].score);
        su_csv_fields(csv, (const char *[]){experiment->task, experiment->method, NULL});
        su_text_append(csv, "\n", 1);
    }
}

static void print_diagnostics(su_text *csv, const char *label,
                              const su_experiment_results *experiment, const su_run_result *run) {
    (void)experiment;
    for (size_t i = 0; i < run->curve_count; i++) {
        const su_curve *curve = &run->curves[i];
        for (size_t j = 0; su_is_diagnostic(curve->name) && j < curve->count; j++) {
            su_text_printf(csv, "%s,%" PRId64 ",", label, curve->points[j].steps);
            su_csv_field(csv, curve->name);
            su_text_printf(csv, ",%.6g\n", curve->points[j].score);
        }
    }
}

static void print_robustness(su_text *csv, const char *label,
                             const su_experiment_results *experiment, const su_run_result *run) {
    for (size_t i = 0; i < experiment->robustness_count; i++) {
        const su_variation *v = &experiment->robustness[i];
        const double score = su_run_measure(run, su_robustness_name(v->setting, v->value).text);
        su_text_printf(csv, "%s,", label);
        su_csv_fields(csv, (const char *[]){v->setting, v->value, NULL});
        su_text_printf(csv, ",%s\n", isnan(score) ? "" : su_real_text(score).text);
    }
}

// Run by run, since a table can be far larger than the runs that it lists.
static bool write_table(const writer *w, const char *name, const char *head, print_rows *print,
                        const su_experiment_results *experiments, size_t count) {
    su_draft table;
    if (!su_draft_open(&table, su_path_in(w->folder, name).text, w->error))
        return false;
    fputs(head, table.file);
    su_text label = {0}, rows = {0};
    bool going = true;
    for (const su_experiment_results *e = experiments; going && e < experiments + count; e++)
        for (size_t i = 0; going && i < e->run_count; i++) {
            label.length = rows.length = 0;
            su_csv_field(&label, e->name);
            su_text_printf(&label, ",%d", e->runs[i].run);
            if (!label.failed)
                print(&rows, label.bytes, e, &e->runs[i]);
            if (rows.length > 0)
                fwrite(rows.bytes, rows.length, 1, table.file);
            going = label.failed || rows.failed
                        ? su_fail_memory(w->error)
                        : !w->patience.go_on || w->patience.go_on(w->patience.context, w->error);
        }
    su_text_free(&label);
    su_text_free(&rows);
    if (!going)
        su_draft_discard(&table);
    return going && su_ledger_commit(w->ledger, name, &table, w->error);
}

static bool write_training_curves(const writer *w, const su_experiment_results *experiment) {
    const su_word own = su_experiment_folder(experiment->name);
    return su_make_folder(su_path_in(w->folder, own.text).text, w->error) &&
           write_table(w, su_path_in(own.text, "curves.csv").text,
                       "run,steps,episodes,train_score\n", print_training, experiment, 1);
}

bool su_tables_write(const char *folder, su_ledger *ledger, const su_results *results,
                     su_patience patience, su_error *error) {
    const writer w = {folder, ledger, patience, error};
    const su_experiment_results *all = results->experiments;
    const size_t count = results->experiment_count;
    bool written = true, has_robustness = false;
    for (size_t i = 0; written && i < count; i++) {
        written = write_training_curves(&w, &all[i]);
        has_robustness |= all[i].robustness_count > 0;
    }
    written =
        written &&
        write_table(&w, SU_VALIDATION_TABLE, "experiment,run,steps,score,seconds,task,method\n",
                    print_validation, all, count) &&
        write_table(&w, SU_DIAGNOSTICS_TABLE, "experiment,run,steps,name,value\n",
                    print_diagnostics, all, count) &&
        (!has_robustness ||
         write_table(&w, SU_ROBUSTNESS_TABLE, "experiment,run,setting,value,score\n",
                     print_robustness, all, count));
    if (!written)
        return false;
    su_ledger_retire(ledger, SU_ROBUSTNESS_TABLE);
    su_text runs = {0};
    su_print_runs_table(&runs, results);
    written = su_ledger_write(ledger, SU_RUNS_TABLE, &runs, error);
    su_text_free(&runs);
    return written;
}
