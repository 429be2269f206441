#include "core/settings.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

const char *const su_role_names[] = {"physics", "time-limit", "training-only", "test-only", NULL};

static bool check_range(double value, const char *text, double min, double max, su_error *error) {
    return (value >= min && value <= max) ||
           su_fail(error, SU_INVALID, "expected a value from %.16g to %.16g, got %.64s", min, max,
                   text);
}

bool su_parse_count(int64_t *count, const char *text, double min, double max, su_error *error) {
    double value;
    if (!su_parse_real(&value, text) || value != floor(value))
        return su_fail(error, SU_INVALID, "expected a whole number, got '%.64s'", text);
    const char *point = strchr(text, '.');
    if (point && value != 0 && fabs(value) < 1000 && strcmp(point, ".000") == 0)
        return su_fail(error, SU_INVALID, "'%s' may mean %g or %g000; write one of those", text,
                       value, value);
    if (!check_range(value, text, min, max, error))
        return false;
    *count = (int64_t)value;
    return true;
}

static bool parse_int(int *field, const su_setting *setting, const char *text, su_error *error) {
    int64_t count = 0;
    if (!su_parse_count(&count, text, setting->min, setting->max, error))
        return false;
    *field = (int)count;
    return true;
}

static bool parse_real(double *field, const su_setting *setting, const char *text,
                       su_error *error) {
    double value;
    if (!su_parse_real(&value, text))
        return su_fail(error, SU_INVALID, "expected a finite number, got '%.64s'%s", text,
                       strchr(text, ',') ? "; write a decimal point, not a comma" : "");
    if (!check_range(value, text, setting->min, setting->max, error))
        return false;
    *field = value;
    return true;
}

static bool parse_flag(bool *field, const char *text, su_error *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on"};
    for (size_t i = 0; i < SU_COUNT_OF(words); i++)
        if (su_same_name(text, words[i])) {
            *field = i % 2;
            return true;
        }
    return su_fail(error, SU_INVALID, "expected true or false, got '%.64s'", text);
}

static bool parse_choice(int *field, const su_setting *setting, const char *text, su_error *error) {
    su_suggestion suggestion = {.typed = text};
    for (int i = 0; setting->choices[i]; i++) {
        if (su_same_name(text, setting->choices[i])) {
            *field = i;
            return true;
        }
        su_suggestion_offer(&suggestion, setting->choices[i]);
    }
    return su_fail(error, SU_INVALID, "expected one of %s, got '%.64s'%s", suggestion.offered, text,
                   su_suggestion_hint(&suggestion).text);
}

static bool parse_widths(su_widths *field, const su_setting *setting, const char *text,
                         su_error *error) {
    char list[256];
    size_t length = strlen(text);
    size_t brackets = length >= 2 && text[0] == '[' && text[length - 1] == ']';
    if (length == 0 || length >= sizeof list)
        return su_fail(error, SU_INVALID, "expected a list of widths, such as [64, 64]");
    snprintf(list, length - 2 * brackets + 1, "%s", text + brackets);

    su_widths widths = {0};
    char *rest;
    for (char *item = strtok_r(list, ", ", &rest); item; item = strtok_r(NULL, ", ", &rest)) {
        if (widths.count == SU_MAX_HIDDEN_LAYERS)
            return su_fail(error, SU_INVALID, "expected at most %d layers", SU_MAX_HIDDEN_LAYERS);
        if (!parse_int(&widths.width[widths.count++], setting, item, error))
            return false;
    }
    *field = widths;
    return true;
}

static bool parse_text(su_line_of_text *field, const char *text, su_error *error) {
    if (strlen(text) >= sizeof field->text || strpbrk(text, "\r\n"))
        return su_fail(error, SU_INVALID, "expected one line of at most %zu bytes",
                       sizeof field->text - 1);
    strncpy(field->text, text, sizeof field->text - 1); // pads with NULs, so settings compare equal
    return true;
}

static bool parse_field(void *field, const su_setting *setting, const char *text, su_error *error) {
    switch (setting->type) {
    case SU_SETTING_COUNT:
        return parse_int(field, setting, text, error);
    case SU_SETTING_REAL:
        return parse_real(field, setting, text, error);
    case SU_SETTING_FLAG:
        return parse_flag(field, text, error);
    case SU_SETTING_CHOICE:
        return parse_choice(field, setting, text, error);
    case SU_SETTING_TEXT:
        return parse_text(field, text, error);
    default:
        return parse_widths(field, setting, text, error);
    }
}

