// Tasks from shared objects, as include/swingup/plugin.h describes them. Loading checks all that
// the file declares, and is cheap while the file is still open.
#include <dlfcn.h>
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/file.h"
#include "core/words.h"
#include "env/library.h"
#include "env/plugin_type.h"

// Since 1, the state stays in float64 and the controls within their bounds.
enum { REVISION = 1 };

static const char NO_HELP[] = "A setting of the plug-in";

// In microseconds, where a plug-in states none.
static const double PLAIN_COST = 0.05, SIMULATOR_COST = 20;

static bool is_deterministic(const su_task *task) {
    return su_plugin_of(task)->deterministic;
}

static double step_seconds(const su_task *task) {
    return su_plugin_of(task)->step_seconds;
}

static su_role role_of(const su_plugin *plugin, const char *name) {
    for (int i = 0; i < SU_PLUGIN_MAX_SETTINGS && plugin->training_only[i]; i++)
        if (strcmp(plugin->training_only[i], name) == 0)
            return SU_TRAINING_ONLY;
    return SU_PHYSICS;
}

static const char *initial_text(su_arena *arena, const su_plugin_text *own, const char *file) {
    const char *text = own->initial ? own->initial : "";
    if (!own->is_path || !text[0] || text[0] == '/')
        return text;
    const char *joined = su_format(arena, "%.*s/%s", (int)(strrchr(file, '/') - file), file, text);
    su_path plain;
    return realpath(joined, plain.text) ? su_format(arena, "%s", plain.text) : joined;
}

static void describe_settings(su_plugin_type *t, su_arena *arena) {
    const su_plugin *plugin = t->plugin;
    su_setting *row = t->settings;
    *row++ = (su_setting)SU_EPISODE_SETTINGS(su_format(arena, "%d", plugin->max_steps));
    for (size_t i = 0; i < SU_PLUGIN_MAX_SETTINGS && plugin->settings[i].name; i++) {
        const su_plugin_setting *own = &plugin->settings[t->value_count++];
        *row++ = (su_setting){.name = own->name,
                              .type = SU_SETTING_REAL,
                              .offset = offsetof(su_plugin_settings, values) + i * sizeof(double),
                              .initial = su_format(arena, "%s", su_real_text(own->initial).text),
                              .min = own->min,
                              .max = own->max,
                              .help = own->help ? own->help : NO_HELP,
                              .role = role_of(plugin, own->name)};
    }
    for (size_t i = 0; i < SU_PLUGIN_MAX_TEXTS && plugin->texts[i].name; i++) {
        const su_plugin_text *own = &plugin->texts[t->text_count++];
        t->type.path_settings |= (uint64_t)own->is_path << (row - t->settings);
        *row++ = (su_setting){.name = own->name,
                              .type = SU_SETTING_TEXT,
                              .offset = t->type.settings_size,
                              .initial = initial_text(arena, own, t->type.source.value),
                              .help = own->help ? own->help : NO_HELP,
                              .role = role_of(plugin, own->name)};
        t->type.settings_size += sizeof(su_line_of_text);
    }
}

// The nearest float32 that is not beyond `bound`, seen from `other`.
static float round_inward(double bound, double other) {
    const float nearest = (float)bound;
    const bool is_outside = bound < other ? nearest < bound : nearest > bound;
    return is_outside ? nextafterf(nearest, (float)other) : nearest;
}

static void describe_controls(su_plugin_type *t, su_arena *arena) {
    const char **names = SU_SCRATCH(arena, const char *, SU_MAX_CONTROLS);
    float *low = SU_SCRATCH(arena, float, SU_MAX_CONTROLS);
    float *high = SU_SCRATCH(arena, float, SU_MAX_CONTROLS);
    for (int i = 0; i < SU_MAX_CONTROLS && t->plugin->controls[i].name && !arena->failed; i++) {
        const su_plugin_range *range = &t->plugin->controls[t->type.control_size++];
        names[i] = range->name;
        low[i] = round_inward(range->low, range->high);
        high[i] = round_inward(range->high, range->low);
    }
    t->type.control_names = names;
    t->type.control_low = low;
    t->type.control_high = high;
}

