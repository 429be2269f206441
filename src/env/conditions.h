// What sets real hardware apart from its model, for any task: uncertain physics, noisy sensors and
// late controls; and what helps a policy cope with them. This is their description, and
// conditions_lanes.c applies them.
#pragma once

#include "core/settings.h"

enum { SU_MAX_HISTORY = 64, SU_MAX_DELAY = 64, SU_MAX_RANDOMIZED = 32 };

typedef struct {
    const su_setting *setting;
    double low, high;
} su_randomized;

typedef struct {
    su_randomized randomized[SU_MAX_RANDOMIZED]; // in the order of the task's settings
    int randomized_count;
    const double *sensor_noise; // deviations: one for all observations, or one for each
    int sensor_noise_count;     // 0 for none
    int delay_low, delay_high;  // steps
    // A policy sees o[t−h+1], u[t−h+1], …, o[t−1], u[t−1], o[t], where u is its own control, made
    // legal. An episode begins with copies of the first o, and with each u at 0, clipped to bounds.
    int history;
    double control_change_cost;
} su_conditions;

// Their names, defaults and help, for listings and hints. su_conditions_set parses their values.
extern const su_setting su_condition_settings[];

// `key` is "delay" or "randomize.mass", and `text` is "1" or "[0, 2]". `settings` and
// `observations` are the task's. What the conditions point to goes into the arena.
bool su_conditions_set(su_conditions *conditions, su_arena *arena, const su_setting *settings,
                       int observations, const char *key, const char *text, su_error *error);

// Stops randomising a setting.
void su_conditions_fix(su_conditions *conditions, const su_setting *setting);

// Those that are on, as su_conditions_set reads them.
su_pair *su_conditions_pairs(size_t *count, su_arena *arena, const su_conditions *conditions);

bool su_conditions_any(const su_conditions *conditions);
bool su_conditions_are_random(const su_conditions *conditions);
