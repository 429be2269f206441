// The cart and pole of Barto, Sutton and Anderson (1983), as Gymnasium steps it. With the whole
// mass M, the pole's mass m, half its length l, and thrust = (force + m l θ′² sin θ) / M:
//
//     θ″ = (g sin θ − thrust cos θ) / (4/3 l − m l cos² θ / M)
//     x″ = thrust − m l θ″ cos θ / M
#include "env/substeps.h"

typedef struct {
    su_episode_settings episode;
    double cart_mass, pole_mass, pole_length, force, gravity, dt;
    bool single_step;
} cartpole_settings;

static const su_setting settings[] = {
    SU_EPISODE_SETTINGS("500"),
    SU_REAL(cartpole_settings, cart_mass, "1", 0.01, 100, "Mass of the cart, kg"),
    SU_REAL(cartpole_settings, pole_mass, "0.1", 0.001, 100, "Mass of the pole, kg"),
    SU_REAL(cartpole_settings, pole_length, "1", 0.1, 10, "Whole length of the pole, m"),
    SU_REAL(cartpole_settings, force, "10", 0, 1000, "Push at a control of 1, N"),
    SU_REAL(cartpole_settings, gravity, "9.8", 0, 100, "Acceleration of gravity, m/s²"),
    SU_REAL(cartpole_settings, dt, "0.02", 1e-4, 0.5, "Time step, s"),
    SU_SINGLE_STEP(cartpole_settings),
    {0},
};

// Rows of the state, and of the observation.
enum { POSITION, VELOCITY, ANGLE, SPIN, STATE_SIZE };
enum { PUSH, LEVER, INERTIA, GRAVITY, DT, SUBSTEPS, CONSTANT_COUNT };

#define TRACK_END 2.4
#define FALLEN (M_PI / 15)

static void observe(su_envs *envs, int vector) {
    lane_row *state = envs->state, *observation = envs->observation;
    for (int i = 0; i < STATE_SIZE; i++)
        observation[i][vector] = round_to_float32(state[i][vector]);
}

static void derive_mechanics(double *c, const cartpole_settings *s) {
    const double mass = s->cart_mass + s->pole_mass, centre = s->pole_length / 2;
    c[PUSH] = s->force / mass;
    c[LEVER] = s->pole_mass * centre / mass;
    c[INERTIA] = centre * 4 / 3;
    c[GRAVITY] = s->gravity;
    c[DT] = s->dt;
}

// The most that gravity and the push can give the pole, in rad/s².
static double top_turning(const double *c) {
    return (c[GRAVITY] + c[PUSH]) / (c[INERTIA] - c[LEVER]);
}

// Euler's error is the acceleration times dt²/2. The divisors are those of the default settings.
static bool is_too_fast(const void *values) {
    double c[CONSTANT_COUNT];
    derive_mechanics(c, values);
    const double sliding = c[PUSH] * c[INERTIA] / (c[INERTIA] - c[LEVER]);
    const double worst = SU_MAX(SU_MAX(top_turning(c) / 30.4, sliding / 9.76), 1);
    return worst * c[DT] * c[DT] / (0.02 * 0.02) > TOLERATED_ERROR;
}

static void derive(double *c, const void *values) {
    const cartpole_settings *s = values;
    derive_mechanics(c, s);
    // An error grows while the pole falls, so a step that spans more of that is cut more finely.
    const double pace = s->dt * sqrt(top_turning(c) + 1);
    c[SUBSTEPS] = s->single_step || !is_too_fast(s) ? 0 : ceil(pace * SU_CLAMP(2 * pace, 8, 40));
}

SU_INLINE void rates(lanes *rate, const lanes *x, const lanes *c, lanes control) {
    const lanes lever = c[LEVER];
    lanes sine, cosine;
    lanes_sincos(&sine, &cosine, x[ANGLE]);
    const lanes thrust = c[PUSH] * control + lever * x[SPIN] * x[SPIN] * sine;
    rate[POSITION] = x[VELOCITY];
    rate[ANGLE] = x[SPIN];
    rate[SPIN] = (c[GRAVITY] * sine - cosine * thrust) / (c[INERTIA] - lever * cosine * cosine);
    rate[VELOCITY] = thrust - lever * rate[SPIN] * cosine;
}

