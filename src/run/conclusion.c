#include "run/conclusion.h"

#include <math.h>

#include "core/words.h"
#include "policy/origin.h"

// Besides the task's and those of robustness.
enum { OWN_MEASURES = 6, OWN_CURVES = 3 };

static const char TOO_LARGE[] = "the task's rewards are too large to add up";

typedef struct {
    su_run_output *output;
    const su_trained_run *trained;
    su_measure *measures;
    su_error *error;
} conclusion;

static void add_measure(const conclusion *a, const char *name, double value) {
    a->measures[a->output->result.measure_count++] =
        (su_measure){su_arena_string(&a->output->arena, name), value};
}

static void diverge(su_run_result *result, const char *cause) {
    result->status = SU_RUN_DIVERGED;
    result->cause = cause;
}

// A task that goes wrong takes the network with it, so the first fault tells the most.
static const char *cause_of_divergence(const su_trained_run *trained) {
    const su_progress *progress = trained->progress;
    const su_policy *policy = trained->policy;
    const double score = su_progress_score(progress);
    const bool bad_weights =
        !su_all_finite(policy->parameters, su_shape_parameters(&policy->shape));
    if (!progress->diverged && !bad_weights && (isfinite(score) || progress->scored == 0))
        return NULL;
    if (trained->health.fault != SU_SOUND)
        return su_fault_words(trained->health.fault);
    if (progress->diverged == SU_NETWORK_DIVERGED || (!progress->diverged && bad_weights))
        return "the network's numbers are no longer finite";
    return !progress->diverged && isinf(score)
               ? TOO_LARGE
               : "the task gave a number that is not finite, or too large to train on";
}

static bool record_trace(su_trace *trace, const conclusion *a, const su_policy *policy) {
    const su_experiment *experiment = a->trained->experiment;
    const bool fixed = su_task_is_deterministic(experiment->task);
    return su_record_trace(
        trace, &a->output->arena, policy, fixed ? experiment->task : experiment->test_task,
        fixed ? SU_TRAINING : SU_HELD_OUT, a->trained->test.seed, SU_MAX_TRACE_STEPS, a->error);
}

bool su_score_robustness(double *scores, const su_policy *policy, const su_experiment *experiment,
                         su_exam test, su_error *error) {
    for (size_t i = 0; i < experiment->robustness_count; i++) {
        const su_variation *v = &experiment->robustness[i];
        if (!su_score_variation(&scores[i], policy, experiment->test_task, v->setting, v->value,
                                test, error))
            return su_fail_within(error, "robustness, with %s at %s", v->setting, v->value);
        scores[i] = isfinite(scores[i]) ? scores[i] : NAN;
    }
    return true;
}

static bool diverge_in_test(const conclusion *a) {
    const su_trained_run *trained = a->trained;
    su_assessment test;
    if (!su_assess(&test, NULL, trained->policy, trained->experiment->test_task, trained->test,
                   a->error))
        return false;
    diverge(&a->output->result, test.fault == SU_SOUND
                                    ? TOO_LARGE
                                    : su_format(&a->output->arena, "in a test episode, %s",
                                                su_fault_words(test.fault)));
    return true;
}

static bool test_final_policy(const conclusion *a) {
    const su_trained_run *trained = a->trained;
    const su_experiment *experiment = trained->experiment;
    su_run_output *output = a->output;
    const size_t count = su_measure_count(experiment->test_task);
    su_measure *tested = SU_SCRATCH(&output->arena, su_measure, count);
    double *varied = SU_SCRATCH(&output->arena, double, experiment->robustness_count);
    if (!su_arena_check(&output->arena, a->error) ||
        !su_measure_policy(tested, trained->policy, experiment->test_task, trained->test, a->error))
        return false;
    if (!isfinite(tested[0].value))
        return diverge_in_test(a);
    if (!su_score_robustness(varied, trained->policy, experiment, trained->test, a->error))
        return false;
    add_measure(a, SU_TRAIN, su_progress_score(trained->progress));
    for (size_t i = 0; i < count; i++)
        add_measure(a, tested[i].name, isfinite(tested[i].value) ? tested[i].value : NAN);
    for (size_t i = 0; i < experiment->robustness_count; i++) {
        const su_variation *v = &experiment->robustness[i];
        add_measure(a, su_robustness_name(v->setting, v->value).text, varied[i]);
    }
    output->policy = su_policy_keep(trained->policy, experiment->task, a->error);
    return output->policy && record_trace(&output->after, a, trained->policy);
}

