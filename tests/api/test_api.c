#include "support/random_policy.h"

#include "swingup/swingup.h"

// More than one block of lanes, with a ragged end.
enum { COUNT = 131 };

static su_task *task_named(const char *name) {
    su_error error;
    su_task *task = su_task_create(name, &error);
    assert_succeeds(task, error);
    return task;
}

static su_simulator *simulator_of(const su_task *task, size_t count, su_precision precision) {
    su_error error;
    su_simulator *simulator = su_simulator_create(task, count, precision, 7, &error);
    assert_succeeds(simulator, error);
    return simulator;
}

// Gymnasium's equations, on the observation (position, speed).
static void each_car_obeys_its_own_control(void **state) {
    (void)state;
    su_task *task = task_named("MountainCar-v0");
    assert_int_equal(su_task_describe(task).control_levels, 3);
    for (su_precision precision = SU_FLOAT32; precision <= SU_FLOAT64; precision++) {
        su_simulator *simulator = simulator_of(task, COUNT, precision);
        const su_timestep *now = su_simulator_timestep(simulator);
        float before[COUNT][2];
        double controls[COUNT];
        memcpy(before, now->observations, sizeof before);
        for (int i = 0; i < COUNT; i++)
            controls[i] = 0.8 * (i % 3 - 1);
        su_simulator_step(simulator, controls);
        for (int i = 0; i < COUNT; i++) {
            const double speed = 0.001 * (i % 3 - 1) - 0.0025 * cos(3.0 * before[i][0]);
            assert_true(i == 0 || before[i][0] != before[i - 1][0]);
            assert_near(now->observations[2 * i], before[i][0] + speed, 1e-7);
            assert_near(now->observations[2 * i + 1], speed, 1e-8);
            assert_near(now->rewards[i], -1, 0);
        }
        su_simulator_destroy(simulator);
    }
    su_task_destroy(task);
}

static void an_ended_episode_keeps_its_last_observation_and_starts_again(void **state) {
    (void)state;
    su_task *task = task_named("CartPole-v1");
    assert_true(su_task_set(task, "max_steps", "9", NULL));
    su_simulator *simulator = simulator_of(task, COUNT, SU_FLOAT64);
    const su_timestep *now = su_simulator_timestep(simulator);
    double controls[COUNT];
    int lengths[COUNT] = {0}, fell = 0, lasted = 0;
    for (int i = 0; i < COUNT; i++)
        controls[i] = 1;
    for (int step = 0; step < 30; step++) {
        su_simulator_step(simulator, controls);
        for (int i = 0; i < COUNT; i++) {
            lengths[i]++;
            assert_int_equal(now->truncated[i], lengths[i] == 9 && !now->terminated[i]);
            if (!now->terminated[i] && !now->truncated[i])
                continue;
            const float last_angle = now->final_observations[4 * i + 2];
            assert_int_equal(now->terminated[i], fabsf(last_angle) > 12 * M_PI / 180);
            assert_near(now->observations[4 * i + 2], 0, 0.05);
            assert_near(now->scores[i], lengths[i], 0);
            fell += now->terminated[i];
            lasted += now->truncated[i];
            lengths[i] = 0;
        }
    }
    assert_true(fell > 0 && lasted > 0);
    su_simulator_destroy(simulator);
    su_task_destroy(task);
}

static void an_environment_does_not_depend_on_how_many_there_are(void **state) {
    (void)state;
    su_task *task = task_named("Acrobot-v1");
    su_simulator *few = simulator_of(task, 67, SU_FLOAT32);
    su_simulator *many = simulator_of(task, COUNT, SU_FLOAT32);
    const double controls[COUNT] = {1, -1};
    for (int step = 0; step < 510; step++) {
        su_simulator_step(few, controls);
        su_simulator_step(many, controls);
    }
    assert_memory_equal(su_simulator_timestep(few)->observations,
                        su_simulator_timestep(many)->observations, sizeof(float[67][6]));
    su_simulator_destroy(few);
    su_simulator_destroy(many);
    su_task_destroy(task);
}

