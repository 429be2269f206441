// Everything that a plug-in declares is checked before anything relies on it. Its names reach
// YAML, CSV, policy files and generated C, so they are kept plain.
#include <math.h>
#include <string.h>

#include "core/suggest.h"
#include "env/plugin_type.h"

#define LOWER "abcdefghijklmnopqrstuvwxyz"
#define UPPER "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
#define DIGITS "0123456789"

enum { LONGEST_NAME = 40, LONGEST_LINE = 200, MAX_LEVELS = 1024, MAX_STEPS = 1000000 };

// Within these, a range's width and its inverse are normal float32 values.
static const double LARGEST_BOUND = 1e30, NARROWEST_RANGE = 1e-30;

// The names taken so far, among the settings or among a trace's columns.
typedef struct {
    const char *const *reserved; // ends with NULL
    const char *taken[SU_PLUGIN_MAX_CONTROLS + SU_PLUGIN_MAX_OBSERVATIONS];
    int count;
} name_list;

// Keys that stand beside a task's settings in a config.
static const char *const reserved_settings[] = {"name", "plugin", "max_steps", NULL};
static const char *const reserved_columns[] = {"step", "reward", NULL};
// The other columns of runs.csv, and what a claim may name instead of a metric.
static const char *const reserved_metrics[] = {"experiment",
                                               "method",
                                               "task",
                                               "algorithm",
                                               "run",
                                               "seed",
                                               "status",
                                               "cause",
                                               "steps",
                                               "episodes",
                                               "updates",
                                               "seconds",
                                               "milestone",
                                               "policy",
                                               "train_score",
                                               "test_score",
                                               "best_score",
                                               "best_steps",
                                               "best_policy",
                                               "validation_score",
                                               "validation_episodes",
                                               "resumed_inexactly",
                                               NULL};

static bool is_spelled_with(const char *name, const char *first, const char *others) {
    const size_t length = strlen(name);
    return length <= LONGEST_NAME && strspn(name, first) > 0 && strspn(name, others) == length;
}

static bool is_taken(const name_list *names, const char *name) {
    for (int i = 0; i < names->count; i++)
        if (strcmp(name, names->taken[i]) == 0)
            return true;
    return false;
}

static bool take_name(name_list *names, const char *name, su_error *error) {
    if (!is_spelled_with(name, LOWER, LOWER DIGITS "_"))
        return su_fail(
            error, SU_INVALID,
            "a name is a lower-case letter, then letters, digits or '_', up to %d in all",
            LONGEST_NAME);
    for (const char *const *reserved = names->reserved; *reserved; reserved++)
        if (strcmp(name, *reserved) == 0)
            return su_fail(error, SU_INVALID, "that name is reserved");
    if (is_taken(names, name))
        return su_fail(error, SU_INVALID, "that name is used twice");
    names->taken[names->count++] = name;
    return true;
}

static bool check_line(const char *what, const char *line, su_error *error) {
    for (size_t i = 0; line && line[i]; i++)
        if (i == LONGEST_LINE || (unsigned char)line[i] < ' ')
            return su_fail(error, SU_INVALID, "%s must be one line of at most %d bytes", what,
                           LONGEST_LINE);
    return true;
}

static bool check_count(const char *what, int count, int min, int max, su_error *error) {
    return (count >= min && count <= max) ||
           su_fail(error, SU_INVALID, "%s must be from %d to %d, not %d", what, min, max, count);
}

static bool check_task_name(const char *name, su_error *error) {
    if (!name || !is_spelled_with(name, LOWER UPPER, LOWER UPPER DIGITS "-_."))
        return su_fail(error, SU_INVALID,
                       "name must be a letter, then letters, digits, '-', '_' or '.', up to %d in "
                       "all",
                       LONGEST_NAME);
    for (const su_task_type *const *type = su_task_types(); *type; type++)
        if (su_same_name(name, (*type)->name))
            return su_fail(error, SU_INVALID, "name '%s' belongs to a built-in task", name);
    return true;
}

static bool check_bounds(const su_plugin_range *range, su_error *error) {
    return (range->low >= -LARGEST_BOUND && range->high <= LARGEST_BOUND &&
            (float)range->high - (float)range->low >= NARROWEST_RANGE) ||
           su_fail(error, SU_INVALID,
                   "low must be below high, as float32 values within ±%g; got %g and %g",
                   LARGEST_BOUND, range->low, range->high);
}

static bool check_ranges(name_list *names, const char *what, const su_plugin_range *ranges,
                         int capacity, bool bounds_needed, su_error *error) {
    for (int i = 0; i < capacity; i++) {
        const bool is_bounded = ranges[i].low != 0 || ranges[i].high != 0;
        if (!ranges[i].name && !is_bounded)
            continue;
        if (!ranges[i].name || (i > 0 && !ranges[i - 1].name))
            return su_fail(error, SU_INVALID, "%ss[%d] has no name", what, i - !!ranges[i].name);
        if (!take_name(names, ranges[i].name, error) ||
            ((is_bounded || bounds_needed) && !check_bounds(&ranges[i], error)))
            return su_fail_within(error, "%s '%.64s'", what, ranges[i].name);
    }
    return true;
}