static bool test_best_policy(const conclusion *a) {
    const su_trained_run *trained = a->trained;
    su_run_output *output = a->output;
    output->best = su_policy_keep(trained->policy, trained->experiment->task, a->error);
    if (!output->best)
        return false;
    const int64_t steps = su_validation_best(output->best, trained->validation);
    double score = steps ? su_run_measure(&output->result, SU_TEST) : NAN;
    if (steps && (steps != output->result.steps || !output->policy) &&
        !su_test_score(&score, output->best, trained->experiment->test_task, trained->test,
                       a->error))
        return false;
    if (isfinite(score)) {
        add_measure(a, SU_BEST, score);
        add_measure(a, SU_BEST_STEPS, (double)steps);
    } else {
        su_policy_destroy(output->best);
        output->best = NULL;
    }
    return true;
}

static void keep_curves(su_run_output *output, const su_trained_run *trained) {
    su_arena *arena = &output->arena;
    su_progress *progress = trained->progress;
    su_curve *curves = SU_SCRATCH(arena, su_curve, OWN_CURVES + SU_MAX_DIAGNOSTICS);
    if (!curves)
        return;
    su_progress_close(progress);
    const size_t size = progress->points * sizeof *progress->curve;
    curves[0] = (su_curve){SU_TRAIN, su_arena_copy(arena, progress->curve, size), progress->points};
    size_t count = 1;
    if (trained->validation) {
        su_validation_curves(curves + 1, arena, trained->validation);
        count = OWN_CURVES;
    }
    output->result.curves = curves;
    output->result.curve_count = count + su_progress_diagnostics(curves + count, arena, progress);
}

static bool fill_output(su_run_output *output, const su_trained_run *trained, su_error *error) {
    const su_experiment *experiment = trained->experiment;
    const su_progress *progress = trained->progress;
    const size_t room =
        OWN_MEASURES + su_measure_count(experiment->test_task) + experiment->robustness_count;
    const conclusion a = {output, trained, SU_SCRATCH(&output->arena, su_measure, room), error};
    if (!a.measures)
        return su_fail_memory(error);
    su_run_result *result = &output->result;
    *result = (su_run_result){.run = trained->run,
                              .status = progress->updates > 0 ? SU_RUN_OK : SU_RUN_UNTRAINED,
                              .cause = "",
                              .inexact = trained->health.inexact,
                              .steps = progress->steps,
                              .episodes = progress->episodes,
                              .seconds = trained->seconds,
                              .measures = a.measures};
    const char *cause = cause_of_divergence(trained);
    if (cause)
        diverge(result, cause);
    add_measure(&a, SU_UPDATES, (double)progress->updates);
    if (!trained->is_trial) {
        keep_curves(output, trained);
        if (!record_trace(&output->before, &a, trained->untrained) ||
            (result->status == SU_RUN_OK && !test_final_policy(&a)) ||
            (trained->validation && progress->updates > 0 && !test_best_policy(&a)))
            return false;
    }
    if (trained->validation)
        add_measure(&a, SU_VALIDATION_EPISODES, trained->validation_episodes);
    if (trained->validation && result->status == SU_RUN_OK)
        add_measure(&a, SU_FINAL_VALIDATION, su_validation_score(trained->validation));
    return su_arena_check(&output->arena, error);
}

bool su_conclude(su_run_output *output, const su_trained_run *trained, su_error *error) {
    *output = (su_run_output){0};
    if (fill_output(output, trained, error))
        return true;
    su_run_output_free(output);
    return false;
}
