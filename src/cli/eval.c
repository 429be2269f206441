// swingup eval
#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "cli/table.h"
#include "config/config.h"
#include "config/yaml.h"
#include "core/csv.h"
#include "core/file.h"
#include "core/words.h"
#include "env/plugin.h"
#include "eval/trace.h"
#include "policy/policy_file.h"

static const double MAX_EPISODES = 1e9;

static const su_option options[] = {
    {"task", 0, "NAME", "A built-in task; by default, the one that trained the policy"},
    {"plugin", 0, "PATH", "Load the task from this shared object, which runs its code"},
    {"set", 0, "KEY=VALUE", "Change a setting of the task, as in mass2=1.5; repeatable"},
    {"episodes", 0, "N", "How many; by default, 100"},
    {"seed", 0, "N", "Picks the starts; by default, 0"},
    {"json", 0, NULL, "Print one line of JSON"},
    {"trace", 0, "FILE.csv", "Write the first episode, step by step"},
    SU_JOBS_OPTION,
    {0},
};

static su_task *create_task(const su_arguments *arguments, const su_policy *policy,
                            su_error *error) {
    const char *name = su_argument(arguments, "task"), *plugin = su_argument(arguments, "plugin");
    if (name && plugin) {
        su_fail(error, SU_INVALID, "give either --task or --plugin, not both");
        return NULL;
    }
    if (name || plugin)
        return name ? su_task_create(name, error) : su_task_load_plugin(plugin, error);
    su_task *task = su_task_create(policy->task, error);
    if (!task && error->status == SU_INVALID)
        su_fail(error, SU_INVALID,
                "the policy's task, '%.64s', is not built in; give its plug-in with --plugin PATH",
                policy->task);
    return task;
}

// Another task shares the physics, but keeps its own length.
static bool adopt_physics(su_task *task, const su_policy *policy, su_error *error) {
    const bool is_own_task = strcmp(task->type->name, policy->task) == 0;
    for (size_t i = 0; i < policy->task_setting_count; i++) {
        const su_pair *setting = &policy->task_settings[i];
        if ((is_own_task || strcmp(setting->key, "max_steps") != 0) &&
            !su_task_adopt(task, setting, 1, error))
            return su_fail_within(error, "the policy's task settings");
    }
    return true;
}

// Evaluation draws held-out starts, which the settings for training starts would leave unchanged.
static const su_setting *held_out_setting(const su_task *task, const char *key, su_error *error) {
    const su_setting *table = task->type->settings;
    const su_setting *test_noise = task->plugin ? NULL : su_setting_find(table, "test_noise", NULL);
    if (test_noise && strcmp(key, "start_noise") == 0)
        return test_noise;
    if (task->plugin || strncmp(key, "upright_", strlen("upright_")) != 0)
        return su_setting_find(table, key, error);
    su_fail(error, SU_INVALID, "only training episodes may start near upright");
    return NULL;
}

static bool apply_setting(su_task *task, const char *assignment, su_arena *arena, su_error *error) {
    su_word origin, key;
    snprintf(origin.text, sizeof origin.text, "--set %s", assignment);
    const char *equals = strchr(assignment, '=');
    if (!equals)
        return su_fail(error, SU_INVALID, "%s: expected KEY=VALUE, such as mass2=1.5", origin.text);
    if (strncmp(assignment, "task.", strlen("task.")) == 0)
        assignment += strlen("task.");
    snprintf(key.text, sizeof key.text, "%.*s", (int)(equals - assignment), assignment);
    const su_setting *setting = held_out_setting(task, key.text, error);
    if (!setting)
        return su_fail_within(error, "%s", origin.text);
    const su_node *value = su_yaml_parse_value(arena, equals + 1, origin.text, error);
    return value && su_node_setting(task->settings, setting, value, error);
}

static bool apply_settings(su_task *task, const su_arguments *arguments, su_error *error) {
    size_t count;
    const char **assignments = su_argument_list(&count, arguments, "set");
    for (size_t i = 0; i < count; i++)
        if (!apply_setting(task, assignments[i], arguments->arena, error))
            return false;
    return assignments || su_fail_memory(error);
}

typedef struct {
    const su_policy *policy;
    const su_task *task;
    int64_t seed, episodes;
    atomic_flag taken;
    su_evaluation result;
    bool succeeded;
    su_error *error;
} job;

// One thread takes the job, and the others lend a hand.
static void work(void *context, su_worker *worker) {
    job *j = context;
    if (!atomic_flag_test_and_set(&j->taken))
        j->succeeded = su_evaluate(&j->result, j->policy, j->task, (uint64_t)j->seed, j->episodes,
                                   worker, j->error);
}

