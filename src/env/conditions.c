#include "env/conditions.h"

#include <math.h>
#include <string.h>

#include "core/suggest.h"
#include "core/words.h"

enum { RANDOMIZE, SENSOR_NOISE, DELAY, HISTORY, CONTROL_CHANGE_COST };

const su_setting su_condition_settings[] = {
    [RANDOMIZE] = {"randomize", SU_SETTING_TEXT, .initial = "{}",
                   .help = "Ranges of the task's settings, which each episode draws anew"},
    [SENSOR_NOISE] = {"sensor_noise", SU_SETTING_REAL, .initial = "0", .max = 1e30,
                      .help = "Deviation of normal noise on observations; or a list, one for each"},
    [DELAY] = {"delay", SU_SETTING_COUNT, .initial = "0", .max = SU_MAX_DELAY,
               .help = "Steps until a control acts; or a range, which each episode draws from"},
    [HISTORY] = {"history", SU_SETTING_COUNT, .initial = "1", .min = 1, .max = SU_MAX_HISTORY,
                 .help = "Observations that the policy sees, with the controls between them"},
    [CONTROL_CHANGE_COST] = {"control_change_cost", SU_SETTING_REAL, .initial = "0", .max = 1e30,
                             .help = "Taken from the reward, times each control's squared change "
                                     "as a share of its range"},
    {0},
};

typedef struct {
    double *values;
    int count;
} numbers;

// One number, or several in brackets, each of the type and within the range of `rule`.
static bool parse_numbers(numbers *list, su_arena *arena, const su_setting *rule, const char *text,
                          su_error *error) {
    const size_t length = strlen(text);
    const size_t brackets = length >= 2 && text[0] == '[' && text[length - 1] == ']';
    char *items = su_arena_string(arena, text + brackets), *rest;
    *list = (numbers){.values = SU_SCRATCH(arena, double, length / 2 + 1)};
    if (arena->failed)
        return su_fail_memory(error);
    items[length - 2 * brackets] = '\0';
    const char *separators = brackets ? ", " : "";
    const su_setting real = {.type = SU_SETTING_REAL, .min = rule->min, .max = rule->max};
    for (char *item = strtok_r(items, separators, &rest); item;
         item = strtok_r(NULL, separators, &rest)) {
        double *value = &list->values[list->count++];
        if (!su_setting_parse(value, &real, item, error))
            return false;
        if (rule->type == SU_SETTING_COUNT && *value != floor(*value))
            return su_fail(error, SU_INVALID, "expected a whole number, got '%.64s'", item);
    }
    return list->count > 0 || su_fail(error, SU_INVALID, "expected a number");
}

static bool check_range(numbers list, const char *text, su_error *error) {
    return (list.count == 2 && list.values[0] <= list.values[1]) ||
           su_fail(error, SU_INVALID, "expected a range, [low, high], got '%.64s'", text);
}

static bool can_vary(const su_setting *setting) {
    return setting->type == SU_SETTING_REAL && setting->role == SU_PHYSICS;
}

static const su_setting *find_variable(const su_setting *settings, const char *name,
                                       su_error *error) {
    su_suggestion suggestion = {.typed = name};
    for (const su_setting *setting = settings; setting->name; setting++) {
        if (can_vary(setting) && strcmp(setting->name, name) == 0)
            return setting;
        if (can_vary(setting))
            su_suggestion_offer(&suggestion, setting->name);
    }
    if (suggestion.offered[0])
        su_fail(error, SU_INVALID, "not a number in this task's physics%s",
                su_suggestion_advice(&suggestion).text);
    else
        su_fail(error, SU_INVALID, "this task has no physical settings to randomise");
    return NULL;
}

void su_conditions_fix(su_conditions *c, const su_setting *setting) {
    int kept = 0;
    for (int i = 0; i < c->randomized_count; i++)
        if (c->randomized[i].setting != setting)
            c->randomized[kept++] = c->randomized[i];
    c->randomized_count = kept;
}

static bool randomize(su_conditions *c, su_arena *arena, const su_setting *settings,
                      const char *name, const char *text, su_error *error) {
    const su_setting *setting = find_variable(settings, name, error);
    numbers range;
    if (!setting || !parse_numbers(&range, arena, setting, text, error) ||
        !check_range(range, text, error))
        return false;
    su_conditions_fix(c, setting);
    if (c->randomized_count == SU_MAX_RANDOMIZED)
        return su_fail(error, SU_INVALID, "at most %d settings can vary", SU_MAX_RANDOMIZED);
    int at = c->randomized_count++;
    for (; at > 0 && c->randomized[at - 1].setting > setting; at--)
        c->randomized[at] = c->randomized[at - 1];
    c->randomized[at] = (su_randomized){setting, range.values[0], range.values[1]};
    return true;
}

