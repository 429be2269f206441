#include "env/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "env/plugin_type.h"

static double draw_uniform(void *stream, double low, double high) {
    return su_random_between(stream, low, high);
}

static double draw_normal(void *stream) {
    return su_random_normal(stream);
}

su_plugin_env su_plugin_env_of(const su_task *task, su_phase phase, su_random *random) {
    const su_plugin_settings *settings = task->settings;
    return (su_plugin_env){.settings = settings->values,
                           .training = phase == SU_TRAINING,
                           .stream = random,
                           .uniform = draw_uniform,
                           .normal = draw_normal};
}

static void reset(double *state, const su_task *task, su_phase phase, su_random *random) {
    const su_plugin_env env = su_plugin_env_of(task, phase, random);
    su_plugin_of(task)->reset(state, &env);
}

static bool is_deterministic(const su_task *task) {
    return su_plugin_of(task)->deterministic;
}

static bool is_finite(const double *state, int size) {
    for (int i = 0; i < size; i++)
        if (!isfinite(state[i]))
            return false;
    return true;
}

// The first observations.
static void signals(double *values, const su_task *task, const double *state) {
    const su_plugin *plugin = su_plugin_of(task);
    const bool finite = is_finite(state, plugin->state_size);
    double observation[SU_MAX_OBSERVATIONS] = {0};
    if (plugin->observe && finite)
        plugin->observe(observation, state, ((const su_plugin_settings *)task->settings)->values);
    for (int i = 0; i < task->type->signal_count; i++)
        values[i] = finite ? (plugin->observe ? observation : state)[i] : NAN;
}

static void describe_settings(su_plugin_type *t, const su_plugin *plugin) {
    t->defaults[0] = su_real_text(plugin->max_steps);
    t->settings[0] = (su_setting)SU_EPISODE_SETTINGS(t->defaults[0].text);
    for (int i = 0; i < SU_PLUGIN_MAX_SETTINGS && plugin->settings[i].name; i++) {
        const su_plugin_setting *own = &plugin->settings[i];
        t->defaults[1 + i] = su_real_text(own->initial);
        t->settings[1 + i] = (su_setting){.name = own->name,
                                          .type = SU_SETTING_REAL,
                                          .offset = offsetof(su_plugin_settings, values) +
                                                    (size_t)i * sizeof(double),
                                          .initial = t->defaults[1 + i].text,
                                          .min = own->min,
                                          .max = own->max,
                                          .help = own->help ? own->help : ""};
    }
}

static void describe_ranges(su_plugin_type *t, const su_plugin *plugin) {
    for (int i = 0; i < SU_MAX_CONTROLS && plugin->controls[i].name; i++) {
        t->control_names[t->type.control_size++] = plugin->controls[i].name;
        t->control_low[i] = (float)plugin->controls[i].low;
        t->control_high[i] = (float)plugin->controls[i].high;
    }
    for (int i = 0; i < plugin->observation_size; i++) {
        const su_plugin_range *range = &plugin->observations[i];
        t->observation_shift[i] = (float)((range->low + range->high) / 2);
        t->observation_scale[i] = range->name ? (float)(2 / (range->high - range->low)) : 1;
        if (range->name && i < SU_MAX_SIGNALS)
            t->signal_names[t->type.signal_count++] = range->name;
    }
}

static void describe(su_plugin_type *t, const su_plugin *plugin) {
    t->plugin = plugin;
    t->type = (su_task_type){.name = plugin->name,
                             .summary = plugin->summary ? plugin->summary : "",
                             .score_name = plugin->score_is_mean ? "mean reward" : "return",
                             .score_is_mean = plugin->score_is_mean,
                             .settings = t->settings,
                             .settings_size = sizeof(su_plugin_settings),
                             .state_size = plugin->state_size,
                             .observation_size = plugin->observation_size,
                             .observation_shift = t->observation_shift,
                             .observation_scale = t->observation_scale,
                             .control_low = t->control_low,
                             .control_high = t->control_high,
                             .control_levels = plugin->control_levels,
                             .reset = reset,
                             .is_deterministic = is_deterministic,
                             .physics = *SU_PICK(su_plugin_physics, f64),
                             .control_names = t->control_names,
                             .signal_names = t->signal_names,
                             .signals = signals};
    describe_settings(t, plugin);
    describe_ranges(t, plugin);
}

static bool adopt_library(su_task *task, const char *path, su_error *error) {
    // dlopen would look for a bare file name among the system's libraries.
    char absolute[PATH_MAX];
    if (!realpath(path, absolute))
        return su_fail(error, SU_INVALID, "%s", strerror(errno));
    task->library = dlopen(absolute, RTLD_NOW | RTLD_LOCAL);
    if (!task->library)
        return su_fail(error, SU_INVALID, "cannot load it as a shared object: %s", dlerror());
    const su_plugin *plugin = dlsym(task->library, "su_plugin_task");
    if (!plugin)
        return su_fail(error, SU_INVALID, "it does not define su_plugin_task");
    if (!su_plugin_check(plugin, error))
        return false;

    su_plugin_type *type = SU_SCRATCH(&task->arena, su_plugin_type, 1);
    if (!type)
        return su_fail_memory(error);
    describe(type, plugin);
    task->type = &type->type;
    task->physics[SU_FLOAT32] = *SU_PICK(su_plugin_physics, f32);
    task->physics[SU_FLOAT64] = type->type.physics;
    task->settings = su_settings_create(&task->arena, type->settings, sizeof(su_plugin_settings));
    task->plugin = su_arena_string(&task->arena, absolute);
    return !task->arena.failed || su_fail_memory(error);
}

su_task *su_task_load_plugin(const char *path, su_error *error) {
    su_arena arena = {0};
    su_task *task = SU_SCRATCH(&arena, su_task, 1);
    if (!task) {
        su_fail_memory(error);
        return NULL;
    }
    task->arena = arena;
    const locale_t host = su_use_c_locale();
    const bool adopted = adopt_library(task, path, error);
    uselocale(host);
    if (adopted)
        return task;
    su_task_destroy(task);
    su_error_prefix(error, "plug-in %s", path);
    return NULL;
}