static bool check_columns(const su_plugin *p, su_error *error) {
    name_list names = {.reserved = reserved_columns};
    if (!check_ranges(&names, "control", p->controls, SU_PLUGIN_MAX_CONTROLS, true, error))
        return false;
    const int controls = names.count;
    if (controls == 0)
        return su_fail(error, SU_INVALID, "controls must list at least one control");
    if (!check_ranges(&names, "observation", p->observations, SU_PLUGIN_MAX_OBSERVATIONS, false,
                      error))
        return false;
    return names.count - controls <= p->observation_size ||
           su_fail(error, SU_INVALID, "observations lists %d, but observation_size is %d",
                   names.count - controls, p->observation_size);
}

static bool check_default(const su_plugin_setting *s, su_error *error) {
    return (isfinite(s->initial) && s->min <= s->initial && s->initial <= s->max) ||
           su_fail(error, SU_INVALID, "the default, %g, must be finite and from %g to %g",
                   s->initial, s->min, s->max);
}

static bool check_values(name_list *names, const su_plugin_setting *settings, su_error *error) {
    for (int i = 0; i < SU_PLUGIN_MAX_SETTINGS; i++) {
        const su_plugin_setting *s = &settings[i];
        if (!s->name)
            continue;
        if (names->count < i)
            return su_fail(error, SU_INVALID, "settings[%d] has no name", names->count);
        if (!take_name(names, s->name, error) || !check_default(s, error) ||
            !check_line("help", s->help, error))
            return su_fail_within(error, "setting '%.64s'", s->name);
    }
    return true;
}

static bool check_texts(name_list *names, const su_plugin_text *texts, su_error *error) {
    for (int i = 0; i < SU_PLUGIN_MAX_TEXTS; i++) {
        const su_plugin_text *s = &texts[i];
        if (!s->name)
            continue;
        if (i > 0 && !texts[i - 1].name)
            return su_fail(error, SU_INVALID, "texts[%d] has no name", i - 1);
        if (!take_name(names, s->name, error) || !check_line("the default", s->initial, error) ||
            !check_line("help", s->help, error))
            return su_fail_within(error, "text '%.64s'", s->name);
    }
    return true;
}

static bool check_settings(const su_plugin *p, su_error *error) {
    name_list names = {.reserved = reserved_settings};
    if (!check_values(&names, p->settings, error) || !check_texts(&names, p->texts, error))
        return false;
    for (int i = 0; i < SU_PLUGIN_MAX_SETTINGS; i++)
        if (p->training_only[i] && !is_taken(&names, p->training_only[i]))
            return su_fail(error, SU_INVALID, "training_only names '%.64s', which is no setting",
                           p->training_only[i]);
    return true;
}

static bool check_metrics(const su_plugin *p, su_error *error) {
    name_list names = {.reserved = reserved_metrics};
    for (int i = 0; i < SU_PLUGIN_MAX_METRICS; i++) {
        const su_plugin_metric *m = &p->metrics[i];
        if (!m->name)
            continue;
        if (names.count < i)
            return su_fail(error, SU_INVALID, "metrics[%d] has no name", names.count);
        if (!take_name(&names, m->name, error) || !check_line("title", m->title, error) ||
            !check_count("over", (int)m->over, SU_STEP_MEAN, SU_STEP_LAST, error))
            return su_fail_within(error, "metric '%.64s'", m->name);
    }
    return !names.count || p->measure || su_fail(error, SU_INVALID, "metrics need measure");
}

static bool check_figures(const su_plugin *p, su_error *error) {
    const double span = p->reference_high - p->reference_low;
    if (!(isfinite(span) && span > 0) && (p->reference_low != 0 || p->reference_high != 0))
        return su_fail(error, SU_INVALID, "reference_low must be below reference_high");
    return (isfinite(p->step_seconds + p->step_cost) && p->step_seconds >= 0 &&
            p->step_cost >= 0) ||
           su_fail(error, SU_INVALID, "step_seconds and step_cost must be finite and not negative");
}

static bool check_functions(const su_plugin *p, su_error *error) {
    if (!p->reset || !p->step)
        return su_fail(error, SU_INVALID, "%s is missing", p->reset ? "step" : "reset");
    if (!p->create != !p->destroy)
        return su_fail(error, SU_INVALID, "create and destroy go together");
    if (!p->save != !p->restore || (p->save && !p->create))
        return su_fail(error, SU_INVALID, "save and restore go together, and need create");
    return p->observe || p->observation_size <= p->state_size ||
           su_fail(error, SU_INVALID,
                   "observation_size is larger than state_size, so observe is needed");
}

bool su_plugin_check(const su_plugin *p, su_error *error) {
    // Another version has another layout, so nothing else may be read before this.
    if (p->abi != SU_PLUGIN_ABI)
        return su_fail(error, SU_INVALID,
                       "it has ABI version %d, and this swingup needs %d; set .abi = SU_PLUGIN_ABI "
                       "and compile it against this release's swingup/plugin.h",
                       p->abi, SU_PLUGIN_ABI);
    return check_task_name(p->name, error) && check_line("summary", p->summary, error) &&
           check_count("max_steps", p->max_steps, 1, MAX_STEPS, error) &&
           check_count("state_size", p->state_size, 1, SU_PLUGIN_MAX_STATE, error) &&
           check_count("observation_size", p->observation_size, 1, SU_MAX_OBSERVATIONS, error) &&
           (p->control_levels == 0 ||
            check_count("control_levels", p->control_levels, 2, MAX_LEVELS, error)) &&
           check_columns(p, error) && check_settings(p, error) && check_metrics(p, error) &&
           check_figures(p, error) && check_functions(p, error);
}