static void a_controller_gives_the_controls_of_its_policy(void **state) {
    (void)state;
    su_random random = su_random_seed(1);
    float observations[COUNT * 7];
    su_random_fill_uniform(&random, observations, SU_COUNT_OF(observations), -2, 2);
    for (int n = 0; n < 36; n++) {
        const su_precision precision = n < 18 ? SU_FLOAT32 : SU_FLOAT64;
        su_policy *policy = nth_random_policy(n);
        const su_policy_info info = su_policy_describe(policy);
        su_controller *controller = su_controller_create(policy, precision, NULL);
        double controls[COUNT * 3], alone[3];
        su_controller_act(controller, controls, observations, COUNT);
        for (int i = 0; i < COUNT; i++) {
            su_policy_act(policy, alone, observations + i * info.observation_size);
            for (int j = 0; j < info.control_size; j++)
                assert_near(controls[i * info.control_size + j], alone[j],
                            precision == SU_FLOAT32 ? 1e-4 : 0);
        }
        su_controller_destroy(controller);
        su_policy_destroy(policy);
    }
}

// The plants grow in number, and one of them starts again.
static void a_controller_keeps_each_plants_history(void **state) {
    (void)state;
    enum { PLANT = 66 };
    su_random random = su_random_seed(1);
    su_policy *policy = nth_policy_with_history(5);
    su_controller *many = su_controller_create(policy, SU_FLOAT64, NULL);
    float inputs[7] = {0}; // observation, control, observation
    for (size_t t = 0; t < 20; t++) {
        float observations[COUNT][2];
        double controls[COUNT][3], alone[3];
        su_random_fill_uniform(&random, *observations, 2 * COUNT, -2, 2);
        const bool starts = t % 9 == 0;
        su_controller_reset_plant(many, starts ? PLANT : 0);
        assert_true(su_controller_act(many, *controls, *observations, t < 5 ? PLANT + 1 : COUNT));
        memcpy(inputs, starts ? observations[PLANT] : inputs + 5, sizeof *observations);
        memcpy(inputs + 5, observations[PLANT], sizeof *observations);
        for (int i = 0; starts && i < 3; i++)
            inputs[2 + i] = fmaxf(0, policy->control_low[i]);
        su_policy_act(policy, alone, inputs);
        assert_memory_equal(alone, controls[PLANT], sizeof alone);
        for (int i = 0; i < 3; i++)
            inputs[2 + i] = (float)alone[i];
    }
    su_controller_destroy(many);
    su_policy_destroy(policy);
}

enum { INPUTS = 3, OUTPUTS = 2, SAMPLES = 300 };

static double weighted_outputs(su_network *network, const float *inputs, const float *weights) {
    float outputs[SAMPLES * OUTPUTS];
    assert_true(su_network_forward(network, outputs, inputs, SAMPLES, NULL));
    double sum = 0;
    for (int i = 0; i < SAMPLES * OUTPUTS; i++)
        sum += (double)weights[i] * outputs[i];
    return sum;
}

// The wider network runs on OpenBLAS, and the other on the fused kernels.
static void a_networks_gradient_matches_finite_differences(void **state) {
    (void)state;
    su_random random = su_random_seed(2);
    float inputs[SAMPLES * INPUTS], weights[SAMPLES * OUTPUTS];
    su_random_fill_normal(&random, inputs, SU_COUNT_OF(inputs));
    su_random_fill_normal(&random, weights, SU_COUNT_OF(weights));
    for (int width = 5; width < 400; width += 300) {
        const int widths[] = {INPUTS, width, OUTPUTS};
        su_network *network = su_network_create(widths, 3, SU_TANH, SAMPLES, 0, NULL);
        const size_t size = su_network_size(network);
        assert_int_equal(size, (INPUTS + 1) * width + (width + 1) * OUTPUTS);
        float *parameters = su_network_parameters(network);
        const float *gradient = su_network_gradient(network);
        weighted_outputs(network, inputs, weights);
        su_network_backward(network, weights);
        for (size_t i = 0; i < size; i += 1 + size / 40) {
            const float kept = parameters[i], nudge = 1.0F / 256;
            parameters[i] = kept + nudge;
            const double above = weighted_outputs(network, inputs, weights);
            parameters[i] = kept - nudge;
            const double below = weighted_outputs(network, inputs, weights);
            parameters[i] = kept;
            assert_near(gradient[i], (above - below) / (2 * nudge), 5e-3);
        }
        const float expected = parameters[0] - 0.5F * gradient[0];
        su_network_sgd_step(network, 0.5);
        assert_near(parameters[0], expected, 0);
        assert_near(gradient[0], 0, 0);
        su_network_destroy(network);
    }
}

