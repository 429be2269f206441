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

extern const su_proviso su_with_hidden_layers;

#define SU_NETWORK_SETTINGS(initial_hidden, initial_activation)                                    \
    SU_WIDTHS(su_network_settings, hidden, initial_hidden, SU_MAX_WIDTH,                           \
              "Units in each hidden layer", .known_as = "net_arch hidden_sizes"),                  \
        SU_CHOICE(su_network_settings, activation, initial_activation, su_activation_names,        \
                  "Activation of the hidden layers", .applies = &su_with_hidden_layers,            \
                  .known_as = "activation_fn")

// Looks at a run's policy at chosen step counts. Training neither waits for a count nor changes
// course to meet one, so no trained bit depends on them.
typedef struct {
    int64_t due;                 // `look` sees the policy at the last moment at or before this step
    void (*look)(void *context); // must raise `due`
    void *context;
} su_watch;

// What an algorithm is given for one run. The pointers outlive it.
typedef struct {
    su_arena *arena; // what the learner allocates as state is its checkpoint
    const void *settings;
    const su_task *task;
    su_random random;
    su_progress *progress;
    su_worker *worker;
    const su_policy *start_from; // or NULL
    su_watch *watch;             // or NULL
} su_training;

// Comes before steps are added to the run's progress, and outside su_parallel_for.
static inline void su_before_steps(const su_training *training, int64_t steps) {
    su_watch *watch = training->watch;
    while (watch && training->progress->steps + steps > watch->due)
        watch->look(watch->context);
}

// What a run would be asked to do.
typedef struct {
    const void *settings;
    const su_task *task; // NULL where an optimiser serves a caller's own objective, with no budget
    su_budget budget;
    const su_policy *start_from; // or NULL
    size_t genes;                // of a candidate; su_algorithm_accepts fills it in
} su_plan;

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
    // `candidates` is [population][genes], and comes back to `tell` unchanged; but without a
    // centre, the first generation may come back drawn in towards 0.
    void (*ask)(void *optimizer, float *candidates);
    void (*tell)(void *optimizer, const float *candidates, const double *fitness);
    // Writes a better guess than the fittest candidate for when fitness is noisy, such
    // as the centre of the search. Called only after the first `tell`.
    void (*recommend)(void *optimizer, float *genes);
    bool has_centre; // which is what it recommends; otherwise that is a candidate
    // Optional: the names of its own diagnostics, and their values just after a `tell`.
    const char *diagnostics[2];
    void (*diagnose)(const void *optimizer, double *values);
} su_optimizer_methods;

typedef struct {
    const char *name, *summary;
    int revision; // from 0, and raised by any fix that changes what the same settings train
    const su_setting *settings;
    size_t settings_size;
    su_budget budget; // the default; see su_default_budget
    // Optional: what the default budget is multiplied by.
    int (*budget_factor)(const void *settings, const su_task *task);
    // Optional: what the settings' ranges cannot say. It fails with su_fail_setting.
    bool (*accepts)(const su_plan *plan, su_error *error);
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

// Whether the plan can train on its task. Allocates nothing large. The error names the setting at
// fault, which may be `budget` or `start_from`.
bool su_algorithm_accepts(const su_algorithm *algorithm, su_plan plan, su_error *error);

// No buffer that a setting sizes may be larger: 4 GiB.
bool su_check_floats(const char *setting, double floats, su_error *error);
