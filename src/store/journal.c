#include "store/journal.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/checksum.h"
#include "core/numeric.h"
#include "store/folder.h"

enum { HEADER = sizeof(su_record_header), MAGIC = sizeof SU_RECORD_MAGIC - 1 };

static bool open_file(su_journal *journal, const char *folder, su_journal_mode mode,
                      su_error *error) {
    const bool writes = mode == SU_JOURNAL_WRITE;
    const char *path = journal->path.bytes;
    // Without O_NONBLOCK, a pipe in the file's place would never open.
    journal->file = open(path, O_CLOEXEC | O_NONBLOCK | (writes ? O_RDWR | O_CREAT : 0), 0666);
    if (journal->file < 0)
        return su_fail_errno(error, "cannot %s %s", writes ? "write" : "read", path);
    if (writes && flock(journal->file, LOCK_EX | LOCK_NB) != 0)
        return errno != EWOULDBLOCK
                   ? su_fail_errno(error, "cannot lock %s", path)
                   : su_fail(error, SU_FAILED,
                             "%s is in use by another swingup process; wait for it to finish, or "
                             "choose another folder with -o",
                             folder);
    struct stat status;
    if (fstat(journal->file, &status) != 0 || !S_ISREG(status.st_mode))
        return su_fail(error, SU_FAILED, "%s is not a file", path);
    journal->size = (uint64_t)status.st_size;
    return true;
}

su_journal *su_journal_open(const char *folder, su_journal_mode mode, su_error *error) {
    su_journal *journal = malloc(sizeof *journal);
    if (journal) {
        *journal = (su_journal){.file = -1, .lock = PTHREAD_MUTEX_INITIALIZER};
        su_text_printf(&journal->path, "%s/" SU_JOURNAL_FILE, folder);
    }
    if (!journal || journal->path.failed)
        su_fail_memory(error);
    else if (open_file(journal, folder, mode, error))
        return journal;
    su_journal_close(journal);
    return NULL;
}

void su_journal_close(su_journal *journal) {
    if (!journal)
        return;
    if (journal->file >= 0)
        close(journal->file);
    su_text_free(&journal->path);
    su_text_free(&journal->index);
    free(journal);
}

static bool write_at(su_journal *journal, const void *bytes, size_t size, uint64_t offset,
                     su_error *error) {
    for (size_t done = 0; done < size;) {
        const ssize_t written =
            pwrite(journal->file, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (written < 0)
            return su_fail_errno(error, "cannot write %s", journal->path.bytes);
        done += (size_t)written;
    }
    return true;
}

// Moves `entry` on to the first sound record at or after its offset, or to the file's end.
static bool seek_record(su_journal_entry *entry, const su_journal *journal, su_error *error) {
    char window[4096];
    for (size_t wanted = HEADER; entry->offset < journal->size; wanted = sizeof window) {
        const ssize_t got = pread(journal->file, window, wanted, (off_t)entry->offset);
        if (got < 0)
            return su_fail_errno(error, "cannot read %s", journal->path.bytes);
        if (got < HEADER)
            break;
        memcpy(&entry->header, window, HEADER);
        if (su_record_is_sound(&entry->header, journal->size - entry->offset))
            return true;
        const char *next = memmem(window + 1, (size_t)got - 1, SU_RECORD_MAGIC, MAGIC);
        entry->offset += (uint64_t)(next ? next - window : got - MAGIC + 1);
    }
    entry->offset = journal->size;
    return true;
}

static bool cover_damage(su_journal *journal, uint64_t from, uint64_t to, su_error *error) {
    if (to == journal->size) {
        journal->size = from;
        return ftruncate(journal->file, (off_t)from) == 0 ||
               su_fail_errno(error, "cannot write %s", journal->path.bytes);
    }
    su_record_header cover = {.parts[0].size = to - from - HEADER};
    su_record_seal(&cover);
    return to - from < HEADER || write_at(journal, &cover, HEADER, from, error);
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_runs(const su_record_header *a, uint64_t key, uint32_t run) {
    return a->key != key ? compare_numbers(a->key, key) : compare_numbers(a->run, run);
}

static int compare_entries(const void *first, const void *second) {
    const su_journal_entry *a = first, *b = second;
    const int order = compare_runs(&a->header, b->header.key, b->header.run);
    return order ? order : compare_numbers(a->offset, b->offset);
}

static void keep_last_of_each_run(su_text *index) {
    su_journal_entry *entries = (su_journal_entry *)index->bytes;
    const size_t count = index->length / sizeof *entries;
    if (count == 0)
        return;
    qsort(entries, count, sizeof *entries, compare_entries);
    size_t last = 0;
    for (size_t i = 1; i < count; i++) {
        const su_record_header *header = &entries[i].header;
        last += compare_runs(&entries[last].header, header->key, header->run) != 0;
        entries[last] = entries[i];
    }
    index->length = (last + 1) * sizeof *entries;
}

bool su_journal_scan(su_journal *journal, bool mend, su_error *error) {
    journal->index.length = journal->damaged_places = 0;
    for (uint64_t expected = 0; expected < journal->size;) {
        su_journal_entry entry = {.offset = expected};
        if (!seek_record(&entry, journal, error))
            return false;
        journal->damaged_places += entry.offset > expected;
        if (entry.offset > expected && mend &&
            !cover_damage(journal, expected, entry.offset, error))
            return false;
        if (entry.offset >= journal->size)
            break;
        if (entry.header.key)
            su_text_append(&journal->index, &entry, sizeof entry);
        expected = entry.offset + su_record_offset(&entry.header, SU_PART_COUNT);
    }
    keep_last_of_each_run(&journal->index);
    return !journal->index.failed || su_fail_memory(error);
}

static size_t entries_before(const su_journal *journal, uint64_t key, uint32_t run) {
    const su_journal_entry *entries = (const su_journal_entry *)journal->index.bytes;
    size_t low = 0, high = journal->index.length / sizeof *entries;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (compare_runs(&entries[middle].header, key, run) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const su_journal_entry *su_journal_find(size_t *count, const su_journal *journal, uint64_t key,
                                        int runs) {
    const size_t first = entries_before(journal, key, 0);
    *count = entries_before(journal, key, (uint32_t)runs) - first;
    return *count ? (const su_journal_entry *)journal->index.bytes + first : NULL;
}

bool su_journal_read(su_text *bytes, const su_journal *journal, const su_journal_entry *entry,
                     su_part part) {
    const uint64_t offset = entry->offset + su_record_offset(&entry->header, part);
    const uint64_t size = entry->header.parts[part].size;
    char piece[1 << 15];
    for (bytes->length = 0; bytes->length < size;) {
        const ssize_t got = pread(journal->file, piece, SU_MIN(sizeof piece, size - bytes->length),
                                  (off_t)(offset + bytes->length));
        if (got > 0)
            su_text_append(bytes, piece, (size_t)got);
        if (got <= 0 || bytes->failed)
            return false;
    }
    return su_checksum(bytes->bytes, size, 0) == entry->header.parts[part].checksum;
}

bool su_journal_append(su_journal *journal, const su_text *record, su_error *error) {
    pthread_mutex_lock(&journal->lock);
    const bool written = write_at(journal, record->bytes, record->length, journal->size, error);
    if (written)
        journal->size += record->length;
    else
        cover_damage(journal, journal->size, journal->size, NULL);
    pthread_mutex_unlock(&journal->lock);
    return written;
}
