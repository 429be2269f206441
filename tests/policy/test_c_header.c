// Exports many policies into one source file, compiles that strictly, and loads the result.
#include "support/random_policy.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/file.h"
#include "policy/export.h"

#define STRICT_C99                                                                                 \
    " -std=c99 -pedantic -Wall -Wextra -Wshadow -Wconversion -Wdouble-promotion -Werror"           \
    " -Wno-unused-function" // as for any header that is not in the main file

enum { KINDS = 18, SATURATED = KINDS, DISCRETE, STEEP, POLICIES };

static su_policy *sample(int n) {
    if (n == DISCRETE) // from before policies had names or levels
        return su_policy_load(SOURCE_ROOT "/tests/policy/version-1.safetensors", NULL);
    su_policy *policy = nth_random_policy(n < KINDS ? n : 4); // tanh throughout, with one control
    const size_t size = su_shape_parameters(&policy->shape);
    if (n == SATURATED)
        policy->parameters[size - 1] = 50;
    for (size_t i = 0; n == STEEP && i < size; i++)
        policy->parameters[i] *= 15; // as evolution's weights are
    if (n == 0) {
        const su_pair setting = {"/* @$", "*/ oops ?\?/\n#error \\"};
        assert_true(su_policy_set_task(policy, "*/\n#error", &setting, 1, NULL));
    }
    return policy;
}

static void export_as(su_text *source, const su_policy *policy, const char *name) {
    su_error error;
    assert_succeeds(su_export(source, policy, SU_EXPORT_C, name, &error), error);
}

// NULL if the compiler refuses it.
static void *compile(const su_text *source, const char *name, const char *flags) {
    su_text command = {0}, library = {0};
    su_error error;
    assert_succeeds(su_file_write(SCRATCH "/exported.c", source, &error), error);
    su_text_printf(&library, "%s/%s.so", SCRATCH, name);
    su_text_printf(&command, COMPILER STRICT_C99 " -shared -fPIC '%s/exported.c' -o '%s' -lm %s",
                   SCRATCH, library.bytes, flags);
    void *loaded = system(command.bytes) == 0 ? dlopen(library.bytes, RTLD_NOW) : NULL;
    su_text_free(&command);
    su_text_free(&library);
    return loaded;
}

// Gives the header's functions one type, whatever its arithmetic.
static const char ADAPTER[] = "bool passes%1$d(void) { return p%1$d_self_test(); }\n"
                              "void act%1$d(double *out, const float *observation) {\n"
                              "    p%1$d_real control[P%1$d_CONTROLS];\n"
                              "    p%1$d_act(control, observation);\n"
                              "    for (int i = 0; i < P%1$d_CONTROLS; i++)\n"
                              "        out[i] = (double)control[i];\n"
                              "}\n";

static void add_sample(su_text *source, int n, bool in_double) {
    su_policy *policy = sample(n);
    char name[16];
    snprintf(name, sizeof name, "p%d", n);
    if (in_double)
        su_text_printf(source, "#define P%d_DOUBLE\n", n);
    export_as(source, policy, name);
    su_text_printf(source, ADAPTER, n);
    su_policy_destroy(policy);
}

static void *function(void *library, const char *name, int n) {
    char symbol[32];
    snprintf(symbol, sizeof symbol, "%s%d", name, n);
    assert_non_null(library);
    void *address = dlsym(library, symbol);
    assert_non_null(address);
    return address;
}

static bool passes_self_test(void *library, int n) {
    return ((bool (*)(void))function(library, "passes", n))();
}

static void compare_controls(void *library, int n, double tolerance) {
    void (*act)(double *, const float *) = function(library, "act", n);
    su_policy *policy = sample(n);
    su_random random = su_random_seed(3);
    for (int trial = 0; trial < 200; trial++) {
        float observation[7];
        double exported[3], expected[3];
        su_random_fill_uniform(&random, observation, 7, -2, 2);
        act(exported, observation);
        su_policy_act(policy, expected, observation);
        for (int i = 0; i < policy->control_size; i++)
            assert_near(exported[i], expected[i], tolerance);
        if (n == SATURATED)
            assert_true(exported[0] <= policy->control_high[0]);
    }
    su_policy_destroy(policy);
}

static void exports_in_one_program_give_the_librarys_controls(void **state) {
    (void)state;
    for (int in_double = 0; in_double < 2; in_double++) {
        su_text source = {0};
        for (int n = 0; n < POLICIES; n++)
            add_sample(&source, n, in_double);
        void *library = compile(&source, in_double ? "double" : "float", "");
        for (int n = 0; n < POLICIES; n++) {
            assert_true(passes_self_test(library, n));
            compare_controls(library, n,
                             (in_double ? 1e-13 : 1e-5) * (n == STEEP || n == DISCRETE ? 100 : 1));
        }
        dlclose(library);
        su_text_free(&source);
    }
}

