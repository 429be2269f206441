#include "report/made_up.h"

#include "config/config.h"
#include "report/report.h"
#include "store/store.h"

static void add_run(su_store *store, size_t experiment, int run, double score) {
    const su_budget budget = store->study->experiments[experiment].budget;
    const int64_t steps = budget.amount * (budget.unit == SU_EPISODES ? 100 : 1);
    su_curve_point curve[] = {{100, 1, score - 1}, {steps, steps / 100, score}};
    const su_run_output output = {.result = {
                                      .run = run,
                                      .status = isnan(score) ? SU_RUN_DIVERGED : SU_RUN_OK,
                                      .steps = steps,
                                      .episodes = steps / 100,
                                      .seconds = 1 + run,
                                      .score = {score, score, NAN, NAN, NAN, NAN, NAN},
                                      .curve = curve,
                                      .curve_points = isnan(score) ? 0 : SU_COUNT_OF(curve),
                                  }};
    su_text record = {0};
    su_error error;
    su_record_encode(&record, store->keys[experiment], &output, &store->platform);
    assert_succeeds(su_store_add(store, experiment, &record, &error), error);
    su_text_free(&record);
}

void make_up(const char *folder, const char *config, score_of *score) {
    su_error error;
    su_study *study = su_study_parse(config, strlen(config), "study.yaml", NULL, 0, &error);
    assert_succeeds(study, error);
    const su_run_options options = {.folder = folder};
    su_store store;
    assert_succeeds(su_store_open(&store, study, &options, &error), error);
    for (size_t i = 0; i < study->experiment_count; i++)
        for (int run = 0; run < study->experiments[i].runs; run++)
            add_run(&store, i, run, score((int)i, run));
    assert_succeeds(su_store_close(&store, &error), error);
    su_study_destroy(study);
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
