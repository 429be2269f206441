// The Acrobot of Sutton and Barto's book, as Gymnasium steps it, and its two tasks. Each link has
// its centre of mass at its middle and a moment of inertia of mass·length², which at the default
// settings are Gymnasium's values.
//
// θ1 is the upper link's angle from hanging, and θ2 the lower link's from the upper. With the lower
// link's own angle φ = θ1 + θ2, and the torque τ between the links, Lagrange's equations are
//
//     I1 θ1″ + k cos θ2 φ″ =  k sin θ2 φ′²  − W1 sin θ1 − τ
//     k cos θ2 θ1″ + I2 φ″ = −k sin θ2 θ1′² − W2 sin φ  + τ
//
// where, for masses m, lengths l and centres c = l/2,
//
//     I1 = m1 (c1² + l1²) + m2 l1²      W1 = (m1 c1 + m2 l1) g      k = m2 l1 c2
//     I2 = m2 (c2² + l2²)               W2 = m2 c2 g
//
// Their sum is the book's first equation, and the second is its second. The code divides both by k.
#include "env/substeps.h"

typedef struct {
    su_episode_settings episode;
    double mass1, mass2, length1, length2, torque_limit, torque_noise, dt;
    double start_noise, test_noise, upright_starts;
    int upright_steps;
    bool single_step;
} acrobot_settings;

static bool has_upright_starts(const void *values, const su_task *task) {
    (void)task;
    return ((const acrobot_settings *)values)->upright_starts > 0;
}

static const su_proviso starts_upright = {has_upright_starts, "with upright_starts above 0"};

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
                "Training starts are uniform within this of rest", .role = SU_TRAINING_ONLY,       \
                .in_test = "test_noise"),                                                          \
        SU_REAL(acrobot_settings, test_noise, "0.1", 0, 4,                                         \
                "Held-out starts are uniform within this of rest", .role = SU_TEST_ONLY),          \
        SU_REAL(acrobot_settings, upright_starts, "0", 0, 1,                                       \
                "Share of training episodes that start near upright", .role = SU_TRAINING_ONLY),   \
        SU_COUNT(acrobot_settings, upright_steps, "1e6", 1, 1e6,                                   \
                 "Steps until such an episode is cut off, if before max_steps",                    \
                 .role = SU_TRAINING_ONLY, .applies = &starts_upright),                            \
        SU_SINGLE_STEP(acrobot_settings)

static const su_setting swing_settings[] = {ACROBOT_SETTINGS("500", "0.1"), {0}};
static const su_setting height_settings[] = {ACROBOT_SETTINGS("200", "0"), {0}};

// Rows of the state. The sines and cosines follow from the angles, and are kept unrounded because
// the next step begins with them.
enum { THETA1, THETA2, OMEGA1, OMEGA2, MOTION_SIZE };
enum { COS1 = MOTION_SIZE, SIN1, COS2, SIN2, BEGAN_UPRIGHT, STATE_SIZE };

static const double GRAVITY = 9.8, MAX_SPEED1 = 4 * M_PI, MAX_SPEED2 = 9 * M_PI;
static const real GOAL_HEIGHT = (real)0.75;

// The constants. A DROP weighs a link's cosine in the height. A substep lasts H, and a TURN is that
// in half turns for each rad/s.
enum { I1, I2, I1_I2, MINUS_W1, MINUS_W2, PER_TORQUE, TORQUE, TORQUE_NOISE, DROP1, DROP2 };
enum { SUBSTEPS = DROP2 + 1, H, HALF_H, SIXTH_H, TURN, HALF_TURN, CONSTANT_COUNT };