static bool set_sensor_noise(su_conditions *c, numbers list, int observations, su_error *error) {
    if (list.count != 1 && list.count != observations)
        return su_fail(error, SU_INVALID,
                       "expected one deviation, or one for each of the %d observations; got %d",
                       observations, list.count);
    c->sensor_noise = list.values;
    c->sensor_noise_count = 0;
    for (int i = 0; i < list.count; i++)
        if (list.values[i] > 0)
            c->sensor_noise_count = list.count;
    return true;
}

static bool set_numbers(su_conditions *c, su_arena *arena, const su_setting *rule, int observations,
                        const char *text, su_error *error) {
    const ptrdiff_t which = rule - su_condition_settings;
    numbers list;
    if (which == RANDOMIZE)
        return su_fail(error, SU_INVALID, "expected settings with ranges, as in {mass: [1, 2]}");
    if (!parse_numbers(&list, arena, rule, text, error))
        return false;
    if (which == SENSOR_NOISE)
        return set_sensor_noise(c, list, observations, error);
    if (list.count > 1 && which != DELAY)
        return su_fail(error, SU_INVALID, "expected one number, got '%.64s'", text);
    if (list.count > 1 && !check_range(list, text, error))
        return false;
    if (which == DELAY) {
        c->delay_low = (int)list.values[0];
        c->delay_high = (int)list.values[list.count - 1];
    } else if (which == HISTORY) {
        c->history = (int)list.values[0];
    } else {
        c->control_change_cost = list.values[0];
    }
    return true;
}

bool su_conditions_set(su_conditions *c, su_arena *arena, const su_setting *settings,
                       int observations, const char *key, const char *text, su_error *error) {
    static const char PREFIX[] = "randomize.";
    su_error cause;
    if (strncmp(key, PREFIX, strlen(PREFIX)) == 0)
        return randomize(c, arena, settings, key + strlen(PREFIX), text, &cause) ||
               su_fail_setting(error, key, "%s", cause.message);
    const su_setting *rule = su_setting_find(su_condition_settings, key, error);
    return rule && (set_numbers(c, arena, rule, observations, text, &cause) ||
                    su_fail_setting(error, key, "%s", cause.message));
}

static su_pair pair_of(su_arena *arena, const char *key, const double *values, int count) {
    su_text text = {0};
    for (int i = 0; i < count; i++)
        su_text_printf(&text, "%s%s", i ? ", " : "", su_real_text(values[i]).text);
    const char *list = su_keep_text(arena, &text);
    return (su_pair){key, count > 1 ? su_format(arena, "[%s]", list) : list};
}

su_pair *su_conditions_pairs(size_t *count, su_arena *arena, const su_conditions *c) {
    const su_setting *rows = su_condition_settings;
    su_pair *pairs = SU_SCRATCH(arena, su_pair, SU_MAX_RANDOMIZED + CONTROL_CHANGE_COST);
    su_pair *pair = pairs;
    *count = 0;
    if (!pairs)
        return NULL;
    for (const su_randomized *r = c->randomized; r < c->randomized + c->randomized_count; r++)
        *pair++ = pair_of(arena, su_format(arena, "randomize.%s", r->setting->name),
                          (double[]){r->low, r->high}, 2);
    if (c->sensor_noise_count)
        *pair++ = pair_of(arena, rows[SENSOR_NOISE].name, c->sensor_noise, c->sensor_noise_count);
    if (c->delay_high)
        *pair++ = pair_of(arena, rows[DELAY].name, (double[]){c->delay_low, c->delay_high},
                          1 + (c->delay_low < c->delay_high));
    if (c->history > 1)
        *pair++ = pair_of(arena, rows[HISTORY].name, &(double){c->history}, 1);
    if (c->control_change_cost > 0)
        *pair++ = pair_of(arena, rows[CONTROL_CHANGE_COST].name, &c->control_change_cost, 1);
    *count = (size_t)(pair - pairs);
    return arena->failed ? NULL : pairs;
}

bool su_conditions_any(const su_conditions *c) {
    return su_conditions_are_random(c) || c->delay_high || c->history > 1 ||
           c->control_change_cost > 0;
}

bool su_conditions_are_random(const su_conditions *c) {
    return c->randomized_count || c->sensor_noise_count || c->delay_low < c->delay_high;
}
