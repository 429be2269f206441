#include "store/folder.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "config/config.h"
#include "core/checksum.h"
#include "core/file.h"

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

bool su_folder_claim(const char *folder, bool known, su_error *error) {
    static const char *const OUR_NAMES[] = {
        SU_CONFIG_FILE,       SU_RUNS_TABLE, SU_PROVENANCE_FILE, SU_RUNS_FOLDER,
        SU_CHECKPOINT_FOLDER, "report.md",   "comparisons.csv",  "figures"};
    if (!*folder || strlen(folder) > PATH_MAX - ROOM_FOR_NAMES)
        return su_fail(error, SU_INVALID, "the results folder's path is %s",
                       *folder ? "too long" : "empty");
    // The journal is the first file that we make, so it is looked for last.
    for (size_t i = 0; !known && i < SU_COUNT_OF(OUR_NAMES); i++)
        if (su_folder_holds(folder, OUR_NAMES[i]) && !su_folder_holds(folder, SU_JOURNAL_FILE))
            return su_fail(error, SU_INVALID,
                           "%s is not a results folder, and swingup would write over its %s; move "
                           "that away, or choose another folder with -o",
                           folder, OUR_NAMES[i]);
    return su_make_folder(folder, error);
}

// A config's first line. It holds a checksum of the rest, which shows whether that was edited.
static su_word stamp(const char *yaml, size_t length) {
    su_word line;
    snprintf(line.text, sizeof line.text, "# Written by swingup (%016" PRIx64 ").\n",
             su_checksum(yaml, length, 0));
    return line;
}

static bool is_edited(const char *folder, const char *name) {
    if (!su_folder_holds(folder, name))
        return false;
    const size_t skip = strlen(stamp("", 0).text);
    su_text file = {0};
    bool ours = su_file_read(&file, su_path_in(folder, name).text, INT_MAX, NULL);
    // A power cut can leave an empty file.
    if (ours && file.length > 0)
        ours = file.length >= skip &&
               memcmp(file.bytes, stamp(file.bytes + skip, file.length - skip).text, skip) == 0;
    su_text_free(&file);
    return !ours;
}

bool su_folder_write_config(bool *edited, const char *folder, const su_study *study,
                            su_error *error) {
    *edited = is_edited(folder, SU_CONFIG_FILE);
    const char *name = *edited ? SU_RESOLVED_CONFIG_FILE : SU_CONFIG_FILE;
    if (*edited && is_edited(folder, name))
        return su_fail(error, SU_INVALID,
                       "swingup would write over your changes to %s/%s; move that file away",
                       folder, name);
    su_text yaml = {0}, file = {0};
    su_study_write(&yaml, study);
    su_text_printf(&file, "%s", stamp(yaml.bytes, yaml.length).text);
    su_text_append(&file, yaml.bytes, yaml.length);
    file.failed |= yaml.failed;
    const bool written = su_file_write(su_path_in(folder, name).text, &file, error);
    su_text_free(&yaml);
    su_text_free(&file);
    return written;
}