bool su_setting_parse(void *values, const su_setting *setting, const char *text, su_error *error) {
    const locale_t host = su_use_c_locale();
    const bool parsed = parse_field((char *)values + setting->offset, setting, text, error);
    uselocale(host);
    return parsed;
}

static su_word widths_text(const su_widths *widths) {
    su_word word = {"["};
    size_t length = 1;
    for (int i = 0; i < widths->count; i++)
        length += (size_t)snprintf(word.text + length, sizeof word.text - length, "%s%d",
                                   i ? ", " : "", widths->width[i]);
    word.text[length] = ']';
    return word;
}

static su_word number_text(su_setting_type type, const void *field) {
    if (type == SU_SETTING_WIDTHS)
        return widths_text(field);
    return su_real_text(type == SU_SETTING_COUNT ? *(const int *)field : *(const double *)field);
}

su_line_of_text su_setting_text(const su_setting *setting, const void *values) {
    const void *field = (const char *)values + setting->offset;
    su_line_of_text line;
    switch (setting->type) {
    case SU_SETTING_TEXT:
        return *(const su_line_of_text *)field;
    case SU_SETTING_FLAG:
        snprintf(line.text, sizeof line.text, "%s", *(const bool *)field ? "true" : "false");
        return line;
    case SU_SETTING_CHOICE:
        snprintf(line.text, sizeof line.text, "%s", setting->choices[*(const int *)field]);
        return line;
    default:
        snprintf(line.text, sizeof line.text, "%s", number_text(setting->type, field).text);
        return line;
    }
}

bool su_setting_applies(const su_setting *setting, const void *values, const su_task *task) {
    return !setting->applies || setting->applies->holds(values, task);
}

void *su_settings_create(su_arena *arena, const su_setting *table, size_t size) {
    void *values = su_arena_scratch(arena, 1, size);
    for (const su_setting *setting = table; values && setting->name; setting++)
        su_setting_parse(values, setting, setting->initial, NULL);
    return values;
}

static bool is_known_as(const su_setting *setting, const char *typed) {
    const size_t length = strlen(typed);
    for (const char *name = setting->known_as; name && *name; name += strspn(name, " ")) {
        if (strcspn(name, " ") == length && strncasecmp(name, typed, length) == 0)
            return true;
        name += strcspn(name, " ");
    }
    return false;
}

su_advice su_setting_advice(const su_setting *table, const char *const *other_keys,
                            const char *typed) {
    su_advice advice = {""};
    su_suggestion suggestion = {.typed = typed};
    for (const su_setting *setting = table; setting->name; setting++) {
        su_suggestion_offer(&suggestion, setting->name);
        const size_t used = strlen(advice.text);
        if (is_known_as(setting, typed))
            snprintf(advice.text + used, sizeof advice.text - used, "%s '%s' (%s)",
                     used ? " and" : "; see", setting->name, setting->help);
    }
    for (; other_keys && *other_keys; other_keys++)
        su_suggestion_offer(&suggestion, *other_keys);
    return advice.text[0] ? advice : su_suggestion_advice(&suggestion);
}

const su_setting *su_setting_find(const su_setting *table, const char *name, su_error *error) {
    for (const su_setting *setting = table; setting->name; setting++)
        if (strcmp(setting->name, name) == 0)
            return setting;
    if (error)
        su_fail(error, SU_INVALID, "unknown setting '%.64s'%s", name,
                su_setting_advice(table, NULL, name).text);
    return NULL;
}

bool su_settings_set(void *values, const su_setting *table, const char *name, const char *text,
                     su_error *error) {
    const su_setting *setting = su_setting_find(table, name, error);
    su_error cause;
    return setting && (su_setting_parse(values, setting, text, &cause) ||
                       su_fail_setting(error, name, "%s", cause.message));
}

su_pair *su_settings_pairs(size_t *count, su_arena *arena, const su_setting *table,
                           const void *values) {
    for (*count = 0; table[*count].name;)
        ++*count;
    su_pair *pairs = SU_SCRATCH(arena, su_pair, *count);
    for (size_t i = 0; pairs && i < *count; i++)
        pairs[i] = (su_pair){table[i].name,
                             su_arena_string(arena, su_setting_text(&table[i], values).text)};
    return arena->failed ? NULL : pairs;
}
