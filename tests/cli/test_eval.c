// `eval` and `export`, as a user meets them.
#include "cli/shell.h"
#include "support/random_policy.h"

static void train_tiny_study(void) {
    write_file("study.yaml", TINY_STUDY(2));
    shell(
        0,
        "swingup run study.yaml --set seed=1 --set test.seed=3 --set experiments.a.task.mass2=1.5");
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
                  "step,torque,reward,height,theta1,theta2,omega1,omega2,cos_theta1,sin_theta1,"
                  "cos_theta2,sin_theta2\n20,");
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

#define SAME(file) "; status=$?; cmp " file " " file ".before && exit $status"

static void only_our_own_output_is_replaced(void **state) {
    (void)state;
    train_tiny_study();
    shell(0, "swingup eval --trace t.csv --scores s.csv" POLICY "&& swingup export -o p.h" POLICY
             "&& swingup export -o p.onnx" POLICY "&& cp" POLICY "0.safetensors");
    shell(0, "swingup eval --trace t.csv --scores s.csv --seed 1" POLICY
             "&& swingup export -o p.h --name q" POLICY "&& swingup export -o p.onnx" POLICY);
    write_file("log.csv", "step,action,reward\n0,1,0.1\n1,0,0.2\n");
    shell(0, "sed 's/^#define Q_OUTPUTS/#define Q_MINE 1\\n&/' p.h >edited.h");
    shell(0, "sed '1s/swingup [0-9.]*/swingup 0.1.0/; $d' edited.h >old.h");
    write_file("old.onnx", "\x08\x07\x12\x07swingup\x1a\x05"
                           "0.1.0 and a graph");
    shell(0, "cp s.csv noted.csv && echo 'episode 7 is the odd one' >>noted.csv");
    static const char *const cases[][2] = {
        {"0.safetensors", "eval --trace"},
        {"study.yaml", "eval --trace"},
        {"log.csv", "eval --trace"},
        {"s.csv", "eval --trace"},
        {"t.csv", "eval --scores"},
        {"edited.h", "export -o"},
        {"p.onnx", "export -f c -o"},
        {"results/study/runs.journal", "export -f onnx -o"},
        {"old.h", "export -o"},
        {"old.onnx", "export -o"},
        {"noted.csv", "eval --scores"},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        su_line_of_text script;
        snprintf(script.text, sizeof script.text,
                 "f=%s; cp $f $f.before; swingup %s $f" POLICY SAME("$f"), cases[i][0],
                 cases[i][1]);
        assert_fails(2, script.text, "--force");
    }
    assert_fails(2, "swingup eval --force --trace new.csv --scores ./new.csv" POLICY, "same file");
    assert_prints("swingup export --force -o edited.h" POLICY "&& cat edited.h", "EDITED_CONTROLS");
    assert_prints("swingup eval --force --trace log.csv" POLICY "&& cat log.csv", "step,torque");
}

static void train_on_the_gauge(const char *more) {
    su_line_of_text config;
    snprintf(config.text, sizeof config.text,
             "runs: 2\nexperiments: {a: {task: " GAUGE_PLUGIN
             ", algorithm: es, hidden: [2], budget: {episodes: 600}%s}}",
             more);
    write_file("study.yaml", config.text);
    shell(0, "swingup run study.yaml");
}

#define ON_GAUGE "swingup eval --plugin " GAUGE_PLUGIN POLICY

static void another_build_of_a_plugin_gets_a_notice(void **state) {
    (void)state;
    train_on_the_gauge("");
    assert_string_equal(shell(0, ON_GAUGE).err, "");
    assert_fails(0, "swingup eval --plugin " GAUGE_BONUS_PLUGIN POLICY, "another build");
}

