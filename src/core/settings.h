// A setting is declared once, as a row of a table. Parsing, validation, help and the saved config
// all come from that row.
#pragma once

#include <stdint.h>

#include "core/arena.h"
#include "core/text.h"

enum { SU_MAX_HIDDEN_LAYERS = 8 };

typedef struct {
    int count;
    int width[SU_MAX_HIDDEN_LAYERS];
} su_widths;

typedef enum {
    SU_SETTING_COUNT,  // int
    SU_SETTING_REAL,   // double
    SU_SETTING_FLAG,   // bool
    SU_SETTING_CHOICE, // int or enum: an index into `choices`
    SU_SETTING_WIDTHS, // su_widths, written as [128, 64] or as one number
} su_setting_type;

// A table ends with a row that has no name.
typedef struct {
    const char *name;
    su_setting_type type;
    size_t offset;       // of the field in the owner's settings struct
    const char *initial; // the default, as a user would write it
    double min, max;
    const char *const *choices; // ends with NULL
    const char *help;
} su_setting;

// Rows for a field of the struct `owner`. The field's name is the setting's.
#define SU_ROW(type, owner, field, ...)                                                            \
    { #field, type, offsetof(owner, field), __VA_ARGS__ }
#define SU_COUNT(owner, field, initial, min, max, help)                                            \
    SU_ROW(SU_SETTING_COUNT, owner, field, initial, min, max, NULL, help)
#define SU_REAL(owner, field, initial, min, max, help)                                             \
    SU_ROW(SU_SETTING_REAL, owner, field, initial, min, max, NULL, help)
#define SU_FLAG(owner, field, initial, help)                                                       \
    SU_ROW(SU_SETTING_FLAG, owner, field, initial, 0, 1, NULL, help)
#define SU_CHOICE(owner, field, initial, choices, help)                                            \
    SU_ROW(SU_SETTING_CHOICE, owner, field, initial, 0, 0, choices, help)
#define SU_WIDTHS(owner, field, initial, max, help)                                                \
    SU_ROW(SU_SETTING_WIDTHS, owner, field, initial, 1, max, NULL, help)

// A settings struct of `size` bytes that holds the table's defaults.
void *su_settings_create(su_arena *arena, const su_setting *table, size_t size);

// The row called `name`. If there is none, the error suggests the closest.
const su_setting *su_setting_find(const su_setting *table, const char *name, su_error *error);

// The error says what was expected; the caller adds the key and where it stood.
bool su_setting_parse(void *values, const su_setting *setting, const char *text, su_error *error);

// Finds and parses. The error names the setting.
bool su_settings_set(void *values, const su_setting *table, const char *name, const char *text,
                     su_error *error);

// The value as YAML that parses back to itself.
su_word su_setting_text(const su_setting *setting, const void *values);

// Every setting of the table, as text.
su_pair *su_settings_pairs(size_t *count, su_arena *arena, const su_setting *table,
                           const void *values);

// A whole number in [min, max], which may be written as 1e6 or 1_000_000. Exact up to 2^53.
bool su_parse_count(int64_t *count, const char *text, double min, double max, su_error *error);
