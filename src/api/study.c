#include "swingup/study.h"

#include "report/report.h"
#include "run/runner.h"

// The caller's callbacks run in the caller's locale, on whichever thread.
typedef struct {
    const su_study_options *options;
    locale_t locale;
} caller;

static bool pass_progress(void *context, const su_study_progress *progress) {
    const caller *to = context;
    const locale_t ours = uselocale(to->locale);
    const bool go_on = to->options->on_progress(to->options->context, progress);
    uselocale(ours);
    return go_on;
}

static void pass_notice(void *context, const char *message) {
    const caller *to = context;
    const locale_t ours = uselocale(to->locale);
    to->options->on_notice(to->options->context, message);
    uselocale(ours);
}

static bool write_report(void *context, const char *folder, su_error *error) {
    (void)context;
    return su_report_write(NULL, &folder, 1, folder, error);
}

bool su_study_run(const su_study *study, const su_study_options *options, su_error *error) {
    if (!options->folder || !options->folder[0])
        return su_fail(error, SU_INVALID, "a study needs a folder for its results");
    if (options->threads < 0)
        return su_fail(error, SU_INVALID, "a study cannot run on %d threads", options->threads);
    caller host = {options, su_use_c_locale()};
    const su_run_options with_report = {.folder = options->folder,
                                        .threads = options->threads,
                                        .on_progress = options->on_progress ? pass_progress : NULL,
                                        .on_notice = options->on_notice ? pass_notice : NULL,
                                        .on_complete = write_report,
                                        .context = &host};
    su_error own; // the runner reads what it is told
    const bool ran = su_study_train(study, &with_report, error ? error : &own);
    uselocale(host.locale);
    return ran;
}