static void the_self_test_notices_one_wrong_sign(void **state) {
    (void)state;
    su_text source = {0};
    for (int n = 0; n < 3; n++) {
        const size_t start = source.length;
        add_sample(&source, n, false);
        char *sign = strchr(strstr(source.bytes + start, "_obs_scale["), '.') - 2;
        *sign = '-';
    }
    void *library = compile(&source, "damaged", "");
    for (int n = 0; n < 3; n++)
        assert_false(passes_self_test(library, n));
    dlclose(library);
    su_text_free(&source);
}

static void a_discrete_tasks_header_rounds_as_the_task_does(void **state) {
    (void)state;
    su_text source = {0};
    add_sample(&source, 1, false);
    assert_null(strstr(source.bytes, "_round"));
    add_sample(&source, DISCRETE, false);
    assert_contains(source.bytes, "_OBSERVATION_OMEGA2 5\n");
    su_text_printf(&source, "float nearest0(float x) { p%d_round(&x); return x; }\n", DISCRETE);
    void *library = compile(&source, "discrete", "");
    float (*nearest)(float) = function(library, "nearest", 0);
    const float cases[][2] = {{-7, -1}, {-0.5F, -1}, {-0.49F, 0}, {0.5F, 0}, {0.51F, 1}, {7, 1}};
    for (size_t i = 0; i < SU_COUNT_OF(cases); i++)
        assert_near(nearest(cases[i][0]), cases[i][1], 0);
    dlclose(library);
    su_text_free(&source);
}

static const char STEPPER[] = "bool passes%1$d(void) { return p%1$d_self_test(); }\n"
                              "void step%1$d(double *out, const float *observation, bool first) {\n"
                              "    static p%1$d_state state;\n"
                              "    if (first)\n"
                              "        p%1$d_reset(&state);\n"
                              "    p%1$d_step(&state, out, observation);\n"
                              "}\n";

static void a_header_keeps_the_history_as_the_library_does(void **state) {
    (void)state;
    enum { COUNT = 6 };
    su_text source = {0};
    su_policy *policies[COUNT];
    for (int n = 0; n < COUNT; n++) {
        policies[n] = nth_policy_with_history(n);
        su_text_printf(&source, "#define P%d_DOUBLE\n", n);
        export_as(&source, policies[n], (char[]){'p', (char)('0' + n), '\0'});
        su_text_printf(&source, STEPPER, n);
    }
    assert_contains(source.bytes, "P5_OBSERVATION_POLE_X 0\n#define P5_OBSERVATION_POLE_X__1 1\n");
    void *library = compile(&source, "history", "");
    su_random random = su_random_seed(3);
    for (int n = 0; n < COUNT; n++) {
        void (*step)(double *, const float *, bool) = function(library, "step", n);
        su_controller *controller = su_controller_create(policies[n], SU_FLOAT64, NULL);
        assert_true(passes_self_test(library, n));
        for (int t = 0; t < 100; t++) {
            float observation[2];
            double exported[3], expected[3];
            su_random_fill_uniform(&random, observation, 2, -2, 2);
            if (t % 7 == 0)
                su_controller_reset(controller);
            step(exported, observation, t % 7 == 0);
            su_controller_act(controller, expected, observation, 1);
            for (int i = 0; i < policies[n]->control_size; i++)
                assert_near(exported[i], expected[i], 1e-12);
        }
        su_controller_destroy(controller);
        su_policy_destroy(policies[n]);
    }
    dlclose(library);
    su_text_free(&source);
}

static void any_name_becomes_an_identifier(void **state) {
    (void)state;
    const char *const names[][2] = {
        {"Swing-Up.v2", "void swing_up_v2_act("},
        {"", "void policy_act("},
        {"7", "void policy_7_act("},
        {"__größe */ ", "void gr_e_act("},
        {"a123456789b123456789c123456789d123456789e123456789", "d12345678_act("},
    };
    su_policy *policy = sample(1);
    for (size_t i = 0; i < SU_COUNT_OF(names); i++) {
        su_text source = {0};
        export_as(&source, policy, names[i][0]);
        assert_contains(source.bytes, names[i][1]);
        su_text_free(&source);
    }
    su_policy_destroy(policy);
}

static void a_header_may_come_twice_but_two_of_one_name_may_not(void **state) {
    (void)state;
    su_policy *policy = sample(1);
    su_text source = {0};
    export_as(&source, policy, "same");
    export_as(&source, policy, "same");
    void *library = compile(&source, "twice", "");
    assert_non_null(library);
    dlclose(library);
    policy->parameters[su_shape_parameters(&policy->shape) - 1] += 1;
    export_as(&source, policy, "same");
    assert_null(compile(&source, "clash", "2>/dev/null"));
    su_text_free(&source);
    su_policy_destroy(policy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(exports_in_one_program_give_the_librarys_controls),
        cmocka_unit_test(the_self_test_notices_one_wrong_sign),
        cmocka_unit_test(a_discrete_tasks_header_rounds_as_the_task_does),
        cmocka_unit_test(a_header_keeps_the_history_as_the_library_does),
        cmocka_unit_test(any_name_becomes_an_identifier),
        cmocka_unit_test(a_header_may_come_twice_but_two_of_one_name_may_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
