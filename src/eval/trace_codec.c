// A trace is stored as its sizes, its names, and then one column of numbers after another. Most of
// a drawing's columns never change or repeat another, and so take a few bytes.
#include <math.h>
#include <string.h>

#include "core/numeric.h"
#include "eval/trace.h"

// A column begins with one of these. SMALL + n stands for a constant n, and nothing follows it.
enum { CONSTANT, REPEAT, QUANTIZED, SMALL, MOST_SMALL = 8 };
// Two codes fill three bytes.
enum { CODE_BITS = 12, NAN_CODE = (1 << CODE_BITS) - 1, TOP_CODE = NAN_CODE - 1, PAIR_SIZE = 3 };
enum { MAX_COLUMNS = 1 << 10 };
enum { KIND, INK, X, Y, X2, Y2, SIZE, MARK_COLUMNS };

typedef struct {
    uint16_t rows, columns, marks, has_titles;
    double step_seconds;
} header;

typedef struct {
    float *values; // [rows][columns]
    size_t rows, columns;
} matrix;

static float *cell(matrix m, size_t row, size_t column) {
    return m.values + row * m.columns + column;
}

static bool same_column(matrix m, size_t a, size_t b) {
    for (size_t row = 0; row < m.rows; row++)
        if (*cell(m, row, a) != *cell(m, row, b))
            return false;
    return true;
}

static uint32_t code_of(double value, double low, double codes_per_unit) {
    return isfinite(value) ? (uint32_t)lrint((value - low) * codes_per_unit) : NAN_CODE;
}

static void put_codes(su_text *bytes, matrix m, size_t column) {
    float range[2] = {INFINITY, -INFINITY};
    for (size_t row = 0; row < m.rows; row++) {
        const float value = *cell(m, row, column);
        if (isfinite(value)) {
            range[0] = SU_MIN(range[0], value);
            range[1] = SU_MAX(range[1], value);
        }
    }
    su_text_append(bytes, range, sizeof range);
    const double span = (double)range[1] - range[0], scale = span > 0 ? TOP_CODE / span : 0;
    char pairs[256 * PAIR_SIZE];
    size_t length = 0;
    for (size_t row = 0; row < m.rows; row += 2) {
        uint32_t pair = code_of(*cell(m, row, column), range[0], scale);
        if (row + 1 < m.rows)
            pair |= code_of(*cell(m, row + 1, column), range[0], scale) << CODE_BITS;
        memcpy(pairs + length, &pair, PAIR_SIZE);
        length += PAIR_SIZE;
        if (length == sizeof pairs || row + 2 >= m.rows) {
            su_text_append(bytes, pairs, length);
            length = 0;
        }
    }
}

static void put_column(su_text *bytes, matrix m, size_t column) {
    const float first = *cell(m, 0, column);
    size_t same = 0;
    while (same < m.rows && *cell(m, same, column) == first)
        same++;
    const bool constant = same == m.rows;
    if (constant && first >= 0 && first <= MOST_SMALL && first == floorf(first)) {
        su_text_append(bytes, &(uint8_t){(uint8_t)(SMALL + first)}, 1);
        return;
    }
    uint32_t twin = 0;
    while (!constant && twin < column && !same_column(m, twin, column))
        twin++;
    const uint8_t form = constant ? CONSTANT : twin < column ? REPEAT : QUANTIZED;
    su_text_append(bytes, &form, sizeof form);
    if (form == QUANTIZED)
        put_codes(bytes, m, column);
    else
        su_text_append(bytes, constant ? (const void *)&first : &twin, sizeof twin);
}

static void put_names(su_text *bytes, const char *const *names, int count) {
    for (int i = 0; names && i < count; i++)
        su_text_append(bytes, names[i], strlen(names[i]) + 1);
}

// A trace's row, and then the numbers of each of its marks.
static matrix make_matrix(su_arena *arena, const header *h) {
    matrix m = {.rows = h->rows, .columns = h->columns + (size_t)h->marks * MARK_COLUMNS};
    m.values = SU_SCRATCH(arena, float, m.rows *m.columns);
    return m;
}

