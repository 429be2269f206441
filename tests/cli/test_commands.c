// The program as a user meets it: arguments in; output, files and exit codes out.
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "store/studies.h"

#define POLICY " results/study/runs/a/0.safetensors "

typedef struct {
    char out[1 << 15], err[1 << 12];
} output;

// In the script, `swingup` is the program under test.
static pid_t start(const char *script) {
    const pid_t child = fork();
    if (child > 0)
        return child;
    assert_true(child == 0 && freopen("out", "w", stdout) && freopen("err", "w", stderr));
    execlp("bash", "bash", "-c", "PATH=${0%/*}:$PATH; eval \"$1\"", PROGRAM, script, (char *)NULL);
    _exit(127);
}

static output collect(pid_t child, int exit_code) {
    const int outcome = await_child(child);
    su_text out = read_file("out"), err = read_file("err");
    output o;
    snprintf(o.out, sizeof o.out, "%s", out.bytes);
    snprintf(o.err, sizeof o.err, "%s", err.bytes);
    su_text_free(&out);
    su_text_free(&err);
    if (outcome != exit_code)
        fail_msg("exit code %d, not %d: %s", outcome, exit_code, o.err);
    return o;
}

static output shell(int exit_code, const char *script) {
    return collect(start(script), exit_code);
}

static void assert_prints(const char *script, const char *part) {
    const output o = shell(0, script);
    assert_contains(o.out, part);
}

static void assert_fails(int exit_code, const char *script, const char *message) {
    const output o = shell(exit_code, script);
    assert_contains(o.err, message);
}

static double printed_number(const char *script, const char *key) {
    const output o = shell(0, script);
    json_t *line = json_loads(o.out, 0, NULL);
    const json_t *value = json_object_get(line, key);
    value = value ? value : json_object_get(json_object_get(line, "settings"), key);
    assert_true(json_is_number(value));
    const double number = json_number_value(value);
    json_decref(line);
    return number;
}

static void train_tiny_study(void) {
    write_file("study.yaml", TINY_STUDY(2));
    shell(0, "swingup run study.yaml --set seed=3 --set experiments.a.task.mass2=1.5");
}

static void bad_usage_exits_2_and_writes_nothing(void **state) {
    (void)state;
    write_file("study.yaml", TINY_STUDY(2));
    write_file("wrong.yaml", "\n\nrnus: 3\n");
    static const char *const cases[][2] = {
        {"swingup", "a command is needed"},
        {"swingup rnu", "did you mean 'run'?"},
        {"swingup run", "run needs CONFIG"},
        {"swingup run a b", "unexpected argument 'b'"},
        {"swingup run study.yaml --dryrun", "did you mean '--dry-run'?"},
        {"swingup run study.yaml -z", "unknown option '-z'"},
        {"swingup run study.yaml -o", "--output needs a value"},
        {"swingup run study.yaml -o ''", "--output needs a value"},
        {"swingup run study.yaml --quiet=1", "--quiet takes no value"},
        {"swingup run study.yaml -j 0", "--jobs: expected a value from 1"},
        {"swingup run study.yaml --set runs=x", "--set runs=x: runs: "},
        {"swingup run wrong.yaml", "wrong.yaml:3: rnus: unknown key; did you mean 'runs'?"},
        {"swingup run compar", "did you mean 'compare'?"},
        {"swingup run ./absent.yaml", "No such file"},
        {"swingup run /dev/zero", "larger than the limit"},
        {"swingup list cmaes", "did you mean 'cma-es'?"},
        {"swingup export p", "export needs -o FILE"},
        {"swingup export p -o x.txt", "export needs --format"},
        {"SWINGUP_ISA=sse swingup list", "SWINGUP_ISA: expected one of baseline"},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++)
        assert_fails(2, cases[i][0], cases[i][1]);
    assert_int_not_equal(access("results", F_OK), 0);
}

static void help_and_lists_are_printed(void **state) {
    (void)state;
    assert_prints("swingup --version", "swingup " SU_VERSION "\n");
    assert_prints("swingup --help", "  eval POLICY");
    assert_prints("swingup list", "\n  compare ");
    assert_prints("swingup list ES", "  offspring ");
    assert_prints("swingup list acrobot-v1 --markdown", "| `mass2` | 1 | 0.01 to 100 |");
    shell(0, "swingup list compare | cmp - '" SOURCE_ROOT "/configs/compare.yaml'");
    assert_fails(1, "swingup list >/dev/full", "cannot write the output");
}

