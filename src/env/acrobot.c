// The Acrobot of Sutton and Barto's book, as Gymnasium steps it, and its two tasks. Each link has
// its centre of mass at its middle and a moment of inertia of mass·length², which at the default
// settings are Gymnasium's values.
#include "core/lane_math.h"
#include "env/envs.h"

typedef struct {
    su_episode_settings episode;
    double mass1, mass2, length1, length2, torque_limit, torque_noise, dt;
    double start_noise, test_noise, upright_starts;
    int upright_steps;
} acrobot_settings;

#define ACROBOT_SETTINGS(max_steps, training_noise)                                                \
    SU_EPISODE_SETTINGS(max_steps),                                                                \
        SU_REAL(acrobot_settings, mass1, "1", 0.01, 100, "Mass of the upper link, kg"),            \
        SU_REAL(acrobot_settings, mass2, "1", 0.01, 100, "Mass of the lower link, kg"),            \
        SU_REAL(acrobot_settings, length1, "1", 0.1, 10, "Length of the upper link, m"),           \
        SU_REAL(acrobot_settings, length2, "1", 0.1, 10, "Length of the lower link, m"),           \
        SU_REAL(acrobot_settings, torque_limit, "1", 0, 100, "Torque at a control of 1, N m"),     \
        SU_REAL(acrobot_settings, torque_noise, "0", 0, 100,                                       \
                "Largest uniform noise on the torque, N m"),                                       \
        SU_REAL(acrobot_settings, dt, "0.2", 1e-4, 0.5, "Time step, s"),                           \
        SU_REAL(acrobot_settings, start_noise, training_noise, 0, 4,                               \
                "Training starts are uniform within this of rest"),                                \
        SU_REAL(acrobot_settings, test_noise, "0.1", 0, 4,                                         \
                "Held-out starts are uniform within this of rest"),                                \
        SU_REAL(acrobot_settings, upright_starts, "0", 0, 1,                                       \
                "Share of training episodes that start near upright"),                             \
        SU_COUNT(acrobot_settings, upright_steps, "1e6", 1, 1e6,                                   \
                 "Steps until such an episode is cut off, if before max_steps")

static const su_setting swing_settings[] = {ACROBOT_SETTINGS("500", "0.1"), {0}};
static const su_setting height_settings[] = {ACROBOT_SETTINGS("200", "0"), {0}};

// Rows of the state. The sines and cosines follow from the angles, and are kept unrounded because
// the next step begins with them.
enum { THETA1, THETA2, OMEGA1, OMEGA2, MOTION_SIZE };
enum { COS1 = MOTION_SIZE, SIN1, COS2, SIN2, BEGAN_UPRIGHT, STATE_SIZE };

static const double GRAVITY = 9.8, MAX_SPEED1 = 4 * M_PI, MAX_SPEED2 = 9 * M_PI;
static const real GOAL_HEIGHT = (real)0.75;

// The constant factors in the equations of motion.
typedef struct {
    real inertia1, inertia2, coupling; // kg m²
    real weight1, weight2;             // N m, with the link level
} mechanics;

static mechanics mechanics_of(const acrobot_settings *s) {
    double centre1 = s->length1 / 2, centre2 = s->length2 / 2;
    double inertia2 = s->mass2 * (centre2 * centre2 + s->length2 * s->length2);
    double inertia1 = s->mass1 * (centre1 * centre1 + s->length1 * s->length1) +
                      s->mass2 * s->length1 * s->length1 + inertia2;
    return (mechanics){.inertia1 = (real)inertia1,
                       .inertia2 = (real)inertia2,
                       .coupling = (real)(s->mass2 * s->length1 * centre2),
                       .weight1 = (real)((s->mass1 * centre1 + s->mass2 * s->length1) * GRAVITY),
                       .weight2 = (real)(s->mass2 * centre2 * GRAVITY)};
}

