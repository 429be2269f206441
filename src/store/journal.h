// The one file that holds every finished run, as records in the order in which they arrived.
// Records are only ever added. Where a run has several, the last counts.
#pragma once

#include <jansson.h>
#include <pthread.h>

#include "store/frame.h"

typedef struct {
    uint64_t key, offset;
    int run;
} su_journal_entry;

typedef struct {
    su_text path;
    int file;
    uint64_t size;
    su_text index;         // su_journal_entry, by key and then run
    size_t damaged_places; // stretches that hold no sound record
    pthread_mutex_t lock;
} su_journal;

// For writing, it makes the file if need be, and keeps all other writers out until it is closed.
// If one has it already, the error ends with `if_in_use`.
su_journal *su_journal_open_to_write(const char *folder, const char *if_in_use, su_error *error);
su_journal *su_journal_open_to_read(const char *folder, su_error *error);
void su_journal_close(su_journal *journal);

// Builds the index. With `mend`, it also marks damaged stretches so that they are found no more.
bool su_journal_scan(su_journal *journal, bool mend, su_error *error);

// The entries under one key whose run is below `runs`, by run.
const su_journal_entry *su_journal_find(size_t *count, const su_journal *journal, uint64_t key,
                                        int runs);

// NULL if the index has no such run.
const su_journal_entry *su_journal_find_run(const su_journal *journal, uint64_t key, int run);

// One record, open for reading.
typedef struct {
    const su_journal *journal;
    const su_journal_entry *entry;
    su_frame frame;
    char start[1 << 13]; // which holds the frame and the small parts
    size_t start_size;
} su_record;

// False if its frame is damaged, or `entry` is NULL.
bool su_record_open(su_record *record, const su_journal *journal, const su_journal_entry *entry);

// Appends the part. False if it cannot be read or fails its checksum.
bool su_record_read(su_text *bytes, const su_record *record, const su_part *part);

// The same by its tag, but it replaces `bytes`. They stay empty if the record has no such part.
bool su_record_part(su_text *bytes, const su_record *record, const char *tag);

// Safe from several threads. It neither syncs nor updates the index.
bool su_journal_append(su_journal *journal, const su_text *record, su_error *error);

// A record that holds JSON and no run. NULL if there is no sound one under that key.
json_t *su_journal_document(const su_journal *journal, uint64_t key);
bool su_journal_add_document(su_journal *journal, uint64_t key, const json_t *document,
                             su_error *error);

// Appends JSON, with jansson's flags.
void su_dump_json(su_text *text, const json_t *value, size_t flags);
