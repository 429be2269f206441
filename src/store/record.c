#include "store/record.h"

#include <math.h>
#include <string.h>

#include "policy/policy_file.h"

// The cause of a divergence follows it.
typedef struct {
    uint32_t status, inexact;
    int64_t steps, episodes;
    double seconds;
} outcome;

typedef struct {
    uint64_t key;
    uint32_t run, status;
    int64_t steps, episodes;
    double seconds, scores[7];
} first_outcome;

_Static_assert(sizeof(outcome) == 32 && sizeof(su_curve_point) == 24 && sizeof(su_platform) == 256,
               "these are stored as they are: another layout needs another tag");

static const char ROBUSTNESS[] = "robustness";

const char *const su_first_measures[] = {SU_TRAIN,      SU_TEST,       "return_100",   "height_100",
                                         "height_rest", "peak_height", "held_upright", NULL};

static void put_name(su_text *bytes, const char *name) {
    su_text_append(bytes, name, strlen(name) + 1);
}

// Those of robustness have a part to themselves, since they may be added later.
static void put_measures(su_record_draft *draft, const su_measure *measures, size_t count,
                         bool of_robustness) {
    for (const su_measure *m = measures; m < measures + count; m++)
        if (su_is_robustness(m->name) == of_robustness) {
            put_name(&draft->body, m->name);
            su_text_append(&draft->body, &m->value, sizeof m->value);
        }
    su_record_end_part(draft, of_robustness ? ROBUSTNESS : "measures");
}

static void put_curves(su_record_draft *draft, const su_curve *curves, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint64_t points = curves[i].count;
        put_name(&draft->body, curves[i].name);
        su_text_append(&draft->body, &points, sizeof points);
        su_text_append(&draft->body, curves[i].points, points * sizeof(su_curve_point));
    }
    su_record_end_part(draft, "curves");
}

static void put_trace(su_record_draft *draft, const su_trace *trace, const char *tag) {
    if (trace->rows > 0)
        su_trace_encode(&draft->body, trace);
    su_record_end_part(draft, tag);
}

static void put_policy(su_record_draft *draft, const su_policy *policy, const char *tag) {
    if (policy)
        su_policy_encode(&draft->body, policy);
    su_record_end_part(draft, tag);
}

void su_record_encode(su_text *record, uint64_t key, const su_run_output *output,
                      const su_platform *platform) {
    const su_run_result *run = &output->result;
    su_record_draft draft = {.frame = {.key = key, .run = (uint32_t)run->run}};
    const outcome came_to = {run->status, run->inexact, run->steps, run->episodes, run->seconds};
    su_text_append(&draft.body, &came_to, sizeof came_to);
    put_name(&draft.body, run->cause ? run->cause : "");
    su_record_end_part(&draft, "outcome");
    su_text_append(&draft.body, platform, sizeof *platform);
    su_record_end_part(&draft, "platform");
    if (run->measures) {
        put_measures(&draft, run->measures, run->measure_count, false);
        put_measures(&draft, run->measures, run->measure_count, true);
    }
    put_curves(&draft, run->curves, run->curve_count);
    put_trace(&draft, &output->before, "before");
    put_trace(&draft, &output->after, "after");
    put_policy(&draft, output->policy, SU_FINAL_POLICY);
    put_policy(&draft, output->best, SU_BEST_POLICY);
    su_record_seal(record, &draft);
}

// Takes one part after another apart. `failed` sticks, and what is taken after that is zero.
typedef struct {
    const su_record *record;
    su_arena *arena;
    su_text part;
    size_t at;
    bool failed;
} reader;

// False if the part is absent.
static bool begin(reader *r, const char *tag) {
    r->at = 0;
    r->failed |= !su_record_part(&r->part, r->record, tag);
    return !r->failed && r->part.length > 0;
}

static size_t left(const reader *r) {
    return r->failed ? 0 : r->part.length - r->at;
}

static void take(reader *r, void *bytes, size_t size) {
    r->failed |= size > left(r);
    if (r->failed) {
        memset(bytes, 0, size);
        return;
    }
    memcpy(bytes, r->part.bytes + r->at, size);
    r->at += size;
}

static void *take_array(reader *r, uint64_t count, size_t size) {
    void *array = count <= left(r) / size ? su_arena_scratch(r->arena, count, size) : NULL;
    r->failed |= !array;
    if (array && count)
        take(r, array, count * size);
    return array;
}

static const char *take_name(reader *r) {
    const char *name = take_array(r, left(r) ? strlen(r->part.bytes + r->at) + 1 : 1, 1);
    return name ? name : "";
}

static su_curve take_curve(reader *r, const char *name, uint64_t count) {
    const su_curve_point *points = take_array(r, count, sizeof *points);
    su_curve_point last = {0};
    for (size_t i = 0; !r->failed && i < count; last = points[i++])
        r->failed = points[i].steps < last.steps || points[i].episodes < last.episodes ||
                    !isfinite(points[i].score);
    return (su_curve){name, points, count};
}

static void take_first_outcome(su_run_result *run, su_text *measures, reader *r) {
    first_outcome stored;
    take(r, &stored, sizeof stored);
    *run = (su_run_result){.status = stored.status,
                           .cause = "",
                           .steps = stored.steps,
                           .episodes = stored.episodes,
                           .seconds = stored.seconds};
    for (size_t i = 0; i < SU_COUNT_OF(stored.scores); i++)
        if (isfinite(stored.scores[i]))
            su_text_append(measures, &(su_measure){su_first_measures[i], stored.scores[i]},
                           sizeof(su_measure));
}

static void take_outcome(su_run_result *run, reader *r) {
    outcome stored;
    take(r, &stored, sizeof stored);
    *run = (su_run_result){.status = stored.status,
                           .cause = take_name(r),
                           .inexact = stored.inexact,
                           .steps = stored.steps,
                           .episodes = stored.episodes,
                           .seconds = stored.seconds};
}

