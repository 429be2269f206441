// What the tests of training and results folders share.
#pragma once

#include <sys/types.h>

#include "run/runner.h"
#include "store/folder.h"
#include "store/results.h"
#include "support/check.h"

// Entries for a config's `experiments`, each of a few milliseconds a run. `more` adds settings.
#define TINY_ES(more)                                                                              \
    "{task: {name: AcrobotHeight-v0, max_steps: 20}, algorithm: es, budget: {episodes: 60}, "      \
    "offspring: 10, parents: 5" more "}"
#define TINY_STUDY(runs) "runs: " #runs "\nexperiments: {a: " TINY_ES("") "}"

// One call of su_study_train: what it is given, and what came of it.
typedef struct {
    int threads; // 1 if 0
    bool force;
    // Of on_progress, counting from 1. With any of these four, no call depends on the clock.
    int stop_at_call, kill_at_call;
    bool restless;
    size_t stop_with_checkpoints; // once the folder has this many
    const char *folder;
    const char *const *overrides; // or NULL; ends with NULL
    su_error error;
    su_study_progress progress; // the last
    int calls;
    char notices[8192];
} attempt;

// A cmocka set-up and teardown: the test runs in a new, empty working folder.
int enter_scratch(void **state);
int leave_scratch(void **state);
#define scratch_test(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

bool try_training(attempt *a, const char *folder, const char *config);

// Must succeed.
attempt train(const char *folder, const char *config);

// A folder whose runs are whatever `fill` says. The output comes zeroed but for its run's number.
typedef void made_up_run(su_run_output *output, const su_study *study, size_t experiment,
                         void *context);
void make_up_folder(const char *folder, const char *config, made_up_run *fill, void *context);

// In a child process, which exits with the attempt's su_status.
pid_t start_training(attempt a, const char *folder, const char *config);

// The child's exit code, or minus the signal that ended it.
int await_child(pid_t child);

su_text read_file(const char *path);
void write_file(const char *path, const char *text);
void flip_byte(const char *path, size_t offset);
size_t file_size(const char *path);
size_t count_files(const char *folder);
size_t count_checkpoints(const char *folder);

void assert_file_holds(const char *path, const char *part);
void copy_folder(const char *from, const char *to);
su_results *load(const char *folder);

// Where the journal's records begin, counting from 0. The first is the manifest's copy.
size_t record_offset(const char *folder, int number);

// Tables, policies, curves and traces, byte for byte; timings aside.
void assert_same_results(const char *folder, const char *other);
