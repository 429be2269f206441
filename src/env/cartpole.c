// The cart and pole of Barto, Sutton and Anderson (1983), as Gymnasium steps it.
#include "core/lane_math.h"
#include "env/envs.h"

typedef struct {
    su_episode_settings episode;
    double cart_mass, pole_mass, pole_length, force, gravity, dt;
} cartpole_settings;

static const su_setting settings[] = {
    SU_EPISODE_SETTINGS("500"),
    SU_REAL(cartpole_settings, cart_mass, "1", 0.01, 100, "Mass of the cart, kg"),
    SU_REAL(cartpole_settings, pole_mass, "0.1", 0.001, 100, "Mass of the pole, kg"),
    SU_REAL(cartpole_settings, pole_length, "1", 0.1, 10, "Whole length of the pole, m"),
    SU_REAL(cartpole_settings, force, "10", 0, 1000, "Push at a control of 1, N"),
    SU_REAL(cartpole_settings, gravity, "9.8", 0, 100, "Acceleration of gravity, m/s²"),
    SU_REAL(cartpole_settings, dt, "0.02", 1e-4, 0.5, "Time step, s"),
    {0},
};

// Rows of the state, and of the observation.
enum { POSITION, VELOCITY, ANGLE, SPIN, STATE_SIZE };

#define TRACK_END 2.4
#define FALLEN (M_PI / 15)

static void observe(su_envs *envs, int vector) {
    lane_row *state = envs->state, *observation = envs->observation;
    for (int i = 0; i < STATE_SIZE; i++)
        observation[i][vector] = round_to_float32(state[i][vector]);
}

// One step of Euler's method. The step on which the pole falls is rewarded too.
static void step(su_envs *envs) {
    const cartpole_settings *s = envs->task->settings;
    const double mass = s->cart_mass + s->pole_mass, centre = s->pole_length / 2;
    const real push = (real)(s->force / mass), lever = (real)(s->pole_mass * centre / mass);
    const real inertia = (real)(centre * 4 / 3), gravity = (real)s->gravity, dt = (real)s->dt;
    lane_row *state = envs->state;
    lanes *control = envs->control, *reward = envs->reward;
    for (int v = 0; v < vectors_for(envs->count); v++) {
        lanes sine, cosine, spin = state[SPIN][v];
        lanes_sincos(&sine, &cosine, state[ANGLE][v]);
        lanes thrust = push * control[v] + lever * spin * spin * sine;
        lanes turning = (gravity * sine - cosine * thrust) / (inertia - lever * cosine * cosine);

        state[POSITION][v] += dt * state[VELOCITY][v];
        state[VELOCITY][v] += dt * (thrust - lever * turning * cosine);
        state[ANGLE][v] += dt * spin;
        state[SPIN][v] += dt * turning;

        lane_mask failed = (lanes_abs(state[POSITION][v]) > (real)TRACK_END) |
                           (lanes_abs(state[ANGLE][v]) > (real)FALLEN);
        envs->terminated |= mask_bits(failed) << v * WIDTH;
        reward[v] = splat(1);
        observe(envs, v);
    }
}

static void reset(double *state, const su_task *task, su_phase phase, su_random *random) {
    (void)task, (void)phase;
    for (int i = 0; i < STATE_SIZE; i++)
        state[i] = su_random_between(random, -0.05, 0.05);
}

static void signals(double *values, const su_task *task, const double *state) {
    (void)task;
    values[0] = state[ANGLE];
    values[1] = state[POSITION];
}

const su_task_type SU_VARIANT(su_cartpole) = {
    .name = "CartPole-v1",
    .summary = "Keep a pole upright on a cart, with a push of -1 or 1",
    .score_name = "return",
    .settings = settings,
    .settings_size = sizeof(cartpole_settings),
    .state_size = STATE_SIZE,
    .observation_size = STATE_SIZE,
    .control_size = 1,
    .observation_scale = (const float[]){(float)(1 / TRACK_END), 0.5F, (float)(1 / FALLEN), 0.5F},
    .control_low = (const float[]){-1},
    .control_high = (const float[]){1},
    .control_levels = 2,
    .reset = reset,
    .physics = {step, observe},
    .control_names = (const char *const[]){"push"},
    .signal_names = (const char *const[]){"angle", "position"},
    .signal_count = 2,
    .signals = signals,
};
