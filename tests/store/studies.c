#include "store/studies.h"

#include <dirent.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "config/config.h"
#include "core/file.h"
#include "store/results.h"
#include "store/store.h"

int enter_scratch(void **state) {
    char name[] = P_tmpdir "/swingup-test-XXXXXX";
    *state = mkdtemp(name) ? strdup(name) : NULL;
    return *state ? chdir(name) : -1;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place) {
    (void)status, (void)kind, (void)place;
    return remove(path);
}

int leave_scratch(void **state) {
    const int failed = chdir("/") || nftw(*state, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return -failed;
}

static bool note_progress(void *context, const su_study_progress *progress) {
    attempt *a = context;
    a->progress = *progress;
    return ++a->calls != a->stop_at_call;
}

static void note_notice(void *context, const char *message) {
    attempt *a = context;
    const size_t length = strlen(a->notices);
    snprintf(a->notices + length, sizeof a->notices - length, "%s\n", message);
}

bool try_training(attempt *a, const char *folder, const char *config) {
    su_study *study = su_study_parse(config, strlen(config), "study.yaml", NULL, 0, &a->error);
    assert_succeeds(study, a->error);
    const su_run_options options = {.folder = folder,
                                    .threads = a->threads ? a->threads : 1,
                                    .on_progress = note_progress,
                                    .on_notice = note_notice,
                                    .context = a,
                                    .checkpoint_seconds = a->checkpoint_seconds};
    const bool trained = su_study_train(study, &options, &a->error);
    su_study_destroy(study);
    return trained;
}

attempt train(const char *folder, const char *config) {
    attempt a = {0};
    assert_succeeds(try_training(&a, folder, config), a.error);
    assert_int_equal(a.progress.finished, a.progress.runs);
    assert_near(a.progress.fraction, 1, 0);
    return a;
}

void make_up_folder(const char *folder, const char *config, made_up_run *fill, void *context) {
    su_error error;
    su_study *study = su_study_parse(config, strlen(config), "study.yaml", NULL, 0, &error);
    assert_succeeds(study, error);
    const su_run_options options = {.folder = folder};
    su_store store;
    assert_succeeds(su_store_open(&store, study, &options, &error), error);
    for (size_t i = 0; i < study->experiment_count; i++)
        for (int run = 0; run < study->experiments[i].runs; run++) {
            su_run_output output = {.result.run = run};
            fill(&output, study, i, context);
            for (int m = 0; m < SU_METRIC_COUNT; m++)
                output.result.score[m] = su_run_measure(&output.result, su_metric_names[m]);
            const su_curve curve = su_run_curve(&output.result, SU_TRAIN);
            output.result.curve = (su_curve_point *)curve.points;
            output.result.curve_points = curve.count;
            su_text record = {0};
            su_record_encode(&record, store.keys[i], &output, &store.platform);
            assert_succeeds(su_store_add(&store, i, &record, &error), error);
            su_text_free(&record);
            su_run_output_free(&output);
        }
    assert_succeeds(su_store_close(&store, &error), error);
    su_study_destroy(study);
}

pid_t start_training(attempt a, const char *folder, const char *config) {
    const pid_t child = fork();
    assert_true(child >= 0);
    if (child == 0)
        _exit(try_training(&a, folder, config) ? SU_OK : (int)a.error.status);
    return child;
}

int await_child(pid_t child) {
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return WIFEXITED(status) ? WEXITSTATUS(status) : -WTERMSIG(status);
}

void nap(double seconds) {
    nanosleep(&(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}, NULL);
}

su_text read_file(const char *path) {
    su_text contents = {0};
    su_error error;
    assert_succeeds(su_file_read(&contents, path, SIZE_MAX, &error), error);
    return contents;
}

void write_file(const char *path, const char *text) {
    su_error error;
    assert_succeeds(su_file_write(path, &(su_text){(char *)text, strlen(text), 0, false}, &error),
                    error);
}

void flip_byte(const char *path, size_t offset) {
    su_text contents = read_file(path);
    assert_true(offset < contents.length);
    contents.bytes[offset] ^= 0x10;
    assert_true(su_file_write(path, &contents, NULL));
    su_text_free(&contents);
}

size_t file_size(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 ? (size_t)status.st_size : 0;
}

size_t count_files(const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing)
        return 0;
    size_t count = 0;
    while (readdir(listing))
        count++;
    closedir(listing);
    return count - 2;
}

static void add_file(su_text *all, const char *folder, const char *name) {
    su_error error;
    assert_succeeds(su_file_read(all, su_path_in(folder, name).text, SIZE_MAX, &error), error);
}

// Names may hold commas, so `seconds` is found from the end of each row.
static void add_table(su_text *all, const char *folder) {
    su_text table = read_file(su_path_in(folder, "runs.csv").text);
    int commas = 0;
    for (size_t i = table.length; i-- > 0;) {
        commas = table.bytes[i] == '\n' ? 0 : commas + (table.bytes[i] == ',');
        su_text_append(all, &table.bytes[i], commas != SU_METRIC_COUNT + 1);
    }
    su_text_free(&table);
}

static void add_run(su_text *all, const su_results *results,
                    const su_experiment_results *experiment, const su_run_result *run) {
    su_arena arena = {0};
    su_trace traces[2];
    su_error error;
    assert_succeeds(su_results_traces(traces, traces + 1, &arena, results, experiment, run, &error),
                    error);
    for (const su_trace *trace = traces; trace < traces + 2; trace++)
        su_text_append(all, trace->values, sizeof(float) * (size_t)(trace->rows * trace->columns));
    su_arena_free(&arena);
    if (run->status == SU_RUN_OK)
        add_file(all, results->folder, su_policy_name(experiment->name, run->run).text);
}

static su_text all_results(const char *folder) {
    su_text all = {0};
    su_error error;
    su_results *results = su_results_load(folder, &error);
    assert_succeeds(results, error);
    add_table(&all, folder);
    for (size_t i = 0; i < results->experiment_count; i++) {
        const su_experiment_results *experiment = &results->experiments[i];
        assert_int_equal(experiment->run_count, experiment->planned_runs);
        add_file(&all, su_path_in(folder, su_experiment_folder(experiment->name).text).text,
                 "curves.csv");
        for (size_t run = 0; run < experiment->run_count; run++)
            add_run(&all, results, experiment, &experiment->runs[run]);
    }
    su_results_destroy(results);
    return all;
}

void assert_same_results(const char *folder, const char *other) {
    su_text first = all_results(folder), second = all_results(other);
    assert_int_equal(first.length, second.length);
    assert_memory_equal(first.bytes, second.bytes, first.length);
    su_text_free(&first);
    su_text_free(&second);
}