void su_trace_encode(su_text *bytes, const su_trace *trace) {
    const header h = {(uint16_t)trace->rows, (uint16_t)trace->columns, (uint16_t)trace->mark_count,
                      trace->titles != NULL, trace->step_seconds};
    su_text_append(bytes, &h, sizeof h);
    put_names(bytes, trace->names, trace->columns);
    put_names(bytes, trace->titles, trace->columns);
    su_arena arena = {0};
    const matrix m = make_matrix(&arena, &h);
    for (size_t row = 0; m.values && row < m.rows; row++) {
        memcpy(cell(m, row, 0), trace->values + row * h.columns, h.columns * sizeof(float));
        for (size_t i = 0; i < h.marks; i++) {
            const su_mark k = trace->marks[row * h.marks + i];
            const float numbers[] = {(float)k.kind, (float)k.ink, k.x, k.y, k.x2, k.y2, k.size};
            memcpy(cell(m, row, h.columns + i * MARK_COLUMNS), numbers, sizeof numbers);
        }
    }
    for (size_t column = 0; m.values && m.rows && column < m.columns; column++)
        put_column(bytes, m, column);
    bytes->failed |= arena.failed;
    su_arena_free(&arena);
}

typedef struct {
    const char *next, *end;
} cursor;

static bool take(cursor *c, void *value, size_t size) {
    if ((size_t)(c->end - c->next) < size)
        return false;
    memcpy(value, c->next, size);
    c->next += size;
    return true;
}

static const char **take_names(cursor *c, su_arena *arena, size_t count) {
    const char **names = SU_SCRATCH(arena, const char *, count);
    for (size_t i = 0; names && i < count; i++) {
        const char *end = memchr(c->next, '\0', (size_t)(c->end - c->next));
        if (!end)
            return NULL;
        names[i] = su_arena_string(arena, c->next);
        c->next = end + 1;
    }
    return names;
}

static bool take_column(cursor *c, matrix m, size_t column) {
    uint8_t form;
    uint32_t twin = 0;
    float range[2] = {0};
    if (!take(c, &form, sizeof form))
        return false;
    if (form >= SMALL)
        range[0] = (float)(form - SMALL);
    else if (form == REPEAT ? !take(c, &twin, sizeof twin) || twin >= column
                            : !take(c, range, form == CONSTANT ? sizeof *range : sizeof range))
        return false;
    uint32_t pair = 0;
    for (size_t row = 0; row < m.rows; row++, pair >>= CODE_BITS) {
        if (form == QUANTIZED && row % 2 == 0 && !take(c, &pair, PAIR_SIZE))
            return false;
        const uint32_t code = pair & NAN_CODE;
        const double share = (double)code / TOP_CODE;
        const float value =
            code == NAN_CODE ? NAN : (float)((1 - share) * range[0] + share * range[1]);
        *cell(m, row, column) = form == REPEAT ? *cell(m, row, twin) : value;
    }
    return true;
}

static bool read_mark(su_mark *mark, const float *n) {
    const float kind = rintf(n[KIND]), ink = rintf(n[INK]);
    if (!(kind >= 0 && kind <= SU_MARK_BOX && ink >= 0 && ink <= SU_INK_GOAL))
        return false;
    *mark = (su_mark){(su_mark_kind)kind, (su_ink)ink, n[X], n[Y], n[X2], n[Y2], n[SIZE]};
    return true;
}

static bool take_numbers(cursor *c, su_trace *trace, const header *h) {
    su_arena arena = {0};
    const matrix m = make_matrix(&arena, h);
    bool taken = m.values;
    for (size_t column = 0; taken && m.rows && column < m.columns; column++)
        taken = take_column(c, m, column);
    for (size_t row = 0; taken && row < m.rows; row++) {
        memcpy(trace->values + row * h->columns, cell(m, row, 0), h->columns * sizeof(float));
        for (size_t i = 0; taken && i < h->marks; i++)
            taken = read_mark(&trace->marks[row * h->marks + i],
                              cell(m, row, h->columns + i * MARK_COLUMNS));
    }
    su_arena_free(&arena);
    return taken;
}

bool su_trace_decode(su_trace *trace, su_arena *arena, const void *bytes, size_t size) {
    cursor c = {bytes, (const char *)bytes + size};
    header h;
    if (!take(&c, &h, sizeof h) || h.rows > SU_MAX_TRACE_STEPS + 1 || h.columns > MAX_COLUMNS ||
        h.marks > SU_PLUGIN_MAX_MARKS || !isfinite(h.step_seconds))
        return false;
    const size_t rows = h.rows;
    *trace = (su_trace){.rows = h.rows,
                        .columns = h.columns,
                        .values = SU_SCRATCH(arena, float, rows *h.columns),
                        .step_seconds = h.step_seconds,
                        .mark_count = h.marks,
                        .marks = h.marks ? SU_SCRATCH(arena, su_mark, rows * h.marks) : NULL};
    trace->names = take_names(&c, arena, h.columns);
    trace->titles = h.has_titles ? take_names(&c, arena, h.columns) : NULL;
    return !arena->failed && trace->names && (trace->titles || !h.has_titles) &&
           take_numbers(&c, trace, &h) && c.next == c.end;
}
