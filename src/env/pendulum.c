// A rod on a motor too weak to lift it directly, as Gymnasium steps it. The angle is 0 upright.
//
//     θ″ = 3 g sin θ / (2 l) + 3 torque / (m l²)
#include "env/substeps.h"

typedef struct {
    su_episode_settings episode;
    double mass, length, gravity, dt;
    bool single_step;
} pendulum_settings;

static const su_setting settings[] = {
    SU_EPISODE_SETTINGS("200"),
    SU_REAL(pendulum_settings, mass, "1", 0.01, 100, "Mass of the rod, kg"),
    SU_REAL(pendulum_settings, length, "1", 0.1, 10, "Length of the rod, m"),
    SU_REAL(pendulum_settings, gravity, "10", 0, 100, "Acceleration of gravity, m/s²"),
    SU_REAL(pendulum_settings, dt, "0.05", 1e-4, 0.5, "Time step, s"),
    SU_SINGLE_STEP(pendulum_settings),
    {0},
};

// Rows of the state. The sine follows from the angle, and the next step begins with it.
enum { ANGLE, SPIN, SINE_OF_ANGLE, STATE_SIZE };
enum { FALL, LEVERAGE, DT, SUBSTEPS, CONSTANT_COUNT };
enum { MAX_SPIN = 8, MAX_TORQUE = 2 };

// Gymnasium lets the angle grow, which would cost float32 its accuracy.
SU_INLINE void observe(su_envs *envs, int vector) {
    lane_row *state = envs->state, *observation = envs->observation;
    lanes cosine;
    state[ANGLE][vector] = lanes_wrap_angle(state[ANGLE][vector]);
    lanes_sincos(&state[SINE_OF_ANGLE][vector], &cosine, state[ANGLE][vector]);
    observation[0][vector] = round_to_float32(cosine);
    observation[1][vector] = round_to_float32(state[SINE_OF_ANGLE][vector]);
    observation[2][vector] = round_to_float32(state[SPIN][vector]);
}

// The most that gravity and the motor can give the rod, in rad/s².
static double top_turning(const pendulum_settings *s) {
    return (1.5 * s->gravity + 3 * MAX_TORQUE / (s->mass * s->length)) / s->length;
}

// Euler's error is the acceleration times dt²/2. The divisors are those of the default settings.
static bool is_too_fast(const void *values) {
    const pendulum_settings *s = values;
    return SU_MAX(top_turning(s) / 21, 1) * s->dt * s->dt / (0.05 * 0.05) > TOLERATED_ERROR;
}

// Gymnasium's torque is a float32, and so are its products with constants.
static void derive(double *c, const void *values) {
    const pendulum_settings *s = values;
    c[FALL] = 1.5 * s->gravity / s->length;
    c[LEVERAGE] = (float)(3 / (s->mass * s->length * s->length));
    c[DT] = s->dt;
    c[SUBSTEPS] = s->single_step || !is_too_fast(s)
                      ? 0
                      : ceil(3 * s->dt * sqrt(top_turning(s) + MAX_SPIN * MAX_SPIN));
}

SU_INLINE lanes turning(const lanes *c, lanes sine, lanes torque) {
    return c[FALL] * sine + round_to_float32(c[LEVERAGE] * torque);
}

SU_INLINE void rates(lanes *rate, const lanes *x, const lanes *c, lanes torque) {
    lanes sine, cosine;
    lanes_sincos(&sine, &cosine, x[ANGLE]);
    rate[ANGLE] = x[SPIN];
    rate[SPIN] = turning(c, sine, torque);
}

SU_INLINE void limit(lanes *x) {
    x[SPIN] = lanes_clamp(x[SPIN], -MAX_SPIN, MAX_SPIN);
}

// One step of the semi-implicit Euler method.
static void step(su_envs *envs) {
    lane_row *state = envs->state;
    lanes *control = envs->control, *reward = envs->reward;
    const lanes *c = envs->constants;
    const int vectors = vectors_for(envs->count), stride = constants_stride(envs, CONSTANT_COUNT);
    for (int v = 0; v < vectors; v++, c += stride) {
        const lane_mask is_fine = c[SUBSTEPS] > 0;
        lanes x[] = {state[ANGLE][v], state[SPIN][v]}, torque = round_to_float32(control[v]);
        lanes effort = round_to_float32((real)0.001F * round_to_float32(torque * torque));
        reward[v] = -(x[ANGLE] * x[ANGLE] + (real)0.1 * x[SPIN] * x[SPIN] + effort);

        const lanes gain = c[DT] * turning(c, state[SINE_OF_ANGLE][v], torque);
        state[SPIN][v] = lanes_clamp(x[SPIN] + gain, -MAX_SPIN, MAX_SPIN);
        state[ANGLE][v] += c[DT] * state[SPIN][v];
        if (rarely_any(is_fine)) {
            take_substeps(x, (equations){2, rates, limit}, c, torque, c[SUBSTEPS], c[DT]);
            EACH (i, 2)
                state[i][v] = choose(is_fine, x[i], state[i][v]);
        }
        observe(envs, v);
    }
}

static void reset(double *state, const void *values, su_phase phase, su_random *random) {
    (void)values, (void)phase;
    state[ANGLE] = su_random_between(random, -M_PI, M_PI);
    state[SPIN] = su_random_between(random, -1, 1);
}

static void signals(double *shown, const void *values, const double *state) {
    (void)values;
    shown[0] = (1 + cos(state[ANGLE])) / 2;
    shown[1] = state[ANGLE];
    shown[2] = state[SPIN];
}

static void draw(su_canvas *canvas, const void *values, const double *shown) {
    const double length = ((const pendulum_settings *)values)->length, angle = shown[1];
    su_canvas_line(canvas, SU_INK_BODY, 0, 0, -length * sin(angle), length * cos(angle),
                   0.1 * length);
    su_canvas_disc(canvas, SU_INK_ACCENT, 0, 0, 0.06 * length);
}

static double step_seconds(const su_task *task) {
    return ((const pendulum_settings *)task->settings)->dt;
}

const su_task_type SU_VARIANT(su_pendulum) = {
    .name = "Pendulum-v1",
    .summary = "Swing a rod upright and hold it there, with any torque from -2 to 2",
    .score_name = "return",
    .reference_low = -1230,
    .reference_high = -137.5,
    .settings = settings,
    .settings_size = sizeof(pendulum_settings),
    .state_size = STATE_SIZE,
    .observation_size = 3,
    .control_size = 1,
    .observation_scale = (const float[]){1, 1, 1.0F / MAX_SPIN},
    .control_low = (const float[]){-MAX_TORQUE},
    .control_high = (const float[]){MAX_TORQUE},
    .physics = {reset, derive, CONSTANT_COUNT, step, observe},
    .step_cost = 1,
    .observation_names = (const char *const[]){"cos_angle", "sin_angle", "spin"},
    .control_names = (const char *const[]){"torque"},
    .signal_names = (const char *const[]){"height", "angle", "spin"},
    .signal_count = 3,
    .signal_titles = (const char *const[]){"height (0 to 1)", "angle (rad)", "spin (rad/s)"},
    .signals = signals,
    .draw = draw,
    .step_seconds = step_seconds,
};
