#include "store/record.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include "core/checksum.h"
#include "policy/policy_file.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ && sizeof(su_record_header) == 176 &&
                   sizeof(su_curve_point) == 24 && sizeof(su_platform) == 256,
               "these are stored as they are: another layout needs another format version");

enum { MAX_TRACE_COLUMNS = SU_MAX_CONTROLS + 1 + SU_MAX_SIGNALS };

// The names follow, each ending in NUL, and then the values.
typedef struct {
    uint32_t rows, columns;
} trace_header;

static uint64_t header_checksum(const su_record_header *header) {
    const size_t from = offsetof(su_record_header, key);
    return su_checksum((const char *)header + from, sizeof *header - from, 0);
}

void su_record_seal(su_record_header *header) {
    memcpy(header->magic, SU_RECORD_MAGIC, sizeof header->magic);
    header->checksum = header_checksum(header);
}

static void encode_trace(su_text *record, const su_trace *trace) {
    const trace_header header = {(uint32_t)trace->rows, (uint32_t)trace->columns};
    su_text_append(record, &header, sizeof header);
    for (int i = 0; i < trace->columns; i++)
        su_text_append(record, trace->names[i], strlen(trace->names[i]) + 1);
    su_text_append(record, trace->values, sizeof(float) * header.rows * header.columns);
}

// The part is whatever has been appended since the one before it.
static void end_part(su_record_header *header, su_part part, const su_text *record, size_t start) {
    if (record->failed)
        return;
    start += su_record_offset(header, part);
    header->parts[part].size = record->length - start;
    header->parts[part].checksum = su_checksum(record->bytes + start, record->length - start, 0);
}

void su_record_encode(su_text *record, uint64_t key, const su_run_output *output,
                      const su_platform *platform) {
    const su_run_result *result = &output->result;
    su_record_header header = {.key = key,
                               .run = (uint32_t)result->run,
                               .status = result->status,
                               .steps = result->steps,
                               .episodes = result->episodes,
                               .seconds = result->seconds};
    memcpy(header.score, result->score, sizeof header.score);
    const size_t start = record->length;
    su_text_append(record, &header, sizeof header);

    su_text_append(record, platform, sizeof *platform);
    end_part(&header, SU_PART_PLATFORM, record, start);
    su_text_append(record, result->curve, result->curve_points * sizeof *result->curve);
    end_part(&header, SU_PART_CURVE, record, start);
    encode_trace(record, &output->before);
    encode_trace(record, &output->after);
    end_part(&header, SU_PART_TRACES, record, start);
    if (output->policy)
        su_policy_encode(record, output->policy);
    end_part(&header, SU_PART_POLICY, record, start);

    su_record_seal(&header);
    if (!record->failed)
        memcpy(record->bytes + start, &header, sizeof header);
}

bool su_record_is_sound(const su_record_header *header, uint64_t room) {
    if (memcmp(header->magic, SU_RECORD_MAGIC, sizeof header->magic) != 0 ||
        header->checksum != header_checksum(header) || room < sizeof *header)
        return false;
    room -= sizeof *header;
    for (int part = 0; part < SU_PART_COUNT; part++) {
        if (header->parts[part].size > room)
            return false;
        room -= header->parts[part].size;
    }
    return header->run < INT_MAX && header->status <= SU_RUN_DIVERGED && header->steps >= 0 &&
           header->episodes >= 0 && isfinite(header->seconds) && header->seconds >= 0;
}

uint64_t su_record_offset(const su_record_header *header, su_part part) {
    uint64_t offset = sizeof *header;
    for (su_part earlier = 0; earlier < part; earlier++)
        offset += header->parts[earlier].size;
    return offset;
}

su_run_result su_record_result(const su_record_header *header) {
    su_run_result result = {.run = (int)header->run,
                            .status = header->status,
                            .steps = header->steps,
                            .episodes = header->episodes,
                            .seconds = header->seconds};
    memcpy(result.score, header->score, sizeof result.score);
    return result;
}

bool su_decode_platform(su_platform *platform, const su_text *part) {
    if (part->length != sizeof *platform)
        return false;
    memcpy(platform, part->bytes, sizeof *platform);
    for (int i = 0; i < SU_PLATFORM_FACTS; i++)
        if (!memchr(platform->fact[i], '\0', sizeof platform->fact[i]))
            return false;
    return true;
}

bool su_decode_curve(su_run_result *result, su_arena *arena, const su_text *part) {
    const size_t points = part->length / sizeof(su_curve_point);
    if (points * sizeof(su_curve_point) != part->length || points > SU_MAX_CURVE_POINTS)
        return false;
    su_curve_point *curve = su_arena_copy(arena, part->bytes, part->length);
    if (!curve)
        return false;
    su_curve_point last = {0};
    for (size_t i = 0; i < points; last = curve[i++])
        if (curve[i].steps < last.steps || curve[i].episodes < last.episodes ||
            !isfinite(curve[i].score))
            return false;
    result->curve = curve;
    result->curve_points = points;
    return true;
}

// Returns where the trace ends, or NULL.
static const char *decode_trace(su_trace *trace, su_arena *arena, const char *at, const char *end) {
    trace_header header;
    if (!at || (size_t)(end - at) < sizeof header)
        return NULL;
    memcpy(&header, at, sizeof header);
    at += sizeof header;
    if (header.rows > SU_MAX_TRACE_STEPS + 1 || header.columns > MAX_TRACE_COLUMNS)
        return NULL;
    *trace = (su_trace){.rows = (int)header.rows, .columns = (int)header.columns};
    trace->names = SU_SCRATCH(arena, const char *, header.columns);
    for (int i = 0; trace->names && i < trace->columns; i++) {
        const char *name_end = memchr(at, '\0', (size_t)(end - at));
        if (!name_end)
            return NULL;
        trace->names[i] = su_arena_string(arena, at);
        at = name_end + 1;
    }
    const size_t size = sizeof(float) * header.rows * header.columns;
    if ((size_t)(end - at) < size)
        return NULL;
    trace->values = su_arena_copy(arena, at, size);
    return arena->failed ? NULL : at + size;
}

bool su_decode_traces(su_trace *before, su_trace *after, su_arena *arena, const su_text *part) {
    if (part->length == 0)
        return false;
    const char *end = part->bytes + part->length;
    return decode_trace(after, arena, decode_trace(before, arena, part->bytes, end), end) == end;
}
