#include "support/random_policy.h"

#include "policy/policy_file.h"

#define FIXTURES SOURCE_ROOT "/tests/policy/"

static void assert_refused(const void *bytes, size_t size, const char *cause) {
    su_error error;
    assert_null(su_policy_decode(bytes, size, &error));
    assert_int_equal(error.status, SU_FAILED);
    assert_contains(error.message, cause);
}

static void a_file_from_python_opens(void **state) {
    (void)state;
    su_error error;
    su_policy *policy = su_policy_load(FIXTURES "from-python.safetensors", &error);
    assert_succeeds(policy, error);
    assert_string_equal(policy->task, "Größe-v0");
    assert_int_equal(policy->task_setting_count, 1);
    assert_string_equal(su_pair_find(policy->task_settings, 1, "mass"), "1.5");
    // The scaled inputs are (2, 1), (0, 2) and (−1, −2), so each output wins once.
    const float observations[3][2] = {{5, 0.5F}, {1, 1}, {-1, -1}};
    for (int i = 0; i < 3; i++) {
        double control[2];
        su_policy_act(policy, control, observations[i]);
        assert_near(control[0], i - 1, 0);
        assert_near(control[1], 10 * (i + 1), 0);
    }
    su_policy_destroy(policy);
}

// The controls are those of scripts/replay.py.
static void version_1_still_opens(void **state) {
    (void)state;
    su_error error;
    su_policy *policy = su_policy_load(FIXTURES "version-1.safetensors", &error);
    assert_succeeds(policy, error);
    assert_string_equal(policy->task, "Acrobot-v1");
    assert_string_equal(su_pair_find(policy->task_settings, policy->task_setting_count, "mass2"),
                        "1.1");
    double control;
    su_policy_act(policy, &control, (float[]){0.3F, -0.5F, -0.9F, -1, 0.6F, 0.8F});
    assert_near(control, -0.9995804355113096, 1e-14);
    su_policy_act(policy, &control, (float[]){0.7F, -0.9F, 0.5F, -0.6F, 0.7F, 0.1F});
    assert_near(control, 0.9999999994349107, 1e-14);
    su_policy_destroy(policy);
}

static void version_2_still_opens(void **state) {
    (void)state;
    su_error error;
    su_policy *policy = su_policy_load(FIXTURES "version-2.safetensors", &error);
    assert_succeeds(policy, error);
    const su_policy_info info = su_policy_describe(policy);
    assert_true(info.history == 2 && info.reading_size == 4 && info.observation_size == 10);
    assert_string_equal(info.source, "plugin");
    assert_string_equal(info.observation_names[3], "vy");
    assert_string_equal(info.control_names[1], "thrust_y");
    // Observations in turn, each with the controls that scripts/replay.py gives.
    const float steps[][6] = {{0.8F, -0.6F, 0, 0, -1, 1},
                              {0.3F, 0.1F, -0.9F, 0.4F, -1, 1},
                              {-0.4F, 0.5F, 0.3F, -0.4F, 1, -1},
                              {-0.1F, -0.1F, 0.6F, 0.1F, 0, 0}};
    su_controller *controller = su_controller_create(policy, SU_FLOAT64, NULL);
    for (size_t t = 0; t < SU_COUNT_OF(steps); t++) {
        double control[2];
        su_controller_act(controller, control, steps[t], 1);
        assert_near(control[0], steps[t][4], 0);
        assert_near(control[1], steps[t][5], 0);
    }
    su_controller_destroy(controller);
    su_policy_destroy(policy);
}

static void every_kind_of_policy_comes_back_as_it_was(void **state) {
    (void)state;
    const su_pair settings[] = {{"mass", "1.5"}, {"head", "3"}, {"a\"b\n", "[1, 2]"}};
    for (int n = 0; n < 72; n++) {
        su_error error;
        su_policy *policy = n < 66 ? nth_random_policy(n) : nth_policy_with_history(n % 6);
        assert_succeeds(su_policy_set_task(policy, "x\\y", settings, 3, &error), error);
        su_text file = {0}, again = {0};
        su_policy_encode(&file, policy);
        assert_int_equal(file.bytes[0] % 8, 0);
        assert_contains(file.bytes + 8, n < 66 ? "swingup-policy/1" : "swingup-policy/2");
        su_policy *back = su_policy_decode(file.bytes, file.length, &error);
        assert_succeeds(back, error);

        assert_memory_equal(&back->shape, &policy->shape, sizeof back->shape);
        assert_string_equal(back->task, "x\\y");
        assert_int_equal(back->task_setting_count, 3);
        for (int i = 0; i < 3; i++)
            assert_string_equal(su_pair_find(back->task_settings, 3, settings[i].key),
                                settings[i].value);
        const float observation[] = {0.1F, -0.9F, 0.4F, 1, -2, 0, 0.7F};
        double controls[2][3] = {0};
        su_policy_act(policy, controls[0], observation);
        su_policy_act(back, controls[1], observation);
        assert_memory_equal(controls[0], controls[1], sizeof controls[0]);
        su_policy_encode(&again, back);
        assert_int_equal(again.length, file.length);
        assert_memory_equal(again.bytes, file.bytes, file.length);

        su_text_free(&file);
        su_text_free(&again);
        su_policy_destroy(policy);
        su_policy_destroy(back);
    }
}

