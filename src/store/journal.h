// The one file that holds every finished run, as records in the order in which they arrived.
// Records are only ever added. Where a run has several, the last counts.
#pragma once

#include <pthread.h>

#include "store/record.h"

typedef struct {
    su_record_header header;
    uint64_t offset;
} su_journal_entry;

typedef struct {
    su_text path;
    int file;
    uint64_t size;
    su_text index;         // su_journal_entry, by key and then run
    size_t damaged_places; // stretches that hold no sound record
    pthread_mutex_t lock;
} su_journal;

typedef enum { SU_JOURNAL_READ, SU_JOURNAL_WRITE } su_journal_mode;

// For writing, it makes the file if need be, and keeps all other writers out until it is closed.
su_journal *su_journal_open(const char *folder, su_journal_mode mode, su_error *error);
void su_journal_close(su_journal *journal);

// Builds the index. With `mend`, it also marks damaged stretches so that they are found no more.
bool su_journal_scan(su_journal *journal, bool mend, su_error *error);

// The entries of one experiment whose run is below `runs`, by run.
const su_journal_entry *su_journal_find(size_t *count, const su_journal *journal, uint64_t key,
                                        int runs);

// Replaces `bytes`. False if the part cannot be read or fails its checksum.
bool su_journal_read(su_text *bytes, const su_journal *journal, const su_journal_entry *entry,
                     su_part part);

// Safe from several threads. It neither syncs nor updates the index.
bool su_journal_append(su_journal *journal, const su_text *record, su_error *error);