static void every_option_is_in_the_manuals(void **state) {
    (void)state;
    const output o = shell(
        0, "cd '" SOURCE_ROOT "'; for command in run report eval export list; do\n"
           "  for option in $(swingup $command --help | grep -Eo '^ +(-., )?--[a-z-]+' | cut "
           "-c7-); do\n"
           "    echo $option; [ $option = --help ] && continue\n"
           "    sed -n \"/^## $command/,/^## /p\" docs/commands.md | grep -qe $option || exit 1\n"
           "    sed -n \"/^.SS $command/,/^.S[SH]/p\" data/swingup.1 | tr -d '\\\\' | grep -qe "
           "$option || exit 1\n"
           "done; done");
    assert_contains(o.out, "--dry-run\n");
    assert_contains(o.out, "--markdown\n");
}

static void bash_completes_words(void **state) {
    (void)state;
#define COMPLETE(before, previous, word)                                                           \
    ". '" SOURCE_ROOT "/data/swingup.bash'; COMP_WORDS=(" before " " previous " " word "); "       \
    "COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _swingup swingup " word " " previous                   \
    "; echo \"<${COMPREPLY[*]}>\""
    write_file("compact.yaml", "");
    assert_prints(COMPLETE("", "swingup", "e"), "<eval export>");
    assert_prints(COMPLETE("swingup", "run", "--d"), "<--dry-run>");
    assert_prints(COMPLETE("swingup", "run", "compa"), "<compare compact.yaml>");
    assert_prints(COMPLETE("swingup eval", "--task", "Cart"), "<CartPole-v1>");
}

static void a_dry_run_prints_a_config_and_its_budget(void **state) {
    (void)state;
    write_file("study.yaml", TINY_STUDY(50));
    assert_prints("swingup run -n study.yaml --set 'experiments.a.sweep.hidden=[1, 2]' | tee plan",
                  "# Total: 2 experiments, 100 runs, 6,000 episodes\n");
    shell(0, "swingup run plan --dry-run | cmp - plan");
    assert_prints("mkdir compare; swingup run compare -n", "# Total: ");
    assert_prints("rmdir compare; cp study.yaml compare; swingup run compare -n",
                  "1 experiment, 50");
    assert_int_not_equal(access("results", F_OK), 0);
}

static void a_run_reports_and_its_config_reruns_it(void **state) {
    (void)state;
    write_file("study.yaml", TINY_STUDY(2));
    output o = shell(0, "swingup run study.yaml --set 'experiments.a.sweep.hidden=[1, 2]'");
    assert_contains(o.out, "a[hidden=2]");
    assert_contains(o.out, "Report: results/study/report.md\n");
    assert_contains(o.err, "Trained 4 runs");
    assert_null(strpbrk(o.err, "\r\033"));

    o = shell(0, "SWINGUP_ISA=baseline swingup run results/study/config.yaml -qj1 -o again");
    assert_string_equal(o.err, "");
    assert_same_results("results/study", "again");

    shell(0, "mv again/report.md first.md && swingup report again && cmp first.md again/report.md");
    assert_prints("swingup report results/study again/", "results/study-vs-again/report.md");
    assert_true(file_size("results/study-vs-again/report.md") > 0);
}

static void a_terminal_gets_a_progress_bar(void **state) {
    (void)state;
    write_file("study.yaml", TINY_STUDY(2));
    assert_prints("TERM=xterm script -qec 'swingup run study.yaml' /dev/null </dev/null",
                  "=] 100%  2/2 runs");
}

static void a_signal_stops_a_run_with_advice(void **state) {
    (void)state;
    write_file("study.yaml", TINY_STUDY(1));
    static const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < SU_COUNT_OF(signals); i++) {
        write_file("err", "");
        const pid_t child =
            start("exec swingup run study.yaml -j1 --set experiments.a.budget.steps=1e13");
        for (int waits = 0; file_size("err") == 0 && waits < 10000; waits++)
            nap(0.005);
        assert_int_equal(kill(child, signals[i]), 0);
        const output o = collect(child, 130);
        assert_contains(o.err, "saved in results/study; run the same command again");
    }
}

