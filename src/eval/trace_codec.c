// A trace is stored as its sizes, its names, and then one column of numbers after another. Most of
// a drawing's columns never change or repeat another, and so take a few bytes.
#include <math.h>
#include <string.h>

#include "eval/trace.h"

enum { CONSTANT, REPEAT, QUANTIZED };
enum { TOP_CODE = UINT16_MAX - 1, NAN_CODE = UINT16_MAX, MAX_COLUMNS = 1 << 14 };

typedef struct {
    uint32_t rows, columns;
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

static void put_column(su_text *bytes, matrix m, size_t column) {
    float range[2] = {INFINITY, -INFINITY};
    bool constant = true;
    for (size_t row = 0; row < m.rows; row++) {
        const float value = *cell(m, row, column);
        constant &= value == *cell(m, 0, column);
        if (isfinite(value)) {
            range[0] = fminf(range[0], value);
            range[1] = fmaxf(range[1], value);
        }
    }
    uint32_t twin = 0;
    while (!constant && twin < column && !same_column(m, twin, column))
        twin++;
    const uint8_t form = constant ? CONSTANT : twin < column ? REPEAT : QUANTIZED;
    su_text_append(bytes, &form, sizeof form);
    if (form != QUANTIZED) {
        su_text_append(bytes, constant ? (void *)cell(m, 0, column) : &twin, sizeof twin);
        return;
    }
    su_text_append(bytes, range, sizeof range);
    const double span = (double)range[1] - range[0];
    for (size_t row = 0; row < m.rows; row++) {
        const double value = *cell(m, row, column);
        const double share = span > 0 ? (value - range[0]) / span : 0;
        const uint16_t code = isfinite(value) ? (uint16_t)lrint(share * TOP_CODE) : NAN_CODE;
        su_text_append(bytes, &code, sizeof code);
    }
}

static void put_matrix(su_text *bytes, matrix m) {
    for (size_t column = 0; m.rows && column < m.columns; column++)
        put_column(bytes, m, column);
}

void su_trace_encode(su_text *bytes, const su_trace *trace) {
    const header h = {(uint32_t)trace->rows, (uint32_t)trace->columns};
    su_text_append(bytes, &h, sizeof h);
    for (int i = 0; i < trace->columns; i++)
        su_text_append(bytes, trace->names[i], strlen(trace->names[i]) + 1);
    put_matrix(bytes, (matrix){trace->values, h.rows, h.columns});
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

static bool take_name(cursor *c, const char **name, su_arena *arena) {
    const char *end = memchr(c->next, '\0', (size_t)(c->end - c->next));
    if (!end)
        return false;
    *name = su_arena_string(arena, c->next);
    c->next = end + 1;
    return *name;
}

static bool take_column(cursor *c, matrix m, size_t column) {
    uint8_t form;
    uint32_t twin = 0;
    float range[2] = {0};
    if (!take(c, &form, sizeof form) ||
        !(form == CONSTANT ? take(c, range, sizeof *range)
          : form == REPEAT ? take(c, &twin, sizeof twin) && twin < column
                           : form == QUANTIZED && take(c, range, sizeof range)))
        return false;
    for (size_t row = 0; row < m.rows; row++) {
        uint16_t code = 0;
        if (form == QUANTIZED && !take(c, &code, sizeof code))
            return false;
        const double share = (double)code / TOP_CODE;
        *cell(m, row, column) = form == CONSTANT ? range[0]
                                : form == REPEAT ? *cell(m, row, twin)
                                : code == NAN_CODE
                                    ? NAN
                                    : (float)((1 - share) * range[0] + share * range[1]);
    }
    return true;
}

static bool take_matrix(cursor *c, matrix m) {
    bool taken = m.values;
    for (size_t column = 0; taken && m.rows && column < m.columns; column++)
        taken = take_column(c, m, column);
    return taken;
}

bool su_trace_decode(su_trace *trace, su_arena *arena, const void *bytes, size_t size) {
    cursor c = {bytes, (const char *)bytes + size};
    header h;
    if (!take(&c, &h, sizeof h) || h.rows > SU_MAX_TRACE_STEPS + 1 || h.columns > MAX_COLUMNS)
        return false;
    *trace = (su_trace){.rows = (int)h.rows,
                        .columns = (int)h.columns,
                        .names = SU_SCRATCH(arena, const char *, h.columns),
                        .values = SU_SCRATCH(arena, float, (size_t)h.rows *h.columns)};
    bool taken = trace->names;
    for (int i = 0; taken && i < trace->columns; i++)
        taken = take_name(&c, &trace->names[i], arena);
    return taken && take_matrix(&c, (matrix){trace->values, h.rows, h.columns}) && c.next == c.end;
}
