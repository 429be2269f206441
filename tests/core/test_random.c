#include "support/check.h"

#include "core/philox.h"

// The known answers that Salmon et al. publish for Philox4x32-10.
static void philox_gives_the_known_answers(void **state) {
    (void)state;
    uint32_t zeros[4] = {0};
    su_philox(zeros, (const uint32_t[]){0, 0});
    const uint32_t from_zeros[] = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
    assert_memory_equal(zeros, from_zeros, sizeof zeros);

    uint32_t pi[4] = {0x243f6a88, 0x85a308d3, 0x13198a2e, 0x03707344};
    su_philox(pi, (const uint32_t[]){0xa4093822, 0x299f31d0});
    const uint32_t from_pi[] = {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1};
    assert_memory_equal(pi, from_pi, sizeof pi);
}

static void neighbouring_seeds_and_children_all_differ(void **state) {
    (void)state;
    uint32_t first_words[18];
    int count = 0;
    for (uint64_t seed = 0; seed < 2; seed++) {
        su_random parent = su_random_seed(seed);
        for (uint64_t index = 0; index < 8; index++) {
            su_random child = su_random_split(&parent, index);
            first_words[count++] = su_random_word(&child);
        }
        first_words[count++] = su_random_word(&parent);
    }
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++)
            assert_int_not_equal(first_words[i], first_words[j]);
}

enum { SAMPLES = 100003 };

static double moment(const float *values, int power) {
    double sum = 0;
    for (int i = 0; i < SAMPLES; i++)
        sum += pow(values[i], power);
    return sum / SAMPLES;
}

// The tolerances are about four standard errors.
static void fills_have_the_right_moments(void **state) {
    (void)state;
    static float values[SAMPLES];
    su_random random = su_random_seed(0);
    su_random_fill_uniform(&random, values, SAMPLES, -1, 3);
    assert_near(moment(values, 1), 1, 0.015);
    assert_near(moment(values, 2), 7.0 / 3, 0.035);
    su_random_fill_normal(&random, values, SAMPLES);
    assert_near(moment(values, 1), 0, 0.013);
    assert_near(moment(values, 2), 1, 0.018);
    assert_near(moment(values, 4), 3, 0.13);
    for (int i = 0; i < SAMPLES; i++)
        values[i] = (float)su_random_below(&random, 7);
    assert_near(moment(values, 1), 3, 0.026);
}

static void fills_have_the_same_bits_on_every_instruction_set(void **state) {
    (void)state;
    float values[SU_AVX512 + 1][2][131];
    for (su_isa isa = SU_FIRST_FUSED_ISA; isa <= SU_AVX512; isa++) {
        su_isa_limit(isa);
        su_random random = su_random_seed(5);
        su_random_fill_uniform(&random, values[isa][0], 131, -10, 10);
        su_random_fill_normal(&random, values[isa][1], 131);
        assert_memory_equal(values[isa], values[SU_FIRST_FUSED_ISA], sizeof values[isa]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(philox_gives_the_known_answers),
        cmocka_unit_test(neighbouring_seeds_and_children_all_differ),
        cmocka_unit_test(fills_have_the_right_moments),
        cmocka_unit_test(fills_have_the_same_bits_on_every_instruction_set),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
