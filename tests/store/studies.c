#include "store/studies.h"

#include <dirent.h>
#include <ftw.h>
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "config/config.h"
#include "core/file.h"
#include "store/record.h"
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

size_t count_checkpoints(const char *folder) {
    glob_t found;
    if (glob(su_path_in(folder, "checkpoints/*.checkpoint").text, 0, NULL, &found) != 0)
        return 0;
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

static bool note_progress(void *context, const su_study_progress *progress) {
    attempt *a = context;
    a->progress = *progress;
    if (++a->calls == a->kill_at_call)
        raise(SIGKILL);
    return (!a->stop_with_checkpoints || count_checkpoints(a->folder) < a->stop_with_checkpoints) &&
           a->calls != a->stop_at_call;
}

static void note_notice(void *context, const char *message) {
    attempt *a = context;
    const size_t length = strlen(a->notices);
    snprintf(a->notices + length, sizeof a->notices - length, "%s\n", message);
}

bool try_training(attempt *a, const char *folder, const char *config) {
    a->folder = folder;
    size_t count = 0;
    while (a->overrides && a->overrides[count])
        count++;
    su_study *study =
        su_study_parse(config, strlen(config), "study.yaml", a->overrides, count, &a->error);
    assert_succeeds(study, a->error);
    const su_run_options options = {.folder = folder,
                                    .threads = a->threads ? a->threads : 1,
                                    .on_progress = note_progress,
                                    .on_notice = note_notice,
                                    .context = a,
                                    .force = a->force,
                                    .restless = a->restless || a->stop_at_call || a->kill_at_call ||
                                                a->stop_with_checkpoints};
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
    const su_store_options options = {.folder = folder};
    su_store store;
    assert_succeeds(su_store_open(&store, study, &options, &error), error);
    for (size_t i = 0; i < study->experiment_count; i++)
        for (int run = 0; run < study->experiments[i].runs; run++) {
            su_run_output output = {.result.run = run};
            fill(&output, study, i, context);
            su_text record = {0};
            su_record_encode(&record, store.held.of[i].key, &output, &store.held.platform);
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

void assert_file_holds(const char *path, const char *part) {
    su_text contents = read_file(path);
    assert_contains(contents.bytes, part);
    su_text_free(&contents);
}

void copy_folder(const char *from, const char *to) {
    DIR *listing = opendir(from);
    assert_true(listing && su_make_folder(to, NULL));
    for (const struct dirent *file; (file = readdir(listing));) {
        const su_path source = su_path_in(from, file->d_name),
                      target = su_path_in(to, file->d_name);
        struct stat status;
        assert_int_equal(stat(source.text, &status), 0);
        if (S_ISREG(status.st_mode)) {
            su_text contents = read_file(source.text);
            assert_true(su_file_write(target.text, &contents, NULL));
            su_text_free(&contents);
        } else if (file->d_name[0] != '.') {
            copy_folder(source.text, target.text);
        }
    }
    closedir(listing);
}

su_results *load(const char *folder) {
    su_error error;
    su_results *results = su_results_load(folder, &error);
    assert_succeeds(results, error);
    return results;
}

size_t record_offset(const char *folder, int number) {
    su_text journal = read_file(su_path_in(folder, SU_JOURNAL_FILE).text);
    size_t offset = 0;
    for (su_frame frame; number-- > 0; offset += frame.size)
        assert_true(
            su_frame_parse(&frame, journal.bytes + offset, journal.length - offset, UINT64_MAX));
    su_text_free(&journal);
    return offset;
}

static void add_file(su_text *all, const char *folder, const char *name) {
    su_error error;
    assert_succeeds(su_file_read(all, su_path_in(folder, name).text, SIZE_MAX, &error), error);
}

// All but one column, which holds timings.
static void add_table(su_text *all, const char *folder, const char *name, int left_out) {
    su_text table = read_file(su_path_in(folder, name).text);
    int column = 0;
    bool quoted = false;
    for (const char *c = table.bytes; *c; c++) {
        quoted ^= *c == '"';
        column = *c == '\n' ? 0 : column + (*c == ',' && !quoted);
        su_text_append(all, c, column != left_out);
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
    if (!isnan(su_run_measure(run, SU_BEST)))
        add_file(all, results->folder, su_best_policy_name(experiment->name, run->run).text);
}

static su_text all_results(const char *folder) {
    su_text all = {0};
    su_results *results = load(folder);
    add_table(&all, folder, SU_RUNS_TABLE, 7);
    add_table(&all, folder, SU_VALIDATION_TABLE, 4);
    add_file(&all, folder, SU_DIAGNOSTICS_TABLE);
    if (su_folder_holds(folder, SU_ROBUSTNESS_TABLE))
        add_file(&all, folder, SU_ROBUSTNESS_TABLE);
    for (size_t i = 0; i < results->experiment_count; i++) {
        const su_tuning_results *tuning = &results->experiments[i].tuning;
        for (const su_trial_results *t = tuning->trials; t < tuning->trials + tuning->trial_count;
             t++)
            su_text_printf(&all, "%d %g %a\n", t->runs, (double)t->steps, t->score);
    }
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