static void a_file_cut_anywhere_is_called_truncated(void **state) {
    (void)state;
    su_policy *policy = nth_random_policy(1);
    su_text file = {0};
    su_policy_encode(&file, policy);
    assert_refused(file.bytes, 0, "empty");
    for (size_t size = 1; size < file.length; size++)
        assert_refused(file.bytes, size, "truncated");
    su_text_append(&file, "more", 4);
    assert_refused(file.bytes, file.length, "4 bytes belong to no tensor");
    su_text_free(&file);
    su_policy_destroy(policy);
}

static void foreign_files_are_named_as_such(void **state) {
    (void)state;
    const char *const texts[] = {"experiments: {}\n", "PK\3\4 a zip archive", "12345678{}"};
    for (size_t i = 0; i < SU_COUNT_OF(texts); i++)
        assert_refused(texts[i], strlen(texts[i]), "not a safetensors file");
    assert_refused("\2\0\0\0\0\0\0\0{}", 10, "not a swingup policy");
    assert_refused("\0\0\0\1\0\0\0\0{}", 10, "16777216 bytes; the limit is");

    su_error error;
    assert_null(su_policy_load(FIXTURES "meson.build", &error));
    assert_contains(error.message, "meson.build: not a safetensors file");
    assert_null(su_policy_load(FIXTURES "absent", &error));
    assert_contains(error.message, "absent: No such file");
}

// A 1-1 network whose six tensors hold one value each.
static const char SMALLEST_HEADER[] =
    "{'__metadata__':{'format':'swingup-policy/1','task':'T','activation':'relu','head':'clip'},"
    "'obs_shift':{'dtype':'F32','shape':[1],'data_offsets':[0,4]},"
    "'obs_scale':{'dtype':'F32','shape':[1],'data_offsets':[4,8]},"
    "'layers.0.weight':{'dtype':'F32','shape':[1,1],'data_offsets':[8,12]},"
    "'layers.0.bias':{'dtype':'F32','shape':[1],'data_offsets':[12,16]},"
    "'control_low':{'dtype':'F32','shape':[1],'data_offsets':[16,20]},"
    "'control_high':{'dtype':'F32','shape':[1],'data_offsets':[20,24]}}";

// That file, with the first `old` in its header replaced.
static su_text edited_file(const char *old, const char *new, const float *values, size_t count) {
    const char *at = strstr(SMALLEST_HEADER, old);
    assert_non_null(at);
    const uint64_t size = strlen(SMALLEST_HEADER) - strlen(old) + strlen(new);
    su_text file = {0};
    su_text_append(&file, &size, sizeof size);
    su_text_printf(&file, "%.*s%s%s", (int)(at - SMALLEST_HEADER), SMALLEST_HEADER, new,
                   at + strlen(old));
    for (char *quote = file.bytes + sizeof size; (quote = strchr(quote, '\''));)
        *quote = '"';
    su_text_append(&file, values, count * sizeof *values);
    return file;
}

