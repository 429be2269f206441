#include "core/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/system.h"

su_path su_path_in(const char *folder, const char *name) {
    su_path path;
    snprintf(path.text, sizeof path.text, "%s/%s", folder, name);
    return path;
}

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

// A draft's name is always the same, so that what a kill leaves is used again. Its lock is held
// until it has been renamed: whoever waited for that then finds another file, or none, and retries.
static int open_alone(const char *path) {
    for (;;) {
        struct stat named, opened;
        if (lstat(path, &named) == 0 && (!S_ISREG(named.st_mode) || named.st_nlink > 1))
            unlink(path); // a link to someone else's file
        const int file = open(path, O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666);
        if (file < 0)
            return file;
        flock(file, LOCK_EX);
        const bool current =
            fstat(file, &opened) == 0 && lstat(path, &named) == 0 && opened.st_ino == named.st_ino;
        if (current && (opened.st_size == 0 || ftruncate(file, 0) == 0))
            return file;
        close(file);
        if (current)
            return -1;
    }
}

bool su_draft_open(su_draft *draft, const char *path, su_error *error) {
    char *temporary = draft->temporary.text;
    if (snprintf(temporary, PATH_MAX, "%s" SU_DRAFT_SUFFIX, path) >= PATH_MAX)
        return su_fail(error, SU_INVALID, "the path is too long: %s", path);
    snprintf(draft->path.text, PATH_MAX, "%s", path);
    const int file = open_alone(temporary);
    draft->file = file < 0 ? NULL : fdopen(file, "wb");
    if (file >= 0 && !draft->file)
        close(file);
    return draft->file || su_fail_errno(error, "cannot write %s", path);
}

bool su_draft_commit(su_draft *draft, bool sync, su_error *error) {
    const bool written = fflush(draft->file) == 0 && !ferror(draft->file) &&
                         (!sync || su_sync_data(fileno(draft->file)));
    // A network's file system may report a failure only on closing, and a copy keeps the lock.
    if (written && close(dup(fileno(draft->file))) == 0 &&
        rename(draft->temporary.text, draft->path.text) == 0) {
        fclose(draft->file);
        return true;
    }
    su_fail_errno(error, "cannot write %s", draft->path.text);
    su_draft_discard(draft);
    return false;
}

void su_draft_discard(su_draft *draft) {
    unlink(draft->temporary.text);
    fclose(draft->file);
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

void su_notify(su_listener listener, const char *format, ...) {
    if (!listener.hear)
        return;
    char message[sizeof(su_error){0}.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    listener.hear(listener.context, message);
}

bool su_file_examine(const char *path, bool (*use)(const char *, size_t, const void *context),
                     const void *context) {
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return false;
    struct stat status;
    const bool regular = fstat(file, &status) == 0 && S_ISREG(status.st_mode);
    const size_t size = regular ? (size_t)status.st_size : 0;
    // Mapping costs more than reading a small file.
    char small[1 << 16];
    const bool maps = size > sizeof small;
    char *bytes = maps ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : small;
    const bool got =
        regular && (maps ? bytes != MAP_FAILED : read(file, small, size) == (ssize_t)size);
    close(file);
    const bool verdict = got && use(bytes, size, context);
    if (got && maps)
        munmap(bytes, size);
    return verdict;
}

bool su_begins_with(const char *bytes, size_t size, const void *text) {
    return size >= strlen(text) && memcmp(bytes, text, strlen(text)) == 0;
}

bool su_is_start_of(const char *bytes, size_t size, const void *contents) {
    const su_text *whole = contents;
    return size <= whole->length && (size == 0 || memcmp(bytes, whole->bytes, size) == 0);
}

bool su_is_all_of(const char *bytes, size_t size, const void *contents) {
    return size == ((const su_text *)contents)->length && su_is_start_of(bytes, size, contents);
}

static bool set_aside(const char *path, su_listener listener, su_error *error) {
    const char *slash = strrchr(path, '/'), *dot = strrchr(slash ? slash : path, '.');
    const int stem = (int)(dot ? (size_t)(dot - path) : strlen(path));
    su_path kept;
    struct stat status;
    int number = 0;
    do
        if (snprintf(kept.text, PATH_MAX, "%.*s.kept-%d%s", stem, path, ++number, path + stem) >=
            PATH_MAX)
            return su_fail(error, SU_INVALID, "the path is too long: %s", path);
    while (lstat(kept.text, &status) == 0);
    if (rename(path, kept.text) != 0)
        return su_fail_errno(error, "cannot set %s aside", path);
    su_notify(listener, "%s may have been edited, so it is kept as %s", path, kept.text);
    return true;
}

bool su_file_claim(const char *path, const su_guard *guard, su_error *error) {
    struct stat status;
    const bool keeps = guard->if_foreign == SU_SET_ASIDE;
    if ((keeps ? lstat : stat)(path, &status) != 0)
        return true;
    if (S_ISDIR(status.st_mode))
        return su_fail(error, SU_INVALID, "cannot write %s: it is a folder", path);
    if (S_ISREG(status.st_mode) ? status.st_size == 0 || guard->if_foreign == SU_FORCE ||
                                      su_file_examine(path, guard->is_ours, guard->context)
                                : !keeps)
        return true;
    if (keeps)
        return set_aside(path, guard->listener, error);
    return su_fail(error, SU_INVALID,
                   "%s is not %s that swingup wrote, and would be lost; choose another name, or "
                   "give --force",
                   path, guard->kind);
}

bool su_file_save(const char *path, const su_text *contents, const su_guard *guard,
                  su_error *error) {
    return (!contents->failed || su_fail_memory(error)) && su_file_claim(path, guard, error) &&
           su_file_write(path, contents, error);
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
