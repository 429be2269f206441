#include "algos/evolve/settings.h"

#include "algos/evolve/survey.h"
#include "algos/scaling.h"

const char *const su_precision_names[] = {"auto", "float32", "float64", NULL};

static bool has_random_starts(const void *values, const su_task *task) {
    (void)values;
    return task && !su_task_is_deterministic(task);
}

static bool has_unknown_units(const void *values, const su_task *task) {
    return task && !su_units_are_known(task) &&
           !((const su_evolution_settings *)values)->track_inputs;
}

const su_proviso su_with_random_starts = {has_random_starts, "where the task's start is random"};
const su_proviso su_with_unknown_units = {has_unknown_units,
                                          "to a task that is not built in, without track_inputs"};

int su_evolution_starts(const void *settings, const su_task *task) {
    return su_task_is_deterministic(task) ? 1 : ((const su_evolution_settings *)settings)->starts;
}

bool su_evolution_measures(const su_evolution_settings *settings, const su_task *task) {
    return settings->track_inputs || (settings->measure_inputs && !su_units_are_known(task));
}

// Refuses a budget that is sure to end within the first generation.
static bool covers_a_generation(const su_plan *plan, int population, su_error *error) {
    const int starts = su_evolution_starts(plan->settings, plan->task);
    const bool has_probes = !plan->start_from && su_evolution_measures(plan->settings, plan->task);
    const double episodes = (double)population * starts + has_probes * SU_SURVEY_ROUNDS * SU_PROBES;
    const double amount = (double)plan->budget.amount;
    if (plan->budget.unit == SU_EPISODES)
        return amount >= episodes ||
               su_fail_setting(
                   error, "budget",
                   "%.0f episodes would train nothing, as the first generation needs %.0f", amount,
                   episodes);
    // An episode may end on its first step, but is begun only if the budget covers its longest.
    const int longest = su_task_max_steps(plan->task);
    const double least =
        episodes + (su_limit_is_a_guard(plan->task) ? 0 : starts * (longest - 1.0));
    return amount >= least || su_fail_setting(error, "budget",
                                              "%.0f steps would train nothing, as the first "
                                              "generation needs %.0f episodes, and max_steps is %d",
                                              amount, episodes, longest);
}

bool su_evolution_accepts(const su_plan *plan, int population, su_error *error) {
    const char *blamed = plan->task ? "hidden" : "genes";
    su_error cause;
    if (!su_check_floats(blamed, population * (double)plan->genes, &cause))
        return su_fail_setting(error, blamed, "%d candidates of %zu genes: %s", population,
                               plan->genes, su_error_cause(&cause));
    return !plan->task || covers_a_generation(plan, population, error);
}
