// An episode has the same bits on every instruction set, in every lane and beside any neighbours.
#include "core/numeric.h"
#include "env/envs.h"
#include "env/plugin.h"
#include "support/isa_tests.h"

enum { STEPS = 60 };

static uint64_t mix(uint64_t hash, uint64_t bits) {
    return ((hash << 5 | hash >> 59) ^ bits) * UINT64_C(0x9e3779b97f4a7c15);
}

static uint64_t mix_rows(uint64_t hash, const su_envs *envs, const void *rows, int count,
                         int lane) {
    for (int row = 0; row < count; row++) {
        const union {
            double value;
            uint64_t bits;
        } element = {su_envs_get(envs, rows, row, lane)};
        assert_true(isfinite(element.value));
        hash = mix(hash, element.bits);
    }
    return hash;
}

static uint64_t mix_lane(uint64_t hash, const su_envs *envs, int lane) {
    const su_task_type *type = envs->task->type;
    hash = mix_rows(hash, envs, envs->state, envs->state ? type->state_size : 0, lane);
    hash = mix_rows(hash, envs, envs->observation, type->observation_size, lane);
    hash = mix_rows(hash, envs, envs->reward_sum, 1, lane);
    return mix(hash, (envs->terminated >> lane & 1) * 2 + (envs->truncated >> lane & 1));
}

// Plays the streams from `first` on, one a lane, under random controls, some out of bounds.
static void play(uint64_t *hashes, const su_task *task, su_precision precision, int first,
                 int count) {
    su_arena arena = {0};
    su_envs *envs = su_envs_create(&arena, task, precision, SU_TRAINING, count);
    for (int lane = 0; lane < count; lane++) {
        envs->random[lane] = su_random_seed((uint64_t)first + (uint64_t)lane);
        hashes[lane] = 0;
    }
    su_envs_reset(envs, su_first_lanes(count));
    for (int step = 0; step < STEPS; step++) {
        for (int lane = 0; lane < count; lane++)
            for (int i = 0; i < task->type->control_size; i++)
                su_envs_put(envs, envs->control, i, lane, su_random_normal(&envs->random[lane]));
        su_envs_step(envs);
        assert_int_equal((envs->terminated | envs->truncated) & ~su_first_lanes(count), 0);
        for (int lane = 0; lane < count; lane++)
            hashes[lane] = mix_lane(hashes[lane], envs, lane);
        su_envs_reset(envs, envs->terminated | envs->truncated);
    }
    su_arena_free(&arena);
}

// `name` is NULL for the example plug-in.
static su_task *lively_task(const char *name, su_isa isa) {
    static const su_pair lively[] = {{"max_steps", "25"},
                                     {"torque_noise", "0.5"},
                                     {"start_noise", "3"},
                                     {"upright_starts", "0.2"}};
    su_error error;
    su_isa_limit(isa);
    su_task *task = name ? su_task_create(name, &error) : su_task_load_plugin(PUCK_PLUGIN, &error);
    assert_succeeds(task, error);
    assert_succeeds(su_task_adopt(task, lively, SU_COUNT_OF(lively), &error), error);
    return task;
}

static void check_task(const char *name, su_isa isa, su_precision precision) {
    static const int counts[] = {1, 2, 3, 7, 9, 17, 31, 33, 63, 64};
    uint64_t expected[SU_LANES], hashes[SU_LANES];
    su_task *task = lively_task(name, SU_MIN(isa, SU_FIRST_FUSED_ISA));
    play(expected, task, precision, 0, SU_LANES);
    su_task_destroy(task);
    assert_int_not_equal(expected[0], expected[1]);

    task = lively_task(name, isa);
    for (size_t i = 0; i < SU_COUNT_OF(counts); i++) {
        const int first = SU_LANES - counts[i];
        play(hashes, task, precision, first, counts[i]);
        assert_memory_equal(hashes, expected + first, (size_t)counts[i] * sizeof *hashes);
    }
    su_task_destroy(task);
}

static void episodes_match_the_baseline_at_any_lane_count(void **isa) {
    for (su_precision precision = SU_FLOAT32; precision <= SU_FLOAT64; precision++) {
        for (const su_task_type *const *type = su_task_types(); *type; type++)
            check_task((*type)->name, isa_of(isa), precision);
        check_task(NULL, isa_of(isa), precision);
    }
    assert_int_equal(su_isa_current(), isa_of(isa));
}

int main(void) {
    struct CMUnitTest tests[] = {ISA_TESTS(episodes_match_the_baseline_at_any_lane_count)};
    return run_supported_tests(tests, SU_COUNT_OF(tests));
}
