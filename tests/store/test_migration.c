// Folders of other releases and revisions, when a study is run in them again.
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "store/description.h"
#include "store/manifest.h"
#include "store/record.h"
#include "store/studies.h"

#define FIXTURE SOURCE_ROOT "/tests/store/format-1"

// As its author wrote it for the first release, with one run more.
static const char CONFIG[] =
    "seed: 3\nexperiments:\n"
    "  td: {task: {name: Acrobot-v1, max_steps: 10}, algorithm: actor-critic, hidden: [2],\n"
    "       budget: {episodes: 3}, runs: 3}\n"
    "  es: {task: {name: AcrobotHeight-v0, max_steps: 10}, algorithm: es, runs: 1, offspring: 4,\n"
    "       parents: 2, budget: {steps: 200}, sweep: {hidden: [[1], [2]]}}";

// The process dies at this many more writes to the journal and renamings; never at 0.
static _Atomic int writes_to_live;

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
int __wrap_rename(const char *from, const char *to);
bool __wrap_su_journal_append(su_journal *, const su_text *, su_error *);
bool __real_su_journal_append(su_journal *, const su_text *, su_error *);

static bool is_last_write(void) {
    return writes_to_live > 0 && --writes_to_live == 0;
}

int __wrap_rename(const char *from, const char *to) {
    if (is_last_write())
        raise(SIGKILL);
    const int status = renameat(AT_FDCWD, from, AT_FDCWD, to);
    if (is_last_write())
        raise(SIGKILL);
    return status;
}

bool __wrap_su_journal_append(su_journal *journal, const su_text *record, su_error *error) {
    const bool last = is_last_write();
    const su_text written = {.bytes = record->bytes, .length = record->length / (last ? 2 : 1)};
    const bool appended = __real_su_journal_append(journal, &written, error);
    if (last)
        raise(SIGKILL);
    return appended;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)

typedef struct {
    attempt refusal;
    const char *values[64];
} options;

// Takes the options out of the refusal as a shell would.
static const char *const *offered(options *o, const char *folder, const char *config) {
    *o = (options){0};
    assert_false(try_training(&o->refusal, folder, config));
    char *at = o->refusal.error.message;
    for (int count = 0; at && (at = strstr(at, "--set ")); count++) {
        at += strlen("--set ");
        const bool quoted = *at == '\'';
        at += quoted;
        o->values[count] = strsep(&at, quoted ? "'" : " ");
    }
    assert_non_null(o->values[0]);
    return o->values;
}

static void assert_holds_the_fixture(const char *folder) {
    su_results *now = load(folder), *before = load(FIXTURE);
    for (size_t i = 0; i < before->experiment_count; i++) {
        const su_experiment_results *was = &before->experiments[i], *is = &now->experiments[i];
        assert_true(is->run_count >= was->run_count);
        for (size_t run = 0; run < was->run_count; run++) {
            assert_near(is->runs[run].seconds, was->runs[run].seconds, 0);
            assert_near(su_run_measure(&is->runs[run], "height_100"),
                        su_run_measure(&was->runs[run], "height_100"), 0);
        }
    }
    su_text journal = read_file(su_path_in(folder, SU_JOURNAL_FILE).text);
    assert_true(su_file_examine(FIXTURE "/" SU_JOURNAL_FILE, su_is_start_of, &journal));
    su_text_free(&journal);
    su_results_destroy(now);
    su_results_destroy(before);
}

static void format_1_goes_on_with_the_options_that_the_refusal_prints(void **state) {
    (void)state;
    copy_folder(FIXTURE, "out");
    options o;
    attempt a = {.overrides = offered(&o, "out", CONFIG)};
    assert_string_equal(a.overrides[0], "test.seed=3");
    assert_file_holds("out/provenance.json", "swingup-results/1");
    assert_succeeds(try_training(&a, "out", CONFIG), a.error);
    assert_int_equal(a.progress.kept, 4);
    assert_near(a.progress.steps, 30, 0);
    assert_file_holds("out/provenance.json", SU_RESULTS_FORMAT);
    assert_holds_the_fixture("out");
    assert_int_equal(count_files("out/runs/td"), 5); // three policies, best/ and the curves

    // From now on the folder's own config needs no options, and the journal alone has the keys.
    su_text config = read_file("out/config.yaml");
    assert_int_equal(remove("out/provenance.json"), 0);
    assert_int_equal(train("out", config.bytes).progress.kept, 5);
    su_text_free(&config);
}

static void a_kill_at_any_write_of_the_migration_loses_nothing(void **state) {
    (void)state;
    copy_folder(FIXTURE, "whole");
    options o;
    const attempt plan = {.overrides = offered(&o, "whole", CONFIG)};
    assert_int_equal(await_child(start_training(plan, "whole", CONFIG)), SU_OK);
    int life = 1;
    for (;; life++) {
        char folder[16];
        snprintf(folder, sizeof folder, "%d", life);
        copy_folder(FIXTURE, folder);
        writes_to_live = life;
        const pid_t child = start_training(plan, folder, CONFIG);
        writes_to_live = 0;
        if (await_child(child) == SU_OK)
            break;
        assert_holds_the_fixture(folder);
        attempt again = plan;
        assert_succeeds(try_training(&again, folder, CONFIG), again.error);
        assert_true(again.progress.kept >= 4);
        assert_holds_the_fixture(folder);
        assert_same_results(folder, "whole");
    }
    assert_true(life > 15);
}