static void take_measures(su_text *measures, reader *r, const char *tag) {
    for (begin(r, tag); left(r);) {
        su_measure measure = {.name = take_name(r)};
        take(r, &measure.value, sizeof measure.value);
        measure.value = isfinite(measure.value) ? measure.value : NAN;
        su_text_append(measures, &measure, sizeof measure);
    }
}

static void take_curves(su_text *curves, reader *r) {
    if (begin(r, "curve-1")) {
        const su_curve curve = take_curve(r, SU_TRAIN, left(r) / sizeof(su_curve_point));
        su_text_append(curves, &curve, sizeof curve);
    }
    for (begin(r, "curves"); left(r);) {
        const char *name = take_name(r);
        uint64_t count;
        take(r, &count, sizeof count);
        const su_curve curve = take_curve(r, name, count);
        su_text_append(curves, &curve, sizeof curve);
    }
}

// Moves a list into the arena.
static void *keep(size_t *count, reader *r, su_text *list, size_t size) {
    void *kept = su_arena_copy(r->arena, list->bytes, list->length);
    r->arena->failed |= list->failed;
    *count = list->length / size;
    su_text_free(list);
    return kept;
}

static bool finish(reader *r) {
    r->arena->failed |= r->part.failed;
    su_text_free(&r->part);
    return !r->failed && !r->arena->failed;
}

bool su_record_result(su_run_result *result, su_platform *platform, su_arena *arena,
                      const su_record *record) {
    reader r = {.record = record, .arena = arena};
    su_text measures = {0}, curves = {0};
    if (begin(&r, "outcome-1")) {
        take_first_outcome(result, &measures, &r);
    } else {
        begin(&r, "outcome");
        take_outcome(result, &r);
    }
    result->run = record->entry->run;
    take_measures(&measures, &r, "measures");
    take_measures(&measures, &r, ROBUSTNESS);
    result->measures = keep(&result->measure_count, &r, &measures, sizeof(su_measure));
    take_curves(&curves, &r);
    result->curves = keep(&result->curve_count, &r, &curves, sizeof(su_curve));
    begin(&r, "platform");
    take(&r, platform, sizeof *platform);
    for (int i = 0; i < SU_PLATFORM_FACTS; i++)
        platform->fact[i][sizeof platform->fact[i] - 1] = '\0';
    return finish(&r) && (uint32_t)result->status <= SU_RUN_UNTRAINED && result->steps >= 0 &&
           result->episodes >= 0 && isfinite(result->seconds) && result->seconds >= 0;
}

static void take_first_trace(su_trace *trace, reader *r) {
    enum { MOST_COLUMNS = 25 };
    uint32_t shape[2];
    take(r, shape, sizeof shape);
    r->failed |= shape[0] > SU_MAX_TRACE_STEPS + 1 || shape[1] > MOST_COLUMNS;
    if (r->failed)
        return;
    *trace = (su_trace){.rows = (int)shape[0], .columns = (int)shape[1]};
    trace->names = SU_SCRATCH(r->arena, const char *, shape[1]);
    for (int i = 0; trace->names && i < trace->columns; i++)
        trace->names[i] = take_name(r);
    trace->values = take_array(r, (uint64_t)shape[0] * shape[1], sizeof(float));
}

static void take_trace(su_trace *trace, reader *r, const char *tag) {
    if (begin(r, tag))
        r->failed = !su_trace_decode(trace, r->arena, r->part.bytes, r->part.length);
}

bool su_record_traces(su_trace *before, su_trace *after, bool *undrawn, su_arena *arena,
                      const su_record *record) {
    reader r = {.record = record, .arena = arena};
    *before = *after = (su_trace){0};
    *undrawn = begin(&r, "traces-1");
    if (*undrawn) {
        take_first_trace(before, &r);
        take_first_trace(after, &r);
    }
    take_trace(before, &r, "before");
    take_trace(after, &r, "after");
    return finish(&r);
}

static bool copy_parts(su_record_draft *draft, const su_record *record, const char *except) {
    const su_frame *frame = &record->frame;
    *draft = (su_record_draft){.frame = {.key = frame->key, .run = frame->run}};
    bool read = true;
    for (const su_part *part = frame->parts; part < frame->parts + frame->part_count; part++)
        if (!except || strcmp(part->tag, except) != 0) {
            read &= su_record_read(&draft->body, record, part);
            su_record_end_part(draft, part->tag);
        }
    return read;
}

bool su_record_read_whole(su_text *bytes, su_run_result *result, su_platform *platform,
                          su_arena *arena, const su_journal *journal,
                          const su_journal_entry *entry) {
    su_record record;
    su_record_draft draft;
    if (!su_record_open(&record, journal, entry))
        return false;
    const bool read = copy_parts(&draft, &record, NULL);
    su_record_seal(bytes, &draft);
    arena->failed |= bytes->failed;
    return read && su_record_result(result, platform, arena, &record);
}

bool su_record_is_intact(const su_journal *journal, const su_journal_entry *entry) {
    su_text bytes = {0};
    su_arena arena = {0};
    su_run_result result;
    su_platform platform;
    const bool intact = su_record_read_whole(&bytes, &result, &platform, &arena, journal, entry);
    su_text_free(&bytes);
    su_arena_free(&arena);
    return intact;
}

bool su_record_amend(su_text *amended, const su_record *record, const su_measure *robustness,
                     size_t count) {
    su_record_draft draft;
    const bool read = copy_parts(&draft, record, ROBUSTNESS);
    put_measures(&draft, robustness, count, true);
    su_record_seal(amended, &draft);
    return read && !amended->failed;
}