static void eval_repeats_the_test_score(void **state) {
    (void)state;
    train_tiny_study();
    const output column = shell(0, "sed -n 2p results/study/runs.csv | cut -d, -f10");
    const double test_score = strtod(column.out, NULL);
    assert_near(printed_number("swingup eval --json --seed 3" POLICY, "mean"), test_score, 0);
    assert_true(printed_number("swingup eval --json --seed 3 --set mass2=1" POLICY, "mean") !=
                test_score);
    assert_near(printed_number("swingup eval --json --episodes 1e3 -j1" POLICY, "mean"),
                printed_number("swingup eval --json --episodes 1e3 -j3" POLICY, "mean"), 0);
    assert_prints("swingup eval" POLICY, "AcrobotHeight-v0, max_steps=20, mass2=1.5: mean height");
}

static void eval_takes_another_task_or_other_settings(void **state) {
    (void)state;
    train_tiny_study();
    assert_near(printed_number("swingup eval --json --task acrobot-v1" POLICY, "mass2"), 1.5, 0);
    assert_near(printed_number("swingup eval --json --task acrobot-v1" POLICY, "max_steps"), 500,
                0);
    const char *from_rest = "swingup eval --json --set start_noise=0" POLICY;
    assert_near(printed_number(from_rest, "best"), printed_number(from_rest, "from_rest"), 0);
    assert_prints("swingup eval --trace t.csv" POLICY ">/dev/null; head -1 t.csv; tail -1 t.csv",
                  "step,torque,reward,height,theta1,theta2,omega1,omega2\n20,");
    assert_fails(2, "swingup eval --set upright_starts=1" POLICY, "only training episodes");
    assert_fails(2, "swingup eval --set upright_steps=1" POLICY, "only training episodes");
    assert_fails(2, "swingup eval --set mas2=1" POLICY, "did you mean 'mass2'?");
    assert_fails(2, "swingup eval --task CartPole-v1" POLICY, "the policy maps 6 observations");
    assert_fails(2, "swingup eval --trace" POLICY POLICY, "is the input");
    assert_fails(1, "swingup eval study.yaml", "study.yaml");
}

static void export_goes_by_the_file_name(void **state) {
    (void)state;
    train_tiny_study();
    assert_prints("swingup export -o left-arm.h" POLICY "&& cat left-arm.h", " left_arm_");
    assert_prints("swingup export -o x --format c --name knee" POLICY "&& cat x", " knee_");
    assert_prints("swingup export -o m.onnx" POLICY "&& grep -c Gemm m.onnx", "\n");
    assert_fails(2, "swingup export -f c -o" POLICY POLICY, "is the input");
    assert_fails(1, "swingup export -o absent/x.h" POLICY, "cannot write absent/x.h");
}

static void a_plugin_is_found_beside_its_config(void **state) {
    (void)state;
    shell(0, "mkdir mine && cp '" PUCK_PLUGIN "' mine/puck.so");
    write_file("mine/study.yaml",
               "runs: 1\ntemplates: &es {algorithm: es, budget: {episodes: 20}}\n"
               "experiments:\n  a: {<<: *es, task: {plugin: puck.so, mass: 2}}\n"
               "  b: {<<: *es, sweep: {task: [puck.so, Pendulum-v1]}}\n");
    assert_prints("swingup run mine/study.yaml", "b[task=Puck-v0]");
    shell(0, "swingup run results/study/config.yaml -o again");
    assert_same_results("results/study", "again");
    assert_fails(2, "swingup eval" POLICY, "give its plug-in with --plugin PATH");
    assert_near(printed_number("swingup eval --json --plugin mine/puck.so" POLICY, "mass"), 2, 0);
    assert_prints("swingup list --plugin mine/puck.so", "  gusts ");
    assert_fails(2, "rm mine/puck.so; swingup run mine/study.yaml", "mine/study.yaml:4: plugin: ");
    assert_prints("swingup report results/study", "b[task=Puck-v0]");
    assert_prints("swingup export -o p.h" POLICY "&& cat p.h", "#define P_CONTROLS 2\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(bad_usage_exits_2_and_writes_nothing),
        scratch_test(help_and_lists_are_printed),
        scratch_test(every_option_is_in_the_manuals),
        scratch_test(bash_completes_words),
        scratch_test(a_dry_run_prints_a_config_and_its_budget),
        scratch_test(a_run_reports_and_its_config_reruns_it),
        scratch_test(a_terminal_gets_a_progress_bar),
        scratch_test(a_signal_stops_a_run_with_advice),
        scratch_test(eval_repeats_the_test_score),
        scratch_test(eval_takes_another_task_or_other_settings),
        scratch_test(export_goes_by_the_file_name),
        scratch_test(a_plugin_is_found_beside_its_config),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
