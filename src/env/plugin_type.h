// What the loader of plug-ins shares with their checks and their adapter to the lanes.
#pragma once

#include "env/task.h"
#include "swingup/plugin.h"

typedef struct {
    su_episode_settings episode;
    double values[SU_PLUGIN_MAX_SETTINGS];
} su_plugin_settings;

// A task type, and the tables that it points to.
typedef struct {
    su_task_type type;
    const su_plugin *plugin;
    su_setting settings[1 + SU_PLUGIN_MAX_SETTINGS + 1];
    su_word defaults[1 + SU_PLUGIN_MAX_SETTINGS];
    float observation_shift[SU_MAX_OBSERVATIONS], observation_scale[SU_MAX_OBSERVATIONS];
    float control_low[SU_MAX_CONTROLS], control_high[SU_MAX_CONTROLS];
    const char *control_names[SU_MAX_CONTROLS], *signal_names[SU_MAX_SIGNALS];
} su_plugin_type;

static inline const su_plugin *su_plugin_of(const su_task *task) {
    return ((const su_plugin_type *)task->type)->plugin;
}

bool su_plugin_check(const su_plugin *plugin, su_error *error);

su_plugin_env su_plugin_env_of(const su_task *task, su_phase phase, su_random *random);

SU_DECLARE_VARIANTS(su_physics, su_plugin_physics, f32);
SU_DECLARE_VARIANTS(su_physics, su_plugin_physics, f64);
