#include "config/tuning.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/numeric.h"

// A draw that the algorithm refuses, or that repeats another, is made again up to this often.
enum { DEFAULT_TRIALS = 32, MOST_REDRAWS = 200 };

typedef struct {
    su_arena *arena;
    const su_algorithm *algorithm;
    su_plan plan;
    su_tuning *tuning;
    su_error *error;
} builder;

static void *copy_settings(const builder *b) {
    void *settings = su_arena_copy(b->arena, b->plan.settings, b->algorithm->settings_size);
    if (!settings)
        su_fail_memory(b->error);
    return settings;
}

static bool read_choices(su_dimension *d, const builder *b, const su_node *list) {
    if (list->count == 0)
        return su_node_fail(b->error, list, "expected at least one value");
    void *settings = copy_settings(b);
    d->choices = SU_SCRATCH(b->arena, const char *, list->count);
    for (size_t i = 0; i < list->count && !b->arena->failed; i++) {
        if (!su_node_setting(settings, d->setting, &list->items[i], b->error))
            return false;
        d->choices[d->choice_count++] =
            su_arena_string(b->arena, su_setting_text(d->setting, settings).text);
    }
    return !b->arena->failed || su_fail_memory(b->error);
}

static bool read_range(su_dimension *d, const builder *b, const su_node *node) {
    static const char *const scales[] = {"uniform", "log", NULL};
    const su_setting_type type = d->setting->type;
    if (type != SU_SETTING_REAL && type != SU_SETTING_COUNT)
        return su_node_fail(b->error, node, "expected a list of values to choose from");
    if (node->kind != SU_NODE_MAP || node->count != 1)
        return su_node_fail(
            b->error, node,
            "expected {uniform: [low, high]}, {log: [low, high]} or a list of values");
    const su_node *ends = node->items;
    if (!su_node_check_keys(node, scales, b->error))
        return false;
    if (ends->kind != SU_NODE_LIST || ends->count != 2)
        return su_node_fail(b->error, ends, "expected the two ends, as [low, high]");
    void *settings = copy_settings(b);
    if (!settings || !su_node_setting(settings, d->setting, &ends->items[0], b->error) ||
        !su_node_setting(settings, d->setting, &ends->items[1], b->error) ||
        !su_node_real(&d->low, &ends->items[0], b->error) ||
        !su_node_real(&d->high, &ends->items[1], b->error))
        return false;
    d->is_log = strcmp(ends->key, "log") == 0;
    if (d->low >= d->high)
        return su_node_fail(b->error, ends, "the low end must come first, and be below the high");
    return !d->is_log || d->low > 0 || su_node_fail(b->error, ends, "its ends must be above 0");
}

static bool add_dimension(const builder *b, const su_setting *setting, const su_node *node) {
    su_tuning *t = b->tuning;
    if (t->dimension_count == SU_MAX_TUNED_KEYS)
        return su_node_fail(b->error, node, "past the limit of %d keys", SU_MAX_TUNED_KEYS);
    su_dimension *d = &t->space[t->dimension_count++];
    d->setting = setting;
    return node->kind == SU_NODE_LIST ? read_choices(d, b, node) : read_range(d, b, node);
}

// In the table's order, so that the order of the keys changes no trial.
static bool read_space(const builder *b, const su_node *space) {
    if (!su_node_expect(space, SU_NODE_MAP, b->error))
        return false;
    for (size_t i = 0; i < space->count; i++)
        if (!su_setting_find(b->algorithm->settings, space->items[i].key, b->error))
            return su_node_fail_within(b->error, &space->items[i]);
    for (const su_setting *setting = b->algorithm->settings; setting->name; setting++) {
        const su_node *node = su_node_get(space, setting->name);
        if (node && !add_dimension(b, setting, node))
            return false;
    }
    return true;
}

