// swingup report
#include "cli/report.h"

#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/command.h"
#include "report/report.h"

static const su_option options[] = {
    {"output", 'o', "DIR", "Where to write; by default, the one DIR, or else results/A-vs-B"},
    {0},
};

void su_print_notice(void *unused, const char *message) {
    (void)unused;
    fprintf(stderr, "swingup: %s\n", message);
}

bool su_write_and_show_report(const char *const *folders, size_t folder_count, const char *output,
                              su_error *error) {
    su_text summary = {0};
    const bool written = su_report_on(&summary, folders, folder_count, output,
                                      (su_listener){su_print_notice, NULL}, error);
    if (written)
        printf("%s\nReport: %s%sreport.md\n", summary.bytes ? summary.bytes : "", output,
               output[strlen(output) - 1] == '/' ? "" : "/");
    su_text_free(&summary);
    return written;
}

static su_word last_part(const char *path) {
    char copy[FILENAME_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    su_word part;
    snprintf(part.text, sizeof part.text, "%s", basename(copy));
    return part;
}

static bool perform(const su_arguments *arguments, su_error *error) {
    const char *const *folders = arguments->operands, *output = su_argument(arguments, "output");
    const size_t count = arguments->operand_count;
    char comparison[FILENAME_MAX];
    if (count == 2)
        snprintf(comparison, sizeof comparison, "results/%s-vs-%s", last_part(folders[0]).text,
                 last_part(folders[1]).text);
    else
        snprintf(comparison, sizeof comparison, "results/%s-vs-%zu-others",
                 last_part(folders[0]).text, count - 1);
    if (!output && count == 1 && access(folders[0], F_OK) == 0 && access(folders[0], W_OK) != 0)
        return su_fail(error, SU_FAILED, "%s is read-only; write the report elsewhere with -o",
                       folders[0]);
    if (!output)
        output = count == 1 ? folders[0] : comparison;
    return su_write_and_show_report(folders, count, output, error);
}

const su_command su_report_command = {
    .name = "report",
    .operands = "DIR...",
    .summary = "Rebuild a report, or compare results folders",
    .details = "It trains nothing, and the same results give the same bytes.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .perform = perform,
};
