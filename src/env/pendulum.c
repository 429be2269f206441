// A rod on a motor too weak to lift it directly, as Gymnasium steps it. The angle is 0 upright.
#include "core/lane_math.h"
#include "env/envs.h"

typedef struct {
    su_episode_settings episode;
    double mass, length, gravity, dt;
} pendulum_settings;

static const su_setting settings[] = {
    SU_EPISODE_SETTINGS("200"),
    SU_REAL(pendulum_settings, mass, "1", 0.01, 100, "Mass of the rod, kg"),
    SU_REAL(pendulum_settings, length, "1", 0.1, 10, "Length of the rod, m"),
    SU_REAL(pendulum_settings, gravity, "10", 0, 100, "Acceleration of gravity, m/s²"),
    SU_REAL(pendulum_settings, dt, "0.05", 1e-4, 0.5, "Time step, s"),
    {0},
};

// Rows of the state. The sine follows from the angle, and the next step begins with it.
enum { ANGLE, SPIN, SINE_OF_ANGLE, STATE_SIZE };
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

// Gymnasium's torque is a float32, and so are its products with constants.
static void step(su_envs *envs) {
    const pendulum_settings *s = envs->task->settings;
    const real fall = (real)(1.5 * s->gravity / s->length), dt = (real)s->dt;
    const real leverage = (float)(3 / (s->mass * s->length * s->length));
    lane_row *state = envs->state;
    lanes *control = envs->control, *reward = envs->reward;
    for (int v = 0; v < vectors_for(envs->count); v++) {
        lanes angle = state[ANGLE][v], spin = state[SPIN][v], torque = round_to_float32(control[v]);
        lanes effort = round_to_float32((real)0.001F * round_to_float32(torque * torque));
        reward[v] = -(angle * angle + (real)0.1 * spin * spin + effort);

        lanes turning = fall * state[SINE_OF_ANGLE][v] + round_to_float32(leverage * torque);
        state[SPIN][v] = lanes_clamp(spin + dt * turning, -MAX_SPIN, MAX_SPIN);
        state[ANGLE][v] += dt * state[SPIN][v];
        observe(envs, v);
    }
}

static void reset(double *state, const su_task *task, su_phase phase, su_random *random) {
    (void)task, (void)phase;
    state[ANGLE] = su_random_between(random, -M_PI, M_PI);
    state[SPIN] = su_random_between(random, -1, 1);
}

static void signals(double *values, const su_task *task, const double *state) {
    (void)task;
    values[0] = (1 + cos(state[ANGLE])) / 2;
    values[1] = state[ANGLE];
    values[2] = state[SPIN];
}

const su_task_type SU_VARIANT(su_pendulum) = {
    .name = "Pendulum-v1",
    .summary = "Swing a rod upright and hold it there, with any torque from -2 to 2",
    .score_name = "return",
    .settings = settings,
    .settings_size = sizeof(pendulum_settings),
    .state_size = STATE_SIZE,
    .observation_size = 3,
    .control_size = 1,
    .observation_scale = (const float[]){1, 1, 1.0F / MAX_SPIN},
    .control_low = (const float[]){-MAX_TORQUE},
    .control_high = (const float[]){MAX_TORQUE},
    .reset = reset,
    .physics = {step, observe},
    .control_names = (const char *const[]){"torque"},
    .signal_names = (const char *const[]){"height", "angle", "spin"},
    .signal_count = 3,
    .signals = signals,
};
