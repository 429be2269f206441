// A line is a checksum, a space and a name. It is added before its file takes that name, so after a
// kill both the old file and the new are known. Closing drops the lines that are out of date.
#include "store/ledger.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/checksum.h"

enum { DIGITS = 16, MOST_NOTICES = 3 };

struct su_ledger {
    su_path folder;
    su_listener listener;
    int file, set_aside;
    json_t *known;   // by name: an object whose keys are checksums
    json_t *written; // the names, since opening
};

static su_word checksum_text(const char *bytes, size_t size) {
    su_word word;
    snprintf(word.text, sizeof word.text, "%016" PRIx64, su_checksum(bytes, size, 0));
    return word;
}

static void remember(su_ledger *ledger, const char *name, const char *checksum) {
    if (!json_object_get(ledger->known, name))
        json_object_set_new(ledger->known, name, json_object());
    json_object_set_new(json_object_get(ledger->known, name), checksum, json_null());
}

static bool read_lines(su_ledger *ledger, const char *path, su_error *error) {
    su_text text = {0};
    const bool read = su_file_read(&text, path, INT_MAX, error);
    for (char *rest = read ? text.bytes : NULL, *line; (line = strsep(&rest, "\n"));)
        if (strlen(line) > DIGITS + 1 && line[DIGITS] == ' ') {
            line[DIGITS] = '\0';
            remember(ledger, line + DIGITS + 1, line);
        }
    su_text_free(&text);
    return read;
}

static void release(su_ledger *ledger) {
    if (ledger->file >= 0)
        close(ledger->file);
    json_decref(ledger->known);
    json_decref(ledger->written);
    free(ledger);
}

