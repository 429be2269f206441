// A Furuta pendulum of desktop size: a DC motor turns an arm, and a rod swings freely from the
// arm's end. Swing the rod up and hold it there. docs/hardware.md derives the equations.
//
//     cc -O2 -shared -fPIC $(pkg-config --cflags swingup) furuta.c -o furuta.so -lm
//     swingup run furuta.yaml
#include <math.h>

#include <swingup/plugin.h>

// The arm's angle is θ. The rod's is α, which is 0 upright.
enum { ARM, ROD, ARM_SPEED, ROD_SPEED, STATE_SIZE };
enum { MASS, LENGTH, MOTOR, FRICTION }; // in the order of .settings below
enum { SUBSTEPS = 2 };

#define PERIOD 0.02   // s, between controls
#define ARM_LIMIT 2.4 // rad, where the arm meets its stop

static const double PI = 3.14159265358979323846, GRAVITY = 9.81;
static const double ARM_LENGTH = 0.085, ARM_INERTIA = 2.3e-4; // m, kg m²
static const double RESISTANCE = 8.4, ROD_FRICTION = 2e-5;    // Ω, N m s

static void find_rates(double *rate, const double *x, double voltage, const double *settings) {
    const double mass = settings[MASS], centre = settings[LENGTH] / 2, motor = settings[MOTOR];
    const double inertia = mass * settings[LENGTH] * settings[LENGTH] / 3;
    const double coupling = mass * ARM_LENGTH * centre;
    const double s = sin(x[ROD]), c = cos(x[ROD]), arm = x[ARM_SPEED], rod = x[ROD_SPEED];

    // [m11 m12; m12 inertia]·(θ″, α″) = (on_arm, on_rod)
    const double m11 = ARM_INERTIA + mass * ARM_LENGTH * ARM_LENGTH + inertia * s * s;
    const double m12 = coupling * c;
    const double torque = motor * (voltage - motor * arm) / RESISTANCE;
    const double on_arm = torque - settings[FRICTION] * arm - 2 * inertia * s * c * arm * rod +
                          coupling * s * rod * rod;
    const double on_rod =
        mass * GRAVITY * centre * s - ROD_FRICTION * rod + inertia * s * c * arm * arm;
    const double determinant = m11 * inertia - m12 * m12;
    rate[ARM] = arm;
    rate[ROD] = rod;
    rate[ARM_SPEED] = (inertia * on_arm - m12 * on_rod) / determinant;
    rate[ROD_SPEED] = (m11 * on_rod - m12 * on_arm) / determinant;
}

// One step of the classic Runge-Kutta method.
static void integrate(double *state, double voltage, const double *settings, double dt) {
    static const double reach[] = {0, 0.5, 0.5, 1}, weight[] = {1, 2, 2, 1};
    double rate[STATE_SIZE] = {0}, sum[STATE_SIZE] = {0}, probe[STATE_SIZE];
    for (int stage = 0; stage < 4; stage++) {
        for (int i = 0; i < STATE_SIZE; i++)
            probe[i] = state[i] + reach[stage] * dt * rate[i];
        find_rates(rate, probe, voltage, settings);
        for (int i = 0; i < STATE_SIZE; i++)
            sum[i] += weight[stage] * rate[i];
    }
    for (int i = 0; i < STATE_SIZE; i++)
        state[i] += dt / 6 * sum[i];
}

static void reset(double *state, const su_plugin_env *env) {
    state[ARM] = su_plugin_uniform(env, -0.2, 0.2);
    state[ROD] = PI + su_plugin_uniform(env, -0.2, 0.2);
}

// At most 1 a step, for a rod at rest above a centred arm.
static su_plugin_outcome step(double *state, const double *voltage, const su_plugin_env *env) {
    for (int i = 0; i < SUBSTEPS; i++)
        integrate(state, *voltage, env->settings, PERIOD / SUBSTEPS);
    const double height = (1 + cos(state[ROD])) / 2, arm = state[ARM] / ARM_LIMIT;
    const double calm = 1 / (1 + 0.01 * state[ROD_SPEED] * state[ROD_SPEED]);
    return (su_plugin_outcome){.reward = height * (1 + calm) / 2 * (1 - 0.5 * arm * arm),
                               .terminated = fabs(arm) > 1};
}

static void observe(double *observation, const double *state, const double *settings) {
    (void)settings;
    observation[0] = cos(state[ROD]);
    observation[1] = sin(state[ROD]);
    observation[2] = state[ARM];
    observation[3] = state[ARM_SPEED];
    observation[4] = state[ROD_SPEED];
}

static void measure(double *values, const double *state, const double *settings) {
    (void)settings;
    values[0] = cos(state[ROD]) > cos(0.2) ? PERIOD : 0;
}

// From the front and a little above: a point that comes nearer moves down.
static void draw(su_canvas *canvas, const double *state, const double *settings) {
    const double tilt = 0.3, s = sin(state[ARM]), c = cos(state[ARM]);
    const double aside = settings[LENGTH] * sin(state[ROD]);
    const double x = ARM_LENGTH * s, y = -tilt * ARM_LENGTH * c;
    su_canvas_box(canvas, SU_INK_GROUND, -0.035, -0.09, 0.035, 0);
    su_canvas_line(canvas, SU_INK_BODY, 0, 0, x, y, 0.007);
    su_canvas_line(canvas, SU_INK_ACCENT, x, y, x + aside * c,
                   y + settings[LENGTH] * cos(state[ROD]) + tilt * aside * s, 0.009);
}

const su_plugin su_plugin_task = {
    .abi = SU_PLUGIN_ABI,
    .name = "Furuta-v0",
    .summary = "Swing up a rod on the end of a turning arm, and hold it there",
    .max_steps = 200,
    .step_seconds = PERIOD,
    .state_size = STATE_SIZE,
    .observation_size = 5,
    .observations = {{"rod_cos", -1, 1},
                     {"rod_sin", -1, 1},
                     {"arm", -ARM_LIMIT, ARM_LIMIT},
                     {"arm_speed", -15, 15},
                     {"rod_speed", -25, 25}},
    .controls = {{"voltage", -6, 6}},
    .settings = {{"mass", 0.024, 0.005, 0.1, "Mass of the rod, kg"},
                 {"length", 0.129, 0.05, 0.5, "Length of the rod, m"},
                 {"motor", 0.042, 0.01, 0.1, "Torque constant of the motor, N m/A"},
                 {"friction", 3e-4, 0, 3e-3, "Viscous friction of the arm, N m s"}},
    .metrics = {{"seconds_upright", "Seconds within 0.2 rad of upright", SU_STEP_SUM}},
    .reference_low = 0,
    .reference_high = 200,
    .step_cost = 0.25,
    .reset = reset,
    .step = step,
    .observe = observe,
    .measure = measure,
    .draw = draw,
};
