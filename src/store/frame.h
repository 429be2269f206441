// What comes before a record's parts, and says whose they are and where. docs/results.md gives the
// layout. Each part has its own checksum, so that a reader can take one and pass over the rest.
#pragma once

#include <stdint.h>

#include "core/text.h"

// Both formats' records begin with this, and may follow each other in one journal.
#define SU_FRAME_MARK "swingr"

enum { SU_MAX_PARTS = 32, SU_SMALLEST_FRAME = 64, SU_LARGEST_FRAME = 32 + 32 * SU_MAX_PARTS };

typedef struct {
    char tag[16];                    // padded with NULs
    uint64_t size, checksum, offset; // from the record's start
} su_part;

typedef struct {
    uint64_t key; // of the experiment; 0 for a record that only covers a damaged stretch
    uint32_t run, part_count;
    uint64_t size; // of the whole record
    su_part parts[SU_MAX_PARTS];
} su_frame;

// False unless the `size` bytes begin with a sound frame, whose record takes at most `room`.
bool su_frame_parse(su_frame *frame, const char *bytes, size_t size, uint64_t room);

// For su_guard.is_ours: whether a file is a journal, or what damage has left of one.
bool su_is_journal(const char *bytes, size_t size, const void *unused);

// NULL if there is no such part.
const su_part *su_frame_find(const su_frame *frame, const char *tag);

// Starts zeroed but for the frame's key and run.
typedef struct {
    su_frame frame;
    su_text body;
} su_record_draft;

// The part is whatever has been appended to `body` since the one before. An empty one is left out.
void su_record_end_part(su_record_draft *draft, const char *tag);

// Replaces `record`, and frees the draft.
void su_record_seal(su_text *record, su_record_draft *draft);

// Replaces `frame` by one that makes readers skip `size` bytes, itself included.
void su_frame_cover(su_text *frame, uint64_t size);
