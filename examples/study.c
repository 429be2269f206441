// study CONFIG FOLDER [KEY=VALUE]...
// Runs a study and writes its report, with a progress line of its own, and prints the scores.
#include <stdio.h>

#include <swingup/swingup.h>

static bool show_progress(void *context, const su_study_progress *progress) {
    fprintf((FILE *)context, "%zu of %zu runs\n", progress->finished, progress->runs);
    return true; // false would save and stop
}

static bool show_scores(const char *folder, su_error *error) {
    su_results *results = su_results_open(folder, error);
    if (!results)
        return false;
    for (size_t i = 0; i < su_results_count(results); i++) {
        const su_experiment_info experiment = su_results_describe(results, i);
        for (size_t run = 0; run < experiment.runs; run++)
            printf("%s: %g\n", experiment.name, su_results_score(results, i, run, "test_score"));
    }
    su_results_close(results);
    return true;
}

int main(int argc, const char **argv) {
    if (argc < 3) {
        fprintf(stderr, "usage: study CONFIG FOLDER [KEY=VALUE]...\n");
        return 2;
    }
    su_error error;
    su_study *study = su_study_load(argv[1], argv + 3, (size_t)argc - 3, &error);
    const su_study_options options = {
        .folder = argv[2], .on_progress = show_progress, .context = stdout};
    const bool ran =
        study && su_study_run(study, &options, &error) && show_scores(options.folder, &error);
    if (ran)
        printf("%s/report.md\n", options.folder);
    else
        fprintf(stderr, "%s\n", error.message);
    su_study_destroy(study);
    return ran ? 0 : 1;
}
