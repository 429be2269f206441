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

// The constant factors in the equations of motion, each divided by the one that couples the links.
typedef struct {
    real inertia1, inertia2, weight1, weight2, torque;
} mechanics;

static mechanics mechanics_of(const acrobot_settings *s) {
    const double centre1 = s->length1 / 2, centre2 = s->length2 / 2;
    const double unit = 1 / (s->mass2 * s->length1 * centre2);
    const double inertia1 = s->mass1 * (centre1 * centre1 + s->length1 * s->length1) +
                            s->mass2 * s->length1 * s->length1;
    const double inertia2 = s->mass2 * (centre2 * centre2 + s->length2 * s->length2);
    return (mechanics){.inertia1 = (real)(inertia1 * unit),
                       .inertia2 = (real)(inertia2 * unit),
                       .weight1 =
                           (real)((s->mass1 * centre1 + s->mass2 * s->length1) * GRAVITY * unit),
                       .weight2 = (real)(s->mass2 * centre2 * GRAVITY * unit),
                       .torque = (real)unit};
}

// One value for each joint of a bundle's vectors.
typedef lanes joints[2][BUNDLE];

// Solves [inertia1 cos θ2; cos θ2 inertia2]·(θ1″, θ1″ + θ2″) = force.
SU_INLINE void accelerate(joints acceleration, const mechanics *m, joints sine, joints cosine,
                          joints speed, const lanes *torque, int n) {
    lanes inverse[BUNDLE], force1[BUNDLE], force2[BUNDLE];
    EACH (v, n)
        inverse[v] = 1 / mul_add(-cosine[1][v], cosine[1][v], splat(m->inertia1 * m->inertia2));
    EACH (v, n) {
        const lanes sin_sum = mul_add(sine[0][v], cosine[1][v], cosine[0][v] * sine[1][v]);
        const lanes speed_sum = speed[0][v] + speed[1][v];
        force1[v] = mul_add(sine[1][v], speed_sum * speed_sum,
                            mul_add(splat(-m->weight1), sine[0][v], -torque[v]));
        force2[v] = mul_add(splat(-m->weight2), sin_sum,
                            mul_add(-sine[1][v], speed[0][v] * speed[0][v], torque[v]));
    }
    EACH (v, n) {
        acceleration[0][v] =
            mul_add(-cosine[1][v], force2[v], m->inertia2 * force1[v]) * inverse[v];
        acceleration[1][v] = mul_add(mul_add(-cosine[1][v], force1[v], m->inertia1 * force2[v]),
                                     inverse[v], -acceleration[0][v]);
    }
}

SU_INLINE void observe_vector(lane_row *observation, lane_row *state, int v) {
    static const int observed[] = {COS1, SIN1, COS2, SIN2, OMEGA1, OMEGA2};
    for (size_t i = 0; i < SU_COUNT_OF(observed); i++)
        observation[i][v] = round_to_float32(state[observed[i]][v]);
}

SU_INLINE void find_sines(lane_row *state, int joint, int first, int n) {
    lanes half_turns[BUNDLE];
    EACH (v, n)
        half_turns[v] = state[THETA1 + joint][first + v] * (real)M_1_PI;
    bundle_sincos_pi(state[SIN1 + 2 * joint] + first, state[COS1 + 2 * joint] + first, half_turns,
                     n);
}

static void observe(su_envs *envs, int v) {
    EACH (joint, 2)
        find_sines(envs->state, joint, v, 1);
    observe_vector(envs->observation, envs->state, v);
}

// One step of the classic Runge-Kutta method, for `n` vectors from `first` on. Angles are in half
// turns here. A stage's angles do not depend on the accelerations of the stage before it, so their
// sines are found while those are still under way.
SU_INLINE void integrate(lane_row *restrict state, const lanes *torque, const mechanics *m,
                         double dt, int first, int n) {
    const double reach[] = {dt / 2, dt / 2, dt};
    joints start, speed, sine, cosine, acceleration[4];
    EACH (j, 2)
        EACH (v, n) {
            start[j][v] = state[THETA1 + j][first + v] * (real)M_1_PI;
            speed[j][v] = state[OMEGA1 + j][first + v];
            sine[j][v] = state[SIN1 + 2 * j][first + v];
            cosine[j][v] = state[COS1 + 2 * j][first + v];
        }
    EACH (stage, 3) {
        accelerate(acceleration[stage], m, sine, cosine, speed, torque + first, n);
        EACH (j, 2) {
            lanes angle[BUNDLE];
            EACH (v, n)
                angle[v] = mul_add(splat((real)(reach[stage] * M_1_PI)), speed[j][v], start[j][v]);
            bundle_sincos_pi(sine[j], cosine[j], angle, n);
            EACH (v, n)
                speed[j][v] = mul_add(splat((real)reach[stage]), acceleration[stage][j][v],
                                      state[OMEGA1 + j][first + v]);
        }
    }
    accelerate(acceleration[3], m, sine, cosine, speed, torque + first, n);
    EACH (j, 2) {
        const real limit = (real)(j == 0 ? MAX_SPEED1 : MAX_SPEED2);
        lanes angle[BUNDLE], *omega = state[OMEGA1 + j] + first;
        EACH (v, n) {
            const lanes middle = acceleration[1][j][v] + acceleration[2][j][v];
            const lanes early = acceleration[0][j][v] + middle,
                        late = middle + acceleration[3][j][v];
            angle[v] = mul_add(splat((real)(dt * M_1_PI)),
                               mul_add(splat((real)(dt / 6)), early, omega[v]), start[j][v]);
            omega[v] =
                lanes_clamp(mul_add(splat((real)(dt / 6)), early + late, omega[v]), -limit, limit);
        }
        EACH (v, n)
            state[THETA1 + j][first + v] = (angle[v] - whole_turns(angle[v])) * (real)M_PI;
        find_sines(state, j, first, n);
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
    const mechanics m = mechanics_of(&s);
    for (int v = 0; v < vectors; v++)
        torque[v] = m.torque * (real)s.torque_limit * ((const lanes *)envs->control)[v];
    for (int lane = 0; s.torque_noise > 0 && lane < envs->count; lane++)
        torque[lane / WIDTH][lane % WIDTH] +=
            m.torque *
            (real)su_random_between(&envs->random[lane], -s.torque_noise, s.torque_noise);

    int first = 0;
    for (; first + BUNDLE <= vectors; first += BUNDLE)
        integrate(state, torque, &m, s.dt, first, BUNDLE);
    for (; first < vectors; first++)
        integrate(state, torque, &m, s.dt, first, 1);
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
