#include "core/file.h"

#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool su_file_read(su_text *contents, const char *path, size_t limit, su_error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return su_fail_errno(error, "cannot read %s", path);
    char piece[1 << 14];
    size_t total = 0, length;
    do {
        length = fread(piece, 1, sizeof piece, file);
        su_text_append(contents, piece, length);
        total += length;
    } while (length == sizeof piece && total <= limit);
    bool read = !ferror(file) || su_fail_errno(error, "cannot read %s", path);
    fclose(file);
    if (total > limit)
        return su_fail(error, SU_INVALID, "%s is larger than the limit of %zu bytes", path, limit);
    return read && (!contents->failed || su_fail_memory(error));
}

static bool write_bytes(const char *path, const su_text *contents) {
    FILE *file = fopen(path, "wbe");
    if (!file)
        return false;
    bool written = !contents->length || fwrite(contents->bytes, contents->length, 1, file) == 1;
    return fclose(file) == 0 && written;
}

bool su_file_write(const char *path, const su_text *contents, su_error *error) {
    if (contents->failed)
        return su_fail_memory(error);
    // Renaming would replace a link, a pipe or a device such as /dev/stdout, not write to it.
    struct stat existing;
    if (lstat(path, &existing) == 0 && !S_ISREG(existing.st_mode))
        return write_bytes(path, contents) || su_fail_errno(error, "cannot write %s", path);
    char temporary[PATH_MAX];
    if (snprintf(temporary, sizeof temporary, "%s.swingup-tmp", path) >= (int)sizeof temporary)
        return su_fail(error, SU_INVALID, "the path is too long: %s", path);
    if (write_bytes(temporary, contents) && rename(temporary, path) == 0)
        return true;
    su_fail_errno(error, "cannot write %s", path);
    remove(temporary);
    return false;
}

bool su_make_folder(const char *path, su_error *error) {
    char prefix[PATH_MAX];
    size_t length = strlen(path);
    if (length >= sizeof prefix)
        return su_fail(error, SU_INVALID, "the path is too long: %s", path);
    for (size_t end = 1; end <= length; end++) {
        if (end < length && path[end] != '/')
            continue;
        snprintf(prefix, end + 1, "%s", path);
        if (mkdir(prefix, 0777) != 0 && errno != EEXIST)
            return su_fail_errno(error, "cannot make the folder %s", prefix);
    }
    return true;
}
