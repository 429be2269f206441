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

enum { MARK = sizeof SU_FRAME_MARK - 1 };

static bool open_file(su_journal *journal, const char *folder, const char *if_in_use,
                      su_error *error) {
    const bool writes = if_in_use;
    const char *path = journal->path.bytes;
    // Without O_NONBLOCK, a pipe in the file's place would never open.
    journal->file = open(path, O_CLOEXEC | O_NONBLOCK | (writes ? O_RDWR | O_CREAT : 0), 0666);
    if (journal->file < 0)
        return su_fail_errno(error, "cannot %s %s", writes ? "write" : "read", path);
    if (writes && flock(journal->file, LOCK_EX | LOCK_NB) != 0)
        return errno != EWOULDBLOCK ? su_fail_errno(error, "cannot lock %s", path)
                                    : su_fail(error, SU_FAILED, "%s %s", folder, if_in_use);
    struct stat status;
    if (fstat(journal->file, &status) != 0 || !S_ISREG(status.st_mode))
        return su_fail(error, SU_FAILED, "%s is not a file", path);
    journal->size = (uint64_t)status.st_size;
    return true;
}

// `if_in_use` is NULL for a reader.
static su_journal *open_journal(const char *folder, const char *if_in_use, su_error *error) {
    su_journal *journal = malloc(sizeof *journal);
    if (journal) {
        *journal = (su_journal){.file = -1, .lock = PTHREAD_MUTEX_INITIALIZER};
        su_text_printf(&journal->path, "%s/" SU_JOURNAL_FILE, folder);
    }
    if (!journal || journal->path.failed)
        su_fail_memory(error);
    else if (open_file(journal, folder, if_in_use, error))
        return journal;
    su_journal_close(journal);
    return NULL;
}

su_journal *su_journal_open_to_read(const char *folder, su_error *error) {
    return open_journal(folder, NULL, error);
}

su_journal *su_journal_open_to_write(const char *folder, const char *if_in_use, su_error *error) {
    return open_journal(folder,
                        if_in_use ? if_in_use
                                  : "is in use by another swingup process; wait for it to finish, "
                                    "or choose another folder",
                        error);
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

// Moves `offset` on to the first sound record at or after it, or to the file's end.
static bool seek_record(uint64_t *offset, su_frame *frame, const su_journal *journal,
                        su_error *error) {
    char window[4096];
    for (size_t wanted = SU_LARGEST_FRAME; *offset < journal->size; wanted = sizeof window) {
        const ssize_t got = pread(journal->file, window, wanted, (off_t)*offset);
        if (got < 0)
            return su_fail_errno(error, "cannot read %s", journal->path.bytes);
        if (got < SU_SMALLEST_FRAME)
            break;
        if (su_frame_parse(frame, window, (size_t)got, journal->size - *offset))
            return true;
        const char *next = memmem(window + 1, (size_t)got - 1, SU_FRAME_MARK, MARK);
        *offset += (uint64_t)(next ? next - window : got - MARK + 1);
    }
    *offset = journal->size;
    return true;
}

static bool cover_damage(su_journal *journal, uint64_t from, uint64_t to, su_error *error) {
    if (to == journal->size) {
        journal->size = from;
        return ftruncate(journal->file, (off_t)from) == 0 ||
               su_fail_errno(error, "cannot write %s", journal->path.bytes);
    }
    if (to - from < SU_SMALLEST_FRAME)
        return true;
    su_text cover = {0};
    su_frame_cover(&cover, to - from);
    const bool covered = cover.failed ? su_fail_memory(error)
                                      : write_at(journal, cover.bytes, cover.length, from, error);
    su_text_free(&cover);
    return covered;
}

static int compare_numbers(uint64_t a, uint64_t b) {
    return (a > b) - (a < b);
}

static int compare_runs(const su_journal_entry *a, uint64_t key, int run) {
    return a->key != key ? compare_numbers(a->key, key) : (a->run > run) - (a->run < run);
}

static int compare_entries(const void *first, const void *second) {
    const su_journal_entry *a = first, *b = second;
    const int order = compare_runs(a, b->key, b->run);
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
        last += compare_runs(&entries[last], entries[i].key, entries[i].run) != 0;
        entries[last] = entries[i];
    }
    index->length = (last + 1) * sizeof *entries;
}

