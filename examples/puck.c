// A plug-in task: steer a puck to the centre of a rink, against gusts, with two thrusters.
//
//     cc -O2 -shared -fPIC $(pkg-config --cflags swingup) puck.c -o puck.so -lm
//     swingup run puck.yaml
#include <math.h>

#include <swingup/plugin.h>

enum { X, Y, VX, VY, STATE_SIZE };
enum { MASS, GUSTS }; // in the order of .settings below

static const double DT = 0.1, BOARDS = 1.2, GOAL_RADIUS = 0.1, GOAL_SPEED = 0.2;

static void reset(double *state, const su_plugin_env *env) {
    state[X] = su_plugin_uniform(env, -1, 1);
    state[Y] = su_plugin_uniform(env, -1, 1);
}

static double squared(const double *vector) {
    return vector[0] * vector[0] + vector[1] * vector[1];
}

static su_plugin_outcome step(double *state, const double *thrust, const su_plugin_env *env) {
    for (int axis = 0; axis < 2; axis++) {
        double gust = su_plugin_uniform(env, -env->settings[GUSTS], env->settings[GUSTS]);
        state[VX + axis] += DT * (thrust[axis] + gust) / env->settings[MASS];
        state[X + axis] += DT * state[VX + axis];
        if (fabs(state[X + axis]) > BOARDS) {
            state[X + axis] = copysign(BOARDS, state[X + axis]);
            state[VX + axis] = 0;
        }
    }
    double distance = sqrt(squared(&state[X])), speed = sqrt(squared(&state[VX]));
    return (su_plugin_outcome){
        .reward = -DT * (distance + 0.1 * squared(thrust)),
        .terminated = distance < GOAL_RADIUS && speed < GOAL_SPEED,
    };
}

static void draw(su_canvas *canvas, const double *state, const double *settings) {
    (void)settings;
    su_canvas_disc(canvas, SU_INK_GOAL, 0, 0, GOAL_RADIUS);
    su_canvas_disc(canvas, SU_INK_BODY, state[X], state[Y], 0.05);
}

const su_plugin su_plugin_task = {
    .abi = SU_PLUGIN_ABI,
    .name = "Puck-v0",
    .summary = "Bring a puck to rest at the centre, on little fuel",
    .max_steps = 100,
    .state_size = STATE_SIZE,
    .observation_size = STATE_SIZE,
    .observations = {{"x", -1, 1}, {"y", -1, 1}, {"vx", -1, 1}, {"vy", -1, 1}},
    .controls = {{"thrust_x", -1, 1}, {"thrust_y", -1, 1}},
    .settings = {{"mass", 1, 0.1, 10, "Mass of the puck, kg"},
                 {"gusts", 0.2, 0, 10, "Largest random force along each axis, N"}},
    .reset = reset,
    .step = step,
    .draw = draw,
    .step_seconds = DT,
};