// Makes the folder one that an earlier release would have left. NULL removes the member.
static void backdate(const char *folder, size_t experiment, const char *part, const char *key,
                     json_t *value) {
    const su_path path = su_path_in(folder, SU_PROVENANCE_FILE);
    json_t *manifest = json_load_file(path.text, 0, NULL);
    json_t *description = json_array_get(json_object_get(manifest, "experiments"), experiment);
    json_t *owner =
        part ? su_training_of(description, part) : json_object_get(description, "training");
    assert_int_equal(value ? json_object_set_new(owner, key, value) : json_object_del(owner, key),
                     0);
    assert_int_equal(json_dump_file(manifest, path.text, 0), 0);
    json_decref(manifest);
}

static void a_setting_that_a_run_predates_has_its_earlier_value(void **state) {
    (void)state;
    static const char SWEEP[] = "runs: 1\nexperiments: {a: {task: {name: Pendulum-v1, max_steps: "
                                "9}, algorithm: actor-critic, "
                                "budget: {steps: 90}, sweep: {hidden: [[2], [3]]}}}";
    train("out", SWEEP);
    backdate("out", 0, "task_settings", "mass", NULL);
    assert_int_equal(train("out", SWEEP).progress.kept, 2);

    backdate("out", 1, "settings", "optimizer", NULL);
    su_results *results = load("out");
    const su_experiment_results *e = &results->experiments[1];
    assert_string_equal(su_pair_find(e->settings, e->setting_count, "optimizer"), "adam");
    su_results_destroy(results);
    options o;
    attempt a = {.overrides = offered(&o, "out", SWEEP)};
    assert_string_equal(a.overrides[0], "experiments.a[hidden=3].optimizer=adam");
    assert_succeeds(try_training(&a, "out", SWEEP), a.error);
    assert_int_equal(a.progress.kept, 2);
}

static void an_older_revision_stays_and_gets_no_more_runs(void **state) {
    (void)state;
    const char *const revisions[][2] = {{"algorithm_revision", "by revision -1 of es"},
                                        {"task_revision", "on revision -1 of AcrobotHeight-v0"}};
    for (size_t i = 0; i < SU_COUNT_OF(revisions); i++) {
        const char *folder = revisions[i][0];
        train(folder, TINY_STUDY(2));
        backdate(folder, 0, NULL, revisions[i][0], json_integer(-1));
        for (int again = 0; again < 2; again++) {
            attempt more = {0};
            assert_false(try_training(&more, folder, TINY_STUDY(3)));
            assert_contains(more.error.message, revisions[i][1]);
            const attempt beside =
                train(folder, "runs: 2\nexperiments: {a: " TINY_ES("") ", b: " TINY_ES("") "}");
            assert_contains(beside.notices, revisions[i][1]);
            assert_int_equal(beside.progress.kept, 2 + 2 * again);
        }
    }
}

static void parts_from_a_later_release_are_passed_over_and_kept(void **state) {
    (void)state;
    train("out", TINY_STUDY(1));
    su_text bytes = read_file("out/runs.journal"), record = {0};
    const size_t start = record_offset("out", 1);
    su_frame frame;
    assert_true(su_frame_parse(&frame, bytes.bytes + start, bytes.length - start, UINT64_MAX));
    su_record_draft draft = {.frame.key = frame.key};
    su_text_printf(&draft.body, "of the future");
    su_record_end_part(&draft, "hologram");
    for (const su_part *part = frame.parts + frame.part_count; part-- > frame.parts;) {
        su_text_append(&draft.body, bytes.bytes + start + part->offset, part->size);
        su_record_end_part(&draft, part->tag);
    }
    su_record_seal(&record, &draft);
    bytes.length = start;
    su_text_append(&bytes, record.bytes, record.length);
    assert_true(su_file_write("out/runs.journal", &bytes, NULL));
    su_text_free(&bytes);
    su_text_free(&record);

    static const char VARIED[] =
        "runs: 1\nexperiments: {a: " TINY_ES(", robustness: {task.mass1: [2]}") "}";
    const attempt again = train("out", VARIED);
    assert_int_equal(again.progress.kept, 1);
    assert_null(strstr(again.notices, "damaged"));
    train("whole", VARIED);
    assert_same_results("out", "whole");
    bytes = read_file("out/runs.journal");
    const size_t amended = record_offset("out", 3);
    assert_true(su_frame_parse(&frame, bytes.bytes + amended, bytes.length - amended, UINT64_MAX));
    assert_true(su_frame_find(&frame, "hologram") && su_frame_find(&frame, "robustness"));
    su_text_free(&bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        scratch_test(format_1_goes_on_with_the_options_that_the_refusal_prints),
        scratch_test(a_kill_at_any_write_of_the_migration_loses_nothing),
        scratch_test(a_setting_that_a_run_predates_has_its_earlier_value),
        scratch_test(an_older_revision_stays_and_gets_no_more_runs),
        scratch_test(parts_from_a_later_release_are_passed_over_and_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