bool su_journal_scan(su_journal *journal, bool mend, su_error *error) {
    journal->index.length = journal->damaged_places = 0;
    for (uint64_t expected = 0; expected < journal->size;) {
        uint64_t offset = expected;
        su_frame frame;
        if (!seek_record(&offset, &frame, journal, error))
            return false;
        journal->damaged_places += offset > expected;
        if (offset > expected && mend && !cover_damage(journal, expected, offset, error))
            return false;
        if (offset >= journal->size)
            break;
        const su_journal_entry entry = {frame.key, offset, (int)frame.run};
        if (entry.key)
            su_text_append(&journal->index, &entry, sizeof entry);
        expected = offset + frame.size;
    }
    keep_last_of_each_run(&journal->index);
    return !journal->index.failed || su_fail_memory(error);
}

static size_t entries_before(const su_journal *journal, uint64_t key, int run) {
    const su_journal_entry *entries = (const su_journal_entry *)journal->index.bytes;
    size_t low = 0, high = journal->index.length / sizeof *entries;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (compare_runs(&entries[middle], key, run) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

const su_journal_entry *su_journal_find(size_t *count, const su_journal *journal, uint64_t key,
                                        int runs) {
    const size_t first = entries_before(journal, key, 0);
    *count = entries_before(journal, key, runs) - first;
    return *count ? (const su_journal_entry *)journal->index.bytes + first : NULL;
}

const su_journal_entry *su_journal_find_run(const su_journal *journal, uint64_t key, int run) {
    size_t count;
    const su_journal_entry *entries = su_journal_find(&count, journal, key, run + 1);
    return count && entries[count - 1].run == run ? &entries[count - 1] : NULL;
}

bool su_record_open(su_record *record, const su_journal *journal, const su_journal_entry *entry) {
    const ssize_t got =
        entry ? pread(journal->file, record->start, sizeof record->start, (off_t)entry->offset) : 0;
    record->journal = journal;
    record->entry = entry;
    record->start_size = got > 0 ? (size_t)got : 0;
    return su_frame_parse(&record->frame, record->start, record->start_size, UINT64_MAX);
}

bool su_record_read(su_text *bytes, const su_record *record, const su_part *part) {
    const size_t first = bytes->length;
    if (part->offset < record->start_size)
        su_text_append(bytes, record->start + part->offset,
                       SU_MIN(part->size, record->start_size - part->offset));
    char piece[1 << 15];
    for (size_t done; !bytes->failed && (done = bytes->length - first) < part->size;) {
        const ssize_t got =
            pread(record->journal->file, piece, SU_MIN(sizeof piece, part->size - done),
                  (off_t)(record->entry->offset + part->offset + done));
        if (got <= 0)
            return false;
        su_text_append(bytes, piece, (size_t)got);
    }
    return !bytes->failed &&
           su_checksum(part->size ? bytes->bytes + first : "", part->size, 0) == part->checksum;
}

bool su_record_part(su_text *bytes, const su_record *record, const char *tag) {
    const su_part *part = su_frame_find(&record->frame, tag);
    bytes->length = 0;
    return !part || su_record_read(bytes, record, part);
}

bool su_journal_append(su_journal *journal, const su_text *record, su_error *error) {
    if (record->failed)
        return su_fail_memory(error);
    pthread_mutex_lock(&journal->lock);
    const bool written = write_at(journal, record->bytes, record->length, journal->size, error);
    if (written)
        journal->size += record->length;
    else
        cover_damage(journal, journal->size, journal->size, NULL);
    pthread_mutex_unlock(&journal->lock);
    return written;
}

json_t *su_journal_document(const su_journal *journal, uint64_t key) {
    su_record record;
    su_text text = {0};
    const bool read = su_record_open(&record, journal, su_journal_find_run(journal, key, 0)) &&
                      su_record_part(&text, &record, "json");
    json_t *document =
        read ? json_loadb(text.bytes, text.length, JSON_REJECT_DUPLICATES, NULL) : NULL;
    su_text_free(&text);
    return document;
}

bool su_journal_add_document(su_journal *journal, uint64_t key, const json_t *document,
                             su_error *error) {
    su_record_draft draft = {.frame.key = key};
    su_dump_json(&draft.body, document, JSON_COMPACT);
    su_record_end_part(&draft, "json");
    su_text record = {0};
    su_record_seal(&record, &draft);
    const bool added = su_journal_append(journal, &record, error);
    su_text_free(&record);
    return added;
}

static int collect(const char *bytes, size_t size, void *text) {
    su_text_append(text, bytes, size);
    return 0;
}

void su_dump_json(su_text *text, const json_t *value, size_t flags) {
    text->failed |= json_dump_callback(value, collect, text, flags | JSON_ENCODE_ANY) != 0;
}
