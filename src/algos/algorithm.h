// An algorithm is a table of settings and either a learner or an optimiser.
#pragma once

#include "algos/progress.h"
#include "core/pool.h"
#include "env/task.h"
#include "policy/policy.h"

// Every algorithm's settings struct begins with this.
typedef struct {
    su_widths hidden;
    su_activation activation;
} su_network_settings;

#define SU_NETWORK_SETTINGS(initial_hidden, initial_activation)                                    \
    SU_WIDTHS(su_network_settings, hidden, initial_hidden, SU_MAX_WIDTH,                           \
              "Units in each hidden layer"),                                                       \
        SU_CHOICE(su_network_settings, activation, initial_activation, su_activation_names,        \
                  "Activation of the hidden layers")

// What a learner is given for one run. The pointers outlive it.
typedef struct {
    su_arena *arena; // what the learner allocates as state is its checkpoint
    const void *settings;
    const su_task *task;
    su_random random;
    su_progress *progress;
    su_worker *worker;
} su_training;

// Learns from single steps, which it simulates and counts itself.
typedef struct {
    // NULL if the arena fails.
    void *(*create)(const su_training *training);
    // Trains for a small fraction of a second. False once the budget is spent or it has diverged.
    bool (*advance)(void *learner);
    // The greedy policy as it stands.
    const su_policy *(*policy)(void *learner);
} su_learner;

// Proposes vectors of genes and hears their fitness; it never calls the objective. Higher is
// better, and NaN ranks last.
typedef struct {
    // Candidates in each generation.
    int (*population)(const void *settings, size_t genes);
    // What it allocates as state is its checkpoint. NULL if the arena fails.
    void *(*create)(su_arena *arena, const void *settings, size_t genes, su_random random);
    // `candidates` is [population][genes], and comes back to `tell` unchanged.
    void (*ask)(void *optimizer, float *candidates);
    void (*tell)(void *optimizer, const float *candidates, const double *fitness);
    // Writes a better guess than the fittest candidate for when fitness is noisy, such
    // as the centre of the search. Called only after the first `tell`.
    void (*recommend)(void *optimizer, float *genes);
} su_optimizer_methods;

typedef struct {
    const char *name, *summary;
    int revision; // from 0, and raised by any fix that changes what the same settings train
    const su_setting *settings;
    size_t settings_size;
    su_budget budget; // the default; see su_default_budget
    // Optional: what the settings' ranges cannot say. It fails with su_fail_setting. `task` is NULL
    // where an optimiser serves a caller's own objective.
    bool (*check)(const void *settings, const su_task *task, size_t genes, su_error *error);
    const su_learner *learner;             // one of these two
    const su_optimizer_methods *optimizer; // whose settings begin with su_evolution_settings
} su_algorithm;

// In the order of `swingup list`. Ends with NULL.
const su_algorithm *const *su_algorithms(void);

// Case in the name does not matter.
const su_algorithm *su_algorithm_find(const char *name, su_error *error);

// An optimiser's default counts episodes for each start, so that it scores as many candidates
// whether the task's start is fixed or random.
su_budget su_default_budget(const su_algorithm *algorithm, const void *settings,
                            const su_task *task);

// Whether these settings can train on this task. Allocates nothing large. The error names the
// setting at fault.
bool su_algorithm_check(const su_algorithm *algorithm, const void *settings, const su_task *task,
                        su_error *error);

// No buffer that a setting sizes may be larger: 4 GiB.
bool su_check_floats(const char *setting, double floats, su_error *error);
