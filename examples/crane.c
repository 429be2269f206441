// A plug-in task with two controls, in the units of its sensors: a gantry crane brings a hanging
// load to a target, and stops its sway. For a trolley of mass M at x, a load of mass m, and a rope
// of length l at the angle θ:
//
//     (M + m sin² θ) x″ = force − drag x′ + m sin θ (g cos θ + l θ′²)
//     l θ″ = −x″ cos θ − g sin θ − 2 l′ θ′
//
//     cc -O2 -shared -fPIC $(pkg-config --cflags swingup) crane.c -o crane.so -lm
#include <math.h>

#include <swingup/plugin.h>

enum { X, SPEED, SWAY, SWAY_SPEED, ROPE, TARGET_X, TARGET_DEPTH, STATE_SIZE }; // in m, s and rad
enum { FORCE, WINCH };
enum { LOAD, DRAG };
enum { SUBSTEPS = 5 };

static const double DT = 0.2, GRAVITY = 9.81, TROLLEY_MASS = 1150, DEGREES = 57.29577951308232;
static const double RAIL = 22, SHORTEST = 2, LONGEST = 9;

static void reset(double *s, const su_plugin_env *env) {
    s[TARGET_X] = su_plugin_uniform(env, 8, 14);
    s[TARGET_DEPTH] = su_plugin_uniform(env, 3, 8);
    s[X] = s[TARGET_X] + su_plugin_uniform(env, -6, 6);
    s[ROPE] = su_plugin_uniform(env, 3, 8);
    s[SWAY] = su_plugin_uniform(env, -5, 5) / DEGREES;
}

static double load_x(const double *s) {
    return s[X] + s[ROPE] * sin(s[SWAY]);
}

static double load_depth(const double *s) {
    return s[ROPE] * cos(s[SWAY]);
}

static double miss(const double *s) {
    return hypot(load_x(s) - s[TARGET_X], load_depth(s) - s[TARGET_DEPTH]);
}

// The winch and the trolley stop at the ends of their travel.
static void advance(double *s, const double *control, const double *settings, double h) {
    const double sine = sin(s[SWAY]), cosine = cos(s[SWAY]), mass = settings[LOAD];
    const double rope = fmin(fmax(s[ROPE] + h * control[WINCH] / 1000, SHORTEST), LONGEST);
    const double pull = mass * sine * (GRAVITY * cosine + rope * s[SWAY_SPEED] * s[SWAY_SPEED]);
    const double force = control[FORCE] - settings[DRAG] * s[SPEED] + pull;
    double speed = s[SPEED] + h * force / (TROLLEY_MASS + mass * sine * sine);
    speed = fmin(fmax(speed, -s[X] / h), (RAIL - s[X]) / h);

    s[SWAY_SPEED] -=
        ((speed - s[SPEED]) * cosine + h * GRAVITY * sine + 2 * (rope - s[ROPE]) * s[SWAY_SPEED]) /
        rope;
    s[SWAY] += h * s[SWAY_SPEED];
    s[X] += h * speed;
    s[SPEED] = speed;
    s[ROPE] = rope;
}

// A metre from the target costs as much as 10° of sway.
static su_plugin_outcome step(double *s, const double *control, const su_plugin_env *env) {
    for (int i = 0; i < SUBSTEPS; i++)
        advance(s, control, env->settings, DT / SUBSTEPS);
    return (su_plugin_outcome){.reward = -DT * (100 * miss(s) + 10 * DEGREES * fabs(s[SWAY]))};
}

static void observe(double *seen, const double *s, const double *settings) {
    (void)settings;
    seen[0] = 1000 * (s[X] - s[TARGET_X]);
    seen[1] = DEGREES * s[SWAY];
    seen[2] = 100 * (s[ROPE] - s[TARGET_DEPTH]);
    seen[3] = 60 * s[SPEED];
    seen[4] = DEGREES * s[SWAY_SPEED];
    seen[5] = 100 * s[ROPE];
}

static void measure(double *values, const double *s, const double *settings) {
    (void)settings;
    values[0] = 1000 * miss(s);
    values[1] = DEGREES * fabs(s[SWAY]);
}

static void draw(su_canvas *canvas, const double *s, const double *settings) {
    (void)settings;
    su_canvas_line(canvas, SU_INK_GROUND, 0, 0, RAIL, 0, 0.15);
    su_canvas_disc(canvas, SU_INK_GOAL, s[TARGET_X], -s[TARGET_DEPTH], 0.6);
    su_canvas_line(canvas, SU_INK_BODY, s[X], 0, load_x(s), -load_depth(s), 0);
    su_canvas_box(canvas, SU_INK_BODY, s[X] - 0.7, -0.2, s[X] + 0.7, 0.5);
    su_canvas_disc(canvas, SU_INK_ACCENT, load_x(s), -load_depth(s), 0.4);
}

const su_plugin su_plugin_task = {
    .abi = SU_PLUGIN_ABI,
    .name = "Crane-v0",
    .summary = "Bring a hanging load to its target, with little sway",
    .max_steps = 125,
    .state_size = STATE_SIZE,
    .observation_size = 6,
    .observations = {{"offset_mm", -6000, 6000},
                     {"sway_deg", -15, 15},
                     {"too_low_cm", -500, 500},
                     {"speed_m_min", -150, 150},
                     {"sway_deg_s", -25, 25},
                     {"rope_cm", 200, 900}},
    .controls = {{"force_n", -2400, 2400}, {"winch_mm_s", -650, 650}},
    .settings = {{"load", 830, 10, 3000, "Mass of the load, kg"},
                 {"drag", 310, 0, 5000, "Drag on the trolley, N s/m"}},
    .reset = reset,
    .step = step,
    .observe = observe,
    .reference_low = -13400,
    .reference_high = -1080,
    .metrics = {{"final_miss_mm", "distance from the target at the end (mm)", SU_STEP_LAST},
                {"peak_sway_deg", "largest sway (degrees)", SU_STEP_MAX}},
    .measure = measure,
    .draw = draw,
    .step_seconds = DT,
    .step_cost = 0.2,
};