static bool write_trace(const char *path, const job *j, su_arena *arena, su_error *error) {
    su_trace trace;
    if (!su_record_trace(&trace, arena, j->policy, j->task, SU_HELD_OUT, (uint64_t)j->seed,
                         su_task_max_steps(j->task), error))
        return false;
    su_text csv = {0};
    su_text_printf(&csv, "step");
    for (int column = 0; column < trace.columns; column++) {
        su_text_printf(&csv, ",");
        su_csv_field(&csv, trace.names[column]);
    }
    const float *value = trace.values;
    for (int row = 0; row < trace.rows; row++) {
        su_text_printf(&csv, "\n%d", row);
        for (int column = 0; column < trace.columns; column++)
            su_text_printf(&csv, ",%.9g", *value++);
    }
    su_text_printf(&csv, "\n");
    const bool written = su_file_write(path, &csv, error);
    su_text_free(&csv);
    return written;
}

static json_t *number_or_null(double value) {
    return isfinite(value) ? json_real(value) : json_null();
}

// json_real gives NULL for a figure that does not apply, and "o*" then leaves its key out.
static bool print_json(const job *j, su_error *error) {
    const su_evaluation *r = &j->result;
    const su_task_type *type = j->task->type;
    json_t *line =
        json_pack("{ss sI sI ss so so so so so* so* so}", "task", type->name, "episodes",
                  (json_int_t)r->episodes, "seed", (json_int_t)j->seed, "score", type->score_name,
                  "mean", number_or_null(r->mean), "sd", number_or_null(r->sd), "worst",
                  number_or_null(r->worst), "best", number_or_null(r->best), "held_upright",
                  json_real(r->held_upright), "from_rest", json_real(r->from_rest), "settings",
                  su_settings_json(json_object(), type->settings, j->task->settings));
    const bool printed =
        json_dumpf(line, stdout, 0) == 0 || su_fail_errno(error, "cannot write the output");
    putchar('\n');
    json_decref(line);
    return printed;
}

static void print_changed_settings(const su_task *task, su_arena *arena) {
    const su_task_type *type = task->type;
    const void *defaults = su_settings_create(arena, type->settings, type->settings_size);
    for (const su_setting *setting = type->settings; defaults && setting->name; setting++) {
        const su_line_of_text value = su_setting_text(setting, task->settings);
        if (held_out_setting(task, setting->name, NULL) == setting &&
            strcmp(value.text, su_setting_text(setting, defaults).text) != 0)
            printf(", %s=%s", setting->name, value.text);
    }
}

static void print_text(const job *j, su_arena *arena) {
    const su_evaluation *r = &j->result;
    printf("%s", j->task->type->name);
    print_changed_settings(j->task, arena);
    printf(": %s over %s, greedy, from seed %" PRId64 "\n", j->task->type->score_name,
           su_counted((double)r->episodes, "held-out episode").text, j->seed);
    su_table table = {0};
    su_table_row(&table, "mean\t%.5g", r->mean);
    if (r->episodes > 1) {
        su_table_row(&table, "standard error\t%.2g", r->sd / sqrt((double)r->episodes));
        su_table_row(&table, "standard deviation\t%.4g", r->sd);
        su_table_row(&table, "worst, best\t%.5g, %.5g", r->worst, r->best);
    }
    if (!isnan(r->held_upright)) {
        su_table_row(&table, "held upright\t%.4g%% of the episodes", 100 * r->held_upright);
        su_table_row(&table, "one episode from rest\t%.5g", r->from_rest);
    }
    su_table_print(&table, "  ");
}

static bool evaluate(const su_arguments *arguments, const su_policy *policy, const su_task *task,
                     su_error *error) {
    job j = {.policy = policy,
             .task = task,
             .episodes = SU_TEST_EPISODES,
             .taken = ATOMIC_FLAG_INIT,
             .error = error};
    const char *trace = su_argument(arguments, "trace");
    int threads;
    if (!su_argument_count(&j.episodes, arguments, "episodes", 1, MAX_EPISODES, error) ||
        !su_argument_count(&j.seed, arguments, "seed", 0, SU_MAX_SEED, error) ||
        !su_argument_threads(&threads, arguments, error) ||
        (trace && !su_check_output(trace, arguments->operands[0], error)) ||
        !su_pool_run(threads ? threads : su_available_cores(), work, &j, error) || !j.succeeded ||
        (trace && !write_trace(trace, &j, arguments->arena, error)))
        return false;
    if (su_argument(arguments, "json"))
        return print_json(&j, error);
    print_text(&j, arguments->arena);
    return true;
}

static bool perform(const su_arguments *arguments, su_error *error) {
    su_policy *policy = su_policy_load(arguments->operands[0], error);
    su_task *task = policy ? create_task(arguments, policy, error) : NULL;
    const bool done = task && adopt_physics(task, policy, error) &&
                      apply_settings(task, arguments, error) &&
                      evaluate(arguments, policy, task, error);
    su_task_destroy(task);
    su_policy_destroy(policy);
    return done;
}

const su_command su_eval_command = {
    .name = "eval",
    .operands = "POLICY",
    .summary = "Score a saved policy",
    .details = "It plays greedily from held-out starts, on the physics that trained it. With the\n"
               "study's seed, the mean is the run's test_score.",
    .min_operands = 1,
    .max_operands = 1,
    .options = options,
    .perform = perform,
};
