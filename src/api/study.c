#include "swingup/study.h"

#include "config/config.h"
#include "report/report.h"
#include "run/runner.h"
#include "swingup/results.h"

// The caller's callbacks run in the caller's locale, on whichever thread.
typedef struct {
    su_study_options options;
    locale_t locale;
} caller;

static bool pass_progress(void *context, const su_study_progress *progress) {
    const caller *to = context;
    const locale_t ours = uselocale(to->locale);
    const bool go_on = to->options.on_progress(to->options.context, progress);
    uselocale(ours);
    return go_on;
}

static void pass_notice(void *context, const char *message) {
    const caller *to = context;
    const locale_t ours = uselocale(to->locale);
    to->options.on_notice(to->options.context, message);
    uselocale(ours);
}

static su_listener listener_of(caller *host) {
    return (su_listener){host->options.on_notice ? pass_notice : NULL, host};
}

static bool write_report(void *context, const char *folder, su_error *error) {
    return su_report_on(NULL, &folder, 1, folder, listener_of(context), error);
}

bool su_results_report(const char *const *folders, size_t count, const su_report_options *options,
                       su_error *error) {
    if (count == 0 || !options->output || !options->output[0])
        return su_fail(error, SU_INVALID, "a report needs results, and a folder to go in");
    caller host = {{.on_notice = options->on_notice, .context = options->context},
                   su_use_c_locale()};
    su_error own;
    const bool written = su_report_on(NULL, folders, count, options->output, listener_of(&host),
                                      error ? error : &own);
    uselocale(host.locale);
    return written;
}

bool su_study_run(const su_study *study, const su_study_options *options, su_error *error) {
    if (!options->folder || !options->folder[0])
        return su_fail(error, SU_INVALID, "a study needs a folder for its results");
    if (options->threads < 0)
        return su_fail(error, SU_INVALID, "a study cannot run on %d threads", options->threads);
    caller host = {*options, su_use_c_locale()};
    const su_run_options with_report = {.folder = options->folder,
                                        .threads = options->threads,
                                        .force = options->force,
                                        .on_progress = options->on_progress ? pass_progress : NULL,
                                        .on_notice = options->on_notice ? pass_notice : NULL,
                                        .on_complete = write_report,
                                        .context = &host};
    su_error own; // the runner reads what it is told
    const bool ran = su_study_train(study, &with_report, error ? error : &own);
    uselocale(host.locale);
    return ran;
}

const char *su_study_name(const su_study *study) {
    return study->name;
}

su_task *su_task_parse(const char *task, const char *conditions, su_error *error) {
    const locale_t host = su_use_c_locale();
    su_error own;
    su_task *parsed = su_config_task(task, conditions, error ? error : &own);
    uselocale(host);
    return parsed;
}
