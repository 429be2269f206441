#include "core/file.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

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

bool su_draft_open(su_draft *draft, const char *path, su_error *error) {
    char *temporary = draft->temporary.text;
    if (snprintf(temporary, PATH_MAX, "%s" SU_DRAFT_SUFFIX, path) >= PATH_MAX)
        return su_fail(error, SU_INVALID, "the path is too long: %s", path);
    snprintf(draft->path.text, PATH_MAX, "%s", path);
    unlink(temporary); // what an earlier run left, or a link to someone else's file
    draft->file = fopen(temporary, "wbxe");
    return draft->file || su_fail_errno(error, "cannot write %s", path);
}

bool su_draft_commit(su_draft *draft, bool sync, su_error *error) {
    const bool written = fflush(draft->file) == 0 && !ferror(draft->file) &&
                         (!sync || fdatasync(fileno(draft->file)) == 0);
    if (fclose(draft->file) == 0 && written && rename(draft->temporary.text, draft->path.text) == 0)
        return true;
    su_fail_errno(error, "cannot write %s", draft->path.text);
    unlink(draft->temporary.text);
    return false;
}

void su_draft_discard(su_draft *draft) {
    fclose(draft->file);
    unlink(draft->temporary.text);
}

static bool put_all(FILE *file, const su_text *contents) {
    return !contents->length || fwrite(contents->bytes, contents->length, 1, file) == 1;
}

static bool write_in_place(const char *path, const su_text *contents, su_error *error) {
    FILE *file = fopen(path, "wbe");
    const bool written = file && put_all(file, contents);
    return (file && fclose(file) == 0 && written) || su_fail_errno(error, "cannot write %s", path);
}

bool su_file_write(const char *path, const su_text *contents, su_error *error) {
    if (contents->failed)
        return su_fail_memory(error);
    // Renaming would replace a link, a pipe or a device such as /dev/stdout, not write to it.
    struct stat existing;
    if (lstat(path, &existing) == 0 && !S_ISREG(existing.st_mode))
        return write_in_place(path, contents, error);
    su_draft draft;
    if (!su_draft_open(&draft, path, error))
        return false;
    put_all(draft.file, contents);
    return su_draft_commit(&draft, false, error);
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
