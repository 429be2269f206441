// Tests that run once for each instruction set. Those that the CPU lacks are left out and named,
// so that no pass is reported for them.
#pragma once

#include "core/isa.h"
#include "support/check.h"

// The test finds its instruction set with isa_of().
#define ISA_TEST(test, isa)                                                                        \
    {                                                                                              \
        .name = #test " on " #isa, .test_func = (test), .initial_state = &(su_isa) {               \
            isa                                                                                    \
        }                                                                                          \
    }
#define ISA_TESTS(test)                                                                            \
    ISA_TEST(test, SU_BASELINE), ISA_TEST(test, SU_AVX2), ISA_TEST(test, SU_AVX512)

static inline su_isa isa_of(void **state) {
    return *(const su_isa *)*state;
}

static inline int run_supported_tests(struct CMUnitTest *tests, size_t count) {
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (!tests[i].initial_state || isa_of(&tests[i].initial_state) <= su_isa_current())
            tests[kept++] = tests[i];
        else
            print_message("# not run on this CPU: %s\n", tests[i].name);
    return _cmocka_run_group_tests("tests", tests, kept, NULL, NULL);
}
