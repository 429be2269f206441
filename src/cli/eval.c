// swingup eval
#include <stdatomic.h>
#include <string.h>

#include "cli/eval_files.h"
#include "cli/eval_print.h"
#include "cli/eval_task.h"
#include "config/config.h"
#include "core/system.h"

// With --scores, every episode is kept until the end.
static const double MAX_EPISODES = 1e9, MAX_LISTED_EPISODES = 1e7;

enum { WORST = -1, BEST = -2 };

static const su_option options[] = {
    {"task", 0, "NAME", "The task; by default, the one that trained the policy"},
    {"plugin", 0, "PATH", "Load the task from this shared object, which runs its code"},
    {"set", 0, "KEY=VALUE", "Change the task, as in mass2=1.5 or conditions.delay=1; repeatable"},
    {"robustness", 0, "KEY=A,B", "Also score it at each value of one such key; repeatable"},
    {"episodes", 0, "N", "How many; by default, 100"},
    {"seed", 0, "N", "The test seed, which picks the starts; by default, 0"},
    {"json", 0, NULL, "Print one line of JSON for each policy"},
    {"scores", 0, "FILE.csv", "Write each episode's score, and how it ended"},
    {"trace", 0, "FILE.csv", "Write one episode, step by step"},
    {"trace-episode", 0, "WHICH", "worst, best, or a number from 0; by default, 0"},
    SU_FORCE_OPTION,
    SU_JOBS_OPTION,
    {0},
};

typedef struct {
    const su_arguments *arguments;
    su_exam exam;
    su_pair *changes;
    size_t change_count;
    const char *trace_path, *scores_path;
    int64_t traced; // an episode, WORST or BEST

    su_text trace, scores;
    su_table table;
    atomic_flag taken;
    bool succeeded;
    su_error *error;
} job;

static bool draft_trace(job *j, const su_policy *policy, const su_scored_policy *s,
                        su_arena *arena) {
    const su_evaluation *e = &s->results->scores;
    const int64_t episode = j->traced == WORST  ? e->worst_episode
                            : j->traced == BEST ? e->best_episode
                                                : j->traced;
    su_trace trace;
    if (!su_inspect_episode(&trace, arena, policy, s->task, j->exam.seed, episode, j->error))
        return false;
    su_trace_csv(&j->trace, &trace);
    return true;
}

static bool assess(job *j, const su_policy *policy, su_scored_policy *s, su_arena *arena) {
    su_episode_result *each =
        j->scores_path ? SU_SCRATCH(arena, su_episode_result, (size_t)j->exam.episodes) : NULL;
    s->results = SU_SCRATCH(arena, su_assessment, 1 + j->change_count);
    bool assessed = su_arena_check(arena, j->error);
    // A wrong value is refused before any episode is played.
    for (size_t i = 0; assessed && i < j->change_count; i++) {
        su_task *changed = su_eval_variation(s->task, j->changes[i], arena, j->error);
        assessed = changed && su_policy_check_fit(policy, changed, j->error);
        su_task_destroy(changed);
    }
    for (size_t i = 0; assessed && i <= j->change_count; i++) {
        const su_pair change = i ? j->changes[i - 1] : (su_pair){0};
        su_task *changed = i ? su_eval_variation(s->task, change, arena, j->error) : NULL;
        const su_task *task = i ? changed : s->task;
        assessed = task && su_assess(&s->results[i], each, policy, task, j->exam, j->error);
        if (assessed && each)
            su_scores_csv(&j->scores, s->path, change, each, j->exam.episodes);
        su_task_destroy(changed);
    }
    return assessed;
}

static bool present(job *j, const su_scored_policy *s, su_arena *arena) {
    if (su_argument(j->arguments, "json"))
        return su_eval_print_json(s, arena, j->error);
    if (j->arguments->operand_count == 1 && j->change_count == 0)
        su_eval_print_text(s);
    else
        su_eval_add_rows(&j->table, s);
    return true;
}

static bool score_policy(job *j, const char *path) {
    su_policy *policy = su_policy_load(path, j->error);
    if (!policy)
        return false;
    su_arena arena = {0};
    su_task *task = su_eval_task(j->arguments, policy, path, j->error);
    su_scored_policy s = {.path = path,
                          .task = task,
                          .label = task ? su_eval_task_label(task, &arena) : NULL,
                          .exam = j->exam,
                          .changes = j->changes,
                          .change_count = j->change_count};
    const bool scored = task && assess(j, policy, &s, &arena) &&
                        (!j->trace_path || draft_trace(j, policy, &s, &arena)) &&
                        present(j, &s, &arena);
    if (!scored && j->arguments->operand_count > 1)
        su_error_prefix(j->error, "%s", path);
    su_arena_free(&arena);
    su_task_destroy(task);
    su_policy_destroy(policy);
    return scored;
}

