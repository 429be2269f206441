// Moore's (1990) car, too weak to climb out of its valley directly, as Gymnasium steps it, and its
// two tasks. Time is counted in steps.
//
//     x″ = power · throttle − 0.0025 cos 3x
#include "env/substeps.h"

typedef struct {
    su_episode_settings episode;
    double power;
    bool single_step;
} car_settings;

#define CAR_SETTINGS(max_steps, initial_power)                                                     \
    SU_EPISODE_SETTINGS(max_steps),                                                                \
        SU_REAL(car_settings, power, initial_power, 0, 1,                                          \
                "Speed gained a step at a control of 1"),                                          \
        SU_SINGLE_STEP(car_settings)

static const su_setting discrete_settings[] = {CAR_SETTINGS("200", "0.001"), {0}};
static const su_setting continuous_settings[] = {CAR_SETTINGS("999", "0.0015"), {0}};

// Rows of the state, and of the observation.
enum { POSITION, VELOCITY, STATE_SIZE };
enum { POWER, SUBSTEPS, CONSTANT_COUNT };

#define LEFT_END (-1.2)
#define RIGHT_END 0.6
#define DISCRETE_FLAG 0.5
#define CONTINUOUS_FLAG 0.45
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

// Euler's error is half the acceleration. The divisor is that of the stronger default car.
static bool is_too_fast(const void *values) {
    return (((const car_settings *)values)->power + GRAVITY) / 0.004 > TOLERATED_ERROR;
}

static void derive(double *c, const void *values) {
    const car_settings *s = values;
    c[POWER] = s->power;
    c[SUBSTEPS] = s->single_step || !is_too_fast(s) ? 0 : ceil(40 * sqrt(s->power));
}

SU_INLINE void rates(lanes *rate, const lanes *x, const lanes *c, lanes throttle) {
    lanes sine, slope;
    lanes_sincos(&sine, &slope, 3 * x[POSITION]);
    rate[POSITION] = x[VELOCITY];
    rate[VELOCITY] = c[POWER] * throttle - (real)GRAVITY * slope;
}

// The left end is a wall.
SU_INLINE void stop_at_ends(lanes *x, bool continuous) {
    const real left = constant(LEFT_END, continuous);
    x[POSITION] = lanes_clamp(x[POSITION], left, constant(RIGHT_END, continuous));
    x[VELOCITY] = choose((x[POSITION] == left) & (x[VELOCITY] < 0), splat(0), x[VELOCITY]);
}

SU_INLINE void limit(lanes *x) {
    x[VELOCITY] = lanes_clamp(x[VELOCITY], (real)-MAX_SPEED, (real)MAX_SPEED);
    stop_at_ends(x, false);
}

// One step of the semi-implicit Euler method.
SU_INLINE void single_step(lanes *x, lanes power, lanes throttle, bool continuous) {
    const real top_speed = constant(MAX_SPEED, continuous);
    lanes sine, slope;
    lanes_sincos(&sine, &slope, rounded(3 * x[POSITION], continuous));
    const lanes gain = rounded(rounded(power, continuous) * throttle, continuous) -
                       rounded((real)GRAVITY * slope, continuous);
    x[VELOCITY] = rounded(x[VELOCITY] + rounded(gain, continuous), continuous);
    x[VELOCITY] = lanes_clamp(x[VELOCITY], -top_speed, top_speed);
    x[POSITION] = rounded(x[POSITION] + x[VELOCITY], continuous);
    stop_at_ends(x, continuous);
}

SU_INLINE void drive(su_envs *envs, bool continuous) {
    const real flag = constant(continuous ? CONTINUOUS_FLAG : DISCRETE_FLAG, continuous);
    lane_row *state = envs->state;
    lanes *control = envs->control, *reward = envs->reward;
    const lanes *c = envs->constants;
    const int vectors = vectors_for(envs->count), stride = constants_stride(envs, CONSTANT_COUNT);
    for (int v = 0; v < vectors; v++, c += stride) {
        const lane_mask is_fine = c[SUBSTEPS] > 0;
        const lanes throttle = rounded(control[v], continuous);
        lanes x[] = {state[POSITION][v], state[VELOCITY][v]}, fine[] = {x[0], x[1]};
        single_step(x, c[POWER], throttle, continuous);
        if (rarely_any(is_fine)) {
            take_substeps(fine, (equations){STATE_SIZE, rates, limit}, c, throttle, c[SUBSTEPS],
                          splat(1));
            EACH (i, STATE_SIZE)
                x[i] = choose(is_fine, fine[i], x[i]);
        }
        EACH (i, STATE_SIZE)
            state[i][v] = x[i];

        lane_mask arrived = (x[POSITION] >= flag) & (x[VELOCITY] >= 0);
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

static void reset(double *state, const void *values, su_phase phase, su_random *random) {
    (void)values, (void)phase;
    state[POSITION] = su_random_between(random, -0.6, -0.4);
}

static double hill(double x) {
    return 0.45 * sin(3 * x);
}

static void draw_valley(su_canvas *canvas, double x, double flag) {
    enum { PIECES = 30 };
    const double piece = (RIGHT_END - LEFT_END) / PIECES, radius = 0.045;
    for (int i = 0; i < PIECES; i++) {
        const double from = LEFT_END + i * piece;
        su_canvas_line(canvas, SU_INK_GROUND, from, hill(from), from + piece, hill(from + piece),
                       0);
    }
    su_canvas_line(canvas, SU_INK_GOAL, flag, hill(flag), flag, hill(flag) + 0.2, 0);
    const double tilt = atan(1.35 * cos(3 * x));
    su_canvas_disc(canvas, SU_INK_BODY, x - radius * sin(tilt), hill(x) + radius * cos(tilt),
                   radius);
}

static void draw_discrete(su_canvas *canvas, const void *values, const double *shown) {
    (void)values;
    draw_valley(canvas, shown[POSITION], DISCRETE_FLAG);
}

static void draw_continuous(su_canvas *canvas, const void *values, const double *shown) {
    (void)values;
    draw_valley(canvas, shown[POSITION], CONTINUOUS_FLAG);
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
    .step_cost = 1, .observation_names = signal_names, .control_names = control_names,             \
    .signal_names = signal_names, .signal_count = SU_COUNT_OF(signal_names)

const su_task_type SU_VARIANT(su_mountain_car) = {
    .name = "MountainCar-v0",
    .summary = "Rock a car out of a valley in few steps, with a throttle of -1, 0 or 1",
    .settings = discrete_settings,
    .reference_low = -200,
    .reference_high = -97.7,
    .control_levels = 3,
    .physics = {reset, derive, CONSTANT_COUNT, step_discrete, observe},
    .draw = draw_discrete,
    CAR_BODY,
};

const su_task_type SU_VARIANT(su_mountain_car_continuous) = {
    .name = "MountainCarContinuous-v0",
    .summary = "Rock a car out of a valley on little fuel, with any throttle from -1 to 1",
    .settings = continuous_settings,
    .reference_low = -33.1,
    .reference_high = 98,
    .physics = {reset, derive, CONSTANT_COUNT, step_continuous, observe},
    .draw = draw_continuous,
    CAR_BODY,
};