static void derive_mechanics(double *c, const acrobot_settings *s) {
    const double centre1 = s->length1 / 2, centre2 = s->length2 / 2;
    const double unit = 1 / (s->mass2 * s->length1 * centre2), span = 2 * (s->length1 + s->length2);
    c[I1] = (s->mass1 * (centre1 * centre1 + s->length1 * s->length1) +
             s->mass2 * s->length1 * s->length1) *
            unit;
    c[I2] = s->mass2 * (centre2 * centre2 + s->length2 * s->length2) * unit;
    c[I1_I2] = (real)c[I1] * (real)c[I2];
    c[MINUS_W1] = -(s->mass1 * centre1 + s->mass2 * s->length1) * GRAVITY * unit;
    c[MINUS_W2] = -s->mass2 * centre2 * GRAVITY * unit;
    c[PER_TORQUE] = unit;
    c[TORQUE] = (real)unit * (real)s->torque_limit;
    c[TORQUE_NOISE] = s->torque_noise;
    c[DROP1] = -s->length1 / span;
    c[DROP2] = -s->length2 / span;
}

// The largest accelerations, as a multiple of those at the default settings: from gravity and the
// motor, or from each link's speed on the other. Speeds alone count for 1.
static double vigour(const acrobot_settings *s) {
    double c[CONSTANT_COUNT];
    derive_mechanics(c, s);
    const double torque = c[PER_TORQUE] * (s->torque_limit + s->torque_noise);
    const double driven = torque * (c[I1] + c[I2] + 2) - c[I2] * c[MINUS_W1] - c[I1] * c[MINUS_W2];
    const double flung = SU_MAX(c[I1], 2 * c[I2]);
    return SU_MAX(SU_MAX(driven / 13.2, flung / 0.488) / (c[I1] * c[I2] - 1), 1);
}

// The pace is how much of the plant's own time a step spans, against the default settings. The
// error of a Runge-Kutta step grows with its fifth power, and a step must not gain so much speed
// that it passes far beyond the limits. Substeps are shorter still where the plant runs into those
// limits, which costs the method its order, or where chaos has time to magnify an error.
static double substeps_needed(const acrobot_settings *s) {
    const double haste = sqrt(vigour(s)), pace = haste * s->dt / 0.2;
    if (pace * pace * pace * pace * pace <= TOLERATED_ERROR && haste * pace <= TOLERATED_ERROR)
        return 1;
    const double fineness = SU_CLAMP(SU_MAX(haste, 1.6 * pace), 1.5, 40);
    return SU_MAX(ceil(pace * fineness), 2);
}

static bool is_too_fast(const void *values) {
    return substeps_needed(values) > 1;
}

static void derive(double *c, const void *values) {
    const acrobot_settings *s = values;
    derive_mechanics(c, s);
    c[SUBSTEPS] = s->single_step ? 1 : substeps_needed(s);
    c[H] = s->dt / c[SUBSTEPS];
    c[HALF_H] = c[H] / 2;
    c[SIXTH_H] = c[H] / 6;
    c[TURN] = c[H] * M_1_PI;
    c[HALF_TURN] = c[HALF_H] * M_1_PI;
}

SU_INLINE const lanes *constants_of(const su_envs *envs, int v) {
    return (const lanes *)envs->constants + v * constants_stride(envs, CONSTANT_COUNT);
}

// One value for each joint of a bundle's vectors.
typedef lanes joints[2][BUNDLE];

