#include "report/made_up.h"

#include "report/report.h"

typedef struct {
    score_of *score;
    tweak *change;
} recipe;

static void add_scores(su_run_output *output, const made_run *run, const char *task) {
    const int64_t steps = output->result.steps;
    const bool swings = strcmp(task, "Acrobot-v1") == 0;
    const su_measure all[] = {{SU_TRAIN, run->train},
                              {SU_TEST, run->test},
                              {SU_BEST, run->best},
                              {swings ? "height_100" : "return_100", run->other},
                              {swings ? "return_100" : "height_100", run->other * 0 + run->test},
                              {"height_rest", run->other}};
    su_measure *measures = SU_SCRATCH(&output->arena, su_measure, SU_COUNT_OF(all));
    for (size_t i = 0; i < SU_COUNT_OF(all); i++)
        if (!isnan(all[i].value))
            measures[output->result.measure_count++] = all[i];
    output->result.measures = measures;

    const su_curve_point training[] = {{100, 1, 0}, {steps, steps / 100, run->train}};
    const su_curve_point validation[] = {{steps / 4, steps / 400, run->early},
                                         {steps / 2, steps / 200, run->early},
                                         {steps, steps / 100, run->test}};
    const su_curve curves[] = {
        {SU_TRAIN, su_arena_copy(&output->arena, training, sizeof training), 2},
        {SU_VALIDATION, su_arena_copy(&output->arena, validation, sizeof validation), 3}};
    output->result.curves = su_arena_copy(&output->arena, curves, sizeof curves);
    output->result.curve_count = isnan(run->early) ? 1 : 2;
}

static void fill_run(su_run_output *output, const su_study *study, size_t index, void *context) {
    const recipe *how = context;
    const su_experiment *experiment = &study->experiments[index];
    const int number = output->result.run;
    const double score = how->score((int)index, number);
    made_run run = {score, score, NAN, NAN, NAN, isnan(score) ? SU_RUN_DIVERGED : SU_RUN_OK, false};
    if (how->change)
        how->change(&run, (int)index, number);
    const int64_t steps =
        experiment->budget.amount * (experiment->budget.unit == SU_EPISODES ? 100 : 1);
    output->result = (su_run_result){.run = number,
                                     .status = run.status,
                                     .cause = "",
                                     .inexact = run.inexact,
                                     .steps = steps,
                                     .episodes = steps / 100,
                                     .seconds = 1 + number};
    if (run.status == SU_RUN_OK)
        add_scores(output, &run, experiment->task->type->name);
}

void make_up_with(const char *folder, const char *config, score_of *score, tweak *change) {
    make_up_folder(folder, config, fill_run, &(recipe){score, change});
}

void make_up(const char *folder, const char *config, score_of *score) {
    make_up_with(folder, config, score, NULL);
}

const char *contents_of(const char *path) {
    static su_text latest;
    su_text_free(&latest);
    latest = read_file(path);
    return latest.bytes;
}

const char *report_on(const char *folder) {
    su_error error;
    assert_succeeds(su_report_on(NULL, &folder, 1, folder, (su_listener){0}, &error), error);
    return contents_of(su_path_in(folder, "report.md").text);
}

const char *report_of(const char *config, score_of *score, tweak *change) {
    static int count;
    char folder[16];
    snprintf(folder, sizeof folder, "%d", count++);
    make_up_with(folder, config, score, change);
    return report_on(folder);
}

double apart(int experiment, int run) {
    return 100 * (experiment + 1) + run;
}