// The time derivative of the motion rows.
SU_INLINE void slope(lanes rate[MOTION_SIZE], const mechanics *m, lane_row *at, int v,
                     lanes torque) {
    lanes omega1 = at[OMEGA1][v], omega2 = at[OMEGA2][v];
    lanes cos2 = at[COS2][v], coupled_sin2 = m->coupling * at[SIN2][v];
    lanes pull2 = m->weight2 * mul_add(at[SIN1][v], cos2, at[COS1][v] * at[SIN2][v]);

    // Solves [d1 d2; d2 inertia2]·acceleration = [−drag1; push2].
    lanes d1 = mul_add(splat(2 * m->coupling), cos2, splat(m->inertia1));
    lanes d2 = mul_add(splat(m->coupling), cos2, splat(m->inertia2));
    lanes drag1 = mul_add(-coupled_sin2, omega2 * (omega1 + omega1 + omega2),
                          mul_add(splat(m->weight1), at[SIN1][v], pull2));
    lanes push2 = mul_add(-coupled_sin2, omega1 * omega1, torque - pull2);
    lanes inverse = 1 / mul_add(-d2, d2, m->inertia2 * d1);

    rate[THETA1] = omega1;
    rate[THETA2] = omega2;
    rate[OMEGA1] = mul_add(-d2, push2, -m->inertia2 * drag1) * inverse;
    rate[OMEGA2] = mul_add(d1, push2, d2 * drag1) * inverse;
}

SU_INLINE void find_sines(lane_row *at, int v) {
    lanes_sincos(&at[SIN1][v], &at[COS1][v], at[THETA1][v]);
    lanes_sincos(&at[SIN2][v], &at[COS2][v], at[THETA2][v]);
}

SU_INLINE void observe_vector(lane_row *observation, lane_row *state, int v) {
    static const int observed[] = {COS1, SIN1, COS2, SIN2, OMEGA1, OMEGA2};
    find_sines(state, v);
    for (size_t i = 0; i < SU_COUNT_OF(observed); i++)
        observation[i][v] = round_to_float32(state[observed[i]][v]);
}

static void observe(su_envs *envs, int vector) {
    observe_vector(envs->observation, envs->state, vector);
}

// One step of the classic Runge-Kutta method. Each stage passes over all vectors before the next
// begins, so that the CPU has independent work while one vector waits for a result.
SU_INLINE void integrate(lane_row *restrict state, const lanes *torque, const acrobot_settings *s,
                         int vectors) {
    const mechanics m = mechanics_of(s);
    const real dt = (real)s->dt;
    const real reach[] = {dt / 2, dt / 2, dt}, weight[] = {dt / 6, dt / 3, dt / 3, dt / 6};
    lane_row probe[STATE_SIZE], next[MOTION_SIZE];
#pragma GCC unroll 4
    for (int stage = 0; stage < 4; stage++) {
        for (int v = 0; v < vectors; v++) {
            lanes rate[MOTION_SIZE];
            slope(rate, &m, stage == 0 ? state : probe, v, torque[v]);
            for (int i = 0; i < MOTION_SIZE; i++) {
                lanes sum = stage == 0 ? state[i][v] : next[i][v];
                next[i][v] = mul_add(splat(weight[stage]), rate[i], sum);
                if (stage < 3)
                    probe[i][v] = mul_add(splat(reach[stage]), rate[i], state[i][v]);
            }
        }
        for (int v = 0; stage < 3 && v < vectors; v++)
            find_sines(probe, v);
    }
    for (int v = 0; v < vectors; v++) {
        state[THETA1][v] = lanes_wrap_angle(next[THETA1][v]);
        state[THETA2][v] = lanes_wrap_angle(next[THETA2][v]);
        state[OMEGA1][v] = lanes_clamp(next[OMEGA1][v], (real)-MAX_SPEED1, (real)MAX_SPEED1);
        state[OMEGA2][v] = lanes_clamp(next[OMEGA2][v], (real)-MAX_SPEED2, (real)MAX_SPEED2);
    }
}

// From 0, hanging, to 1, upright.
SU_INLINE lanes tip_height(const acrobot_settings *s, lanes cos1, lanes cos_sum) {
    const double span = 2 * (s->length1 + s->length2);
    return mul_add(splat((real)(-s->length2 / span)), cos_sum,
                   mul_add(splat((real)(-s->length1 / span)), cos1, splat((real)0.5)));
}