static void describe_observations(su_plugin_type *t, su_arena *arena) {
    const size_t size = (size_t)t->plugin->observation_size;
    const char **names = SU_SCRATCH(arena, const char *, size);
    float *shift = SU_SCRATCH(arena, float, size), *scale = SU_SCRATCH(arena, float, size);
    for (size_t i = 0; i < size && !arena->failed; i++) {
        const su_plugin_range *range = &t->plugin->observations[i];
        names[i] = range->name ? range->name : su_format(arena, "observation_%zu", i);
        shift[i] = (float)((range->low + range->high) / 2);
        scale[i] = range->low < range->high ? (float)(2 / (range->high - range->low)) : 1;
        t->type.signal_count += range->name && i < SU_MAX_SIGNALS;
    }
    t->type.observation_names = t->type.signal_names = names;
    t->type.observation_shift = shift;
    t->type.observation_scale = scale;
}

static void describe(su_plugin_type *t, su_arena *arena, const su_plugin *plugin,
                     const char *file) {
    const double usual_cost = plugin->create ? SIMULATOR_COST : PLAIN_COST;
    t->plugin = plugin;
    t->type =
        (su_task_type){.name = plugin->name,
                       .summary = plugin->summary ? plugin->summary : "A task from a plug-in",
                       .revision = REVISION,
                       .source = {"plugin", su_format(arena, "%s", file)},
                       .score_name = plugin->score_is_mean ? "mean reward" : "return",
                       .score_is_mean = plugin->score_is_mean,
                       .reference_low = plugin->reference_low,
                       .reference_high = plugin->reference_high,
                       .settings = t->settings,
                       .settings_size = sizeof(su_plugin_settings),
                       .state_size = plugin->state_size,
                       .observation_size = plugin->observation_size,
                       .control_levels = plugin->control_levels,
                       .is_deterministic = is_deterministic,
                       .stepper = &su_plugin_stepper,
                       .is_replayed = plugin->create && !plugin->save,
                       .step_cost = 1e3 * (plugin->step_cost ? plugin->step_cost : usual_cost),
                       .step_seconds = step_seconds,
                       .metrics = t->metrics};
    for (int i = 0; i < SU_MAX_METRICS && plugin->metrics[i].name; i++) {
        const su_plugin_metric *own = &plugin->metrics[t->type.metric_count++];
        t->metrics[i] = (su_task_metric){
            .name = own->name, .title = own->title ? own->title : own->name, .over = own->over};
    }
    if (arena->failed)
        return;
    describe_settings(t, arena);
    describe_controls(t, arena);
    describe_observations(t, arena);
}

static const su_plugin *find_plugin(const su_library *library, su_error *error) {
    const su_plugin *plugin = dlsym(library->handle, "su_plugin_task");
    if (!plugin)
        su_fail(error, SU_INVALID, "it does not define su_plugin_task");
    return plugin && su_plugin_check(plugin, error) ? plugin : NULL;
}

static su_task *load(const char *path, su_error *error) {
    // dlopen would look for a bare file name among the system's libraries.
    su_path file;
    if (!realpath(path, file.text)) {
        su_fail(error, SU_INVALID, "%s", strerror(errno));
        return NULL;
    }
    su_arena arena = {0};
    su_plugin_type *type = SU_SCRATCH(&arena, su_plugin_type, 1);
    const su_library *library = su_library_open(&arena, file.text, error);
    const su_plugin *plugin = library ? find_plugin(library, error) : NULL;
    if (!plugin) {
        su_arena_free(&arena);
        return NULL;
    }
    describe(type, &arena, plugin, file.text);
    su_task *task = su_task_of_type(&arena, &type->type, error);
    if (!task)
        return NULL;
    task->plugin = type->type.source.value;
    task->library = library->handle;
    task->plugin_checksum = library->checksum;
    // The files that its settings name by default need not exist, until they are found for a study.
    su_task_find_files(task, NULL, NULL);
    return task;
}

su_task *su_task_load_plugin(const char *path, su_error *error) {
    const locale_t host = su_use_c_locale();
    su_task *task = load(path, error);
    uselocale(host);
    if (!task)
        su_error_prefix(error, "plug-in %s", path);
    return task;
}
