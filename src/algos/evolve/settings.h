// The settings that all optimisers have for training on a task.
#pragma once

#include "algos/algorithm.h"

typedef enum { SU_PRECISION_AUTO, SU_PRECISION_FLOAT32, SU_PRECISION_FLOAT64 } su_precision_choice;
extern const char *const su_precision_names[];

// An optimiser's settings struct begins with this.
typedef struct {
    su_network_settings network;
    int starts;
    su_precision_choice precision;
    bool measure_inputs, track_inputs;
    double input_gain, survival_bonus, start_spread;
} su_evolution_settings;

extern const su_proviso su_with_random_starts, su_with_unknown_units;

#define SU_EVOLUTION_SETTINGS_WITH(initial_hidden, initial_starts, tracks, gain)                   \
    SU_NETWORK_SETTINGS(initial_hidden, "tanh"),                                                   \
        SU_COUNT(su_evolution_settings, starts, initial_starts, 1, 4096,                           \
                 "Episodes that score a candidate, the same for a whole generation",               \
                 .applies = &su_with_random_starts, .known_as = "n_eval_episodes num_rollouts"),   \
        SU_CHOICE(su_evolution_settings, precision, "auto", su_precision_names,                    \
                  "Arithmetic of training; auto is float64 from a fixed start, where rounding is " \
                  "exploited"),                                                                    \
        SU_FLAG(su_evolution_settings, measure_inputs, "true",                                     \
                "Scale the inputs by what 48 first episodes show, and not by the declared ranges", \
                .applies = &su_with_unknown_units, .earlier = "false"),                            \
        SU_FLAG(su_evolution_settings, track_inputs, tracks,                                       \
                "Measure the inputs on any task, and all through training",                        \
                .known_as = "normalize"),                                                          \
        SU_REAL(su_evolution_settings, survival_bonus, "0", -1e30, 1e30,                           \
                "What the task pays a step for going on, which the search then ignores",           \
                .known_as = "alive_bonus_offset"),                                                 \
        SU_REAL(                                                                                   \
            su_evolution_settings, start_spread, "0.1", 1e-9, 1e3,                                 \
            "With start_from: a change of 1 in a gene, as a share of the saved weights' size"),    \
        SU_REAL(su_evolution_settings, input_gain, gain, 1e-3, 1e3,                                \
                "Factor on the inputs, after they are scaled to about [-1, 1]",                    \
                .search = "{log: [0.5, 5]}")

#define SU_EVOLUTION_SETTINGS(initial_hidden, initial_starts)                                      \
    SU_EVOLUTION_SETTINGS_WITH(initial_hidden, initial_starts, "false", "1")

#define SU_GENE_RANGE_SETTING(owner)                                                               \
    SU_REAL(owner, gene_range, "10", 1e-6, 1e6, "Genes start and stay within this of 0",           \
            .search = "{log: [1, 20]}", .known_as = "bounds")

// Other libraries' names for the size of a generation.
#define SU_POPULATION_ALIASES "popsize pop_size population_size"

// The episodes that score one candidate.
int su_evolution_starts(const void *settings, const su_task *task);

// Whether the inputs' scaling is measured; otherwise it is the task's own, or the saved policy's.
bool su_evolution_measures(const su_evolution_settings *settings, const su_task *task);

// Whether the task ends its own episodes, long before its time limit.
static inline bool su_limit_is_a_guard(const su_task *task) {
    return su_task_usual_steps(task) < su_task_max_steps(task);
}

// What every optimiser's `accepts` ends with.
bool su_evolution_accepts(const su_plan *plan, int population, su_error *error);
