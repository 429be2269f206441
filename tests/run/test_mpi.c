// The program under Open MPI's mpirun, with all ranks on this machine.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "run/cluster.h"
#include "store/journal.h"
#include "store/studies.h"

#define MEDIUM_STUDY                                                                               \
    "runs: 4\nexperiments: {a: {task: Acrobot-v1, algorithm: es, budget: {episodes: 1e4}}}"

// The ranks after the first work where there is no config, and one leaves its pid there.
static pid_t launch(int ranks, const char *config) {
    write_file("study.yaml", config);
    mkdir("elsewhere", 0777);
    remove("elsewhere/pid");
    char others[16];
    snprintf(others, sizeof others, "%d", ranks - 1);
    const pid_t child = fork();
    if (child > 0)
        return child;
    assert_true(child == 0 && freopen("log", "w", stdout) && dup2(1, 2) == 2);
    // MPI libraries keep memory until the process ends.
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
    // clang-format off
    execl(MPIRUN, MPIRUN, "--allow-run-as-root", "--oversubscribe", "--bind-to", "none",
          "--host", "localhost", "--mca", "pml", "ob1", "--mca", "btl", "self,vader",
          "--mca", "oob_tcp_if_include", "lo", "--mca", "odls_base_sigkill_timeout", "0",
          "-n", "1", PROGRAM, "run", "study.yaml", "-o", "out", "-j", "1", ":",
          "-n", others, "-wdir", "elsewhere", "sh", "-c",
          "echo $$ >pid; exec \"$0\" run study.yaml -o out -j 2", PROGRAM, (char *)NULL);
    // clang-format on
    _exit(127);
}

static void assert_ends_with(pid_t job, int exit_code, const char *message) {
    const int outcome = await_child(job);
    su_text log = read_file("log");
    assert_contains(log.bytes, message);
    assert_null(strstr(strstr(log.bytes, message) + 1, message));
    assert_int_equal(outcome, exit_code);
    su_text_free(&log);
}

static void signal_a_rank_once_runs_arrive(pid_t job, int signal_number) {
    while (file_size("out/runs.journal") < 100000) {
        assert_int_equal(waitpid(job, NULL, WNOHANG), 0);
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    su_text pid = read_file("elsewhere/pid");
    const pid_t rank = (pid_t)strtol(pid.bytes, NULL, 10);
    su_text_free(&pid);
    assert_true(rank > 1 && kill(rank, signal_number) == 0);
}

static void ranks_resume_what_one_process_began(void **state) {
    (void)state;
    train("whole", MEDIUM_STUDY);
    attempt stopped = {.threads = 4, .stop_at_call = 30};
    assert_false(try_training(&stopped, "out", MEDIUM_STUDY));
    assert_true(count_checkpoints("out") > 0 && stopped.progress.finished == 0);
    assert_ends_with(launch(3, MEDIUM_STUDY), 0, "4 runs,");
    assert_same_results("out", "whole");
    assert_false(su_folder_holds("out", "checkpoints"));
    assert_int_equal(count_files("elsewhere"), 1);
}

static void ranks_share_a_search_and_score_stored_runs(void **state) {
    (void)state;
#define GROWN                                                                                      \
    "runs: 6\nexperiments: {a: " TINY_ES(", robustness: {task.mass1: [2]}") ", b: " TINY_ES(       \
        ", tune: {trials: 300}") "}"
    train("whole", GROWN);
    train("out", TINY_STUDY(6));
    assert_ends_with(launch(3, GROWN), 0, "Trained 6 runs");
    assert_same_results("out", "whole");
}

// The program alone, in the surroundings of one of two processes.
static pid_t launch_alone(const char *variable) {
    write_file("study.yaml", TINY_STUDY(1));
    const pid_t child = fork();
    if (child > 0)
        return child;
    assert_true(child == 0 && freopen("log", "w", stdout) && dup2(1, 2) == 2);
    setenv("LSAN_OPTIONS", "detect_leaks=0", 1);
    setenv("OMPI_MCA_ess_singleton_isolated", "1", 1);
    setenv("OMPI_MCA_pml", "ob1", 1);
    setenv("OMPI_MCA_btl", "self", 1);
    setenv(variable, "2", 1);
    execl(PROGRAM, PROGRAM, "run", "study.yaml", "-o", "out", (char *)NULL);
    _exit(127);
}

static void a_launcher_that_does_not_match_is_named(void **state) {
    (void)state;
    assert_ends_with(launch_alone("PMI_SIZE"), 1, "does not match the MPI library");
    assert_false(su_folder_holds(".", "out"));
    assert_ends_with(launch_alone("SLURM_STEP_NUM_TASKS"), 0, "Trained 1 run");
    su_journal *held = su_journal_open_to_write("out", NULL, NULL);
    assert_ends_with(launch_alone("SLURM_STEP_NUM_TASKS"), 1, "several processes without MPI");
    su_journal_close(held);
}

static void a_job_with_a_killed_rank_resumes(void **state) {
    (void)state;
    const pid_t job = launch(3, TINY_STUDY(100000));
    signal_a_rank_once_runs_arrive(job, SIGKILL);
    assert_int_not_equal(await_child(job), 0);
    assert_ends_with(launch(2, TINY_STUDY(400)), 0, "of them already");
    train("whole", TINY_STUDY(400));
    assert_same_results("out", "whole");
}

// The first rank has one thread, so at least one of the endless runs is saved from afar.
static void a_signal_to_any_rank_saves_and_stops_all(void **state) {
    (void)state;
    static const char CONFIG[] =
        "experiments:\n"
        "  endless: {task: Acrobot-v1, algorithm: actor-critic, budget: {steps: 1e9}, runs: 2}\n"
        "  a: " TINY_ES(", runs: 100000");
    const pid_t job = launch(2, CONFIG);
    signal_a_rank_once_runs_arrive(job, SIGTERM);
    assert_ends_with(job, 130, "run the same command again");
    assert_true(count_files("out/checkpoints") >= 2);
    attempt next = {.stop_at_call = 1};
    assert_false(try_training(&next, "out", CONFIG));
    assert_true(next.progress.kept > 0);
    assert_string_equal(next.notices, "");
}

static void a_bad_config_is_reported_once(void **state) {
    (void)state;
    assert_ends_with(launch(2, "experiments: {a: {task: Acrobot-v1, algorithm: sé}}"), 2,
                     "unknown algorithm");
}

static void mpi_is_not_loaded_without_a_launcher(void **state) {
    (void)state;
    su_cluster *cluster;
    assert_true(su_cluster_join(&cluster, 0, NULL));
    assert_null(cluster);
    su_text loaded = read_file("/proc/self/maps");
    assert_contains(loaded.bytes, "libc");
    assert_null(strstr(loaded.bytes, "libmpi"));
    su_text_free(&loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(ranks_resume_what_one_process_began),
        scratch_test(ranks_share_a_search_and_score_stored_runs),
        scratch_test(a_launcher_that_does_not_match_is_named),
        scratch_test(a_job_with_a_killed_rank_resumes),
        scratch_test(a_signal_to_any_rank_saves_and_stops_all),
        scratch_test(a_bad_config_is_reported_once),
        cmocka_unit_test(mpi_is_not_loaded_without_a_launcher),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
