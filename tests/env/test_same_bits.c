// An episode has the same bits on every instruction set, in every lane and beside any neighbours.
#include "core/numeric.h"
#include "env/envs.h"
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
// Where there is a spare lane, each episode is moved there and back after every step.
static void play(uint64_t *hashes, const su_task *task, su_precision precision, int first,
                 int count) {
    su_arena arena = {0};
    su_envs *envs = su_envs_create(&arena, task, precision, SU_TRAINING, SU_LANES);
    envs->count = count;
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
        for (int lane = 0; count < SU_LANES && lane < count; lane++) {
            su_envs_move(envs, count, lane);
            envs->random[lane] = su_random_seed(0);
            su_envs_reset(envs, UINT64_C(1) << lane);
            su_envs_move(envs, lane, count);
        }
    }
    su_arena_free(&arena);
}

// `name` is NULL for the example plug-in.
static su_task *lively_task(const char *name, su_isa isa, bool hardened) {
    static const su_pair lively[] = {{"max_steps", "25"},
                                     {"torque_noise", "0.5"},
                                     {"start_noise", "3"},
                                     {"upright_starts", "0.2"}};
    su_error error;
    su_isa_limit(isa);
    su_task *task = name ? su_task_create(name, &error) : su_task_load_plugin(PUCK_PLUGIN, &error);
    assert_succeeds(task, error);
    assert_succeeds(su_task_adopt(task, lively, SU_COUNT_OF(lively), &error), error);
    // Some lanes then need substeps, and not all the same number.
    static const su_pair hard[] = {{"conditions.randomize.length2", "[0.3, 1.2]"},
                                   {"conditions.randomize.force", "[5, 40]"},
                                   {"conditions.randomize.mass", "[0.1, 0.4]"},
                                   {"conditions.randomize.power", "[0.001, 0.02]"},
                                   {"conditions.sensor_noise", "0.1"},
                                   {"conditions.delay", "[0, 2]"},
                                   {"conditions.history", "3"},
                                   {"conditions.control_change_cost", "0.1"}};
    int changes = 0;
    for (size_t i = 0; hardened && i < SU_COUNT_OF(hard); i++)
        changes += su_task_change(task, hard[i].key, hard[i].value, NULL);
    assert_int_equal(changes, hardened ? 5 : 0);
    return task;
}

static void check_task(const char *name, su_isa isa, su_precision precision, bool hardened) {
    static const int counts[] = {1, 2, 3, 7, 9, 17, 31, 33, 63, 64};
    uint64_t expected[SU_LANES], hashes[SU_LANES];
    su_task *task = lively_task(name, SU_MIN(isa, SU_FIRST_FUSED_ISA), hardened);
    play(expected, task, precision, 0, SU_LANES);
    su_task_destroy(task);
    assert_int_not_equal(expected[0], expected[1]);

    task = lively_task(name, isa, hardened);
    for (size_t i = 0; i < SU_COUNT_OF(counts); i++) {
        const int first = SU_LANES - counts[i];
        play(hashes, task, precision, first, counts[i]);
        assert_memory_equal(hashes, expected + first, (size_t)counts[i] * sizeof *hashes);
    }
    su_task_destroy(task);
}

static void episodes_match_the_baseline_at_any_lane_count(void **isa) {
    for (int i = 0; i < 4; i++) {
        const su_precision precision = i % 2 ? SU_FLOAT32 : SU_FLOAT64;
        for (const su_task_type *const *type = su_task_types(); *type; type++)
            check_task((*type)->name, isa_of(isa), precision, i / 2);
        check_task(NULL, isa_of(isa), precision, i / 2);
    }
    assert_int_equal(su_isa_current(), isa_of(isa));
}

int main(void) {
    struct CMUnitTest tests[] = {ISA_TESTS(episodes_match_the_baseline_at_any_lane_count)};
    return run_supported_tests(tests, SU_COUNT_OF(tests));
}
