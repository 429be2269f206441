// swingup run
#include <stdio.h>

#include "cli/command.h"
#include "cli/interrupt.h"
#include "cli/meter.h"
#include "cli/report.h"
#include "cli/table.h"
#include "config/config.h"
#include "core/words.h"
#include "run/cluster.h"
#include "run/launcher.h"
#include "run/runner.h"

static const su_option options[] = {
    {"output", 'o', "DIR", "The results folder; by default, results/<config name>"},
    SU_JOBS_OPTION,
    {"set", 0, "KEY=VALUE", "Change the config, as in experiments.es.offspring=100; repeatable"},
    {"dry-run", 'n', NULL, "Print the resolved experiments and their budget; train nothing"},
    {"force", 0, NULL,
     "Use a folder that holds another study, or others' files; nothing is deleted"},
    {"quiet", 'q', NULL, "Show no progress"},
    {0},
};

static const char *const unit_nouns[] = {[SU_STEPS] = "step", [SU_EPISODES] = "episode"};

// The list of experiments is in comments, so that the whole output is a config.
static bool print_plan(const su_study *study, su_error *error) {
    for (size_t i = 0; i < study->notice_count; i++)
        su_print_notice(NULL, study->notices[i]);
    su_text yaml = {0};
    su_study_write(&yaml, study);
    const bool written = !yaml.failed;
    if (written)
        printf("%s\n", yaml.bytes);
    su_text_free(&yaml);

    su_table table = {0};
    su_table_row(&table, "%s", "Experiment\tTask\tAlgorithm\tRuns\tBudget of a run");
    double runs = 0, trial_runs = 0, totals[SU_COUNT_OF(unit_nouns)] = {0};
    for (size_t i = 0; i < study->experiment_count; i++) {
        const su_experiment *e = &study->experiments[i];
        su_table_row(&table, "%s\t%s\t%s\t%d\t%s", e->name, e->task->type->name, e->algorithm->name,
                     e->runs,
                     su_counted((double)e->budget.amount, unit_nouns[e->budget.unit]).text);
        const double searched =
            e->tuning ? (double)su_halving_total_runs(e->tuning->trial_count) : 0;
        runs += e->runs;
        trial_runs += searched;
        totals[e->budget.unit] += (double)e->budget.amount * (e->runs + searched);
    }
    su_table_print(&table, "# ");
    printf("# Total: %s, %s", su_counted((double)study->experiment_count, "experiment").text,
           su_counted(runs, "run").text);
    if (trial_runs > 0)
        printf(" and %s more for tuning", su_grouped(trial_runs).text);
    for (size_t unit = 0; unit < SU_COUNT_OF(totals); unit++)
        if (totals[unit] > 0)
            printf(", %s", su_counted(totals[unit], unit_nouns[unit]).text);
    putchar('\n');
    return written || su_fail_memory(error);
}

typedef struct {
    const su_study *study;
    const char *folder;
    bool quiet, announced;
    su_meter meter;
    su_study_progress latest;
} session;

// One call, since under MPI another stream may come between two.
static void announce(const session *s) {
    su_word kept = {","};
    if (s->latest.kept)
        snprintf(kept.text, sizeof kept.text, ", %.32s of them already",
                 su_grouped((double)s->latest.kept).text);
    fprintf(stderr, "%s: %s, %s%s in %s\n", s->study->title,
            su_counted((double)s->study->experiment_count, "experiment").text,
            su_counted((double)s->latest.runs, "run").text, kept.text, s->folder);
}

static bool on_progress(void *context, const su_study_progress *progress) {
    session *s = context;
    s->latest = *progress;
    if (!s->quiet && !s->announced)
        announce(s);
    s->announced = true;
    if (!s->quiet)
        su_meter_update(&s->meter, progress);
    return !su_interrupted();
}

static void on_notice(void *context, const char *message) {
    su_meter_clear(&((session *)context)->meter);
    su_print_notice(NULL, message);
}

static bool on_complete(void *context, const char *folder, su_error *error) {
    session *s = context;
    su_exit_on_interrupt();
    if (su_interrupted())
        return su_fail(error, SU_INTERRUPTED, "stopped");
    if (!s->quiet)
        su_meter_finish(&s->meter, &s->latest);
    return su_write_and_show_report(&folder, 1, folder, error);
}

static bool train(const su_study *study, const su_arguments *arguments, int threads,
                  su_cluster *cluster, su_error *error) {
    char usual_folder[sizeof "results/" + FILENAME_MAX];
    snprintf(usual_folder, sizeof usual_folder, "results/%s", study->name);
    const char *folder = su_argument(arguments, "output");
    session s = {.study = study,
                 .folder = folder ? folder : usual_folder,
                 .quiet = su_argument(arguments, "quiet") != NULL,
                 .meter = su_meter_start()};
    const su_run_options run_options = {.folder = s.folder,
                                        .threads = threads,
                                        .on_progress = on_progress,
                                        .on_notice = on_notice,
                                        .on_complete = on_complete,
                                        .context = &s,
                                        .force = su_argument(arguments, "force") != NULL,
                                        .cluster = cluster,
                                        .if_in_use = su_launch_mismatch()};
    su_catch_interrupts();
    if (su_study_train(study, &run_options, error))
        return true;
    su_meter_clear(&s.meter);
    if (error->status == SU_INTERRUPTED && s.announced)
        su_fail(error, SU_INTERRUPTED,
                "stopped with %zu of %zu runs finished, and saved in %s; " SU_HOW_TO_CONTINUE,
                s.latest.finished, s.latest.runs, s.folder);
    return false;
}

static bool lead(const su_arguments *arguments, int threads, su_cluster *cluster, su_error *error) {
    size_t override_count;
    const char **overrides = su_argument_list(&override_count, arguments, "set");
    if (!overrides)
        return su_fail_memory(error);
    su_study *study = su_study_load(arguments->operands[0], overrides, override_count, error);
    const bool done = study && (su_argument(arguments, "dry-run")
                                    ? print_plan(study, error)
                                    : train(study, arguments, threads, cluster, error));
    su_study_destroy(study);
    return done;
}

static bool perform(const su_arguments *arguments, su_error *error) {
    int threads;
    su_cluster *cluster;
    if (!su_argument_threads(&threads, arguments, error) ||
        !su_cluster_join(&cluster, threads, error))
        return false;
    bool done = true;
    if (!cluster || su_cluster_is_first(cluster)) {
        done = lead(arguments, threads, cluster, error);
    } else {
        su_catch_interrupts();
        su_cluster_assist(cluster, su_interrupted);
    }
    su_cluster_leave(cluster);
    return done;
}

const su_command su_run_command = {
    .name = "run",
    .operands = "CONFIG",
    .summary = "Train a study and write its report",
    .details = "CONFIG is a YAML file, or the name of a shipped config. The same command again\n"
               "continues a study that was stopped, and trains only what is new.",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .perform = perform,
};