static void each_inconsistency_is_named(void **state) {
    (void)state;
    static const struct {
        const char *old, *new, *cause;
    } cases[] = {
        {"policy/1", "policy/3", "swingup-policy/3 needs a newer swingup"},
        {"swingup-policy/1", "pt", "its format is 'pt'"},
        {"'task':'T',", "", "the metadata 'task' is missing"},
        {"'T'", "7", "the metadata 'task' is not a string"},
        {"'task'", "'swingup.spaces':'','task'", "need swingup-policy/2"},
        {"'task'", "'swingup.history':'2','task'", "swingup.history"},
        {"'task'", "'swingup.controls':'[1]','task'", "is not a list of 1 names"},
        {"'task'", "'swingup.levels':'[2,2]','task'", "is not a list of 1 counts"},
        {"'task'", "'swingup.levels':'[0]','task'", "0 levels"},
        {"clip", "choices", "the tensor 'choices' is missing"},
        {"relu", "gelu", "unknown activation 'gelu'"},
        {"clip", "soft", "unknown head 'soft'"},
        {"clip", "argmax", "the tensor 'controls' is missing"},
        {"layers.0.weight", "layers.1.weight", "the tensor 'layers.0.weight' is missing"},
        {"'obs_scale'", "'obs_shift'", "duplicate"},
        {"'obs_scale'", "'extra':{},'obs_scale'", "the tensor 'extra' does not belong"},
        {"F32", "F64", "the tensor 'obs_shift' is F64, not F32"},
        {"[1,1]", "[1]", "'layers.0.weight' is [1], where the others call for [1,1]"},
        {"[1,1]", "[1,1,1]", "has 3 dimensions"},
        {"[1,1]", "[0,1]", "empty or impossible shape"},
        {"[1,1]", "[4611686018427387904,4]", "empty or impossible shape"},
        {"[1,1]", "[2,1]", "do not fit its shape [2,1]"},
        {"[0,4]", "[-4,0]", "do not fit its shape"},
        {"[0,4]", "[0]", "two offsets"},
        {"[4,8]", "[2,6]", "'obs_shift' and 'obs_scale' overlap"},
        {"}}", "}", "the header is damaged"},
    };
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++) {
        su_text file = edited_file(cases[i].old, cases[i].new, (float[]){0, 1, 1, 0, -1, 1}, 6);
        assert_refused(file.bytes, file.length, cases[i].cause);
        su_text_free(&file);
    }
}

static void impossible_values_and_sizes_are_named(void **state) {
    (void)state;
    static const float wide[SU_MAX_WIDTH + 1];
    su_text files[] = {
        edited_file("", "", (float[]){0, 1, NAN, 0, -1, 1}, 6),
        edited_file("", "", (float[]){0, INFINITY, 1, 0, -1, 1}, 6),
        edited_file("", "", (float[]){0, 1, 1, 0, 1, -1}, 6),
        edited_file("[1],'data_offsets':[0,4]", "[4097],'data_offsets':[0,16388]", wide, 4097),
    };
    const char *const causes[] = {"'layers.0.weight' holds a value that is not finite",
                                  "'obs_scale' holds a value that is not finite",
                                  "control_low is above control_high", "4097 units"};
    for (size_t i = 0; i < SU_COUNT_OF(files); i++) {
        assert_refused(files[i].bytes, files[i].length, causes[i]);
        su_text_free(&files[i]);
    }
}

static void a_damaged_file_is_refused_or_gives_finite_controls(void **state) {
    (void)state;
    su_random random = su_random_seed(0);
    int opened = 0, refused = 0;
    for (int n = 0; n < 3000; n++) {
        su_policy *policy = n % 4 ? nth_random_policy(n % 18) : nth_policy_with_history(n / 4 % 6);
        su_text file = {0};
        su_policy_encode(&file, policy);
        su_policy_destroy(policy);
        file.bytes[su_random_below(&random, (uint32_t)file.length)] = (char)su_random_word(&random);
        su_error error = {0};
        policy = su_policy_decode(file.bytes, file.length, &error);
        double control[3] = {0};
        if (policy)
            su_policy_act(policy, control, (float[7]){1, -1});
        assert_true(isfinite(control[0] + control[1] + control[2]));
        opened += policy != NULL;
        refused += error.status == SU_FAILED && error.message[0];
        su_policy_destroy(policy);
        su_text_free(&file);
    }
    assert_int_equal(opened + refused, 3000);
    assert_true(opened > 0 && refused > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_from_python_opens),
        cmocka_unit_test(version_1_still_opens),
        cmocka_unit_test(version_2_still_opens),
        cmocka_unit_test(every_kind_of_policy_comes_back_as_it_was),
        cmocka_unit_test(a_file_cut_anywhere_is_called_truncated),
        cmocka_unit_test(foreign_files_are_named_as_such),
        cmocka_unit_test(each_inconsistency_is_named),
        cmocka_unit_test(impossible_values_and_sizes_are_named),
        cmocka_unit_test(a_damaged_file_is_refused_or_gives_finite_controls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