static void failures_are_counted_and_can_be_traced(void **state) {
    (void)state;
    train_on_the_gauge("");
    const double failed =
        printed_number(ON_GAUGE "--set nan_rate=0.01 --json --scores s.csv", "failed");
    assert_true(failed > 0);
    assert_near(strtod(shell(0, "grep -c ',,[0-9]*,failed$' s.csv").out, NULL), failed, 0);
    assert_prints(ON_GAUGE "--set nan_rate=0.01 --json", "\"mean\": null, \"sd\": null");
    const output o = shell(0, ON_GAUGE "--set nan_rate=0.01 --trace t.csv --trace-episode worst");
    assert_contains(o.out, " of 100 episodes: the task");
    assert_null(strstr(o.out, "deviation"));
    assert_prints("tail -1 t.csv | cut -d, -f3", "nan");
}

static void any_episode_is_traced_with_all_its_observations(void **state) {
    (void)state;
    train_on_the_gauge(", conditions: {history: 2}");
#define SUM_OF_REWARDS " >/dev/null && awk -F, '{sum += $3} END {printf \"%.9f\", sum}' t.csv"
    const output worst = shell(0, ON_GAUGE "--trace t.csv --trace-episode worst" SUM_OF_REWARDS);
    assert_near(strtod(worst.out, NULL), printed_number(ON_GAUGE "--json", "worst"), 1e-5);
    const output seventh =
        shell(0, ON_GAUGE "--scores s.csv --trace t.csv --trace-episode 7" SUM_OF_REWARDS);
    const output listed = shell(0, "grep ',,,7,' s.csv | cut -d, -f5");
    assert_near(strtod(seventh.out, NULL), strtod(listed.out, NULL), 1e-5);
    assert_prints("awk -F, 'NR == 2 {print NF, $13 - $4}' t.csv", "13 9\n");
    assert_prints(ON_GAUGE "--trace t.csv --set conditions.sensor_noise=0.1; cat t.csv",
                  ",observed_level,");
    assert_fails(2, ON_GAUGE "--trace t.csv --trace-episode last", "expected worst, best");
    assert_fails(2, ON_GAUGE "--trace t.csv" POLICY, "--trace takes one policy");
}

static void several_policies_are_scored_across_a_range(void **state) {
    (void)state;
    train_on_the_gauge("");
#define RANGES                                                                                     \
    "results/study/runs/a/1.safetensors --robustness task.gain=[1,4] --robustness "                \
    "conditions.delay=2,[0,1]"
    output o = shell(0, ON_GAUGE RANGES " --json --scores s.csv");
    assert_int_equal(occurrences(o.out, "\n"), 2);
    json_t *line = json_loads(o.out, JSON_DISABLE_EOF_CHECK, NULL);
    double mean, means[3];
    const char *range;
    assert_int_equal(json_unpack(line, "{sf s[{sf} {sf} {sf} {ss}]}", "mean", &mean, "robustness",
                                 "mean", means, "mean", means + 1, "mean", means + 2, "value",
                                 &range),
                     0);
    assert_near(means[0], mean, 0);
    assert_near(means[1], 4 * mean, 0);
    assert_near(means[2], printed_number(ON_GAUGE "--json --set conditions.delay=2", "mean"), 0);
    assert_true(means[2] < mean);
    assert_string_equal(range, "[0, 1]");
    json_decref(line);
    assert_prints("wc -l <s.csv", "1001\n");
    o = shell(0, ON_GAUGE RANGES);
    assert_int_equal(occurrences(o.out, "task.gain=4 "), 2);
    assert_fails(2, ON_GAUGE "--robustness gain=1,-1", "--robustness gain=-1: ");
}

static void a_policy_alone_imports_no_module(void **state) {
    (void)state;
    su_policy *policy = nth_policy_with_history(0);
    assert_true(su_policy_save(policy, "p.safetensors", NULL));
    su_policy_destroy(policy);
    assert_fails(2, "swingup eval p.safetensors", "'my:Random-v0', would import a module");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(eval_repeats_the_test_score),
        scratch_test(eval_takes_another_task_or_other_settings),
        scratch_test(export_goes_by_the_file_name),
        scratch_test(only_our_own_output_is_replaced),
        scratch_test(another_build_of_a_plugin_gets_a_notice),
        scratch_test(failures_are_counted_and_can_be_traced),
        scratch_test(any_episode_is_traced_with_all_its_observations),
        scratch_test(several_policies_are_scored_across_a_range),
        scratch_test(a_policy_alone_imports_no_module),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
