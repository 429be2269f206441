// A setting is declared once, as a row of a table. Parsing, validation, help and the saved config
// all come from that row.
#pragma once

#include <stdint.h>

#include "core/arena.h"
#include "core/suggest.h"
#include "swingup/common.h"

enum { SU_MAX_HIDDEN_LAYERS = 8 };

// The value of any setting as text, and the field of a setting that is text.
typedef struct {
    char text[1024];
} su_line_of_text;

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
    SU_SETTING_TEXT,   // su_line_of_text
} su_setting_type;

// What a task's setting bears on.
typedef enum {
    SU_PHYSICS,       // every episode, also those of another task on the same plant
    SU_TIME_LIMIT,    // every episode of this task alone
    SU_TRAINING_ONLY, // so it makes no test easier
    SU_TEST_ONLY,     // held-out episodes of this task alone
} su_role;
extern const char *const su_role_names[]; // ends with NULL

// When a setting has any effect. `task` is NULL where an optimiser serves a caller's objective.
typedef struct {
    bool (*holds)(const void *values, const su_task *task);
    const char *words; // follow "applies only": "with a Gaussian head"
} su_proviso;

// A table ends with a row that has no name. Values are written as a user would write them.
typedef struct {
    const char *name;
    su_setting_type type;
    size_t offset;       // of the field in the owner's settings struct
    const char *initial; // the default
    double min, max;
    const char *const *choices; // ends with NULL
    const char *help;

    // All that follow are optional.
    su_role role;
    const char *in_test;       // the setting that does this one's job in held-out episodes
    const su_proviso *applies; // otherwise always
    const char *earlier;       // what runs had before this setting existed, unless the default
    const char *search;        // its usual range for `tune`, such as "{log: [1e-4, 1e-2]}"
    const char *known_as;      // its names in other libraries, with spaces between them
} su_setting;

// Rows for a field of the struct `owner`. The field's name is the setting's. The last arguments
// are the help, and then any optional members, as in `.role = SU_TEST_ONLY`.
#define SU_ROW(kind, owner, field, value, ...)                                                     \
    {                                                                                              \
        .name = #field, .type = (kind), .offset = offsetof(owner, field), .initial = (value),      \
        __VA_ARGS__                                                                                \
    }
#define SU_COUNT(owner, field, value, low, high, ...)                                              \
    SU_ROW(SU_SETTING_COUNT, owner, field, value, .min = (low), .max = (high), .help = __VA_ARGS__)
#define SU_REAL(owner, field, value, low, high, ...)                                               \
    SU_ROW(SU_SETTING_REAL, owner, field, value, .min = (low), .max = (high), .help = __VA_ARGS__)
#define SU_FLAG(owner, field, value, ...)                                                          \
    SU_ROW(SU_SETTING_FLAG, owner, field, value, .max = 1, .help = __VA_ARGS__)
#define SU_CHOICE(owner, field, value, names, ...)                                                 \
    SU_ROW(SU_SETTING_CHOICE, owner, field, value, .choices = (names), .help = __VA_ARGS__)
#define SU_WIDTHS(owner, field, value, high, ...)                                                  \
    SU_ROW(SU_SETTING_WIDTHS, owner, field, value, .min = 1, .max = (high), .help = __VA_ARGS__)
#define SU_TEXT(owner, field, value, ...)                                                          \
    SU_ROW(SU_SETTING_TEXT, owner, field, value, .help = __VA_ARGS__)

bool su_setting_applies(const su_setting *setting, const void *values, const su_task *task);

// A settings struct of `size` bytes that holds the table's defaults.
void *su_settings_create(su_arena *arena, const su_setting *table, size_t size);

// What follows "not a setting": those that other libraries call so, or else the closest of the
// table's names and `other_keys`, which may be NULL and ends with NULL.
su_advice su_setting_advice(const su_setting *table, const char *const *other_keys,
                            const char *typed);

// The row called `name`. If there is none, the error suggests the closest.
const su_setting *su_setting_find(const su_setting *table, const char *name, su_error *error);

// The error says what was expected; the caller adds the key and where it stood.
bool su_setting_parse(void *values, const su_setting *setting, const char *text, su_error *error);

// Finds and parses. The error names the setting.
bool su_settings_set(void *values, const su_setting *table, const char *name, const char *text,
                     su_error *error);

// The value as text that su_setting_parse reads back.
su_line_of_text su_setting_text(const su_setting *setting, const void *values);

// Every setting of the table, as text.
su_pair *su_settings_pairs(size_t *count, su_arena *arena, const su_setting *table,
                           const void *values);

// A whole number in [min, max], which may be written as 1e6 or 1_000_000. Exact up to 2^53.
bool su_parse_count(int64_t *count, const char *text, double min, double max, su_error *error);
