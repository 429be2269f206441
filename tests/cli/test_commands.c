// Usage, help and `run`, as a user meets them.
#include <signal.h>

#include "cli/shell.h"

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

    o = shell(0, "SWINGUP_ISA=avx2 swingup run results/study/config.yaml -qj1 -o again");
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

// The task sends the signal, so it always finds training under way.
static void a_signal_stops_a_run_with_advice(void **state) {
    (void)state;
    write_file("study.yaml", "runs: 1\nexperiments: {a: {task: " GAUGE_PLUGIN
                             ", algorithm: es, budget: {steps: 1e13}}}");
    static const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < SU_COUNT_OF(signals); i++) {
        su_word script;
        snprintf(script.text, sizeof script.text,
                 "rm -rf results; swingup run study.yaml --set experiments.a.task.signal=%d",
                 signals[i]);
        assert_fails(130, script.text, "saved in results/study; run the same command again");
    }
}

static void a_plugin_is_found_beside_its_config(void **state) {
    (void)state;
    shell(0, "mkdir mine && cp '" PUCK_PLUGIN "' mine/puck.so");
    write_file("mine/study.yaml",
               "runs: 1\ntemplates: &es {algorithm: es, budget: {episodes: 300}}\n"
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
        scratch_test(a_plugin_is_found_beside_its_config),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