su_ledger *su_ledger_open(const char *folder, su_listener listener, su_error *error) {
    if (!su_make_folder(folder, error))
        return NULL;
    su_ledger *ledger = malloc(sizeof *ledger);
    if (!ledger) {
        su_fail_memory(error);
        return NULL;
    }
    const su_path path = su_path_in(folder, SU_LEDGER_FILE);
    *ledger = (su_ledger){.listener = listener, .known = json_object(), .written = json_object()};
    snprintf(ledger->folder.text, PATH_MAX, "%s", folder);
    ledger->file = open(path.text, O_RDWR | O_CREAT | O_APPEND | O_NOFOLLOW | O_CLOEXEC, 0666);
    if (ledger->file < 0) {
        su_fail_errno(error, "cannot write in %s", folder);
    } else {
        flock(ledger->file, LOCK_EX); // where a file system has no locks, one writer still works
        if (read_lines(ledger, path.text, error))
            return ledger;
    }
    release(ledger);
    return NULL;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

// Sorted, so that the same files give the same ledger.
static void list_lines(su_text *lines, const su_ledger *ledger) {
    const char **names = calloc(json_object_size(ledger->known) + 1, sizeof *names), *name;
    lines->failed = !names;
    if (!names)
        return;
    size_t count = 0;
    json_t *checksums;
    json_object_foreach (ledger->known, name, checksums) {
        names[count++] = name;
    }
    qsort((void *)names, count, sizeof *names, compare_names);
    for (size_t i = 0; i < count; i++) {
        checksums = json_object_get(ledger->known, names[i]);
        for (void *at = json_object_iter(checksums); at; at = json_object_iter_next(checksums, at))
            su_text_printf(lines, "%s %s\n", json_object_iter_key(at), names[i]);
    }
    free((void *)names);
}

// In place, as the lock is on this file. If that fails, files are later set aside needlessly.
void su_ledger_close(su_ledger *ledger) {
    if (!ledger)
        return;
    if (ledger->set_aside > MOST_NOTICES)
        su_notify(ledger->listener,
                  "%d more in %s may have been edited, and are kept as NAME.kept-1.EXT or with a "
                  "later number",
                  ledger->set_aside - MOST_NOTICES, ledger->folder.text);
    su_text lines = {0};
    list_lines(&lines, ledger);
    if (!lines.failed && (off_t)lines.length != lseek(ledger->file, 0, SEEK_END) &&
        ftruncate(ledger->file, 0) == 0) {
        const ssize_t ignored = write(ledger->file, lines.bytes, lines.length);
        (void)ignored;
    }
    su_text_free(&lines);
    release(ledger);
}

static bool is_among(const char *bytes, size_t size, const void *checksums) {
    return json_object_get(checksums, checksum_text(bytes, size).text);
}

// The new bytes of one file.
typedef struct {
    su_ledger *ledger;
    const char *name;
    su_draft *draft; // that holds them, or NULL
    su_text contents;
    su_error error;
} arrival;

static bool is_replaceable(const char *bytes, size_t size, const void *context) {
    const arrival *a = context;
    return su_is_start_of(bytes, size, &a->contents) ||
           is_among(bytes, size, json_object_get(a->ledger->known, a->name));
}

// For files that the ledger never knew, as all those of a folder from before it existed are.
static void pass_notice(void *context, const char *message) {
    su_ledger *ledger = context;
    if (++ledger->set_aside <= MOST_NOTICES)
        su_notify(ledger->listener, "%s", message);
}

static bool replace(arrival *a, const char *path) {
    su_draft *draft = a->draft;
    a->draft = NULL;
    return draft ? su_draft_commit(draft, false, &a->error)
                 : su_file_write(path, &a->contents, &a->error);
}

static bool arrive(const char *bytes, size_t size, const void *context) {
    arrival *a = (arrival *)context;
    su_ledger *ledger = a->ledger;
    a->contents = (su_text){.bytes = (char *)bytes, .length = size};
    const su_path path = su_path_in(ledger->folder.text, a->name);
    const su_word checksum = checksum_text(bytes, size);
    const su_guard guard = {.is_ours = is_replaceable,
                            .context = a,
                            .if_foreign = SU_SET_ASIDE,
                            .listener = su_ledger_lists(ledger, a->name)
                                            ? ledger->listener
                                            : (su_listener){pass_notice, ledger}};
    const bool same = su_file_examine(path.text, su_is_all_of, &a->contents);
    if (!same && !su_file_claim(path.text, &guard, &a->error))
        return false;
    if (!json_object_get(json_object_get(ledger->known, a->name), checksum.text) &&
        dprintf(ledger->file, "%s %s\n", checksum.text, a->name) < 0)
        return su_fail_errno(&a->error, "cannot write %s/" SU_LEDGER_FILE, ledger->folder.text);
    remember(ledger, a->name, checksum.text);
    if (!same && !replace(a, path.text))
        return false;
    json_object_del(ledger->known, a->name);
    remember(ledger, a->name, checksum.text);
    return json_object_set_new(ledger->written, a->name, json_null()) == 0 ||
           su_fail_memory(&a->error);
}

static bool report(const arrival *a, su_error *error) {
    return a->error.status == SU_OK || su_fail(error, a->error.status, "%s", a->error.message);
}

bool su_ledger_commit(su_ledger *ledger, const char *name, su_draft *draft, su_error *error) {
    arrival a = {.ledger = ledger, .name = name, .draft = draft};
    const bool arrived = fflush(draft->file) == 0 && !ferror(draft->file) &&
                         su_file_examine(draft->temporary.text, arrive, &a);
    if (!arrived && a.error.status == SU_OK)
        su_fail_errno(&a.error, "cannot write %s", draft->path.text);
    if (a.draft)
        su_draft_discard(draft);
    return report(&a, error);
}

bool su_ledger_write(su_ledger *ledger, const char *name, const su_text *contents,
                     su_error *error) {
    if (contents->failed)
        return su_fail_memory(error);
    arrival a = {.ledger = ledger, .name = name};
    arrive(contents->bytes, contents->length, &a);
    return report(&a, error);
}

bool su_ledger_lists(const su_ledger *ledger, const char *name) {
    return json_object_get(ledger->known, name);
}

void su_ledger_retire(su_ledger *ledger, const char *name) {
    const su_path path = su_path_in(ledger->folder.text, name);
    const json_t *checksums = json_object_get(ledger->known, name);
    if (checksums && !json_object_get(ledger->written, name) &&
        su_file_examine(path.text, is_among, checksums) && unlink(path.text) == 0)
        json_object_del(ledger->known, name);
}

void su_ledger_sweep(su_ledger *ledger, const char *subfolder) {
    DIR *listing = opendir(su_path_in(ledger->folder.text, subfolder).text);
    if (!listing)
        return;
    for (const struct dirent *file; (file = readdir(listing));)
        su_ledger_retire(ledger, su_path_in(subfolder, file->d_name).text);
    closedir(listing);
}
