#include "report/made_up.h"

#include "report/report.h"

static void fill_run(su_run_output *output, const su_study *study, size_t experiment, void *give) {
    const int run = output->result.run;
    const double score = (*(score_of **)give)((int)experiment, run);
    const su_budget budget = study->experiments[experiment].budget;
    const int64_t steps = budget.amount * (budget.unit == SU_EPISODES ? 100 : 1);
    output->result = (su_run_result){.run = run,
                                     .status = isnan(score) ? SU_RUN_DIVERGED : SU_RUN_OK,
                                     .cause = "",
                                     .steps = steps,
                                     .episodes = steps / 100,
                                     .seconds = 1 + run};
    if (isnan(score))
        return;
    const su_measure measures[] = {{SU_TRAIN, score}, {SU_TEST, score}};
    const su_curve_point points[] = {{100, 1, score - 1}, {steps, steps / 100, score}};
    const su_curve curve = {SU_TRAIN, su_arena_copy(&output->arena, points, sizeof points), 2};
    output->result.measures = su_arena_copy(&output->arena, measures, sizeof measures);
    output->result.measure_count = SU_COUNT_OF(measures);
    output->result.curves = su_arena_copy(&output->arena, &curve, sizeof curve);
    output->result.curve_count = 1;
}

void make_up(const char *folder, const char *config, score_of *score) {
    make_up_folder(folder, config, fill_run, (void *)&score);
}

const char *contents_of(const char *path) {
    static su_text latest;
    su_text_free(&latest);
    latest = read_file(path);
    return latest.bytes;
}

const char *report_on(const char *folder) {
    su_error error;
    assert_succeeds(su_report_write(NULL, &folder, 1, folder, &error), error);
    return contents_of(su_path_in(folder, "report.md").text);
}