// One step of Euler's method. The step on which the pole falls is rewarded too.
static void step(su_envs *envs) {
    lane_row *state = envs->state;
    lanes *control = envs->control, *reward = envs->reward;
    const lanes *c = envs->constants;
    const int vectors = vectors_for(envs->count), stride = constants_stride(envs, CONSTANT_COUNT);
    for (int v = 0; v < vectors; v++, c += stride) {
        const lane_mask is_fine = c[SUBSTEPS] > 0;
        lanes x[STATE_SIZE], rate[STATE_SIZE];
        EACH (i, STATE_SIZE)
            x[i] = state[i][v];
        rates(rate, x, c, control[v]);
        EACH (i, STATE_SIZE)
            state[i][v] = x[i] + c[DT] * rate[i];
        if (rarely_any(is_fine)) {
            take_substeps(x, (equations){STATE_SIZE, rates, NULL}, c, control[v], c[SUBSTEPS],
                          c[DT]);
            EACH (i, STATE_SIZE)
                state[i][v] = choose(is_fine, x[i], state[i][v]);
        }

        lane_mask failed = (lanes_abs(state[POSITION][v]) > (real)TRACK_END) |
                           (lanes_abs(state[ANGLE][v]) > (real)FALLEN);
        envs->terminated |= mask_bits(failed) << v * WIDTH;
        reward[v] = splat(1);
        observe(envs, v);
    }
}

static void reset(double *state, const void *values, su_phase phase, su_random *random) {
    (void)values, (void)phase;
    for (int i = 0; i < STATE_SIZE; i++)
        state[i] = su_random_between(random, -0.05, 0.05);
}

static void signals(double *shown, const void *values, const double *state) {
    (void)values;
    shown[0] = state[ANGLE];
    shown[1] = state[POSITION];
}

static void draw(su_canvas *canvas, const void *values, const double *shown) {
    const double length = ((const cartpole_settings *)values)->pole_length;
    const double angle = shown[0], x = shown[1];
    su_canvas_line(canvas, SU_INK_GROUND, -TRACK_END, -0.2, TRACK_END, -0.2, 0);
    su_canvas_box(canvas, SU_INK_BODY, x - 0.25, -0.2, x + 0.25, 0.05);
    su_canvas_line(canvas, SU_INK_ACCENT, x, 0, x + length * sin(angle), length * cos(angle), 0.07);
}

static double step_seconds(const su_task *task) {
    return ((const cartpole_settings *)task->settings)->dt;
}

const su_task_type SU_VARIANT(su_cartpole) = {
    .name = "CartPole-v1",
    .summary = "Keep a pole upright on a cart, with a push of -1 or 1",
    .score_name = "return",
    .reference_low = 22.3,
    .reference_high = 500,
    .settings = settings,
    .settings_size = sizeof(cartpole_settings),
    .state_size = STATE_SIZE,
    .observation_size = STATE_SIZE,
    .control_size = 1,
    .observation_scale = (const float[]){(float)(1 / TRACK_END), 0.5F, (float)(1 / FALLEN), 0.5F},
    .control_low = (const float[]){-1},
    .control_high = (const float[]){1},
    .control_levels = 2,
    .physics = {reset, derive, CONSTANT_COUNT, step, observe},
    .step_cost = 1,
    .observation_names = (const char *const[]){"position", "velocity", "angle", "spin"},
    .control_names = (const char *const[]){"push"},
    .signal_names = (const char *const[]){"angle", "position"},
    .signal_count = 2,
    .signal_titles = (const char *const[]){"angle (rad)", "position (m)"},
    .signals = signals,
    .draw = draw,
    .step_seconds = step_seconds,
};
