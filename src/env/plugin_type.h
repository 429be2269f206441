// What the loader of plug-ins shares with their checks and their stepper.
#pragma once

#include "env/envs.h"

typedef struct {
    su_episode_settings episode;
    double values[SU_PLUGIN_MAX_SETTINGS];
    su_line_of_text texts[];
} su_plugin_settings;

// A task type, and the tables that it points to.
typedef struct {
    su_task_type type;
    const su_plugin *plugin;
    int value_count, text_count;
    // max_steps, then the values, then the texts.
    su_setting settings[1 + SU_PLUGIN_MAX_SETTINGS + SU_PLUGIN_MAX_TEXTS + 1];
    su_task_metric metrics[SU_MAX_METRICS];
} su_plugin_type;

static inline const su_plugin_type *su_plugin_type_of(const su_task *task) {
    return (const su_plugin_type *)task->plant;
}

static inline const su_plugin *su_plugin_of(const su_task *task) {
    return su_plugin_type_of(task)->plugin;
}

bool su_plugin_check(const su_plugin *plugin, su_error *error);

extern const su_stepper su_plugin_stepper;