static bool take_usual_space(const builder *b, bool (*is_given)(const void *, const char *),
                             const void *context) {
    su_arena scratch = {0};
    bool taken = true;
    for (const su_setting *s = b->algorithm->settings; taken && s->name; s++) {
        if (!s->search || is_given(context, s->name) ||
            !su_setting_applies(s, b->plan.settings, b->plan.task))
            continue;
        const su_node *node = su_yaml_parse_value(&scratch, s->search, s->name, b->error);
        taken = node && add_dimension(b, s, node);
    }
    su_arena_free(&scratch);
    return taken;
}

static bool lies_in(const su_dimension *d, const void *settings) {
    const su_line_of_text value = su_setting_text(d->setting, settings);
    for (size_t i = 0; i < d->choice_count; i++)
        if (strcmp(d->choices[i], value.text) == 0)
            return true;
    double number;
    return !d->choices && su_parse_real(&number, value.text) && number >= d->low &&
           number <= d->high;
}

// The value at `unit`, in (0, 1). A real keeps three digits of its range, so that it reads well.
static void place(void *settings, const su_dimension *d, double unit) {
    if (d->choices) {
        su_setting_parse(settings, d->setting, d->choices[(size_t)(unit * (double)d->choice_count)],
                         NULL);
        return;
    }
    const bool is_whole = d->setting->type == SU_SETTING_COUNT;
    const double low = d->low, high = d->high + is_whole;
    double value = d->is_log ? low * pow(high / low, unit) : low + (high - low) * unit;
    su_word digits;
    const double extra = log10(fmax(fabs(value) / (high - low), 1));
    snprintf(digits.text, sizeof digits.text, "%.*g", 3 + (int)ceil(extra), value);
    value = is_whole ? floor(value) : strtod(digits.text, NULL);
    su_setting_parse(settings, d->setting, su_real_text(SU_CLAMP(value, d->low, d->high)).text,
                     NULL);
}

// `seen` is the set of the trials so far. A setting that has no effect tells no two apart.
static bool is_new(const builder *b, json_t *seen, const void *settings) {
    su_text key = {0};
    for (const su_dimension *d = b->tuning->space;
         d < b->tuning->space + b->tuning->dimension_count; d++)
        su_text_printf(&key, "%s;",
                       su_setting_applies(d->setting, settings, b->plan.task)
                           ? su_setting_text(d->setting, settings).text
                           : "");
    const bool unseen = !key.failed && !json_object_get(seen, key.bytes);
    b->arena->failed |= key.failed || json_object_set(seen, key.bytes, json_true()) != 0;
    su_text_free(&key);
    return unseen;
}

static bool offer(const builder *b, json_t *seen, void *settings) {
    su_tuning *t = b->tuning;
    su_plan plan = b->plan;
    plan.settings = settings;
    if (!su_algorithm_accepts(b->algorithm, plan, b->error) || !is_new(b, seen, settings))
        return false;
    su_pair *values = SU_SCRATCH(b->arena, su_pair, t->dimension_count);
    for (size_t i = 0; values && i < t->dimension_count; i++) {
        const su_setting *setting = t->space[i].setting;
        values[i] = (su_pair){setting->name,
                              su_arena_string(b->arena, su_setting_text(setting, settings).text)};
    }
    t->trials[t->trial_count++] = (su_trial){settings, values};
    return true;
}

// A Latin hypercube: each dimension is cut into `count` strata, and each stratum is used once.
static void draw_trials(const builder *b, json_t *seen, su_random random) {
    const su_tuning *t = b->tuning;
    const size_t count = (size_t)(t->asked - t->trial_count);
    su_arena scratch = {0};
    uint32_t *strata = SU_SCRATCH(&scratch, uint32_t, t->dimension_count * count);
    b->arena->failed |= !strata;
    for (size_t d = 0; strata && d < t->dimension_count; d++)
        for (uint32_t i = 0, *row = strata + d * count; i < count; i++) {
            const uint32_t other = su_random_below(&random, i + 1);
            row[i] = row[other];
            row[other] = i;
        }
    bool found = true;
    for (size_t i = 0; i < count && found && !b->arena->failed; i++) {
        void *settings = copy_settings(b);
        found = false;
        for (int draw = 0; settings && !found && draw < MOST_REDRAWS; draw++) {
            for (size_t d = 0; d < t->dimension_count; d++) {
                const double unit = su_random_uniform(&random);
                place(settings, &t->space[d],
                      draw ? unit : (strata[d * count + i] + unit) / (double)count);
            }
            found = offer(b, seen, settings);
        }
    }
    su_arena_free(&scratch);
}

