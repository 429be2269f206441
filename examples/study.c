// study CONFIG FOLDER [KEY=VALUE]...
// Runs a study and writes its report, with a progress line of its own.
#include <stdio.h>

#include <swingup/swingup.h>

static bool show_progress(void *context, const su_study_progress *progress) {
    fprintf((FILE *)context, "%zu of %zu runs\n", progress->finished, progress->runs);
    return true; // false would save and stop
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
    const bool ran = study && su_study_run(study, &options, &error);
    if (ran)
        printf("%s/report.md\n", options.folder);
    else
        fprintf(stderr, "%s\n", error.message);
    su_study_destroy(study);
    return ran ? 0 : 1;
}