// Solves the equations of motion for θ1″ and φ″, and returns θ1″ and θ2″.
SU_INLINE void accelerate(joints acceleration, const lanes *const *c, joints sine, joints cosine,
                          joints speed, const lanes *torque, int n) {
    lanes inverse[BUNDLE], force1[BUNDLE], force2[BUNDLE];
    EACH (v, n)
        inverse[v] = 1 / mul_add(-cosine[1][v], cosine[1][v], c[v][I1_I2]);
    EACH (v, n) {
        const lanes sin_phi = mul_add(sine[0][v], cosine[1][v], cosine[0][v] * sine[1][v]);
        const lanes phi_speed = speed[0][v] + speed[1][v];
        force1[v] = mul_add(sine[1][v], phi_speed * phi_speed,
                            mul_add(c[v][MINUS_W1], sine[0][v], -torque[v]));
        force2[v] = mul_add(c[v][MINUS_W2], sin_phi,
                            mul_add(-sine[1][v], speed[0][v] * speed[0][v], torque[v]));
    }
    EACH (v, n) {
        acceleration[0][v] = mul_add(-cosine[1][v], force2[v], c[v][I2] * force1[v]) * inverse[v];
        acceleration[1][v] = mul_add(mul_add(-cosine[1][v], force1[v], c[v][I1] * force2[v]),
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

// Gymnasium clips the speeds after its one step. Under substeps they are limited throughout.
SU_INLINE lanes limit_speed(lanes speed, int joint) {
    const real top = (real)(joint == 0 ? MAX_SPEED1 : MAX_SPEED2);
    return lanes_clamp(speed, -top, top);
}

// One step of the classic Runge-Kutta method, for `n` vectors from `first` on; if `is_fine`, the
// substep after `done` of them. Angles are in half turns here. A stage's angles do not depend on
// the accelerations of the stage before it, so their sines are found while those are still under
// way.
SU_INLINE void integrate(const su_envs *envs, const lanes *torque, int first, int n, bool is_fine,
                         real done) {
    joints start, speed, sine, cosine, acceleration[4];
    joints excess = {0}; // what the limits take from the mean of the stages' speeds
    lane_row *restrict state = envs->state;
    const lanes *c[BUNDLE];
    EACH (v, n)
        c[v] = constants_of(envs, first + v);
    EACH (j, 2)
        EACH (v, n) {
            start[j][v] = state[THETA1 + j][first + v] * (real)M_1_PI;
            speed[j][v] = state[OMEGA1 + j][first + v];
            sine[j][v] = state[SIN1 + 2 * j][first + v];
            cosine[j][v] = state[COS1 + 2 * j][first + v];
        }
    EACH (stage, 3) {
        accelerate(acceleration[stage], c, sine, cosine, speed, torque + first, n);
        EACH (j, 2) {
            lanes angle[BUNDLE];
            EACH (v, n)
                angle[v] = mul_add(c[v][stage < 2 ? HALF_TURN : TURN], speed[j][v], start[j][v]);
            bundle_sincos_pi(sine[j], cosine[j], angle, n);
            EACH (v, n) {
                const lanes raw = mul_add(c[v][stage < 2 ? HALF_H : H], acceleration[stage][j][v],
                                          state[OMEGA1 + j][first + v]);
                speed[j][v] = is_fine ? choose(c[v][SUBSTEPS] > 1, limit_speed(raw, j), raw) : raw;
                excess[j][v] += (raw - speed[j][v]) * (real)(stage < 2 ? 1.0 / 3 : 1.0 / 6);
            }
        }
    }
    accelerate(acceleration[3], c, sine, cosine, speed, torque + first, n);
    EACH (j, 2) {
        lanes *theta = state[THETA1 + j] + first, *omega = state[OMEGA1 + j] + first;
        EACH (v, n) {
            const lanes middle = acceleration[1][j][v] + acceleration[2][j][v];
            const lanes early = acceleration[0][j][v] + middle,
                        late = middle + acceleration[3][j][v];
            const lanes mean_speed = mul_add(c[v][SIXTH_H], early, omega[v]);
            const lanes angle =
                mul_add(c[v][TURN], is_fine ? mean_speed - excess[j][v] : mean_speed, start[j][v]);
            const lane_mask moves = (is_fine ? c[v][SUBSTEPS] : splat(1)) > done;
            theta[v] = choose(moves, (angle - whole_turns(angle)) * (real)M_PI, theta[v]);
            omega[v] = choose(moves, limit_speed(mul_add(c[v][SIXTH_H], early + late, omega[v]), j),
                              omega[v]);
        }
        find_sines(state, j, first, n);
    }
}

// Whether a constant exceeds `bound`, for each of the active lanes.
static uint64_t lanes_above(const su_envs *envs, int row, real bound) {
    if (!envs->lane_settings)
        return constants_of(envs, 0)[row][0] > bound ? su_first_lanes(envs->count) : 0;
    uint64_t above = 0;
    for (int v = 0; v < vectors_for(envs->count); v++)
        above |= mask_bits(constants_of(envs, v)[row] > bound) << v * WIDTH;
    return above & su_first_lanes(envs->count);
}

SU_INLINE void integrate_all(su_envs *envs, const lanes *torque, bool is_fine, real done) {
    const int vectors = vectors_for(envs->count);
    const int together = WIDTH == 16 ? BUNDLE : 2; // elsewhere, more only spill to the stack
    int first = 0;
    for (; first + together <= vectors; first += together)
        integrate(envs, torque, first, together, is_fine, done);
    for (; first < vectors; first++)
        integrate(envs, torque, first, 1, is_fine, done);
}

// Apart, so that it does not crowd the usual step out of its registers.
__attribute__((noinline)) static void integrate_finely(su_envs *envs, const lanes *torque) {
    for (int done = 0; lanes_above(envs, SUBSTEPS, (real)done); done++)
        integrate_all(envs, torque, true, (real)done);
}

// The height task's step: the reward is the height of the tip, from 0, hanging, to 1, upright.
static void step_height(su_envs *envs) {
    const acrobot_settings *s = envs->task->settings;
    const int vectors = vectors_for(envs->count);
    lane_row *state = envs->state, *observation = envs->observation, torque;
    lanes *reward = envs->reward;
    for (int v = 0; v < vectors; v++)
        torque[v] = constants_of(envs, v)[TORQUE] * ((const lanes *)envs->control)[v];
    for (uint64_t noisy = lanes_above(envs, TORQUE_NOISE, 0); noisy;) {
        const int lane = su_pop_lane(&noisy), v = lane / WIDTH, i = lane % WIDTH;
        const double noise = ((const acrobot_settings *)su_envs_settings(envs, lane))->torque_noise;
        torque[v][i] += constants_of(envs, v)[PER_TORQUE][i] *
                        (real)su_random_between(&envs->random[lane], -noise, noise);
    }

    if (lanes_above(envs, SUBSTEPS, 1))
        integrate_finely(envs, torque);
    else
        integrate_all(envs, torque, false, 0);
    for (int v = 0; v < vectors; v++) {
        const lanes *c = constants_of(envs, v);
        observe_vector(observation, state, v);
        lanes cos_phi = mul_add(-state[SIN1][v], state[SIN2][v], state[COS1][v] * state[COS2][v]);
        reward[v] = mul_add(c[DROP2], cos_phi, mul_add(c[DROP1], state[COS1][v], splat((real)0.5)));
    }
    for (int v = 0; s->upright_starts > 0 && v < vectors; v++) {
        lanes steps_upright = state[BEGAN_UPRIGHT][v] * (((const lanes *)envs->steps)[v] + 1);
        envs->truncated |= mask_bits(steps_upright >= (real)s->upright_steps) << v * WIDTH;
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
static void reset(double *state, const void *values, su_phase phase, su_random *random) {
    const acrobot_settings *s = values;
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

static void signals(double *shown, const void *values, const double *state) {
    const acrobot_settings *s = values;
    const double depth = s->length1 * state[COS1] + s->length2 * cos(state[THETA1] + state[THETA2]);
    shown[0] = (1 - depth / (s->length1 + s->length2)) / 2;
    for (int i = 0; i < MOTION_SIZE; i++)
        shown[1 + i] = state[i];
}

// The motor is at the elbow.
static void draw_links(su_canvas *canvas, const void *values, const double *shown) {
    const acrobot_settings *s = values;
    const double theta = shown[1 + THETA1], phi = theta + shown[1 + THETA2];
    const double x = s->length1 * sin(theta), y = -s->length1 * cos(theta);
    const double thickness = 0.04 * (s->length1 + s->length2);
    su_canvas_line(canvas, SU_INK_BODY, 0, 0, x, y, 2 * thickness);
    su_canvas_line(canvas, SU_INK_BODY, x, y, x + s->length2 * sin(phi), y - s->length2 * cos(phi),
                   2 * thickness);
    su_canvas_disc(canvas, SU_INK_GROUND, 0, 0, 1.2 * thickness);
    su_canvas_disc(canvas, SU_INK_ACCENT, x, y, 1.2 * thickness);
}

static void draw_with_goal(su_canvas *canvas, const void *values, const double *shown) {
    const acrobot_settings *s = values;
    const double reach = s->length1 + s->length2, goal = reach * (2 * GOAL_HEIGHT - 1);
    su_canvas_line(canvas, SU_INK_GOAL, -reach, goal, reach, goal, 0);
    draw_links(canvas, values, shown);
}

static double step_seconds(const su_task *task) {
    return ((const acrobot_settings *)task->settings)->dt;
}

#define SWING_TASK "Acrobot-v1"
#define HEIGHT_TASK "AcrobotHeight-v0"

// Every policy is scored on both tasks, whichever trained it.
static const su_task_metric metrics[] = {
    {"return_100", "return", SU_STEP_SUM, .task = SWING_TASK, .is_task_score = true},
    {"height_100", "mean height", SU_STEP_MEAN, .task = HEIGHT_TASK, .is_task_score = true},
    {"height_rest", "mean height from rest", SU_STEP_MEAN, .task = HEIGHT_TASK,
     .fixed_start = {"test_noise", "0"}, .is_task_score = true, .eval_key = "from_rest"},
    {"peak_height", "peak height from rest", SU_STEP_MAX, .task = HEIGHT_TASK,
     .fixed_start = {"test_noise", "0"}},
    {"held_upright", "share of episodes that end upright", SU_STEP_LAST, .held_steps = 50,
     .held_above = 0.95, .task = HEIGHT_TASK, .eval_key = "held_upright"},
};

static const char *const observation_names[] = {"cos_theta1", "sin_theta1", "cos_theta2",
                                                "sin_theta2", "omega1",     "omega2"};
static const char *const signal_titles[] = {"height of the tip", "θ1 (rad)", "θ2 (rad)",
                                            "ω1 (rad/s)", "ω2 (rad/s)"};
static const char *const control_names[] = {"torque"};
static const char *const signal_names[] = {"height", "theta1", "theta2", "omega1", "omega2"};
static const float lowest[] = {-1}, highest[] = {1};

// A swing reaches the goal long before the speeds reach their limits, which Okada divides by.
static const float swing_scale[] = {1, 1, 1, 1, 0.5F, 0.25F};
static const float height_scale[] = {1, 1, 1, 1, (float)(M_1_PI / 4), (float)(M_1_PI / 9)};

#define ACROBOT_BODY                                                                               \
    .settings_size = sizeof(acrobot_settings), .state_size = STATE_SIZE, .observation_size = 6,    \
    .control_size = 1, .control_low = lowest, .control_high = highest, .step_cost = 3,             \
    .observation_names = observation_names, .signal_titles = signal_titles,                        \
    .step_seconds = step_seconds, .metrics = metrics, .metric_count = SU_COUNT_OF(metrics),        \
    .is_deterministic = is_deterministic, .control_names = control_names,                          \
    .signal_names = signal_names, .signal_count = SU_COUNT_OF(signal_names), .signals = signals

const su_task_type SU_VARIANT(su_acrobot) = {
    .name = SWING_TASK,
    .summary = "Swing the tip above the bar in few steps, with a torque of -1, 0 or 1",
    .score_name = "return",
    .settings = swing_settings,
    .reference_low = -499,
    .reference_high = -59.4,
    .observation_scale = swing_scale,
    .control_levels = 3,
    .physics = {reset, derive, CONSTANT_COUNT, step_swing, observe},
    .draw = draw_with_goal,
    ACROBOT_BODY,
};

const su_task_type SU_VARIANT(su_acrobot_height) = {
    .name = HEIGHT_TASK,
    .summary = "Keep the tip high for the whole episode, with any torque from -1 to 1",
    .score_name = "mean height",
    .score_is_mean = true,
    .settings = height_settings,
    .reference_low = 0.016,
    .reference_high = 0.688,
    .observation_scale = height_scale,
    .physics = {reset, derive, CONSTANT_COUNT, step_height, observe},
    .draw = draw_links,
    ACROBOT_BODY,
};