static bool find_trials(const builder *b, const su_node *section, su_random random) {
    su_tuning *t = b->tuning;
    t->trials = SU_SCRATCH(b->arena, su_trial, (size_t)t->asked);
    json_t *seen = json_object();
    void *defaults = copy_settings(b);
    t->has_defaults = !b->arena->failed;
    for (size_t i = 0; t->has_defaults && i < t->dimension_count; i++)
        t->has_defaults = lies_in(&t->space[i], defaults);
    t->has_defaults = t->has_defaults && offer(b, seen, defaults);
    draw_trials(b, seen, random);
    json_decref(seen);
    if (b->arena->failed)
        return su_fail_memory(b->error);
    if (t->trial_count == 0)
        su_error_prefix(b->error, "nothing in the space can train");
    return t->trial_count > 0 || su_node_fail_within(b->error, section);
}

static bool check_effects(const builder *b, const su_node *space) {
    const su_tuning *t = b->tuning;
    for (const su_dimension *d = t->space; d < t->space + t->dimension_count; d++) {
        bool applies = false;
        for (int i = 0; !applies && i < t->trial_count; i++)
            applies = su_setting_applies(d->setting, t->trials[i].settings, b->plan.task);
        if (!applies)
            return su_node_fail(b->error, su_node_get(space, d->setting->name),
                                "tuning it would change nothing: it applies only %s",
                                d->setting->applies->words);
    }
    return true;
}

su_tuning *su_tuning_read(su_arena *arena, const su_node *section, const su_algorithm *algorithm,
                          su_plan plan, bool (*is_given)(const void *context, const char *key),
                          const void *context, su_random random, su_error *error) {
    static const char *const keys[] = {"trials", "space", NULL};
    const builder b = {arena, algorithm, plan, SU_SCRATCH(arena, su_tuning, 1), error};
    const su_node *trials = su_node_get(section, "trials"), *space = su_node_get(section, "space");
    int64_t asked = DEFAULT_TRIALS;
    if ((!b.tuning && !su_fail_memory(error)) || !su_node_check_keys(section, keys, error) ||
        (trials && !su_node_count(&asked, trials, 2, SU_MAX_TRIALS, error)) ||
        !(space ? read_space(&b, space) : take_usual_space(&b, is_given, context)))
        return NULL;
    b.tuning->asked = (int)asked;
    if (b.tuning->dimension_count == 0) {
        su_node_fail(error, section, "no setting is left to tune; name some under 'space'");
        return NULL;
    }
    return find_trials(&b, section, random) && (!space || check_effects(&b, space)) ? b.tuning
                                                                                    : NULL;
}

static json_t *dimension_json(const su_dimension *d) {
    if (!d->choices)
        return json_pack("{s[ff]}", d->is_log ? "log" : "uniform", d->low, d->high);
    su_arena scratch = {0};
    json_t *list = json_array();
    for (size_t i = 0; list && i < d->choice_count; i++) {
        const su_node *value = su_yaml_parse_value(&scratch, d->choices[i], "tune", NULL);
        if (!value || json_array_append_new(list, su_node_json(value)) != 0) {
            json_decref(list);
            list = NULL;
        }
    }
    su_arena_free(&scratch);
    return list;
}

json_t *su_tuning_json(const su_tuning *tuning) {
    json_t *space = json_object();
    for (const su_dimension *d = tuning->space; d < tuning->space + tuning->dimension_count; d++)
        if (json_object_set_new(space, d->setting->name, dimension_json(d)) != 0) {
            json_decref(space);
            return NULL;
        }
    return json_pack("{si so}", "trials", tuning->asked, "space", space);
}