// One thread takes the job, and the others lend a hand.
static void work(void *context, su_worker *worker) {
    job *j = context;
    if (atomic_flag_test_and_set(&j->taken))
        return;
    j->exam.worker = worker;
    j->succeeded = true;
    for (size_t i = 0; j->succeeded && i < j->arguments->operand_count; i++)
        j->succeeded = score_policy(j, j->arguments->operands[i]);
}

static bool read_traced(job *j) {
    const char *which = su_argument(j->arguments, "trace-episode");
    if (j->trace_path && j->arguments->operand_count > 1)
        return su_fail(j->error, SU_INVALID, "--trace takes one policy, not %zu",
                       j->arguments->operand_count);
    if (!which)
        return true;
    if (!j->trace_path)
        return su_fail(j->error, SU_INVALID, "--trace-episode needs --trace FILE.csv");
    j->traced = strcmp(which, "worst") == 0 ? WORST : strcmp(which, "best") == 0 ? BEST : 0;
    return j->traced || su_parse_count(&j->traced, which, 0, MAX_EPISODES, NULL) ||
           su_fail(j->error, SU_INVALID,
                   "--trace-episode: expected worst, best or a number from 0, got '%.64s'", which);
}

static bool check_output(const job *j, const char *path, const su_guard *guard) {
    for (size_t i = 0; path && i < j->arguments->operand_count; i++)
        if (!su_check_output(path, j->arguments->operands[i], j->error))
            return false;
    return !path || su_file_claim(path, guard, j->error);
}

// Neither file need exist yet, so they are told apart by their folders and their names.
static bool check_apart(const job *j) {
    if (!j->trace_path || !j->scores_path)
        return true;
    const char *const paths[] = {j->trace_path, j->scores_path}, *names[2];
    su_path folders[2];
    for (int i = 0; i < 2; i++) {
        const char *slash = strrchr(paths[i], '/');
        names[i] = slash ? slash + 1 : paths[i];
        snprintf(folders[i].text, sizeof folders[i].text, "%.*s.", (int)(names[i] - paths[i]),
                 paths[i]);
    }
    return strcmp(names[0], names[1]) != 0 ||
           su_check_output(folders[0].text, folders[1].text, NULL) ||
           su_fail(j->error, SU_INVALID, "--trace and --scores name the same file");
}

static bool perform(const su_arguments *arguments, su_error *error) {
    job j = {.arguments = arguments,
             .exam = {.episodes = SU_TEST_EPISODES},
             .trace_path = su_argument(arguments, "trace"),
             .scores_path = su_argument(arguments, "scores"),
             .taken = ATOMIC_FLAG_INIT,
             .error = error};
    const bool force = su_argument(arguments, "force");
    const su_guard trace = su_trace_guard(force), scores = su_scores_guard(force);
    int64_t seed = 0;
    int threads;
    if (!su_argument_count(&j.exam.episodes, arguments, "episodes", 1,
                           j.scores_path ? MAX_LISTED_EPISODES : MAX_EPISODES, error) ||
        !su_argument_count(&seed, arguments, "seed", 0, SU_MAX_SEED, error) ||
        !su_argument_threads(&threads, arguments, error) ||
        !su_eval_changes(&j.changes, &j.change_count, arguments, error) ||
        !check_output(&j, j.trace_path, &trace) || !check_output(&j, j.scores_path, &scores) ||
        !check_apart(&j) || !read_traced(&j))
        return false;
    j.exam.seed = (uint64_t)seed;
    const bool done = su_pool_run(threads ? threads : su_available_cores(), work, &j, error) &&
                      j.succeeded &&
                      (!j.trace_path || su_file_save(j.trace_path, &j.trace, &trace, error)) &&
                      (!j.scores_path || su_file_save(j.scores_path, &j.scores, &scores, error));
    if (j.table.rows.length)
        su_eval_print_table(&j.table, j.exam);
    su_text_free(&j.trace);
    su_text_free(&j.scores);
    return done;
}

const su_command su_eval_command = {
    .name = "eval",
    .operands = "POLICY...",
    .summary = "Score saved policies",
    .details =
        "Each plays greedily from the test starts, on the physics that trained it. With the\n"
        "study's test seed and test conditions, the mean is the run's test_score.",
    .min_operands = 1,
    .max_operands = SIZE_MAX,
    .options = options,
    .perform = perform,
};
