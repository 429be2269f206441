// One finished run as bytes: a header, and then its parts. docs/results.md gives the layout.
#pragma once

#include "store/platform.h"
#include "store/run_result.h"

#define SU_RECORD_MAGIC "swingrun"

// Each has its own checksum, so that a reader can take one and pass over the rest.
typedef enum {
    SU_PART_PLATFORM,
    SU_PART_CURVE,
    SU_PART_TRACES,
    SU_PART_POLICY, // the policy file; empty unless the run is ok
    SU_PART_COUNT
} su_part;

typedef struct {
    char magic[8];
    uint64_t checksum; // of the fields below
    uint64_t key;      // of the experiment; 0 for a record that only covers a damaged stretch
    uint32_t run, status;
    int64_t steps, episodes;
    double seconds, score[SU_METRIC_COUNT];
    struct {
        uint64_t size, checksum;
    } parts[SU_PART_COUNT];
} su_record_header;

// Appends the whole record.
void su_record_encode(su_text *record, uint64_t key, const su_run_output *output,
                      const su_platform *platform);

// Sets the magic and the checksum.
void su_record_seal(su_record_header *header);

// Whether the header is sealed and sensible, and its record takes at most `room` bytes.
bool su_record_is_sound(const su_record_header *header, uint64_t room);

// From the record's start. SU_PART_COUNT gives the record's size.
uint64_t su_record_offset(const su_record_header *header, su_part part);

// Without its curve.
su_run_result su_record_result(const su_record_header *header);

// These are false if the part makes no sense, or the arena fails.
bool su_decode_platform(su_platform *platform, const su_text *part);
bool su_decode_curve(su_run_result *result, su_arena *arena, const su_text *part);
bool su_decode_traces(su_trace *before, su_trace *after, su_arena *arena, const su_text *part);