// The height task's step: the reward is the height.
static void step_height(su_envs *envs) {
    const acrobot_settings s = *(const acrobot_settings *)envs->task->settings;
    const int vectors = vectors_for(envs->count);
    lane_row *state = envs->state, *observation = envs->observation, torque;
    lanes *reward = envs->reward;
    for (int v = 0; v < vectors; v++)
        torque[v] = (real)s.torque_limit * ((const lanes *)envs->control)[v];
    for (int lane = 0; s.torque_noise > 0 && lane < envs->count; lane++)
        torque[lane / WIDTH][lane % WIDTH] +=
            (real)su_random_between(&envs->random[lane], -s.torque_noise, s.torque_noise);

    integrate(state, torque, &s, vectors);
    for (int v = 0; v < vectors; v++) {
        observe_vector(observation, state, v);
        lanes cos_sum = mul_add(-state[SIN1][v], state[SIN2][v], state[COS1][v] * state[COS2][v]);
        reward[v] = tip_height(&s, state[COS1][v], cos_sum);
    }
    for (int v = 0; s.upright_starts > 0 && v < vectors; v++) {
        lanes steps_upright = state[BEGAN_UPRIGHT][v] * (((const lanes *)envs->steps)[v] + 1);
        envs->truncated |= mask_bits(steps_upright >= (real)s.upright_steps) << v * WIDTH;
    }
}

static void step_swing(su_envs *envs) {
    step_height(envs);
    lanes *reward = envs->reward;
    for (int v = 0; v < vectors_for(envs->count); v++) {
        lane_mask at_goal = reward[v] > GOAL_HEIGHT;
        envs->terminated |= mask_bits(at_goal) << v * WIDTH;
        reward[v] = choose(at_goal, splat(0), splat(-1));
    }
}

// The spread is log-uniform over two decades, so that some starts are easy to hold and others
// teach the catch.
static void start_upright(double *state, su_random *random) {
    static const double spread[MOTION_SIZE] = {0.5, 1, 1, 2};
    state[BEGAN_UPRIGHT] = 1;
    double factor = pow(100, -su_random_uniform(random));
    for (int i = 0; i < MOTION_SIZE; i++)
        state[i] =
            (float)((i == THETA1 ? M_PI : 0) + factor * spread[i] * su_random_normal(random));
}

// Starts are float32 values, as in Gymnasium.
static void reset(double *state, const su_task *task, su_phase phase, su_random *random) {
    const acrobot_settings *s = task->settings;
    if (phase == SU_TRAINING && s->upright_starts > 0 &&
        su_random_uniform(random) < s->upright_starts) {
        start_upright(state, random);
        return;
    }
    double noise = phase == SU_TRAINING ? s->start_noise : s->test_noise;
    for (int i = 0; noise > 0 && i < MOTION_SIZE; i++)
        state[i] = (float)su_random_between(random, -noise, noise);
}

static bool is_deterministic(const su_task *task) {
    const acrobot_settings *s = task->settings;
    return s->start_noise == 0 && s->upright_starts == 0 && s->torque_noise == 0;
}

static void signals(double *values, const su_task *task, const double *state) {
    lanes cos_sum = splat((real)cos(state[THETA1] + state[THETA2]));
    values[0] = tip_height(task->settings, splat((real)state[COS1]), cos_sum)[0];
    for (int i = 0; i < MOTION_SIZE; i++)
        values[1 + i] = state[i];
}

static const char *const control_names[] = {"torque"};
static const char *const signal_names[] = {"height", "theta1", "theta2", "omega1", "omega2"};
static const float lowest[] = {-1}, highest[] = {1};

// A swing reaches the goal long before the speeds reach their limits, which Okada divides by.
static const float swing_scale[] = {1, 1, 1, 1, 0.5F, 0.25F};
static const float height_scale[] = {1, 1, 1, 1, (float)(M_1_PI / 4), (float)(M_1_PI / 9)};

#define ACROBOT_BODY                                                                               \
    .settings_size = sizeof(acrobot_settings), .state_size = STATE_SIZE, .observation_size = 6,    \
    .control_size = 1, .control_low = lowest, .control_high = highest, .reset = reset,             \
    .is_deterministic = is_deterministic, .control_names = control_names,                          \
    .signal_names = signal_names, .signal_count = SU_COUNT_OF(signal_names), .signals = signals

const su_task_type SU_VARIANT(su_acrobot) = {
    .name = "Acrobot-v1",
    .summary = "Swing the tip above the bar in few steps, with a torque of -1, 0 or 1",
    .score_name = "return",
    .settings = swing_settings,
    .observation_scale = swing_scale,
    .control_levels = 3,
    .physics = {step_swing, observe},
    ACROBOT_BODY,
};

const su_task_type SU_VARIANT(su_acrobot_height) = {
    .name = "AcrobotHeight-v0",
    .summary = "Keep the tip high for the whole episode, with any torque from -1 to 1",
    .score_name = "mean height",
    .score_is_mean = true,
    .settings = height_settings,
    .observation_scale = height_scale,
    .physics = {step_height, observe},
    ACROBOT_BODY,
};
