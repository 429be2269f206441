// Moore's (1990) car, too weak to climb out of its valley directly, as Gymnasium steps it, and its
// two tasks.
#include <stdbool.h>

#include "core/lane_math.h"
#include "env/envs.h"

typedef struct {
    su_episode_settings episode;
    double power;
} car_settings;

#define CAR_SETTINGS(max_steps, initial_power)                                                     \
    SU_EPISODE_SETTINGS(max_steps),                                                                \
        SU_REAL(car_settings, power, initial_power, 0, 1, "Speed gained a step at a control of 1")

static const su_setting discrete_settings[] = {CAR_SETTINGS("200", "0.001"), {0}};
static const su_setting continuous_settings[] = {CAR_SETTINGS("999", "0.0015"), {0}};

// Rows of the state, and of the observation.
enum { POSITION, VELOCITY, STATE_SIZE };

#define LEFT_END (-1.2)
#define RIGHT_END 0.6
#define MAX_SPEED 0.07
#define GRAVITY 0.0025

static void observe(su_envs *envs, int vector) {
    lane_row *state = envs->state, *observation = envs->observation;
    for (int i = 0; i < STATE_SIZE; i++)
        observation[i][vector] = round_to_float32(state[i][vector]);
}

// Gymnasium's continuous car has a float32 state and control, so each operation there rounds to
// float32. Its discrete car is float64 throughout.
SU_INLINE lanes rounded(lanes x, bool continuous) {
    return continuous ? round_to_float32(x) : x;
}

SU_INLINE real constant(double x, bool continuous) {
    return continuous ? (float)x : (real)x;
}

SU_INLINE void drive(su_envs *envs, bool continuous) {
    const real power = constant(((const car_settings *)envs->task->settings)->power, continuous);
    const real left = constant(LEFT_END, continuous), right = constant(RIGHT_END, continuous);
    const real top_speed = constant(MAX_SPEED, continuous);
    const real flag = constant(continuous ? 0.45 : 0.5, continuous);
    lane_row *state = envs->state;
    lanes *control = envs->control, *reward = envs->reward;
    for (int v = 0; v < vectors_for(envs->count); v++) {
        lanes sine, slope, throttle = rounded(control[v], continuous);
        lanes_sincos(&sine, &slope, rounded(3 * state[POSITION][v], continuous));
        lanes gain =
            rounded(power * throttle, continuous) - rounded((real)GRAVITY * slope, continuous);
        lanes velocity = rounded(state[VELOCITY][v] + rounded(gain, continuous), continuous);
        velocity = lanes_clamp(velocity, -top_speed, top_speed);
        lanes position =
            lanes_clamp(rounded(state[POSITION][v] + velocity, continuous), left, right);
        state[POSITION][v] = position;
        state[VELOCITY][v] = choose((position == left) & (velocity < 0), splat(0), velocity);

        lane_mask arrived = (position >= flag) & (velocity >= 0);
        envs->terminated |= mask_bits(arrived) << v * WIDTH;
        reward[v] = continuous
                        ? choose(arrived, splat(100), splat(0)) - throttle * throttle * (real)0.1
                        : splat(-1);
        observe(envs, v);
    }
}

static void step_discrete(su_envs *envs) {
    drive(envs, false);
}

static void step_continuous(su_envs *envs) {
    drive(envs, true);
}

static void reset(double *state, const su_task *task, su_phase phase, su_random *random) {
    (void)task, (void)phase;
    state[POSITION] = su_random_between(random, -0.6, -0.4);
}

static void signals(double *values, const su_task *task, const double *state) {
    (void)task;
    values[0] = state[POSITION];
    values[1] = state[VELOCITY];
}

static const char *const control_names[] = {"throttle"};
static const char *const signal_names[] = {"position", "velocity"};
static const float lowest[] = {-1}, highest[] = {1};
static const float observation_shift[] = {(float)((LEFT_END + RIGHT_END) / 2), 0};
static const float observation_scale[] = {(float)(2 / (RIGHT_END - LEFT_END)),
                                          (float)(1 / MAX_SPEED)};

#define CAR_BODY                                                                                   \
    .score_name = "return", .settings_size = sizeof(car_settings), .state_size = STATE_SIZE,       \
    .observation_size = STATE_SIZE, .control_size = 1, .observation_shift = observation_shift,     \
    .observation_scale = observation_scale, .control_low = lowest, .control_high = highest,        \
    .reset = reset, .control_names = control_names, .signal_names = signal_names,                  \
    .signal_count = SU_COUNT_OF(signal_names), .signals = signals

const su_task_type SU_VARIANT(su_mountain_car) = {
    .name = "MountainCar-v0",
    .summary = "Rock a car out of a valley in few steps, with a throttle of -1, 0 or 1",
    .settings = discrete_settings,
    .control_levels = 3,
    .physics = {step_discrete, observe},
    CAR_BODY,
};

const su_task_type SU_VARIANT(su_mountain_car_continuous) = {
    .name = "MountainCarContinuous-v0",
    .summary = "Rock a car out of a valley on little fuel, with any throttle from -1 to 1",
    .settings = continuous_settings,
    .physics = {step_continuous, observe},
    CAR_BODY,
};
