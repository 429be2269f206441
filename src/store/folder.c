#include "store/folder.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "config/config.h"
#include "core/checksum.h"
#include "store/frame.h"

enum { MAX_PLAIN_NAME = 40, ROOM_FOR_NAMES = 256 };

static const char PLAIN[] = "abcdefghijklmnopqrstuvwxyz0123456789_-";

bool su_folder_holds(const char *folder, const char *name) {
    struct stat status;
    return lstat(su_path_in(folder, name).text, &status) == 0;
}

// What can be kept of a name: "Es[hidden=4]" gives "es-hidden-4".
static su_word plain_form(const char *name) {
    su_word plain = {0};
    size_t length = 0;
    for (bool gap = false; *name && length < MAX_PLAIN_NAME; name++) {
        const char c = (char)(*name >= 'A' && *name <= 'Z' ? *name - 'A' + 'a' : *name);
        const bool kept = c != '-' && strchr(PLAIN, c);
        if (kept && gap && length > 0)
            plain.text[length++] = '-';
        if (kept)
            plain.text[length++] = c;
        gap = !kept;
    }
    return length ? plain : (su_word){"experiment"};
}

su_word su_experiment_folder(const char *experiment) {
    const su_word plain = plain_form(experiment);
    su_word folder;
    // No plain name has a dot, so the two forms cannot meet.
    if (strcmp(plain.text, experiment) == 0)
        snprintf(folder.text, sizeof folder.text, SU_RUNS_FOLDER "/%s", plain.text);
    else
        snprintf(folder.text, sizeof folder.text, SU_RUNS_FOLDER "/%s.%016" PRIx64, plain.text,
                 su_checksum(experiment, strlen(experiment), 0));
    return folder;
}

su_word su_policy_name(const char *experiment, int run) {
    su_word name;
    snprintf(name.text, sizeof name.text, "%s/%d.safetensors",
             su_experiment_folder(experiment).text, run);
    return name;
}

// In a folder of their own, so that a pattern for the final policies does not take them in.
su_word su_best_policy_name(const char *experiment, int run) {
    su_word name;
    snprintf(name.text, sizeof name.text, "%s/best/%d.safetensors",
             su_experiment_folder(experiment).text, run);
    return name;
}

bool su_folder_claim(const char *folder, bool known, su_listener listener, su_error *error) {
    static const char *const OUR_NAMES[] = {
        SU_CONFIG_FILE,       SU_RUNS_TABLE,       SU_PROVENANCE_FILE, SU_RUNS_FOLDER,
        SU_CHECKPOINT_FOLDER, "report.md",         "comparisons.csv",  "summary.csv",
        "summary.tex",        SU_VALIDATION_TABLE, "figures",          SU_JOURNAL_FILE};
    if (!*folder || strlen(folder) > PATH_MAX - ROOM_FOR_NAMES)
        return su_fail(error, SU_INVALID, "the results folder's path is %s",
                       *folder ? "too long" : "empty");
    // The journal is the first file that we make, so it is looked for last.
    const su_path journal = su_path_in(folder, SU_JOURNAL_FILE);
    for (size_t i = 0; !known && i < SU_COUNT_OF(OUR_NAMES); i++)
        if (su_folder_holds(folder, OUR_NAMES[i]) &&
            !su_file_examine(journal.text, su_is_journal, NULL))
            return su_fail(error, SU_INVALID,
                           "%s is not a results folder, and swingup would write over its %s; move "
                           "that away, choose another folder, or give --force to have it "
                           "set aside",
                           folder, OUR_NAMES[i]);
    const su_guard guard = {
        .is_ours = su_is_journal, .if_foreign = SU_SET_ASIDE, .listener = listener};
    // A link to a journal on another disk stays.
    return su_make_folder(folder, error) && (su_file_examine(journal.text, su_is_journal, NULL) ||
                                             su_file_claim(journal.text, &guard, error));
}

// A config's first line. It holds a checksum of the rest, which shows whether that was edited.
static su_word stamp(const char *yaml, size_t length) {
    su_word line;
    snprintf(line.text, sizeof line.text, SU_CONFIG_STAMP "%016" PRIx64 ").\n",
             su_checksum(yaml, length, 0));
    return line;
}

// A power cut can leave an empty file.
static bool is_stamped(const char *bytes, size_t size, const void *unused) {
    (void)unused;
    const size_t skip = strlen(stamp("", 0).text);
    return size == 0 ||
           (size >= skip && su_begins_with(bytes, size, stamp(bytes + skip, size - skip).text));
}

// An edited config keeps its name, as it may be the very one that is being run.
bool su_folder_write_config(const char *folder, const su_study *study, su_listener listener,
                            su_error *error) {
    const bool edited = su_folder_holds(folder, SU_CONFIG_FILE) &&
                        !su_file_examine(su_path_in(folder, SU_CONFIG_FILE).text, is_stamped, NULL);
    if (edited)
        su_notify(listener,
                  "%s/" SU_CONFIG_FILE " was edited, so it stays as it is; the resolved config "
                  "is " SU_RESOLVED_CONFIG_FILE,
                  folder);
    su_text yaml = {0}, file = {0};
    su_study_write(&yaml, study);
    su_text_printf(&file, "%s", stamp(yaml.bytes, yaml.length).text);
    su_text_append(&file, yaml.bytes, yaml.length);
    file.failed |= yaml.failed;
    const su_guard guard = {
        .is_ours = is_stamped, .if_foreign = SU_SET_ASIDE, .listener = listener};
    const bool written =
        su_file_save(su_path_in(folder, edited ? SU_RESOLVED_CONFIG_FILE : SU_CONFIG_FILE).text,
                     &file, &guard, error);
    su_text_free(&yaml);
    su_text_free(&file);
    return written;
}

// Written in place, which is quicker: until its record follows, the file does not count.
bool su_folder_write_policy(bool *changed, const char *folder, const char *name, const char *bytes,
                            size_t size, su_listener listener, su_error *error) {
    su_path path = su_path_in(folder, name);
    const su_text contents = {.bytes = (char *)bytes, .length = size};
    *changed = !su_file_examine(path.text, su_is_all_of, &contents);
    if (!*changed)
        return true;
    const su_guard guard = {.is_ours = su_is_start_of,
                            .context = &contents,
                            .if_foreign = SU_SET_ASIDE,
                            .listener = listener};
    if (!su_file_claim(path.text, &guard, error))
        return false;
    FILE *file = fopen(path.text, "wbe");
    if (!file && errno == ENOENT) {
        su_path parent = path;
        if (!su_make_folder(dirname(parent.text), error))
            return false;
        file = fopen(path.text, "wbe");
    }
    const bool written = file && fwrite(bytes, size, 1, file) == 1;
    return (file && fclose(file) == 0 && written) ||
           su_fail_errno(error, "cannot write %s", path.text);
}
