#include "store/frame.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#include "core/checksum.h"
#include "core/numeric.h"

typedef struct {
    char magic[8];
    uint64_t checksum; // of the rest of the frame
    uint64_t key;
    uint32_t run, part_count;
} frame_head;

// A row of the table of parts is a su_part without its offset.
enum { ROW = offsetof(su_part, offset), SUMMED_FROM = offsetof(frame_head, key) };

// Format 1 had fixed scores in its frame, and then four parts.
enum { FIRST_FRAME = 176, FIRST_TABLE = 112 };

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(frame_head) == 32 && ROW == 32,
               "these are stored as they are: another layout needs another format version");

static const char MAGIC[] = SU_FRAME_MARK "n2", FIRST_MAGIC[] = SU_FRAME_MARK "un";

static void list_first_parts(su_frame *frame, const char *bytes, uint64_t checksum) {
    static const char TAGS[][16] = {"platform", "curve-1", "traces-1", "policy"};
    for (size_t i = 0; i < SU_COUNT_OF(TAGS); i++) {
        su_part *part = &frame->parts[frame->part_count++];
        memcpy(part->tag, TAGS[i], sizeof part->tag);
        memcpy(&part->size, bytes + FIRST_TABLE + 16 * i, sizeof part->size);
        memcpy(&part->checksum, bytes + FIRST_TABLE + 16 * i + 8, sizeof part->checksum);
    }
    frame->parts[frame->part_count] =
        (su_part){"outcome-1", FIRST_FRAME - SUMMED_FROM, checksum, SUMMED_FROM};
}

bool su_frame_parse(su_frame *frame, const char *bytes, size_t size, uint64_t room) {
    frame_head head;
    if (size < sizeof head)
        return false;
    memcpy(&head, bytes, sizeof head);
    const bool first = memcmp(head.magic, FIRST_MAGIC, sizeof head.magic) == 0;
    if (!first &&
        (memcmp(head.magic, MAGIC, sizeof head.magic) != 0 || head.part_count > SU_MAX_PARTS))
        return false;
    const size_t length = first ? FIRST_FRAME : sizeof head + (size_t)head.part_count * ROW;
    if (length > size || length > room || head.run >= INT_MAX ||
        head.checksum != su_checksum(bytes + SUMMED_FROM, length - SUMMED_FROM, 0))
        return false;

    *frame = (su_frame){.key = head.key, .run = head.run, .size = length};
    if (first)
        list_first_parts(frame, bytes, head.checksum);
    else
        for (; frame->part_count < head.part_count; frame->part_count++)
            memcpy(&frame->parts[frame->part_count],
                   bytes + sizeof head + (size_t)frame->part_count * ROW, ROW);
    for (su_part *part = frame->parts; part < frame->parts + frame->part_count; part++) {
        if (part->size > room - frame->size)
            return false;
        part->tag[sizeof part->tag - 1] = '\0';
        part->offset = frame->size;
        frame->size += part->size;
    }
    frame->part_count += first; // the one that lies inside the frame
    return true;
}

// A kill can leave the first bytes of a frame, and a power cut a stretch of zeros.
bool su_is_journal(const char *bytes, size_t size, const void *unused) {
    (void)unused;
    const size_t mark = strlen(SU_FRAME_MARK);
    su_frame frame;
    const char *end = bytes + size;
    for (const char *at = bytes; (at = memmem(at, (size_t)(end - at), SU_FRAME_MARK, mark)); at++)
        if (su_frame_parse(&frame, at, (size_t)(end - at), UINT64_MAX))
            return true;
    return (size < SU_LARGEST_FRAME && memcmp(bytes, SU_FRAME_MARK, SU_MIN(size, mark)) == 0) ||
           (bytes[0] == 0 && memcmp(bytes, bytes + 1, size - 1) == 0);
}

const su_part *su_frame_find(const su_frame *frame, const char *tag) {
    for (const su_part *part = frame->parts; part < frame->parts + frame->part_count; part++)
        if (strcmp(part->tag, tag) == 0)
            return part;
    return NULL;
}

void su_record_end_part(su_record_draft *draft, const char *tag) {
    su_frame *frame = &draft->frame;
    const size_t size = draft->body.length - frame->size;
    draft->body.failed |= size > 0 && frame->part_count == SU_MAX_PARTS;
    if (draft->body.failed || size == 0)
        return;
    su_part *part = &frame->parts[frame->part_count++];
    *part =
        (su_part){.size = size, .checksum = su_checksum(draft->body.bytes + frame->size, size, 0)};
    snprintf(part->tag, sizeof part->tag, "%s", tag);
    frame->size += size;
}

static void write_frame(su_text *record, const su_frame *frame) {
    frame_head head = {.key = frame->key, .run = frame->run, .part_count = frame->part_count};
    memcpy(head.magic, MAGIC, sizeof head.magic);
    record->length = 0;
    su_text_append(record, &head, sizeof head);
    for (uint32_t i = 0; i < frame->part_count; i++)
        su_text_append(record, &frame->parts[i], ROW);
    if (record->failed)
        return;
    head.checksum = su_checksum(record->bytes + SUMMED_FROM, record->length - SUMMED_FROM, 0);
    memcpy(record->bytes, &head, sizeof head);
}

void su_record_seal(su_text *record, su_record_draft *draft) {
    write_frame(record, &draft->frame);
    su_text_append(record, draft->body.bytes, draft->body.length);
    record->failed |= draft->body.failed;
    su_text_free(&draft->body);
}

void su_frame_cover(su_text *frame, uint64_t size) {
    write_frame(frame, &(su_frame){.part_count = 1, .parts[0].size = size - SU_SMALLEST_FRAME});
}