// Towards the point (1, 1, 1). The first candidate of each generation fails to give a number.
static void every_optimizer_climbs_a_callers_objective(void **state) {
    (void)state;
    const char *const names[] = {"es", "ga", "de", "pso", "cma-es", "openai-es"};
    for (size_t i = 0; i < SU_COUNT_OF(names); i++) {
        su_error error;
        su_optimizer *optimizer = su_optimizer_create(names[i], 3, NULL, 0, 0, &error);
        assert_succeeds(optimizer, error);
        const size_t population = su_optimizer_population(optimizer);
        double *fitness = test_calloc(population, sizeof *fitness), highest = -INFINITY;
        float best[3];
        assert_true(isnan(su_optimizer_best(optimizer, best)));
        for (int generation = 0; generation < 200; generation++) {
            const float *x = su_optimizer_ask(optimizer);
            for (size_t c = 0; c < population; c++, x += 3) {
                fitness[c] = c ? -hypot(x[0] - 1.0, hypot(x[1] - 1.0, x[2] - 1.0)) : NAN;
                highest = fmax(highest, fitness[c]);
            }
            su_optimizer_tell(optimizer, fitness);
        }
        assert_near(su_optimizer_best(optimizer, best), highest, 0);
        for (int gene = 0; gene < 3; gene++)
            assert_near(best[gene], 1, 0.2);
        test_free(fitness);
        su_optimizer_destroy(optimizer);
    }
}

#define assert_invalid(call, cause)                                                                \
    do {                                                                                           \
        su_error error = {0};                                                                      \
        assert_false(call);                                                                        \
        assert_int_equal(error.status, SU_INVALID);                                                \
        assert_contains(error.message, cause);                                                     \
    } while (0)

static void wrong_arguments_are_named(void **state) {
    (void)state;
    su_task *task = task_named("Pendulum-v1");
    assert_invalid(su_simulator_create(task, 0, SU_FLOAT32, 0, &error), "environments, not 0");
    assert_invalid(su_simulator_create(task, SIZE_MAX, SU_FLOAT32, 0, &error), "environments");
    su_task_destroy(task);

    const int widths[] = {1, 1, 0};
    assert_invalid(su_network_create(widths, 1, SU_RELU, 1, 0, &error), "widths, not 1");
    assert_invalid(su_network_create(widths, 3, SU_RELU, 1, 0, &error), "0 units");
    assert_invalid(su_network_create(widths, 2, SU_RELU, 0, 0, &error), "samples, not 0");
    su_network *network = su_network_create(widths, 2, SU_RELU, 1, 0, NULL);
    float values[2] = {0};
    assert_invalid(su_network_forward(network, values, values, 2, &error), "batch of 1");
    su_network_destroy(network);

    assert_invalid(su_optimizer_create("ppo", 3, NULL, 0, 0, &error), "no ask and tell");
    assert_invalid(su_optimizer_create("es", 0, NULL, 0, 0, &error), "genes, not 0");
    const char *const settings[][2] = {{"parents", "expected name=value"},
                                       {"parent=3", "did you mean 'parents'"},
                                       {"parents=0", "parents: expected a value from 1"},
                                       {"hidden=8", "only to training on a task"}};
    for (size_t i = 0; i < SU_COUNT_OF(settings); i++)
        assert_invalid(su_optimizer_create("es", 3, settings[i], 1, 0, &error), settings[i][1]);

    su_policy *policy = nth_random_policy(0);
    assert_invalid(su_policy_create_task(policy, &error), "unknown task 'Random-v0'");
    su_policy_destroy(policy);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_car_obeys_its_own_control),
        cmocka_unit_test(an_ended_episode_keeps_its_last_observation_and_starts_again),
        cmocka_unit_test(an_environment_does_not_depend_on_how_many_there_are),
        cmocka_unit_test(a_controller_gives_the_controls_of_its_policy),
        cmocka_unit_test(a_controller_keeps_each_plants_history),
        cmocka_unit_test(a_networks_gradient_matches_finite_differences),
        cmocka_unit_test(every_optimizer_climbs_a_callers_objective),
        cmocka_unit_test(wrong_arguments_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
